"""The tables that a user brings: inputs, answers, fields, and predictions made earlier."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sfcw.errors import InputError
from sfcw.evaluation.answers import Answer, Example, Guess
from sfcw.fields import Query
from sfcw.languages import HAN, word_key
from sfcw.prediction import Prediction
from sfcw.predictor import Predictor
from sfcw.query import FIELD_COLUMNS
from sfcw.settings.groups import Probability
from sfcw.tables import Row, read_table
from sfcw.tables.cells import split_sememes
from sfcw.thesauri import Thesauri
from sfcw.thesauri.ids import require_id, synset_id

T = TypeVar("T")
Values = Mapping[str, Any]
FieldTable = dict[str, dict[str, Any]]
"""A row's `synonyms`, `hypernyms` and `translations`, by its synset or its id."""

FIELDS = tuple(FIELD_COLUMNS.values())
_INPUTS = ("id", "word", "synset", "babelnet", "definition", "context", "pos", "lang", *FIELDS)
_log = logging.getLogger(__name__)


def read_gold(
    file: str, inputs: str | None, columns: Mapping[str, str], predictor: Predictor, *, to_predict: bool
) -> list[Example]:
    """The rows of `inputs`, or else those beside the answers. Rows that are already predicted need only an id."""
    options, thesauri = predictor.options, predictor.thesauri

    def table(name: str) -> Iterator[Row]:
        # With two files, each is given only the columns that it should hold.
        is_input = name == inputs
        chosen = {key: heading for key, heading in columns.items() if not inputs or (key in _INPUTS) == is_input}
        return read_table(name, chosen, encoding=options.encoding, sheet=options.sheet, require=False)

    def example(values: Values, answer: Answer) -> Example:
        row = {name: values[name] for name in _INPUTS if name in values}
        return Example(row, answer, Query.from_row(row).synset if to_predict else synset_id(str(row.get("synset"))))

    if inputs:
        answer_of = _answers_by_id(table(file), file, thesauri)
        examples = _converted(table(inputs), lambda values: example(values, answer_of(values)), inputs)
    else:
        examples = _converted(table(file), lambda values: example(values, _answer(values, thesauri)), file)
    names = {name for _, answer, _ in examples for name in (*answer.sememes, *answer.roots)}
    if unknown := sorted(name for name in names if not HAN.search(name)):
        _log.warning(
            "%d of the answers' names, such as %r, fit no single sememe of HowNet; write them as english|中文",
            len(unknown),
            unknown[0],
        )
    return examples


def read_fields(files: Iterable[str]) -> FieldTable:
    def keyed(values: Values) -> tuple[str, dict[str, Any]]:
        if (key := values.get("synset", values.get("id"))) is None:
            raise InputError("the row has neither a `synset` nor an `id` to tell whose fields these are")
        return synset_id(str(key)) or str(key), {name: values[name] for name in FIELDS if name in values}

    table: FieldTable = {}
    for file in files:
        rows = _converted(read_table(file, require=False), keyed, file)
        if not (found := [(key, fields) for key, fields in rows if fields]):
            raise InputError(f"{Path(file).name} has no `synonyms`, `hypernyms` or `translations` with words in it")
        table |= {key: table.get(key, {}) | fields for key, fields in found}
    return table


def with_fields(examples: Iterable[Example], table: FieldTable, names: Iterable[str] = FIELDS) -> list[Example]:
    """The examples that the table has any of these fields for, with those fields in their rows."""
    chosen = []
    for example in examples:
        found = table.get(str(example.row.get("id")), {}) | table.get(example.synset or "", {})
        if fields := {name: found[name] for name in names if name in found}:
            chosen.append(example._replace(row={**example.row, **fields}))
    return chosen


