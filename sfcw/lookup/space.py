"""One space of vectors for the senses of every language, made from WordNet's packaged vectors with no model."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from sfcw.languages import HAN, Pos, content_stems, language, word_key
from sfcw.senses.reader import Reader, english_name
from sfcw.senses.sense import Sense
from sfcw.senses.topics import Topics
from sfcw.thesauri import WordNet
from sfcw.vectors.base import Floats, unit

_REMEMBERED = 1 << 14
_OTHER_POS = 0.2
"""The weight of an English equivalent's senses that have another part of speech."""
_ASIDE = 0.5
"""The weight of a sense's sememes and of a word's spelling, beside that of the glosses."""


class Space:
    """Every vector has length 1, or is all zeros if nothing is known."""

    def __init__(self, reader: Reader, wordnet: WordNet, topics: Topics) -> None:
        self._reader, self.wordnet, self._topics = reader, wordnet, topics
        self._zeros = topics.of_stems(())
        self._of_english = lru_cache(_REMEMBERED)(self._english_word)
        self._of_character = lru_cache(_REMEMBERED)(self._character)

    @classmethod
    def of(cls, reader: Reader) -> "Space | None":
        """None without WordNet."""
        wordnet = reader.wordnet("en")
        return cls(reader, wordnet, reader.topics) if isinstance(wordnet, WordNet) and reader.topics else None

    def of_senses(self, senses: Iterable[Sense]) -> Floats:
        """Each counts by the square root of its chance."""
        return self._sum(self.of_sense(sense) * sense.chance**0.5 for sense in senses if sense.chance)

    def with_spelling(self, vector: Floats, word: str, lang: str) -> Floats:
        return self._sum([vector, _ASIDE * self._of_spelling(word, lang)])

    def of_sense(self, sense: Sense) -> Floats:
        if sense.synset and (number := self.wordnet.number(sense.synset)) is not None:
            return self.of_synsets([number])
        glosses = [gloss for gloss in (sense.definition, *sense.glosses) if gloss]
        english = [gloss for gloss in glosses if not HAN.search(gloss[:1])]
        equivalents = [word for word in sense.translations if not HAN.search(word)]
        if english or equivalents:
            described = self.of_gloss(" ".join([*english[:3], *sense.hypernyms]), equivalents, sense.pos)
        else:
            described = self._reader.bag(self._reader.content(glosses, sense.lang))
        return self._sum([described, _ASIDE * self.of_text(" ".join(map(english_name, sense.sememes)))])

    def of_gloss(self, gloss: str, equivalents: Sequence[str], pos: Pos | None) -> Floats:
        """A meaning that is given in English, as by a bilingual dictionary."""
        translated = self._sum(self._of_english(word_key(word), pos) for word in equivalents)
        return self._sum([translated, self.of_text(" ".join([gloss, *equivalents]))])

    def of_text(self, english: str) -> Floats:
        return unit(self._topics.of_stems(dict.fromkeys(content_stems(english))))

    def of_synsets(self, numbers: Iterable[int]) -> Floats:
        return self._sum(map(self._topics.of_synset, numbers))

    def _of_spelling(self, word: str, lang: str) -> Floats:
        """What an English word's stems, or a Chinese word's characters, suggest."""
        if language(lang).in_wordnet:
            return self.of_text(word)
        return self._sum(map(self._of_character, HAN.findall(word_key(word))))

    def _character(self, character: str) -> Floats:
        return unit(self._reader.vector(self._reader.word(character, "zh")))

    def _english_word(self, key: str, pos: Pos | None) -> Floats:
        numbers, counts = self.wordnet.concepts_of(key), self.wordnet.counts(key)
        return self._sum(
            self._topics.of_synset(number)
            * ((count + 1 / rank) * (1 if pos in (None, self.wordnet.concept(number).pos) else _OTHER_POS))
            for rank, (number, count) in enumerate(zip(numbers, counts, strict=True), 1)
        )

    def _sum(self, vectors: Iterable[Floats]) -> Floats:
        return unit(sum(vectors, self._zeros))
