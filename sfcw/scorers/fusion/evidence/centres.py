"""SFCW's idea: of a field's senses, those that agree most with its other words. Here they are compared as sets."""

from collections.abc import Iterator

import numpy as np

from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote
from sfcw.scorers.fusion.evidence.fields import members

_SHARPNESS = 8


class CentreEvidence(EvidenceGroup):
    def votes(self, batch: Batch) -> Iterator[Vote]:
        yield self._centre(batch, Vote.of_each_word("synonyms' centre", members(batch, "synonym")))
        yield self._centre(batch, Vote.of_each_word("hypernyms' centre", members(batch, "taxonomic")))

    def _centre(self, batch: Batch, field: Vote) -> Vote:
        annotations, count = self.annotations.of_sense[field.senses], len(self.annotations.sememes)
        sememes, owners = self.annotations.sememes_of.take(annotations)
        of_words = np.unique(field.voters[owners] * count + sememes, return_index=True)[1]
        cells = field.rows[owners] * count + sememes
        other_words_with = np.bincount(cells[of_words], minlength=batch.size * count)[cells] - 1
        words = np.bincount(field.rows[np.unique(field.voters, return_index=True)[1]], minlength=batch.size)
        shared = np.bincount(owners, other_words_with, len(annotations)) / (words[field.rows] - 1).clip(1)
        agreement = shared / (self.annotations.sizes[annotations] + 0.5)
        return Vote(field.source, field.rows, field.senses, field.rows, np.exp(_SHARPNESS * agreement), sharpness=2)