def read_guesses(file: str, examples: Sequence[Example]) -> list[Guess]:
    """Each example's prediction: the one with its id or, for examples without ids, the one in its place."""
    name, predictions = Path(file).name, _converted(read_table(file, require=False), _prediction, file)
    if not any(found.kdml or found.sememes or found.ranking or found.synset for found in predictions):
        _log.warning("%s has no `kdml`, `sememes` or `ranking` in any row", name)
    if not all("id" in example.row for example in examples):
        return list(map(Guess.of, _in_order(predictions, examples, name)))
    by_id: dict[str, Guess] = {}
    for prediction in predictions:
        if prediction.id is None:
            continue
        guess = Guess.of(prediction)
        if by_id.setdefault(str(prediction.id), guess) != guess:
            raise InputError(f"{name} has different predictions with the id {prediction.id!r}; give each row its own")
    ids = [str(example.row["id"]) for example in examples]
    missing = [key for key in ids if key not in by_id]
    if len(missing) == len(ids):
        raise InputError(f"{name} has none of the rows' ids, such as {ids[0]!r}; was it made from another split?")
    if missing:
        _log.warning("%s lacks %d of the rows, such as %r; they score zero", name, len(missing), missing[0])
    return [by_id.get(key, Guess()) for key in ids]


def _answers_by_id(rows: Iterable[Row], file: str, thesauri: Thesauri) -> Callable[[Values], Answer]:
    answers: dict[str, Answer] = {}

    def key(values: Values) -> str:
        if "id" not in values:
            raise InputError("the row has no `id`, by which --input and --gold are matched")
        return str(values["id"])

    def keep(values: Values) -> None:
        row_id, answer = key(values), _answer(values, thesauri)
        if answers.setdefault(row_id, answer) != answer:
            raise InputError(f"an earlier row has another answer for the id {row_id!r}")

    def answer_of(values: Values) -> Answer:
        if key(values) not in answers:
            raise InputError(f"{Path(file).name} has no answer for the id {key(values)!r}")
        return answers[key(values)]

    _converted(rows, keep, file)
    return answer_of


def _answer(values: Values, thesauri: Thesauri) -> Answer:
    roots = _names(values, "root") + _names(values, "roots")
    ids = map(require_id, _names(values, "synsets"))
    synsets = [found if found.startswith("wn:") else str(thesauri.wordnet.require(found).id) for found in ids]
    answer = Answer.read(_kdml(values), _names(values, "sememes"), roots, synsets)
    if not (answer.tree.sememes if answer.tree else any(answer)):
        raise InputError("the row has no answer; give it one in a `kdml`, `sememes`, `roots` or `synsets` column")
    return answer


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
    ranking = values.get("ranking") or []
    try:
        cells = {
            "ranking": msgspec.json.decode(ranking) if isinstance(ranking, str) else ranking,
            "confidence": msgspec.convert(values.get("confidence") or None, Probability | None, strict=False),
            "synset": synset_id(str(values.get("synset"))),
            **{name: str(values[name]) for name in ("id", "word", "error") if values.get(name) not in (None, "")},
        }
        annotation = {"kdml": _kdml(values), "sememes": _names(values, "sememes")}
        return msgspec.convert(cells | annotation | {"status": "predicted"}, Prediction)
    except msgspec.DecodeError as error:
        raise InputError(f"the `ranking` or the `confidence` is not as sfcw writes it ({error})") from None


def _kdml(values: Values) -> str | None:
    return str(values["kdml"]) if "kdml" in values else None


def _names(values: Values, column: str) -> list[str]:
    cell = next((cell for heading, cell in values.items() if heading.strip().lower() == column), None) or []
    try:
        return split_sememes(cell) if isinstance(cell, str) else msgspec.convert(cell, list[str])
    except msgspec.ValidationError:
        raise InputError(f"`{column}` must be text or a list of names") from None


def _converted(rows: Iterable[Row], convert: Callable[[Values], T], file: str) -> list[T]:
    converted = []
    for row in rows:
        with row.reading() as values:
            converted.append(convert(values))
    if not converted:
        raise InputError(f"{Path(file).name} has no rows")
    return converted
