"""Builds an index once, whichever process wants it first, and opens it."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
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
"""The version of an index file's layout. Each resource has another for its content."""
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
    family = f"{resource.name}-{digest(resource.title, identity)}"
    file = indexes_folder() / f"{family}-{digest(_FORMAT, resource.version, version)}.index"
    if index := _open_if_whole(file):
        return index
    with _locked(file.with_name(f"{family}.lock"), resource):
        if index := _open_if_whole(file):  # Another process built it meanwhile.
            return index
        fetch()
        if tell := _on_building.get():
            tell(resource)
        _delete(file.parent.glob(f"{family}-*.part"))
        with preparing(resource.title, resource.name, announce=announce):
            _write(file, build)
        _delete(outdated for outdated in file.parent.glob(f"{family}-*.index") if outdated != file)
        return Index.open(file)


def _locked(file: Path, resource: Resource) -> AbstractContextManager[object]:
    """Takes the lock, and shows progress while another process holds it."""
    from filelock import FileLock, Timeout

    file.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(file)
    try:
        return lock.acquire(blocking=False)
    except Timeout:
        with preparing(resource.title, resource.name, announce=False):
            return lock.acquire()


def _write(file: Path, build: Callable[[IndexWriter], None]) -> None:
    with writing(file, force=True) as stream, _lasting_warnings() as warnings:
        writer = IndexWriter(stream)
        with collection_paused():
            build(writer)
        writer.value(_LASTING, warnings)
        writer.finish()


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
    """Empties the folder of indexes, but for the lock files, which another process may be holding."""
    _delete(file for file in indexes_folder().glob("*") if file.is_file() and file.suffix != ".lock")


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        # Windows keeps a file that another process has mapped.
        with suppress(PermissionError):
            file.unlink(missing_ok=True)


def _open_if_whole(file: Path) -> Index | None:
    try:
        index = Index.open(file)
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
