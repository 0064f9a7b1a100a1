"""What dictionaries say that a Chinese word means, and the annotations that each meaning points to."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from sfcw.errors import DataError
from sfcw.fields.splitting import definition_terms
from sfcw.languages import Pos, word_key
from sfcw.lexicon import Lexicon, Sense, hownet_taxonomy
from sfcw.senses.function_words import function_sense
from sfcw.thesauri import Thesauri

Kind = Literal["name", "synset", "gloss", "group", "definition"]

FUNCTION_WORD, SURNAME = "FuncWord|功能词", "surname|姓"
_REMEMBERED = 1 << 15
_SYNONYMS_READ = 10
_SENSES_READ = 8
_LARGE_GROUP = 16
_OFTEN_A_HEAD = 0.1
_CILIN_POS: dict[str, Pos] = {**dict.fromkeys("ABCD", "n"), "E": "a", **dict.fromkeys("FGHIJ", "v")}
_CILIN_GRAMMAR = ("Kb", "Kc", "Kd")
"""Its classes of prepositions, conjunctions and particles."""
_MARKED = re.compile(r"\((?:archaic|old|literary|dialect|classical|loanword|bound form|slang|tw)|^surname |variant of ")
# CC-CEDICT describes a grammatical word and a name, where it translates any other.
_LABELS = dict.fromkeys(["particle", "marker", "prefix"], FUNCTION_WORD) | {
    "classifier": "NounUnit|名量",
    "surname": SURNAME,
}
_LABEL = re.compile(rf"\b(?:{'|'.join(_LABELS)})\b(?=\s|\))")
_ONLY_A_CHARACTER = frozenset({"China|中国", "character|文字"})
_log = logging.getLogger(__name__)


class Hint(NamedTuple):
    """The annotation of a translation or a synonym, and how far to trust it, from 0 to 1."""

    sememes: frozenset[str]
    kdml: str | None
    weight: float


class Reading(NamedTuple):
    """One sense, as one dictionary has it."""

    kind: Kind
    hints: list[Hint]
    prominence: float
    """From 0 to 1: how common its place in the dictionary suggests that it is."""
    pos: Pos | None = None
    gloss: str | None = None


def is_character(sense: Sense, key: str) -> bool:
    """Whether it is HowNet's entry for a rare or a traditional character, which mostly says no more than that."""
    return sense.merged and len(key) == 1 and (key not in sense.words or {*sense.sememes} == _ONLY_A_CHARACTER)


