"""Workers on a Dask cluster. They are sent the run's files, and Dask gives a lost worker's chunks to another."""

import logging
import threading
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Generic

from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker
from distributed.comm.core import CommClosedError
from filelock import FileLock

from sfcw.bulk.work import Pending, T, Work, Workers, become_worker, worker_predictor
from sfcw.errors import SfcwError, UsageError
from sfcw.lexicon.knowledge import NAMES
from sfcw.predictor import Predictor
from sfcw.resources.downloads import datasets
from sfcw.settings.options import Options
from sfcw.storage.files import writing
from sfcw.storage.folders import downloads_folder, indexes_folder
from sfcw.storage.index import digest, file_digest

MAX_SENT_BYTES = 2 << 30

_VERSION = version("sfcw")
_CONNECT_SECONDS = 10
_log = logging.getLogger(__name__)


@contextmanager
def open_cluster(options: Options, address: str) -> Iterator[Workers]:
    kit = _Kit(options)
    # Dask logs a traceback for every closed connection, and what matters of that is raised below.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SfcwError(f"no Dask scheduler at {address} ({error}); start one with `dask scheduler`") from None
    with client:
        try:
            if not client.nthreads():
                _log.warning("Waiting for a worker; start one with `dask worker %s`", address)
            try:
                client.register_plugin(kit)
            except ImportError as error:
                raise SfcwError(f"the scheduler and each worker need sfcw {_VERSION}: {error}") from None
            yield _Cluster(client, kit.name)
        except KilledWorker:
            raise SfcwError(
                "workers keep dying, perhaps for lack of memory; see their logs, and run this again"
            ) from None
        except (CancelledError, CommClosedError):
            raise SfcwError(f"lost the scheduler at {address}; run this again when it is back") from None
        finally:
            if client.status == "running":
                with suppress(OSError, ValueError):
                    client.unregister_worker_plugin(kit.name)


class _Cluster:
    def __init__(self, client: Client, kit: str) -> None:
        self._client, self._kit = client, kit

    @property
    def capacity(self) -> int:
        # Asked each time, since workers come and go.
        try:
            return 2 * max(1, len(self._client.nthreads())) if self._client.status == "running" else 1
        except OSError as error:
            # A scheduler that has just died shows as a new connection that times out.
            raise CommClosedError from error

    def submit(self, work: Work[T]) -> Pending[T]:
        if self._client.status != "running":
            raise CancelledError
        pending: Pending[T] = self._client.submit(_do, self._kit, _Parcel(work), pure=False)
        return pending


class _Parcel(Generic[T]):
    """Keeps Dask from searching the user's values for tasks and keys."""

    def __init__(self, work: Work[T]) -> None:
        self.work = work


class _Kit(WorkerPlugin):
    """The options and the files that they name. The scheduler gives it to every worker, even one that joins late."""

    def __init__(self, options: Options) -> None:
        self._options, self._version = options.for_scoring(), _VERSION
        named = {*self._options.file_names()} - {*NAMES}
        files = {name: file for name in named if (file := Path(name).expanduser()).is_file()}
        if sum(file.stat().st_size for file in files.values()) > MAX_SENT_BYTES:
            raise UsageError(f"a cluster is sent at most {MAX_SENT_BYTES >> 30} GiB of files; use fewer word vectors")
        self.name = f"sfcw-{uuid.uuid4().hex}"
        # Results name a knowledge base after its file, so a copy keeps the name.
        self._copies = {name: Path(digest(file_digest(file)), file.name) for name, file in files.items()}
        self._contents = {name: file.read_bytes() for name, file in files.items()}
        self._downloads = {
            f.name: f.read_bytes() for dataset in datasets().values() for f in dataset.files if f.exists()
        }

    def setup(self, worker: Worker) -> None:
        self._lock = threading.Lock()

    def do(self, work: Work[T]) -> T:
        with self._lock:
            return work(self._predictor)

    @cached_property
    def _predictor(self) -> Predictor:
        if self._version != _VERSION:
            raise SfcwError(f"a worker has sfcw {_VERSION}; install {self._version} on each")
        become_worker()
        for name, content in self._downloads.items():
            _write_once(downloads_folder() / name, content)
        received = indexes_folder().with_name("received")
        paths = {name: str(_write_once(received / copy, self._contents[name])) for name, copy in self._copies.items()}
        return worker_predictor(self._options.with_files_renamed(lambda name: paths.get(name, name)))


def _do(kit: str, parcel: _Parcel[T]) -> T:
    plugin = get_worker().plugins[kit]
    assert isinstance(plugin, _Kit)
    return plugin.do(parcel.work)


def _write_once(file: Path, content: bytes) -> Path:
    """Several workers may share the folder."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(indexes_folder().with_name("received.lock")):
        if not file.exists():
            with writing(file, force=True) as stream:
                stream.write(content)
    return file
