"""Learns from running text how senses are used: `python -m sfcw.senses.chinese.fitting.usage CORPUS HELD_OUT`.

CORPUS has a paragraph on each line, of `word/tag` in Peking University's tags. A paragraph that shares a phrase with
the file HELD_OUT is left out. Nobody has marked senses in it: words of one sense teach what surrounds a sememe, and
that tells how often the other words have each of theirs.
"""

import math
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from sfcw.languages import HAN, word_key
from sfcw.senses.chinese.context import REACH, VECTORS_FILE, WIDTH, Floats, Table, Vectors, surroundings, traits
from sfcw.senses.chinese.derivation import Deriver, Listed
from sfcw.senses.chinese.fitting.weights import default_dictionaries
from sfcw.senses.chinese.model import USAGE_FILE, packaged_model, usage_key
from sfcw.senses.chinese.readings import FUNCTION_WORD, SURNAME

_SURROUNDINGS = 24_000
_SAMPLE = 128
_EPOCHS, _BATCH, _RATE, _DECAY = 4, 512, 0.3, 0.03
_ALL_USES_UP_TO = 60
_LEAST_USES = 20
"""Of a word that HowNet lacks."""
_PRIOR_USES = 5
_WRONG_TAG = 0.03
_TRUST = 0.5
"""Text and dictionaries have an equal say. Either alone puts the commonest sense first less often."""
_PHRASE = 10
_UNITS = {"NounUnit|名量", "ActUnit|动量", "unit|单位"}
_POS_OF_TAG = {"n": "n", "t": "n", "s": "n", "f": "n", "v": "v", "a": "a"}


class _Use(NamedTuple):
    word: str
    tag: str
    surroundings: list[str]


class _Embedding:
    """Items that are each a bag of names, and a vector for each name, which Adagrad trains."""

    def __init__(self, bags: Sequence[Sequence[str]], most: int | None, chance: np.random.Generator) -> None:
        self.names = {name: n for n, (name, _) in enumerate(Counter(x for bag in bags for x in bag).most_common(most))}
        rows = [[self.names[name] for name in bag if name in self.names] for bag in bags]
        sizes = np.array(list(map(len, rows)))
        weights = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
        self.items = csr_array((weights, [n for row in rows for n in row], np.r_[0, sizes.cumsum()]))
        self.vectors = chance.normal(0, 0.1, (len(self.names), WIDTH)).astype(np.float32)
        self._squares = np.full((len(self.names), 1), 0.1, np.float32)

    def of(self, items: Any) -> Floats:
        vectors: Floats = self.items[items] @ self.vectors
        return vectors

    def descend(self, items: Any, slopes: Floats) -> None:
        batch = self.items[items]
        used, places = np.unique(batch.indices, return_inverse=True)
        slopes = csr_array((batch.data, places, batch.indptr)).T @ slopes + _DECAY * self.vectors[used]
        self._squares[used] += (slopes**2).mean(axis=1, keepdims=True)
        self.vectors[used] -= _RATE * slopes / np.sqrt(self._squares[used])


