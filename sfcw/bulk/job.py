"""One run over an input, to a file or to standard output."""

import errno
import logging
import sys
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import msgspec

from sfcw.bulk.coordinator import Coordinator, Written
from sfcw.bulk.output import LinesWriter, Output, Repeatable, Run
from sfcw.bulk.tally import Tally
from sfcw.bulk.vocabulary import open_vocabulary
from sfcw.errors import SfcwError, UsageError
from sfcw.prediction import Prediction
from sfcw.predictor import Predictor
from sfcw.resources.progress import is_terminal
from sfcw.storage.files import output_file
from sfcw.tables import WRITERS, writer_for
from sfcw.tables.workbook import check_fits_sheet

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """Work that gives a line of JSON for each item of its input, in order."""

    source: Path | str
    run: Callable[[], Run]
    count: Callable[[], int]
    results: Callable[[int, Iterator[bytes | None]], Generator[Written, None, None]]
    """Called with how many items to skip and, for each later one, the line of an earlier run that may be kept."""
    write: LinesWriter | None = None
    """None if the lines are the output."""
    unit: str = "row"


def annotate(
    predictor: Predictor,
    source: Path | str,
    output: Path | str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    force: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Tally:
    """Annotates a file, standard input (`-`) or `wordnet`, going on from where the same run stopped.

    Without `output`, JSON Lines go to standard output. A dry run writes nothing.
    """
    coordinator = Coordinator(predictor, workers, scheduler)
    file = output_file(output)
    write = _results_writer(file) if file else None
    with open_vocabulary(source, columns or {}, predictor) as vocabulary:
        if predictor.options.dry_run:
            coordinator.rehearse(vocabulary.rows())
            return Tally()
        if file and file.suffix.lower() == ".xlsx":
            check_fits_sheet(vocabulary.count())
        job = Job(
            source,
            lambda: Run(vocabulary.version(), predictor.fingerprint()),
            vocabulary.count,
            lambda done, earlier: coordinator.results(islice(vocabulary.rows(), done, None), earlier),
            write,
        )
        return run_job(job, file, force=force)


def run_job(job: Job, output: Path | str | None, *, force: bool) -> Tally:
    """Goes on from where the same run stopped. Without `output`, the lines go to standard output."""
    if (file := output_file(output)) is None:
        return _write_results(job, Tally(), iter(()), sys.stdout.buffer.write)
    source = Path(job.source).expanduser()
    if file.exists() and source.exists() and file.samefile(source):
        raise UsageError(f"{file} is the input; choose another name for the output")
    destination = Output(file, job.run(), job.write, force=force)
    if finished := destination.finished():
        _log.info("%s is already complete", file)
        return finished
    with _naming_a_full_disk(file), destination.claimed():
        journal = destination.journal
        if (tally := journal.resume()).rows:
            _log.info("Going on after %s %s", job.unit, f"{tally.rows:,}")
        destination.publish(_write_results(job, tally, journal.reusable(), journal.append))
    return tally


def _results_writer(file: Path) -> LinesWriter | None:
    if (write := writer_for(file)) is WRITERS[".jsonl"]:
        return None
    decode = msgspec.json.Decoder(Prediction).decode
    return lambda lines, stream: write(Repeatable(lambda: map(decode, lines)), stream)


def _write_results(job: Job, tally: Tally, earlier: Iterator[bytes | None], write: Callable[[bytes], object]) -> Tally:
    with _progress(job, tally.rows) as advance, closing(job.results(tally.rows, earlier)) as results:
        for lines, outcomes in results:
            write(lines)
            tally.add(outcomes)
            advance(len(outcomes))
    return tally


@contextmanager
def _progress(job: Job, done: int) -> Iterator[Callable[[int], object]]:
    """A bar on a terminal. Elsewhere the items are not even counted."""
    if not is_terminal():
        yield lambda items: None
        return
    from tqdm import tqdm

    with tqdm(total=job.count(), initial=done, unit=f" {job.unit}s", leave=False) as bar:
        yield bar.update


@contextmanager
def _naming_a_full_disk(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in _DISK_FULL:
            raise
        raise SfcwError(f"cannot write {file}: {error.strerror}; make room, and the same command will go on") from None
