"""Combines sources: an earlier knowledge base overrides a later one, and the user's senses go on top of them all."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

import msgspec
from msgspec.structs import replace

from sfcw.languages import word_key
from sfcw.lexicon.ids import tag_named, tags_of
from sfcw.lexicon.lexicon import Lexicon
from sfcw.lexicon.sense import AnnotatedSense
from sfcw.lexicon.table import SenseNumbers, SenseTable
from sfcw.sememes import parse_kdml
from sfcw.sememes.sets import f1

_Numbers = dict[str, list[int]]
_PLAINLY_MEANT = 0.6
"""A tree in `replaces` is taken to name a set of sememes if their F1 is at least this."""


class Overlay(msgspec.Struct, frozen=True):
    """Where the combination differs from its largest source. A word with no senses here has lost them all."""

    by_word: SenseNumbers
    by_id: SenseNumbers
    senses: dict[int, AnnotatedSense]


def overlay_of(bases: Sequence[Lexicon], own: Lexicon | None, starts: Mapping[Lexicon, int]) -> Overlay:
    """`starts` has the number of each source's first sense.

    The largest source starts at 0. Only those of its words and ids that another source also has are read.
    """
    largest = min(starts, key=starts.__getitem__)
    others = [source for source in starts if source is not largest or source is own]
    keys = dict.fromkeys(key for source in others for key in source.by_word)
    ids = dict.fromkeys(found for source in others for found in source.by_id)
    for sense in [largest.senses[number] for found in ids for number in largest.by_id.get(found, ())]:
        keys |= dict.fromkeys(map(word_key, sense.words))
        ids |= dict.fromkeys(sense.ids)

    def excerpt(source: Lexicon) -> _Excerpt:
        return _Excerpt(source, starts[source], keys, ids)

    merged = _Merged()
    for base in filter(len, bases):
        merged.add_below(excerpt(base))
    if own:
        merged.add_above(excerpt(own))
    return Overlay(merged.ranked(merged.by_word, keys), merged.ranked(merged.by_id, ids), merged.changed)


class _Excerpt:
    """A source's senses under some words and ids, numbered as in the combination."""

    def __init__(self, source: Lexicon, start: int, keys: Iterable[str], ids: Iterable[str]) -> None:
        def renumbered(table: SenseTable, names: Iterable[str]) -> _Numbers:
            return {name: [start + number for number in found] for name in names if (found := table.get(name))}

        self.by_word, self.by_id = renumbered(source.by_word, keys), renumbered(source.by_id, ids)
        numbers = sorted(set[int]().union(*self.by_word.values(), *self.by_id.values()))
        self.senses = {number: source.senses[number - start] for number in numbers}


