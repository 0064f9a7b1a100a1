"""How common a part of an annotation is, as a row sees it: without its hidden senses."""

from typing import NamedTuple

import numpy as np

from sfcw.scorers.annotations import POS_NUMBERS, Annotations
from sfcw.scorers.arrays import Array, Ints, occurrences, pack

_OWN, _ANYWHERE = -2, -1


class Counts(NamedTuple):
    annotations: Annotations
    pos: Ints
    hidden: Ints
    """Each part of each hidden sense, under its row's number, in order."""
    hidden_in_shapes: Ints
    """The same, for the senses that `shaped` counts."""

    @classmethod
    def hiding(cls, annotations: Annotations, pos: Ints, rows: Ints, senses: Ints) -> "Counts":
        counted = annotations.is_usable[senses]
        hidden = annotations.of_sense[senses[counted]]
        parts, owners = annotations.parts_of.take(hidden)
        keys = pack(rows[counted][owners], parts)
        return cls(annotations, pos, np.sort(keys), np.sort(keys[annotations.has_shape[hidden[owners]]]))

    def shaped(self, rows: Ints, parts: Ints) -> tuple[Array, Array]:
        """Of the senses with trees, or sets if those are predicted: how many have it, and how many in the row's
        part of speech."""
        counts, pos = self.annotations.counts, self.pos[rows]
        hidden = occurrences(self.hidden_in_shapes, pack(rows, parts))
        total = counts[parts, : len(POS_NUMBERS)].sum(axis=-1) - hidden
        return total, np.where(pos == POS_NUMBERS[None], total, (counts[parts, pos] - hidden).clip(0))

    def own(self, rows: Ints, parts: Ints) -> Array:
        """In the row's language."""
        return np.asarray(self.annotations.counts[parts, _OWN] - occurrences(self.hidden, pack(rows, parts)))

    def anywhere(self, rows: Ints, parts: Ints) -> Array:
        return np.asarray(self.annotations.counts[parts, _ANYWHERE] - occurrences(self.hidden, pack(rows, parts)))
