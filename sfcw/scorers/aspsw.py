"""SPWE, SPS, SPSW and ASPSW: equations 1 to 7 of the ASPSW paper."""

import math
from collections.abc import Sequence
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from sfcw.fields import Case, FieldKind
from sfcw.languages import word_key
from sfcw.lexicon import Lexicon
from sfcw.prediction import Evidence, RankedSememe
from sfcw.scorers.base import ScorerContext, Verdict
from sfcw.scorers.space import Likeness
from sfcw.scorers.space.arrays import Array, Ints, top
from sfcw.scorers.space.description import Channel
from sfcw.sememes.similarity import Share

# The paper's synonym sets are Cilin's lowest groups, related words included.
SYNONYM_KINDS: tuple[FieldKind, ...] = ("synonym", "related")

_FAINTEST = 0.01
"""A synonym counts at least this much, even if its vector is unlike the word's."""
_SMALLEST_GAP = 1e-6
_WORDS_SHOWN = 6


class AspswParameters(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    c: Share = 0.8
    k: Annotated[int, msgspec.Meta(ge=1)] = 100
    alpha: Share = 0.5
    cut: Share = 0.5
    """The set holds the sememes that score at least this share of the best."""


class Neighbours(NamedTuple):
    """Senses, closest first."""

    senses: Ints
    cosines: Array

    def weights(self, c: float) -> Array:
        """Equation 1."""
        return np.asarray(self.cosines * c ** np.arange(1, len(self.senses) + 1))


def nearest(likeness: Likeness, k: int) -> Neighbours:
    senses = top(likeness.mixed, k)
    senses = senses[likeness.mixed[senses] > 0]
    return Neighbours(senses, likeness.mixed[senses])


def synonyms(case: Case, likeness: Likeness, lexicon: Lexicon) -> Neighbours:
    """Each annotated synonym, in its closest sense."""
    words = (word for kind in SYNONYM_KINDS if kind in case.fields for word in case.fields[kind].words)
    choices = (case.visible(lexicon.senses_of(word_key(word), case.query.pos)) for word in words)
    senses = np.fromiter(dict.fromkeys(max(found, key=likeness.mixed.item) for found in choices if found), np.intp)
    senses = senses[top(likeness.mixed[senses], len(senses))]
    return Neighbours(senses, np.maximum(likeness.mixed[senses], _FAINTEST))


def attention(by_vector: Neighbours, by_synonym: Neighbours) -> float:
    """Equations 5 to 7: the synonyms' share. It is 0 with no synonyms, and tends to 1 as the two means meet."""
    if not len(by_synonym.senses) or not len(by_vector.senses):
        return float(len(by_synonym.senses) > 0)
    gap = abs(float(by_vector.cosines.mean() - by_synonym.cosines.mean()))
    return 1 - 1 / (2 - math.log(min(max(gap, _SMALLEST_GAP), 1)))


def blend(by_vector: Neighbours, by_synonym: Neighbours, share: float, c: float) -> tuple[Ints, Array]:
    """Equations 3 and 4, as a weight on each sense."""
    weights = [(1 - share) * by_vector.weights(c), share * by_synonym.weights(c)]
    return np.concatenate([by_vector.senses, by_synonym.senses]), np.concatenate(weights)


class Aspsw:
    """Synonyms and nearest vectors, balanced for each word by attention."""

    kinds = SYNONYM_KINDS

    def __init__(self, context: ScorerContext) -> None:
        self._context = context
        self._parameters = context.options.section("aspsw", AspswParameters)
        embeddings = context.space.embeddings
        # A user's word vectors are used alone, as in the paper.
        self._channels: list[Channel] = (
            [] if embeddings and not embeddings.vectors.reads_sentences else ["text", "codes"]
        )

    def synonym_share(self, by_vector: Neighbours, by_synonym: Neighbours) -> float:
        return attention(by_vector, by_synonym)

    def gather(self, cases: Sequence[Case]) -> None:
        for kind in self.kinds:
            self._context.fields.gather(cases, kind)

    def score(self, cases: Sequence[Case], *, explain: bool) -> list[Verdict | None]:
        self.gather(cases)
        space = self._context.space
        descriptions = [space.describe(case.query) for case in cases]
        likenesses = space.compare(cases, descriptions, space.embed(descriptions), self._channels)
        return [self._verdict(case, likeness, explain) for case, likeness in zip(cases, likenesses, strict=True)]

    def _verdict(self, case: Case, likeness: Likeness, explain: bool) -> Verdict | None:
        context, parameters = self._context, self._parameters
        nobody = Neighbours(np.empty(0, np.intp), np.empty(0))
        by_vector = nearest(likeness, parameters.k) if context.space.recognises(case, likeness) else nobody
        by_synonym = synonyms(case, likeness, context.lexicon) if self.kinds else nobody
        share = self.synonym_share(by_vector, by_synonym)
        scores = context.traits.vote(*blend(by_vector, by_synonym, share, parameters.c))
        best = top(scores, max(context.options.top, 20))
        ranked = [
            (context.traits.sememes[n], score) for n, score in zip(best, scores[best].tolist(), strict=True) if score
        ]
        if not ranked:
            return None
        chosen = {sememe: score / ranked[0][1] for sememe, score in ranked if score >= parameters.cut * ranked[0][1]}
        sources = {"nearest words": (by_vector, 1 - share), "synonyms": (by_synonym, share)}
        heard = {name: (found, weight) for name, (found, weight) in sources.items() if weight and len(found.senses)}
        return Verdict(
            sememes=list(chosen),
            kdml=context.lexicon.fitter.fit(chosen),
            ranking=[RankedSememe(sememe, float(f"{score:.5g}")) for sememe, score in ranked],
            evidence=[self._evidence(name, *source) for name, source in heard.items() if explain],
        )

    def _evidence(self, name: str, neighbours: Neighbours, share: float) -> Evidence:
        senses = self._context.lexicon.senses
        return Evidence(name, [senses[sense].words[0] for sense in neighbours.senses[:_WORDS_SHOWN]], round(share, 4))


class Spsw(Aspsw):
    """Synonyms and nearest vectors, in a fixed proportion."""

    def synonym_share(self, by_vector: Neighbours, by_synonym: Neighbours) -> float:
        return self._parameters.alpha


class Sps(Aspsw):
    """Synonyms alone."""

    def synonym_share(self, by_vector: Neighbours, by_synonym: Neighbours) -> float:
        return 1.0


class Spwe(Aspsw):
    """Nearest vectors alone."""

    kinds = ()

    def synonym_share(self, by_vector: Neighbours, by_synonym: Neighbours) -> float:
        return 0.0
