"""Step 5: grows trees from the likeliest roots, a layer at a time.

Any likely sememe may take any place that it has held under the same parent elsewhere. That is how a neighbour's tree is
adapted: its `whole` or its country gives way to the one that this row's own evidence supports.
"""

from typing import NamedTuple

import numpy as np

from sfcw.scorers.annotations import NO_PATH, Keys, edge_key, path_key
from sfcw.scorers.arrays import Array, Ints, pick, ranks, top
from sfcw.scorers.fusion.features import Features, NetworkInput, amount, odds, share
from sfcw.scorers.fusion.neighbours import PartVotes, Votes
from sfcw.scorers.fusion.network import Network
from sfcw.scorers.fusion.sememes import FINALISTS, Chances
from sfcw.vectors.base import Floats

ROOTS = 3
_MIN_ROOT, _MIN_CHILD, _MIN_BRANCH = 0.06, 0.015, 0.2
"""The least chance of a root other than the best, of a sememe that is tried as a child, and of a node that grows."""
_LIKELY = 0.15
"""A sememe with this chance may hang even where it has never been seen."""
_DEEPEST, _WIDEST = 7, 12
_REFERENCES = ("~", "$", "?")


class Branches(NamedTuple):
    """Nodes that a batch's trees may have, parents before their children."""

    rows: Ints
    labels: Ints
    paths: Keys
    depths: Ints
    parents: Ints
    """Each node's parent among all the nodes, or -1."""
    roots: Ints
    """Each node's root among all the nodes."""
    chances: Floats
    """Each node's chance, given that its root is right."""

    def take(self, nodes: Ints) -> "Branches":
        return Branches._make(part[nodes] for part in self)


def grow(votes: Votes, chances: Chances, network: Network) -> Branches:
    places = top(chances.root, ROOTS)
    is_grown = pick(chances.root, places) >= np.array([1e-30, *[_MIN_ROOT] * (ROOTS - 1)])
    rows, labels = is_grown.nonzero()[0], pick(chances.sememes, places)[is_grown]
    tips, ones = np.arange(len(rows)), np.ones(len(rows), np.intp)
    nodes = Branches(rows, labels, path_key(NO_PATH, labels), ones, -ones, tips, ones.astype(np.float32))
    for _ in range(_DEEPEST - 1):
        if not len(tips):
            break
        children, inputs = branch_input(votes, chances, nodes, tips)
        children = children._replace(chances=children.chances * network(inputs)[:, 0])
        likely = np.flatnonzero((children.chances >= _MIN_BRANCH) & (children.labels < len(votes.known.sememes)))
        tips = len(nodes.rows) + likely[ranks(children.rows[likely], children.chances[likely]) < _WIDEST]
        nodes = Branches._make(np.concatenate([old, new]) for old, new in zip(nodes, children, strict=True))
    return nodes


class _Parents:
    """The nodes that are being grown, and what is known of each."""

    def __init__(self, votes: Votes, chances: Chances, nodes: Branches, tips: Ints) -> None:
        self.nodes = own = nodes.take(tips)
        path = votes.visible.part(own.rows, own.paths)
        self.by_path, self.by_label = votes.for_parts(own.rows, path), votes.for_parts(own.rows, own.labels)
        self.uses = votes.visible.count_shaped(own.rows, path)[0]
        self.label_uses = votes.visible.count_shaped(own.rows, own.labels)[0]
        self.chances = chances.at(own.rows, chances.places(own.rows, own.labels))
        root_places = chances.places(own.rows, nodes.labels[own.roots])
        columns = {
            "depth": own.depths / 3,
            "is the root": own.depths == 1,
            "chance": self.chances,
            "root's chance": chances.root[own.rows, root_places] * (root_places >= 0),
            "uses": amount(self.uses),
            "label's uses": amount(self.label_uses),
            "expected size": chances.present.sum(axis=1)[own.rows] / 4,
        }
        self.features = Features.joined(self.by_path.features, Features.of_columns(columns)).prefixed("parent")


