"""A quantised sentence-embedding model under ONNX Runtime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from sfcw.storage.hub import model_file
from sfcw.storage.index import file_digest
from sfcw.vectors.base import DEFAULT_MODEL, Floats, reads_as_words, thread_count

# fusion's weights were fitted on this revision.
_REVISIONS = {DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}
_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MAX_TOKENS = 128


class OnnxVectors:
    reads_sentences = True

    def __init__(self, name: str, *, offline: bool) -> None:
        model, tokenizer = (model_file(name, file, _REVISIONS.get(name), offline=offline) for file in _FILES)
        self.name, self.version = name, _REVISIONS.get(name) or file_digest(Path(model))
        self._tokenizer = Tokenizer.from_file(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, settings, providers=["CPUExecutionProvider"])
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]

    def encode(self, texts: Sequence[str]) -> Floats:
        # One text a call: quantisation ranges are taken over the batch, so a batch would change its members' vectors.
        if len(texts) == 1 or thread_count() == 1:
            return np.stack(list(map(self._encode, texts)))
        with ThreadPoolExecutor(thread_count()) as threads:
            return np.stack(list(threads.map(self._encode, texts)))

    def recognises(self, word: str) -> bool:
        return reads_as_words(word, self._tokenizer.encode(word, add_special_tokens=False).tokens, "[UNK]")

    def _encode(self, text: str) -> Floats:
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens: Floats = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return np.asarray(tokens.mean(axis=0))
