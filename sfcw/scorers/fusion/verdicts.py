"""Turns the networks' outputs into each row's verdict: its best tree, alternatives, ranking and evidence."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sfcw.prediction import Alternative, Central, Evidence, RankedSememe
from sfcw.scorers.annotations import edge_key
from sfcw.scorers.arrays import Array, Ints, Ragged, flattened, has_any, owners_of, padded, pick, top
from sfcw.scorers.base import Verdict
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.candidates import Candidates
from sfcw.scorers.fusion.growth import Branches
from sfcw.scorers.fusion.neighbours import Votes
from sfcw.scorers.fusion.places import with_own_places
from sfcw.scorers.fusion.retrieval import SenseVotes
from sfcw.scorers.fusion.sememes import Chances
from sfcw.sememes import Node
from sfcw.vectors.base import Floats

_STRICT_SHARE = 0.6
"""The weight of expected Strict in ranking candidates. The rest goes to expected set F1, which is the confidence."""
_ALTERNATIVES = 7
_SOURCES_SHOWN, _WORDS_SHOWN = 6, 4
_UNKNOWN_ROLE = "RelateTo"


class SememeOutputs(NamedTuple):
    """Of the steps that come before any tree."""

    sense_votes: SenseVotes
    votes: Votes
    chances: Chances
    runners_up: Ints


class TreeOutputs(NamedTuple):
    branches: Branches
    candidates: Candidates
    qualities: Floats
    """Each candidate's expected Strict and set F1."""


def best_first(rows: Ints, qualities: Floats, size: int, count: int) -> Ints:
    """Each row's best candidates, padded with -1."""
    scores = _STRICT_SHARE * qualities[:, 0] + (1 - _STRICT_SHARE) * qualities[:, 1]
    return pick(padded(rows, np.arange(len(rows)), size, -1, count), top(padded(rows, scores, size, -1, count), count))


def verdicts(batch: Batch, found: SememeOutputs, trees: TreeOutputs, *, explain: bool) -> Iterator[Verdict | None]:
    known, options = found.votes.known, batch.data.context.options
    best = best_first(trees.candidates.rows, trees.qualities, batch.size, 1 + _ALTERNATIVES * known.grows_trees)
    best[~batch.has_evidence()] = -1
    shown = trees.candidates.take(best[best >= 0])
    confidences = np.minimum.accumulate(np.append(trees.qualities[:, 1], 0)[best], axis=1).astype(float).round(4)
    kdmls = _kdmls(shown, found.votes, trees.branches) if known.grows_trees else [None] * len(shown.rows)
    bounds = shown.rows.searchsorted(np.arange(batch.size + 1))
    labels = _sememes_by_row(shown.take(bounds[:-1][best[:, 0] >= 0]), batch)
    in_answer = np.zeros((batch.size, len(known.sememes)), bool)
    in_answer[labels.owners, labels.items] = True
    centrals, rankings = _centrals(batch, in_answer), rankings_of(found, options.top)
    for row, (first, end) in enumerate(pairwise(bounds.tolist())):
        if first == end:
            yield None
            continue
        sememes = dict.fromkeys(labels.items[labels.starts[row] : labels.starts[row + 1]].tolist())
        own = with_own_places(kdmls[first:end], batch, found.sense_votes, row)
        (kdml, confidence), *others = _distinct(own, confidences[row].tolist()).items()
        yield Verdict(
            sememes=[name for name in map(known.sememes.__getitem__, sememes) if not kdml or name in kdml],
            kdml=kdml,
            ranking=rankings[row],
            confidence=confidence,
            central=centrals[row],
            alternatives=[Alternative(*other) for other in others],
            evidence=_evidence(batch, found.sense_votes, row, in_answer) if explain else (),
            warnings=batch.data.search.warnings,
            neighbours=batch.closest[row] if batch.cases[row].to_review else (),
        )


def _sememes_by_row(answers: Candidates, batch: Batch) -> Ragged:
    is_sememe = answers.labels < len(batch.data.annotations.sememes)
    return Ragged.grouped(answers.rows[answers.owners[is_sememe]], answers.labels[is_sememe], batch.size)


def _distinct(kdmls: Sequence[str | None], confidences: Sequence[float]) -> dict[Any, float]:
    """Trees may have become equal by losing their places. Each keeps the confidence of its first."""
    trees: dict[str | None, float] = {}
    for kdml, confidence in zip(kdmls, confidences, strict=False):
        trees.setdefault(kdml, confidence)
    return trees


