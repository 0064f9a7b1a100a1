"""The tables that a user brings: answers, fields, and predictions made earlier."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sfcw.errors import InputError
from sfcw.evaluation.annotations import Annotation, Example, Guess
from sfcw.fields import Query
from sfcw.languages import HAN, word_key
from sfcw.prediction import Prediction
from sfcw.settings.options import Probability
from sfcw.tables import Row, read_table
from sfcw.thesauri.ids import synset_id

T = TypeVar("T")
Values = Mapping[str, Any]
FieldTable = dict[str, dict[str, Any]]
"""A row's `synonyms` and `hypernyms`, by its synset or its id."""

_INPUTS = ("id", "word", "synset", "babelnet", "definition", "pos", "lang", "synonyms", "hypernyms")
_log = logging.getLogger(__name__)


def read_gold(file: str, columns: Mapping[str, str] | None = None, *, to_predict: bool = True) -> list[Example]:
    """Rows whose predictions already exist need only an id beside their answer."""

    def example(values: Values) -> Example:
        answer = Annotation.read(*_annotation_cells(values))
        if not answer.sememes or (answer.tree and not answer.tree.sememes):
            raise InputError("the row has no answer; give it sememes in a `kdml` or a `sememes` column")
        row = {name: values[name] for name in _INPUTS if name in values}
        return Example(row, answer, Query.from_row(row).synset if to_predict else synset_id(str(row.get("synset"))))

    examples = _converted(read_table(file, columns), example, file)
    if unknown := sorted({name for example in examples for name in example.answer.sememes if not HAN.search(name)}):
        _log.warning(
            "%d of the answers' names, such as %r, fit no single sememe of HowNet; write them as english|中文",
            *(len(unknown), unknown[0]),
        )
    return examples


def read_fields(file: str) -> FieldTable:
    def keyed(values: Values) -> tuple[str, dict[str, Any]]:
        if (key := values.get("synset", values.get("id"))) is None:
            raise InputError("the row has neither a `synset` nor an `id` to tell whose fields these are")
        fields = {name: values[name] for name in ("synonyms", "hypernyms") if name in values}
        return synset_id(str(key)) or str(key), fields

    table = {key: fields for key, fields in _converted(field_rows(file), keyed, file) if fields}
    if not table:
        raise InputError(f"{Path(file).name} has no `synonyms` or `hypernyms` column with words in it")
    return table


def with_fields(examples: Iterable[Example], table: FieldTable) -> list[Example]:
    """The examples that the table has fields for, with those fields in their rows."""
    return [
        example._replace(row={**example.row, **fields})
        for example in examples
        if (fields := table.get(example.synset or "") or table.get(str(example.row.get("id"))))
    ]


def read_guesses(file: str, examples: Sequence[Example]) -> list[Guess]:
    """Each example's prediction: the one with its id or, for examples without ids, the one in its place."""
    name, predictions = Path(file).name, _converted(read_table(file), _prediction, file)
    if not any(prediction.kdml or prediction.sememes or prediction.ranking for prediction in predictions):
        _log.warning("%s has no `kdml`, `sememes` or `ranking` in any row", name)
    if not all("id" in example.row for example in examples):
        return list(map(Guess.of, _in_order(predictions, examples, name)))
    by_id: dict[str, Guess] = {}
    for prediction in predictions:
        if prediction.id is not None and by_id.setdefault(str(prediction.id), guess := Guess.of(prediction)) != guess:
            raise InputError(f"{name} has different predictions with the id {prediction.id!r}; give each row its own")
    ids = [str(example.row["id"]) for example in examples]
    missing = [key for key in ids if key not in by_id]
    if len(missing) == len(ids):
        raise InputError(f"{name} has none of the rows' ids, such as {ids[0]!r}; was it made from another split?")
    if missing:
        _log.warning("%s lacks %d of the rows, such as %r; they score zero", name, len(missing), missing[0])
    return [by_id.get(key, Guess()) for key in ids]


def _in_order(predictions: Sequence[Prediction], examples: Sequence[Example], name: str) -> Sequence[Prediction]:
    repair = "give the rows of both files an `id` column"
    if len(predictions) < len(examples):
        raise InputError(f"{name} has {len(predictions):,} rows for {len(examples):,} answers; {repair}")
    for number, (prediction, example) in enumerate(zip(predictions, examples, strict=False), 1):
        word = str(example.row.get("word", ""))
        if prediction.word and word and not example.synset and word_key(prediction.word) != word_key(word):
            raise InputError(f"row {number} of {name} is {prediction.word!r}, but its answer is for {word!r}; {repair}")
    return predictions[: len(examples)]


def _prediction(values: Values) -> Prediction:
    kdml, sememes = _annotation_cells(values)
    Annotation.read(kdml)  # malformed KDML is reported here, where its line is known
    ranking = values.get("ranking") or []
    try:
        cells = {
            "ranking": msgspec.json.decode(ranking) if isinstance(ranking, str) else ranking,
            "confidence": msgspec.convert(values.get("confidence") or None, Probability | None, strict=False),
            **{name: str(values[name]) for name in ("id", "word", "error") if values.get(name) not in (None, "")},
        }
        return msgspec.convert(cells | {"status": "predicted", "kdml": kdml, "sememes": sememes}, Prediction)
    except msgspec.DecodeError as error:
        raise InputError(f"the `ranking` or the `confidence` is not as sfcw writes it ({error})") from None


def _annotation_cells(values: Values) -> tuple[str | None, list[str]]:
    try:
        return msgspec.convert((values.get("kdml"), values.get("sememes", [])), tuple[str | None, list[str]])
    except msgspec.ValidationError:
        raise InputError("`kdml` must be text, and `sememes` text or a list of names") from None


def field_rows(file: str) -> Iterator[Row]:
    """A table must have words or synsets, so one that has only ids is read with these as its synsets."""
    rows = read_table(file)
    try:
        return chain(list(islice(rows, 1)), rows)
    except InputError:
        return read_table(file, {"synset": "id"})


def _converted(rows: Iterable[Row], convert: Callable[[Values], T], file: str) -> list[T]:
    converted = []
    for place, values, problem in rows:
        try:
            if problem:
                raise InputError(problem)
            converted.append(convert(values))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    if not converted:
        raise InputError(f"{Path(file).name} has no rows")
    return converted