class Dictionaries:
    """A dictionary that cannot be had is done without."""

    def __init__(self, chinese: Lexicon, english: Lexicon | None, thesauri: Thesauri | None) -> None:
        self._chinese, self._english = chinese, english
        readers = (self._synsets, self._glosses, self._groups, self._definitions)
        self._sources = [partial(read, thesauri) for read in readers] if thesauri else []
        self.warning: str | None = None
        self.sememes_of = lru_cache(_REMEMBERED)(self._sememes_of)
        self._translated = lru_cache(_REMEMBERED)(self._translate)
        self._named = lru_cache(_REMEMBERED)(self._name)
        self._key = lru_cache(_REMEMBERED)(word_key)

    def readings(self, key: str) -> list[Reading]:
        named = self._named(key)
        found = [Reading("name", named, 1.0)] if named else []
        for source in self._sources:
            try:
                found += source(key)
            except DataError as error:
                _log.warning("Going on without a dictionary: %s", error)
                self.warning = "its senses were derived without some dictionaries, which could not be fetched"
                self._sources = [other for other in self._sources if other != source]
        return found

    def _synsets(self, thesauri: Thesauri, key: str) -> Iterator[Reading]:
        if not self._english:
            return
        wordnet = thesauri.wordnet_in("zh")
        for number, votes in zip(wordnet.concepts_of(key), wordnet.votes(key), strict=True):
            synset = wordnet.concept(number)
            senses = [self._english.senses[n] for n in self._english.by_id.get(synset.id or "", ())]
            if hints := [Hint(frozenset(sense.sememes), sense.kdml, 0.9) for sense in senses]:
                yield Reading("synset", hints, votes / 2, synset.pos, synset.gloss)

    def _glosses(self, thesauri: Thesauri, key: str) -> Iterator[Reading]:
        cedict, own = thesauri.cedict, self.sememes_of(key)
        for place, number in enumerate(cedict.concepts_of(key)):
            entry = cedict.concept(number)
            gloss, equivalents = entry.gloss or "", cedict.english(number)[:3]
            hints = [hint for english in equivalents for hint in self._translated(english, entry.pos, english in gloss)]
            alike = [other for english in equivalents for other in cedict.translated_as(english)[:5]]
            words = [other.words[0] for other in map(cedict.concept, alike) if other.pos == entry.pos]
            hints += self._synonyms(words, key, 0.4)
            # An equivalent that names one of the word's sememes outweighs the other senses that it has in English.
            if named := [hint for english in equivalents for hint in self._named(english) if hint.sememes <= own]:
                hints = [*named, *(hint._replace(weight=hint.weight / 2) for hint in hints)]
            if len(key) == 1 and (label := _LABEL.search(gloss)):
                hints = [*hints, Hint(frozenset([_LABELS[label[0]]]), None, 0.8)]
            prominence = (0.3 if _MARKED.search(gloss.lower()) else 1) / (1 + place)
            yield Reading("gloss", hints, prominence, entry.pos, gloss)

    def _groups(self, thesauri: Thesauri, key: str) -> Iterator[Reading]:
        for group in map(thesauri.cilin.concept, thesauri.cilin.concepts_of(key)):
            # A common meaning has many words, and the most ordinary comes first.
            place = group.words.index(key) if key in group.words else len(group.words)
            prominence = min(len(group.words) / _LARGE_GROUP, 1) ** 0.5 / (1 + place) ** 0.5
            hints = self._synonyms(group.words, key, 0.5)
            if (group.id or "").startswith(_CILIN_GRAMMAR):
                hints.append(Hint(frozenset([FUNCTION_WORD]), None, 0.8))
            yield Reading("group", hints, prominence, _CILIN_POS.get((group.id or "")[:1]))

    def _definitions(self, thesauri: Thesauri, key: str) -> Iterator[Reading]:
        for place, entry in enumerate(map(thesauri.definitions.concept, thesauri.definitions.concepts_of(key))):
            terms = definition_terms(entry.gloss or "", entry.pos, self._chinese)
            hints = [Hint(self.sememes_of(t.key), None, 0.7 if t.is_genus else 0.4) for t in terms if t.key != key]
            yield Reading("definition", hints, 1 / (1 + place), entry.pos, entry.gloss)

    def _name(self, word: str) -> list[Hint]:
        """HowNet names a sememe, in each language, after the word whose main sense it is."""
        heads = [name for name in hownet_taxonomy().find(word) if self._chinese.fitter.head_share(name) > _OFTEN_A_HEAD]
        return [Hint(frozenset([name]), None, 0.9) for name in heads]

    def _synonyms(self, words: Sequence[str], key: str, weight: float) -> list[Hint]:
        others = (other for other in dict.fromkeys(map(self._key, words[:_SYNONYMS_READ])) if other != key)
        # A single character has many senses besides the one that it shares.
        return [
            Hint(found, None, weight if len(other) > 1 else weight / 2)
            for other in others
            if (found := self.sememes_of(other))
        ]

    def _sememes_of(self, key: str) -> frozenset[str]:
        senses = [self._chinese.senses[number] for number in self._chinese.senses_of(key)]
        return frozenset(name for sense in senses if not is_character(sense, key) for name in sense.sememes)

    def _translate(self, english: str, pos: Pos | None, is_lower_case: bool) -> list[Hint]:
        """CC-CEDICT marks its verbs, and only them."""
        if pos != "v" and (grammar := function_sense(english)):
            return [Hint(frozenset(grammar.sememes), grammar.kdml, 0.9)]
        if not self._english:
            return []
        senses = [self._english.senses[number] for number in self._english.senses_of(english)]
        if is_lower_case:
            senses = [sense for sense in senses if english in sense.words or " " in english]
        fitting = [sense for sense in senses if (sense.pos == "v") == (pos == "v")] or senses
        return [
            Hint(frozenset(sense.sememes), sense.kdml, 0.8 / (1 + place / 2))
            for place, sense in enumerate(fitting[:_SENSES_READ])
        ]
