"""Finds a sentence's content words, and joins those that a dictionary has as one entry."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sfcw.languages import HAN, HOWNET, Pos, language_of, word_key
from sfcw.query import MAX_WORD_LENGTH
from sfcw.text.cutting import is_one_word
from sfcw.text.dictionary import Dictionary, is_function_word
from sfcw.text.words import Sentence, Token

MOST_TOKENS = 5

_CONTENT: dict[str, Pos] = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_NOUNS = ("NOUN", "PROPN")
_PARTICLES = ("prt", "compound:prt")
_DEGREES = ("advmod", "npadvmod", "obl:npmod", "obl:unmarked")
_GREEK = re.compile(r"^[α-ω](?=$|[- ][A-Za-z])")
_LATIN = re.compile("[A-Za-z]")
_NO_WORD = re.compile(r"(?i)(?:n['’ʼ]t|['’ʼ](?:s|re|ve|ll|d|m))$|\w+://|www\.|[\w.+-]+@\w+\.|[\W\d_]*$")


class Headword(NamedTuple):
    lemma: str
    pos: Pos | None
    tokens: tuple[int, ...]
    """The ids of its tokens, which count from 1."""
    lang: str
    """It may differ from the sentence's, since an English word may stand in Chinese."""
    id: str | None = None


def entries(sentence: Sentence, dictionary: Dictionary) -> Iterator[Headword]:
    """From left to right. The user's own terms are found first, then the longest entries. No token is used twice."""
    tokens = () if sentence.untagged else sentence.tokens
    particles = {token.head: number for number, token in enumerate(tokens, 1) if token.relation in _PARTICLES}
    own = {term.tokens[0]: term for term in _own_terms(sentence, dictionary)} if tokens and dictionary.terms else {}
    # A term of one token may yet be part of a longer entry, as `cream` is of `ice cream`.
    taken = {number for term in own.values() if len(term.tokens) > 1 for number in term.tokens}
    taken.update(number for number, token in enumerate(tokens, 1) if token.id)
    done: set[int] = set()
    for number in range(1, len(tokens) + 1):
        if number in done:
            continue
        longer = () if number in taken else _candidates(sentence, number, particles, dictionary)
        free = (found for found in longer if taken.isdisjoint(found.tokens))
        joined = next((found for found in free if _is_entry(found, sentence, dictionary)), None)
        if entry := joined or own.get(number) or _word(sentence, number, dictionary):
            taken.update(entry.tokens)
            done.update(entry.tokens)
            yield entry


def language_of_word(word: str, sentence_lang: str) -> str:
    """In English or Chinese, which borrow each other's words, its script decides. Elsewhere its sentence does."""
    return language_of(word) if sentence_lang in HOWNET else sentence_lang


def _is_entry(found: Headword, sentence: Sentence, dictionary: Dictionary) -> bool:
    if not dictionary.is_entry(found.lemma, found.lang, found.pos):
        return False
    first, *rest = (sentence.tokens[number - 1] for number in found.tokens)
    # In `a ten-year-old boy` and `a very high school`, the adjective stands by itself.
    if (first.tag, found.pos) == ("ADJ", "n") and any(
        token.head == found.tokens[0] and token.relation in _DEGREES for token in sentence.tokens[: found.tokens[0]]
    ):
        return False
    if found.lang != "en" or not found.pos or len(rest) > 1 or not rest[0].text.islower():
        return True
    may_be_literal = (first.tag, rest[0].tag, found.pos) in (("ADJ", "NOUN", "n"), ("VERB", "ADJ", "v"))
    return not (may_be_literal and dictionary.is_literal(found.lemma, found.pos, sentence.text))


def _word(sentence: Sentence, number: int, dictionary: Dictionary) -> Headword | None:
    """The token as an entry by itself, if it is a content word."""
    token = sentence.tokens[number - 1]
    pos = _CONTENT.get(token.tag)
    lang = language_of_word(token.text, sentence.lang)
    if len(token.lemma) > MAX_WORD_LENGTH:
        return None
    if token.id:
        return Headword(token.lemma, pos, (number,), sentence.lang, token.id)
    if lang == sentence.lang:
        # A Chinese tagger takes a word with Latin letters, such as IC卡, for a number.
        if not pos and lang == "zh" and _LATIN.search(token.text) and dictionary.lists(word_key(token.text), lang):
            pos = "n"
        is_word = pos is not None
    elif lang == "en":
        is_word = len(token.text) > 1 and not (token.text[1:].islower() and is_function_word(token.text.lower(), lang))
    else:
        # An English tagger's tag for a Chinese word means nothing.
        pos = None
        is_word = lang == "zh" and dictionary.lists(word_key(token.text), lang)
    return Headword(token.lemma, pos, (number,), lang) if is_word and not _NO_WORD.match(token.text) else None


def _own_terms(sentence: Sentence, dictionary: Dictionary) -> Iterator[Headword]:
    """The longest of the user's terms at each place, whatever its tokens' tags are."""
    tokens, terms = sentence.tokens, dictionary.terms
    done = 0
    for first, token in enumerate(tokens):
        if first < done:
            continue
        found = None
        for last in range(first, len(tokens)):
            before = sentence.text[token.start : tokens[last].start]
            text = sentence.text[token.start : tokens[last].end] if last > first else token.text
            if "\t" in text or (last > first and (token.id or tokens[last].id)):
                break
            if senses := terms.senses(text) or terms.senses(before + tokens[last].lemma):
                term = Headword(senses[0].word, senses[0].pos, (*range(first + 1, last + 2),), senses[0].lang, token.id)
                found = _as_used(term, sentence, dictionary) or found
            if not terms.begin_with(text):
                break
        if found:
            done = found.tokens[-1]
            yield found


