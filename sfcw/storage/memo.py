"""Keeps on disk what was slow to compute, for every process and for later runs.

A memo only saves time, so no error is raised: one that is busy, full, damaged or read-only acts as if it were empty.
"""

import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from zlib import crc32

_PAGE_BYTES = 1 << 14
_MOST_BYTES = 1 << 29
_KEYS_AT_ONCE = 500
_PATIENCE_SECONDS = 5
_SET_UP = f"""
    PRAGMA page_size = {_PAGE_BYTES};
    PRAGMA max_page_count = {_MOST_BYTES // _PAGE_BYTES};
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS memo (key BLOB PRIMARY KEY, value BLOB, checksum INTEGER);
"""
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Memo:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def recall(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        unread = iter(keys)
        while (some := list(islice(unread, _KEYS_AT_ONCE))) and (self._database or self.file.exists()):
            with self._ignoring_errors():
                question = f"SELECT key, value, checksum FROM memo WHERE key IN ({','.join('?' * len(some))})"
                rows = self._opened().execute(question, some)
                found |= {key: value for key, value, checksum in rows if _checksum(key, value) == checksum}
        return found

    def keep(self, values: Mapping[bytes, bytes]) -> None:
        if values:
            with self._ignoring_errors(), self._opened() as database:
                rows = ((key, value, _checksum(key, value)) for key, value in values.items())
                database.executemany("INSERT OR REPLACE INTO memo VALUES (?, ?, ?)", rows)

    def delete(self) -> None:
        self._database = None
        for ending in ("", "-wal", "-shm"):
            with suppress(OSError):  # Windows keeps a file that another process has open.
                Path(f"{self.file}{ending}").unlink()

    def _opened(self) -> sqlite3.Connection:
        if not self._database:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            self.file.touch(0o600)  # It holds users' words, and its time says when it was last used.
            database = sqlite3.connect(self.file, timeout=_PATIENCE_SECONDS, check_same_thread=False)
            weakref.finalize(self, database.close)
            database.executescript(_SET_UP)
            self._database = database
        return self._database

    @contextmanager
    def _ignoring_errors(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
                    self.delete()


def _checksum(key: object, value: object) -> int | None:
    return crc32(value, crc32(key)) if isinstance(key, bytes) and isinstance(value, bytes) else None
