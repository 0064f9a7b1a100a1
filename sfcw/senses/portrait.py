"""What is known of a sense, in the terms in which `Reader` reads a row."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from sfcw.languages import language, script_language, word_key
from sfcw.senses.reader import Reader, Word, english_name, stems_of
from sfcw.senses.sense import Sense
from sfcw.senses.senselist import Remembering, SenseList
from sfcw.senses.sources.written import name_senses
from sfcw.thesauri import Relation, WordNet
from sfcw.vectors.base import Floats, sentence

_DOMAIN = re.compile(r"domain=\{(\w+)")
_LEVELS_UP = 4
_NEIGHBOURS = 12


def portrait_of(sense: Sense, reader: Reader) -> "Portrait":
    """A sense such as "a person's name" is the same for every word, so its portrait is made once."""
    return reader.shared(_kind_of_name, sense.lang, sense.tag) if sense.source == "names" else Portrait(sense, reader)


def _kind_of_name(reader: Reader, lang: str, tag: str) -> "Portrait":
    return next(Portrait(sense, reader) for sense in name_senses(lang, "") if sense.tag == tag)


class Group(Remembering):
    """Senses that are compared with a sentence at once."""

    def __init__(self, reader: Reader, portraits: Sequence["Portrait"]) -> None:
        self.reader, self.portraits = reader, portraits


def groups_of(listed: SenseList) -> list[Group]:
    """The word's own senses, and then the kinds of name, whose group is shared by all words. Neither is empty."""
    own = [portrait for portrait in listed.portraits if portrait.sense.source != "names"]
    groups = Group(listed.reader, own), listed.reader.shared(Group, tuple(listed.portraits[len(own) :]))
    return [group for group in groups if group.portraits]


class Portrait:
    """Each part is worked out when a kind of evidence first asks for it."""

    def __init__(self, sense: Sense, reader: Reader) -> None:
        self.sense, self.reader = sense, reader
        wordnet = reader.wordnet("en") if sense.synset else None
        self._wordnet = wordnet if isinstance(wordnet, WordNet) else None
        self._number = self._wordnet.number(sense.synset or "") if self._wordnet else None

    @cached_property
    def glosses(self) -> list[str]:
        return [gloss for gloss in (self.sense.definition, *self.sense.glosses) if gloss]

    @cached_property
    def examples(self) -> list[str]:
        """WordNet's, which are in English whatever the word's language."""
        return self._wordnet.examples(self._number) if self._wordnet and self._number is not None else []

    @cached_property
    def wording(self) -> list[Word]:
        """The words of its definitions and equivalents, in any language, other than the word itself."""
        sense, reader = self.sense, self.reader
        own = {word.stem for word in reader.read(sense.lemma, sense.lang)}
        lang = "en" if sense.synset else sense.lang
        texts = [*self._synset_words("en"), *self.glosses, *sense.translations, *sense.hypernyms]
        words = reader.content(texts, lang) + reader.content(sense.words, sense.lang)
        return [word for word in words if word.stem not in own]

    @cached_property
    def stems(self) -> frozenset[str]:
        return stems_of(self.wording)

    @cached_property
    def neighbours_stems(self) -> frozenset[str]:
        """The stems of the words of the synsets around it, in the word's language and in English."""
        relations: tuple[Relation, ...] = ("hypernym", "hyponym", "similar", "holonym", "meronym", "domain", "derived")
        near = self._linked(*relations)[:_NEIGHBOURS]
        langs = dict.fromkeys(["en", self.sense.lang])
        return stems_of(chain(*(self.reader.content(self._words(near, lang), lang) for lang in langs)))

    @cached_property
    def cues(self) -> list[Word]:
        note = self.sense.note
        return self.reader.content((*note.cues, *note.phrases), self.sense.lang) if note else []

    def equivalents(self, lang: str) -> frozenset[str]:
        """The keys of the words that mean the same in a language."""
        own = self._synset_words(lang)
        return _keys((*own, *self.sense.words, *self.sense.translations)) - {word_key(self.sense.lemma)}

    def broader(self, lang: str) -> frozenset[str]:
        parents = self._linked("hypernym", "similar")
        above = self._wordnet.linked(parents, "hypernym") if self._wordnet else []
        return _keys((*self._words(parents + above, lang), *self.sense.hypernyms))

    @cached_property
    def antonyms(self) -> frozenset[str]:
        return _keys(self._words(self._linked("antonym"), "en"))

    @cached_property
    def sememes(self) -> tuple[str, ...]:
        """Its own, or else those of the nearest annotated thing that it is a kind of."""
        sense, reader = self.sense, self.reader
        if sense.sememes:
            return sense.sememes
        if self._wordnet and (lexicon := reader.lexicon("en")):
            level = self._linked("hypernym", "similar", "pertainym")
            for _ in range(_LEVELS_UP):
                for number in level:
                    if found := lexicon.by_id.get(self._wordnet.concept(number).id or ""):
                        return lexicon.senses[found[0]].sememes
                level = self._wordnet.linked(level, "hypernym")
        kinds = (sememes for word in sense.hypernyms for sememes in reader.annotations(word_key(word), sense.lang))
        return next(kinds, ())

    @cached_property
    def domain(self) -> str | None:
        """A label for its subject, such as medicine: its tree's `domain`, or else the number of WordNet's."""
        found = _DOMAIN.search(self.sense.kdml or "")
        return found[1] if found else next(map(str, self._linked("domain")), None)

    @cached_property
    def english(self) -> str:
        """The text that describes it to the embedding model, which reads only English."""
        sense = self.sense
        glosses = [gloss for gloss in self.glosses if language(script_language(gloss)).in_wordnet]
        if sense.synset or language(sense.lang).in_wordnet:
            return sentence(self._synset_words("en") or sense.words, "".join(glosses[:1]) or self._named_sememes)
        return "; ".join(glosses[:3]) or ", ".join(sense.translations) or self._named_sememes

    @cached_property
    def vector(self) -> Floats:
        """The vector of its wording and, if it has no synset, of its sememes' names."""
        names = [] if self.sense.synset else [self._named_sememes]
        return self.reader.bag(self.wording + self.reader.content(names, "en"))

    @cached_property
    def topic(self) -> Floats:
        """A vector for what it is about. For a synset, that includes the synsets around it."""
        assert self.reader.topics
        return self.vector if self._number is None else self.reader.topics.of_synset(self._number)

    @cached_property
    def _named_sememes(self) -> str:
        return ", ".join(map(english_name, self.sense.sememes))

    def _linked(self, *relations: Relation) -> list[int]:
        return self._wordnet.linked([self._number], *relations) if self._wordnet and self._number is not None else []

    def _synset_words(self, lang: str) -> list[str]:
        return self._words([] if self._number is None else [self._number], lang)

    def _words(self, numbers: list[int], lang: str) -> list[str]:
        wordnet = self.reader.wordnet(lang) if numbers else None
        return wordnet.words(numbers) if wordnet else []


def _keys(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(word_key, words))
