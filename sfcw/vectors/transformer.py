"""Any sentence-transformers model. Needs the extra `local`."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sfcw.errors import DataError, UsageError
from sfcw.resources.hub import model_location
from sfcw.storage.index import digest
from sfcw.vectors.base import Floats, reads_as_words

_BATCH = 16


class TransformerVectors:
    reads_sentences = True

    def __init__(self, name: str, *, offline: bool) -> None:
        try:
            from sentence_transformers import SentenceTransformer
            from transformers.utils.logging import disable_progress_bar
        except ImportError:
            raise UsageError(
                f"--vectors {name} needs the extra `local`: pip install '.[local]' in the checkout"
            ) from None
        disable_progress_bar()
        try:
            self._model = SentenceTransformer(model_location(name, offline=offline), local_files_only=offline)
        except (OSError, ValueError) as error:
            raise DataError(f"cannot load the model {name}: {str(error).splitlines()[0]}") from None
        self.name = name
        self.version = digest([tensor.flatten()[:8].tolist() for tensor in self._model.parameters()])

    def encode(self, texts: Sequence[str]) -> Floats:
        # A product's last bits depend on its shape, so a text always runs in a full batch of its own length.
        by_length = defaultdict(list)
        for row, ids in enumerate(self._model.tokenizer(list(texts), truncation=True)["input_ids"]):
            by_length[len(ids)].append(row)
        vectors: dict[int, Floats] = {}
        for rows in by_length.values():
            filled = [texts[row] for row in rows] + [texts[rows[0]]] * (-len(rows) % _BATCH)
            encoded = self._model.encode(filled, batch_size=_BATCH, show_progress_bar=False)
            vectors.update(zip(rows, encoded, strict=False))
        return np.stack([vectors[row] for row in range(len(texts))])

    def recognises(self, word: str) -> bool:
        pieces = [piece for piece in self._model.tokenizer.tokenize(word) if piece != "▁"]
        return reads_as_words(word, pieces, self._model.tokenizer.unk_token)
