"""Weighs a word's senses by how well each fits an English sentence.

Two small linear models over the features below do the weighing: one chooses among the senses, and the other tells
whether the sentence uses none of them. `sfcw.senses.fitting` makes their weights.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sfcw.languages import content_stems, word_key
from sfcw.senses.base import WordSense
from sfcw.senses.function_words import is_function_sense
from sfcw.senses.sentences import CLASSES, Reader, Sentence
from sfcw.senses.topics import Topics, as_bytes, as_floats, unit
from sfcw.thesauri import WordNet
from sfcw.thesauri.inflection import regular_bases
from sfcw.vectors import sentence
from sfcw.vectors.base import Floats

WEIGHTS = Path(__file__).with_name("data") / "context.json"

_PARTS = ("n", "v", "a", "r")
_FIXED = ("frequency", "is first", "is first lemma", "links")
_FITS = ("sentence", "nearby words", "nearby words and wording", "shared words")
FEATURES = (
    *_FIXED,
    *_FITS,
    "next word as in examples",
    "wrong form",
    *(f"{pos} {side} {kind}" for side in ("after", "before") for kind in CLASSES for pos in _PARTS),
)
DOUBTS = ("always", "senses", *_FITS)
"""The features of the chance that the sense is not listed."""

_SHORT = len(_FIXED) + len(_FITS) + 2
_DETERMINER = CLASSES.index("determiner")
_GRAMMAR = 3.0
"""The log odds that a function word gains, or loses after a determiner, as in `a can` or `her will`."""
_NEW_NAME = 3.0
"""The log odds of an unlisted sense that a capital gains within a sentence, if no sense is spelt with one."""
_USUAL_LINKS = 4
"""Stands in for a sense that is no synset."""
_MOST_CHARACTERS = 500
"""The model reads little more than this."""


class Weights(msgspec.Struct):
    senses: dict[str, float]
    unlisted: dict[str, float]


class _Profile(NamedTuple):
    """What does not depend on the sentence, with a row for each of a word's senses."""

    fixed: Floats
    parts: Floats
    stems: list[frozenset[str]]
    followers: list[dict[str, float]]
    vectors: NDArray[np.int8] | None
    """Each sense's topic, then each sense's wording."""
    is_grammar: bool
    """Whether the first sense is that of a function word."""
    is_undescribed: NDArray[np.bool_]
    has_name: bool


class _Context(NamedTuple):
    sentence: Sentence
    stems: frozenset[str]
    vector: Floats | None
    token_vectors: Floats | None


