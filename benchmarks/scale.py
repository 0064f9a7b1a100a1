"""How `sfcw batch` grows with its input, and index building with its knowledge base. Whole processes are timed.

Peak memory is the largest resident size of any one process of the run.
"""

import random
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from benchmarks.timing import Cost, Row, read_rows, run_batch, write_rows
from benchmarks.workload import Workload
from sfcw.storage.folders import downloads_folder

ROWS, SENSES = 100_000, 20_000


class Bench:
    """Runs the command in a home of its own, so that the indexes of made-up knowledge bases are not left behind."""

    def __init__(self, folder: Path, options: Sequence[str]) -> None:
        self._folder, self._options = folder, options
        downloads_folder().mkdir(parents=True, exist_ok=True)
        (folder / "downloads").symlink_to(downloads_folder())

    def batch(self, words: Path, *options: str) -> Cost:
        output = self._folder / "results.jsonl"
        return run_batch(words, output, *self._options, *options, SFCW_HOME=str(self._folder))


def new_annotations(workload: Workload, seed: int) -> Iterator[Row]:
    """Half the trees are real ones, and half are made up, so that the number of distinct trees grows too."""
    chance = random.Random(seed)
    senses = [sense for sense in workload.senses if sense.kdml]
    for row in workload.new_words(seed):
        head, other = chance.sample(senses, 2)
        made_up = f"{{{head.sememes[0]}:modifier={{{other.sememes[-1]}}}}}"
        yield {**row, "kdml": chance.choice([str(head.kdml), made_up])}


def write_inputs(workload: Workload, folder: Path, rows: Sequence[int], senses: Sequence[int]) -> None:
    for name, sizes, made in (("words", [1, *rows], Workload.new_words), ("kb", senses, new_annotations)):
        for size in sizes:
            write_rows(folder / f"{name}-{size}.jsonl", islice(made(workload, size), size))


def measure(workload: Workload) -> None:
    rows, senses = ([workload.size(size), 10 * workload.size(size)] for size in (ROWS, SENSES))
    with tempfile.TemporaryDirectory(prefix="sfcw-scale-") as scratch:
        folder = Path(scratch)
        # In another process, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as maker:
            maker.submit(write_inputs, workload, folder, rows, senses).result()
        bench, one_word = Bench(folder, ["--scorer", "sfcw", "--fallback", "none"]), folder / "words-1.jsonl"
        # A few of the pairs are listed words, and choosing among their senses may need either language's indexes.
        listed = [{"word": "bank", "definition": "the side of a river"}, {"word": "银行", "definition": "存钱的地方"}]
        bench.batch(write_rows(folder / "warm-up.jsonl", [*listed, *read_rows(one_word)]))
        runs = [bench.batch(folder / f"words-{size}.jsonl") for size in rows]
        builds = [bench.batch(one_word, "--kb", str(folder / f"kb-{size}.jsonl")) for size in senses]
    per_row = [run.seconds / size * 1e6 for run, size in zip(runs, rows, strict=True)]
    _report("time per row", "µs", per_row, rows, "rows")
    _report("peak memory", "MB", [run.megabytes for run in runs], rows, "rows")
    _report("index building", "s", [build.seconds for build in builds], senses, "senses")


def _report(title: str, unit: str, figures: Sequence[float], sizes: Sequence[int], counted: str) -> None:
    both = ", ".join(f"{figure:.1f} {unit} at {size:,} {counted}" for figure, size in zip(figures, sizes, strict=True))
    print(f"{title}: {figures[1] / figures[0]:.2f} times ({both})")
