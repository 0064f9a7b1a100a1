"""An output file, which appears only when it is whole and replaces only what the same run wrote.

Until then the work is in the folder `OUT.unfinished`. Afterwards a receipt in the user's cache lets the same command
recognise the file as its own.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Generic, TypeVar

import msgspec

from sfcw.bulk.journal import Journal
from sfcw.bulk.tally import Tally
from sfcw.errors import SfcwError
from sfcw.resources.progress import progress
from sfcw.storage.files import require_free, writing
from sfcw.storage.folders import indexes_folder
from sfcw.storage.index import digest

T = TypeVar("T")
LinesWriter = Callable[[Iterable[bytes], BinaryIO], None]
"""Makes the output from the journal's lines, which it may go through twice."""


class Run(msgspec.Struct, frozen=True):
    """Runs that are equal give the same results."""

    input: str
    settings: str
    format: int = 1


class Repeatable(Generic[T]):
    """Items that are made anew for each pass, so that they need not be held in memory."""

    def __init__(self, items: Callable[[], Iterable[T]]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[T]:
        return iter(self._items())


class Output:
    def __init__(self, file: Path, run: Run, write: LinesWriter | None, *, force: bool) -> None:
        self._write = write or (lambda lines, stream: stream.writelines(lines))
        self._name, self._file, self._run, self._force = file, file.resolve(), run, force
        self._folder = self._file.with_name(f"{self._file.name}.unfinished")
        self._run_file = self._folder / "run.json"
        self.journal = Journal(self._folder)

    def finished(self) -> Tally | None:
        """The counts of the file that this run has already written, if there is nothing to add to it."""
        tally = None if self._force else self._own_tally()
        return None if tally is None or tally.to_retry else tally

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keeps other processes out, and leaves the journal holding this run's results and no others."""
        from filelock import FileLock, Timeout

        self._require_free()
        self._folder.mkdir(exist_ok=True)
        lock = FileLock(self._folder / "lock")
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            raise SfcwError(f"another sfcw is writing {self._name}; wait for it, or stop it") from None
        with held:
            try:
                self._adopt_journal()
                yield
            finally:
                for left_by_a_crash in self._folder.glob("*.part"):
                    left_by_a_crash.unlink()
                if self.journal.is_empty:
                    self._remove_folder(lock.release)

    def publish(self, tally: Tally) -> None:
        """Puts the results in place. The journal stays only if rows are left to try again."""
        self.journal.complete()
        with writing(self._file, force=True, folder=self._folder) as stream:
            # With a bar for each pass, since a large workbook takes a while to write.
            self._write(Repeatable(lambda: progress(iter(self.journal), "Writing", tally.rows)), stream)
            stream.flush()
            self._require_free()
            # If this fails, a later run only refuses to replace the file, so nothing is lost.
            with suppress(OSError):
                receipt = self._receipt(Path(stream.name))
                receipt.parent.mkdir(parents=True, exist_ok=True)
                receipt.write_bytes(msgspec.json.encode(tally))
        if not tally.to_retry:
            self.journal.discard()

    def _require_free(self) -> None:
        require_free(self._name, force=self._force or self._own_tally() is not None)

    def _adopt_journal(self) -> None:
        begun = _read(self._run_file, Run)
        if begun == self._run:
            return
        if not (self._force or self.journal.is_empty):
            changed = "input" if begun and begun.input != self._run.input else "settings"
            raise SfcwError(
                f"the {changed} changed since the unfinished run in {self._folder.name} began; "
                "undo the change to go on, or start again with --force"
            )
        self.journal.discard()
        self._run_file.write_bytes(msgspec.json.encode(self._run))

    def _remove_folder(self, unlock: Callable[[], None]) -> None:
        self.journal.discard()
        with suppress(OSError):
            self._run_file.unlink(missing_ok=True)
            with suppress(PermissionError):  # Windows deletes it on unlocking instead.
                (self._folder / "lock").unlink(missing_ok=True)
            unlock()
            self._folder.rmdir()

    def _own_tally(self) -> Tally | None:
        return _read(self._receipt(self._file), Tally) if self._file.is_file() else None

    def _receipt(self, content: Path) -> Path:
        """Named after the run and the file's size and time, which moving keeps and editing changes."""
        stamp = content.stat()
        name = digest(self._run, bytes(self._file), stamp.st_size, stamp.st_mtime_ns)
        return indexes_folder().with_name("receipts") / f"{name}.json"


def _read(file: Path, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(file.read_bytes(), type=shape)
    except (OSError, msgspec.DecodeError):
        return None
