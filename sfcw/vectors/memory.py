"""Remembers a model's vectors on disk, so that a knowledge base which has grown embeds only its new rows."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from sfcw.storage.folders import indexes_folder
from sfcw.storage.index import digest
from sfcw.storage.progress import progress
from sfcw.vectors.base import Floats, Vectors

_CHUNK = 1024
_PATIENCE_SECONDS = 600


def encode_remembering(vectors: Vectors, texts: Sequence[str]) -> Floats:
    if not vectors.reads_sentences:
        return vectors.encode(texts)
    indexes_folder().mkdir(parents=True, exist_ok=True)
    file = indexes_folder() / f"{digest(vectors.name, vectors.version)}.vectors"
    with closing(sqlite3.connect(file, timeout=_PATIENCE_SECONDS)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
        found: dict[str, bytes] = {}
        for text in texts:
            found.update(database.execute("SELECT text, vector FROM vectors WHERE text = ?", (text,)))
        missing = sorted(set(texts) - found.keys(), key=lambda text: (len(text), text))
        for start in progress(range(0, len(missing), _CHUNK), f"Embedding {len(missing):,} texts"):
            chunk = missing[start : start + _CHUNK]
            new = dict(zip(chunk, map(np.ndarray.tobytes, vectors.encode(chunk)), strict=True))
            with database:
                database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", new.items())
            found |= new
    return np.frombuffer(b"".join(found[text] for text in texts), np.float32).reshape(len(texts), -1)
