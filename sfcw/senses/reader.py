"""Reads a text of any language as words. Each word's English, vector and sememes let it be compared with any other."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, TypeVar

import msgspec
import numpy as np

from sfcw.languages import HAN, HOWNET, Pos, content_stems, hownet_language_of, language, script_language, word_key
from sfcw.lexicon import Lexicon
from sfcw.resources import Resources, catalogue
from sfcw.senses.inventory import Inventory
from sfcw.senses.senselist import Remembering
from sfcw.senses.sources.written import function_words
from sfcw.senses.topics import Topics
from sfcw.thesauri import Synsets, Thesaurus, WordNet
from sfcw.vectors import DEFAULT_MODEL, Vectors, open_vectors
from sfcw.vectors.base import Floats, unit

T = TypeVar("T")

_UNSPACED_LETTERS = f"{HAN.pattern.strip('[]')}\u3041-\u309f\u30fc"
UNSPACED = re.compile(f"[{_UNSPACED_LETTERS}]+")
_TOKEN = re.compile(rf"[^\W{_UNSPACED_LETTERS}]+(?:'[a-z]+)?|{UNSPACED.pattern}|[^\w\s]")
_NAME_PART = re.compile("[A-Z]?[a-z]+")
# Each of these was varied on the ranker's training rows, without refitting its weights.
_LONGEST_WORD = 4
"""In characters: 6 does no better, and 3 a little worse."""
_SENSES_READ = 6
"""How many of a word's annotated senses are read: all of them do no better, and 3 do a little worse."""
_CONCEPTS_READ, _LEMMAS_READ = 3, 2
"""A word without notes is translated by its first concepts, and a synset by its first lemmas. More do no better."""
_STEM_LETTERS = 5
"""Stands in for a stemmer, in a language that has none here: 3 to 7 choose the right sense equally often."""
_TRANSLATED_LENGTH = 0.8
"""For the vector of a word with several translations: 1 chooses as well, and 0.6 and 1.2 a little worse."""
_CHARACTER_LENGTH = 0.4
"""A single character is often only a piece of a word: 0.2 and 0.8 choose as well, but give worse chances."""
_MAIN_SHARE = 3
"""A main sense is at most so many times rarer than the commonest: with 1, or with no limit, the chances are worse."""
_DILUTION = 0.5
"""Each of a word's senses counts for 1 over their number to this power: with 0 or 1, the chances are worse."""
_LEAST_ENGLISH = 2 / 3
"""A definition is English only if this share of its words is: anything from a half to all does about as well."""
_REMEMBERED = 1 << 16


class Word(msgspec.Struct, frozen=True, cache_hash=True, gc=False):
    key: str
    lang: str
    stem: str
    """Empty for a stop word or a mark."""
    kind: str
    """Its class, if it tells a neighbour's part of speech."""


