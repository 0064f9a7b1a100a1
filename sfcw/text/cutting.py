"""Cuts Chinese into words. A segmenter proposes them, and the dictionary and the user's own terms correct it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

from sfcw.languages import HAN, HOWNET, word_key
from sfcw.languages.spelling import simplified_in_place
from sfcw.text.dictionary import Dictionary

Span = tuple[int, int]
Segmenter = Callable[[str], Sequence[str]]

_SHORTEST, _LONGEST = 3, 8
"""The lengths of a listed word that may overrule the segmenter. Two characters often make a word by chance: 才能."""
_LONGEST_TERM = 200
_PUNCTUATION = "，。、；：！？“”（）《》"
_WRAP = re.compile(rf"(?<={HAN.pattern})\r?\n(?=[{HAN.pattern[1:-1]}{_PUNCTUATION}])")
_SPACED = re.compile(rf"[{_PUNCTUATION}]|[^\s{_PUNCTUATION}]+")
_LATIN = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏα-ω][A-Za-zÀ-ÖØ-öø-ɏ0-9]*(?:[-'’][A-Za-z0-9]+)*")
_HAN_RUN = re.compile(f"{HAN.pattern}{{{_SHORTEST},}}")


def cut(text: str, segmenter: Segmenter | None, dictionary: Dictionary) -> tuple[list[str], list[Span]]:
    """The words in simplified characters, and where each is. Without a segmenter, the text's own spaces part them."""
    # A line of Chinese may be wrapped in the middle of a word.
    wraps = {at for wrap in _WRAP.finditer(text) for at in range(*wrap.span())} if segmenter else ()
    places = [at for at in range(len(text)) if at not in wraps] if wraps else range(len(text))
    plain = simplified_in_place(_WRAP.sub("", text) if wraps else text)
    spans = _segmented(plain, segmenter, dictionary) if segmenter else [word.span() for word in _SPACED.finditer(plain)]
    return [plain[start:end] for start, end in spans], [(places[start], places[end - 1] + 1) for start, end in spans]


def _segmented(text: str, segmenter: Segmenter, dictionary: Dictionary) -> list[Span]:
    """Each step edits `bounds`, the places at which the text is cut, and may overrule the steps before it."""
    bounds = _bounds(segmenter(text))
    _correct_by_jieba(text, bounds, dictionary)
    for latin in _LATIN.finditer(text):
        _keep_whole(bounds, *_with_characters(text, bounds, *latin.span(), dictionary))
    for run in _HAN_RUN.finditer(text):
        _join_listed_words(text, bounds, *run.span(), dictionary)
    if dictionary.terms:
        for start, end in _own_terms(text, sorted(bounds), dictionary):
            _keep_whole(bounds, start, end)
    return [(start, end) for start, end in pairwise(sorted(bounds)) if not text[start:end].isspace()]


def is_one_word(pieces: Sequence[str], dictionary: Dictionary) -> bool:
    """Whether the pieces make a listed word. A listed phrase with a function word at an end, like 的时候, does not."""
    word = "".join(pieces)
    function_words = HOWNET["zh"].word_classes
    is_idiom = len(word) > _SHORTEST and len(pieces) > 2
    is_phrase = not is_idiom and (pieces[0] in function_words or pieces[-1] in function_words)
    return len(word) >= _SHORTEST and not is_phrase and dictionary.lists(word, "zh")


def _bounds(pieces: Iterable[str]) -> set[int]:
    return set(accumulate(map(len, pieces), initial=0))


def _cuts(start: int, end: int, bounds: set[int]) -> list[int]:
    return [start, *(at for at in range(start + 1, end) if at in bounds), end]


