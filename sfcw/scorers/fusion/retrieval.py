"""Step 1: collects all the evidence on a batch, as the annotations that each row may resemble."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sfcw.scorers.arrays import Array, Ints, maxima, pack, unpack
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.evidence.base import EvidenceGroup
from sfcw.scorers.fusion.features import Features, NetworkInput, amount, share
from sfcw.scorers.fusion.visible import VisibleAnnotations
from sfcw.scorers.search.comparison import MEANING, OVERALL

VOTE, SIMILARITY = "vote of ", "similarity by "

_AGREEMENT_AS_CLOSENESS = 0.5
_SCORES_SHARE = 0.1
"""Scales the sum of a sememe's direct scores into the range of a feature."""


class SenseVotes(NamedTuple):
    """All sources' votes end to end, for the senses that each row may see. `Vote` explains the fields."""

    source_names: Sequence[str]
    names_places: Array
    """For each source, its `EvidenceGroup.names_places`."""
    sources: Ints
    rows: Ints
    senses: Ints
    voters: Ints
    priors: Array
    weights: Array
    sharpness: Array
    of_meaning: Array

    @classmethod
    def collect(cls, batch: Batch, evidence: Sequence[EvidenceGroup]) -> "SenseVotes":
        found = [(vote, group.names_places) for group in evidence for vote in group.votes(batch)]
        votes, names_places = [vote for vote, _ in found], np.array([places for _, places in found], bool)
        sources = np.arange(len(votes)).repeat([len(vote.rows) for vote in votes])
        parts = ([np.full(len(vote.rows), getattr(vote, name)) for vote in votes] for name in cls._fields[3:])
        rows, senses, voters, *others = (np.concatenate([np.empty(0, np.intp), *part]) for part in parts)
        # Each source numbers its voters from 0.
        voters += np.cumsum([0, *(vote.voters.max(initial=0) + 1 for vote in votes)])[sources]
        kept = batch.visible.has_sense(rows, senses)
        visible = (part[kept] for part in (sources, rows, senses, voters, *others))
        return cls([vote.source for vote in votes], names_places, *visible)

    def shared_out(self, batch: Batch, similarities: Array) -> Array:
        """Splits each voter's weight among its senses, by a softmax of their similarity to the row."""
        similarity = np.where(self.of_meaning, similarities[:, MEANING], similarities[:, OVERALL])
        shares = np.exp(self.sharpness * batch.closeness(self.rows, self.senses, similarity)) * self.priors
        return np.asarray(shares / np.bincount(self.voters, shares)[self.voters] * self.weights)


class Retrieved(NamedTuple):
    neighbours: NetworkInput
    """Each row's annotations, with what the row is like as their shared features."""
    annotations: Ints
    scores: dict[str, Array]
    """The scores that evidence gave to sememes directly."""
    visible: VisibleAnnotations
    sense_votes: SenseVotes


class _Voted:
    """What the votes are for. A *pair* is a row and a sense; a *neighbour* is a row and an annotation."""

    def __init__(self, batch: Batch, votes: SenseVotes) -> None:
        pairs, self.pair_of_vote = np.unique(pack(votes.rows, votes.senses), return_inverse=True)
        rows, senses = unpack(pairs)
        self.is_own_language = is_own = senses < batch.data.annotations.own_senses
        self.is_own_pos = ~batch.differs_in_pos(rows, senses)
        self.similarities = np.zeros((len(pairs), len(batch.comparison.measures)), np.float32)
        self.similarities[is_own] = batch.comparison.similarities(rows[is_own], senses[is_own])
        keys, self.of_pair = np.unique(pack(rows, batch.visible.annotation_of(rows, senses)), return_inverse=True)
        self.rows, self.annotations = unpack(keys)
        self.of_vote = self.of_pair[self.pair_of_vote]
        by_measure = zip(batch.comparison.measures, self.similarities.T, strict=True)
        self.closest = {name: maxima(self.of_pair, own, len(keys)) for name, own in by_measure}


