"""The third stage: a scorer's verdict on each case that needs one. It only computes, so any process can run it."""

from collections.abc import Sequence
from itertools import islice
from typing import get_args

from sfcw.fields import Case, Field, FieldKind
from sfcw.languages import HOWNET, word_key
from sfcw.pipeline.answers import Scored, answer
from sfcw.pipeline.resolve import sense_query
from sfcw.pipeline.resources import Pipeline
from sfcw.prediction import ExplainedField, Explanation, FieldWord, Prediction

SENSES_PREDICTED = 8
"""A third language's word lists its annotated senses, and all of the likeliest so many."""


def score(cases: Sequence[Case], pipeline: Pipeline, *, explain: bool) -> list[Prediction]:
    questions = [_questions(case, pipeline) for case in cases]
    verdicts = iter(_verdicts([question for own in questions for question in own.values()], pipeline, explain))
    predictions = []
    for case, own in zip(cases, questions, strict=True):
        scored = {place: found for place, found in zip(own, islice(verdicts, len(own)), strict=True) if found}
        prediction = answer(case, scored, pipeline)
        if explain and case.is_open:
            evidence = list(scored[0].verdict.evidence) if 0 in scored else []
            prediction.explanation = Explanation(_explained_fields(case, pipeline), evidence)
        predictions.append(prediction)
    return predictions


def _questions(case: Case, pipeline: Pipeline) -> dict[int | None, Case]:
    """What is to be scored, by the place of its sense. None is for the word as a whole."""
    questions: dict[int | None, Case] = {0: case} if case.is_open else {}
    if not case.senses:
        return questions
    row, lexicon = case.row, pipeline.lexicon
    if row.lang not in HOWNET:
        for place, sense in enumerate(case.senses[1:SENSES_PREDICTED], 1):
            if not sense.sememes:
                query = sense_query(row, sense, pipeline.thesauri)
                questions[place] = Case(query, word_key(query.word))
    elif not (lexicon.has_trees or row.context or row.synset or row.babelnet or word_key(row.word) in lexicon):
        # A lexicon of sets merges a word's senses, so the ranking of one that it lacks should cover them all.
        questions[None] = Case(row, word_key(row.word))
    return questions


def _verdicts(cases: Sequence[Case], pipeline: Pipeline, explain: bool) -> list[Scored | None]:
    scored: list[Scored | None] = [None] * len(cases)
    for name in dict.fromkeys([pipeline.options.scorer, pipeline.options.fallback]):
        rows = [row for row, found in enumerate(scored) if not found]
        if rows and name != "none" and len(pipeline.lexicon):
            verdicts = pipeline.scorer(name).score([cases[row] for row in rows], explain=explain)
            for row, verdict in zip(rows, verdicts, strict=True):
                scored[row] = Scored(name, verdict) if verdict else None
    return scored


def _explained_fields(case: Case, pipeline: Pipeline) -> list[ExplainedField]:
    fields = (pipeline.context.fields.gather([case], kind)[0] for kind in get_args(FieldKind))
    return [_explained(field, case, pipeline) for field in fields if field.words]


def _explained(field: Field, case: Case, pipeline: Pipeline) -> ExplainedField:
    source = pipeline.context.fields
    centres = pipeline.other_centres if field.kind == "translation" else pipeline.context.centres
    if centres is None:
        return ExplainedField(
            field.kind, field.backend, [FieldWord(word, None, False, []) for word in field.words], None
        )
    annotated = {word for word in field.words if source.field(case, field.kind, field.backend, [word]).members}
    return centres.explain(field, annotated)
