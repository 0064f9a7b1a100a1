"""Word pairs that people have rated for similarity, against sfcw's similarity, by Spearman's correlation."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sfcw.errors import InputError, RowError, UsageError
from sfcw.evaluation.metrics import spearman
from sfcw.evaluation.report import Report, stated_options
from sfcw.lookup import Lookup
from sfcw.predictor import Predictor
from sfcw.resources.progress import progress
from sfcw.tables import Table, open_table

_COLUMNS = ("first", "second", "score")


class Pair(NamedTuple):
    first: str
    second: str
    score: float


def score_pairs(file: str, columns: Mapping[str, str], predictor: Predictor, limit: int | None) -> Report | None:
    """None for a dry run, which has no figures."""
    options, lookup = predictor.options, Lookup(predictor)
    with open_table(file, encoding=options.encoding, sheet=options.sheet, require=False) as table:
        pairs = list(_pairs(table, columns))[:limit]
    if len({pair.score for pair in pairs}) < 2:
        raise InputError(f"{Path(file).name} needs rows of two words and then a score, not all the same; see --column")
    similarities, failures = [], []
    for pair in progress(pairs, Path(file).name):
        try:
            similarities.append(lookup.similarity(pair.first, pair.second).similarity)
        except RowError as error:
            similarities.append(0)
            failures.append(str(error))
    if options.dry_run:
        return None
    report = Report(name=Path(file).name, rows=len(pairs), options=stated_options(options))
    report.figures = {"spearman": spearman(similarities, [pair.score for pair in pairs])}
    report.note("Pairs with a word that has no answer, taken as similarity 0", failures)
    return report


def _pairs(table: Table, columns: Mapping[str, str]) -> Iterator[Pair]:
    """Whatever stands above the first row with two words and a number is a title or a header."""
    if unknown := sorted(columns.keys() - set(_COLUMNS)):
        raise UsageError(f"with --pairs, --column sets {', '.join(_COLUMNS)}, not {unknown[0]!r}")
    header: list[str] = []
    places: list[int] = []
    for line in table.lines():
        cells = [str(cell).strip() for cell in line.cells]
        if not any(cells) or cells[0].startswith("#"):
            continue
        cells = cells[0].split() if len(cells) == 1 else cells
        if not (places := places or _places(cells, header, columns)):
            header = cells
            continue
        first, second, score = (cells[at] if at < len(cells) else "" for at in places)
        if not (first and second) or (number := _number(score)) is None:
            expected = "words in columns {} and {}, and a number in column {}".format(*(at + 1 for at in places))
            raise InputError(f"{table.name}, row {line.number}: {line.problem or f'expected {expected}'}")
        yield Pair(first, second, number)


def _places(cells: Sequence[str], header: Sequence[str], columns: Mapping[str, str]) -> list[int]:
    """The first two cells of text and the first number after them, unless `columns` or a heading `score` differ."""
    numbers = [at for at, cell in enumerate(cells) if _number(cell) is not None]
    words = [at for at, cell in enumerate(cells) if cell and at not in numbers][:2]
    columns = {heading.lower(): heading for heading in header if heading.lower() == "score"} | dict(columns)
    if len(words) < 2 or not (scores := [at for at in numbers if at > words[1] or "score" in columns]):
        return []
    places = dict(zip(_COLUMNS, [*words, scores[0]], strict=True))
    for name, heading in columns.items():
        if heading not in header and not (heading.isdecimal() and 0 < int(heading) <= len(cells)):
            raise InputError(f"no column {heading!r} for --column {name}; give its heading or its number")
        places[name] = header.index(heading) if heading in header else int(heading) - 1
    return list(places.values())


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None  # `infinity` and `nan` are words
