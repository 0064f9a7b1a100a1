"""Asks an LLM for each row's fields once, so that the rows can then be scored as if a file had given them."""

from collections.abc import Sequence
from typing import Any

from sfcw.evaluation.annotations import Example
from sfcw.fields import Case, FieldKind, Query
from sfcw.fields.source import PROVIDER_FAILED
from sfcw.languages import word_key
from sfcw.predictor import Predictor

_COLUMNS: dict[FieldKind, str] = {"synonym": "synonyms", "taxonomic": "hypernyms"}


def ask_for_fields(examples: Sequence[Example], llm: Predictor) -> tuple[list[Example], list[str]]:
    """The English examples that were answered, with their fields, and the cause for each of the others."""
    queries = (Query.from_row(example.row) for example in examples)
    cases = [Case(query, word_key(query.word)) for query in queries]
    for kind in _COLUMNS:
        llm.pipeline("en").context.fields.gather(cases, kind)
    answered, failures = [], []
    for example, case in zip(examples, cases, strict=True):
        if failure := case.error or provider_failure(case.warnings):
            failures.append(failure)
        else:
            answered.append(example._replace(row={**example.row, **_fields_from(llm.options.backend, case)}))
    return answered, failures


def provider_failure(warnings: Sequence[str]) -> str | None:
    return next((warning for warning in warnings if warning.startswith(PROVIDER_FAILED)), None)


def _fields_from(backend: str | None, case: Case) -> dict[str, Any]:
    # WordNet fills in what an LLM leaves empty, and a new word would not be in WordNet.
    return {_COLUMNS[kind]: field.words for kind, field in case.fields.items() if field.backend == backend}
