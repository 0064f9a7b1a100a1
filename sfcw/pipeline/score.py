"""The fourth stage: a scorer's verdict on each sense that needs one. It only computes, so any process can run it."""

from collections.abc import Callable, Sequence
from typing import get_args

from sfcw.fields import Case, Field, FieldKind
from sfcw.grouping import grouped
from sfcw.languages import language, word_key
from sfcw.pipeline.answers import MEANT, WHOLE_WORD, answer
from sfcw.pipeline.choose import meaning
from sfcw.pipeline.memory import Opinion, key_of
from sfcw.pipeline.opinions import combined
from sfcw.pipeline.toolkit import Toolkit
from sfcw.prediction import ExplainedField, Explanation, FieldWord, Prediction
from sfcw.query import Query
from sfcw.senses.sense import Sense
from sfcw.settings import registry

SENSES_PREDICTED = 8
"""Beside its annotated senses, a result lists at most so many of the word's others."""
_LIKELY = 0.1
"""If hints chose the sense, another sense gets a tree only if it has this chance."""

Toolkits = Callable[[str], Toolkit]


def score(cases: Sequence[Case], toolkits: Toolkits, *, explain: bool) -> list[Prediction]:
    questions = [_questions(case, toolkits(case.query.lang)) for case in cases]
    opinions = iter(_combined_opinions([asked for own in questions for asked in own.values()], toolkits, explain))
    predictions = []
    for case, own in zip(cases, questions, strict=True):
        toolkit = toolkits(case.query.lang)
        found = {name: opinion for name in own if (opinion := next(opinions))}
        prediction = answer(case, found, toolkit)
        if explain and case.is_open:
            evidence = list(found[MEANT].verdict.evidence) if MEANT in found else []
            prediction.explanation = Explanation(_explained_fields(case, toolkit), evidence)
        predictions.append(prediction)
    return predictions


def _questions(case: Case, toolkit: Toolkit) -> dict[str, Case]:
    """What is to be scored: the sense that is `MEANT`, others under their ids, and perhaps the `WHOLE_WORD`."""
    row, lexicon = case.row, toolkit.lexicon
    questions = {MEANT: case} if case.is_open else {}
    others = [sense for sense in case.senses[case.is_listed :] if not sense.sememes and _is_shown(sense, case)]
    # A sense that the user added takes no other's place.
    for sense in others[: SENSES_PREDICTED + bool(case.meant and case.meant.is_addition)]:
        # The likeliest listed sense may yet become the answer.
        to_review = case.to_review and sense is case.senses[0]
        bare = Case(Query(word=row.word, lang=row.lang), case.key, to_review=to_review)
        if (other := meaning(bare, [sense, *case.senses], toolkit)).is_open:
            questions[sense.id] = other
    is_bare = case.senses and not (case.is_in_doubt or row.definition or row.synset or row.babelnet or row.sense)
    if is_bare and row.lang == lexicon.lang and not lexicon.has_trees and word_key(row.word) not in lexicon:
        # A lexicon of sets merges a word's senses, so the ranking of one that it lacks should cover them all.
        questions[WHOLE_WORD] = Case(row, word_key(row.word))
    return questions


def _is_shown(sense: Sense, case: Case) -> bool:
    """WordNet splits English words too finely for all their senses to be worth a tree."""
    if case.is_in_doubt:
        return sense.chance >= _LIKELY
    is_fine_grained = sense.synset and language(sense.lang).in_wordnet
    return not is_fine_grained or sense is next((other for other in case.senses if not other.is_addition), None)


def _combined_opinions(cases: Sequence[Case], toolkits: Toolkits, explain: bool) -> list[Opinion | None]:
    """A case that is defined in HowNet's other language is put to that language's scorer as well."""
    glossed = {place: gloss for place, case in enumerate(cases) if (gloss := _by_gloss(case, toolkits))}
    opinions = _opinions(cases, toolkits, explain)
    for place, on_gloss in zip(glossed, _opinions(list(glossed.values()), toolkits, explain), strict=True):
        opinions[place] = combined(opinions[place], on_gloss, is_main_sense=_is_main_sense(cases[place]))
    return opinions


