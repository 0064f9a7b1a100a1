"""Scores the rows that have a translation in HowNet apart from those that have none.

A synset was annotated because HowNet has a word for it, so the benchmark's rows have one far more often than others.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from sfcw.evaluation.answers import Example
from sfcw.evaluation.metrics import RowScores, all_figures, mixed
from sfcw.evaluation.report import Result
from sfcw.fields import Query
from sfcw.languages import language, word_key
from sfcw.predictor import Predictor

_ONE_SYNSET_IN = 10


def by_translation(examples: Sequence[Example], rows: Sequence[RowScores], predictor: Predictor) -> Iterator[Result]:
    groups: dict[bool, list[RowScores]] = {True: [], False: []}
    for example, row in zip(examples, rows, strict=True):
        groups[_is_translated(Query.from_row(example.row, predictor.options.lang), predictor)].append(row)
    for label, group in zip(("with", "without"), groups.values(), strict=True):
        if group:
            yield Result(label, len(group), all_figures(group))


def unannotated_estimate(results: Sequence[Result], predictor: Predictor) -> Iterator[Result]:
    """The figures with and without a translation, mixed as they are among the synsets that BabelSememe lacks."""
    if len(results) == 2:
        annotated = predictor.with_options(kb="babelsememe", lexicon=None).knowledge.lexicon("en").by_id
        others = [concept for concept in predictor.thesauri.wordnet if concept.id not in annotated]
        sample = [Query(word="", synset=concept.id) for concept in islice(others, 0, None, _ONE_SYNSET_IN)]
        share = sum(_is_translated(query, predictor) for query in sample) / len(sample)
        label = f"estimate for unannotated synsets, {share:.0%} with"
        yield Result(label, len(others), mixed(results[0].figures, results[1].figures, share))


def _is_translated(query: Query, predictor: Predictor) -> bool:
    words = query.translations
    if words is None and predictor.options.backend != "none":
        words = tuple(
            predictor.thesauri.translations(query.word, query.lang, query.pos, query.synset, query.definition)
        )
    other = predictor.knowledge.lexicon(language(query.lang).other)
    return any(word_key(word) in other for word in words or ())