class _Offers(NamedTuple):
    """Labels that may hang under the parents."""

    groups: Ints
    """Each one's parent."""
    places: Ints
    """Among its row's finalists, which the references follow."""
    labels: Ints
    chances: Floats
    edges: Ints
    edge_uses: Array

    @classmethod
    def under(cls, parents: Branches, votes: Votes, chances: Chances) -> "_Offers":
        known, visible, count = votes.known, votes.visible, len(parents.rows)
        references = np.broadcast_to([known.number_of[label] for label in _REFERENCES], (count, len(_REFERENCES)))
        labels = np.concatenate([chances.sememes[parents.rows, :FINALISTS], references], axis=1)
        likely = np.pad(chances.present[parents.rows, :FINALISTS], ((0, 0), (0, len(_REFERENCES))))
        groups, places = np.nonzero((likely >= _MIN_CHILD) | (np.arange(labels.shape[1]) >= FINALISTS))
        labels, likely = labels[groups, places], likely[groups, places]
        edges = visible.part(parents.rows[groups], edge_key(parents.labels[groups], labels))
        edge_uses = visible.count_shaped(parents.rows[groups], edges)[0]
        kept = (edge_uses > 0) | (likely >= _LIKELY)
        return cls._make(part[kept] for part in (groups, places, labels, likely, edges, edge_uses))


def branch_input(votes: Votes, chances: Chances, nodes: Branches, tips: Ints) -> tuple[Branches, NetworkInput]:
    """The children worth scoring under these nodes, with their parents' chances."""
    parents = _Parents(votes, chances, nodes, tips)
    offers = _Offers.under(parents.nodes, votes, chances)
    groups, places, labels, likely, _, _ = offers
    above = parents.nodes.take(groups)
    rows, paths = above.rows, path_key(above.paths, labels)
    path = votes.visible.part(rows, paths)
    by_path = votes.for_parts(rows, path)
    columns = {
        "odds": odds(likely) * (places < FINALISTS),
        "chance": likely,
        "chance beside the parent's": likely / (parents.chances[groups] + 0.05) / 2,
        "chance as the root": share(chances.root[rows, places] * (places < FINALISTS)),
        "repeats its parent": labels == above.labels,
        "repeats the root": labels == nodes.labels[above.roots],
        "repeats its grandparent": (above.parents >= 0) & (labels == nodes.labels[above.parents]),
        **{f"is {label}": places == FINALISTS + place for place, label in enumerate(_REFERENCES)},
        **_vote_ratios(votes, parents, offers, rows, by_path),
        **_use_counts(votes, parents, offers, rows, path),
    }
    shared = Features.joined(parents.features, votes.neighbours.overview.take(parents.nodes.rows))
    children = Branches(rows, labels, paths, above.depths + 1, tips[groups], above.roots, above.chances)
    return children, NetworkInput(Features.joined(by_path.features, Features.of_columns(columns)), groups, shared)


def _vote_ratios(votes: Votes, parents: _Parents, offers: _Offers, rows: Ints, by_path: PartVotes) -> dict[str, Array]:
    """Of the neighbours that have the parent or the label, the share that have the child's path or edge."""
    of_label, of_edge = votes.for_parts(rows, offers.labels).pooled, votes.for_parts(rows, offers.edges).pooled
    ratios = {
        "given the parent": by_path.pooled / (parents.by_path.pooled[offers.groups] + 0.003),
        "given the label": by_path.pooled / (of_label + 0.003),
        "as an edge, given the parent": of_edge / (parents.by_label.pooled[offers.groups] + 0.003),
        "as an edge, given the label": of_edge / (of_label + 0.003),
    }
    return {f"vote {n} {name}": share(own[:, n]) for name, own in ratios.items() for n in range(own.shape[1])}


def _use_counts(votes: Votes, parents: _Parents, offers: _Offers, rows: Ints, path: Ints) -> dict[str, Array]:
    """How often the whole lexicon has each child's path, edge and label."""
    uses, edge_uses = votes.visible.count_shaped(rows, path)[0], offers.edge_uses
    label_uses = votes.visible.count_shaped(rows, offers.labels)[0]
    return {
        "uses": amount(uses) * 2,
        "edge's uses": amount(edge_uses) * 2,
        "label's uses": amount(label_uses),
        "uses given the parent": share(uses / (parents.uses[offers.groups] + 1)),
        "uses given the label": share(uses / (label_uses + 1)),
        "edge's uses given the parent": share(edge_uses / (parents.label_uses[offers.groups] + 1)),
        "edge's uses given the label": share(edge_uses / (label_uses + 1)),
    }
