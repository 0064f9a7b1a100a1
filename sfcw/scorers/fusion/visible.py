"""The annotations as each row of a batch may see them: as if its hidden senses were not in the lexicon.

Whatever depends on which senses exist is asked of `VisibleAnnotations`. `Annotations` only says what a tree holds.
"""

from functools import partial

import numpy as np

from sfcw.resources import catalogue
from sfcw.scorers.annotations import NO_PATH, POS_NUMBERS, Annotations, Keys, path_key, shape_key
from sfcw.scorers.arrays import Array, Ints, Ragged, find, occurrences, pack, ranks, unpack
from sfcw.storage.index import IndexWriter

_OWN, _ANYWHERE = -2, -1
"""The last two columns of `AnnotationTotals.counts`."""
_TREES_A_SET, _SENSES_A_TREE = 16, 2


class AnnotationTotals:
    """Counts and indexes over all senses, hidden or not. Only `VisibleAnnotations` reads them."""

    def __init__(self, known: Annotations) -> None:
        self.annotations = known
        index = known.derived_index(catalogue.TOTALS, partial(_compile_totals, known))
        self.uses: Ints = index.array("uses")
        """How many senses have each annotation."""
        self.counts: Array = index.array("counts")
        """How many senses have each part: with a shape, in each part of speech; in this language; and in all."""
        self.set_of: Ints = index.array("set_of")
        """A number that annotations with the same sememes share."""
        self.trees_by_set = Ragged.read(index, "by_set")
        self.trees_by_part = Ragged.read(index, "by_part")
        self.trees_by_child = Ragged.read(index, "by_child")
        self.trees_by_rarest_sememe = Ragged.read(index, "by_rarest_sememe")
        self.senses_by_annotation = Ragged.read(index, "senses")


def _compile_totals(known: Annotations, writer: IndexWriter) -> None:
    count, kinds = known.empty + 1, len(POS_NUMBERS)
    senses = np.flatnonzero(known.is_usable)
    by_pos = np.bincount((known.of_sense * kinds + known.pos_of)[senses], minlength=count * kinds).reshape(-1, kinds)
    uses = by_pos.sum(axis=1)
    own = np.bincount(known.of_sense[: known.own_senses], known.is_usable[: known.own_senses], count)
    holders = known.parts_of.matrix(known.no_part + 1).T
    counts = holders @ np.column_stack([by_pos * known.has_shape[:, None], own, uses])
    sets = shape_key(known.sememes_of.owners, path_key(NO_PATH, known.sememes_of.items), count)
    set_of = np.unique(sets, return_inverse=True)[1]
    labels, parents = known.nodes
    children = Ragged.distinct(labels.owners[parents >= 0], labels.items[parents >= 0], count)
    lists = {
        "by_set": _trees_by(known, uses, Ragged(np.arange(count + 1), set_of), count),
        "by_part": _trees_by(known, uses, known.parts_of, known.no_part + 1),
        "by_child": _trees_by(known, uses, children, len(known.labels)),
        "by_rarest_sememe": _trees_by_rarest_sememe(known, counts[:, _ANYWHERE]),
        "senses": Ragged.grouped(known.of_sense[senses], senses, count),
    }
    for name, ragged in lists.items():
        ragged.write(writer, name, np.intp)
    for name, array in {"uses": uses, "counts": counts, "set_of": set_of}.items():
        writer.array(name, array)


def _trees_by(known: Annotations, uses: Ints, keys_of: Ragged, key_count: int) -> Ragged:
    """For each key, the trees that have it, commonest first. There are none if sets are being predicted."""
    trees = np.flatnonzero(known.is_tree & known.has_shape)
    trees = trees[np.argsort(-uses[trees], kind="stable")]
    keys, owners = keys_of.take(trees)
    return Ragged.grouped(keys, trees[owners], key_count)


def _trees_by_rarest_sememe(known: Annotations, frequencies: Array) -> Ragged:
    sememes, rarest = known.sememes_of, np.full(known.empty + 1, np.iinfo(np.intp).max)
    np.minimum.at(rarest, sememes.owners, pack(frequencies[sememes.items], sememes.items))
    trees = np.flatnonzero(known.is_tree)
    return Ragged.grouped(unpack(rarest[trees])[1], trees, len(known.sememes))


