"""A word's equivalents in HowNet's other language, from the Chinese wordnets and CC-CEDICT."""

from collections import Counter

from sfcw.languages import Pos, word_key
from sfcw.thesauri.base import Concept
from sfcw.thesauri.dictionaries import Cedict
from sfcw.thesauri.multilingual import OtherWordnet
from sfcw.thesauri.wordnet import WordNet

_MOST = 12
_LEMMAS = 4
_SENSES = 12


def into_chinese(
    word: str, pos: Pos | None, number: int | None, wordnet: WordNet, chinese: OtherWordnet, cedict: Cedict
) -> list[str]:
    """The Chinese wordnet's words for synset `number`, if any, and CC-CEDICT's for the word and its synonyms."""
    synset = Concept(None, (), pos=pos) if number is None else wordnet.concept(number)
    scores: dict[str, float] = dict.fromkeys(() if number is None else chinese.concept(number).words, 3.0)
    for key in dict.fromkeys(map(word_key, (word, *synset.words[:_LEMMAS]))):
        senses = wordnet.concepts_of(key)
        # A dictionary mostly translates a word's common senses, so it counts for less where this sense is rare.
        weight = 1 / (1 + senses.index(number) / 2) if number in senses else 1
        for place, entry in enumerate(map(cedict.concept, cedict.translated_as(key)[:_SENSES])):
            if synset.pos is None or (entry.pos == "v") == (synset.pos == "v"):
                scores[entry.words[0]] = scores.get(entry.words[0], 0) + weight / (1 + place / _SENSES)
    return sorted(scores, key=lambda found: -scores[found])[:_MOST]


def into_english(word: str, pos: Pos | None, wordnet: WordNet, chinese: OtherWordnet, cedict: Cedict) -> list[str]:
    """First those that several senses or sources give."""
    key = word_key(word)
    found = Counter(english for sense in cedict.concepts_of(key)[:_SENSES] for english in cedict.english(sense))
    synsets = map(wordnet.concept, chinese.concepts_of(key)[:_SENSES])
    found.update(word_key(lemma) for synset in synsets if pos in (None, synset.pos) for lemma in synset.words[:2])
    return [english for english, _ in found.most_common(_MOST)]
