"""CSV, TSV and plain lists of words."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from sfcw.tables.cells import unguard
from sfcw.tables.columns import Columns
from sfcw.tables.header import Line, are_split, find_header, top_of
from sfcw.tables.results import is_result

# Not csv.Sniffer: it takes KDML's punctuation, or a letter of a word list, for the separator.
_SEPARATORS = "\t;,|，"
_NO_SEPARATOR = "\0"
_SAMPLE_LINES = 200
_LONGEST_CELL = 10_000_000


def delimited_lines(text: Iterator[str], columns: Columns) -> Iterator[Line]:
    sample = list(islice(text, _SAMPLE_LINES))
    dialect = _dialect(sample, columns)
    lines = split_lines(chain(sample, text), *dialect)
    top = list(islice(split_lines(sample, *dialect), 2))
    # sfcw puts an apostrophe before a formula in its results. In any other file, the apostrophe is the user's.
    if len(top) == 2 and is_result(dict(zip(top[0].cells, top[1].cells, strict=False))):
        return (Line(line.number, list(map(unguard, line.cells)), line.problem) for line in lines)
    return lines


def _dialect(sample: Sequence[str], columns: Columns) -> tuple[str, bool]:
    """The separator that best reveals a header, and whether that header has spaces after it."""
    tops = {separator: top_of(split_lines(sample, separator)) for separator in _SEPARATORS}
    headers = {
        separator: (header.recognised, line.filled, len(line.cells), line.cells)
        for separator, top in tops.items()
        if (header := find_header(top, columns)) and (line := top[header.position])
    }
    # Words may hold a comma, but never a tab.
    list_separator = "\t" if any("\t" in line.strip() for line in sample) else _NO_SEPARATOR
    if not headers:
        widths = {each: {len(line.cells) for line in top} for each, top in tops.items() if are_split(top)}
        most_regular = min(widths, key=lambda each: len(widths[each]), default=list_separator)
        return "\t" if "\t" in widths else most_regular, False
    separator = max(headers, key=lambda separator: headers[separator][:3])
    cells = headers[separator][3]
    return (separator, cells[1].startswith(" ")) if len(cells) > 1 else (list_separator, False)


def split_lines(lines: Iterable[str], separator: str, padded: bool = False) -> Iterator[Line]:
    """Each record's cells. A stray quote spoils its own line at most, and none where quoting is optional."""
    source = iter(lines)
    again: deque[str] = deque()  # Lines that a stray quote swallowed, to be read once more.
    taken: list[str] = []  # The lines of the record being read.
    quoting_is_optional = separator in ("\t", _NO_SEPARATOR)

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(source, "")):
            taken.append(line)
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    number, width = 1, 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=padded, strict=True):
                if len(taken) > 1 and quoting_is_optional and _swallowed_rows(taken, cells, width, separator):
                    raise csv.Error
                yield Line(number, cells)
                number, width = number + len(taken), len(cells) or width
                taken.clear()
            return
        except csv.Error:
            problem = f"a quote is not closed, or a cell is over {csv.field_size_limit():,} characters"
            yield Line(number, taken[0].rstrip("\n").split(separator), None if quoting_is_optional else problem)
            number += 1
            again.extendleft(reversed(taken[1:]))
            taken.clear()


def _swallowed_rows(lines: list[str], cells: list[str], width: int, separator: str) -> bool:
    """Whether two stray quotes have made one record of lines that are each a row of the table's `width`."""
    return len(cells) != width or all(line.count(separator) == width - 1 for line in lines if not line.isspace())
