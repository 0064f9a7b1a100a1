"""A lexicon's senses as vectors, kept in an index for each layer."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from sfcw.lexicon import AnnotatedSense, Lexicon
from sfcw.resources import catalogue
from sfcw.scorers.arrays import FOLDS, Array, Ints
from sfcw.scorers.search.description import Description
from sfcw.storage.index import Index, IndexWriter
from sfcw.vectors import Vectors, open_vectors, sentence
from sfcw.vectors.base import Floats, unit

SCALE = 4000
"""Vectors are rounded to whole numbers at this length. Their products stay below 2**24, so float32 gets them exactly,
in whatever order a matrix library adds."""

_SENSES_FOR_A_MEAN = 50


def quantised(vectors: Array) -> Floats:
    scaled = unit(vectors)
    scaled *= SCALE
    return np.asarray(np.rint(scaled, out=scaled), np.float32)


class Embeddings:
    def __init__(self, lexicon: Lexicon, name: str, *, offline: bool) -> None:
        self._open_vectors = partial(open_vectors, name, offline=offline)
        self.vectors = self._open_vectors()
        base, *others = lexicon.layers
        index = self._open(base, None, None)
        self._mean = index.array("mean")
        indexes = [index, *(self._open(layer, base, self._mean) for layer in others)]
        self.layers: list[Floats] = [index.array("senses") for index in indexes]

    @cached_property
    def remembering(self) -> Vectors:
        """The same model with its output kept on disk, so that a lexicon that gains a row is not all encoded again."""
        return self._open_vectors(remember=True) if self.vectors.reads_sentences else self.vectors

    def text(self, of: Description | AnnotatedSense) -> str:
        return sentence(of.words, of.definition) if self.vectors.reads_sentences else "".join(of.words[:1])

    def encode(self, texts: Sequence[str]) -> Floats:
        """An empty text gets zeros."""
        vectors = np.zeros((len(texts), len(self._mean)), np.float32)
        if rows := [row for row, text in enumerate(texts) if text]:
            vectors[rows] = self.place(self.vectors.encode([texts[row] for row in rows]))
        return vectors

    def place(self, raw: Array) -> Floats:
        """A model's output, centred and rounded as the senses' vectors are."""
        return quantised(unit(raw) - self._mean)

    def of_senses(self, senses: Ints) -> Floats:
        vectors, start = self.layers[0].take(senses, axis=0, mode="clip"), 0
        for below, layer in pairwise(self.layers):
            start += len(below)
            vectors[senses >= start] = layer.take(senses[senses >= start] - start, axis=0, mode="clip")
        return vectors

    def products(self, vectors: Floats, layer: int) -> Floats:
        """Their cosines to a layer's senses, times `SCALE` squared, and padded to a width that `top` is quick on."""
        senses = self.layers[layer]
        # OpenBLAS is a fifth faster with the large matrix on the left.
        products = np.empty((-(-len(senses) // FOLDS) * FOLDS, len(vectors)), np.float32)
        np.matmul(senses, vectors.T, out=products[: len(senses)])
        products[len(senses) :] = -np.inf
        return products.T

    def _open(self, layer: Lexicon, base: Lexicon | None, mean: Array | None) -> Index:
        version = (self.vectors.version, base and base.version)
        identity = ("embeddings", self.vectors.name, base and base.identity)
        return layer.derived_index(catalogue.EMBEDDINGS, identity, version, partial(self._compile, layer, mean))

    def _compile(self, layer: Lexicon, mean: Array | None, writer: IndexWriter) -> None:
        raw = unit(self.remembering.encode(list(map(self.text, layer.senses))))
        if mean is None:
            # A model's vectors all lean one way, which makes everything look alike. A file's are used as they are.
            is_centred = self.vectors.reads_sentences and len(raw) >= _SENSES_FOR_A_MEAN
            mean = raw.mean(axis=0) if is_centred else np.zeros(raw.shape[1], np.float32)
        writer.array("mean", mean)
        writer.array("senses", quantised(raw - mean))
