"""Step 6: whole answers, cut from the grown trees or taken from a neighbour, and what the last network sees of them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sfcw.lexicon import hownet_taxonomy
from sfcw.scorers.annotations import NO_PATH, Annotations, Keys, edge_key, path_key, shape_key
from sfcw.scorers.arrays import (
    Array,
    Ints,
    Ragged,
    find,
    has_any,
    maxima,
    pack,
    padded,
    pick,
    ranks,
    spans,
    top,
)
from sfcw.scorers.fusion.features import Features, NetworkInput, amount, odds, share
from sfcw.scorers.fusion.growth import Branches
from sfcw.scorers.fusion.neighbours import KEPT, Votes, bits
from sfcw.scorers.fusion.sememes import Chances
from sfcw.scorers.fusion.visible import VisibleAnnotations

_BRANCH_CUTS, _SEMEME_CUTS = (0.65, 0.48, 0.35, 0.22), (0.55, 0.38, 0.25)
"""A grown tree is cut at each of these chances, of its nodes and of their sememes, to make a candidate."""
_LARGEST_SET = 9
_BEST_FITTING, _BEST = 6, 3
"""How many neighbours' annotations are candidates: for fitting the likely sememes, and for their expected F1."""
_GRAIN = 256


class Candidates(NamedTuple):
    rows: Ints
    annotations: Ints
    """The annotation that each was taken from, or -1."""
    owners: Ints
    """For each node, its candidate. A candidate's nodes lie together, the root first."""
    labels: Ints
    paths: Keys
    branches: Ints
    """For each node that was grown, which of the branches it is."""

    def take(self, chosen: Ints) -> "Candidates":
        firsts = self.owners.searchsorted(chosen)
        nodes, owners = spans(firsts, self.owners.searchsorted(chosen, "right") - firsts)
        of_nodes = self.labels[nodes], self.paths[nodes], self.branches[nodes]
        return Candidates(self.rows[chosen], self.annotations[chosen], owners, *of_nodes)


class _HeldSememes(NamedTuple):
    """The distinct sememes of some candidates, end to end."""

    holders: Ints
    chances: Array
    sizes: Ints
    """For each candidate, how many it has."""
    masks: Array
    """For each candidate, a bit for each place of the shortlist whose sememe it has."""

    @classmethod
    def of(cls, candidates: Candidates, chances: Chances, known: Annotations) -> "_HeldSememes":
        rows, _, owners, labels, _, _ = candidates
        distinct = np.unique(pack(owners, labels), return_index=True)[1]
        distinct = distinct[labels[distinct] < len(known.sememes)]
        holders = owners[distinct]
        places = chances.places(rows[holders], labels[distinct])
        masks = np.zeros(len(rows), np.uint64)
        np.add.at(masks, holders[places >= 0], bits(places[places >= 0]))
        return cls(holders, chances.at(rows[holders], places), np.bincount(holders, minlength=len(rows)), masks)


def as_sets(chances: Chances) -> Branches:
    """Where no trees are grown, each likely sememe is a bare root."""
    rows, places = np.nonzero(chances.present[:, :_LARGEST_SET])
    labels, present, ones = chances.sememes[rows, places], chances.present[rows, places], np.ones(len(rows), np.intp)
    return Branches(rows, labels, path_key(NO_PATH, labels), ones, -ones, rows.searchsorted(rows), present)


