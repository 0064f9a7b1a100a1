"""Results laid out in columns: the keys of a result in their order, among the user's own cells as they were typed."""

from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

from sfcw.errors import InputError
from sfcw.prediction import Prediction, nonempty
from sfcw.tables.cells import join_sememes, join_words, spreadsheet_type, unmark_moment
from sfcw.tables.columns import unused_name
from sfcw.tables.results import EVIDENCE, FILLABLE, typed_heading

MAX_EXTRA_COLUMNS = 2000

_KEYS = [key for key in Prediction.__struct_fields__ if key not in ("typed", *EVIDENCE)]
# The user's own columns stand where a result has `extra`.
_BEFORE = _KEYS[: _KEYS.index("extra")]
_AFTER = _KEYS[_KEYS.index("extra") + 1 :]
_ROW_KEYS = ("id", *FILLABLE, *EVIDENCE)
# `original_kdml` is a copy of the tree, by which `sfcw lexicon import` tells the rows that a person has corrected.
_LAST = ["filled", "original_kdml"]
_before, _after = attrgetter(*_BEFORE), attrgetter(*_AFTER)


class Layout:
    """The columns for some results. Any row may bring a new one, so finding them takes a pass over all the rows."""

    def __init__(self, results: Iterable[Prediction]) -> None:
        self.rows = 0
        typed_types: dict[str, set[type]] = {key: set() for key in _ROW_KEYS}
        id_types: set[type] = set()
        changed: set[str] = set()
        self._extra: dict[str, set[type]] = {}
        for result in results:
            self.rows += 1
            id_types.add(spreadsheet_type(result.id))
            for name in result.extra:
                self._extra.setdefault(name, set()).add(spreadsheet_type(_own_cell(result, name)))
            for key, cell in result.typed.items():
                if key in typed_types:
                    typed_types[key].add(spreadsheet_type(_typed_cell(cell)))
                    if key in EVIDENCE or cell != getattr(result, key):
                        changed.add(key)
            if len(self._extra) > MAX_EXTRA_COLUMNS:
                raise InputError(f"the rows have over {MAX_EXTRA_COLUMNS:,} columns between them; write JSON Lines")
        self._changed = [key for key in _ROW_KEYS if key in changed]
        own = {key if key in EVIDENCE else typed_heading(key): typed_types[key] for key in self._changed}
        taken = {*_KEYS, *_LAST, *own}
        own |= {unused_name(name, taken): types for name, types in self._extra.items()}
        self.headings = [*_BEFORE, *own, *_AFTER, *_LAST]
        self.types = {heading: types - {type(None)} for heading, types in (own | {"id": id_types}).items()}
        """The types seen in each column whose values are the user's."""
        self._sememes = self.headings.index("sememes")
        self._texts = [self.headings.index(key) for key in ("kb", "warnings")]

    def values(self, result: Prediction) -> list[Any]:
        typed, said = result.typed, nonempty(result.typed)
        return [
            *_before(result),
            *(_typed_cell(typed.get(key)) for key in self._changed),
            *(_own_cell(result, name) for name in self._extra),
            *_after(result),
            "; ".join(key for key in FILLABLE if key not in said and getattr(result, key)) if typed else "",
            result.kdml,
        ]

    def cells(self, results: Iterable[Prediction]) -> Iterator[list[Any]]:
        """The rows as a spreadsheet shows them."""
        for result in results:
            values = self.values(result)
            values[self._sememes] = join_sememes(result.sememes)
            for column in self._texts:
                values[column] = "; ".join(values[column])
            for column in range(len(values) - len(_LAST) - len(_AFTER), len(values)):
                if values[column] == []:
                    values[column] = None
            yield values


def _typed_cell(cell: Any) -> Any:
    return join_words(cell) if isinstance(cell, list) else unmark_moment(cell)


def _own_cell(result: Prediction, name: str) -> Any:
    is_tidied = name in result.typed and name not in _ROW_KEYS
    return unmark_moment(result.typed[name]) if is_tidied else result.extra.get(name)
