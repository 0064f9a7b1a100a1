"""Sememes whose own names, in either language, are in the row's text or near its embedding."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sfcw.languages import HAN, HOWNET, content_stems
from sfcw.resources import catalogue, open_index
from sfcw.scorers.arrays import Array, Ragged, flattened, has_any
from sfcw.scorers.fusion.batch import Batch, FusionData
from sfcw.scorers.fusion.evidence.base import EvidenceGroup
from sfcw.scorers.search.embeddings import SCALE
from sfcw.storage.index import IndexWriter
from sfcw.vectors.base import Floats

_FIELD_WORDS = 12
_WORD_START = re.compile("(?<=[a-z])(?=[A-Z])")


class SememeNameEvidence(EvidenceGroup):
    def __init__(self, data: FusionData) -> None:
        super().__init__(data)
        layers = [layer.identity for lexicon in (self.lexicon, self.other) if lexicon for layer in lexicon.layers[:1]]
        index = open_index(catalogue.SEMEME_NAMES, layers, self.annotations.sememes, self._compile, announce=False)
        self._number_of = index.value("tokens", dict[str, int])
        self._sememes, self._shares = Ragged.read(index, "sememes"), index.array("shares")

    def prepare(self) -> None:
        if self.search.embeddings:
            _ = self._embedded

    def scores(self, batch: Batch) -> dict[str, Array]:
        fields = zip(batch.fields["synonym"], batch.fields["taxonomic"], strict=True)
        glossed = zip(batch.translations, batch.descriptions, strict=True)
        texts = {
            "word": [" ".join(each.words) for each in batch.descriptions],
            "fields": [" ".join(word for field in own for word in field.words[:_FIELD_WORDS]) for own in fields],
            "definition": [each.definition or "" for each in batch.descriptions],
            "translations": [" ".join(words or each.glosses) for words, each in glossed],
        }
        scores = {f"name in the {place}": self._named_in(own) for place, own in texts.items()}
        width = len(self.annotations.sememes)
        for name, vectors in batch.comparison.vectors.items():
            squares, has = np.zeros((batch.size, width), np.float32), has_any(vectors)
            squares[has, : len(self._embedded)] = (vectors[has] @ self._embedded.T / SCALE**2).clip(0) ** 2
            scores[f"name's {name}"] = squares
        return scores

    def _compile(self, writer: IndexWriter) -> None:
        named: dict[str, dict[int, float]] = defaultdict(dict)
        for number, sememe in enumerate(self.annotations.sememes):
            for tokens in map(_tokens, _WORD_START.sub(" ", sememe).split("|")):
                for token in tokens:
                    named[token][number] = 1 / len(tokens)
        writer.value("tokens", {token: number for number, token in enumerate(named)})
        Ragged.of(map(list, named.values())).write(writer, "sememes")
        writer.array("shares", np.array([part for own in named.values() for part in own.values()]))

    def _named_in(self, texts: Sequence[str]) -> Array:
        """How much of each sememe's name each text has."""
        number_of, width = self._number_of, len(self.annotations.sememes)
        tokens, rows = flattened([[number_of[t] for t in _tokens(text) if t in number_of] for text in texts])
        places, owners = self._sememes.places(tokens)
        cells = rows[owners] * width + self._sememes.items[places]
        return np.bincount(cells, self._shares[places], len(texts) * width).reshape(-1, width)

    @cached_property
    def _embedded(self) -> Floats:
        """The names of the first layer's sememes, which have the first numbers."""
        embeddings, base, annotations = self.search.embeddings, self.search.layers[0], self.annotations
        assert embeddings

        def build(writer: IndexWriter) -> None:
            count = annotations.sememes_of.take(annotations.of_sense[: len(base)])[0].max() + 1
            halves = (sememe.split("|")[HOWNET[base.lang].sememe_half] for sememe in annotations.sememes[:count])
            names = [_WORD_START.sub(" ", half) for half in halves]
            writer.array("names", embeddings.place(embeddings.remembering.encode(names)))

        vectors = embeddings.vectors
        index = base.derived_index(catalogue.NAME_VECTORS, vectors.name, vectors.version, build)
        return index.array("names")


def _tokens(text: str) -> list[str]:
    """English stems and Chinese characters."""
    if text.isascii():
        return list(dict.fromkeys(content_stems(text)))
    return list(dict.fromkeys([*HAN.findall(text), *content_stems(HAN.sub(" ", text))]))
