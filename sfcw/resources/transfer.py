"""What every download shares: it goes on while bytes arrive, and a server that stalls is not waited for again."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import urlsplit

from sfcw.resources.progress import Step
from sfcw.storage.folders import indexes_folder
from sfcw.storage.index import digest

_STALL_REMEMBERED_SECONDS = 3600


class StalledError(OSError):
    """A server went silent, now or a short while ago."""


def download(
    url: str, stream: BinaryIO, step: Step, timeout: float, headers: Mapping[str, str] = {}, **options: Any
) -> None:
    """`timeout` is for silence. A connection that breaks is taken up again, as long as each one gets further."""
    import pooch
    import requests

    def rewind_unless_resumed(response: requests.Response, **_: Any) -> None:
        if response.status_code == 200:
            stream.truncate(stream.seek(0))

    while True:
        had = stream.tell()
        rest = {"Range": f"bytes={had}-", "Accept-Encoding": "identity"} if had else {}
        settings = {"timeout": timeout, "headers": {**headers, **rest}, "hooks": {"response": rewind_unless_resumed}}
        step.reset()
        try:
            pooch.HTTPDownloader(progressbar=step, **settings, **options)(url, stream, None)
            return
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
            if stream.tell() <= had:
                raise


@contextmanager
def minding_stalls(url: str, *timeouts: float) -> Iterator[None]:
    """Turns a time-out into a `StalledError`. For an hour after, the server is not tried with the same settings."""
    from urllib.request import getproxies

    host = urlsplit(url).hostname
    mark = indexes_folder() / f"{digest(urlsplit(url).netloc, getproxies(), timeouts)}.stalled"
    if _is_recent(mark):
        raise StalledError(f"{host} did not answer within the last hour, so it was not tried")
    try:
        yield
    except Exception as error:
        if not _timed_out(error):
            raise
        with suppress(OSError):
            mark.parent.mkdir(parents=True, exist_ok=True)
            mark.touch()
        raise StalledError(f"{host} stopped answering") from None


def forget_stalls() -> None:
    for mark in indexes_folder().glob("*.stalled"):
        mark.unlink(missing_ok=True)


def cause_of(error: Exception) -> str:
    """A short reason for a message. An HTTP client's own text has the address, and so perhaps a mirror's password."""
    if isinstance(error, StalledError):
        return str(error)
    status = getattr(getattr(error, "response", None), "status_code", None)
    return f"HTTP {status}" if status else getattr(error, "strerror", None) or type(error).__name__


def _is_recent(mark: Path) -> bool:
    try:
        return abs(time.time() - mark.stat().st_mtime) < _STALL_REMEMBERED_SECONDS
    except OSError:
        return False


def _timed_out(error: BaseException | None) -> bool:
    """Each HTTP client wraps the socket's time-out in errors of its own."""
    return error is not None and (isinstance(error, TimeoutError) or _timed_out(error.__cause__ or error.__context__))
