"""Whether two English words that a dictionary lists together are that phrase, or only themselves."""

from collections.abc import Sequence

from sfcw.languages import Pos
from sfcw.query import Query
from sfcw.senses.evidence.document import BY_CHANCE
from sfcw.senses.evidence.use import excerpt, find_use
from sfcw.senses.ranker import Ranker
from sfcw.senses.sense import Sense
from sfcw.senses.senselist import SenseList
from sfcw.thesauri import Synsets


def is_literal(ranker: Ranker, phrase: str, pos: Pos, sentence: str) -> bool:
    """For an adjective and its noun, or a verb and the word after it. Only WordNet's phrases can be literal."""
    listed = ranker.senses_for(Query(word=phrase, lang="en", pos=pos))
    wordnet = ranker.reader.wordnet("en")
    if not wordnet or any(sense.own or sense.note or not sense.synset for sense in listed.senses):
        return False
    first, _, last = phrase.partition(" ")
    if pos == "n":
        adjective, noun = _senses(ranker, first, "a"), _senses(ranker, last, "n")
        # Only a plain adjective, one with an antonym, is likely to be meant by itself.
        if not adjective or not wordnet.linked(_numbers(wordnet, adjective[:1]), "antonym"):
            return False
        if kinds := [sense for sense in listed.senses if _is_kind_of(wordnet, sense, noun)]:
            return len(listed.senses) == 1 and _adds_nothing(kinds[0], adjective, noun)
        # A `senior citizen` is a person as a citizen is, so the phrase is no figure of speech.
        if _categories(wordnet, noun[:1]) == _categories(wordnet, listed.senses):
            return False
    was_seen = any(sense.usage.get("frequency", 0) > 1 for sense in listed.senses)
    return not was_seen and not _is_meant(listed, Query(word=phrase, lang="en", context=sentence))


def _senses(ranker: Ranker, word: str, pos: Pos) -> list[Sense]:
    return [sense for sense in ranker.inventory.senses(word, "en", pos).senses if sense.pos == pos and sense.synset]


def _numbers(wordnet: Synsets, senses: Sequence[Sense]) -> list[int]:
    return [number for sense in senses if (number := wordnet.number(sense.synset or "")) is not None]


def _categories(wordnet: Synsets, senses: Sequence[Sense]) -> set[str]:
    return {wordnet.concept(number).category for number in _numbers(wordnet, senses)}


def _is_kind_of(wordnet: Synsets, sense: Sense, noun: list[Sense]) -> bool:
    numbers, general = _numbers(wordnet, [sense]), set(_numbers(wordnet, noun))
    while numbers and general.isdisjoint(numbers):
        numbers = wordnet.linked(numbers, "hypernym")
    return bool(numbers)


def _adds_nothing(kind: Sense, adjective: list[Sense], noun: list[Sense]) -> bool:
    """Whether it has no synonym, and any annotation only adds the adjective's sememes to the noun's: `cold weather`."""
    of_adjective, of_noun = ({sememe for sense in each for sememe in sense.sememes} for each in (adjective, noun))
    added = set(kind.sememes) - of_noun
    return len(kind.words) == 1 and (not kind.sememes or (bool(added) and added <= of_adjective))


def _is_meant(listed: SenseList, row: Query) -> bool:
    """Whether the sentence's topic fits the idiom better than its words. If it fits neither, an annotated one wins."""
    reader = listed.reader
    if not reader.topics or not (near := find_use(reader, row.word, excerpt(row), row.lang).nearness()):
        return True
    around = reader.bag(list(near))
    as_idiom = max(float(portrait.topic @ around) for portrait in listed.portraits)
    as_words = float(reader.bag(reader.content([row.word], row.lang)) @ around)
    if max(as_idiom, as_words) > BY_CHANCE:
        return as_idiom > as_words
    return any(sense.sememes for sense in listed.senses)
