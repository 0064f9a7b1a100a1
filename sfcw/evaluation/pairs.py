"""Tables of word pairs, and how people's ratings of them agree with sfcw's similarity, by Spearman's correlation."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile
from pathlib import Path
from typing import Any, NamedTuple

from sfcw.errors import InputError, UsageError
from sfcw.evaluation.metrics import spearman
from sfcw.evaluation.report import Report, stated_options
from sfcw.lookup import Lookup
from sfcw.predictor import Predictor
from sfcw.resources.progress import progress
from sfcw.settings.options import Options
from sfcw.tables import open_table

_COLUMNS = ("first", "second", "score")
_HEADING = re.compile(r"first|second|(?:word|term|lemma|w|[单词詞语語]+)[ _-]?[12ab一二]", re.IGNORECASE)


class Pair(NamedTuple):
    first: str
    second: str
    score: float | None


class _Line(NamedTuple):
    number: int
    cells: list[str]
    problem: str | None


def score_pairs(file: str, columns: Mapping[str, str], predictor: Predictor, limit: int | None) -> Report | None:
    """None for a dry run, which has no figures."""
    options = predictor.options
    pairs = read_pairs(file, columns, options)[:limit]
    if len({pair.score for pair in pairs}) < 2:
        raise InputError(f"{Path(file).name} needs rows of two words and then a score, not all the same; see --column")
    answers = [answer for _, answer in compared(pairs, Lookup(predictor), file)]
    if options.dry_run:
        return None
    report = Report(name=Path(file).name, rows=len(pairs), options=stated_options(options))
    report.figures = {"spearman": spearman([each or 0 for each, _ in answers], [pair.score or 0 for pair in pairs])}
    failures = [error for _, error in answers if error]
    report.note("Pairs with a word that has no answer, taken as similarity 0", failures)
    return report


def compared(
    pairs: Sequence[Pair], lookup: Lookup, file: str, **how: Any
) -> Iterator[tuple[Pair, tuple[float | None, str | None]]]:
    """Each pair with its similarity, or else the reason that it has none."""
    for pair in progress(pairs, Path(file).name):
        try:
            yield pair, (lookup.similarity(pair.first, pair.second, **how).similarity, None)
        except InputError as error:
            yield pair, (None, str(error))


def read_pairs(file: str, columns: Mapping[str, str], options: Options) -> list[Pair]:
    """Either every pair has a score, or none has."""
    if unknown := sorted(columns.keys() - set(_COLUMNS)):
        raise UsageError(f"with --pairs, --column sets {', '.join(_COLUMNS)}, not {unknown[0]!r}")
    with open_table(file, encoding=options.encoding, sheet=options.sheet, require=False) as table:
        lines = [_Line(line.number, [str(cell).strip() for cell in line.cells], line.problem) for line in table.lines()]
    lines = [line for line in lines if any(line.cells) and not line.cells[0].startswith("#")]
    if not (pairs := list(_rated(lines, table.name, columns)) or list(_unrated(lines, table.name, columns))):
        raise InputError(f"{table.name} needs rows of two words, and then a score if they are rated; see --column")
    return pairs


def _unrated(lines: Sequence[_Line], name: str, columns: Mapping[str, str]) -> Iterator[Pair]:
    """Whatever stands above the first row with two words is a title. That row is a header if it names columns."""
    if all(len(line.cells) == 1 for line in lines):
        lines = [line._replace(cells=cells) if len(cells := line.cells[0].split()) == 2 else line for line in lines]
    if not (lines := list(dropwhile(lambda line: len(_text_places(line.cells)) < 2, lines))):
        return
    top = lines[0].cells
    named = sorted((at for at, cell in enumerate(top) if _HEADING.fullmatch(cell)), key=lambda at: top[at].lower())
    is_header = len(named) == 2 or any(heading in top for heading in columns.values())
    usual = named if len(named) == 2 else _text_places(top)[:2]
    places = _placed(dict(zip(_COLUMNS, usual, strict=False)), top, top, columns)[:2]
    for number, cells, problem in lines[is_header:]:
        first, second = (cells[at] if at < len(cells) else "" for at in places)
        if not (first and second):
            expected = "words in columns {} and {}".format(*(at + 1 for at in places))
            raise InputError(f"{name}, row {number}: {problem or f'expected {expected}'}")
        yield Pair(first, second, None)


def _rated(lines: Sequence[_Line], name: str, columns: Mapping[str, str]) -> Iterator[Pair]:
    """Whatever stands above the first row with two words and a number is a title or a header."""
    header: list[str] = []
    places: list[int] = []
    for line in lines:
        cells = line.cells[0].split() if len(line.cells) == 1 else line.cells
        if not (places := places or _places(cells, header, columns)):
            header = cells
            continue
        first, second, score = (cells[at] if at < len(cells) else "" for at in places)
        if not (first and second) or (number := _number(score)) is None:
            expected = "words in columns {} and {}, and a number in column {}".format(*(at + 1 for at in places))
            raise InputError(f"{name}, row {line.number}: {line.problem or f'expected {expected}'}")
        yield Pair(first, second, number)


def _places(cells: Sequence[str], header: Sequence[str], columns: Mapping[str, str]) -> list[int]:
    """Where a rated row has its words and score: by `columns`, by a heading `score`, or else the first that fit."""
    numbers = [at for at, cell in enumerate(cells) if _number(cell) is not None]
    words = _text_places(cells)[:2]
    columns = {heading.lower(): heading for heading in header if heading.lower() == "score"} | dict(columns)
    if len(words) < 2 or not (scores := [at for at in numbers if at > words[1] or "score" in columns]):
        return []
    return _placed(dict(zip(_COLUMNS, [*words, scores[0]], strict=True)), cells, header, columns)


def _placed(
    places: dict[str, int], cells: Sequence[str], header: Sequence[str], columns: Mapping[str, str]
) -> list[int]:
    """The guessed `places`, overridden by the columns that the user named."""
    for name, heading in columns.items():
        if heading not in header and not (heading.isdecimal() and 0 < int(heading) <= len(cells)):
            raise InputError(f"no column {heading!r} for --column {name}; give its heading or its number")
        places[name] = header.index(heading) if heading in header else int(heading) - 1
    return list(places.values())


def _text_places(cells: Sequence[str]) -> list[int]:
    return [at for at, cell in enumerate(cells) if cell and _number(cell) is None]


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None  # `infinity` and `nan` are words
