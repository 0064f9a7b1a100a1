"""How well the sentence around the word fits each sense."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from operator import mul
from typing import NamedTuple

import numpy as np

from sfcw.languages import language, word_key
from sfcw.query import Query
from sfcw.senses.evidence.signs import prepare_signs, shared_signs
from sfcw.senses.evidence.use import Use, excerpt
from sfcw.senses.portrait import Group, groups_of
from sfcw.senses.reader import Reader, Word
from sfcw.senses.senselist import Features, SenseList, with_best
from sfcw.vectors.base import Floats, unit


def prepare(lists: Sequence[SenseList]) -> None:
    """Works out what `features` needs to know of these senses."""
    groups = [group for listed in lists for group in listed.shared(groups_of)]
    prepare_signs(groups)
    for group in groups:
        if group.reader.topics:
            group.shared(directions_of)


def features(listed: SenseList, row: Query, use: Use) -> Features:
    near, groups = use.nearness(), listed.shared(groups_of)
    fits = shared_signs(groups, use, near)
    if listed.reader.topics and near:
        fits |= _closeness(groups, row, near)
    found = with_best("sentence", fits) | _grammar(listed, row, use)
    found["sentence"] = 1
    found["sentence: no cues to compare"] = listed.shared(_lack_cues)
    if listed.senses[-1].source == "names":
        is_name = [sense.source == "names" for sense in listed.senses]
        found |= {f"name: {name}": list(map(mul, is_name, fit)) for name, fit in fits.items()}
    return found


def _lack_cues(listed: SenseList) -> list[bool]:
    return [not portrait.cues for portrait in listed.portraits]


class _Cues(NamedTuple):
    vectors: Floats
    """Those of each sense's cues in turn. A sense that has none has its wording's in their place."""
    starts: list[int]


def _vectors_of_cues(group: Group) -> list[list[Floats]]:
    return [list(map(group.reader.vector, portrait.cues)) or [portrait.vector] for portrait in group.portraits]


def _cues(group: Group) -> _Cues:
    cues = group.shared(_vectors_of_cues)
    return _Cues(np.array(list(chain(*cues))), list(accumulate(map(len, cues[:-1]), initial=0)))


def _recent_cues(_: Reader) -> Callable[[Group], _Cues]:
    """Each holds a copy of its words' vectors, so only those of the latest groups are kept."""
    return lru_cache(1 << 10)(_cues)


def directions_of(group: Group) -> Floats:
    """Each sense's topic, and then the direction of each one's cues together."""
    vectors, starts = group.reader.shared(_recent_cues)(group)
    together = unit(np.array([vectors[start:end].sum(axis=0) for start, end in pairwise([*starts, None])]))
    of_cues = [own if each.cues else each.topic for each, own in zip(group.portraits, together, strict=True)]
    return np.array([each.topic for each in group.portraits] + of_cues)


def _closeness(groups: Sequence[Group], row: Query, near: Mapping[Word, float]) -> Mapping[str, Sequence[float]]:
    reader = groups[0].reader
    words = np.array(list(map(reader.vector, near)))
    weights = np.array(list(near.values()), np.float32)
    nearby = weights @ words
    readings = {"nearby words": nearby / max(float(nearby @ nearby) ** 0.5, 1e-12)}
    if texts := texts_for_model(reader, row):
        readings["embedding"] = reader.embedding(texts[0])
    fits: dict[str, list[float]] = defaultdict(list)
    for group in groups:
        cues, starts = reader.shared(_recent_cues)(group)
        closest = np.maximum.reduceat(cues @ words.T, starts) ** 2
        # Not a matrix product: for so few columns, OpenBLAS sometimes warns of an invalid value where there is none.
        fits["closest cues"] += np.log1p((closest * np.sqrt(weights)).sum(axis=1)).tolist()
        fits["closest cue"] += closest.max(axis=1).tolist()
        for name, reading in readings.items():
            cosines = (group.shared(directions_of) @ reading).tolist()
            fits[f"{name} and its topic"] += cosines[: len(starts)]
            fits[f"{name} and its cues"] += cosines[len(starts) :]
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
    if use.own[0].key != word_key(row.word).partition(" ")[0] and (bases := listed.reader.bases(use.own[0])):
        possible = {pos for _, pos in bases}
        found["wrong form"] = [own not in possible for own in classes]
    return found
