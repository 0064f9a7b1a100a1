"""All of HowNet's sets as results list them, for an export."""

from collections.abc import Sequence
from functools import partial
from operator import attrgetter

from sfcw.bulk.crew import Crew, in_order
from sfcw.lexicon import AnnotatedSense, Lexicon
from sfcw.lexicon.knowledge import ONLY_SETS
from sfcw.predictor import Predictor
from sfcw.query import Query
from sfcw.resources.progress import progress
from sfcw.senses.ranker import Ranker
from sfcw.senses.sense import Sense

SetsByWord = dict[str, list[AnnotatedSense]]

_CHUNK = 2000
_CHUNKS_PER_WORKER = 8
"""A process is worth starting only for this many chunks."""


def listed_sets(predictor: Predictor, lexicon: Lexicon) -> SetsByWord:
    """Each word's sets, likeliest first, with their trees and glosses. Empty if there are no trees to fit them to."""
    if {*lexicon.names}.isdisjoint(ONLY_SETS) or not next(lexicon.trees, None):
        return {}
    memory = predictor.toolkit(lexicon.lang).memory
    return memory.remembered("listed sets", SetsByWord, partial(_work_out, predictor, lexicon))


def _work_out(predictor: Predictor, lexicon: Lexicon) -> SetsByWord:
    # Words that share a set come together, so that its tree is fitted once.
    entries = sorted((entry for entry in lexicon.senses if not entry.kdml), key=attrgetter("sememes"))
    words, lang = list(dict.fromkeys(word for entry in entries for word in entry.words)), lexicon.lang
    chunks = [words[start : start + _CHUNK] for start in range(0, len(words), _CHUNK)]
    prepare = partial(_of_words, words[:1], lang, predictor)  # One word opens all that the others need.
    with Crew().open(predictor, len(chunks) // _CHUNKS_PER_WORKER, prepare) as workers:
        done = in_order(workers, chunks, lambda chunk: workers.submit(partial(_of_words, chunk, lang)))
        return {word: sets for _, found in progress(done, "Fitting trees", len(chunks)) for word, sets in found.items()}


def _of_words(words: Sequence[str], lang: str, predictor: Predictor) -> SetsByWord:
    ranker = predictor.toolkit(lang).ranker
    return {word: _of_word(word, ranker) for word in words}


def _of_word(word: str, ranker: Ranker) -> list[AnnotatedSense]:
    lang = ranker.inventory.lexicon.lang
    sets = list(filter(_is_fitted_set, ranker.inventory.senses(word, lang).senses))
    if len(sets) > 1:
        (ranking,) = ranker.rank([Query(word=word, lang=lang)])
        sets = list(filter(_is_fitted_set, ranking.senses))
    return [
        AnnotatedSense((word,), lang, s.sememes, s.kdml, s.pos, s.definition, None, None, s.origin, s.confidence)
        for s in sets
    ]


def _is_fitted_set(sense: Sense) -> bool:
    return sense.is_set and sense.kdml is not None and not sense.synset
