"""How much a sentence shares with each sense: words, characters and sememes, and the word's two neighbours."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from math import log1p
from typing import NamedTuple

import numpy as np

from sfcw.languages import HAN, language
from sfcw.senses.evidence.use import Use, find_use
from sfcw.senses.portrait import Portrait
from sfcw.senses.reader import UNSPACED, Reader, Word
from sfcw.senses.senselist import SenseList
from sfcw.vectors.base import Floats


class _Signs(NamedTuple):
    """What a sentence is compared with, for one sense."""

    cues: frozenset[str]
    wording: frozenset[str]
    characters: frozenset[str]
    sememes: Mapping[str, float]
    previous: Mapping[str, float]
    following: Mapping[str, float]


def _signs(portrait: Portrait) -> _Signs:
    reader, sense = portrait.reader, portrait.sense
    sememes: dict[str, float] = defaultdict(float)
    for cue in portrait.cues:
        for sememe, weight in reader.sememes(cue).items():
            sememes[sememe] += weight
    length = sum(weight**2 for weight in sememes.values()) ** 0.5
    sides = [phrase.partition("~") for phrase in (sense.note.phrases if sense.note else ())]
    uses = [Use(reader.read(before, sense.lang), (), reader.read(after, sense.lang)) for before, _, after in sides]
    for example in portrait.examples if language(sense.lang).in_wordnet else ():
        found = (find_use(reader, word, example, sense.lang) for word in sense.words[:4])
        uses += islice((use for use in found if use.own), 1)
    return _Signs(
        frozenset(cue.stem for cue in portrait.cues),
        portrait.stems.union(word.stem for word in reader.content(portrait.examples, "en")),
        frozenset(HAN.findall("".join(word.key for word in portrait.cues))),
        {sememe: weight / length for sememe, weight in sememes.items()},
        _shares(_touching(use.previous, -1) for use in uses),
        _shares(_touching(use.following, 0) for use in uses),
    )


_Index = Mapping[str, Sequence[tuple[int, float]]]
"""For each sign, the places of the senses that have it, with its weight in each."""


class _AllSigns(NamedTuple):
    """The signs of all of a word's senses, so that a sentence's words are looked up once."""

    cues: _Index
    wording: _Index
    characters: _Index
    sememes: Mapping[str, int]
    """Each one's line in `sememe_weights`, which has a column for each sense."""
    sememe_weights: Floats
    previous: _Index
    following: _Index
    lacks_cues: list[bool]


def all_signs(listed: SenseList) -> _AllSigns:
    # A kind of name is shared by many words, so its signs are kept.
    signs = [each.shared(_signs) if each.sense.source == "names" else _signs(each) for each in listed.portraits]
    cues, wording, characters, sememes, previous, following = zip(*signs, strict=True)
    lines = {sememe: line for line, sememe in enumerate(dict.fromkeys(chain(*sememes)))}
    weights = np.zeros((len(lines), len(signs)), np.float32)
    for place, own in enumerate(sememes):
        weights[[lines[sememe] for sememe in own], place] = list(own.values())
    words = _indexed(cues), _indexed(wording), _indexed(characters)
    return _AllSigns(*words, lines, weights, _indexed(previous), _indexed(following), [not own for own in cues])


def _indexed(senses: Sequence[Mapping[str, float] | frozenset[str]]) -> _Index:
    index: dict[str, tuple[tuple[int, float], ...]] = {}
    for place, signs in enumerate(senses):
        whole = ((place, 1.0),)
        for sign in signs:
            index[sign] = index.get(sign, ()) + (whole if isinstance(signs, frozenset) else ((place, signs[sign]),))
    return index


def _touching(word: Word, end: int) -> str:
    """A neighbour or, where words have no spaces between them, its nearest character."""
    return "" if word.kind == "mark" else word.key[end] if UNSPACED.match(word.key) else word.key


def _shares(keys: Iterable[str]) -> dict[str, float]:
    counts = Counter(filter(None, keys))
    return {key: count / (count + 1) for key, count in counts.items()}


def shared_signs(listed: SenseList, use: Use, near: Mapping[Word, float]) -> dict[str, Sequence[float]]:
    """`near` is the use's `nearness`."""
    signs = listed.shared(all_signs)
    size = len(listed.senses)
    softened = {word: weight**0.5 for word, weight in near.items()}
    stems = {word.stem: weight for word, weight in softened.items()}
    characters = {each: weight for word, weight in near.items() if not word.key.isascii() for each in word.key}
    return {
        "cues": _totals(stems, signs.cues, size),
        "words of the gloss and examples": _totals(stems, signs.wording, size),
        "characters of the cues": _totals(characters, signs.characters, size),
        "sememes of the cues": _shared_sememes(listed.reader, softened, signs),
        "previous word": _spread(signs.previous.get(_touching(use.previous, -1), ()), size),
        "next word": _spread(signs.following.get(_touching(use.following, 0), ()), size),
    }


def _shared_sememes(reader: Reader, words: Mapping[Word, float], signs: _AllSigns) -> list[float]:
    lines, weights = [], []
    line_of = signs.sememes
    for word, weight in words.items() if line_of else ():
        for sememe, own in reader.sememes(word).items():
            if sememe in line_of:
                lines.append(line_of[sememe])
                weights.append(own * weight)
    totals: list[float] = (np.array(weights, np.float32) @ signs.sememe_weights.take(lines, axis=0)).tolist()
    return totals


def _totals(weights: Mapping[str, float], index: _Index, size: int) -> list[float]:
    totals = [0.0] * size
    for key, weight in weights.items():
        for place, _ in index.get(key, ()):
            totals[place] += weight
    return list(map(log1p, totals))


def _spread(found: Iterable[tuple[int, float]], size: int) -> list[float]:
    values = [0.0] * size
    for place, value in found:
        values[place] = value
    return values
