"""Words one result: its tree, its sememes and its confidence all describe the same sense."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import asdict, replace

from sfcw.fields import Case
from sfcw.pipeline.resources import Pipeline
from sfcw.prediction import Alternative, KnownSense, Notice, Origin, Prediction, RankedSememe
from sfcw.scorers import Verdict
from sfcw.sememes import parse_kdml
from sfcw.sememes.sets import f1
from sfcw.senses.base import WordSense

NEARLY_SURE = 0.99
"""The most that anything can claim but an annotation as it stands."""

_FITTED = Notice("the sememes are annotated; their tree is fitted")


class Scored(NamedTuple):
    scorer: str
    verdict: Verdict


class Unreviewed(Prediction, kw_only=True):
    """One that a reviewer is yet to see, and that `--min-confidence` has not been applied to."""

    neighbours: Sequence[int] = ()

    def plain(self) -> Prediction:
        return Prediction(**{name: getattr(self, name) for name in Prediction.__struct_fields__})


def answer(case: Case, scored: Mapping[int | None, Scored], pipeline: Pipeline) -> Prediction:
    result, notices = _blank(case, pipeline), list(case.notices)
    senses = [_completed(sense, scored.get(place), pipeline) for place, sense in enumerate(case.senses)]
    result.senses = [_listed(sense, pipeline.options.depth) for sense in senses if sense.sememes]
    if case.is_known:
        result.status, result.ranking = "predicted" if senses[0].origin == "predicted" else "known", _ranking(senses)
        notices += [_FITTED] if senses[0].kdml and not case.senses[0].kdml else []
        _take(senses, case, result, pipeline)
    elif own := scored.get(0):
        _take(senses or [_completed(WordSense(chance=1), own, pipeline)], case, result, pipeline)
        result.status, result.scorer, result.central = "predicted", own.scorer, own.verdict.central
        result.ranking = list(own.verdict.ranking)
        result.alternatives = _alternatives(own.verdict.alternatives, result.kdml, pipeline.options.depth)
        notices += map(Notice, own.verdict.warnings)
    if whole := scored.get(None):
        result.ranking = list(whole.verdict.ranking) or result.ranking
    del result.ranking[pipeline.options.top :]
    if case.is_open:
        notices += pipeline.notices
    if not case.is_known:
        result.backend = _backend_that_answered(case, result, pipeline)
    for notice in _sense_notices(senses[0]) + notices if senses else notices:
        result = result.noting(notice)
    if case.to_review:
        return Unreviewed(**asdict(result), neighbours=scored[0].verdict.neighbours if 0 in scored else ())
    return held_to(pipeline.options.min_confidence, result)


def after_review(before: Prediction, reviewed: Prediction) -> Prediction:
    """A reviewer's tree is that of the first sense too."""
    if not (reviewed.reviewed and before.senses):
        return reviewed
    own = KnownSense(*(getattr(reviewed, name) for name in KnownSense.__struct_fields__))
    return replace(reviewed, senses=[own, *before.senses[bool(before.sememes) :]])


def held_to(least: float, prediction: Prediction) -> Prediction:
    if prediction.confidence is None or prediction.confidence >= least:
        return prediction
    return prediction.unanswered("abstained").noting(Notice(f"confidence is below {least}"))


def confidence_in(senses: Sequence[WordSense]) -> float | None:
    """The expected F1 of the first sense's sememes, given that the row may mean any of the senses, or none."""
    first = senses[0]
    if first.confidence is None:
        return None
    shared = sum(sense.chance * f1(first.sememes, sense.sememes) for sense in senses)
    return round(min(first.confidence * shared, NEARLY_SURE), 4)


def _blank(case: Case, pipeline: Pipeline) -> Prediction:
    row, meant = case.row, case.senses[0] if case.senses else case.query
    return Prediction(
        id=row.id,
        word=row.word or None,
        definition=row.definition or meant.definition,
        definition_source=case.definition_source,
        context=row.context,
        pos=row.pos or meant.pos,
        lang=row.lang,
        synset=row.synset or meant.synset,
        babelnet=row.babelnet or meant.babelnet,
        extra=row.extra,
        typed=row.typed,
        status="abstained",
        kb=pipeline.lexicon.names.copy(),
    )


