"""Finds a sentence's content words, and joins those that a dictionary has as one entry."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sfcw.languages import HAN, Pos
from sfcw.query import MAX_WORD_LENGTH
from sfcw.text.dictionary import Dictionary
from sfcw.text.words import Sentence, Token

MOST_TOKENS = 5

_CONTENT: dict[str, Pos] = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_NOUNS = ("NOUN", "PROPN")
_PARTICLES = ("prt", "compound:prt")


class Headword(NamedTuple):
    lemma: str
    pos: Pos
    tokens: tuple[int, ...]
    """Their ids, which count from 1."""
    lang: str
    """Not always its sentence's: an English word may stand in Chinese."""
    id: str | None = None


def entries(sentence: Sentence, dictionary: Dictionary) -> Iterator[Headword]:
    """From left to right, the longest at each place. No token is in two of them."""
    tokens, lang = () if sentence.untagged else sentence.tokens, sentence.lang
    particles = {token.head: number for number, token in enumerate(tokens, 1) if token.relation in _PARTICLES}
    taken: set[int] = set()
    for number, token in enumerate(tokens, 1):
        if number in taken:
            continue
        longer = (found for found in _candidates(sentence, number, particles) if taken.isdisjoint(found.tokens))
        if entry := next((found for found in longer if dictionary.is_entry(found.lemma, lang, found.pos)), None):
            taken.update(entry.tokens)
            yield entry
        elif token.tag in _CONTENT and len(token.lemma) <= MAX_WORD_LENGTH and any(map(str.isalpha, token.lemma)):
            yield Headword(token.lemma, _CONTENT[token.tag], (number,), lang, token.id)


def _candidates(sentence: Sentence, number: int, particles: dict[int | None, int]) -> Iterator[Headword]:
    tokens, lang = sentence.tokens, sentence.lang
    run = tokens[number - 1 : number - 1 + MOST_TOKENS]
    while len(run) > 1:
        for pos, inflected in _readings(run):
            ids = tuple(range(number, number + len(run)))
            if inflected is not None and run[inflected].lemma != run[inflected].text:
                yield Headword(_spelt(run, run[inflected]), pos, ids, lang)
            yield Headword(_spelt(run, None), pos, ids, lang)
        run = run[:-1]
    if (particle := particles.get(number, 0)) > number:
        yield Headword(f"{run[0].lemma} {tokens[particle - 1].lemma}", "v", (number, particle), lang)


def _readings(run: Sequence[Token]) -> Iterator[tuple[Pos, int | None]]:
    """The parts of speech that the tags allow these tokens as one entry, each with the token that would inflect.

    Dictionaries have `go to` and `the city` as idioms, which the same words in a sentence hardly ever are.
    """
    first, last = run[0], run[-1]
    if len(run) % 2 and all(token.text == "-" for token in run[1::2]):
        yield from (("n", -1), ("a", None), ("r", None)) if last.tag in _NOUNS else (("a", None), ("r", None))
        yield from (("n", -1), ("v", -1))
    elif last.tag in _NOUNS and (first.tag in (*_NOUNS, "ADJ") or first.relation in ("amod", "compound")):
        yield from (("n", -1), ("n", 0))
    elif first.tag == "VERB" and (last.tag in (*_NOUNS, "ADJ") or last.relation in _PARTICLES):
        yield "v", 0
    elif first.tag in ("ADP", "ADV") and last.tag in _CONTENT and not HAN.search(last.text):
        yield "r", None


def _spelt(run: Sequence[Token], inflected: Token | None) -> str:
    spelt, end = "", run[0].start
    for token in run:
        word = token.lemma if token is inflected or token.lemma == token.text.lower() else token.text
        spelt += f" {word}" if token.start > end and not HAN.match(word) else word
        end = token.end
    return spelt
