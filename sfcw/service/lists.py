"""The lists being checked on the page, with each decision and the place reached, in a file beside the user's lexicon.

The senses themselves are in the lexicon, so losing this file loses none of them.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from sfcw.errors import InputError, SfcwError
from sfcw.lexicon.correcting import Scope

FORMAT = 1
MOST_LISTS = 100

_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS lists (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, added TEXT, used TEXT, method TEXT, notes TEXT,
        expected INTEGER, place INTEGER
    );
    CREATE TABLE IF NOT EXISTS rows (
        list INTEGER, number INTEGER, line TEXT, decision BLOB, PRIMARY KEY (list, number)
    );
    PRAGMA user_version = {FORMAT};
"""

Number = Annotated[int, msgspec.Meta(ge=0, le=1 << 31)]


class Decision(msgspec.Struct):
    """`line` is the row's result with the tree that was kept, and `kept` is that sense's id in the lexicon.

    `change` is the change that made it, if a row did, and `earlier` has those of the decisions that this one replaced.
    `withdrawn` is the change by which it was taken back; if that is undone, it holds again.
    `scope` and `state` follow from the lexicon as it stands.
    """

    outcome: Literal["accepted", "edited", "skipped"]
    line: str | None = None
    sense: int = 0
    change: str | None = None
    kept: str | None = None
    scope: Scope | None = None
    state: str = ""
    earlier: list[str] = []
    withdrawn: str | None = None


class NewList(msgspec.Struct, kw_only=True):
    """Each of `lines` is a result as JSON text. `expected` counts the file's rows, even those that were never done."""

    name: str
    lines: list[str]
    method: str = ""
    notes: str = ""
    expected: Number = 0


class KeptList(NewList, kw_only=True):
    """Rows are numbered from 1. `place` is the one that was last open."""

    id: int
    place: int | None
    decisions: dict[int, Decision]


class ListTitle(msgspec.Struct):
    id: int
    name: str
    added: str


class Lists:
    def __init__(self, file: Path) -> None:
        self._file = file

    def titles(self) -> list[ListTitle]:
        """The one last worked on comes first."""
        if not self._file.exists():
            return []
        with self._transaction() as db:
            return [ListTitle(*row) for row in db.execute("SELECT id, name, added FROM lists ORDER BY used DESC")]

    def add(self, new: NewList) -> ListTitle:
        now = _now()
        with self._transaction() as db:
            if db.execute("SELECT count(*) FROM lists").fetchone()[0] >= MOST_LISTS:
                raise InputError(f"{MOST_LISTS} lists are kept already; discard one first")
            values = (new.name, now, now, new.method, new.notes, max(new.expected, len(new.lines)))
            list_id = db.execute("INSERT INTO lists VALUES (NULL, ?, ?, ?, ?, ?, ?, NULL)", values).lastrowid or 0
            rows = ((list_id, number, line) for number, line in enumerate(new.lines, 1))
            db.executemany("INSERT INTO rows VALUES (?, ?, ?, NULL)", rows)
        return ListTitle(list_id, new.name, now)

    def get(self, list_id: int) -> KeptList:
        with self._transaction() as db:
            about = db.execute("SELECT id, name, method, notes, expected, place FROM lists WHERE id = ?", (list_id,))
            rows = db.execute("SELECT * FROM rows WHERE list = ? ORDER BY number", (list_id,)).fetchall()
            return KeptList(
                **_found(about.fetchone()),
                lines=[row["line"] for row in rows],
                decisions={row["number"]: decision for row in rows if (decision := _decision(row))},
            )

    def decisions(self, list_id: int) -> dict[int, Decision]:
        with self._transaction() as db:
            _found(db.execute("SELECT id FROM lists WHERE id = ?", (list_id,)).fetchone())
            rows = db.execute("SELECT number, decision FROM rows WHERE list = ? AND decision NOT NULL", (list_id,))
            return {row["number"]: decision for row in rows if (decision := _decision(row))}

    def other_decisions(self, list_id: int, number: int) -> list[Decision]:
        """The decisions of all other rows, in any list."""
        with self._transaction() as db:
            query = "SELECT decision FROM rows WHERE decision NOT NULL AND NOT (list = ? AND number = ?)"
            return [decision for row in db.execute(query, (list_id, number)) if (decision := _decision(row))]

    @contextmanager
    def deciding(
        self, list_id: int, number: int
    ) -> Iterator[tuple[str, Decision | None, Callable[[Decision | None], None]]]:
        """A row's line, its decision, and the function that sets it. No other process can write meanwhile."""

        def decide(decision: Decision | None) -> None:
            encoded = decision and msgspec.json.encode(decision)
            db.execute("UPDATE rows SET decision = ? WHERE list = ? AND number = ?", (encoded, list_id, number))

        with self._transaction() as db:
            db.execute("BEGIN IMMEDIATE")
            row = _found(db.execute("SELECT * FROM rows WHERE list = ? AND number = ?", (list_id, number)).fetchone())
            yield row["line"], _decision(row), decide

    def move(self, list_id: int, number: int) -> None:
        with self._transaction() as db:
            db.execute("UPDATE lists SET place = ?, used = ? WHERE id = ?", (number, _now(), list_id))

    def discard(self, list_id: int) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM lists WHERE id = ?", (list_id,))
            db.execute("DELETE FROM rows WHERE list = ?", (list_id,))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._file, timeout=30)) as db, db:
                db.row_factory = sqlite3.Row
                (version,) = db.execute("PRAGMA user_version").fetchone()
                if version > FORMAT:
                    raise SfcwError(f"{self._file.name} was written by a later sfcw; upgrade this one")
                if not version:
                    db.executescript(_SCHEMA)
                yield db
        except sqlite3.DatabaseError as error:
            raise SfcwError(f"cannot keep lists in {self._file.name}: {error}; the lexicon is not affected") from None


def _found(row: sqlite3.Row | None) -> sqlite3.Row:
    if row is None:
        raise InputError("there is no such list or row; it may have been discarded")
    return row


def _decision(row: sqlite3.Row) -> Decision | None:
    return msgspec.json.decode(row["decision"], type=Decision) if row["decision"] else None


def _now() -> str:
    return datetime.now(UTC).isoformat()
