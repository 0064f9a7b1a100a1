"""Puts one result together, so that its tree, its sememes and its confidence all describe the same sense."""

from collections.abc import Mapping, Sequence

from msgspec.structs import asdict, replace

from sfcw.fields import Case
from sfcw.pipeline.memory import Opinion
from sfcw.pipeline.toolkit import Toolkit
from sfcw.prediction import NEARLY_SURE, Alternative, KnownSense, Notice, Prediction, RankedSememe
from sfcw.sememes import parse_kdml
from sfcw.sememes.sets import f1
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.sense import Sense
from sfcw.senses.sources.annotations import rules_out

MEANT, WHOLE_WORD = "meant", "whole word"
"""The keys of the opinions on a row's own sense and on its word as a whole. Those on other senses are their ids."""
_LIKELY_NAME = 0.1
"""Any word may be a name, so those senses are listed only if they have this chance."""


class Unreviewed(Prediction, kw_only=True):
    """A prediction that a reviewer is yet to see, and that `--min-confidence` has not been applied to."""

    neighbours: Sequence[int] = ()

    def plain(self) -> Prediction:
        return Prediction(**{name: getattr(self, name) for name in Prediction.__struct_fields__})


def answer(case: Case, opinions: Mapping[str, Opinion], toolkit: Toolkit) -> Prediction:
    own, options = opinions.get(MEANT), toolkit.options
    if own and _is_ruled_out(own, case):
        case = replace(case, is_listed=True, is_in_doubt=True, definition_source=case.senses[0].defined_by)
        own = opinions.get(case.senses[0].id)
    result = _with_senses(case, own, opinions, toolkit)
    if own:
        result.scorer, result.central = own.scorer, own.verdict.central
        result.alternatives = _alternatives(own.verdict.alternatives, result.kdml, options.depth)
        if case.is_in_doubt and result.confidence and own.verdict.confidence:
            # They are trees of the same sense, so the doubt about that sense lowers them alike.
            result.alternatives = _scaled(result.alternatives, result.confidence / own.verdict.confidence)
    if whole := opinions.get(WHOLE_WORD):
        result.ranking = list(whole.verdict.ranking) or result.ranking
    del result.ranking[options.top :]
    if not case.is_known:
        result.backend = _backend_that_answered(case, result, toolkit)
    notices = [*_sense_notices(case, toolkit), *case.notices, *map(Notice, own.verdict.warnings if own else ())]
    for notice in sorted(notices, key=lambda notice: notice.kind == "note"):
        result = result.noting(notice)
    if case.to_review:
        return Unreviewed(**asdict(result), neighbours=own.verdict.neighbours if own else ())
    return with_min_confidence(options.min_confidence, result)


def after_review(before: Prediction, reviewed: Prediction) -> Prediction:
    """Gives the reviewer's tree to the first of the result's `senses` too."""
    if not (reviewed.reviewed and before.senses):
        return reviewed
    facts = {name: getattr(reviewed, name) for name in KnownSense.__struct_fields__ if name != "chance"}
    own = KnownSense(**facts, chance=before.senses[0].chance if before.sememes else None)
    return replace(reviewed, senses=[own, *before.senses[bool(before.sememes) :]])


def with_min_confidence(least: float, prediction: Prediction) -> Prediction:
    if prediction.confidence is None or prediction.confidence >= least:
        return prediction
    return prediction.unanswered("abstained").noting(Notice(f"confidence is below {least}"))


def confidence_among(senses: Sequence[Sense]) -> float | None:
    """The expected F1 of the first sense's sememes, given that the row may mean any of the senses, or none."""
    first = senses[0]
    if first.confidence is None:
        return None
    shared = sum(sense.chance * f1(first.sememes, sense.sememes) for sense in senses)
    return round(min(first.confidence * shared, NEARLY_SURE), 4)


def _is_ruled_out(opinion: Opinion, case: Case) -> bool:
    """Whether an undefined new sense got a tree that its part of speech rules out, as a thing for a verb.

    The word's likeliest listed sense is then the better answer.
    """
    if case.is_listed or case.row.definition or not (case.senses and opinion.verdict.kdml):
        return False
    return rules_out(parse_kdml(opinion.verdict.kdml).root, case.row.pos)


