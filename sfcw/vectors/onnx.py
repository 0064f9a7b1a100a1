"""A quantised sentence-embedding model under ONNX Runtime."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from sfcw.resources.hub import model_file
from sfcw.storage.index import file_digest
from sfcw.vectors.base import DEFAULT_MODEL, Floats, reads_as_words, thread_count

# fusion's weights were fitted on this revision.
_REVISIONS = {DEFAULT_MODEL: "751bff37182d3f1213fa05d7196b954e230abad9"}
MODEL_FILE = "onnx/model_quantized.onnx"
_MAX_TOKENS = 128
_opening = threading.Lock()


class OnnxVectors:
    reads_sentences = True

    def __init__(self, name: str, *, offline: bool) -> None:
        revision = _REVISIONS.get(name)
        self._model_file = model_file(name, MODEL_FILE, revision, offline=offline)
        self._tokenizer_file = model_file(name, "tokenizer.json", revision, offline=offline)
        self.name, self.version = name, revision or file_digest(Path(self._model_file))

    def start_loading(self) -> None:
        """Loads the model in a thread, so that the caller can do other work before `encode`."""
        import_module("onnxruntime")  # Here, since two threads that import NumPy at once can deadlock.

        def load() -> None:
            with suppress(Exception):  # `encode` tries again, and raises it.
                _session(self._model_file, self.version)

        with suppress(RuntimeError):  # No thread can start once the main one has ended.
            threading.Thread(target=load).start()

    def encode(self, texts: Sequence[str]) -> Floats:
        # One text a call: quantisation ranges are taken over the batch, so a batch would change its members' vectors.
        encode = partial(_mean_of_tokens, self._model_file, self.version)
        tokens = [tuple(_tokenizer(self._tokenizer_file).encode(text).ids) for text in texts]
        if len(texts) == 1 or thread_count() == 1:
            return np.stack(list(map(encode, tokens)))
        with ThreadPoolExecutor(thread_count()) as threads:
            return np.stack(list(threads.map(encode, tokens)))

    def recognises(self, word: str) -> bool:
        pieces = _tokenizer(self._tokenizer_file).encode(word, add_special_tokens=False).tokens
        return reads_as_words(word, pieces, "[UNK]")


@cache
def _tokenizer(file: str) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(file)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MAX_TOKENS)
    return tokenizer


def _session(file: str, version: str) -> Any:
    with _opening:  # Or each thread would open its own.
        return _open_session(file, version)


@cache
def _open_session(file: str, version: str) -> Any:
    """`version` is only part of the cache's key, in case the file changes."""
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(file, settings, providers=["CPUExecutionProvider"])


@lru_cache(1 << 13)  # A definition is read to choose the sense, and again to predict its tree.
def _mean_of_tokens(file: str, version: str, tokens: tuple[int, ...]) -> Floats:
    session, ids = _session(file, version), np.array([tokens], np.int64)
    feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    wanted = {each.name: feed[each.name] for each in session.get_inputs()}
    return np.asarray(session.run(None, wanted)[0][0].mean(axis=0))
