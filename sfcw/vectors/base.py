"""The protocol for vectors, and what its implementations share."""

import os
from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"

_LETTERS_PER_PIECE = 2.6
_WORDS_EMBEDDED = 4


class Vectors(Protocol):
    name: str
    version: str
    """Changes whenever the vectors do."""
    reads_sentences: bool
    """True of a model. A file has vectors only for words."""

    def encode(self, texts: Sequence[str]) -> Floats:
        """A row for each text, the same whatever the other texts are. A text that it cannot read gets zeros."""

    def recognises(self, word: str) -> bool:
        """Whether the word's vector can be trusted, since a model gives a vector even to nonsense."""


def unit(vectors: Floats) -> Floats:
    """Scales each vector to length 1. Zeros stay as they are."""
    return np.asarray(vectors / np.maximum(np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True)), 1e-12))


def sentence(words: Sequence[str], definition: str | None) -> str:
    """The text that a model reads for a sense, such as `car, auto: a motor vehicle`."""
    named = ", ".join(words[:_WORDS_EMBEDDED])
    return f"{named}: {definition}" if definition else named


def reads_as_words(word: str, pieces: Sequence[str], unknown: str) -> bool:
    """Whether a tokenizer's pieces are long enough to be morphemes, as `self ie` are and `q z x v` are not."""
    size = sum(len(letter.encode()) for letter in word if letter.isalpha())
    return bool(pieces) and unknown not in pieces and size >= _LETTERS_PER_PIECE * len(pieces)


def thread_count() -> int:
    """All cores, unless this process is one worker among several."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(limit), 1) if limit.isdigit() else os.cpu_count() or 1
