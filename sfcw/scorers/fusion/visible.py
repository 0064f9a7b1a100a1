"""The annotations as each row of a batch may see them: as if its hidden senses were not in the lexicon.

Whatever depends on which senses exist is asked of `VisibleAnnotations`. `Annotations` only says what a tree holds.
"""

from functools import cached_property

import numpy as np

from sfcw.scorers.annotations import NO_PATH, POS_NUMBERS, Annotations, Keys, path_key, shape_key
from sfcw.scorers.arrays import Array, Ints, Ragged, find, occurrences, pack, ranks, unpack

_OWN, _ANYWHERE = -2, -1
"""The last two columns of `AnnotationTotals.counts`."""
_TREES_A_SET, _SENSES_A_TREE = 16, 2


class AnnotationTotals:
    """Counts and indexes over all senses, hidden or not. Only `VisibleAnnotations` reads them."""

    def __init__(self, known: Annotations) -> None:
        self.annotations, self._count, kinds = known, known.empty + 1, len(POS_NUMBERS)
        cells = (known.of_sense * kinds + known.pos_of)[known.is_usable]
        by_pos = np.bincount(cells, minlength=self._count * kinds).reshape(-1, kinds)
        self.uses: Ints = by_pos.sum(axis=1)
        """How many senses have each annotation."""
        own = np.bincount(known.of_sense[: known.own_senses], known.is_usable[: known.own_senses], self._count)
        holders = known.parts_of.matrix(known.no_part + 1).T
        self.counts: Array = holders @ np.column_stack([by_pos * known.has_shape[:, None], own, self.uses])
        """How many senses have each part: with a shape, in each part of speech; in this language; and in all."""
        sets = shape_key(known.sememes_of.owners, path_key(NO_PATH, known.sememes_of.items), self._count)
        self.set_of: Ints = np.unique(sets, return_inverse=True)[1]
        """A number that annotations with the same sememes share."""
        self.trees_by_set = self._trees_by(Ragged(np.arange(self._count + 1), self.set_of), self._count)

    @cached_property
    def trees_by_part(self) -> Ragged:
        return self._trees_by(self.annotations.parts_of, self.annotations.no_part + 1)

    @cached_property
    def trees_by_child(self) -> Ragged:
        labels, parents = self.annotations.nodes
        children = Ragged.distinct(labels.owners[parents >= 0], labels.items[parents >= 0], self._count)
        return self._trees_by(children, len(self.annotations.labels))

    @cached_property
    def trees_by_rarest_sememe(self) -> Ragged:
        sememes, rarest = self.annotations.sememes_of, np.full(self._count, np.iinfo(np.intp).max)
        np.minimum.at(rarest, sememes.owners, pack(self.counts[sememes.items, _ANYWHERE], sememes.items))
        trees = np.flatnonzero(self.annotations.is_tree)
        return Ragged.grouped(unpack(rarest[trees])[1], trees, len(self.annotations.sememes))

    @cached_property
    def senses_by_annotation(self) -> Ragged:
        senses = np.flatnonzero(self.annotations.is_usable)
        return Ragged.grouped(self.annotations.of_sense[senses], senses, self._count)

    def _trees_by(self, keys_of: Ragged, key_count: int) -> Ragged:
        """For each key, the trees that have it, commonest first. There are none if sets are being predicted."""
        trees = np.flatnonzero(self.annotations.is_tree & self.annotations.has_shape)
        trees = trees[np.argsort(-self.uses[trees], kind="stable")]
        keys, owners = keys_of.take(trees)
        return Ragged.grouped(keys, trees[owners], key_count)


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
