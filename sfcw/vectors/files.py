"""A user's word vectors: GloVe text, or word2vec text or binary, gzipped or not."""

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from io import BufferedIOBase
from pathlib import Path

import numpy as np

from sfcw.errors import InputError
from sfcw.languages import HAN, word_key
from sfcw.resources import catalogue, open_index
from sfcw.resources.progress import progress
from sfcw.storage.index import IndexWriter, file_stamp
from sfcw.vectors.base import Floats

_FASTTEXT_MARK = (793712314).to_bytes(4, "little")
_HEADER = re.compile(r"(\d+)\s+(\d+)")
_BINARY_HEADER = re.compile(rb"(\d+) ([1-9]\d{0,4})\s*\n")
_ENDS_IN_A_NUMBER = re.compile(r" [-+]?\d+(\.\d*)?([eE][-+]?\d+)?$")


class FileVectors:
    reads_sentences = False

    def __init__(self, file: Path) -> None:
        self.name, self.version = str(file.resolve()), file_stamp(file)
        resource = catalogue.WORD_VECTORS.of(file.name)
        index = open_index(resource, self.name, self.version, lambda writer: _compile(file, writer))
        self._vectors, self._rows = index.array("vectors"), index.value("rows", dict[str, int])

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = np.zeros((len(texts), self._vectors.shape[1]), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for row in self._find(text):
                vector += self._vectors[row]
        return vectors

    def recognises(self, word: str) -> bool:
        return bool(self._find(word))

    def _find(self, word: str) -> list[int]:
        """The word's own row, or else the rows of its parts."""
        key = word_key(word)
        if (row := self._rows.get(word, self._rows.get(key))) is not None:
            return [row]
        return [self._rows[part] for part in (key if HAN.search(key) else key.split()) if part in self._rows]


def _compile(file: Path, writer: IndexWriter) -> None:
    rows: dict[str, int] = {}
    numbers = bytearray()
    words: list[str] = []
    try:
        for word, vector in progress(_read(file), f"Reading {file.name}"):
            rows.setdefault(word, len(words))
            words.append(word)
            numbers += vector.tobytes()
    except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"{file.name} is not a word2vec or GloVe file: {error}") from None
    if not words:
        raise InputError(f"{file.name} has no vectors")
    for row, word in enumerate(words):
        rows.setdefault(word_key(word), row)
    vectors = np.nan_to_num(np.frombuffer(numbers, np.float32), copy=False, posinf=0, neginf=0)
    writer.array("vectors", vectors.reshape(len(words), -1))
    writer.value("rows", rows)


def _read(file: Path) -> Iterator[tuple[str, Floats]]:
    from sfcw.tables import open_text

    with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
        if stream.read(len(_FASTTEXT_MARK)) == _FASTTEXT_MARK:
            raise InputError(f"{file.name} is a fastText model, which sfcw cannot read; its .vec file will do")
        stream.seek(0)
        if (header := _BINARY_HEADER.fullmatch(stream.readline(64))) and _is_binary(stream):
            yield from _binary_rows(stream, int(header[1]), int(header[2]), file.name)
            return
    with gzip.open(file, "rt", encoding="utf-8-sig") if file.suffix == ".gz" else open_text(file) as lines:
        yield from _text_rows(iter(lines), file.name)


def _is_binary(stream: BufferedIOBase) -> bool:
    start = stream.tell()
    sample = stream.read(4096)
    stream.seek(start)
    return bool(re.search(rb"[\x00-\x08\x0e-\x1f]", sample))


def _binary_rows(stream: BufferedIOBase, count: int, size: int, name: str) -> Iterator[tuple[str, Floats]]:
    for number in range(1, count + 1):
        word = bytearray()
        while (letter := stream.read(1)) not in (b" ", b""):
            word += letter
        if len(numbers := stream.read(4 * size)) < 4 * size:
            raise InputError(f"{name} ends inside vector {number:,} of {count:,}")
        yield word.decode(errors="replace").strip(), np.frombuffer(numbers, np.float32)


def _text_rows(lines: Iterator[str], name: str) -> Iterator[tuple[str, Floats]]:
    size = 0
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if not size and (header := _HEADER.fullmatch(line.strip())):
            size = int(header[2])
            continue
        size = size or len(line.split()) - 1
        # From the right, because a word may hold spaces, or be one.
        cells = line.rsplit(None, size)
        try:
            vector = np.array(cells[-size:], np.float32)
        except ValueError:
            vector = np.empty(0, np.float32)
        word = cells[0].strip() if len(cells) > size else ""
        # If the word seems to end in a number, the row has one too many, unless a tab ends the word there.
        is_too_long = _ENDS_IN_A_NUMBER.search(word.replace("\t", " ")) and line.partition("\t")[0].strip() != word
        if len(vector) != size or not size or is_too_long:
            raise InputError(f"{name}, line {number}: expected a word and then {size or 'its'} numbers")
        yield word, vector