def fit(corpus: Path, held_out: Path) -> tuple[Vectors, dict[int, float]]:
    lexicon, dictionaries = default_dictionaries()
    deriver, chance = Deriver(lexicon, dictionaries, packaged_model(), {}), np.random.default_rng(0)
    uses: dict[str, list[_Use]] = defaultdict(list)
    for use in _uses(corpus, held_out):
        uses[use.word].append(use)
    words = [word for word in uses if word in lexicon or len(uses[word]) >= _LEAST_USES]
    listed = {word: found for word in words if (found := deriver.senses(word, dictionaries.sememes_of(word)))}
    contexts = _Embedding([use.surroundings for word in listed for use in uses[word]], _SURROUNDINGS, chance)
    senses = _Embedding([traits(found.sense) for own in listed.values() for found in own], None, chance)
    use_numbers, sense_numbers = _numbered(len(uses[word]) for word in listed), _numbered(map(len, listed.values()))
    allowed = cache(lambda word, tag: [1 if _fits(tag, found) else _WRONG_TAG for found in listed[word]])
    tagged = [np.array([allowed(word, use.tag) for use in uses[word]]) for word in listed]
    priors = [np.array([found.sense.chance for found in own]) for own in listed.values()]

    def train(beliefs: Sequence[Floats], least: float, epochs: int) -> Any:
        """Each use whose sense is sure enough is told from the senses of the others in its batch."""
        labels = np.concatenate([own[belief.argmax(1)] for own, belief in zip(sense_numbers, beliefs, strict=True)])
        sure = np.flatnonzero(np.concatenate([belief.max(1) / belief.sum(1) for belief in beliefs]) >= least)
        for _ in range(epochs):
            for batch in np.array_split(chance.permutation(sure), len(sure) // _BATCH + 1):
                around, meant = contexts.of(batch), senses.of(labels[batch])
                errors = softmax(around @ meant.T, axis=1) - np.eye(len(batch), dtype=np.float32)
                contexts.descend(batch, errors @ meant)
                senses.descend(labels[batch], errors.T @ around)
        return labels

    def believe() -> list[Floats]:
        around, meant = contexts.of(slice(None)), senses.of(slice(None))
        words = zip(use_numbers, sense_numbers, tagged, priors, strict=True)
        return [_beliefs(softmax(around[u] @ meant[s].T, axis=1) * tags, prior) for u, s, tags, prior in words]

    train(tagged, 0.7, _EPOCHS)
    sample = chance.choice(train(believe(), 0, 1), _SAMPLE)
    # News is full of people's names, which are seldom what somebody who looks up a character means.
    as_words = [np.array([use.tag != "nr" for use in uses[word]]) for word in listed]
    usage = {
        usage_key(word, found.sense.sememes): gain
        for word, belief, counted, prior in zip(listed, believe(), as_words, priors, strict=True)
        for found, ratio in zip(listed[word], _shares(belief[counted], prior) / prior, strict=True)
        if (gain := round(_TRUST * math.log(ratio), 1))
    }
    tables = [Table.of(embedding.names, embedding.vectors) for embedding in (contexts, senses)]
    return Vectors(tables[0], tables[1], Table.of((), senses.of(sample))), usage


def _uses(corpus: Path, held_out: Path) -> Iterator[_Use]:
    """Of a common word, only a sample."""
    phrases = set(re.findall(f"{HAN.pattern}{{{_PHRASE}}}", held_out.read_text("utf-8")))
    key, chance = cache(word_key), random.Random(0)
    lines = corpus.read_text("utf-8").splitlines()
    paragraphs = [[(key(word), tag) for word, tag in re.findall(r"(\S+)/(\w+)", line)] for line in lines]
    counts = Counter(word for tokens in paragraphs for word, _ in tokens)
    for tokens in paragraphs:
        text, end = "".join(word for word, _ in tokens), 0
        if phrases.isdisjoint(text[start : start + _PHRASE] for start in range(len(text))):
            for word, tag in tokens:
                start, end = end, end + len(word)
                if HAN.match(word) and chance.random() < (_ALL_USES_UP_TO / counts[word]) ** 0.6:
                    yield _Use(word, tag, surroundings(text[max(start - REACH, 0) : start], text[end : end + REACH]))


def _fits(tag: str, found: Listed) -> bool:
    """Whether a word with this tag can have this sense."""
    root, kind = found.sense.sememes[0], tag[0].lower()
    if tag == "nr" or root == SURNAME:
        return tag == "nr" and root == SURNAME
    if kind == "q":
        return not _UNITS.isdisjoint(found.sense.sememes)
    if root == FUNCTION_WORD or kind in "pcuy":
        return root == FUNCTION_WORD and kind in "pcuyd"
    if kind == "d":
        return found.sense.pos in ("r", "a")
    return tag in ("vn", "an") or kind not in _POS_OF_TAG or _POS_OF_TAG[kind] in found.classes


def _beliefs(likelihoods: Floats, prior: Floats) -> Floats:
    """The chance of each of a word's senses in each of its uses, by expectation-maximisation of their shares."""
    beliefs, shares = likelihoods, prior
    for _ in range(8 if len(prior) > 1 else 1):
        beliefs = likelihoods * shares / (likelihoods @ shares)[:, None]
        shares = _shares(beliefs, prior)
    return beliefs


def _shares(beliefs: Floats, prior: Floats) -> Floats:
    shares: Floats = (beliefs.sum(0) + _PRIOR_USES * prior) / (len(beliefs) + _PRIOR_USES)
    return shares


def _numbered(sizes: Iterable[int]) -> list[Any]:
    ends = np.cumsum(list(sizes))
    return np.split(np.arange(ends[-1]), ends[:-1])


if __name__ == "__main__":
    for file, content in zip((VECTORS_FILE, USAGE_FILE), fit(*map(Path, sys.argv[1:3])), strict=True):
        file.write_bytes(msgspec.msgpack.encode(content))
