"""Counts results as they are written, reading no more of each than it must."""

from collections.abc import Iterable

import msgspec

from sfcw.prediction import Status


class Outcome(msgspec.Struct, gc=False):
    """The part of a result that says how its row went."""

    status: Status
    error: str | None
    retry: bool = False


OUTCOMES = msgspec.json.Decoder(Outcome)


class Tally(msgspec.Struct):
    statuses: dict[Status, int] = msgspec.field(
        default_factory=lambda: {"known": 0, "predicted": 0, "abstained": 0, "error": 0}
    )
    to_retry: int = 0
    """Rows that failed at a provider, whatever their status."""

    @property
    def rows(self) -> int:
        return sum(self.statuses.values())

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            self.statuses[outcome.status] += 1
            self.to_retry += outcome.retry

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {status}" for status, count in self.statuses.items())
        return f"{self.rows:,} {'row' if self.rows == 1 else 'rows'}: {counts}"
