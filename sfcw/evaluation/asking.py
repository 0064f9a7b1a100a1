"""Asks an LLM for each row's fields once, so that the rows can then be scored as if a file had given them."""

from collections.abc import Sequence

from sfcw.evaluation.answers import Example
from sfcw.prediction import Prediction
from sfcw.predictor import Predictor

_COLUMNS = {"synonym": "synonyms", "taxonomic": "hypernyms", "translation": "translations"}


def ask_for_fields(
    examples: Sequence[Example], llm: Predictor, columns: Sequence[str]
) -> tuple[list[Example], list[str]]:
    """The examples that were answered, with their fields in these columns, and the cause for each of the others."""
    answered, failures = [], []
    # Explaining asks for every field that a row does not give, whichever the scorer would read.
    unwanted = {column: () for column in _COLUMNS.values() if column not in columns}
    cases = llm.with_options(parts="local", ignore_known=True).prefetch(
        [{**e.row, **unwanted} for e in examples], explain=True
    )
    for example, case in zip(examples, cases, strict=True):
        if isinstance(case, Prediction):
            failures.append(case.error or "")
        elif failure := next((notice.text for notice in case.notices if notice.kind != "note"), None):
            failures.append(failure)
        else:
            # WordNet fills in what an LLM leaves empty, and a new word would not be in WordNet.
            own = {_COLUMNS.get(kind): f.words for kind, f in case.fields.items() if f.backend == llm.options.backend}
            answered.append(example._replace(row={**example.row, **{c: own[c] for c in columns if c in own}}))
    return answered, failures
