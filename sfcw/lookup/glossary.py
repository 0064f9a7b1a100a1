"""Meanings indexed by their vectors and their wording, so that a description can find them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfcw.languages import HAN, content_stems, word_key
from sfcw.lookup.usage import commonness, is_offensive
from sfcw.storage.index import Index, IndexWriter
from sfcw.storage.keyed import Keyed, write_keyed
from sfcw.vectors.base import Floats, unit

_SCALE = 400
"""Turns the axes of a unit vector into bytes."""
_CHUNK = 1 << 12
_SHORTLIST = 1_000
"""How many more entries than are wanted have their vectors read in full, once the signs of the axes have chosen."""
_HAN_RUN = re.compile(f"{HAN.pattern}+")
_LENGTH_DAMPING = 0.3
"""An entry's match is divided by its number of terms to this power, so that long glosses do not win."""
_EVERYDAY = 4.0
"""The commonness past which a word is no likelier to be sought."""
_CURRENT = 3.0
"""The least commonness of a word that has a note."""
_USUAL_PRIOR = -1.5
"""The entries with a higher prior make up the glossary's `centre`."""
_SHARE_WEIGHT, _OFFENCE = 0.5, 8.0
"""In a prior, the weight of the logarithm of the sense's share, and what a shunned word loses."""


class Source(NamedTuple):
    """One meaning, as a dictionary gives it."""

    shares: Mapping[str, float]
    """Its words, each with the share of that word's uses that have this meaning."""
    tag: str
    """That of its sense, or empty if it is all of a word's senses."""
    gloss: str
    wording: str
    """Any other text that should find it."""
    vector: Floats | None
    is_current: bool = False
    """Whether a note vouches for it. Such a word may be newer than the list of frequencies."""
    shunned: Sequence[str] = ()
    """Its words that are labelled offensive or archaic, whatever the gloss says."""


class Entry(NamedTuple):
    words: dict[str, float]
    """Each with its prior: 0 for an everyday word in its only sense, and less for any other."""
    tag: str
    gloss: str


class Hit(NamedTuple):
    word: str
    entry: Entry
    score: float


class Search(NamedTuple):
    """An entry scores the product of its vector with this one, and more for the terms that it has."""

    vector: Floats | None
    prior_weight: float
    terms: Sequence[str] = ()
    terms_weight: float = 0
    closer_look: Callable[[Floats], Floats] | None = None
    """Adds to the scores of the entries with these vectors, which are the most promising."""


def terms_of(text: str) -> list[str]:
    """English stems, and Chinese characters singly and in pairs."""
    pieces = (run[at : at + size] for run in _HAN_RUN.findall(text) for size in (1, 2) for at in range(len(run)))
    return list(dict.fromkeys([*content_stems(text), *pieces]))


class Glossary:
    def __init__(self, index: Index) -> None:
        self.entries = index.records("entries", Entry)
        self._columns = Keyed(index, "terms", int)
        self._vectors, self._signs, self._priors, self._norms, self._starts, self._rows = map(
            index.array, ("vectors", "signs", "priors", "norms", "starts", "rows")
        )

        self.centre: Floats = index.array("centre")
        """The direction of everyday words, which is near to every description. Empty if there are no vectors."""

    def having(self, term: str) -> NDArray[np.int32]:
        column = self._columns.get(term)
        return self._rows[:0] if column is None else self._rows[self._starts[column] : self._starts[column + 1]]

    def best(self, search: Search, rarities: Mapping[str, float], count: int) -> Iterator[tuple[Entry, float]]:
        """The best entries, each with its score less its prior, since each of its words has a prior of its own."""
        matches = np.zeros(len(self.entries), np.float32)
        for term, rarity in rarities.items():
            matches[self.having(term)] += rarity
        matches *= self._norms
        # A few terms in common are a hint, but most of a gloss is nearly proof.
        matches *= np.float32(search.terms_weight) * (1 + matches * matches)
        scores = matches + np.float32(search.prior_weight) * self._priors
        if search.vector is None or not self._vectors.size:
            rows = np.flatnonzero(matches)
        else:
            rows = _highest(scores + self._rough_products(search.vector), count + _SHORTLIST)
            vectors = self._vectors[rows].astype(np.float32) / np.float32(_SCALE)
            cosines = vectors @ search.vector + (search.closer_look(vectors) if search.closer_look else 0)
            matches[rows] += cosines
            scores[rows] += cosines
        best = rows[_highest(scores[rows], count)].tolist()
        return ((self.entries[row], float(matches[row])) for row in best if matches[row] > 0)

    def _rough_products(self, vector: Floats) -> Floats:
        """The share of axes on which two vectors differ in sign is about their angle over pi."""
        differing = np.zeros(len(self.entries), np.uint16)
        for theirs, ours in zip(self._signs, _signs(vector[None])[:, 0], strict=True):
            differing += np.bitwise_count(theirs ^ ours)
        return np.asarray(np.cos(differing * np.float32(np.pi / len(vector))) * np.linalg.norm(vector))


