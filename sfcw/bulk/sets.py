"""All of HowNet's sets as results list them, for an export."""

from functools import partial

from sfcw.lexicon import AnnotatedSense
from sfcw.lexicon.knowledge import ONLY_SETS
from sfcw.pipeline.toolkit import Toolkit
from sfcw.query import Query
from sfcw.resources.progress import progress
from sfcw.senses.ranker import Ranker
from sfcw.senses.sense import Sense

SetsByWord = dict[str, list[AnnotatedSense]]


def listed_sets(toolkit: Toolkit) -> SetsByWord:
    """Each word's sets, likeliest first, with their trees and glosses. Empty if there are no trees to fit them to."""
    return toolkit.memory.remembered("listed sets", SetsByWord, partial(_work_out, toolkit))


def _work_out(toolkit: Toolkit) -> SetsByWord:
    lexicon = toolkit.lexicon
    if {*lexicon.names}.isdisjoint(ONLY_SETS) or not len(lexicon.fitter):
        return {}
    words = dict.fromkeys(word for entry in lexicon.senses if not entry.kdml for word in entry.words)
    return {word: _sets_of(word, toolkit.ranker) for word in progress(words, "Fitting trees", len(words))}


def _sets_of(word: str, ranker: Ranker) -> list[AnnotatedSense]:
    lang = ranker.inventory.lexicon.lang
    sets = list(filter(_is_set, ranker.inventory.senses(word, lang).senses))
    if len(sets) > 1:
        (ranking,) = ranker.rank([Query(word=word, lang=lang)])
        sets = list(filter(_is_set, ranking.senses))
    return [
        AnnotatedSense((word,), lang, s.sememes, s.kdml, s.pos, s.definition, None, None, s.origin, s.confidence)
        for s in sets
    ]


def _is_set(sense: Sense) -> bool:
    return sense.origin == "derived" and not sense.synset