def propose(votes: Votes, chances: Chances, branches: Branches, *, editing: bool = True) -> Candidates:
    """Each row's distinct candidates, in the order of the rows."""
    known, neighbours = votes.known, votes.neighbours
    has_shape = known.has_shape[neighbours.annotations] & (neighbours.annotations != known.empty)
    fitting = top(has_shape * (1 + votes.fits + 0.2 * neighbours.expected[:, :, 0]), _BEST_FITTING)
    places = np.concatenate([fitting, top(has_shape * (1 + neighbours.expected[:, :, 0]), _BEST)], axis=1)
    is_taken = pick(has_shape, places)
    taken = pick(neighbours.annotations, places)[is_taken]
    nodes, owners = known.nodes.labels.places(taken)

    cuts = _cut_trees(votes.visible, chances, branches) if known.grows_trees else _cut_sets(branches)
    cuts &= editing | ~has_any(is_taken)[branches.rows]
    cut, grown = cuts.nonzero()
    keys, grown_owners = np.unique(branches.roots[grown] * len(cuts) + cut, return_inverse=True)
    order = grown_owners.argsort(kind="stable")
    grown = grown[order]
    both = Candidates(
        np.concatenate([is_taken.nonzero()[0], branches.rows[keys // len(cuts)]]),
        np.concatenate([taken, np.full(len(keys), -1)]),
        np.concatenate([owners, len(taken) + grown_owners[order]]),
        np.concatenate([known.nodes.labels.items[nodes], branches.labels[grown]]),
        np.concatenate([known.paths[nodes], branches.paths[grown]]),
        np.concatenate([np.full(len(nodes), -1), grown]),
    )
    shapes = shape_key(both.owners, both.paths, len(both.rows))
    firsts = np.sort(np.unique(path_key(shapes, both.rows), return_index=True)[1])
    return both.take(firsts[both.rows[firsts].argsort(kind="stable")])


def _cut_sets(branches: Branches) -> Array:
    return np.asarray(np.arange(len(branches.rows)) - branches.roots <= np.arange(_LARGEST_SET)[:, None])


def _cut_trees(visible: VisibleAnnotations, chances: Chances, branches: Branches) -> Array:
    """Which nodes each threshold keeps: by their own chance, or by their sememe's, in its likeliest place."""
    known = visible.annotations
    is_root, is_sememe = branches.parents < 0, branches.labels < len(known.sememes)
    edges = visible.part(branches.rows, edge_key(branches.labels[branches.parents], branches.labels))
    fits = branches.chances + (is_root | (edges != known.no_part))
    is_best_place = ranks(branches.roots * len(known.labels) + branches.labels, fits) == 0
    of_sememes = chances.at(branches.rows, chances.places(branches.rows, branches.labels)) * is_best_place
    given_parent = branches.chances / branches.chances[branches.parents].clip(1e-6)
    strengths = np.array([branches.chances, np.where(is_sememe, of_sememes, given_parent > 0.5)])
    strengths[:, _weaker_siblings(known, branches)] = 0
    strengths[:, is_root] = 1
    for _ in range(branches.depths.max(initial=1) - 1):
        strengths[:, ~is_root] = np.minimum(strengths, strengths[:, branches.parents])[:, ~is_root]
    cuts = zip(strengths, (_BRANCH_CUTS, _SEMEME_CUTS), strict=True)
    return np.array([own >= cut for own, levels in cuts for cut in levels])


def _weaker_siblings(known: Annotations, branches: Branches) -> Ints:
    """Siblings such as `animal` and `fish` compete for one place. These are the nodes that lose."""
    likely = np.flatnonzero((branches.chances >= _BRANCH_CUTS[-1]) & (branches.parents >= 0))
    keys = pack(branches.parents[likely], branches.labels[likely])
    order = keys.argsort()
    ancestors, owners = _ancestors(known).take(branches.labels[likely])
    found = find(keys[order], pack(branches.parents[likely[owners]], ancestors))
    narrow, broad = likely[owners[found < len(keys)]], likely[order[found[found < len(keys)]]]
    return np.where(branches.chances[narrow] < 0.7 * branches.chances[broad], narrow, broad)


@lru_cache(4)
def _ancestors(known: Annotations) -> Ragged:
    lineages = (hownet_taxonomy().lineage(label)[1:] for label in known.labels)
    return Ragged.of([known.number_of[above] for above in line if above in known.number_of] for line in lineages)


def answer_input(votes: Votes, chances: Chances, branches: Branches, candidates: Candidates) -> NetworkInput:
    rows, _, owners, labels, paths, _ = candidates
    count, nodes = len(rows), np.bincount(owners)
    firsts = owners.searchsorted(np.arange(count))
    of_nodes, grown_size = _as_grown(candidates, branches, firsts)
    holders, own, sizes, masks = _HeldSememes.of(candidates, chances, votes.known)
    first_left_out = np.bitwise_count(masks & ~(masks + np.uint64(1))).clip(None, chances.sememes.shape[1] - 1)
    root_places, expected_size = chances.places(rows, labels[firsts]), chances.present.sum(axis=1)[rows]
    root_chances = chances.root[rows, root_places] * (root_places >= 0) * votes.known.grows_trees
    strict = 2 * np.bincount(owners, of_nodes, count) / (nodes + grown_size)
    estimates = {
        "set F1": 2 * np.bincount(holders, own, count) / (sizes + expected_size),
        "Strict": strict * root_chances,
        "root's chance": root_chances,
    }
    shapes = votes.visible.part(rows, shape_key(owners, paths, count))
    columns = {
        **estimates,
        **{f"{name} behind the best": 3 * (maxima(rows, e, votes.size)[rows] - e) for name, e in estimates.items()},
        "root's odds": odds(root_chances),
        "Strict given the root": strict,
        "weakest branch": 1 - maxima(owners, 1 - of_nodes, count),
        "weakest sememe": 1 - maxima(holders, 1 - own, count),
        "strongest sememe": maxima(holders, own, count),
        "strongest left out": chances.present[rows, first_left_out],
        "nodes": amount(nodes) * 3,
        "sememes": amount(sizes) * 3,
        "expected size": expected_size / 4,
        "sureness": (chances.present**2).sum(axis=1)[rows] / expected_size.clip(1e-6),
        "uses": amount(votes.visible.count_shaped(rows, shapes)[0]) * 2,
        "a neighbour's": candidates.annotations >= 0,
    }
    overlaps = _overlaps(votes, chances, rows, masks, sizes)
    items = Features.joined(Features.of_columns(columns), votes.for_parts(rows, shapes).features, overlaps)
    return NetworkInput(items, rows, votes.neighbours.overview)


def _as_grown(candidates: Candidates, branches: Branches, firsts: Ints) -> tuple[Array, Array]:
    """Each node's chance as a branch, and the expected size of the tree that was grown from each candidate's root.

    Both are 0 for what was never grown.
    """
    grown = path_key(branches.paths, branches.rows)
    order = grown.argsort()
    wanted = path_key(candidates.paths, candidates.rows[candidates.owners])
    found = np.append(order, -1)[find(grown[order], wanted)]
    sizes = np.bincount(branches.roots, branches.chances, len(grown))[branches.roots]
    return np.append(branches.chances, np.float32(0))[found], np.append(sizes, 0)[found[firsts]]


def _overlaps(votes: Votes, chances: Chances, rows: Ints, masks: Array, sizes: Ints) -> Features:
    """Each source's vote for the neighbours that hold all of a candidate's sememes, and by F1 for those with some."""
    is_there = padded(rows, np.ones(len(rows), bool), votes.size, False)
    masks, sizes = padded(rows, masks, votes.size, 0)[:, :, None], padded(rows, sizes, votes.size, 1)[:, :, None]
    shared = np.bitwise_count(masks & votes.masks(chances.sememes)[:, None]).astype(np.float32)
    f1s = 2 * shared / (sizes + votes.known.sizes[votes.neighbours.annotations][:, None]).astype(np.float32)
    weights = np.concatenate([votes.by_source.reshape(votes.size, KEPT, -1), np.stack(votes.pooled, axis=2)], axis=2)
    # Whole numbers, for an exact product.
    weights = np.rint(weights * _GRAIN)
    names = [*votes.sources, *(f"neighbours {number}" for number in range(len(votes.pooled)))]
    within = ((shared == sizes).astype(np.float32) @ weights)[is_there] / _GRAIN
    alike = (np.rint(f1s * _GRAIN) @ weights)[is_there] / _GRAIN**2
    return Features.joined(
        Features.of(names, share(within)).prefixed("within"), Features.of(names, alike).prefixed("F1")
    )
