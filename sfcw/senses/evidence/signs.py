"""How much a sentence shares with each sense: words, characters and sememes, and the word's two neighbours."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from math import hypot, log1p
from typing import NamedTuple

import numpy as np

from sfcw.languages import HAN, language
from sfcw.senses.evidence.use import Use, find_use
from sfcw.senses.portrait import Group, Portrait
from sfcw.senses.reader import UNSPACED, Reader, Word, stems_of
from sfcw.vectors.base import Floats

_WORDS_SOUGHT = 4
"""An example is searched for so many of its synset's words."""


class _Signs(NamedTuple):
    """What a sentence is compared with, for one sense."""

    cues: frozenset[str]
    wording: frozenset[str]
    characters: frozenset[str]
    previous: Mapping[str, float]
    following: Mapping[str, float]


class _CueSememes(NamedTuple):
    lines: Mapping[str, int]
    """Each sememe's line in `weights`."""
    weights: Floats
    """A column for each sense, of length 1."""


def prepare_signs(groups: Sequence[Group]) -> None:
    for work_out in (_signs_of_group, _cue_sememes):
        for group in groups:
            group.shared(work_out)


def shared_signs(groups: Sequence[Group], use: Use, near: Mapping[Word, float]) -> dict[str, Sequence[float]]:
    """`near` is the use's `nearness`."""
    signs = [each for group in groups for each in group.shared(_signs_of_group)]
    cues, wording, characters, previous, following = zip(*signs, strict=True)
    softened = {word: weight**0.5 for word, weight in near.items()}
    stems = {word.stem: weight for word, weight in softened.items()}
    written = {each: weight for word, weight in near.items() if not word.key.isascii() for each in word.key}
    before, after = _touching(use.previous, -1), _touching(use.following, 0)
    return {
        "cues": _totals(stems, cues),
        "words of the gloss and examples": _totals(stems, wording),
        "characters of the cues": _totals(written, characters),
        "sememes of the cues": [total for group in groups for total in _shared_sememes(group, softened)],
        "previous word": [shares.get(before, 0.0) for shares in previous],
        "next word": [shares.get(after, 0.0) for shares in following],
    }


def _totals(weights: Mapping[str, float], senses: Sequence[frozenset[str]]) -> list[float]:
    return [
        0.0 if own.isdisjoint(weights) else log1p(sum([weight for sign, weight in weights.items() if sign in own]))
        for own in senses
    ]


def _shared_sememes(group: Group, words: Mapping[Word, float]) -> list[float]:
    line_of, table = group.shared(_cue_sememes)
    lines, weights = [], []
    for word, weight in words.items() if line_of else ():
        for sememe, own in group.reader.sememes(word).items():
            if sememe in line_of:
                lines.append(line_of[sememe])
                weights.append(own * weight)
    totals: list[float] = (np.array(weights, np.float32) @ table.take(lines, axis=0)).tolist()
    return totals


def _cue_sememes(group: Group) -> _CueSememes:
    senses = [_sememes_together(group.reader, portrait.cues) for portrait in group.portraits]
    lines = {sememe: line for line, sememe in enumerate(dict.fromkeys(chain(*senses)))}
    weights = np.zeros((len(lines), len(senses)), np.float32)
    for place, own in enumerate(senses):
        if own:
            weights[:, place].put([*map(lines.__getitem__, own)], np.array([*own.values()]) / hypot(*own.values()))
    return _CueSememes(lines, weights)


def _sememes_together(reader: Reader, words: Iterable[Word]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for sememes in map(reader.sememes, words):
        for sememe, weight in sememes.items():
            totals[sememe] = totals.get(sememe, 0.0) + weight
    return totals


def _signs_of_group(group: Group) -> list[_Signs]:
    return list(map(_signs, group.portraits))


def _signs(portrait: Portrait) -> _Signs:
    uses = list(_known_uses(portrait))
    return _Signs(
        stems_of(portrait.cues),
        portrait.stems | stems_of(portrait.reader.content(portrait.examples, "en")),
        frozenset(HAN.findall("".join([word.key for word in portrait.cues]))),
        _shares([_touching(use.previous, -1) for use in uses]),
        _shares([_touching(use.following, 0) for use in uses]),
    )


def _known_uses(portrait: Portrait) -> Iterator[Use]:
    """Those in its note's phrases, and in WordNet's examples."""
    reader, sense = portrait.reader, portrait.sense
    for phrase in sense.note.phrases if sense.note else ():
        words = reader.read(phrase, sense.lang)
        place = next((place for place, word in enumerate(words) if word.key == "~"), len(words))
        yield Use(words[:place], (), words[place + 1 :])
    for example in portrait.examples if language(sense.lang).in_wordnet else ():
        found = (find_use(reader, word, example, sense.lang) for word in sense.words[:_WORDS_SOUGHT])
        yield from islice((use for use in found if use.own), 1)


def _touching(word: Word, end: int) -> str:
    """A neighbour or, where words have no spaces between them, its nearest character."""
    return "" if word.kind == "mark" else word.key[end] if UNSPACED.match(word.key) else word.key


def _shares(keys: Sequence[str]) -> dict[str, float]:
    return {key: keys.count(key) / (keys.count(key) + 1) for key in keys if key}