def _completed(sense: WordSense, scored: Scored | None, pipeline: Pipeline) -> WordSense:
    """With a scorer's sememes if it had none, and with a tree if any knowledge base has trees."""
    if scored:
        verdict = scored.verdict
        sememes, confidence = tuple(verdict.sememes), verdict.confidence
        if verdict.kdml and sememes != (in_tree := _sememes_of(verdict.kdml)) and set(sememes) != set(in_tree):
            sememes = in_tree
        kdml = verdict.kdml or pipeline.lexicon.fitter.fit(dict.fromkeys(sememes, 1.0))
        return replace(sense, kdml=kdml, sememes=sememes, origin="predicted", confidence=_capped(confidence))
    if sense.sememes and not sense.kdml and (kdml := pipeline.lexicon.fitter.fit(dict.fromkeys(sense.sememes, 1.0))):
        origin: Origin = "predicted" if sense.origin == "predicted" else "derived"
        return replace(sense, kdml=kdml, origin=origin, confidence=_capped(sense.confidence))
    return sense


def _take(senses: Sequence[WordSense], case: Case, result: Prediction, pipeline: Pipeline) -> None:
    first = senses[0]
    result.kdml, result.sememes = _cut(first.kdml, first.sememes, pipeline.options.depth)
    is_in_doubt = case.senses and case.row.context and case.definition_source != "input" and not case.row.synset
    result.origin, result.confidence = first.origin, confidence_in(senses) if is_in_doubt else first.confidence


def _listed(sense: WordSense, depth: int | None) -> KnownSense:
    kdml, sememes = _cut(sense.kdml, sense.sememes, depth)
    return KnownSense(kdml, sememes, sense.pos, sense.definition, sense.synset, sense.origin, sense.confidence)


def _ranking(senses: Sequence[WordSense]) -> list[RankedSememe]:
    """The first sense's sememes, then those of the word's other senses."""
    scores = dict.fromkeys(senses[0].sememes, 1.0)
    for sense in senses[1:]:
        for sememe in sense.sememes:
            scores[sememe] = min(scores.get(sememe, 0) + sense.chance / 2, 1.0)
    return [RankedSememe(sememe, round(scores[sememe], 4)) for sememe in sorted(scores, key=lambda s: -scores[s])]


def _sense_notices(sense: WordSense) -> list[Notice]:
    return [Notice(text) for text in (sense.lemma and f"read as a form of {sense.lemma!r}", sense.warning) if text]


def _alternatives(alternatives: Sequence[Alternative], chosen: str | None, depth: int | None) -> list[Alternative]:
    if not depth:
        return list(alternatives)
    distinct: dict[str, Alternative] = {}
    for alternative in alternatives:
        kdml = str(parse_kdml(alternative.kdml).cut(depth))
        distinct.setdefault(kdml, Alternative(kdml, alternative.confidence))
    return [alternative for kdml, alternative in distinct.items() if kdml != chosen]


def _backend_that_answered(case: Case, result: Prediction, pipeline: Pipeline) -> str:
    """The source of the central word if a backend gave it, or else of the first field that a backend gave."""
    if not case.provider:
        return pipeline.thesaurus.name if case.is_open and pipeline.thesaurus else "none"
    given = {str(kind): field.backend for kind, field in case.fields.items() if field.words}
    return given.get(result.central.field if result.central else "") or next(iter(given.values()), case.provider)


def _cut(kdml: str | None, sememes: Sequence[str], depth: int | None) -> tuple[str | None, list[str]]:
    if not (kdml and depth):
        return kdml, list(sememes)
    whole = parse_kdml(kdml)
    tree = whole.cut(depth)
    lost = set(whole.sememes) - set(tree.sememes)
    return str(tree), [sememe for sememe in sememes if sememe not in lost]


def _capped(confidence: float | None) -> float | None:
    return None if confidence is None else min(confidence, NEARLY_SURE)


@lru_cache(1 << 14)
def _sememes_of(kdml: str) -> tuple[str, ...]:
    return tuple(parse_kdml(kdml).sememes)
