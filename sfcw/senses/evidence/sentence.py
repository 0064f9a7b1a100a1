"""How well the sentence around the word fits each sense."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from math import log1p
from typing import NamedTuple

import numpy as np

from sfcw.languages import HAN, language, word_key
from sfcw.query import Query
from sfcw.senses.evidence.names import find_word, plain_text
from sfcw.senses.portrait import Portrait
from sfcw.senses.reader import UNSPACED, Reader, Word
from sfcw.senses.senselist import Features, SenseList, with_best
from sfcw.vectors.base import Floats, unit

_MOST_CHARACTERS = 500
"""The model reads little more than this."""
_REACH = 25
_EDGE = Word("", "", "", "mark")


class Use(NamedTuple):
    """A word in a sentence. If it is not there, all of the sentence comes after it."""

    before: Sequence[Word]
    own: Sequence[Word]
    after: Sequence[Word]

    @property
    def previous(self) -> Word:
        return self.before[-1] if self.before else _EDGE

    @property
    def following(self) -> Word:
        return self.after[0] if self.after else _EDGE

    def nearness(self) -> dict[Word, float]:
        """Each word that carries meaning, the nearer the higher."""
        weights: dict[Word, float] = {}
        for side in (self.before[::-1][:_REACH], self.after[:_REACH]):
            for distance, word in enumerate(side):
                if word.stem and word not in self.own:
                    weights[word] = max(weights.get(word, 0), 1 / (1.5 + (distance if self.own else _REACH)))
        return weights


def excerpt(row: Query) -> str:
    """Of a whole paragraph, the part that has the word."""
    if len(text := plain_text(row)) <= _MOST_CHARACTERS:
        return text
    start = max((find_word(row.word, text) or find_word(row.word[:-1], text) or 0) - _MOST_CHARACTERS // 2, 0)
    return text[start : start + _MOST_CHARACTERS]


def find_use(reader: Reader, word: str, text: str, lang: str) -> Use:
    """The first use of a word or a phrase, inflected or not."""
    words, key = reader.read(text, lang), word_key(word)
    keys = [key] if UNSPACED.fullmatch(key) else [each.key for each in reader.read(word, lang)]
    for start, first in enumerate(words if keys else ()):
        if first.key == keys[0] or first.bases or not language(lang).is_annotated:
            own = words[start : start + len(keys)]
            if len(own) == len(keys) and all(map(_is_form, own, keys)):
                return Use(words[:start], own, words[start + len(keys) :])
    # Without spaces, the text may have been cut in another place.
    before, found, after = word_key(text).partition(key) if UNSPACED.search(key) else ("", "", "")
    if found:
        return Use(reader.read(before, lang), [reader.word(key, lang)], reader.read(after, lang))
    return Use((), (), words)


def _is_form(word: Word, key: str) -> bool:
    """Where no endings are known, the stem decides."""
    if word.key == key or any(base == key for base, _ in word.bases):
        return True
    return not language(word.lang).is_annotated and len(key) > 3 and word.key.startswith(key[: max(len(key) - 2, 4)])


class _Signs(NamedTuple):
    """What a sentence is compared with, for one sense."""

    cues: frozenset[str]
    wording: frozenset[str]
    characters: frozenset[str]
    sememes: Mapping[str, float]
    previous: Mapping[str, float]
    following: Mapping[str, float]


def _signs(portrait: Portrait) -> _Signs:
    reader, sense, sememes = portrait.reader, portrait.sense, defaultdict[str, float](float)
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


def _touching(word: Word, end: int) -> str:
    """A neighbour or, where words have no spaces between them, its nearest character."""
    return "" if word.kind == "mark" else word.key[end] if UNSPACED.match(word.key) else word.key


def _shares(keys: Iterable[str]) -> dict[str, float]:
    counts = Counter(filter(None, keys))
    return {key: count / (count + 1) for key, count in counts.items()}


def features(listed: SenseList, row: Query, use: Use) -> Features:
    reader, signs, near = listed.reader, [each.shared(_signs) for each in listed.portraits], use.nearness()
    stems = {word.stem: weight**0.5 for word, weight in near.items()}
    characters = {each: weight for word, weight in near.items() if not word.key.isascii() for each in word.key}
    sememes: dict[str, float] = defaultdict(float)
    for word, weight in near.items():
        for sememe, own in reader.sememes(word).items():
            sememes[sememe] += own * weight**0.5
    previous, following = _touching(use.previous, -1), _touching(use.following, 0)
    fits: dict[str, Sequence[float]] = {
        "cues": [log1p(_total(stems, each.cues)) for each in signs],
        "words of the gloss and examples": [log1p(_total(stems, each.wording)) for each in signs],
        "characters of the cues": [log1p(_total(characters, each.characters)) for each in signs],
        "sememes of the cues": [
            sum([sememes[s] * each.sememes[s] for s in sorted(sememes.keys() & each.sememes)]) for each in signs
        ],
        "previous word": [each.previous.get(previous, 0) for each in signs],
        "next word": [each.following.get(following, 0) for each in signs],
    }
    if reader.topics and near:
        fits |= _closeness(listed, row, near)
    found = with_best("sentence", fits) | _grammar(listed, row, use) | {"sentence": 1}
    found["sentence: no cues to compare"] = [not each.cues for each in signs]
    is_name = [sense.source == "names" for sense in listed.senses]
    if any(is_name):
        found |= {f"name: {name}": [a * b for a, b in zip(is_name, fit, strict=True)] for name, fit in fits.items()}
    return found


def _total(weights: Mapping[str, float], keys: frozenset[str]) -> float:
    return sum([weights[key] for key in sorted(keys.intersection(weights))])


class _Vectors(NamedTuple):
    senses: Floats
    """Each sense's topic, then each one's cues."""
    cues: list[Floats]
    """Not one array, so that all lists share each word's vector."""
    starts: list[int]
    """Where each sense's cues begin. One that has none has its wording in their place."""


