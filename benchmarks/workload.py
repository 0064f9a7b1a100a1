"""The data that the benchmarks share, each part made when first needed."""

from functools import cached_property
from pathlib import Path

from benchmarks.timing import SFCW, run
from sfcw import Predictor
from sfcw.lexicon.sense import Sense
from sfcw.storage.folders import indexes_folder

CHECKOUT = Path(__file__).resolve().parent.parent


class Workload:
    def __init__(self, splits: Path | None, limit: int | None) -> None:
        self._given_splits, self.limit = splits, limit

    @cached_property
    def folder(self) -> Path:
        """The same on every run, so that the indexes of its files are replaced and do not pile up."""
        folder = indexes_folder().with_name("benchmarks")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @cached_property
    def splits(self) -> Path:
        if not self._given_splits:
            run(SFCW, "eval", "word", "--write-splits", self.folder / "splits")
        return self._given_splits or self.folder / "splits"

    @property
    def training_file(self) -> Path:
        return self.splits / "en-train.tsv"

    @cached_property
    def predictor(self) -> Predictor:
        return Predictor(kb="babelsememe", starter_fallback=False)

    @cached_property
    def senses(self) -> list[Sense]:
        """BabelSememe's English ones."""
        return list(self.predictor.knowledge.lexicon("en").senses)
