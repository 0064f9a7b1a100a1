"""A sense as HowNet's own dictionary shows it: with a word of the other language, and examples of its use."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property

from sfcw.languages import HOWNET, Pos, language, word_key
from sfcw.lexicon import Lexicon
from sfcw.lexicon.ids import SenseId, set_tag, synset_tag
from sfcw.prediction import Prediction
from sfcw.resources import catalogue
from sfcw.sememes.sets import f1
from sfcw.senses.inventory import Inventory
from sfcw.senses.note import Note
from sfcw.tables.records import Illustration


class Bilingual:
    """Does without any dictionary that cannot be had."""

    def __init__(self, inventory: Callable[[str], Inventory]) -> None:
        self._inventory = cache(inventory)
        self._other_lexicon = cache(self._open_other_lexicon)

    def illustrate(self, row: Prediction) -> Illustration:
        if not row.word or row.lang not in HOWNET:
            return Illustration()
        tag = SenseId.parse(row.sense).tag if row.sense else synset_tag(row.synset or "") or set_tag(row.sememes)
        notes = self._inventory(row.lang).notes(row.word, row.lang)
        note = next((each for each in notes if each.sense == tag), None)
        phrases = note.phrases if note else ()
        counterpart = self.counterpart(row.word, row.lang, row.sememes, row.pos, row.synset, note)
        return Illustration(counterpart, [*self._wordnet_examples(row.word, row.synset), *phrases])

    def counterpart(
        self, word: str, lang: str, sememes: Sequence[str], pos: Pos | None, synset: str | None, note: Note | None
    ) -> str:
        """A note's translation, or else the dictionary translation whose sememes are most like these. May be empty."""
        if note and note.translations:
            return note.translations[0]
        if not self._has_dictionaries:
            return ""
        inventory, other = self._inventory(lang), self._other_lexicon(lang)
        found = inventory.thesauri.translations(word, lang, pos, synset)

        def agreement(translation: str) -> float:
            numbers = other.senses_of(word_key(translation)) if other else ()
            return max((f1(sememes, other.senses[number].sememes) for number in numbers if other), default=0)

        best = max(found, key=agreement, default="")
        if not best or agreement(best):
            return best
        # No translation shares a sememe, so one is given only if it is this synset's, or the word has just one sense.
        if (number := self._number(synset)) is not None and language(lang).in_wordnet:
            return "".join(inventory.thesauri.wordnet_in("zh").concept(number).words[:1])
        return best if len(inventory.lexicon.senses_of(word_key(word))) < 2 else ""

    def _wordnet_examples(self, word: str, synset: str | None) -> list[str]:
        """Those that have the word itself, with `~` in its place."""
        if (number := self._number(synset)) is None:
            return []
        examples = self._inventory("en").thesauri.wordnet.examples(number)
        marked = (re.subn(rf"\b{re.escape(word)}\b", "~", text) for text in examples if word in text)
        return [text for text, count in marked if count]

    def _number(self, synset: str | None) -> int | None:
        return self._inventory("en").thesauri.wordnet.number(synset) if synset and self._has_dictionaries else None

    def _open_other_lexicon(self, lang: str) -> Lexicon | None:
        inventory, other = self._inventory(lang), language(lang).other
        return inventory.lexicon_of(other, inventory.resources())

    @cached_property
    def _has_dictionaries(self) -> bool:
        inventory = self._inventory("en")
        thesauri = inventory.thesauri
        return inventory.looks_words_up and bool(
            inventory.resources().optional(catalogue.TRANSLATIONS, lambda: thesauri.bilingual)
        )