def _correct_by_jieba(text: str, bounds: set[int], dictionary: Dictionary) -> None:
    """spaCy's segmenter invents words, such as 门终于. jieba's cuts replace its own where they give listed words."""
    from rjieba import cut as jieba

    theirs = _bounds(jieba(text))

    def are_words(places: Sequence[int]) -> bool:
        return all(dictionary.lists(text[start:end], "zh") for start, end in pairwise(places))

    for span in pairwise(sorted(bounds)):
        if len(other := _cuts(*span, theirs)) > 2 and not are_words(span) and are_words(other):
            bounds.update(other)
    # Where the cuts cross, as in 也好 吃 and 也 好吃, jieba knows which words are common.
    for span in pairwise(sorted(bounds & theirs)):
        own, other = _cuts(*span, bounds), _cuts(*span, theirs)
        if len(own) > 2 and len(other) > 2 and are_words(other):
            bounds.difference_update(own)
            bounds.update(other)


def _keep_whole(bounds: set[int], start: int, end: int) -> None:
    bounds.difference_update(range(start, end))
    bounds.update((start, end))


def _with_characters(text: str, bounds: set[int], start: int, end: int, dictionary: Dictionary) -> Span:
    """Widens a span of Latin letters to the listed Chinese word that they are part of, such as T恤 or 卡拉OK."""
    ends = [at for at in range(end + 1, end + _SHORTEST + 1) if at in bounds]
    starts = [at for at in range(start - _SHORTEST, start) if at in bounds]
    # The segmenter may have made up a word of what follows, as in B 超室.
    if ends and not dictionary.lists(text[end : ends[0]], "zh"):
        ends = [*range(end + 1, ends[0]), *ends]
    for first, last in (*((start, at) for at in reversed(ends)), *((at, end) for at in starts)):
        word = text[first:last]
        if word.isalpha() and HAN.search(word) and dictionary.lists(word_key(word), "zh"):
            return first, last
    return start, end


def _join_listed_words(text: str, bounds: set[int], first: int, last: int, dictionary: Dictionary) -> None:
    """Joins each listed word that was cut. It may take part of a piece that is no word: 刷短 视频 is 刷 短视频."""
    proposed = _cuts(first, last, bounds)
    starts, ends = set(proposed), set(proposed)
    for start, end in pairwise(proposed):
        if end - start > 1 and not dictionary.lists(text[start:end], "zh"):
            inner = range(start + 1, end)
            starts.update(at for at in inner if at == start + 1 or dictionary.lists(text[start:at], "zh"))
            ends.update(at for at in inner if at == end - 1 or dictionary.lists(text[at:end], "zh"))
    done = first
    for start in sorted(starts):
        if start < done:
            continue
        for end in range(min(start + _LONGEST, last), start + _SHORTEST - 1, -1):
            if end in ends and dictionary.lists(text[start:end], "zh"):
                cuts = _cuts(start, end, bounds)
                if len(cuts) > 2 and is_one_word([text[a:b] for a, b in pairwise(cuts)], dictionary):
                    _keep_whole(bounds, start, end)
                    done = end
                    break


def _own_terms(text: str, bounds: Sequence[int], dictionary: Dictionary) -> Iterator[Span]:
    """The longest of the user's terms at each place. None is cut out of another word, as 银行 would be from 银行家."""
    terms, start = dictionary.terms, 0
    piece_at = [span for span in pairwise(bounds) for _ in range(*span)]

    def can_take(start: int, end: int) -> bool:
        first, last = piece_at[start], piece_at[end - 1]
        for piece, at in ((first, start), (last, end)):
            if at not in piece:
                if text[at - 1 : at + 1].isascii():
                    return False
                if (first == last or end - start < _SHORTEST) and dictionary.lists(text[slice(*piece)], "zh"):
                    return False
        return end - start > 1

    while start < len(text):
        found = 0
        for end in range(start + 1, min(start + _LONGEST_TERM, len(text)) + 1):
            if text[start].isspace() or text[end - 1] in "\n\t" or not terms.begin_with(text[start:end]):
                break
            if not text[end - 1].isspace() and terms.senses(text[start:end]) and can_take(start, end):
                found = end
        if found:
            yield start, found
        start = found or start + 1
