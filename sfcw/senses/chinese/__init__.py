"""A Chinese word's senses: those annotated one by one, and those derived from a merged set or from dictionaries."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sfcw.errors import DataError
from sfcw.fields import Query
from sfcw.languages import Pos, word_key
from sfcw.lexicon import KnowledgeBases, Lexicon, Sense
from sfcw.sememes import parse_kdml
from sfcw.senses.base import WordSense
from sfcw.senses.chinese.derivation import Deriver, Listed
from sfcw.senses.chinese.model import packaged_model, packaged_usage
from sfcw.senses.chinese.readings import FUNCTION_WORD, Dictionaries, is_character
from sfcw.senses.listing import annotated, ranked
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri

if TYPE_CHECKING:
    from sfcw.senses.chinese.context import ContextModel

_REMEMBERED = 1 << 14
_STEP = 0.5
"""Each of the lexicon's entries for a word has this much of the weight of the one before."""
_RARE = 0.01


class ChineseSenses:
    def __init__(self, knowledge: KnowledgeBases, thesauri: Thesauri, options: Options, lang: str = "zh") -> None:
        self._knowledge, usable = knowledge, None if options.backend == "none" else thesauri
        self._words = lru_cache(1)(lambda lexicon: _Words(lexicon, knowledge, usable))

    def rank(self, queries: Sequence[Query]) -> list[Sequence[WordSense]]:
        words = self._words(self._knowledge.lexicon("zh"))
        listed = [words.senses(query.word, query.pos) for query in queries]
        return [
            _context_model().weigh(query.word, query.context, senses) if senses and query.context else senses
            for query, senses in zip(queries, listed, strict=True)
        ]

    def split(self, entry: Sense) -> list[Sense]:
        """The senses that are derived from a merged set, or the set as it stands if none can be."""
        derived = self._words(self._knowledge.lexicon("zh")).split(entry)
        return [
            Sense(entry.words, "zh", s.sememes, s.kdml, s.pos, s.definition, origin=s.origin, confidence=s.confidence)
            for s in derived
        ] or [entry]


@cache
def _context_model() -> "ContextModel":
    from sfcw.senses.chinese.context import ContextModel

    return ContextModel()


class _Words:
    """The senses of one lexicon's words, derived when they are first asked for."""

    def __init__(self, lexicon: Lexicon, knowledge: KnowledgeBases, thesauri: Thesauri | None) -> None:
        self._lexicon, self._knowledge, self._thesauri = lexicon, knowledge, thesauri
        self.senses = lru_cache(_REMEMBERED)(self._senses)

    def split(self, entry: Sense) -> list[WordSense]:
        key = word_key(entry.words[0])
        if not self._deriver or is_character(entry, key):
            return []
        return self._kept(self._deriver.senses(key, frozenset(entry.sememes)), key, None)

    def _senses(self, word: str, pos: Pos | None) -> tuple[WordSense, ...]:
        key, lexicon = word_key(word), self._lexicon
        entries = {number: lexicon.senses[number] for number in lexicon.look_up(word)}
        own = {number: entry for number, entry in entries.items() if not is_character(entry, key)}
        groups = [self._of_entry(number, entry, key, pos) for number, entry in own.items()]
        if all(entry.origin in ("checked", "predicted") for entry in own.values()):
            groups.insert(sum(entry.origin == "checked" for entry in own.values()), self._borrowed(key, pos))
        # A correction of a derived sense is listed once: in that sense's place.
        groups = [
            [sense for sense in group if sense.origin != "checked" or sense.kdml not in _trees_in(groups[place + 1 :])]
            for place, group in enumerate(groups)
        ]
        weighted = [(_STEP**place, group) for place, group in enumerate(filter(None, groups))]
        characters = [n for n, entry in entries.items() if n not in own and (word in entry.words or not weighted)]
        weighted += [(_RARE, [annotated(lexicon, number, 1)]) for number in characters]
        senses = (replace(sense, chance=weight * sense.chance) for weight, group in weighted for sense in group)
        return ranked(senses)

    def _of_entry(self, number: int, entry: Sense, key: str, pos: Pos | None) -> list[WordSense]:
        if entry.merged and self._deriver:
            return self._kept(self._deriver.senses(key, frozenset(entry.sememes)), key, pos)
        return [annotated(self._lexicon, number, 1)] if not pos or entry.pos in (pos, None) else []

    def _borrowed(self, key: str, pos: Pos | None) -> list[WordSense]:
        """Only a knowledge base of merged sets is filled in from dictionaries."""
        layers = self._lexicon.layers
        if not (self._thesauri and layers and layers[0].senses[0].merged and self._deriver):
            return []
        found = self._deriver.senses(key, frozenset())
        # A scorer does better with a compound of one or two senses, unless it is a function word.
        is_grammar = any(s.origin == "predicted" or s.sememes[0] == FUNCTION_WORD for s, _, _ in found[:1])
        return self._kept(found, key, pos) if len(key) == 1 or len(found) > 2 or is_grammar else []

    def _kept(self, derived: list[Listed], key: str, pos: Pos | None) -> list[WordSense]:
        """Without those that the user has checked, whose corrections take their places."""
        # A derived sense's part of speech is a guess, so a word keeps all its senses rather than lose them all.
        fitting = [replace(found.sense, pos=pos) for found in derived if pos in found.classes]
        lexicon, kept = self._lexicon, []
        checked = {lexicon.senses[n].kdml: n for n in lexicon.senses_of(key) if lexicon.senses[n].origin == "checked"}
        # By sememes, since the user's own trees may change the tree that is fitted to them.
        heirs = {_sememes(old): new for old, new in lexicon.replaced.get(key, {}).items() if old.startswith("{")}
        accepted = {_sememes(kdml) for kdml in checked if kdml}
        for sense in fitting or [found.sense for found in derived]:
            if (heir := heirs.get(frozenset(sense.sememes))) and heir in checked:
                kept.append(annotated(lexicon, checked[heir], sense.chance))
            elif frozenset(sense.sememes) not in accepted:
                kept.append(sense)
        return kept

    @cached_property
    def _deriver(self) -> Deriver | None:
        if next(self._lexicon.trees, None) is None:
            return None
        english = None
        with suppress(DataError):
            english = self._knowledge.lexicon("en", fall_back=False)
        return Deriver(
            self._lexicon, Dictionaries(self._lexicon, english, self._thesauri), packaged_model(), packaged_usage()
        )


def _sememes(kdml: str) -> frozenset[str]:
    return frozenset(parse_kdml(kdml).sememes)


def _trees_in(groups: Sequence[Sequence[WordSense]]) -> set[str | None]:
    return {sense.kdml for group in groups for sense in group}