class _Merged:
    def __init__(self) -> None:
        self.by_word: _Numbers = defaultdict(list)
        self.by_id: _Numbers = defaultdict(list)
        self.changed: dict[int, AnnotatedSense] = {}
        self._senses: dict[int, AnnotatedSense] = {}

    def add_below(self, later: _Excerpt) -> None:
        """Adds a knowledge base, but for the words and synsets that those added before it already have."""
        self._senses |= later.senses
        overriding = {
            number: earlier
            for number, sense in later.senses.items()
            if (
                earlier := next(filter(None, (self._annotated(self.by_id.get(found, ())) for found in sense.ids)), None)
            )
        }
        for key, numbers in later.by_word.items():
            rivals = [self._senses[number] for number in self._annotated(self.by_word[key])]
            for number in numbers:
                if any(_covers(rival, later.senses[number]) for rival in rivals):
                    self._drop_word(number, key)
                else:
                    self.by_word[key] += overriding.get(number, [number])
        for found, numbers in later.by_id.items():
            if not self._annotated(self.by_id[found]):
                self.by_id[found] += [serving for number in numbers for serving in overriding.get(number, [number])]
        for number, earlier in overriding.items():
            self._hand_over(number, earlier)

    def add_above(self, own: _Excerpt) -> None:
        """Adds the user's senses. Each takes the place of the one that it replaces, or else goes first."""
        self._senses |= own.senses
        for key, numbers in own.by_word.items():
            senses = [self._senses[number] for number in self.by_word[key]]
            tags = dict(zip(self.by_word[key], tags_of(senses), strict=True))
            listed = {number: tag for number, tag in tags.items() if not self._senses[number].own}
            replaced = {heir: self._replaced_by(self._senses[heir], listed) for heir in numbers}
            for number, tag in listed.items():
                if heirs := [heir for heir in numbers if number in replaced[heir]]:
                    self._supersede(number, key, heirs, tag)
        for table, additions in ((self.by_word, own.by_word), (self.by_id, own.by_id)):
            for name, numbers in additions.items():
                # Ahead of all but those that the user added earlier.
                start = len(list(takewhile(lambda n: self._senses[n].origin == "checked", table[name])))
                table[name][start:start] = [number for number in numbers if number not in table[name]]

    def ranked(self, table: _Numbers, names: Iterable[str]) -> SenseNumbers:
        def rank(numbers: list[int]) -> Iterable[int]:
            return sorted(dict.fromkeys(numbers), key=lambda number: self._senses[number].is_unchecked)

        return {name: tuple(rank(numbers) if len(numbers := table[name]) > 1 else numbers) for name in names}

    def _annotated(self, numbers: Iterable[int]) -> list[int]:
        return [number for number in numbers if not self._senses[number].is_unchecked]

    def _replaced_by(self, heir: AnnotatedSense, tags: Mapping[int, str]) -> list[int]:
        """The listed senses that the user's sense names in `replaces` or, if it names none, that it repeats."""
        name = heir.own and heir.own.replaces
        senses = {number: self._senses[number] for number in tags}
        if not name:
            return [number for number, sense in senses.items() if _meaning(sense) == _meaning(heir)]
        named = [n for n, sense in senses.items() if name in (sense.kdml, *sense.ids) or tags[n] == tag_named(name)]
        return named or (_sets_meant(name, senses) if name.startswith("{") else [])

    def _supersede(self, number: int, key: str, heirs: list[int], tag: str) -> None:
        """A correction takes the sense's place: for one word, or for all of them if it is that very synset."""
        sense = self._senses[number]
        places = [(self.by_word, key)]
        if whole := [heir for heir in heirs if any(found in sense.ids for found in self._senses[heir].ids)]:
            # A correction for this word alone does not reach the synset's others.
            heirs = whole
            places = [(self.by_word, word_key(word)) for word in sense.words] + [(self.by_id, i) for i in sense.ids]
            self._hand_over(number, heirs)
        else:
            self._drop_word(number, key)
            for heir in heirs:
                self._change(heir, took=(*self._senses[heir].took, tag))
        for table, name in places:
            table[name] = [new for old in table[name] for new in (heirs if old == number else [old])]

    def _drop_word(self, number: int, key: str) -> None:
        self._change(number, words=tuple(word for word in self._senses[number].words if word_key(word) != key))

    def _hand_over(self, number: int, heirs: Iterable[int]) -> None:
        """The senses that override a synset serve all of its words, not only those that they came with."""
        overridden = self._senses[number]
        for heir in heirs:
            sense = self._senses[heir]
            self._change(
                heir,
                words=tuple(dict.fromkeys(sense.words + overridden.words)),
                definition=sense.definition or overridden.definition,
                synset=sense.synset or overridden.synset,
                babelnet=sense.babelnet or overridden.babelnet,
            )
        self._change(number, words=(), synset=None, babelnet=None)

    def _change(self, number: int, **changes: object) -> None:
        self._senses[number] = self.changed[number] = replace(self._senses[number], **changes)


def _meaning(sense: AnnotatedSense) -> tuple[str | None, ...]:
    return sense.kdml, sense.pos, sense.synset or sense.definition


def _covers(earlier: AnnotatedSense, later: AnnotatedSense) -> bool:
    """Whether the two senses of a word share a part of speech, where None stands for any."""
    # One corrected row, for `EV`, says nothing about `eV`.
    if earlier.origin == "checked" and set(earlier.words).isdisjoint(later.words):
        return False
    return None in (earlier.pos, later.pos) or earlier.pos == later.pos


def _sets_meant(kdml: str, senses: Mapping[int, AnnotatedSense]) -> list[int]:
    """The sets that a tree in `replaces` stands for: those with just its sememes, or else the one nearest to it.

    A lexicon of sfcw 0.2 may name a tree that is only near, since that release split a word's sememes in another way.
    """
    tree = parse_kdml(kdml)
    sets = {number: sense.sememes for number, sense in senses.items() if not sense.kdml and tree.root in sense.sememes}
    fits = {number: f1(tree.sememes, sememes) for number, sememes in sets.items()}
    best = [number for number, fit in fits.items() if fit == max(fits.values()) >= _PLAINLY_MEANT]
    return best if len(best) == 1 or any(fits[number] == 1 for number in best) else []