def _kdmls(shown: Candidates, votes: Votes, branches: Branches) -> list[str | None]:
    """Each edge of a grown tree takes its role from the best tree with the same path, or else with the same edge."""
    known, visible = votes.known, votes.visible
    grown = np.unique(shown.branches[shown.branches >= 0])
    grown = grown[branches.parents[grown] >= 0]
    rows, parents, labels = branches.rows[grown], branches.parents[grown], branches.labels[grown]
    above = branches.labels[parents]
    paths, edges = visible.part(rows, branches.paths[grown]), visible.part(rows, edge_key(above, labels))
    holders = votes.best_holder(rows, np.where(paths == known.no_part, edges, paths))
    # A new edge takes the role that its child has under any other parent.
    holders = np.where(holders == known.empty, visible.commonest_with_child(rows, labels), holders)
    leaves: dict[int, tuple[int, Node]] = {}
    for node, parent, holder, upper, lower in np.column_stack([grown, parents, holders, above, labels]).tolist():
        label, held = known.labels[lower], known.edges(holder)
        elsewhere = (child for child in held.values() if child.label == label)
        leaves[node] = parent, held.get((known.labels[upper], label)) or next(elsewhere, Node(label, _UNKNOWN_ROLE))

    def tree(nodes: list[int]) -> Node:
        below: dict[int, list[Node]] = {node: [] for node in nodes}
        for node in reversed(nodes[1:]):
            parent, like = leaves[node]
            below[parent].append(Node(like.label, like.role, _in_order(below[node]), like.quoted and not below[node]))
        return Node(known.labels[branches.labels[nodes[0]]], None, _in_order(below[nodes[0]]))

    nodes, bounds = shown.branches.tolist(), shown.owners.searchsorted(np.arange(len(shown.rows) + 1)).tolist()
    return [
        known.kdml(annotation) if annotation >= 0 else str(tree(nodes[first:end]))
        for annotation, (first, end) in zip(shown.annotations.tolist(), pairwise(bounds), strict=True)
    ]


def _in_order(children: list[Node]) -> tuple[Node, ...]:
    """HowNet lists roles in alphabetical order, and children with no role last."""
    return tuple(sorted(children, key=lambda child: (child.role is None, child.role or "", child.label)))


def rankings_of(found: SememeOutputs, length: int) -> list[list[RankedSememe]]:
    names, chances = found.votes.known.sememes, found.chances
    sememes = np.concatenate([chances.sememes, found.runners_up], axis=1)[:, :length]
    scores = np.pad(chances.present, ((0, 0), (0, found.runners_up.shape[1])))[:, :length].astype(float).round(4)
    return [
        [RankedSememe(names[sememe], score) for sememe, score in zip(*row, strict=True) if sememe < len(names)]
        for row in zip(sememes.tolist(), scores.tolist(), strict=True)
    ]


def _agreements(batch: Batch, in_answer: Array, rows: Ints, senses: Ints) -> Array:
    """The F1 of each sense against its row's answer."""
    known = batch.data.annotations
    sememes, owners = known.sememes_of.take(known.of_sense[senses])
    shared = np.bincount(owners, in_answer[rows[owners], sememes], len(senses))
    return np.asarray(2 * shared / (known.sizes[known.of_sense[senses]] + in_answer.sum(axis=1)[rows]))


def _centrals(batch: Batch, in_answer: Array) -> list[Central | None]:
    """The word of each row's fields that agrees most with the answer. Of a compound's equal parts, the head."""
    members = [
        [m for field in fields for m in (field.members[::-1] if field.kind == "character" else field.members[:8])]
        for fields in zip(*batch.fields.values(), strict=True)
    ]
    listed = [member for own in members for member in own]
    senses, owners = flattened([member.senses for member in listed])
    rows = owners_of(members)[owners]
    agreements = padded(rows, _agreements(batch, in_answer, rows, senses), batch.size, 0, 1)
    best = pick(padded(rows, owners, batch.size, -1, 1), agreements.argmax(axis=1)[:, None])[:, 0]
    return [
        Central(listed[member].word, listed[member].kind) if agrees else None
        for member, agrees in zip(best.tolist(), has_any(agreements).tolist(), strict=True)
    ]


def _evidence(batch: Batch, votes: SenseVotes, row: int, in_answer: Array) -> list[Evidence]:
    own = np.flatnonzero((votes.rows == row) & (votes.weights > 0))
    sources, senses, weights = votes.sources[own], votes.senses[own], votes.weights[own]
    backing = weights * _agreements(batch, in_answer, votes.rows[own], senses)
    supports = np.bincount(sources, backing) / np.bincount(sources, weights).clip(1e-9)
    found = []
    for source in np.argsort(-supports, kind="stable")[: min(_SOURCES_SHOWN, np.count_nonzero(supports))].tolist():
        backers = np.flatnonzero((sources == source) & (backing > 0))
        best = senses[backers[np.argsort(-backing[backers], kind="stable")[: 2 * _WORDS_SHOWN]]]
        words = list(dict.fromkeys(map(batch.data.annotations.word, best.tolist())))
        found.append(Evidence(votes.source_names[source], words[:_WORDS_SHOWN], round(float(supports[source]), 4)))
    return found
