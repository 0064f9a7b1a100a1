"""Whole vocabularies: streamed, resumable, and spread over processes or a cluster."""

from typing import TYPE_CHECKING

from sfcw.bulk.tally import Tally

if TYPE_CHECKING:
    from sfcw.bulk.job import annotate

__all__ = ["Tally", "annotate"]


def __getattr__(name: str) -> object:
    """A worker reads no files, so it is spared importing all that `annotate` needs."""
    if name != "annotate":
        raise AttributeError(f"module 'sfcw.bulk' has no attribute {name!r}")
    from sfcw.bulk.job import annotate

    return annotate
