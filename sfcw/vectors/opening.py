"""How a name or a path becomes vectors."""

from pathlib import Path

from sfcw.errors import InputError
from sfcw.vectors.base import DEFAULT_MODEL, Vectors
from sfcw.vectors.files import FileVectors
from sfcw.vectors.memory import RememberingVectors
from sfcw.vectors.onnx import MODEL_FILE, OnnxVectors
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
    is_onnx = name.startswith(_ONNX_PUBLISHERS) or (path / MODEL_FILE).is_file()
    kind = OnnxVectors if is_onnx else TransformerVectors
    model: Vectors = kind(str(path) if path.is_dir() else name, offline=offline)
    if remember:
        model = RememberingVectors(model)
    return TabledVectors(model) if name == DEFAULT_MODEL else model
