"""A lexicon's senses as vectors, kept in an index."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sfcw.lexicon import Lexicon
from sfcw.scorers.space.arrays import SCALE, Array, products, quantised, unit
from sfcw.scorers.space.description import Description
from sfcw.storage.index import IndexWriter
from sfcw.vectors import Vectors
from sfcw.vectors.base import Floats
from sfcw.vectors.memory import encode_remembering

_SENSES_FOR_A_MEAN = 50


class Embeddings:
    def __init__(self, lexicon: Lexicon, vectors: Vectors, *, definitions: bool = True) -> None:
        self.vectors, self._definitions = vectors, definitions
        self.encode: Callable[[Sequence[str]], Floats] = vectors.encode
        title = "vectors" if definitions else "the lemmas' vectors"
        index = lexicon.derived_index(title, vectors.name, vectors.version, lambda w: self._compile(lexicon, w))
        self.senses: Floats = index.array("senses")
        self._mean = index.array("mean")

    def of(self, descriptions: Sequence[Description]) -> Floats:
        return self.place(self.encode([self._text(description) for description in descriptions]))

    def cosines(self, vectors: Floats) -> Iterator[Floats]:
        """Each vector's cosine to every sense."""
        return products(vectors, self.senses, np.float32(SCALE**-2))

    def place(self, raw: Array) -> Floats:
        """A model's output in the form of `senses`."""
        return _centred(raw, self._mean)

    def _text(self, description: Description) -> str:
        if not self.vectors.reads_sentences:
            return "".join(description.words[:1])
        return (description if self._definitions else Description(description.words)).sentence

    def _compile(self, lexicon: Lexicon, writer: IndexWriter) -> None:
        texts = [self._text(Description(sense.words, sense.definition)) for sense in lexicon.senses]
        raw = encode_remembering(self.vectors, texts)
        # A model's vectors all lean one way, which makes everything look alike. A file's are used as they are.
        is_centred = self.vectors.reads_sentences and len(raw) >= _SENSES_FOR_A_MEAN
        mean = unit(raw).mean(axis=0) if is_centred else np.zeros(raw.shape[1], np.float32)
        writer.array("mean", mean)
        writer.array("senses", _centred(raw, mean))


def _centred(raw: Array, mean: Array) -> Floats:
    return quantised(unit(raw) - mean)
