"""Asks an LLM for each row's fields once, so that the rows can then be scored as if a file had given them."""

from collections.abc import Sequence

from sfcw.evaluation.answers import Example
from sfcw.prediction import Prediction
from sfcw.predictor import Predictor
from sfcw.query import FIELD_COLUMNS


def ask_for_fields(
    examples: Sequence[Example], llm: Predictor, columns: Sequence[str]
) -> tuple[list[Example], list[str]]:
    """The examples that were answered, with their fields in these columns, and the cause for each of the others."""
    answered, failures = [], []
    # Explaining asks for every field that a row does not give, whichever the scorer would read.
    unwanted = {column: () for column in FIELD_COLUMNS.values() if column not in columns}
    rows = [{**example.row, **unwanted} for example in examples]
    cases = llm.with_options(parts="local", ignore_known=True).prefetch(rows, explain=True)
    for example, case in zip(examples, cases, strict=True):
        if isinstance(case, Prediction):
            failures.append(case.error or "")
        elif failure := next((notice.text for notice in case.notices if notice.kind != "note"), None):
            failures.append(failure)
        else:
            # WordNet fills in what an LLM leaves empty, and a new word would not be in WordNet.
            from_llm = (field for field in case.fields.values() if field.backend == llm.options.backend)
            own = {FIELD_COLUMNS.get(field.kind): field.words for field in from_llm}
            answered.append(example._replace(row={**example.row, **{c: own[c] for c in columns if c in own}}))
    return answered, failures
