"""Remembers a model's vectors on disk, so that a knowledge base which has grown embeds only its new rows."""

from collections.abc import Sequence

import numpy as np

from sfcw.resources.progress import progress
from sfcw.storage.folders import indexes_folder
from sfcw.storage.index import digest
from sfcw.storage.memo import Memo
from sfcw.vectors.base import Floats, Vectors

_FORMAT = 3
_CHUNK = 256


class RememberingVectors:
    def __init__(self, model: Vectors) -> None:
        self._model = model
        self.name, self.version, self.reads_sentences = model.name, model.version, model.reads_sentences

    def encode(self, texts: Sequence[str]) -> Floats:
        memo = Memo(indexes_folder() / f"{digest(_FORMAT, self.name, self.version)}.vectors")
        found = memo.recall({text.encode() for text in texts})
        missing = sorted({text for text in texts if text.encode() not in found}, key=lambda text: (len(text), text))
        for start in progress(range(0, len(missing), _CHUNK), f"Embedding {len(missing):,} texts"):
            chunk = missing[start : start + _CHUNK]
            vectors = self._model.encode(chunk)
            new = {text.encode(): vector.tobytes() for text, vector in zip(chunk, vectors, strict=True)}
            memo.keep(new)
            found |= new
        return np.frombuffer(b"".join(found[text.encode()] for text in texts), np.float32).reshape(len(texts), -1)

    def recognises(self, word: str) -> bool:
        return self._model.recognises(word)
