"""Step 5: grows trees from the likeliest roots, a layer at a time.

Any likely sememe may take any place that it has held under the same parent elsewhere. That is how a neighbour's tree is
adapted: its `whole` or its country gives way to the one that this row's own evidence supports.
"""

from typing import NamedTuple

import numpy as np

from sfcw.scorers.annotations import NO_PATH, Keys, edge_key, path_key
from sfcw.scorers.arrays import Ints, pick, ranks, top
from sfcw.scorers.fusion.features import Features, NetworkInput, amount, odds, share
from sfcw.scorers.fusion.neighbours import Votes
from sfcw.scorers.fusion.network import Network
from sfcw.scorers.fusion.sememes import FINALISTS, Chances
from sfcw.vectors.base import Floats

ROOTS = 3
_MIN_ROOT, _MIN_CHILD, _MIN_BRANCH = 0.06, 0.015, 0.2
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
    """Given the root."""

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


def branch_input(votes: Votes, chances: Chances, nodes: Branches, tips: Ints) -> tuple[Branches, NetworkInput]:
    """The children worth scoring under these nodes, with their parents' chances."""
    known, visible, parents = votes.known, votes.visible, nodes.take(tips)
    references = np.broadcast_to([known.number_of[label] for label in _REFERENCES], (len(tips), len(_REFERENCES)))
    labels = np.concatenate([chances.sememes[parents.rows, :FINALISTS], references], axis=1)
    likely = np.pad(chances.present[parents.rows, :FINALISTS], ((0, 0), (0, len(_REFERENCES))))
    groups, places = np.nonzero((likely >= _MIN_CHILD) | (np.arange(labels.shape[1]) >= FINALISTS))
    edges = visible.part(parents.rows[groups], edge_key(parents.labels[groups], labels[groups, places]))
    edge_uses = visible.count_shaped(parents.rows[groups], edges)[0]
    kept = (edge_uses > 0) | (likely[groups, places] >= _LIKELY)
    groups, places, edges, edge_uses = groups[kept], places[kept], edges[kept], edge_uses[kept]
    above, labels, likely = parents.take(groups), labels[groups, places], likely[groups, places]
    rows, paths = above.rows, path_key(above.paths, labels)

    path, parent_path = visible.part(rows, paths), visible.part(parents.rows, parents.paths)
    by_path, by_parent = votes.for_parts(rows, path), votes.for_parts(parents.rows, parent_path)
    of_label, of_edge = votes.for_parts(rows, labels).pooled, votes.for_parts(rows, edges).pooled
    of_parents_label = votes.for_parts(parents.rows, parents.labels).pooled[groups]
    uses, label_uses = visible.count_shaped(rows, path)[0], visible.count_shaped(rows, labels)[0]
    parent_uses, parent_label_uses = (visible.count_shaped(parents.rows, p)[0] for p in (parent_path, parents.labels))
    parent_chances = chances.at(parents.rows, chances.places(parents.rows, parents.labels))
    root_labels, root_places = nodes.labels[above.roots], chances.places(parents.rows, nodes.labels[parents.roots])
    ratios = {
        "given the parent": by_path.pooled / (by_parent.pooled[groups] + 0.003),
        "given the label": by_path.pooled / (of_label + 0.003),
        "as an edge, given the parent": of_edge / (of_parents_label + 0.003),
        "as an edge, given the label": of_edge / (of_label + 0.003),
    }
    columns = {
        "odds": odds(likely) * (places < FINALISTS),
        "chance": likely,
        "chance beside the parent's": likely / (parent_chances[groups] + 0.05) / 2,
        "chance as the root": share(chances.root[rows, places] * (places < FINALISTS)),
        "repeats its parent": labels == above.labels,
        "repeats the root": labels == root_labels,
        "repeats its grandparent": (above.parents >= 0) & (labels == nodes.labels[above.parents]),
        **{f"is {label}": places == FINALISTS + place for place, label in enumerate(_REFERENCES)},
        **{f"vote {n} {name}": share(own[:, n]) for name, own in ratios.items() for n in range(own.shape[1])},
        "uses": amount(uses) * 2,
        "edge's uses": amount(edge_uses) * 2,
        "label's uses": amount(label_uses),
        "uses given the parent": share(uses / (parent_uses[groups] + 1)),
        "uses given the label": share(uses / (label_uses + 1)),
        "edge's uses given the parent": share(edge_uses / (parent_label_uses[groups] + 1)),
        "edge's uses given the label": share(edge_uses / (label_uses + 1)),
    }
    of_parent = {
        "depth": parents.depths / 3,
        "is the root": parents.depths == 1,
        "chance": parent_chances,
        "root's chance": chances.root[parents.rows, root_places] * (root_places >= 0),
        "uses": amount(parent_uses),
        "label's uses": amount(parent_label_uses),
        "expected size": chances.present.sum(axis=1)[parents.rows] / 4,
    }
    parent = Features.joined(by_parent.features, Features.of_columns(of_parent)).prefixed("parent")
    shared = Features.joined(parent, votes.neighbours.overview.take(parents.rows))
    children = Branches(rows, labels, paths, above.depths + 1, tips[groups], above.roots, above.chances)
    return children, NetworkInput(Features.joined(by_path.features, Features.of_columns(columns)), groups, shared)