class VisibleAnnotations:
    """Each method takes, beside every item, the row that asks about it."""

    def __init__(self, totals: AnnotationTotals, pos: Ints, hidden_rows: Ints, hidden_senses: Ints) -> None:
        self._totals, self._pos = totals, pos
        self.annotations = known = totals.annotations
        rows, senses = (each[known.is_usable[hidden_senses]] for each in (hidden_rows, hidden_senses))
        annotations = known.of_sense[senses]
        parts, owners = known.parts_of.take(annotations)
        keys = pack(rows[owners], parts)
        self._hidden_senses, self._hidden_annotations = np.sort(pack(rows, senses)), np.sort(pack(rows, annotations))
        self._hidden_parts, self._hidden_shaped = np.sort(keys), np.sort(keys[known.has_shape[annotations[owners]]])
        self._most_hidden = int(np.bincount(rows).max(initial=0))

    def has_sense(self, rows: Ints, senses: Ints) -> Array:
        is_hidden = occurrences(self._hidden_senses, pack(rows, senses)) > 0
        return np.asarray(self.annotations.is_usable[senses] & ~is_hidden)

    def part(self, rows: Ints, keys: Keys) -> Ints:
        """The parts with these keys. One that no visible sense has is `no_part`."""
        parts = len(self.annotations.labels) + find(self.annotations.part_keys, keys)
        return np.where(self.count(rows, parts) > 0, parts, self.annotations.no_part)

    def count(self, rows: Ints, parts: Ints, *, own_language: bool = False) -> Array:
        """How many senses have each part."""
        total = self._totals.counts[parts, _OWN if own_language else _ANYWHERE]
        return np.asarray(total - occurrences(self._hidden_parts, pack(rows, parts)))

    def count_shaped(self, rows: Ints, parts: Ints) -> tuple[Array, Array]:
        """The same among trees, or among sets if those are predicted: in all, and in the row's part of speech."""
        counts, pos = self._totals.counts, self._pos[rows]
        hidden = occurrences(self._hidden_shaped, pack(rows, parts))
        total = counts[parts, : len(POS_NUMBERS)].sum(axis=-1) - hidden
        return total, np.where(pos == POS_NUMBERS[None], total, (counts[parts, pos] - hidden).clip(0))

    def annotation_of(self, rows: Ints, senses: Ints) -> Ints:
        """Each sense's annotation. A set is replaced by the commonest tree with exactly its sememes, if any."""
        known, totals, annotations = self.annotations, self._totals, self.annotations.of_sense[senses]
        sets = np.flatnonzero(~known.is_tree[annotations])
        trees = self._commonest(rows[sets], totals.trees_by_set, totals.set_of[annotations[sets]])
        annotations[sets] = np.where(trees == known.empty, annotations[sets], trees)
        return annotations

    def commonest_with(self, rows: Ints, parts: Ints) -> Ints:
        """The commonest tree that has each part, or else the empty annotation."""
        return self._commonest(rows, self._totals.trees_by_part, parts)

    def commonest_with_child(self, rows: Ints, labels: Ints) -> Ints:
        """The commonest tree that has each label below its root, or else the empty annotation."""
        return self._commonest(rows, self._totals.trees_by_child, labels)

    def trees_within(self, rows: Ints, senses: Ints) -> tuple[Ints, Ints, Array]:
        """Senses with the largest trees that fit inside these senses' sets; their rows; and how much they fill."""
        known, sizes = self.annotations, self.annotations.sizes
        is_set = self.has_sense(rows, senses) & ~known.is_tree[known.of_sense[senses]]
        rows, sets = rows[is_set], known.of_sense[senses[is_set]]
        sememes, owners = known.sememes_of.take(sets)
        has = np.zeros((len(sets), len(known.sememes)), bool)
        has[owners, sememes] = True
        trees, which = self._totals.trees_by_rarest_sememe.take(sememes)
        owners = owners[which]
        needed, which = known.sememes_of.take(trees)
        kept = np.flatnonzero(np.bincount(which, has[owners[which], needed], len(trees)) == sizes[trees])
        kept = kept[self._uses(rows[owners[kept]], trees[kept]) > 0]
        kept = kept[ranks(owners[kept], sizes[trees[kept]]) < _TREES_A_SET]
        trees, rows, sets = trees[kept], rows[owners[kept]], sets[owners[kept]]
        found, which = self._totals.senses_by_annotation.take(trees, _SENSES_A_TREE + self._most_hidden)
        is_visible = self.has_sense(rows[which], found)
        kept = np.flatnonzero(is_visible & (ranks(which, is_visible.astype(int)) < _SENSES_A_TREE))
        return found[kept], rows[which[kept]], (sizes[trees] / sizes[sets])[which[kept]]

    def _uses(self, rows: Ints, annotations: Ints) -> Ints:
        return self._totals.uses[annotations] - occurrences(self._hidden_annotations, pack(rows, annotations))

    def _commonest(self, rows: Ints, trees_by_key: Ragged, keys: Ints) -> Ints:
        # Hiding n senses can demote only n trees, so the winner is among the first n + 1. The first of equals wins.
        trees, owners = trees_by_key.take(keys, self._most_hidden + 1)
        uses, best = self._uses(rows[owners], trees), np.full(len(keys), self.annotations.empty)
        np.minimum.at(best, owners[uses > 0], pack(-uses, trees)[uses > 0])
        return unpack(best)[1]
