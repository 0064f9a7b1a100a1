"""Builds an index once, whichever process wants it first, and opens it."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

import msgspec

from sfcw.resources.catalogue import Resource
from sfcw.resources.progress import preparing
from sfcw.storage.files import writing
from sfcw.storage.folders import indexes_folder
from sfcw.storage.garbage import collection_paused
from sfcw.storage.index import Index, IndexWriter, digest

_LASTING = "on_every_opening"
_FORMAT = 4
"""Of the file's own layout. Each resource has a version for its content."""
_log = logging.getLogger(__name__)
_on_building: ContextVar[Callable[[Resource], None] | None] = ContextVar("on_building", default=None)


def open_index(
    resource: Resource,
    identity: object,
    version: object,
    build: Callable[[IndexWriter], None],
    fetch: Callable[[], object] = lambda: None,
    *,
    announce: bool = True,
) -> Index:
    """The index of the thing that `identity` names, built first unless it exists for this `version` of that thing.

    `fetch` gets the sources ready, so that a build which cannot begin is not announced.
    """
    title, family = resource.title, f"{resource.name}-{digest(resource.title, identity)}"
    file = indexes_folder() / f"{family}-{digest(_FORMAT, resource.version, version)}.index"
    if index := _open_if_whole(file):
        return index
    from filelock import FileLock, Timeout

    file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(file.with_name(f"{family}.lock"))
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        with preparing(title, resource.name, announce=False):
            held = lock.acquire()
    with held:
        if index := _open_if_whole(file):
            return index
        fetch()
        if tell := _on_building.get():
            tell(resource)
        _delete(file.parent.glob(f"{family}-*.part"))
        step = preparing(title, resource.name, announce=announce)
        with step, writing(file, force=True) as stream, _lasting_warnings() as warnings:
            writer = IndexWriter(stream)
            with collection_paused():
                build(writer)
            writer.value(_LASTING, warnings)
            writer.finish()
        _delete(outdated for outdated in file.parent.glob(f"{family}-*.index") if outdated != file)
        return Index(file)


@contextmanager
def on_building(tell: Callable[[Resource], None]) -> Iterator[None]:
    """Calls `tell` whenever this thread is about to build an index."""
    before = _on_building.set(tell)
    try:
        yield
    finally:
        _on_building.reset(before)


def warn_on_every_opening(message: str) -> None:
    """If an index is being built, the warning is repeated whenever that index is opened."""
    _log.warning("%s", message, extra={_LASTING: True})


def remove_indexes() -> None:
    """All that is derived. A lock may be held, and stays."""
    _delete(file for file in indexes_folder().glob("*") if file.is_file() and file.suffix != ".lock")


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        # Windows keeps a file that another process has mapped.
        with suppress(PermissionError):
            file.unlink(missing_ok=True)


def _open_if_whole(file: Path) -> Index | None:
    try:
        index = Index(file)
        warnings = index.value(_LASTING, list[str])
    except (FileNotFoundError, ValueError, KeyError, msgspec.DecodeError):
        return None
    for warning in warnings:
        _log.warning("%s", warning)
    return index


@contextmanager
def _lasting_warnings() -> Iterator[list[str]]:
    warnings: list[str] = []
    thread = threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread and hasattr(record, _LASTING):
                warnings.append(record.getMessage())

    log, collector = logging.getLogger("sfcw"), Collector()
    log.addHandler(collector)
    try:
        yield warnings
    finally:
        log.removeHandler(collector)
