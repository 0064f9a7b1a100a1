"""What every command shares at run time: where messages go, and how a failure ends."""

import io
import logging
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, NoReturn

from sfcw.errors import SfcwError, UsageError

if TYPE_CHECKING:
    from sfcw.predictor import Predictor
    from sfcw.settings.options import Options

_INTERRUPTED, _TERMINATED = 130, 143
_WARNINGS_REMEMBERED = 1000
_opened: list["Predictor"] = []
_log = logging.getLogger(__name__)


class _Terminated(KeyboardInterrupt):
    """SIGTERM ends a command as Ctrl-C does, so that it leaves no half-written file and no second process."""


class _AboveBars(logging.StreamHandler):  # type: ignore[type-arg]
    """Writes messages without breaking a progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        # Without tqdm there is no bar, and importing it is slow.
        bars = getattr(sys.modules.get("tqdm"), "tqdm", None)
        with bars.external_write_mode(self.stream) if bars else nullcontext():
            super().emit(record)


class _WarnOnce(logging.Filter):
    """Each language opens the user's files for itself, and would repeat the warnings about them."""

    def __init__(self) -> None:
        super().__init__()
        self._said: deque[str] = deque(maxlen=_WARNINGS_REMEMBERED)

    def filter(self, record: logging.LogRecord) -> bool:
        # A service's log has a line for every request that failed.
        if record.levelno != logging.WARNING or record.name.startswith("sfcw.service"):
            return True
        if is_new := record.getMessage() not in self._said:
            self._said.append(record.getMessage())
        return is_new


def open_predictor(options: "Options") -> "Predictor":
    """A command's predictor. However the command ends, its last line on standard error is what an LLM was asked.

    Predictors made from this one by `with_options` count towards the same line.
    """
    from sfcw.predictor import Predictor

    _opened.append(Predictor(options))
    return _opened[-1]


@contextmanager
def resumable(output: str | None, options: "Options") -> Iterator[None]:
    """Around a run that saves its progress beside its output. If it is interrupted, the user is told so."""
    try:
        yield
    except KeyboardInterrupt:
        if output not in (None, "-") and not options.dry_run:
            _log.info("The same command will go on from here")
        raise


def run_reporting_failures(command: Callable[[], int]) -> int:
    """An expected failure is one line on standard error, never a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Idle threads of OpenMP and OpenBLAS spin by default, which is ten times slower on a machine with other work.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    log = logging.getLogger("sfcw")
    handler = _AboveBars()
    handler.addFilter(_WarnOnce())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with _interrupted_by_sigterm():
            status = command()
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough; Python must not complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (SfcwError, OSError) as error:
        print(f"sfcw: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt as interrupt:
        print("sfcw: interrupted", file=sys.stderr)
        return _TERMINATED if isinstance(interrupt, _Terminated) else _INTERRUPTED
    finally:
        log.removeHandler(handler)
        while _opened:
            _finish(_opened.pop())


@contextmanager
def _interrupted_by_sigterm() -> Iterator[None]:
    def interrupt(*_: object) -> NoReturn:
        raise _Terminated

    with ExitStack() as undo:
        with suppress(ValueError):  # Only the main thread may handle signals.
            undo.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, interrupt))
        yield


def _finish(predictor: "Predictor") -> None:
    with suppress(KeyboardInterrupt):
        predictor.stop()
    if predictor.uses_llm:
        print(predictor.usage, file=sys.stderr)
