"""How well the sentence around the word fits each sense."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain, islice
from math import log1p
from operator import mul
from typing import NamedTuple

import numpy as np

from sfcw.languages import HAN, language, word_key
from sfcw.query import Query
from sfcw.senses.evidence.names import find_word, plain_text
from sfcw.senses.portrait import Portrait
from sfcw.senses.reader import UNSPACED, Reader, Word
from sfcw.senses.senselist import Features, SenseList, with_best
from sfcw.vectors.base import Floats

MOST_CHARACTERS = 500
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
    if len(text := plain_text(row)) <= MOST_CHARACTERS:
        return text
    start = max((find_word(row.word, text) or find_word(row.word[:-1], text) or 0) - MOST_CHARACTERS // 2, 0)
    return text[start : start + MOST_CHARACTERS]


def find_use(reader: Reader, word: str, text: str, lang: str, earlier: int = 0) -> Use:
    """The use of a word or a phrase, inflected or not, that has so many `earlier` ones before it; or else the last."""
    words, key = reader.read(text, lang), word_key(word)
    keys = [key] if UNSPACED.fullmatch(key) else [each.key for each in reader.read(word, lang)]
    has_no_endings, use = not language(lang).is_annotated, None
    for start, first in enumerate(words if keys else ()):
        if first.key == keys[0] or ((first.bases or has_no_endings) and _is_form(first, keys[0])):
            own = words[start : start + len(keys)]
            if len(own) == len(keys) and all(map(_is_form, own, keys)):
                use, earlier = Use(words[:start], own, words[start + len(keys) :]), earlier - 1
                if earlier < 0:
                    break
    if use:
        return use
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


_Index = Mapping[str, Sequence[tuple[int, float]]]
"""For each sign, the places of the senses that have it, with its weight in each."""


class _AllSigns(NamedTuple):
    """Those of a word's senses together, so that a sentence's words are looked up once."""

    cues: _Index
    wording: _Index
    characters: _Index
    sememes: Mapping[str, int]
    """Each one's line in `sememe_weights`, which has a column for each sense."""
    sememe_weights: Floats
    previous: _Index
    following: _Index
    lacks_cues: list[bool]


def _all_signs(listed: SenseList) -> _AllSigns:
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


def features(listed: SenseList, row: Query, use: Use) -> Features:
    reader, near, size = listed.reader, use.nearness(), len(listed.senses)
    signs, roots = listed.shared(_all_signs), {word: weight**0.5 for word, weight in near.items()}
    stems = {word.stem: root for word, root in roots.items()}
    characters = {each: weight for word, weight in near.items() if not word.key.isascii() for each in word.key}
    fits: dict[str, Sequence[float]] = {
        "cues": _totals(stems, signs.cues, size),
        "words of the gloss and examples": _totals(stems, signs.wording, size),
        "characters of the cues": _totals(characters, signs.characters, size),
        "sememes of the cues": _shared_sememes(reader, roots, signs),
        "previous word": _spread(signs.previous.get(_touching(use.previous, -1), ()), size),
        "next word": _spread(signs.following.get(_touching(use.following, 0), ()), size),
    }
    if reader.topics and near:
        fits |= _closeness(listed, row, near)
    found = with_best("sentence", fits) | _grammar(listed, row, use)
    found["sentence"], found["sentence: no cues to compare"] = 1, signs.lacks_cues
    if listed.senses[-1].source == "names":
        is_name = [sense.source == "names" for sense in listed.senses]
        found |= {f"name: {name}": list(map(mul, is_name, fit)) for name, fit in fits.items()}
    return found


def _shared_sememes(reader: Reader, words: Mapping[Word, float], signs: _AllSigns) -> list[float]:
    lines, weights = [], []
    for word, weight in words.items() if (line_of := signs.sememes) else ():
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


class _Vectors(NamedTuple):
    senses: Floats
    """Each sense's topic, then each one's cues."""
    cues: list[Floats]
    """Not one array, so that all lists share each word's vector."""
    starts: list[int]
    """Where each sense's cues begin. One that has none has its wording in their place."""


def _cue_vector(portrait: Portrait) -> Floats:
    return portrait.reader.bag(portrait.cues) if portrait.cues else portrait.topic


def vectors_of(listed: SenseList) -> _Vectors:
    return listed.shared(_vectors)


def _vectors(listed: SenseList) -> _Vectors:
    reader, portraits = listed.reader, listed.portraits
    of_cues = [portrait.shared(_cue_vector) for portrait in portraits]
    senses = np.array([*(each.topic for each in portraits), *of_cues])
    cues = [list(map(reader.vector, portrait.cues)) or [portrait.vector] for portrait in portraits]
    return _Vectors(senses, [cue for own in cues for cue in own], np.cumsum([0, *map(len, cues[:-1])]).tolist())


def _cue_tables(_: Reader) -> Callable[[SenseList], Floats]:
    """The commonest words of a text keep their cues as one array."""
    return lru_cache(1 << 8)(lambda listed: np.array(vectors_of(listed).cues))


def _closeness(listed: SenseList, row: Query, near: Mapping[Word, float]) -> dict[str, Sequence[float]]:
    reader, (senses, _, starts) = listed.reader, vectors_of(listed)
    words, weights = np.array(list(map(reader.vector, near))), np.array(list(near.values()), np.float32)
    nearby = weights @ words
    readings = {"nearby words": nearby / max(float(nearby @ nearby) ** 0.5, 1e-12)}
    if texts := texts_for_model(reader, row):
        readings["embedding"] = reader.embedding(texts[0])
    closest = np.maximum.reduceat(reader.shared(_cue_tables)(listed) @ words.T, starts) ** 2
    fits: dict[str, Sequence[float]] = {
        "closest cues": np.log1p(closest @ np.sqrt(weights)).tolist(),
        "closest cue": closest.max(axis=1).tolist(),
    }
    for name, reading in readings.items():
        cosines = (senses @ reading).tolist()
        fits[f"{name} and its topic"], fits[f"{name} and its cues"] = cosines[: len(starts)], cosines[len(starts) :]
    return fits


def texts_for_model(reader: Reader, row: Query) -> list[str]:
    return [excerpt(row)] if row.context and language(row.lang).has_default_model and reader.model else []


def _classes(listed: SenseList) -> tuple[list[str], dict[str, list[bool]]]:
    """That of each sense, and which senses have each."""
    classes = ["function word" if sense.source == "grammar" or not sense.pos else sense.pos for sense in listed.senses]
    return classes, {own: [each == own for each in classes] for own in classes}


def _grammar(listed: SenseList, row: Query, use: Use) -> Features:
    """What the word's ending and its neighbours say of its part of speech."""
    classes, members = listed.shared(_classes)
    if not use.own or len(members) == 1:
        return {}
    found = Features()
    for own, is_own in members.items():
        found[f"{own} after {use.previous.kind or 'a word'}"] = is_own
        found[f"{own} before {use.following.kind or 'a word'}"] = is_own
    if use.own[0].bases and use.own[0].key != word_key(row.word).partition(" ")[0]:
        possible = {pos for _, pos in use.own[0].bases}
        found["wrong form"] = [own not in possible for own in classes]
    return found
