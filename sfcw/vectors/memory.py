"""Remembers a model's vectors on disk, so that a knowledge base which has grown embeds only its new rows."""

import sqlite3
import zlib
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from sfcw.resources.progress import progress
from sfcw.storage.folders import indexes_folder
from sfcw.storage.index import digest
from sfcw.vectors.base import Floats, Vectors

_FORMAT = 2
_CHUNK = 256
_PATIENCE_SECONDS = 600


def encode_remembering(vectors: Vectors, texts: Sequence[str]) -> Floats:
    indexes_folder().mkdir(parents=True, exist_ok=True)
    file = indexes_folder() / f"{digest(_FORMAT, vectors.name, vectors.version)}.vectors"
    try:
        found = _recall_or_encode(file, vectors, texts)
    except sqlite3.DatabaseError:
        file.unlink(missing_ok=True)
        found = _recall_or_encode(file, vectors, texts)
    return np.frombuffer(b"".join(found[text] for text in texts), np.float32).reshape(len(texts), -1)


def _recall_or_encode(file: Path, vectors: Vectors, texts: Sequence[str]) -> dict[str, bytes]:
    with closing(sqlite3.connect(file, timeout=_PATIENCE_SECONDS)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB, checksum INTEGER)")
        found = {
            text: vector
            for text in texts
            for vector, checksum in database.execute("SELECT vector, checksum FROM vectors WHERE text = ?", (text,))
            if isinstance(vector, bytes) and zlib.crc32(vector) == checksum
        }
        missing = sorted(set(texts) - found.keys(), key=lambda text: (len(text), text))
        for start in progress(range(0, len(missing), _CHUNK), f"Embedding {len(missing):,} texts"):
            chunk = missing[start : start + _CHUNK]
            new = dict(zip(chunk, map(np.ndarray.tobytes, vectors.encode(chunk)), strict=True))
            with database:
                rows = ((text, vector, zlib.crc32(vector)) for text, vector in new.items())
                database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)", rows)
            found |= new
    return found
