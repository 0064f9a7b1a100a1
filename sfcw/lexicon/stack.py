"""Several sources as one lexicon. Each keeps its own index, and only what they change in each other is computed."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain

from sfcw.languages import Lang, Pos
from sfcw.lexicon.lexicon import Annotation, Layer, Lexicon, Numbered
from sfcw.lexicon.precedence import overlay_of
from sfcw.lexicon.sense import AnnotatedSense
from sfcw.lexicon.structure import CountedTree
from sfcw.lexicon.table import SenseNumbers
from sfcw.resources import catalogue, open_index
from sfcw.storage.index import Index, IndexWriter


class Stack(Lexicon):
    """Knowledge bases in order of precedence, under a layer of the user's own senses.

    The largest comes first in the numbering, so that its tables serve as they are.
    """

    def __init__(self, names: Sequence[str], lang: Lang, bases: Sequence[Lexicon], own: Layer | None = None) -> None:
        self._bases, self._own = bases, own
        self._sources = [*bases, own] if own is not None else list(bases)
        self._by_size = sorted(filter(len, self._sources), key=len, reverse=True) or self._sources[:1]
        self._largest = self._by_size[0]
        self._starts = list(accumulate(map(len, self._by_size[:-1]), initial=0))
        versions = [source.version for source in self._sources]
        super().__init__(names, lang, self._largest.senses, [source.identity for source in self._sources], versions)
        self.by_word, self.by_id = self._largest.by_word, self._largest.by_id
        if len(self._by_size) > 1:
            self._overlap = open_index(catalogue.OVERLAP, self.identity, versions, self._compile, announce=False)
            self.senses = _Senses(self._by_size, self._starts, self._overlap)
            self.by_word = self.by_word.changed(self._overlap.value("by_word", SenseNumbers))
            self.by_id = self.by_id.changed(self._overlap.value("by_id", SenseNumbers))
        self.has_users_file = any(source.has_users_file for source in self._sources)
        self.tree_count = sum(source.tree_count for source in self._by_size)

    @cached_property
    def layers(self) -> list[Lexicon]:
        return [layer for source in self._by_size for layer in source.layers]

    @cached_property
    def annotations(self) -> Numbered[Annotation]:
        return self._largest.annotations if len(self._by_size) == 1 else list(self._annotation_numbers)

    @cached_property
    def annotation_of(self) -> list[int]:
        numbers = self._largest.annotation_of
        for source in self._by_size[1:]:
            renumbered = [self._annotation_numbers[annotation] for annotation in source.annotations]
            numbers = numbers + [renumbered[number] for number in source.annotation_of]
        return numbers

    @cached_property
    def pos_of(self) -> list[Pos | None]:
        return list(chain.from_iterable(source.pos_of for source in self._by_size))

    @cached_property
    def wordless(self) -> list[int]:
        return self._largest.wordless if len(self._by_size) == 1 else self._overlap.value("wordless", list[int])

    @property
    def trees(self) -> Iterator[CountedTree]:
        # Not the user's: a handful of trees would be forced on every set.
        with_trees = [source for source in self._bases if next(source.trees, None)]
        if len(with_trees) == 1:
            return with_trees[0].trees
        counts = Counter[tuple[str, tuple[str, ...]]]()
        for kdml, sememes, count in chain.from_iterable(source.trees for source in with_trees):
            counts[kdml, sememes] += count
        return ((kdml, sememes, count) for (kdml, sememes), count in counts.items())

    @cached_property
    def _annotation_numbers(self) -> dict[Annotation, int]:
        distinct = dict.fromkeys(chain.from_iterable(source.annotations for source in self._by_size))
        return {annotation: number for number, annotation in enumerate(distinct)}

    def _compile(self, writer: IndexWriter) -> None:
        starts = dict(zip(self._by_size, self._starts, strict=True))
        overlay = overlay_of(self._bases, self._own, starts)
        wordless = {start + number for source, start in starts.items() for number in source.wordless}
        wordless -= overlay.senses.keys()
        wordless |= {number for number, sense in overlay.senses.items() if not sense.words}
        writer.value("wordless", sorted(wordless))
        writer.value("by_word", overlay.by_word)
        writer.value("by_id", overlay.by_id)
        writer.value("places", {number: place for place, number in enumerate(overlay.senses)})
        writer.records("senses", overlay.senses.values())


class _Senses:
    """The sources' senses end to end, but for those that the overlap has changed."""

    def __init__(self, sources: Sequence[Lexicon], starts: Sequence[int], overlap: Index) -> None:
        self._sources, self._starts = sources, starts
        self._changed, self._places = overlap.records("senses", AnnotatedSense), overlap.value("places", dict[int, int])

    def __len__(self) -> int:
        return self._starts[-1] + len(self._sources[-1])

    def __getitem__(self, number: int) -> AnnotatedSense:
        if number in self._places:
            return self._changed[self._places[number]]
        source = bisect_right(self._starts, number) - 1
        return self._sources[source].senses[number - self._starts[source]]

    def __iter__(self) -> Iterator[AnnotatedSense]:
        return map(self.__getitem__, range(len(self)))