def _by_gloss(case: Case, toolkits: Toolkits) -> Case | None:
    if not (case.by_gloss and toolkits(case.query.lang).other_lexicon):
        return None
    return Case(case.by_gloss, word_key(case.by_gloss.word), is_listed=case.is_listed)


def _is_main_sense(case: Case) -> bool:
    """Whether the word has no other sense than the one that is meant, or only rarer ones that nobody annotated."""
    main = max(case.senses, key=lambda sense: sense.usage.get("frequency", 0), default=None)
    return main is case.meant and not any(sense.source == "knowledge" for sense in case.senses)


def _opinions(cases: Sequence[Case], toolkits: Toolkits, explain: bool) -> list[Opinion | None]:
    by_toolkit = grouped((toolkits(case.query.lang), case) for case in cases)
    found = {toolkit: iter(_recalled_or_scored(own, toolkit, explain)) for toolkit, own in by_toolkit.items()}
    return [next(found[toolkits(case.query.lang)]) for case in cases]


def _recalled_or_scored(cases: Sequence[Case], toolkit: Toolkit, explain: bool) -> list[Opinion | None]:
    """A listed sense is scored once, however many rows and runs mean it."""
    if explain:
        return _score(cases, toolkit, explain)
    # A case that has no lasting key goes under its place.
    keys = [_lasting_key(case, toolkit.options.top) or place for place, case in enumerate(cases)]
    recalled = toolkit.memory.opinions({key for key in keys if isinstance(key, bytes)})
    due = {key: case for key, case in zip(keys, cases, strict=True) if key not in recalled}
    scored = dict(zip(due, _score(list(due.values()), toolkit, explain), strict=True))
    toolkit.memory.keep_opinions({key: opinion for key, opinion in scored.items() if isinstance(key, bytes)})
    opinions = scored | recalled
    return [opinions[key] for key in keys]


def _lasting_key(case: Case, top: int) -> bytes | None:
    """None unless the sense is listed and is all that there is to go by. A kept opinion has nothing for a reviewer."""
    if not case.is_listed or case.hidden or case.provider or case.to_review:
        return None
    query = case.query
    said = (query.definition, query.pos, query.synset, query.synonyms, query.hypernyms, query.translations)
    return key_of(query.lang, query.word, *said, top)


def _score(cases: Sequence[Case], toolkit: Toolkit, explain: bool) -> list[Opinion | None]:
    opinions: list[Opinion | None] = [None] * len(cases)
    for name in dict.fromkeys([toolkit.options.scorer, toolkit.options.fallback]):
        rows = [row for row, found in enumerate(opinions) if not found]
        if rows and name != "none" and len(toolkit.lexicon):
            toolkit.expect(cases)
            verdicts = toolkit.scorer(name).score([cases[row] for row in rows], explain=explain)
            if ("scorers", name) not in registry.DEFAULTS:  # The built-in ones are consistent already.
                verdicts = [verdict and verdict.consistent() for verdict in verdicts]
            for row, verdict in zip(rows, verdicts, strict=True):
                opinions[row] = Opinion(name, verdict) if verdict else None
    return opinions


def _explained_fields(case: Case, toolkit: Toolkit) -> list[ExplainedField]:
    fields = (toolkit.context.fields.gather([case], kind)[0] for kind in get_args(FieldKind))
    return [_explained(field, case, toolkit) for field in fields if field.words]


def _explained(field: Field, case: Case, toolkit: Toolkit) -> ExplainedField:
    source = toolkit.context.fields
    centres = toolkit.other_centres if field.kind == "translation" else toolkit.context.centres
    if centres is None:
        words = [FieldWord(word, None, False, []) for word in field.words]
        return ExplainedField(field.kind, field.backend, words, None)
    annotated = {word for word in field.words if source.field(case, field.kind, field.backend, [word]).members}
    return centres.explain(field, annotated)