def best_words(glossaries: Sequence[Glossary], search: Search, count: int) -> list[Hit]:
    """The words of each glossary's `count` best entries, the best first, each under its own best entry."""
    size = sum(len(glossary.entries) for glossary in glossaries)
    uses = {term: sum(len(glossary.having(term)) for glossary in glossaries) for term in search.terms}
    rarities = {term: log(1 + size / used) for term, used in uses.items() if used}
    total = sum(rarity * rarity for rarity in rarities.values()) ** 0.5
    rarities = {term: rarity / total for term, rarity in rarities.items()}
    hits = [
        Hit(word, entry, match + search.prior_weight * prior)
        for glossary in glossaries
        for entry, match in glossary.best(search, rarities, count)
        for word, prior in entry.words.items()
    ]
    best: dict[str, Hit] = {}
    for hit in sorted(hits, key=lambda hit: -hit.score):
        best.setdefault(word_key(hit.word), hit)
    return list(best.values())


def _highest(scores: Floats, count: int) -> NDArray[np.intp]:
    """Their places, in rising order."""
    return np.sort(np.argpartition(-scores, count)[:count]) if count < len(scores) else np.arange(len(scores))


def _signs(vectors: NDArray[np.int8] | Floats) -> NDArray[np.uint64]:
    """A bit for each axis, with a column for each vector."""
    bits = np.packbits(vectors > 0, axis=1)
    return np.ascontiguousarray(np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64).T)


def write_glossary(writer: IndexWriter, sources: Iterable[Source], lang: str) -> None:
    from scipy.sparse import csr_array

    columns: dict[str, int] = {}
    used, starts, priors, vectors = [], [0], [], []

    def entries() -> Iterator[Entry]:
        unread = iter(sources)
        while chunk := list(islice(unread, _CHUNK)):
            if rows := [source.vector for source in chunk if source.vector is not None]:
                vectors.append(np.clip(np.rint(np.array(rows) * _SCALE), -127, 127).astype(np.int8))
            for source in chunk:
                terms = terms_of(f"{source.gloss} {source.wording}")
                used.extend([columns.setdefault(term, len(columns)) for term in terms])
                starts.append(len(used))
                entry = Entry(_priors(source, lang), source.tag, source.gloss)
                priors.append(max(entry.words.values()))
                yield entry

    writer.records("entries", entries())
    by_term = csr_array((np.ones(len(used), bool), used, starts), (len(priors), len(columns))).tocsc()
    write_keyed(writer, "terms", columns)
    writer.array("starts", by_term.indptr.astype(np.int32))
    writer.array("rows", by_term.indices.astype(np.int32))
    writer.array("norms", np.maximum(np.diff(starts), 1).astype(np.float32) ** np.float32(-_LENGTH_DAMPING))
    writer.array("priors", np.array(priors, np.float32))
    matrix = np.concatenate(vectors) if vectors else np.zeros((0, 0), np.int8)
    writer.array("vectors", matrix)
    everyday = matrix[np.array(priors) > _USUAL_PRIOR] if vectors else matrix
    writer.array("centre", unit(everyday.sum(axis=0, dtype=np.float32)))
    writer.array("signs", _signs(matrix))


def _priors(source: Source, lang: str) -> dict[str, float]:
    least = _CURRENT if source.is_current else 0
    shunned = source.shares if is_offensive(source.gloss) else source.shunned

    def prior(word: str, share: float) -> float:
        rarity = max(_EVERYDAY - max(commonness(word, lang), least), 0)
        return round(_SHARE_WEIGHT * log(share) - rarity - _OFFENCE * (word in shunned), 2)

    return {word: prior(word, share) for word, share in source.shares.items()}
