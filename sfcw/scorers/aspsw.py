"""SPWE, SPS, SPSW and ASPSW: equations 1 to 7 of the ASPSW paper."""

import math
from collections.abc import Iterable, Iterator, Sequence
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
from sfcw.scorers.search.channels import THESAURUS_CHANNEL
from sfcw.scorers.search.comparison import BATCH, OVERALL
from sfcw.sememes.similarity import Share

# The paper's synonym sets are Cilin's lowest groups, related words included.
SYNONYM_KINDS: tuple[FieldKind, ...] = ("synonym", "related")

_MIN_COSINE = 0.01
"""A synonym counts at least this much, even if its vector is unlike the word's."""
_SMALLEST_GAP = 1e-6
_WORDS_SHOWN = 6
_FEWEST_RANKED = 20
_CHANNELS = ("wording", "definition", THESAURUS_CHANNEL)


class AspswParameters(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    c: Share = 0.8
    k: Annotated[int, msgspec.Meta(ge=1)] = 100
    alpha: Share = 0.5
    cut: Share = 0.5
    """The set holds the sememes that score at least this share of the best."""


class NearSenses(NamedTuple):
    """A line of senses for each row, closest first. Only those with a positive cosine count."""

    senses: Ints
    cosines: Array

    def weights(self, c: float) -> Array:
        """Equation 1."""
        return np.asarray(self.cosines.clip(0) * c ** np.arange(1, self.senses.shape[1] + 1))

    def mean_cosine(self, row: int) -> np.float32 | None:
        counted = self.cosines[row][self.cosines[row] > 0]
        return counted.mean() if len(counted) else None


class Aspsw:
    """Synonyms and nearest vectors, balanced for each word by attention."""

    kinds = SYNONYM_KINDS

    def __init__(self, context: ScorerContext) -> None:
        self._context = context
        self._parameters = context.options.section("aspsw", AspswParameters)
        self._search, self._annotations = context.shared(Search), Annotations(context.lexicon)
        self._channels = [each for each in self._search.channels if each.name in _CHANNELS]

    def synonym_share(self, row: int, by_vector: NearSenses, by_synonym: NearSenses) -> float:
        """Equations 5 to 7, the attention. It is 0 with no synonyms, and tends to 1 as the two means meet."""
        of_vectors, of_synonyms = by_vector.mean_cosine(row), by_synonym.mean_cosine(row)
        if of_vectors is None or of_synonyms is None:
            return float(of_synonyms is not None)
        gap = abs(float(of_vectors - of_synonyms))
        return 1 - 1 / (2 - math.log(min(max(gap, _SMALLEST_GAP), 1)))

    def prepare(self) -> None:
        """Opens now every index that `score` would open on first use."""
        self._search.open()

    def gather(self, cases: Sequence[Case]) -> None:
        for kind in self.kinds:
            self._context.fields.gather(cases, kind)

    def score(self, cases: Sequence[Case], *, explain: bool) -> list[Verdict | None]:
        batches = (cases[start : start + BATCH] for start in range(0, len(cases), BATCH))
        return [verdict for batch in batches for verdict in self._score_batch(batch, explain)]

    def _score_batch(self, cases: Sequence[Case], explain: bool) -> Iterator[Verdict | None]:
        comparison = self._compare(cases)
        by_vector, by_synonym = self._nearest(comparison), self._synonyms(cases, comparison)
        shares = [self.synonym_share(row, by_vector, by_synonym) for row in range(len(cases))]
        scores = self._sememe_scores(by_vector, by_synonym, np.array(shares)[:, None])
        for row, (ranked, share) in enumerate(zip(map(self._ranked, scores), shares, strict=True)):
            sources = (("nearest words", by_vector, 1 - share), ("synonyms", by_synonym, share))
            yield self._verdict(ranked, self._evidence(row, sources) if explain else []) if ranked else None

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

    def _nearest(self, comparison: SenseComparison) -> NearSenses:
        nearest = comparison.nearest(self._parameters.k)
        overall = nearest.similarities[:, :, OVERALL]
        places = top(overall, self._parameters.k)
        return NearSenses(pick(nearest.senses, places), pick(overall, places) * comparison.recognised(nearest)[:, None])

    def _synonyms(self, cases: Sequence[Case], comparison: SenseComparison) -> NearSenses:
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
        return NearSenses(pick(senses, places), pick(cosines.clip(_MIN_COSINE) * (senses >= 0), places))

    def _sememe_scores(self, by_vector: NearSenses, by_synonym: NearSenses, shares: Array) -> Array:
        """Equations 3 and 4: a line for each row, with a score for every sememe."""
        c, known = self._parameters.c, self._annotations
        weights = np.hstack([(1 - shares) * by_vector.weights(c), shares * by_synonym.weights(c)])
        senses = np.hstack([by_vector.senses, by_synonym.senses])
        votes = weights > 0
        sememes, voters = known.sememes_of.take(known.of_sense[senses[votes]])
        rows, width = votes.nonzero()[0], len(known.sememes)
        scores = np.bincount((rows * width)[voters] + sememes, weights[votes][voters], len(weights) * width)
        return scores.reshape(len(weights), width)

    def _ranked(self, scores: Array) -> dict[str, float]:
        """One row's best sememes with their scores, highest first."""
        best = (scores > 0).nonzero()[0]
        best = best[(-scores[best]).argsort(kind="stable")[: max(self._context.options.top, _FEWEST_RANKED)]]
        return dict(zip(map(self._annotations.sememes.__getitem__, best.tolist()), scores[best].tolist(), strict=True))

    def _verdict(self, ranked: dict[str, float], evidence: Sequence[Evidence]) -> Verdict:
        best = max(ranked.values())
        least = self._parameters.cut * best
        chosen = {sememe: score / best for sememe, score in ranked.items() if score >= least}
        return Verdict(
            sememes=list(chosen),
            kdml=self._context.lexicon.fitter.fit(chosen),
            ranking=[RankedSememe(sememe, float(f"{score:.5g}")) for sememe, score in ranked.items()],
            evidence=evidence,
            warnings=self._search.warnings,
        )

    def _evidence(self, row: int, sources: Iterable[tuple[str, NearSenses, float]]) -> list[Evidence]:
        evidence, senses = [], self._context.lexicon.senses
        for name, near, share in sources:
            shown = near.senses[row][near.cosines[row] > 0][:_WORDS_SHOWN]
            if share and len(shown):
                evidence.append(Evidence(name, [senses[sense].words[0] for sense in shown], round(share, 4)))
        return evidence


class Spsw(Aspsw):
    """Synonyms and nearest vectors, in a fixed proportion."""

    def synonym_share(self, row: int, by_vector: NearSenses, by_synonym: NearSenses) -> float:
        return self._parameters.alpha


class Sps(Aspsw):
    """Synonyms alone."""

    def synonym_share(self, row: int, by_vector: NearSenses, by_synonym: NearSenses) -> float:
        return 1.0


class Spwe(Aspsw):
    """Nearest vectors alone."""

    kinds = ()

    def synonym_share(self, row: int, by_vector: NearSenses, by_synonym: NearSenses) -> float:
        return 0.0
