"""Vectors for what synsets and words are about, made from the vectors of WordNet's glosses."""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import add
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from sfcw.senses.usage import open_usages
from sfcw.storage.index import IndexWriter, open_index
from sfcw.storage.keyed import Keyed, write_keyed
from sfcw.thesauri import Relation, WordNet
from sfcw.vectors import Vectors, sentence
from sfcw.vectors.base import Floats

_FORMAT = 1
_SCALE = 400
"""Turns the axes of a unit vector into bytes."""
_RAREST = 8.0
"""The inverse document frequency past which a word counts for no more."""
_CHUNK = 1 << 12


class Topics:
    def __init__(self, wordnet: WordNet, vectors: Vectors) -> None:
        self._vectors = vectors
        version = (_FORMAT, wordnet.version, vectors.version)
        index = open_index("WordNet's topics", wordnet.name, version, lambda writer: _compile(writer, wordnet, vectors))
        self._synsets, self._stems, self._rarity = (index.array(name) for name in ("synsets", "stems", "rarity"))
        self._row = lru_cache(1 << 16)(Keyed(index, "rows", int).get)

    def of_synset(self, number: int) -> NDArray[np.int8]:
        return np.asarray(self._synsets[number])

    def of_sentences(self, texts: Sequence[str]) -> Floats:
        return unit(self._vectors.encode(texts))

    def of_stems(self, stems: Iterable[str]) -> Floats:
        """A row for each stem, longer for a rarer one. One that WordNet never uses gets zeros."""
        rows = np.array([self._row(stem) or 0 for stem in stems], np.intp)
        return np.asarray(self._stems[rows] * self._rarity[rows, None])


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True) + 1e-12))


def as_bytes(unit_vectors: Floats) -> NDArray[np.int8]:
    return np.clip(np.rint(unit_vectors * _SCALE), -127, 127).astype(np.int8)


def as_floats(vectors: NDArray[np.int8]) -> Floats:
    return np.asarray(vectors / np.float32(_SCALE))


def _compile(writer: IndexWriter, wordnet: WordNet, vectors: Vectors) -> None:
    """A stem lies amid the synsets whose entries use it. A synset is drawn towards its stems and its neighbours."""
    from scipy.sparse import csr_array

    rows = {"": 0}
    texts, used, starts = [], [], [0]
    for synset, usage in zip(wordnet, open_usages(wordnet), strict=True):
        texts.append(sentence(synset.words, synset.gloss))
        used += [rows.setdefault(stem, len(rows)) for stem in usage.stems]
        starts.append(len(used))
    size = len(texts)
    uses = csr_array((np.ones(len(used), np.float32), used, starts), (size, len(rows)))
    links = (wordnet.links(relation) for relation in get_args(Relation) if relation != "antonym")
    near = reduce(
        add, (csr_array((np.ones(len(items), np.float32), items, starts), (size, size)) for starts, items in links)
    )
    chunks = [slice(start, start + _CHUNK) for start in range(0, size, _CHUNK)]

    synsets = np.concatenate([unit(vectors.encode(texts[chunk])) for chunk in chunks])
    stems = unit(uses.T @ synsets)
    rarity = np.minimum(np.log(size / np.maximum(uses.sum(axis=0), 1)), _RAREST).astype(np.float32)
    writer.array("stems", as_bytes(stems))
    writer.array("rarity", rarity)
    write_keyed(writer, "rows", rows)
    stems *= rarity[:, None]
    for chunk in chunks:
        synsets[chunk] = unit(synsets[chunk] + unit(uses[chunk] @ stems) / 2)
    around = np.concatenate([unit(near[chunk] @ synsets) for chunk in chunks])
    parts = (synsets[chunk] + around[chunk] + unit(near[chunk] @ around) / 2 for chunk in chunks)
    writer.array("synsets", np.concatenate([as_bytes(unit(np.asarray(part, np.float32))) for part in parts]))