def retrieve(batch: Batch, evidence: Sequence[EvidenceGroup]) -> Retrieved:
    votes = SenseVotes.collect(batch, evidence)
    scores = {name: own for group in evidence for name, own in group.scores(batch).items()}
    voted = _Voted(batch, votes)
    first = votes.shared_out(batch, voted.similarities[voted.pair_of_vote, :2]).clip(0)
    support, for_meaning = (np.bincount(voted.of_vote, first * own, len(voted.rows)) for own in (1, votes.of_meaning))
    agreements, spelling_agrees = _agreements(batch, voted, support, for_meaning, scores)
    # The other language's senses cannot be compared with the row, so they go by how they agree with the first votes.
    agreeing = np.column_stack([agreements["F1"], agreements["meaning's F1"]])[voted.of_pair] * _AGREEMENT_AS_CLOSENESS
    similarities = np.where(voted.is_own_language[:, None], voted.similarities[:, :2], agreeing)[voted.pair_of_vote]
    votes = votes._replace(weights=votes.shared_out(batch, similarities))
    features = _neighbour_features(batch, votes, voted, support, agreements)
    overview = _row_features(batch, votes, voted, similarities[:, OVERALL], spelling_agrees)
    return Retrieved(NetworkInput(features, voted.rows, overview), voted.annotations, scores, batch.visible, votes)


def _neighbour_features(
    batch: Batch, votes: SenseVotes, voted: _Voted, support: Array, agreements: dict[str, Array]
) -> Features:
    known, overall, shape = batch.data.annotations, voted.closest["overall"], (len(voted.rows), len(votes.source_names))
    by_source = np.bincount(voted.of_vote * shape[1] + votes.sources, votes.weights, shape[0] * shape[1])
    of_sources = Features.of([VOTE + name for name in votes.source_names], share(by_source.astype("f4")).reshape(shape))
    columns = {
        **{f"{SIMILARITY}{name}": 1.5 * own for name, own in voted.closest.items()},
        **{f"agreement by {name}": own for name, own in agreements.items()},
        "behind the closest": 2 * (maxima(voted.rows, overall, batch.size)[voted.rows] - overall),
        "support": amount(20 * support),
        "senses": amount(np.bincount(voted.of_pair)),
        "size": amount(known.sizes[voted.annotations]) * 2,
        "tree": known.is_tree[voted.annotations],
        "own language": np.bincount(voted.of_pair, voted.is_own_language) > 0,
        "own part of speech": np.bincount(voted.of_pair, voted.is_own_pos) > 0,
    }
    return Features.joined(of_sources, Features.of_columns(columns))


def _row_features(batch: Batch, votes: SenseVotes, voted: _Voted, overall: Array, spelling_agrees: Array) -> Features:
    """A source's strength is the similarity of its closest sense, and is 0 only if it has none."""
    count = len(votes.source_names)
    strengths = maxima(votes.rows * count + votes.sources, overall.clip(0) + 0.1, batch.size * count)
    of_sources = Features.of(votes.source_names, strengths.reshape(batch.size, count)).prefixed("strength")
    columns = {f"best {name}": 1.5 * maxima(voted.rows, own, batch.size) for name, own in voted.closest.items()}
    columns["spelling agrees with meaning"] = spelling_agrees
    return Features.joined(batch.overview(), of_sources, Features.of_columns(columns))


def _agreements(
    batch: Batch, voted: _Voted, support: Array, for_meaning: Array, scores: dict[str, Array]
) -> tuple[dict[str, Array], Array]:
    """How well each neighbour agrees with a first guess at its row's sememes: one from all the votes, and one from the
    votes of meaning alone. Also, for each row, how well the other votes agree with the latter."""
    known, rows, annotations = batch.data.annotations, voted.rows, voted.annotations
    width, sizes = len(known.sememes), known.sizes[annotations]
    sememes, owners = known.sememes_of.take(annotations)
    cells = rows[owners] * width + sememes
    direct = sum((own.take(cells) for own in scores.values()), np.zeros(len(cells), np.float32)) * _SCORES_SHARE
    best_score = maxima(owners, share(direct), len(rows))
    agreements = {"scores": np.bincount(owners, share(direct), len(rows)) / sizes, "the best score": best_score}
    for side, votes in (("", support), ("meaning's ", for_meaning)):
        shares = votes / np.bincount(rows, votes).clip(1e-6)[rows]
        guess = np.bincount(cells, shares[owners], batch.size * width)[cells]
        beside_the_best = share(guess / maxima(rows[owners], guess, batch.size).clip(1e-6)[rows[owners]])
        expected_size = np.bincount(rows, shares * sizes)[rows]
        agreements |= {
            f"{side}F1": share(2 * np.bincount(owners, guess, len(rows)) / (sizes + expected_size)),
            f"{side}votes": np.bincount(owners, beside_the_best, len(rows)) / sizes,
            f"{side}least vote": 1 - maxima(owners, 1 - beside_the_best, len(rows)),
            f"{side}most votes": maxima(owners, beside_the_best, len(rows)),
        }
    rest = (support - for_meaning).clip(0)
    agreeing = np.bincount(rows, rest * agreements["meaning's votes"], batch.size)
    return agreements, agreeing / np.bincount(rows, rest, batch.size).clip(1e-6)
