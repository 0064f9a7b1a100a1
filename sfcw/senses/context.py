"""Weighs a word's senses by how well each fits an English sentence.

Two small linear models over the features below do the weighing: one chooses among the senses, and the other tells
whether the sentence uses none of them. `sfcw.senses.fitting` makes their weights.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import repeat
from operator import attrgetter, mul
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sfcw.languages import Pos, word_key
from sfcw.senses.base import Citation, WordSense
from sfcw.senses.function_words import is_function_sense
from sfcw.senses.sentences import CLASSES, Reader, Sentence, Use
from sfcw.senses.topics import Topics, as_bytes, as_floats, unit
from sfcw.senses.usage import open_usages, plain_usage, wording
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

_COLUMN = {name: column for column, name in enumerate(FEATURES)}
_FIT_COLUMNS = slice(len(_FIXED), len(_FIXED) + len(_FITS))
_CHUNK = 512
_GRAMMAR = 3.0
"""The log odds that a function word gains or, where grammar rules it out, the senses that are spelt like it."""
_NEW_NAME = 3.0
"""The log odds of an unlisted sense that a capital gains within a sentence, if no sense is spelt with one."""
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
    undefined: list[int]
    """The senses that no definition describes, so that they cannot be seen to fit."""
    is_grammar: bool
    """Whether the first sense is that of a function word."""
    may_be_new_name: bool


class _Context(NamedTuple):
    sentence: Sentence
    stems: frozenset[str]
    vector: Floats | None
    token_vectors: Floats | None


class ContextModel:
    def __init__(self, wordnet: WordNet | None, topics: Topics | None) -> None:
        self._wordnet, self._topics = wordnet, topics
        self._usages = open_usages(wordnet) if wordnet else None
        self._reader = Reader(wordnet.bases if wordnet else regular_bases)
        self._profile = lru_cache(1 << 14)(self._make_profile)
        weights = msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, Weights])["vectors" if topics else "words"]
        self._weights = np.array([weights.senses.get(name, 0) for name in FEATURES], np.float32)
        self._doubts = [weights.unlisted.get(name, 0) for name in DOUBTS]

    def weigh(self, citations: Sequence[Citation]) -> Iterator[list[WordSense]]:
        """Each one's senses with their chances in its sentence, likeliest first."""
        for (word, text, senses), (profile, use, features) in zip(citations, self._study(citations), strict=True):
            scores = features @ self._weights
            if profile.is_grammar:
                demanded = _demanded_pos(use) if use else None
                is_demanded = [demanded is not None and sense.pos == demanded for sense in senses]
                scores[is_demanded if any(is_demanded) else 0] += _GRAMMAR
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            odds = sum(map(mul, doubts(features, chances), self._doubts))
            if profile.may_be_new_name and re.search(rf"[a-z,] {re.escape(word)}", text):
                odds += _NEW_NAME
            shares = chances.tolist()
            unlisted = (1 - sum(shares[place] for place in profile.undefined)) / (1 + math.exp(-odds))
            weighed = [replace(s, chance=(1 - unlisted) * share) for s, share in zip(senses, shares, strict=True)]
            yield sorted(weighed, key=attrgetter("chance"), reverse=True)

    def features(self, citations: Sequence[Citation]) -> list[Floats]:
        """For each one, a row of `FEATURES` for each of its senses."""
        return [features for _, _, features in self._study(citations)]

    def _study(self, citations: Sequence[Citation]) -> Iterator[tuple[_Profile, Use | None, Floats]]:
        for start in range(0, len(citations), _CHUNK):
            chunk = citations[start : start + _CHUNK]
            texts = [_around(word, text) for word, text, _ in chunk]
            contexts = self._read(list(dict.fromkeys(texts)))
            for (word, _, senses), text in zip(chunk, texts, strict=True):
                profile, use = self._profile(word, senses), contexts[text].sentence.find(word)
                yield profile, use, _features(profile, contexts[text], use)

    def _read(self, texts: list[str]) -> dict[str, _Context]:
        contexts, topics = {}, self._topics
        for text, vector in zip(texts, topics.of_sentences(texts) if topics else repeat(None), strict=False):
            read = self._reader.read(text)
            stems = [token.stem for token in read.tokens]
            contexts[text] = _Context(read, frozenset(stems), vector, topics.of_stems(stems) if topics else None)
        return contexts

    def _make_profile(self, word: str, senses: tuple[WordSense, ...]) -> _Profile:
        wordnet, topics, key = self._wordnet, self._topics, word_key(word)
        fixed, usages, topic_rows, is_spelt_so = [], [], [], False
        for place, sense in enumerate(senses):
            number = wordnet.number(sense.synset) if wordnet and sense.synset else None
            if wordnet and self._usages and number is not None:
                words, usage = wordnet.concept(number).words, self._usages[number]
                topic_rows += [topics.of_synset(number)] if topics else []
            else:
                words, usage = (word,), plain_usage(word, sense.definition)
                topic_rows += [*as_bytes(topics.of_sentences([sentence(words, sense.definition)]))] if topics else []
            is_first_lemma = word_key(words[0]) == (sense.lemma or key)
            fixed.append((math.log(sense.chance + 1e-12), place == 0, is_first_lemma, math.log1p(usage.links)))
            usages.append(usage)
            is_spelt_so |= word in words
        vectors = None
        if topics:
            wordings = np.array([topics.of_stems(usage.stems).sum(axis=0) for usage in usages])
            vectors = np.concatenate([topic_rows, as_bytes(unit(wordings))])
        own_stems = wording([word, *(sense.lemma for sense in senses)])
        grammar = [is_function_sense(key, sense) for sense in senses]
        return _Profile(
            np.array(fixed, np.float32),
            np.array([[sense.pos == pos for pos in _PARTS] for sense in senses], np.float32),
            [frozenset(usage.stems).difference(own_stems) for usage in usages],
            [usage.followers for usage in usages],
            vectors,
            [place for place, sense in enumerate(senses) if grammar[place] or not sense.definition],
            grammar[0],
            not (word.islower() or is_spelt_so),
        )


