"""Step 1: collects all the evidence on a batch, as the annotations that each row may resemble."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sfcw.scorers.arrays import Array, Ints, maxima, pack, unpack
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote
from sfcw.scorers.fusion.features import Features, NetworkInput, amount, share
from sfcw.scorers.fusion.visible import VisibleAnnotations
from sfcw.scorers.search.comparison import MEANING, OVERALL

VOTE, SIMILARITY = "vote of ", "similarity by "

_AGREEMENT_AS_CLOSENESS = 0.5
_SCORES_SHARE = 0.1
"""Sememes' own scores, beside the votes for senses, in the first guess at a row's sememes."""


class SenseVotes(NamedTuple):
    """Each source's vote for each sense, for explaining."""

    source_names: Sequence[str]
    names_places: Array
    """For each source."""
    sources: Ints
    rows: Ints
    senses: Ints
    weights: Array


class Retrieved(NamedTuple):
    neighbours: NetworkInput
    """Each row's annotations, with what the row is like as their shared features."""
    annotations: Ints
    scores: dict[str, Array]
    """Those that evidence gave to sememes directly."""
    visible: VisibleAnnotations
    sense_votes: SenseVotes


def retrieve(batch: Batch, evidence: Sequence[EvidenceGroup]) -> Retrieved:
    known, comparison = batch.data.annotations, batch.comparison
    cast_by = [(vote, group) for group in evidence for vote in group.votes(batch)]
    votes = [vote for vote, _ in cast_by]
    scores = {name: own for group in evidence for name, own in group.scores(batch).items()}
    sources, rows, senses, voters, priors, weights = _visible(batch, votes)
    sharpness = np.array([vote.sharpness for vote in votes])[sources]
    of_meaning = np.array([vote.of_meaning for vote in votes], bool)[sources]

    pairs, pair_of = np.unique(pack(rows, senses), return_inverse=True)
    pair_rows, pair_senses = unpack(pairs)
    is_own = pair_senses < known.own_senses
    similarities = np.zeros((len(pairs), len(comparison.measures)), np.float32)
    similarities[is_own] = comparison.similarities(pair_rows[is_own], pair_senses[is_own])
    cells, cell_of = np.unique(
        pack(pair_rows, batch.visible.annotation_of(pair_rows, pair_senses)), return_inverse=True
    )
    cell_rows, annotations = unpack(cells)

    def shared_out(overall: Array, meaning: Array) -> Array:
        closeness = batch.closeness(rows, senses, np.where(of_meaning, meaning[pair_of], overall[pair_of]))
        claims = np.exp(sharpness * closeness) * priors
        return np.asarray(claims / np.bincount(voters, claims)[voters] * weights)

    # The other language's senses cannot be compared with the row, so they go by how they agree with the votes.
    first_cast = shared_out(similarities[:, OVERALL], similarities[:, MEANING]).clip(0)
    support, for_meaning = (np.bincount(cell_of[pair_of], first_cast * own, len(cells)) for own in (1, of_meaning))
    agreements, sides_agree = _agreements(batch, cell_rows, annotations, support, for_meaning, scores)
    cast = shared_out(
        *(
            np.where(is_own, similarities[:, measure], _AGREEMENT_AS_CLOSENESS * agreements[name][cell_of])
            for measure, name in ((OVERALL, "F1"), (MEANING, "meaning's F1"))
        )
    )

    by_source = np.bincount(cell_of[pair_of] * len(votes) + sources, cast, len(cells) * len(votes))
    closest = {
        name: maxima(cell_of, own, len(cells)) for name, own in zip(comparison.measures, similarities.T, strict=True)
    }
    best = maxima(cell_rows, closest["overall"], batch.size)
    columns = {
        **{f"{SIMILARITY}{name}": 1.5 * own for name, own in closest.items()},
        **{f"agreement by {name}": own for name, own in agreements.items()},
        "behind the closest": 2 * (best[cell_rows] - closest["overall"]),
        "support": amount(20 * support),
        "senses": amount(np.bincount(cell_of)),
        "size": amount(known.sizes[annotations]) * 2,
        "tree": known.is_tree[annotations],
        "own language": np.bincount(cell_of, is_own) > 0,
        "own part of speech": np.bincount(cell_of, ~batch.differs_in_pos(pair_rows, pair_senses)) > 0,
    }
    names = [vote.source for vote in votes]
    tallied = share(by_source.astype(np.float32)).reshape(len(cells), len(votes))
    items = Features.concatenate(
        Features.of([f"{VOTE}{name}" for name in names], tallied), Features.of_columns(columns)
    )

    nearness = np.where(is_own, similarities[:, OVERALL].clip(0), agreements["F1"][cell_of] / 2)[pair_of] + 0.1
    strengths = maxima(rows * len(votes) + sources, nearness, batch.size * len(votes)).reshape(batch.size, len(votes))
    highest = {f"best {name}": 1.5 * maxima(cell_rows, own, batch.size) for name, own in closest.items()}
    highest["spelling agrees with meaning"] = sides_agree
    overview = Features.concatenate(
        batch.overview(), Features.of(names, strengths).prefixed("strength"), Features.of_columns(highest)
    )
    return Retrieved(
        NetworkInput(items, cell_rows, overview),
        annotations,
        scores,
        batch.visible,
        SenseVotes(names, np.array([group.names_places for _, group in cast_by], bool), sources, rows, senses, cast),
    )


def _visible(batch: Batch, votes: Sequence[Vote]) -> tuple[Ints, Ints, Ints, Ints, Array, Array]:
    """The votes end to end, with each voter numbered apart, and without the senses that a row must not use."""
    lengths = [len(vote.rows) for vote in votes]
    firsts = np.cumsum([0, *(vote.voters.max(initial=0) + 1 for vote in votes)])
    sources = np.arange(len(votes)).repeat(lengths)
    rows, senses, voters, priors, weights = (
        np.concatenate(
            [np.empty(0, np.intp), *(np.broadcast_to(getattr(vote, part), len(vote.rows)) for vote in votes)]
        )
        for part in ("rows", "senses", "voters", "priors", "weights")
    )
    kept = batch.visible.has_sense(rows, senses)
    return sources[kept], rows[kept], senses[kept], (voters + firsts[sources])[kept], priors[kept], weights[kept]


def _agreements(
    batch: Batch, rows: Ints, annotations: Ints, support: Array, for_meaning: Array, scores: dict[str, Array]
) -> tuple[dict[str, Array], Array]:
    """How each annotation agrees with a first guess at its row's sememes, in which every source has an equal say, and
    with the definition's guess alone. And for each row, how that agrees with the rest of the evidence."""
    known = batch.data.annotations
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