def _with_senses(case: Case, own: Opinion | None, opinions: Mapping[str, Opinion], toolkit: Toolkit) -> Prediction:
    """A result with the word's senses, and with the tree, confidence and ranking of the one that is meant."""
    first = _completed(case.meant or _unlisted(case), own, toolkit)
    others = [_completed(sense, opinions.get(sense.id), toolkit) for sense in case.senses[case.is_listed :]]
    result, depth = _blank(case, toolkit), toolkit.options.depth
    if case.senses:
        shown = [sense for sense in others if sense.source != "names" or sense.chance >= _LIKELY_NAME]
        result.senses = [_listed(sense, depth) for sense in (first, *shown) if sense.sememes]
    if first.sememes:
        result.status = "predicted" if first.origin == "predicted" else "known"
        result.origin = first.origin
        result.kdml, result.sememes = _cut(first.kdml, first.sememes, depth)
        result.confidence = confidence_among([first, *others]) if case.is_in_doubt and case.meant else first.confidence
        result.ranking = list(own.verdict.ranking) if own else _ranking([first, *others])
    return result


def _unlisted(case: Case) -> Sense:
    """The sense of a row that means none of those listed."""
    row = case.row
    return Sense(
        lang=row.lang,
        lemma="",
        tag="",
        source="knowledge",
        words=(),
        pos=row.pos,
        definition=row.definition,
        synset=row.synset,
        chance=max(1 - sum(sense.chance for sense in case.senses), 0),
    )


def _blank(case: Case, toolkit: Toolkit) -> Prediction:
    row, meant = case.row, case.meant or _unlisted(case)
    return Prediction(
        id=row.id,
        word=row.word or None,
        definition=row.definition or meant.definition,
        definition_source=case.definition_source if row.definition or meant.definition else None,
        context=row.context,
        pos=row.pos if row.pos and can_be(meant, row.pos) else meant.pos,
        lang=row.lang,
        synset=meant.synset,
        babelnet=row.babelnet or meant.babelnet,
        sense=meant.id if meant.lemma else None,
        extra=row.extra,
        typed=row.typed,
        status="abstained",
        kb=toolkit.lexicon.names.copy(),
    )


def _completed(sense: Sense, opinion: Opinion | None, toolkit: Toolkit) -> Sense:
    """The sense with a scorer's sememes, and a tree for them if any knowledge base has trees."""
    if not opinion:
        return sense
    verdict = opinion.verdict
    sememes, confidence = tuple(verdict.sememes), verdict.confidence
    kdml = verdict.kdml or toolkit.lexicon.fitter.fit(dict.fromkeys(sememes, 1.0))
    return replace(sense, kdml=kdml, sememes=sememes, origin="predicted", confidence=_capped(confidence))


def _listed(sense: Sense, depth: int | None) -> KnownSense:
    kdml, sememes = _cut(sense.kdml, sense.sememes, depth)
    facts = (sense.pos, sense.definition, sense.synset, sense.origin, sense.confidence)
    return KnownSense(kdml, sememes, *facts, sense.id if sense.lemma else None, round(sense.chance, 4))


def _ranking(senses: Sequence[Sense]) -> list[RankedSememe]:
    """The first sense's sememes, then those of the word's other senses."""
    scores = dict.fromkeys(senses[0].sememes, 1.0)
    for sense in senses[1:]:
        for sememe in sense.sememes:
            scores[sememe] = min(scores.get(sememe, 0) + sense.chance / 2, 1.0)
    return [RankedSememe(sememe, round(scores[sememe], 4)) for sememe in sorted(scores, key=lambda s: -scores[s])]


def _sense_notices(case: Case, toolkit: Toolkit) -> list[Notice]:
    meant, texts = case.meant, toolkit.knowledge.warnings(toolkit.lexicon.lang)
    if meant and meant.inflected_as:
        texts.append(f"read as a form of {meant.lemma!r}")
    if meant and meant.source == "notes" and not case.row.definition:
        texts.append(f"the definition is from {meant.defined_by}")
    if case.by_gloss and case.row.definition and not (meant or toolkit.other_lexicon):
        texts.append("the definition was not used, since no knowledge base in use has words in its language")
    return list(map(Notice, texts + toolkit.warnings if case.is_open else texts))


def _alternatives(alternatives: Sequence[Alternative], chosen: str | None, depth: int | None) -> list[Alternative]:
    if not depth:
        return list(alternatives)
    distinct: dict[str, Alternative] = {}
    for alternative in alternatives:
        kdml = str(parse_kdml(alternative.kdml).cut(depth))
        distinct.setdefault(kdml, Alternative(kdml, alternative.confidence))
    return [alternative for kdml, alternative in distinct.items() if kdml != chosen]


def _scaled(alternatives: Sequence[Alternative], factor: float) -> list[Alternative]:
    return [Alternative(each.kdml, each.confidence and round(each.confidence * factor, 4)) for each in alternatives]


def _backend_that_answered(case: Case, result: Prediction, toolkit: Toolkit) -> str:
    """The source of the central word if a backend gave it, or else of the first field that a backend gave."""
    if not case.provider:
        return toolkit.thesaurus.name if case.is_open and toolkit.thesaurus else "none"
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