def _features(profile: _Profile, context: _Context, use: Use | None) -> Floats:
    size = len(profile.stems)
    features = np.zeros((size, len(FEATURES)), np.float32)
    features[:, : len(_FIXED)] = profile.fixed
    if profile.vectors is not None and context.vector is not None and context.token_vectors is not None:
        tokens = len(context.token_vectors)
        nearness = _nearness(use.start, use.end, tokens) if use else np.ones(tokens, np.float32)
        vectors = as_floats(profile.vectors)
        fits = vectors @ unit(nearness @ context.token_vectors)
        features[:, _COLUMN["sentence"]] = vectors[:size] @ context.vector
        features[:, _COLUMN["nearby words"]] = fits[:size]
        features[:, _COLUMN["nearby words and wording"]] = fits[size:]
    features[:, _COLUMN["shared words"]] = [math.log1p(len(stems & context.stems)) for stems in profile.stems]
    if 0 < len(profile.undefined) < size:
        features[profile.undefined, _FIT_COLUMNS] = np.delete(features, profile.undefined, 0)[:, _FIT_COLUMNS].mean(0)
    if use and size > 1:
        features[:, _COLUMN["next word as in examples"]] = [own.get(use.after.key, 0) for own in profile.followers]
        if use.is_inflected:
            possible = {pos for _, pos in use.first.bases}
            features[:, _COLUMN["wrong form"]] = profile.parts @ [pos not in possible for pos in _PARTS]
        for name in (f"n after {use.before.kind}", f"n before {use.after.kind}"):
            features[:, _COLUMN[name] : _COLUMN[name] + len(_PARTS)] = profile.parts
    return features


def doubts(features: Floats, chances: Floats) -> list[float]:
    """The values of `DOUBTS`: above all, how well the sense that is meant is expected to fit."""
    fits: list[float] = (chances @ features[:, _FIT_COLUMNS]).tolist()
    return [1.0, math.log(len(chances)), *fits]


def _demanded_pos(use: Use) -> Pos | None:
    """What is usually a function word is a noun in `a can`, and a verb in `I like`."""
    if use.first.kind == "prep" and use.before.kind in ("subject", "aux", "to"):
        return "v"
    return "n" if use.before.kind == "determiner" else None


def _nearness(start: int, end: int, tokens: int) -> Floats:
    """The weight of each token of a sentence, for the word at `start:end`."""
    distances = [*range(start, 0, -1), *[math.inf] * (end - start), *range(1, tokens - end + 1)]
    return 1 / (np.array(distances, np.float32) + 0.5)


def _around(word: str, text: str) -> str:
    """Of a whole paragraph, the part that has the word."""
    if len(text) <= _MOST_CHARACTERS:
        return text
    start = max(text.lower().find(word.lower()[: max(len(word) - 1, 3)]) - _MOST_CHARACTERS // 2, 0)
    return text[start : start + _MOST_CHARACTERS]
