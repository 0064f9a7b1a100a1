"""What a kind of evidence gives: annotated senses that a row may resemble, or scores for sememes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sfcw.scorers.arrays import Array, Ints, flattened, owners_of
from sfcw.scorers.fusion.batch import Batch, FusionData

SENSES_A_WORD = 16


class Vote(NamedTuple):
    """One source's senses for a batch. Each voter shares its vote among its senses, most to those most like the row."""

    source: str
    rows: Ints
    senses: Ints
    voters: Ints
    """For each sense, a number that stands for the row, the word or the concept that put it forward."""
    priors: Array | float = 1.0
    """Each sense's relative share of its voter's vote, before its similarity to the row is counted."""
    weights: Array | float = 1.0
    """For each sense, the size of its voter's whole vote."""
    sharpness: float = 10
    """How strongly similarity counts. At 10, a cosine higher by 0.07 doubles a sense's share."""
    of_meaning: bool = False
    """Whether it is independent of the word's spelling. The similarity then leaves the spelling out too."""

    @classmethod
    def of_words(cls, source: str, words: Sequence[Sequence[Sequence[int]]], *, decay: float = 1.0) -> "Vote":
        """One vote a row, for which the senses of all its words compete. Each word counts `decay` of the one before."""
        rows = owners_of(words)
        senses, owners = flattened([found[:SENSES_A_WORD] for own in words for found in own])
        places = np.arange(len(rows)) - rows.searchsorted(rows)
        return cls(source, rows[owners], senses, rows[owners], decay ** places[owners])

    @classmethod
    def of_each_word(cls, source: str, words: Sequence[Sequence[Sequence[int]]], *, in_all: bool = False) -> "Vote":
        """A whole vote for each word or, with `in_all`, an equal share of one."""
        counts = np.array(list(map(len, words)))
        senses, owners = flattened([found[:SENSES_A_WORD] for own in words for found in own])
        rows = np.arange(len(words)).repeat(counts)[owners]
        return cls(source, rows, senses, owners, weights=1 / counts[rows] if in_all else 1.0)


class EvidenceGroup:
    """Made once for each lexicon. What it gives a row must not depend on the rest of the batch."""

    names_places = False
    """Whether its senses come from the row's own words or text, so that their countries may be the row's."""

    def __init__(self, data: FusionData) -> None:
        self.context, self.other, self.search, self.annotations, _ = data
        self.lexicon = self.context.lexicon

    def prepare(self) -> None:
        """Opens now whatever `votes` and `scores` would open on first use."""

    def votes(self, batch: Batch) -> Iterable[Vote]:
        """Hidden senses may be among them, and are taken out later."""
        return ()

    def scores(self, batch: Batch) -> Mapping[str, Array]:
        """Under each name, a line for each row and a column for each sememe, from about 0 to 1."""
        return {}
