"""A run's results so far, as JSON Lines that only ever grow, so that any whole line can be trusted after a crash."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec

from sfcw.bulk.tally import OUTCOMES, Outcome, Tally


class Journal:
    """To try failed rows again, the results are set aside as `earlier`, and written anew with those rows replaced."""

    def __init__(self, folder: Path) -> None:
        self.file = folder / "results.jsonl"
        self._earlier = folder / "earlier.jsonl"

    @property
    def is_empty(self) -> bool:
        return not any(file.exists() and file.stat().st_size for file in (self.file, self._earlier))

    def resume(self) -> Tally:
        """Mends what a crash left, and counts the rows that need not be read again."""
        tally = self._keep_whole_lines()
        if self._earlier.exists():
            with self._earlier.open("rb") as earlier, self.file.open("ab") as results:
                results.writelines(islice(earlier, tally.rows, None))
            self._earlier.unlink()
            tally = self._keep_whole_lines()
        if not tally.to_retry:
            return tally
        self.file.replace(self._earlier)
        self.file.touch()
        return Tally()

    def reusable(self) -> Iterator[bytes | None]:
        """For each row after those that `resume` counted, its earlier result, or None if it must be tried again."""
        if self._earlier.exists():
            with self._earlier.open("rb") as earlier:
                yield from (None if OUTCOMES.decode(line).retry else line for line in earlier)

    def append(self, lines: bytes) -> None:
        with self.file.open("ab") as results:
            results.write(lines)

    def complete(self) -> None:
        self._earlier.unlink(missing_ok=True)

    def discard(self) -> None:
        self._earlier.unlink(missing_ok=True)
        self.file.unlink(missing_ok=True)

    def __iter__(self) -> Iterator[bytes]:
        with self.file.open("rb") as results:
            yield from results

    def _keep_whole_lines(self) -> Tally:
        tally, size = Tally(), 0
        with self.file.open("a+b") as results:
            results.seek(0)
            for line in results:
                if not (outcome := _outcome_if_whole(line)):
                    break
                tally.add([outcome])
                size += len(line)
            results.truncate(size)
        return tally


def _outcome_if_whole(line: bytes) -> Outcome | None:
    try:
        return OUTCOMES.decode(line) if line.endswith(b"\n") else None
    except (msgspec.DecodeError, UnicodeDecodeError):
        return None
