"""How well the sentence around the word fits each sense."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import mul
from typing import NamedTuple

import numpy as np

from sfcw.languages import language, word_key
from sfcw.query import Query
from sfcw.senses.evidence.signs import all_signs, shared_signs
from sfcw.senses.evidence.use import Use, excerpt
from sfcw.senses.portrait import Portrait
from sfcw.senses.reader import Reader, Word
from sfcw.senses.senselist import Features, SenseList, with_best
from sfcw.vectors.base import Floats


def features(listed: SenseList, row: Query, use: Use) -> Features:
    near = use.nearness()
    fits = shared_signs(listed, use, near)
    if listed.reader.topics and near:
        fits |= _closeness(listed, row, near)
    found = with_best("sentence", fits) | _grammar(listed, row, use)
    found["sentence"] = 1
    found["sentence: no cues to compare"] = listed.shared(all_signs).lacks_cues
    if listed.senses[-1].source == "names":
        is_name = [sense.source == "names" for sense in listed.senses]
        found |= {f"name: {name}": list(map(mul, is_name, fit)) for name, fit in fits.items()}
    return found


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
    """Joins the vectors of a list's cues into one array. That takes memory, so only the latest few are kept."""
    return lru_cache(1 << 8)(lambda listed: np.array(vectors_of(listed).cues))


def _closeness(listed: SenseList, row: Query, near: Mapping[Word, float]) -> dict[str, Sequence[float]]:
    reader = listed.reader
    senses, _, starts = vectors_of(listed)
    words = np.array(list(map(reader.vector, near)))
    weights = np.array(list(near.values()), np.float32)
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
        fits[f"{name} and its topic"] = cosines[: len(starts)]
        fits[f"{name} and its cues"] = cosines[len(starts) :]
    return fits


def texts_for_model(reader: Reader, row: Query) -> list[str]:
    return [excerpt(row)] if row.context and language(row.lang).has_default_model and reader.model else []


def _classes(listed: SenseList) -> tuple[list[str], dict[str, list[bool]]]:
    """Each sense's word class, and for each class, which senses have it."""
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
