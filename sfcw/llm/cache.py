"""The user's replies, kept for good. Safe across threads, processes and `kill -9`."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

import diskcache

from sfcw.errors import BackendError
from sfcw.llm.records import Record, parse_record
from sfcw.storage.folders import replies_folder

_LARGEST_ROW = 1 << 30


class _TextDisk(diskcache.Disk):  # type: ignore[misc]
    """Reads only text. diskcache's own reader unpickles, so a cache copied from elsewhere could run code."""

    def get(self, key: Any, raw: bool) -> Any:
        return _text_only(key, is_raw=raw)

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> Any:
        return _text_only(value, is_raw=mode == diskcache.core.MODE_RAW)


def _text_only(value: object, *, is_raw: bool) -> str:
    if not (is_raw and isinstance(value, str)):
        raise sqlite3.DataError("it holds an entry that sfcw did not write")
    return value


class ReplyCache:
    def __init__(self) -> None:
        self.folder = replies_folder()
        # SQLite makes rival writers sleep and poll, which is far slower than queueing for a lock.
        self._writing = threading.Lock()
        with self._reporting():
            self._store = diskcache.Cache(
                self.folder, disk=_TextDisk, eviction_policy="none", disk_min_file_size=_LARGEST_ROW
            )

    def __len__(self) -> int:
        with self._reporting():
            return len(self._store)

    def __iter__(self) -> Iterator[Record]:
        with self._reporting():
            yield from filter(None, map(self.get, self._store))

    def get(self, key: str) -> Record | None:
        """Earlier releases also stored replies that held no answer. Those are asked for again, and replaced."""
        with self._reporting():
            line = self._store.get(key, retry=True)
        record = parse_record(line, f"an entry in {self.folder}") if line else None
        return record if record and record.as_reply().has_answer else None

    def in_first_wording(self, task: str) -> list[Record]:
        """A task's records that name no template. SQL finds them at once, where diskcache would read every entry."""
        query = "SELECT key FROM Cache WHERE instr(value, ?) AND NOT instr(value, ?)"
        with self._reporting(), closing(sqlite3.connect(self.folder / diskcache.core.DBNAME, timeout=60)) as database:
            keys = database.execute(query, [f'"task":"{task}"', '"template":"']).fetchall()
        return [record for (key,) in keys if (record := self.get(key))]

    def add(self, records: Iterable[Record]) -> int:
        """Stores all or none, and never replaces an answer. Gives the number that were new."""
        with self._writing, self._reporting(), self._store.transact(retry=True):
            new = (record for record in records if record.as_reply().has_answer and not self.get(record.key))
            return sum(self._store.set(record.key, record.to_json()) for record in new)

    def clear(self) -> int:
        with self._reporting():
            return int(self._store.clear(retry=True))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise BackendError(
                f"cannot use the reply cache in {self.folder}: {error}; "
                "make it writable, move it away, or set SFCW_HOME to another folder"
            ) from None