class ContextModel:
    def __init__(self, wordnet: WordNet | None, topics: Topics | None) -> None:
        self._wordnet, self._topics = wordnet, topics
        self._reader = Reader(wordnet.bases if wordnet else regular_bases)
        self.profile = lru_cache(1 << 13)(self._profile)
        self._context = lru_cache(1 << 8)(self._read)
        weights = msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, Weights])["vectors" if topics else "words"]
        self._weights = np.array([weights.senses.get(name, 0) for name in FEATURES], np.float32)
        self._doubts = [weights.unlisted.get(name, 0) for name in DOUBTS]

    def weigh(self, word: str, text: str, senses: tuple[WordSense, ...]) -> list[WordSense]:
        profile = self.profile(word, senses)
        features = self.features(word, text, profile)
        scores = features @ self._weights
        if profile.is_grammar:
            use = self._context(_around(word, text)).sentence.find(self._reader.keys(word))
            scores[0] += -_GRAMMAR if use and use.before.kind == _DETERMINER else _GRAMMAR
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        odds = sum(map(float.__mul__, doubts(features, chances), self._doubts))
        if not (word.islower() or profile.has_name) and re.search(rf"[a-z,] {re.escape(word)}", text):
            odds += _NEW_NAME
        # A closed class takes no new senses, and a sense with no definition cannot be seen to fit.
        sure = float(chances @ profile.is_undescribed)
        listed = sure + (1 - sure) / (1 + math.exp(odds))
        weighed = [
            replace(sense, chance=listed * chance) for sense, chance in zip(senses, chances.tolist(), strict=True)
        ]
        return sorted(weighed, key=lambda sense: -sense.chance)

    def features(self, word: str, text: str, profile: _Profile) -> Floats:
        """A row of `FEATURES` for each sense."""
        context = self._context(_around(word, text))
        use = context.sentence.find(self._reader.keys(word))
        size, fits = len(profile.stems), len(_FIXED)
        features = np.zeros((size, len(FEATURES)), np.float32)
        features[:, :fits] = profile.fixed
        if profile.vectors is not None and context.token_vectors is not None:
            nearness = np.ones(len(context.token_vectors), np.float32)
            if use:
                nearness[: use.start] = _nearness(use.start)[::-1]
                nearness[use.start : use.end] = 0
                nearness[use.end :] = _nearness(len(nearness) - use.end)
            vectors = as_floats(profile.vectors)
            features[:, fits] = vectors[:size] @ context.vector
            features[:, fits + 1 : fits + 3] = (vectors @ unit(nearness @ context.token_vectors)).reshape(2, size).T
        features[:, fits + 3] = [math.log1p(len(stems & context.stems)) for stems in profile.stems]
        if profile.is_undescribed.any() and not profile.is_undescribed.all():
            features[profile.is_undescribed, 2 : fits + 4] = features[~profile.is_undescribed, 2 : fits + 4].mean(
                axis=0
            )
        if use:
            features[:, fits + 4] = [followers.get(use.after.key, 0) for followers in profile.followers]
            if use.first.key != self._reader.keys(word)[0]:
                possible = {pos for _, pos in use.first.bases}
                features[:, fits + 5] = profile.parts @ np.array([pos not in possible for pos in _PARTS], np.float32)
            for kind in (use.before.kind, len(CLASSES) + use.after.kind):
                features[:, _SHORT + kind * len(_PARTS) : _SHORT + (kind + 1) * len(_PARTS)] = profile.parts
        return features

    def _read(self, text: str) -> _Context:
        read = self._reader.read(text)
        stems = [token.stem for token in read.tokens]
        if not self._topics:
            return _Context(read, frozenset(stems), None, None)
        return _Context(read, frozenset(stems), self._topics.of_sentence(text), self._topics.of_stems(stems))

    def _profile(self, word: str, senses: tuple[WordSense, ...]) -> _Profile:
        wordnet, topics = self._wordnet, self._topics
        own_stems = content_stems(" ".join([word, *(sense.lemma or "" for sense in senses)]))
        fixed, stems, followers, topic_rows, wording_rows, has_name = [], [], [], [], [], False
        for place, sense in enumerate(senses):
            number = wordnet.number(sense.synset) if wordnet and sense.synset else None
            words, examples, links = (word,), [], _USUAL_LINKS
            if wordnet and number is not None:
                words, examples = wordnet.concept(number).words, wordnet.examples(number)
                links = len(wordnet.linked([number], "hypernym", "hyponym", "similar", "derived", "meronym"))
                has_name |= word in words
            else:
                has_name = True
            is_first_lemma = word_key(words[0]) == (sense.lemma or word_key(word))
            fixed.append((math.log(sense.chance + 1e-12), place == 0, is_first_lemma, math.log1p(links)))
            wording = dict.fromkeys(content_stems(" ".join([*words, sense.definition or "", *examples])))
            stems.append(frozenset(wording).difference(own_stems))
            followers.append(self._followers(words, examples))
            if topics:
                wording_rows.append(topics.of_stems(wording).sum(axis=0))
                if number is None:
                    topic_rows.append(as_bytes(topics.of_sentence(sentence(words, sense.definition))))
                else:
                    topic_rows.append(topics.of_synset(number))
        is_grammar = np.array([is_function_sense(word, sense) for sense in senses])
        return _Profile(
            np.array(fixed, np.float32),
            np.array([[sense.pos == pos for pos in _PARTS] for sense in senses], np.float32),
            stems,
            followers,
            np.concatenate([topic_rows, as_bytes(unit(np.array(wording_rows)))]) if topics else None,
            bool(is_grammar[0]),
            is_grammar | np.array([not sense.definition for sense in senses]),
            has_name,
        )

    def _followers(self, words: Sequence[str], examples: Sequence[str]) -> dict[str, float]:
        """The share of a synset's examples in which each word comes next."""
        uses = []
        for example in map(self._reader.read, examples):
            uses += [use for word in words if (use := example.find(self._reader.keys(word)))][:1]
        counts = Counter(use.after.key for use in uses if use.after.key.isalpha())
        return {key: count / len(uses) for key, count in counts.items()}


def doubts(features: Floats, chances: Floats) -> list[float]:
    """The values of `DOUBTS`: above all, how well the sense that is meant is expected to fit."""
    fits: list[float] = (chances @ features[:, len(_FIXED) : len(_FIXED) + len(_FITS)]).tolist()
    return [1.0, math.log(len(chances)), *fits]


@lru_cache(1 << 8)
def _nearness(length: int) -> Floats:
    return 1 / (np.arange(length, dtype=np.float32) + 1.5)


def _around(word: str, text: str) -> str:
    """Of a whole paragraph, the part that has the word."""
    if len(text) <= _MOST_CHARACTERS:
        return text
    start = max(text.lower().find(word.lower()[: max(len(word) - 1, 3)]) - _MOST_CHARACTERS // 2, 0)
    return text[start : start + _MOST_CHARACTERS]
