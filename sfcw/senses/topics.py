"""Vectors for what synsets and words are about, made from the packaged vectors of WordNet's glosses, with no model."""

from collections.abc import Iterable
from functools import lru_cache, partial, reduce
from operator import add
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from sfcw.languages import content_stems
from sfcw.resources import catalogue, open_index
from sfcw.storage.index import IndexWriter
from sfcw.storage.keyed import Keyed, write_keyed
from sfcw.thesauri import Relation, WordNet
from sfcw.vectors.base import Floats, sentence, unit
from sfcw.vectors.table import packaged_table

_SCALE = 400
"""A unit vector is multiplied by this to be stored as bytes."""
_RAREST = 8.0
"""The inverse document frequency past which a word counts for no more."""
_CHUNK = 1 << 12


class Topics:
    def __init__(self, wordnet: WordNet) -> None:
        version = (wordnet.version, packaged_table().version)
        index = open_index(catalogue.TOPICS, wordnet.name, version, partial(_compile, wordnet))
        self._synsets, self._stems, self._rarity = (index.array(name) for name in ("synsets", "stems", "rarity"))
        self._row = lru_cache(1 << 16)(Keyed(index, "rows", int).get)

    def of_synset(self, number: int) -> Floats:
        return np.asarray(self._synsets[number] / np.float32(_SCALE))

    def of_stems(self, stems: Iterable[str]) -> Floats:
        """Their sum, in which a rare one has a length of 1, and one that WordNet never uses has none."""
        rows = [self._row(stem) or 0 for stem in stems]
        return np.asarray(self._rarity.take(rows) @ self._stems.take(rows, axis=0) / np.float32(_SCALE * _RAREST))


def _as_bytes(vectors: NDArray[Any]) -> NDArray[np.int8]:
    return np.clip(np.rint(unit(np.asarray(vectors, np.float32)) * _SCALE), -127, 127).astype(np.int8)


def _entries(wordnet: WordNet) -> tuple[list[str], dict[str, int], Any]:
    """Each synset's text, a number for each stem, and a sparse matrix of which synset uses which stem."""
    from scipy.sparse import csr_array

    rows = {"": 0}
    texts, used, starts = [], [], [0]
    for number, synset in enumerate(wordnet):
        texts.append(sentence(synset.words, synset.gloss))
        stems = content_stems(" ".join([*synset.words, synset.gloss or "", *wordnet.examples(number)]))
        used += [rows.setdefault(stem, len(rows)) for stem in dict.fromkeys(stems)]
        starts.append(len(used))
    return texts, rows, csr_array((np.ones(len(used), np.float32), used, starts), (len(texts), len(rows)))


def _links(wordnet: WordNet) -> Any:
    """A sparse matrix of the links between synsets, other than to antonyms."""
    from scipy.sparse import csr_array

    shape = len(wordnet), len(wordnet)
    links = (wordnet.links(relation) for relation in get_args(Relation) if relation != "antonym")
    return reduce(add, (csr_array((np.ones(len(items), np.float32), items, starts), shape) for starts, items in links))


def _compile(wordnet: WordNet, writer: IndexWriter) -> None:
    """A stem's vector is the mean of the synsets whose entries use it.

    Each synset's vector is then moved towards those of its stems, and of the synsets within two links of it.
    """
    texts, rows, uses = _entries(wordnet)
    near = _links(wordnet)
    size = len(texts)
    chunks = [slice(start, start + _CHUNK) for start in range(0, size, _CHUNK)]
    synsets = np.concatenate([unit(packaged_table().look_up(texts[chunk])) for chunk in chunks])
    of_stems = unit(uses.T @ synsets)
    rarity = np.minimum(np.log(size / np.maximum(uses.sum(axis=0), 1)), _RAREST).astype(np.float32)
    writer.array("stems", _as_bytes(of_stems))
    writer.array("rarity", rarity)
    write_keyed(writer, "rows", rows)
    of_stems *= rarity[:, None]
    for chunk in chunks:
        synsets[chunk] = unit(synsets[chunk] + unit(uses[chunk] @ of_stems) / 2)
    around = np.concatenate([unit(near[chunk] @ synsets) for chunk in chunks])
    parts = (synsets[chunk] + around[chunk] + unit(near[chunk] @ around) / 2 for chunk in chunks)
    writer.array("synsets", np.concatenate(list(map(_as_bytes, parts))))