def _as_used(term: Headword, sentence: Sentence, dictionary: Dictionary) -> Headword | None:
    """The term with the part of speech that it has here, or None if this is another word, as `apple` is to `Apple`."""
    if term.lang != sentence.lang and not HOWNET.keys() >= {term.lang, sentence.lang}:
        return None
    if len(term.tokens) > 1:
        return term
    token = sentence.tokens[term.tokens[0] - 1]
    tagged = _CONTENT.get(token.tag)
    senses = dictionary.senses(term.lemma, term.lang)
    if token.text.islower() and term.lemma != term.lemma.lower() and any(token.lemma in s.words for s in senses):
        return None
    if tagged is None:
        is_acronym = len(token.text) > 1 and token.text == term.lemma.upper() and not sentence.text.isupper()
        return term if is_acronym or not is_function_word(word_key(term.lemma), term.lang) else None
    is_homonym = any(sense.pos == tagged and (sense.own or not sense.pos_is_guess) for sense in senses)
    is_short_chinese = term.lang == "zh" and len(term.lemma) < 3 and not all(sense.own for sense in senses)
    return term._replace(pos=tagged) if is_homonym or is_short_chinese or not term.pos else term


def _candidates(
    sentence: Sentence, number: int, particles: dict[int | None, int], dictionary: Dictionary
) -> Iterator[Headword]:
    """The entries of several tokens that could begin at this one, longest first, and last a verb with its particle."""
    tokens, first = sentence.tokens, sentence.tokens[number - 1]
    lang = language_of_word(first.text, sentence.lang)
    if (lang != sentence.lang and lang not in HOWNET) or (lang == "zh" and sentence.segmented):
        return
    run = tokens[number - 1 : number - 1 + MOST_TOKENS]
    while len(run) > 1:
        for pos, inflected in _classes_of(run, dictionary if lang == "zh" else None):
            if _are_apart(run, sentence):
                break
            ids = tuple(range(number, number + len(run)))
            if inflected is not None and run[inflected].lemma != run[inflected].text:
                yield Headword(_spelling(run, run[inflected], sentence.text), pos, ids, lang)
            yield Headword(_spelling(run, None, sentence.text), pos, ids, lang)
        run = run[:-1]
    if (particle := particles.get(number, 0)) > number:
        yield Headword(f"{first.lemma} {tokens[particle - 1].lemma}", "v", (number, particle), lang)


def _classes_of(run: Sequence[Token], chinese: Dictionary | None) -> Iterator[tuple[Pos, int | None]]:
    """The parts of speech that the tags allow these tokens as one entry, each with the token that would inflect.

    Other runs get none: a dictionary lists `go to` and `the city`, but a sentence hardly ever means those idioms.
    """
    first, last = run[0], run[-1]
    if first.text == "-":
        return
    is_hyphenated = len(run) % 2 and run[1].text == "-" and all(token.text == "-" for token in run[3::2])
    if is_hyphenated:
        if last.tag in _NOUNS:
            yield "n", -1
        yield from (("a", None), ("r", None), ("n", -1), ("v", -1))
    elif last.tag in _NOUNS and (first.tag in (*_NOUNS, "ADJ") or first.relation in ("amod", "compound")):
        yield from (("n", -1), ("n", 0))
    elif _GREEK.match(first.text):
        yield "n", -1
    elif first.tag == "VERB" and (last.tag in (*_NOUNS, "ADJ") or last.relation in _PARTICLES):
        yield "v", 0
    elif first.tag in ("ADP", "ADV") and last.tag in _CONTENT and not HAN.search(last.text):
        yield "r", None
    elif chinese and len(run) == 2 and is_one_word([word_key(first.text), word_key(last.text)], chinese):
        yield _CONTENT.get(first.tag) or _CONTENT.get(last.tag, "n"), None


def _are_apart(run: Sequence[Token], sentence: Sentence) -> bool:
    """Whether they are parted like items of a list: by a tab, a spaced dash, or a space in Chinese plain text."""
    for token, after in pairwise(run):
        if (gap := sentence.text[token.end : after.start]) and (
            "\t" in gap
            or (gap != "\n" and not {"-", "–", "—"}.isdisjoint((token.text, after.text)))
            or (gap != "\n" and not sentence.lines and HAN.match(after.text))
        ):
            return True
    return False


def _spelling(run: Sequence[Token], inflected: Token | None, text: str) -> str:
    """The run as a dictionary spells it. Words that share a written token, as `à` and `le` share `au`, keep that."""
    spelt, end = "", run[0].start
    for token in run:
        if token.start < end:
            continue
        if sum(other.start == token.start for other in run) > 1:
            word = text[token.start : token.end]
        else:
            word = token.lemma if token is inflected or token.lemma == token.text.lower() else token.text
        spelt += f" {word}" if token.start > end and not HAN.match(word) else word
        end = token.end
    # WordNet spells out the letter of `α-particle`.
    return _GREEK.sub(lambda letter: unicodedata.name(letter[0]).split()[-1].lower(), spelt)
