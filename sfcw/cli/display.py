"""Results, drawn for a person in a terminal."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from sfcw.languages import HOWNET
from sfcw.prediction import ExplainedField, Explanation, FieldWord, KnownSense, Prediction
from sfcw.sememes import Node, parse_kdml

_ALTERNATIVES_SHOWN = 3


def describe(prediction: Prediction) -> str:
    return "\n".join(_lines(prediction))


def draw(kdml: str, indent: str = "  ") -> Iterator[str]:
    for root in parse_kdml(kdml).roots:
        yield indent + root.label
        yield from _branches(root.children, indent)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def columns(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Lines in which the cells of each column begin one above the other."""
    listed = list(rows)
    widths = [max(map(_width, column)) for column in zip(*listed, strict=True)]
    for row in listed:
        yield "  ".join(cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()


def caption(pos: str | None, definition: str | None, synset: str | None) -> str:
    return " ".join(filter(None, [pos and f"({pos})", definition and f"“{definition}”", synset]))


def annotation(kdml: str | None, sememes: Sequence[str]) -> Iterator[str]:
    if kdml:
        yield from draw(kdml)
        yield f"  {kdml}"
    if sememes and not (kdml and set(sememes) == set(parse_kdml(kdml).sememes)):
        yield f"  sememes: {', '.join(sememes)}"


def one_line(sense: KnownSense) -> str:
    return sense.kdml or " ".join(sense.sememes)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _lines(prediction: Prediction) -> Iterator[str]:
    word = prediction.word or prediction.babelnet
    yield f"{word} {caption(prediction.pos, prediction.definition, prediction.synset or prediction.sense)}".rstrip()
    yield from annotation(prediction.kdml, prediction.sememes)
    yield _outcome(prediction)
    for alternative in prediction.alternatives[:_ALTERNATIVES_SHOWN]:
        yield f"or {alternative.kdml}" + ("" if alternative.confidence is None else f" ({alternative.confidence:.2f})")
    yield from (f"note: {warning}" for warning in prediction.warnings)
    # A sense's number is its place in `senses`, which is what --replaces takes. An abstention has drawn none of them.
    drawn = 1 if prediction.sememes else 0
    if others := prediction.senses[drawn:]:
        yield "\nother senses"
    for number, sense in enumerate(others, drawn + 1):
        mark = "" if sense.origin == "annotated" else f"  [{sense.origin}]"
        heading = caption(sense.pos, sense.definition, sense.synset or sense.sense)
        yield f"{number:>2}. " + (f"{heading}\n    " if heading else "") + one_line(sense) + mark
    if prediction.explanation:
        yield from _explanation(prediction.explanation)


def _outcome(prediction: Prediction) -> str:
    knowledge = ", ".join(prediction.kb)
    if prediction.status == "abstained":
        if prediction.confidence is not None or prediction.lang not in HOWNET:
            return "abstained"
        advice = "" if prediction.definition else "; try -d DEFINITION"
        return f"abstained: too little evidence in {knowledge}{advice}"
    if prediction.status == "known":
        facts = [f"known in {knowledge}", *([] if prediction.origin == "annotated" else [str(prediction.origin)])]
    else:
        facts = [f"predicted by {prediction.scorer} from {knowledge}" if prediction.scorer else "predicted"]
    if prediction.confidence not in (None, 1):
        facts.append(f"confidence {prediction.confidence:.2f}")
    if central := prediction.central:
        facts.append(f"central word: {central.word} ({central.field})")
    return "; ".join([*facts, "reviewed"] if prediction.reviewed else facts)


def _branches(nodes: Sequence[Node], indent: str) -> Iterator[str]:
    for number, node in enumerate(nodes, 1):
        joint, below = ("└─ ", "   ") if number == len(nodes) else ("├─ ", "│  ")
        yield f"{indent}{joint}{f'{node.role}: ' if node.role else ''}{node.label}"
        yield from _branches(node.children, indent + below)


def _explanation(explanation: Explanation) -> Iterator[str]:
    for field in explanation.fields:
        yield from _field(field)
    if explanation.evidence:
        yield "\nevidence, and how far it agrees with the answer"
        for evidence in explanation.evidence:
            yield f"  {evidence.support:.2f}  {evidence.source}: {', '.join(evidence.words)}"


def _field(field: ExplainedField) -> Iterator[str]:
    yield f"\n{field.kind} field, from {field.backend}"
    for word in sorted((word for word in field.words if word.senses), key=lambda word: -(word.similarity or 0)):
        yield from _field_word(word, is_central=word.word == field.central)
    for label, annotated in ("not compared", True), ("not annotated", False):
        if words := [word.word for word in field.words if not word.senses and word.annotated == annotated]:
            yield f"  {label}: {', '.join(words)}"


def _field_word(word: FieldWord, *, is_central: bool) -> Iterator[str]:
    mark = " (dropped by the filter)" if word.dropped else ""
    if is_central:
        mark = " (central)"
    yield f"  {word.similarity:.2f}  {word.word}{mark}  {one_line(word.senses[0])}"
    if is_central:
        if word.senses[0].definition:
            yield f"        in the sense “{word.senses[0].definition}”"
        yield from (f"        not {sense.similarity:.2f}  {one_line(sense)}" for sense in word.senses[1:])
