"""How a name or a path becomes vectors."""

from collections.abc import Sequence
from pathlib import Path

from sfcw.errors import InputError
from sfcw.vectors.base import DEFAULT_MODEL, Floats, Vectors
from sfcw.vectors.files import FileVectors
from sfcw.vectors.memory import encode_remembering
from sfcw.vectors.onnx import OnnxVectors
from sfcw.vectors.table import TabledVectors
from sfcw.vectors.transformer import TransformerVectors

_ONNX_PUBLISHERS = ("Xenova/", "onnx-community/")
_FILE_SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".w2v", ".glove")


def open_vectors(name: str, *, offline: bool, remember: bool = False) -> Vectors:
    """With `remember`, whatever a model has to compute is kept on disk for the next time."""
    path = Path(name).expanduser()
    if path.is_file():
        return FileVectors(path)
    if not path.is_dir() and (name.endswith(_FILE_SUFFIXES) or path.is_absolute() or name.startswith(".")):
        raise InputError(f"no vector file or model folder at {name}")
    is_onnx = name.startswith(_ONNX_PUBLISHERS) or (path / "onnx" / "model_quantized.onnx").is_file()
    model: Vectors = (OnnxVectors if is_onnx else TransformerVectors)(
        str(path) if path.is_dir() else name, offline=offline
    )
    model = _Remembering(model) if remember else model
    return TabledVectors(model) if name == DEFAULT_MODEL else model


class _Remembering:
    def __init__(self, model: Vectors) -> None:
        self._model = model
        self.name, self.version, self.reads_sentences = model.name, model.version, model.reads_sentences

    def encode(self, texts: Sequence[str]) -> Floats:
        return encode_remembering(self._model, texts)

    def recognises(self, word: str) -> bool:
        return self._model.recognises(word)
