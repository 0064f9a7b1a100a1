"""How `sfcw batch` grows with its input, and index building with its knowledge base. Whole processes are timed.

The rows are seeded pairs of WordNet's words, each with a gloss, so hardly any repeats and no cache can hide growth.
Peak memory is the largest resident size of any one process of the run.
"""

import argparse
import random
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from benchmarks.timing import Cost, Row, run_batch, write_rows
from sfcw import Predictor
from sfcw.storage.folders import downloads_folder


class Bench:
    """Runs the command in a home of its own, so that the indexes of made-up knowledge bases are not left behind."""

    def __init__(self, folder: Path, options: Sequence[str]) -> None:
        self._folder, self._options = folder, options
        downloads_folder().mkdir(parents=True, exist_ok=True)
        (folder / "downloads").symlink_to(downloads_folder())

    def batch(self, words: Path, *options: str) -> Cost:
        output = self._folder / "results.jsonl"
        return run_batch(words, output, *self._options, *options, SFCW_HOME=str(self._folder))


def new_words(predictor: Predictor, seed: int) -> Iterator[Row]:
    chance = random.Random(seed)
    nouns = [(synset.lemmas[0], synset.gloss) for synset in predictor.thesauri.wordnet if synset.pos == "n"]
    while True:
        (modifier, _), (head, gloss) = chance.sample(nouns, 2)
        yield {"word": f"{modifier} {head}", "pos": "n", "definition": f"{gloss}, for {modifier}"}


def new_annotations(predictor: Predictor, seed: int) -> Iterator[Row]:
    """Half the trees are real ones, and half are made up, so that the number of distinct trees grows too."""
    chance = random.Random(seed)
    senses = [sense for sense in predictor.knowledge.lexicon("en").senses if sense.kdml]
    for row in new_words(predictor, seed):
        head, other = chance.sample(senses, 2)
        made_up = f"{{{head.sememes[0]}:modifier={{{other.sememes[-1]}}}}}"
        yield {**row, "kdml": chance.choice([str(head.kdml), made_up])}


def write_inputs(folder: Path, rows: Sequence[int], senses: Sequence[int]) -> None:
    predictor = Predictor(starter_fallback=False)
    for name, sizes, made in (("words", [1, *rows], new_words), ("kb", senses, new_annotations)):
        for size in sizes:
            write_rows(folder / f"{name}-{size}.jsonl", islice(made(predictor, size), size))


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs=2, default=[100_000, 1_000_000], metavar=("FEW", "MANY"))
    parser.add_argument("--senses", type=int, nargs=2, default=[20_000, 200_000], metavar=("FEW", "MANY"))
    parser.add_argument("--scorer", default="sfcw")
    args = parser.parse_args(argv)
    with tempfile.TemporaryDirectory(prefix="sfcw-scale-") as scratch:
        folder = Path(scratch)
        # In another process, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as maker:
            maker.submit(write_inputs, folder, args.rows, args.senses).result()
        bench, one_word = Bench(folder, ["--scorer", args.scorer, "--fallback", "none"]), folder / "words-1.jsonl"
        bench.batch(one_word)
        runs = [bench.batch(folder / f"words-{size}.jsonl") for size in args.rows]
        builds = [bench.batch(one_word, "--kb", str(folder / f"kb-{size}.jsonl")) for size in args.senses]
    per_row = [run.seconds / size * 1e6 for run, size in zip(runs, args.rows, strict=True)]
    _report("time per row", "µs", per_row, args.rows, "rows")
    _report("peak memory", "MB", [run.megabytes for run in runs], args.rows, "rows")
    _report("index building", "s", [build.seconds for build in builds], args.senses, "senses")


def _report(title: str, unit: str, figures: Sequence[float], sizes: Sequence[int], counted: str) -> None:
    both = ", ".join(f"{figure:.1f} {unit} at {size:,} {counted}" for figure, size in zip(figures, sizes, strict=True))
    print(f"{title}: {figures[1] / figures[0]:.2f} times ({both})")


if __name__ == "__main__":
    main()