class Reader(Remembering):
    """Each source is opened on first use, and is None if it cannot be had."""

    def __init__(self, inventory: Inventory) -> None:
        self._inventory, self._options = inventory, inventory.options
        self.looks_words_up = inventory.looks_words_up
        self._opened: dict[object, tuple[Any, list[str]]] = {}
        self._embedded: dict[str, Floats] = {}
        self.read = lru_cache(1 << 15)(self._read)
        self.word = lru_cache(_REMEMBERED)(self._word)
        self.bases = lru_cache(_REMEMBERED)(self._bases)
        self._word_lists = cache(self._open_word_lists)
        self._is_word = lru_cache(_REMEMBERED)(self._look_up)
        self.english = lru_cache(_REMEMBERED)(self._english)
        self.vector = lru_cache(_REMEMBERED)(self._vector)
        self.sememes = lru_cache(_REMEMBERED)(self._sememes)

    @property
    def model(self) -> Vectors | None:
        """None if the user chose other vectors: the weights fit only the default model, which is then not fetched."""

        def open_it(resources: Resources) -> Vectors | None:
            if self._options.vectors not in (None, DEFAULT_MODEL):
                return None
            return resources.optional(
                catalogue.MODEL, lambda: open_vectors(DEFAULT_MODEL, offline=self._options.offline)
            )

        return self._source("model", open_it)

    @property
    def topics(self) -> Topics | None:
        def open_it(resources: Resources) -> Topics | None:
            wordnet = self._inventory.wordnet("en", resources)
            if not isinstance(wordnet, WordNet):
                return None
            return resources.require(catalogue.TOPICS, lambda: Topics(wordnet))

        return self._source("topics", open_it)

    def wordnet(self, lang: str) -> Synsets | None:
        return self._source(("wordnet", lang), lambda resources: self._inventory.wordnet(lang, resources))

    def lexicon(self, lang: str) -> Lexicon | None:
        hownet = language(lang).hownet
        return self._source(("lexicon", hownet), lambda resources: self._inventory.lexicon_of(hownet, resources))

    def warnings(self, source: str) -> list[str]:
        """What to say of `model` or `topics`, if it is missing."""
        getattr(self, source)
        return self._opened[source][1]

    def language_of(self, text: str, lang: str) -> str:
        """The language of a text about a word of `lang`. It is taken to be that language, English or Chinese."""
        script = script_language(text)
        if lang in HOWNET:
            return script
        if not language(script).in_wordnet:
            return lang if language(lang).uses_han else script
        words = [word for word in self.read(text, script) if word.key.isalpha()]
        english = sum(bool(not word.stem or self.bases(word)) or self._is_word(word.key, script) for word in words)
        own = sum(self._is_word(word.key, lang) for word in words)
        return script if english >= max(_LEAST_ENGLISH * len(words), own) else lang

    def content(self, texts: Iterable[str], lang: str) -> list[Word]:
        """The distinct words that carry meaning."""
        return list({word: None for text in texts for word in self.read(text, lang) if word.stem})

    def bag(self, words: Sequence[Word], weights: Sequence[float] | None = None) -> Floats:
        """The direction of the words' vectors together."""
        assert self.topics
        if not words:
            return self.topics.of_stems(())
        vectors = np.array(list(map(self.vector, words)))
        return unit(vectors.sum(axis=0) if weights is None else np.array(weights, np.float32) @ vectors)

    def embed(self, texts: Sequence[str]) -> None:
        """Has the model read a batch's texts in one go, and keeps the results until the next."""
        if texts and self.model:
            self._embedded = dict(zip(texts, unit(self.model.encode(texts)), strict=True))

    def embedding(self, text: str) -> Floats:
        """A text's direction."""
        assert self.model
        found = self._embedded.get(text)
        return unit(self.model.encode([text])[0]) if found is None else found

    def _read(self, text: str, lang: str) -> tuple[Word, ...]:
        words: list[Word] = []
        spaced = "en" if lang in HOWNET else lang
        for token in _TOKEN.findall(word_key(text)):
            if token.isascii() or not UNSPACED.match(token):
                words.append(self.word(token.removesuffix("'s"), spaced))
            else:
                words += self._cut(token, lang if language(lang).uses_han else hownet_language_of(token))
        return tuple(words)

    def _cut(self, run: str, lang: str) -> list[Word]:
        """Cuts text that has no spaces into the longest known words, starting from the right."""
        words, end = [], len(run)
        while end:
            piece = run[max(end - _LONGEST_WORD, 0) : end]
            while len(piece) > 1 and not self._is_word(piece, lang):
                piece = piece[1:]
            words.append(self.word(piece, lang))
            end -= len(piece)
        return words[::-1]

    def _look_up(self, key: str, lang: str) -> bool:
        return any(look_up(key) for look_up in self._word_lists(lang))

    def _open_word_lists(self, lang: str) -> list[Callable[[str], object]]:
        """For each source of the language's words, a function that finds a key in it."""
        lexicon = self.lexicon(lang) if lang in HOWNET else None
        lists: list[Callable[[str], object]] = [lexicon.by_word.get] if lexicon else []
        if language(lang).dictionaries:
            return lists + [each.concepts_of for each in self._dictionaries(lang)[:1]]
        if lang in HOWNET:
            lists.append(lambda key: self._inventory.notes(key, lang))
        return [*lists, wordnet.concepts_of] if (wordnet := self.wordnet(lang)) else lists

    def _dictionaries(self, lang: str) -> list[Thesaurus]:
        return self._source(("dictionaries", lang), lambda own: self._inventory.dictionaries(lang, own))

    def _word(self, key: str, lang: str) -> Word:
        own = language(lang)
        kind = own.word_classes.get(key) or function_words(lang).get(key, ("",))[0] or ("" if key.isalnum() else "mark")
        if not own.in_wordnet:
            return Word(key, lang, "" if kind or not key.isalpha() else key[:_STEM_LETTERS], kind)
        return Word(key, lang, "" if kind else "".join(content_stems(key)[:1]), kind)

    def _bases(self, word: Word) -> tuple[tuple[str, Pos], ...]:
        """The words that an English word is a form of, each with the part of speech that makes it so."""
        if not language(word.lang).in_wordnet:
            return ()
        wordnet = self.wordnet(word.lang)
        return tuple(wordnet.bases(word.key) if wordnet else language(word.lang).regular_bases(word.key))

    def translations(self, key: str, lang: str) -> list[str]:
        """From the notes on its main senses, or else from a bilingual dictionary."""
        notes = self._inventory.notes(key, lang)
        most = max((note.share for note in notes), default=0)
        if noted := [word for note in notes if _MAIN_SHARE * note.share >= most for word in note.translations]:
            return noted
        entries = ((each, n) for each in self._dictionaries(lang) for n in each.concepts_of(key)[:_CONCEPTS_READ])
        return [word for each, number in entries for word in each.english(number)]

    def _english(self, word: Word) -> tuple[str, ...]:
        """The stems of its English translations, or its own stem if it is English."""
        if not word.stem or language(word.lang).in_wordnet:
            return (word.stem,) if word.stem else ()
        if word.lang in HOWNET:
            names = [name for name, weight in self.sememes(word).items() if weight >= 1]
            texts = [*self.translations(word.key, word.lang), *map(english_name, names)]
        else:
            thesauri = self._inventory.thesauri
            texts = [name for number in self._synsets(word) for name in thesauri.wordnet.words([number])[:_LEMMAS_READ]]
        return tuple(dict.fromkeys(content_stems(" ".join(texts))))

    def _vector(self, word: Word) -> Floats:
        assert self.topics
        stems = self.english(word)
        vector = self.topics.of_stems(stems)
        length = _TRANSLATED_LENGTH if len(word.key) > 1 else _CHARACTER_LENGTH
        return vector if len(stems) < 2 else unit(vector) * np.float32(length)

    def _sememes(self, word: Word) -> Mapping[str, float]:
        """A weight up to 1 for each sememe of its senses. The more senses the word has, the less each adds."""
        weights: dict[str, float] = defaultdict(float)
        senses = self.annotations(word.key, word.lang) or [
            sememes for base, _ in self.bases(word)[:1] for sememes in self.annotations(base, word.lang)
        ]
        for sememes in senses:
            for sememe in sememes:
                weights[sememe] = min(weights[sememe] + len(senses) ** -_DILUTION, 1)
        return dict(weights)

    def annotations(self, key: str, lang: str, *, every: bool = False) -> list[tuple[str, ...]]:
        """The sememes of each of a word's first annotated senses, or of `every` one."""
        if not (lexicon := self.lexicon(lang)):
            return []
        numbers: Sequence[int] = lexicon.senses_of(key) if lexicon.lang == lang else ()
        if lexicon.lang != lang and (wordnet := self.wordnet(lang)):
            ids = (wordnet.concept(number).id or "" for number in wordnet.concepts_of(key))
            numbers = [number for found in ids for number in lexicon.by_id.get(found, ())]
        return [lexicon.senses[number].sememes for number in numbers[: None if every else _SENSES_READ]]

    def _synsets(self, word: Word) -> Sequence[int]:
        return wordnet.concepts_of(word.key)[:_CONCEPTS_READ] if (wordnet := self.wordnet(word.lang)) else ()

    def _source(self, name: object, open_it: Callable[[Resources], T]) -> T:
        if name not in self._opened:
            resources = self._inventory.resources()
            self._opened[name] = open_it(resources), list(resources.warnings)
        opened: T = self._opened[name][0]
        return opened


def stems_of(words: Iterable[Word]) -> frozenset[str]:
    return frozenset([word.stem for word in words])


@cache
def english_name(sememe: str) -> str:
    """`LandVehicle|车` as the words `land vehicle`."""
    return " ".join(_NAME_PART.findall(sememe.partition("|")[0])).lower()
