"""Times whole processes, as a user would start them."""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from sfcw.storage.folders import indexes_folder

Argument = str | Path
Row = Mapping[str, object]

CHECKOUT = Path(__file__).resolve().parent.parent
SFCW = Path(sysconfig.get_path("scripts"), "sfcw")

# Users have bytecode caching on, and let OpenBLAS choose its own kernels.
_UNSET = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The largest resident size of any one process of the run. It starts from this process's own."""
    cpu_seconds: float = 0


def environment(**changes: str) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _UNSET} | changes


def run(*command: Argument, **variables: str) -> Cost:
    """What the command prints is shown only if it fails."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        started = time.perf_counter()
        with subprocess.Popen(command, env=environment(**variables), stdout=log, stderr=log) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            log.seek(0)
            sys.exit(f"{log.read()}failed: {' '.join(map(str, command))}")
    return Cost(
        seconds, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)), usage.ru_utime + usage.ru_stime
    )


def median_seconds(repeats: int, *command: Argument, **variables: str) -> float:
    """A first run, not counted, writes the bytecode and the indexes."""
    run(*command, **variables)
    return median(run(*command, **variables).seconds for _ in range(repeats))


def forget_answers(home: Argument | None = None) -> None:
    for file in (Path(home, "indexes") if home else indexes_folder()).glob("*.answers*"):
        file.unlink()


def run_batch(source: Path, output: Path, *options: Argument, **variables: str) -> Cost:
    """As on a machine that has never answered these rows."""
    output.unlink(missing_ok=True)
    forget_answers(variables.get("SFCW_HOME"))
    return run(SFCW, "batch", source, "-o", output, "--force", *options, **variables)


def batch_seconds(rows: Sequence[Row], *options: Argument) -> float:
    """After a few rows that build the indexes. It prints the statuses, since a row not scored costs nothing."""
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        run_batch(write_rows(source, rows[:: max(len(rows) // 50, 1)]), output, *options)
        cost = run_batch(write_rows(source, rows), output, *options)
        print(f"{len(rows):,} rows: {count_statuses(output)}")
    return cost.seconds


def count_statuses(results: Path) -> str:
    statuses = Counter(row["status"] for row in read_rows(results))
    return ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())


def write_rows(file: Path, rows: Iterable[Row]) -> Path:
    with file.open("w", encoding="utf-8") as text:
        text.writelines(json.dumps(row) + "\n" for row in rows)
    return file


def read_rows(file: Path) -> list[Row]:
    return list(map(json.loads, file.read_bytes().splitlines()))


def compare(title: str, figures: Mapping[str, float], unit: str = "s") -> None:
    """The earlier release's figure and then this checkout's, or that alone."""
    first, *_, last = [*figures.values()] * 2
    ratio = f"{first / last:.2f} times as fast" if unit == "s" else f"{last / first:.2f} times as much"
    both = ", ".join(f"{name} {figure:,.{2 if unit == 's' else 0}f} {unit}" for name, figure in figures.items())
    print(f"{title}: {ratio} ({both})" if len(figures) > 1 else f"{title}: {both}", flush=True)


def report(first: tuple[str, float], second: tuple[str, float]) -> None:
    """Each is a name and its seconds."""
    (name, seconds), (other, others) = first, second
    print(f"{name} / {other}: {seconds / others:.2f} times ({seconds:.3f} s / {others:.3f} s)", flush=True)
