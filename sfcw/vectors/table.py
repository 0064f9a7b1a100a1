"""The default model's vectors for WordNet's synsets and for the senses that notes add. `make weights` remakes them.

The model's output is centred and turned to its principal axes. Every three axes are then stored as one byte, the
nearest of 256 points (product quantisation), which keeps a cosine of 0.98 to the original.
"""

import hashlib
import zlib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sfcw.storage.files import writing
from sfcw.vectors.base import Floats, Vectors

FILE = Path(__file__).with_name("data") / "wordnet.npz"
NOTES_FILE = FILE.with_name("notes.npz")
"""Holds only keys and codes, which refer to the points in `FILE`."""

_BYTES, _AXES_A_BYTE, _POINTS = 112, 3, 256
_SAMPLE_STEP = 3


class _Codes:
    """One file's texts, by their sorted keys."""

    def __init__(self, file: Path) -> None:
        self._file = file
        with np.load(file) as table:
            self.keys = table["keys"]

    def find(self, keys: NDArray[np.uint64]) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
        """Which of the keys it has, and the places of those."""
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        is_listed = self.keys[places] == keys
        return is_listed, places[is_listed]

    @cached_property
    def codes(self) -> NDArray[np.uint8]:
        with np.load(self._file) as table:
            return np.asarray(table["codes"])


class VectorTable:
    """Looks up the packaged vectors, without the model. A text that it lacks gets zeros."""

    def __init__(self) -> None:
        with np.load(FILE) as table:
            self._mean = table["mean"]
            self._axes, self._points = (table[name].astype(np.float32) for name in ("axes", "points"))
        notes = _Codes(NOTES_FILE)
        self._files = notes, _Codes(FILE)
        self.version = str(zlib.crc32(notes.keys.tobytes(), zlib.crc32(self._points.tobytes())))

    def look_up(self, texts: Sequence[str]) -> Floats:
        keys, vectors = _keys(texts), np.zeros((len(texts), len(self._axes)), np.float32)
        for file in self._files:
            is_listed, places = file.find(keys)
            if len(places):
                codes = file.codes[places] + np.arange(_BYTES) * _POINTS
                vectors[is_listed] = self._points.take(codes, axis=0).reshape(len(codes), -1)
        return vectors

    def place(self, raw: Floats) -> Floats:
        """One output of the model, in the table's axes."""
        return np.asarray(self._axes @ (raw / np.linalg.norm(raw) - self._mean))

    def write_notes(self, texts: Sequence[str], raw: Floats) -> None:
        """`raw` is the model's output for the texts."""
        keys, rows = np.unique(_keys(texts), return_index=True)
        parts = np.split(np.array(list(map(self.place, raw[rows]))), _BYTES, axis=1)
        with writing(NOTES_FILE, force=True) as stream:
            np.savez(stream, keys=keys, codes=_nearest_points(parts, np.split(self._points, _BYTES)))


packaged_table = cache(VectorTable)


class TabledVectors:
    """A model that is run only on texts that the table lacks, and is not even loaded until there is one."""

    reads_sentences = True

    def __init__(self, model: Vectors) -> None:
        self._model, self._table = model, packaged_table()
        self.name, self.version = model.name, f"{model.version} {self._table.version}"

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = self._table.look_up(texts)
        if others := np.flatnonzero(~vectors.any(axis=1)).tolist():
            # One at a time, since a matrix product's last bits depend on its shape.
            vectors[others] = list(map(self._table.place, self._model.encode([texts[row] for row in others])))
        return vectors

    def recognises(self, word: str) -> bool:
        return self._model.recognises(word)


def write_table(texts: Sequence[str], raw: Floats) -> None:
    """`raw` is the model's output for the texts."""
    from scipy.cluster.vq import kmeans2

    keys, rows = np.unique(_keys(texts), return_index=True)
    vectors = raw[rows] / np.linalg.norm(raw[rows], axis=1, keepdims=True)
    mean = vectors.mean(axis=0)
    principal = np.linalg.eigh(np.cov(vectors.T))[1].T[::-1][: _BYTES * _AXES_A_BYTE]
    # Axes of high variance share a byte with those of low variance, so that each byte covers about as much.
    strong, middling, weak = np.split(principal, _AXES_A_BYTE)
    axes = np.stack([strong, middling[::-1], weak[::-1]], axis=1).reshape(len(principal), -1).astype(np.float16)
    parts = np.split((vectors - mean) @ axes.T.astype(np.float32), _BYTES, axis=1)
    points = [kmeans2(part[::_SAMPLE_STEP], part[:_POINTS].copy(), 15, minit="matrix")[0] for part in parts]
    codes = _nearest_points(parts, points)
    with writing(FILE, force=True) as stream:
        np.savez(stream, keys=keys, mean=mean, axes=axes, points=np.concatenate(points).astype(np.float16), codes=codes)


def _nearest_points(parts: Sequence[Floats], points: Sequence[Floats]) -> NDArray[np.uint8]:
    from scipy.cluster.vq import vq

    return np.stack([vq(part, own)[0] for part, own in zip(parts, points, strict=True)], axis=1).astype(np.uint8)


def _keys(texts: Sequence[str]) -> NDArray[np.uint64]:
    return np.frombuffer(b"".join([hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts]), "<u8")
