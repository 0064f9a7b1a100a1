"""A word's one list of senses, merged from all the sources."""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from sfcw.errors import InputError
from sfcw.languages import Lang, Pos, language, word_key
from sfcw.lexicon import KnowledgeBases, Lexicon
from sfcw.lexicon.ids import set_tag
from sfcw.lexicon.lineage import rivalries, rivalry_warning
from sfcw.lexicon.sense import foreign_id
from sfcw.resources import Resources
from sfcw.senses.note import Note
from sfcw.senses.notebook import Notebook, packaged_notebooks
from sfcw.senses.sense import Sense
from sfcw.senses.sources.annotations import annotated_senses, with_corrections, with_tree
from sfcw.senses.sources.dictionaries import UserDictionary, with_dictionaries
from sfcw.senses.sources.notes import NotesByFile, are_on, layered, usable_notes, with_notes
from sfcw.senses.sources.wordnets import wordnet_senses
from sfcw.senses.sources.written import grammar_senses
from sfcw.settings.options import Options
from sfcw.thesauri import Synsets, Thesauri, Thesaurus

_REMEMBERED = 1 << 13


class Listing(NamedTuple):
    senses: tuple[Sense, ...]
    warnings: tuple[str, ...]
    """About the sources that could not be had."""


class Inventory:
    """For the languages that one lexicon answers. Under `--backend none` it has only annotations and function words."""

    def __init__(self, lexicon: Lexicon, knowledge: KnowledgeBases, thesauri: Thesauri, options: Options) -> None:
        self.lexicon, self._knowledge, self.thesauri, self.options = lexicon, knowledge, thesauri, options
        self.looks_words_up = options.backend != "none"
        # A source that could not be had is asked for again, so that each word's listing gets the warning.
        self._wordnets: dict[str, Synsets | None] = {}
        self._dictionaries: dict[str, Thesaurus | None] = {}
        self._notebooks = cache(self._open_notebooks)
        self._of_lemma = lru_cache(_REMEMBERED)(self._merge)

    def senses(self, word: str, lang: str, pos: Pos | None = None) -> Listing:
        """Those of the word, and of any word that it is a form of. They are in no useful order yet."""
        key = word_key(word)
        own = self._of_lemma(word, lang)
        wordnet = None if _lack_synsets(own.senses) else self.wordnet(lang, self.resources())
        bases = wordnet.bases(key, pos) if wordnet else []
        senses = {sense.tag if sense.synset else sense.id: sense for sense in own.senses}
        for base, own_pos in bases or (() if senses else self._regular_bases(key, lang, pos)):
            for sense in self._of_lemma(base, lang).senses:
                if sense.pos in (own_pos, None) and sense.source != "grammar":
                    senses.setdefault(sense.tag if sense.synset else sense.id, replace(sense, inflected_as=own_pos))
        return Listing(tuple(senses.values()), own.warnings)

    def lists(self, key: str, lang: str) -> bool:
        """Whether any source has this `word_key`. It is much quicker than `senses`, and knows no inflection."""
        lexicon = self.lexicon
        if (key in lexicon) if lexicon.lang == lang else (foreign_id(lang, key) in lexicon.by_id):
            return True
        resources = self.resources()
        wordnet = self.wordnet(lang, resources) if self.thesauri.backend_of(lang) == "wordnet" else None
        return (
            any(each is not None and each.concepts_of(key) for each in (wordnet, *self.dictionaries(lang, resources)))
            or any(notebook.notes(key, lang) for notebook in self._notebooks(lang))
            or any(next(dictionary.senses(lang, key), None) for dictionary in self._user_dictionaries)
        )

    def annotated(self, key: str, pos: Pos | None) -> tuple[int, ...]:
        """The lexicon's numbers for a word's senses. HowNet's sets come in no order, so the notes give them one."""
        lexicon = self.lexicon
        numbers = lexicon.senses_of(key, pos)
        if len(numbers) < 2 or lexicon.has_trees:
            return numbers
        shares = {note.sense: note.share for note in self.notes(key, lexicon.lang)}
        return tuple(sorted(numbers, key=lambda n: -shares.get(set_tag(lexicon.senses[n].sememes), 100)))

    def notes(self, word: str, lang: str) -> Sequence[Note]:
        """The user's over the packaged ones. Those on another spelling count only if there are no others."""
        by_file = self._notes_by_file(word, lang)
        return layered({file: notes for file, notes in by_file.items() if are_on(word, notes)} or by_file)

    def resources(self) -> Resources:
        """A fresh collector of warnings, which knows what this run has already failed to fetch."""
        return Resources(self.thesauri.resources)

    def wordnet(self, lang: str, resources: Resources) -> Synsets | None:
        if self.looks_words_up and self._wordnets.get(lang) is None:
            resource, open_it = self.thesauri.resource_of(lang), partial(self.thesauri.synsets, lang)
            self._wordnets[lang] = resources.optional(resource, open_it, is_named=self.options.backend == "wordnet")
        return self._wordnets.get(lang)

    def dictionaries(self, lang: str, resources: Resources) -> list[Thesaurus]:
        names = language(lang).dictionaries if self.looks_words_up else ()
        for name in names:
            if self._dictionaries.get(name) is None:
                resource, open_it = self.thesauri.resource_of(name), partial(getattr, self.thesauri, name)
                self._dictionaries[name] = resources.optional(resource, open_it)
        return [dictionary for name in names if (dictionary := self._dictionaries[name]) is not None]

    def lexicon_of(self, lang: Lang, resources: Resources) -> Lexicon | None:
        """None if it has no words. The starter lexicon stands in for both languages or for neither."""
        if lang == self.lexicon.lang:
            return self.lexicon
        open_it = partial(self._knowledge.lexicon, lang, fall_back="starter" in self.lexicon.names)
        return resources.optional(self._knowledge.resource(lang), open_it) or None

    def prepare(self, lang: str) -> None:
        resources = self.resources()
        _ = self._notebooks(lang), self._user_dictionaries, self.wordnet(lang, resources)
        self.dictionaries(lang, resources)

    def _merge(self, word: str, lang: str) -> Listing:
        key, lexicon, resources = word_key(word), self.lexicon, self.resources()
        numbers = lexicon.look_up(word) if lexicon.lang == lang else lexicon.by_id.get(foreign_id(lang, word), ())
        senses = annotated_senses(lexicon, numbers, lang, key)
        if dictionaries := self.dictionaries(lang, resources):
            senses = with_dictionaries(senses, dictionaries, lang, key)
        has_wordnet = any(sense.synset for sense in senses) or self.thesauri.backend_of(lang) == "wordnet"
        if has_wordnet and not _lack_synsets(senses) and (wordnet := self.wordnet(lang, resources)):
            synsets = wordnet_senses(wordnet, lexicon, lang, key)
            senses = _distinct([*synsets, *(replace(sense, usage={}) if synsets else sense for sense in senses)])
        if not any(not (sense.synset or sense.own) and key in sense.words for sense in senses):
            senses += grammar_senses(lang, key)
        defined = {sense.definition for sense in senses}
        further = (sense for dictionary in self._user_dictionaries for sense in dictionary.senses(lang, key))
        senses = with_corrections(_distinct([*senses, *(s for s in further if s.definition not in defined)]))
        for rivals in rivalries((each.own, each.former) for number in numbers if (each := lexicon.senses[number]).own):
            resources.warnings[rivalry_warning(rivals)] = None
        if by_file := self._notes_by_file(word, lang):
            usable, unused = usable_notes(by_file, word, senses)
            senses = with_notes(senses, usable)
            resources.warnings |= dict.fromkeys(unused)
        return Listing(tuple([with_tree(sense, lexicon) for sense in senses]), tuple(resources.warnings))

    def _notes_by_file(self, word: str, lang: str) -> NotesByFile:
        return {notebook.name: notes for notebook in self._notebooks(lang) if (notes := notebook.notes(word, lang))}

    def _regular_bases(self, key: str, lang: str, pos: Pos | None) -> Iterable[tuple[str, Pos]]:
        """The listed word that this one is a regular form of, for one that no wordnet knows as a form."""
        for base, own_pos in language(lang).regular_bases(key):
            classes = [sense.pos for sense in self._of_lemma(base, lang).senses]
            if own_pos == "a" and not pos:
                classes = classes[:1]  # Only a word whose first sense is an adjective has a comparative.
            if pos in (None, own_pos) and (own_pos in classes or None in classes):
                return [(base, own_pos)]
        return []

    def _open_notebooks(self, lang: str) -> list[Notebook]:
        if self.options.notes == "none" or not self.looks_words_up:
            return []
        own = [Notebook(_existing(self.options.notes, "--notes"))] if self.options.notes else []
        return [*own, *packaged_notebooks(lang)]

    @cached_property
    def _user_dictionaries(self) -> list[UserDictionary]:
        return [UserDictionary(_existing(name, "--dictionary")) for name in self.options.dictionary]


def _lack_synsets(senses: Iterable[Sense]) -> bool:
    """Whether the word is annotated, but with no synset ids. Adding a wordnet's senses would then list some twice.

    The user's own senses do not count, so that adding one does not hide the wordnet's.
    """
    given = [sense for sense in senses if sense.source in ("knowledge", "wordnet") and sense.origin != "checked"]
    return bool(given) and not any(sense.synset for sense in given)


def _distinct(senses: Iterable[Sense]) -> list[Sense]:
    first: dict[str, Sense] = {}
    for sense in senses:
        first.setdefault(sense.tag, sense)
    return list(first.values())


def _existing(name: str, option: str) -> Path:
    if not (file := Path(name).expanduser()).is_file():
        raise InputError(f"no file {name!r} for {option}")
    return file
