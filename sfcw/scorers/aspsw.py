"""SPWE, SPS, SPSW and ASPSW: equations 1 to 7 of the ASPSW paper."""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

import msgspec
import numpy as np

from sfcw.fields import Case, FieldKind
from sfcw.languages import word_key
from sfcw.prediction import Evidence, RankedSememe
from sfcw.scorers.annotations import Annotations
from sfcw.scorers.arrays import Array, Ints, flattened, has_any, owners_of, pack, padded, pick, ranks, top
from sfcw.scorers.base import ScorerContext, Verdict
from sfcw.scorers.search import Description, Search, SenseComparison
from sfcw.scorers.search.comparison import BATCH, OVERALL
from sfcw.sememes.similarity import Share

# The paper's synonym sets are Cilin's lowest groups, related words included.
SYNONYM_KINDS: tuple[FieldKind, ...] = ("synonym", "related")

_MIN_COSINE = 0.01
"""A synonym counts at least this much, even if its vector is unlike the word's."""
_SMALLEST_GAP = 1e-6
_WORDS_SHOWN = 6
_CHANNELS = ("wording", "definition", "place in the thesaurus")


class AspswParameters(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    c: Share = 0.8
    k: Annotated[int, msgspec.Meta(ge=1)] = 100
    alpha: Share = 0.5
    cut: Share = 0.5
    """The set holds the sememes that score at least this share of the best."""


class NearSenses(NamedTuple):
    """Senses, closest first."""

    senses: Ints
    cosines: Array

    def weights(self, c: float) -> Array:
        """Equation 1."""
        return np.asarray(self.cosines * c ** np.arange(1, len(self.senses) + 1))


def _positive(senses: Ints, cosines: Array) -> Iterator[NearSenses]:
    return (NearSenses(own[found > 0], found[found > 0]) for own, found in zip(senses, cosines, strict=True))


class Aspsw:
    """Synonyms and nearest vectors, balanced for each word by attention."""

    kinds = SYNONYM_KINDS

    def __init__(self, context: ScorerContext) -> None:
        self._context = context
        self._parameters = context.options.section("aspsw", AspswParameters)
        self._search, self._annotations = context.shared(Search), Annotations(context.lexicon)
        self._channels = [each for each in self._search.channels if each.name in _CHANNELS]

    def synonym_share(self, by_vector: NearSenses, by_synonym: NearSenses) -> float:
        """Equations 5 to 7, the attention. It is 0 with no synonyms, and tends to 1 as the two means meet."""
        if not len(by_synonym.senses) or not len(by_vector.senses):
            return float(len(by_synonym.senses) > 0)
        gap = abs(float(by_vector.cosines.mean() - by_synonym.cosines.mean()))
        return 1 - 1 / (2 - math.log(min(max(gap, _SMALLEST_GAP), 1)))

    def prepare(self) -> None:
        """Opens now every index that `score` would open on first use."""
        self._search.open()

    def gather(self, cases: Sequence[Case]) -> None:
        for kind in self.kinds:
            self._context.fields.gather(cases, kind)

    def score(self, cases: Sequence[Case], *, explain: bool) -> list[Verdict | None]:
        batches = (cases[start : start + BATCH] for start in range(0, len(cases), BATCH))
        return [self._verdict(*found, explain) for batch in batches for found in self._neighbours(batch)]

    def _neighbours(self, cases: Sequence[Case]) -> Iterator[tuple[NearSenses, NearSenses]]:
        """Each case's nearest senses, and its synonyms."""
        comparison = self._compare(cases)
        nearest = comparison.nearest(self._parameters.k)
        overall = nearest.similarities[:, :, OVERALL]
        places = top(overall, self._parameters.k)
        cosines = pick(overall, places) * comparison.recognised(nearest)[:, None]
        return zip(_positive(pick(nearest.senses, places), cosines), self._synonyms(cases, comparison), strict=True)

    def _compare(self, cases: Sequence[Case]) -> SenseComparison:
        search, vectors = self._search, {}
        descriptions = [search.describer.query(case.query) for case in cases]
        if embeddings := search.embeddings:
            own = vectors["embedding"] = embeddings.encode(list(map(embeddings.text, descriptions)))
            if not embeddings.vectors.reads_sentences:
                # A user's word vectors are used alone, as in the paper. A word that they lack goes by its text.
                descriptions = [Description() if has else d for d, has in zip(descriptions, has_any(own), strict=True)]
        channels = self._channels if any(each.words for each in descriptions) else []
        return SenseComparison(search, cases, descriptions, channels, vectors)

    def _synonyms(self, cases: Sequence[Case], comparison: SenseComparison) -> Iterator[NearSenses]:
        """Each annotated synonym, in its closest sense."""
        lexicon, fields = self._context.lexicon, [self._context.fields.gather(cases, kind) for kind in self.kinds]
        words = [
            [case.visible(lexicon.senses_of(word_key(word), case.query.pos)) for field in own for word in field.words]
            for case, *own in zip(cases, *fields, strict=True)
        ]
        senses, owners = flattened([found for own in words for found in own])
        rows = owners_of(words)[owners]
        cosines = comparison.similarities(rows, senses)[:, OVERALL]
        closest = np.flatnonzero(ranks(owners, cosines) == 0)
        # A sense that two synonyms share counts once.
        closest = closest[np.sort(np.unique(pack(rows, senses)[closest], return_index=True)[1])]
        cosines, senses = (padded(rows[closest], each[closest], len(cases), -9, 1) for each in (cosines, senses))
        places = top(cosines, cosines.shape[1])
        return _positive(pick(senses, places), pick(cosines.clip(_MIN_COSINE) * (senses >= 0), places))

    def _verdict(self, by_vector: NearSenses, by_synonym: NearSenses, explain: bool) -> Verdict | None:
        context, parameters, known = self._context, self._parameters, self._annotations
        share = self.synonym_share(by_vector, by_synonym)
        # Equations 3 and 4.
        c = parameters.c
        weights = np.concatenate([(1 - share) * by_vector.weights(c), share * by_synonym.weights(c)])
        sememes, owners = known.sememes_of.take(known.of_sense[np.concatenate([by_vector.senses, by_synonym.senses])])
        scores = np.bincount(sememes, weights[owners])
        best = scores.nonzero()[0]
        best = best[np.argsort(-scores[best], kind="stable")[: max(context.options.top, 20)]]
        ranked = [(known.sememes[n], score) for n, score in zip(best.tolist(), scores[best].tolist(), strict=True)]
        if not ranked:
            return None
        chosen = {sememe: score / ranked[0][1] for sememe, score in ranked if score >= parameters.cut * ranked[0][1]}
        sources = {"nearest words": (by_vector, 1 - share), "synonyms": (by_synonym, share)}
        used = {name: (found, weight) for name, (found, weight) in sources.items() if weight and len(found.senses)}
        return Verdict(
            sememes=list(chosen),
            kdml=context.lexicon.fitter.fit(chosen),
            ranking=[RankedSememe(sememe, float(f"{score:.5g}")) for sememe, score in ranked],
            evidence=[self._evidence(name, *source) for name, source in used.items() if explain],
            warnings=self._search.warnings,
        )

    def _evidence(self, name: str, neighbours: NearSenses, share: float) -> Evidence:
        senses = self._context.lexicon.senses
        return Evidence(name, [senses[sense].words[0] for sense in neighbours.senses[:_WORDS_SHOWN]], round(share, 4))


class Spsw(Aspsw):
    """Synonyms and nearest vectors, in a fixed proportion."""

    def synonym_share(self, by_vector: NearSenses, by_synonym: NearSenses) -> float:
        return self._parameters.alpha


class Sps(Aspsw):
    """Synonyms alone."""

    def synonym_share(self, by_vector: NearSenses, by_synonym: NearSenses) -> float:
        return 1.0


class Spwe(Aspsw):
    """Nearest vectors alone."""

    kinds = ()

    def synonym_share(self, by_vector: NearSenses, by_synonym: NearSenses) -> float:
        return 0.0
