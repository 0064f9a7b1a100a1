"""The data that the benchmarks share, each part made when first needed."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.timing import SFCW, Row, read_rows, run
from sfcw.storage.folders import indexes_folder

if TYPE_CHECKING:
    from sfcw import Predictor
    from sfcw.lexicon.sense import AnnotatedSense


@dataclass
class Workload:
    scale: float
    seconds: float
    text: Path | None

    def size(self, full: int) -> int:
        return max(round(full * self.scale), 1)

    @cached_property
    def folder(self) -> Path:
        """The same on every run, so that the indexes of its files are replaced and do not pile up."""
        folder = indexes_folder().with_name("benchmarks")
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @cached_property
    def splits(self) -> Path:
        run(SFCW, "eval", "synset", "word", "zh", "--write-splits", self.folder / "splits", "--force")
        return self.folder / "splits"

    @property
    def training_file(self) -> Path:
        return self.splits / "en-train.tsv"

    def test_rows(self, protocol: str) -> list[Row]:
        """Without their answers."""
        rows = read_rows(self.splits / f"{protocol}-test.jsonl")
        answers = ("kdml", "sememes")
        return [{key: row[key] for key in row if key not in answers} for row in rows[: self.size(len(rows))]]

    def new_words(self, seed: int) -> Iterator[Row]:
        """Endless pairs of WordNet's nouns, each with a gloss. Hardly any repeats, so no cache can answer them."""
        chance = random.Random(seed)
        nouns = [(found.words[0], found.gloss) for found in self.predictor.thesauri.wordnet if found.pos == "n"]
        while True:
            (modifier, _), (head, gloss) = chance.sample(nouns, 2)
            yield {"word": f"{modifier} {head}", "pos": "n", "definition": f"{gloss}, for {modifier}"}

    @cached_property
    def predictor(self) -> "Predictor":
        from sfcw import Predictor

        return Predictor(kb="babelsememe", starter_fallback=False)

    @cached_property
    def senses(self) -> "list[AnnotatedSense]":
        """BabelSememe's English ones."""
        return list(self.predictor.knowledge.lexicon("en").senses)