def _cue_vector(portrait: Portrait) -> Floats:
    return portrait.reader.bag(portrait.cues) if portrait.cues else portrait.topic


def _vectors(listed: SenseList) -> _Vectors:
    reader, portraits = listed.reader, listed.portraits
    of_cues = [portrait.shared(_cue_vector) for portrait in portraits]
    senses = np.array([*(each.topic for each in portraits), *of_cues])
    cues = [list(map(reader.vector, portrait.cues)) or [portrait.vector] for portrait in portraits]
    return _Vectors(senses, [cue for own in cues for cue in own], np.cumsum([0, *map(len, cues[:-1])]).tolist())


def _closeness(listed: SenseList, row: Query, near: Mapping[Word, float]) -> dict[str, Sequence[float]]:
    reader, (senses, cues, starts) = listed.reader, listed.shared(_vectors)
    words, weights = np.array(list(map(reader.vector, near))), np.array(list(near.values()), np.float32)
    readings = {"nearby words": weights @ words}
    if (texts := texts_for_model(reader, row)) and reader.model:
        readings["embedding"] = reader.model.encode(texts)[0]
    cosines = (unit(np.array(list(readings.values()))) @ senses.T).reshape(-1, len(starts)).tolist()
    names = [f"{reading} and its {part}" for reading in readings for part in ("topic", "cues")]
    closest = np.maximum.reduceat(words @ np.array(cues).T, starts, axis=1) ** 2
    return dict(zip(names, cosines, strict=True)) | {
        "closest cues": np.log1p(weights**0.5 @ closest).tolist(),
        "closest cue": closest.max(axis=0).tolist(),
    }


def texts_for_model(reader: Reader, row: Query) -> list[str]:
    return [excerpt(row)] if row.context and language(row.lang).has_default_model and reader.model else []


def _grammar(listed: SenseList, row: Query, use: Use) -> Features:
    """What the word's ending and its neighbours say of its part of speech."""
    classes = ["function word" if sense.source == "grammar" or not sense.pos else sense.pos for sense in listed.senses]
    if not use.own or len(set(classes)) == 1:
        return {}
    found = Features()
    for own in dict.fromkeys(classes):
        is_own = [each == own for each in classes]
        found[f"{own} after {use.previous.kind or 'a word'}"] = is_own
        found[f"{own} before {use.following.kind or 'a word'}"] = is_own
    if use.own[0].bases and use.own[0].key != word_key(row.word).partition(" ")[0]:
        possible = {pos for _, pos in use.own[0].bases}
        found["wrong form"] = [own not in possible for own in classes]
    return found
