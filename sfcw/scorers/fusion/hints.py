"""Evidence that points at sememes directly: what the query's tokens and embedding go with, and sememes' own names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np

from sfcw.fields import Case
from sfcw.languages import HAN, content_stems
from sfcw.scorers.base import ScorerContext
from sfcw.scorers.space import Description, Likeness
from sfcw.scorers.space.arrays import SCALE, Array, Ints, Ragged, products, quantised
from sfcw.scorers.space.description import Channel
from sfcw.scorers.space.embeddings import Embeddings
from sfcw.storage.index import IndexWriter
from sfcw.vectors.base import Floats
from sfcw.vectors.memory import encode_remembering

CHANNELS: tuple[Channel, ...] = get_args(Channel)
HINTS = (
    *(f"{channel} {summary}" for channel in CHANNELS for summary in ("best", "mean")),
    *("regression", "name's embedding", "name in the word", "name in the fields", "name in the definition"),
)
_REGRESSION, _NAME_EMBEDDING, _NAME_TOKENS = len(HINTS) - 5, len(HINTS) - 4, len(HINTS) - 3
_SMOOTHING = 1.5
_RIDGE = 1.0


class Hints:
    def __init__(self, context: ScorerContext, without: Sequence[str]) -> None:
        self._context, self._traits, self._without = context, context.traits, without
        self._associations: dict[Channel, tuple[Ragged, Array]] = {}
        self._named: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for number, sememe in enumerate(self._traits.sememes):
            tokens = set(self._tokens(self._plain_name(sememe)))
            for token in tokens:
                self._named[token].append((number, 1 / len(tokens)))
        if embeddings := context.space.embeddings:
            vectors = embeddings.vectors
            index = context.lexicon.derived_index(
                "the sememes' vectors", vectors.name, vectors.version, lambda writer: self._compile(embeddings, writer)
            )
            self._directions, self._lengths = index.array("directions"), index.array("lengths")
            self._inverse = index.array("inverse")

    def project(self, vectors: Floats | None) -> Iterator[Floats]:
        """For each vector, two rows over the sememes: the regression's estimate, and the cosine to the name."""
        for row in () if vectors is None else products(vectors, self._directions, self._lengths):
            yield row.reshape(2, -1)

    def of(self, case: Case, description: Description, likeness: Likeness, projection: Floats | None) -> Floats:
        """A row for each hint and a column for each sememe. A hint that this query cannot have is zero."""
        hints = np.zeros((len(HINTS), len(self._traits.sememes)), np.float32)
        for channel, match in likeness.matches.items():
            place = 2 * CHANNELS.index(channel)
            self._associate(channel, match.tokens, case.hidden, hints[place], hints[place + 1])
        if likeness.vector is not None:
            hints[_REGRESSION:_NAME_TOKENS] = projection
            for sense in sorted(case.hidden):
                hints[_REGRESSION] -= self._contribution(sense, likeness.vector)
        fields = (word for kind in ("synonym", "taxonomic") for word in case.fields[kind].words[:12])
        texts = (" ".join(description.words), " ".join(fields), description.definition or "")
        for row, text in zip(hints[_NAME_TOKENS:], texts, strict=True):
            for sememe, share in self._names_in(text):
                row[sememe] += share
        if "associations" in self._without:
            hints[:_NAME_EMBEDDING] = 0
        if "names" in self._without:
            hints[_NAME_EMBEDDING:] = 0
        return hints

    def _associate(self, channel: Channel, tokens: Ints, hidden: frozenset[int], best: Floats, mean: Floats) -> None:
        """How often a sense with one of these tokens has each sememe: at most, and on average."""
        index = self._context.space.tokens(channel)
        table, together = self._association_table(channel)
        places, owners = table.places(tokens)
        sememes, shared = table.items[places], together[places]
        totals = (index.postings.starts[tokens + 1] - index.postings.starts[tokens]).astype(np.float32)
        if hidden:
            holders, held = index.postings.take(tokens)
            for sense in sorted(hidden):
                has_token = np.bincount(held[holders == sense], minlength=len(tokens)).astype(np.float32)
                has_sememe = self._traits.vote(np.array([sense]), np.ones(1)).astype(np.float32)
                shared, totals = shared - has_token[owners] * has_sememe[sememes], totals - has_token
        chances = shared / (totals + _SMOOTHING)[owners]
        np.maximum.at(best, sememes, chances)
        # A token that only hidden senses have must weigh nothing, just as an unknown one does.
        weights = np.where(totals > 0, index.idf[tokens], 0)
        mean[:] = np.bincount(sememes, chances * weights[owners], len(mean)) / max(float(weights.sum()), 1e-6)

    def _association_table(self, channel: Channel) -> tuple[Ragged, Array]:
        if channel not in self._associations:
            postings = self._context.space.tokens(channel).postings.as_matrix(len(self._context.lexicon))
            counts = postings @ self._traits.matrix
            self._associations[channel] = (
                Ragged(counts.indptr.astype(np.intp), counts.indices.astype(np.intp)),
                counts.data,
            )
        return self._associations[channel]

    def _contribution(self, sense: int, vector: Floats) -> Array:
        """What one sense adds to the regression at this vector, by the Sherman-Morrison formula."""
        assert self._context.space.embeddings
        own = self._context.space.embeddings.senses[sense]
        pull = self._inverse @ own / SCALE**2
        count = len(self._traits.sememes)
        residual = (
            self._traits.vote(np.array([sense]), np.ones(1)) - self._directions[:count] @ own * self._lengths[:count]
        )
        return np.asarray((vector @ pull) / (1 - own @ pull) * residual)

    def _names_in(self, text: str) -> Iterator[tuple[int, float]]:
        for token in dict.fromkeys(self._tokens(text)):
            yield from self._named.get(token, ())

    def _tokens(self, text: str) -> list[str]:
        return HAN.findall(text) if self._context.lexicon.lang == "zh" else content_stems(text)

    def _plain_name(self, sememe: str) -> str:
        half = sememe.split("|")[-1 if self._context.lexicon.lang == "zh" else 0]
        return re.sub("(?<=[a-z])(?=[A-Z])", " ", half)

    def _compile(self, embeddings: Embeddings, writer: IndexWriter) -> None:
        """A ridge regression from embeddings to sememes, and the embeddings of sememes' names."""
        senses = embeddings.senses.astype(float)
        inverse = np.linalg.inv(senses.T @ senses / SCALE**2 + _RIDGE * np.eye(senses.shape[1]))
        coefficients = (self._traits.matrix.T @ senses / SCALE) @ inverse
        names = encode_remembering(embeddings.vectors, list(map(self._plain_name, self._traits.sememes)))
        lengths = np.concatenate([np.linalg.norm(coefficients, axis=1), np.ones(len(names))])
        writer.array("directions", np.concatenate([quantised(coefficients), embeddings.place(names)]))
        writer.array("lengths", (lengths / SCALE**2).astype(np.float32))
        writer.array("inverse", inverse)
