"""fusion's fitted models, and their file: gzipped JSON that holds LightGBM's text format, never a pickle."""

import gzip
import re
import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec
import numpy as np

from sfcw.errors import InputError
from sfcw.languages import Lang
from sfcw.scorers.fusion.inquiry import Model
from sfcw.scorers.space.arrays import Array
from sfcw.vectors.base import Floats, thread_count

FORMAT = 1
"""Raise this whenever a feature changes: weights are refitted, not migrated."""

Step = Literal["sememe", "company", "root", "branch", "tree", "set"]

_ROWS_A_THREAD = 256
# Only training and plotting read these.
_UNUSED_LINES = re.compile(
    r"^(tree_sizes|split_gain|leaf_weight|leaf_count|internal_value|internal_weight|internal_count)=.*\n", re.MULTILINE
)


class Curve(msgspec.Struct, frozen=True):
    """The set F1 that held-out answers really had, at each of some scores."""

    scores: list[float]
    f1s: list[float]

    def confidence(self, scores: Array) -> list[float]:
        return [round(value, 4) for value in np.interp(scores, self.scores, self.f1s).tolist()]


class Weights(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    lang: Lang
    fitted_on: list[str]
    models: dict[Step, str]
    curves: dict[str, Curve]
    """By `curve_name`, or by a ranker's step alone for all kinds of input together."""

    @classmethod
    def read(cls, file: Path) -> "Weights":
        try:
            content = gzip.decompress(file.read_bytes())
            if (found := msgspec.json.decode(content, type=_Versioned).format) != FORMAT:
                raise InputError(f"{file} has weights in format {found}, not {FORMAT}; run `sfcw fit` again")
            return msgspec.json.decode(content, type=cls)
        except (gzip.BadGzipFile, EOFError, zlib.error, msgspec.DecodeError):
            raise InputError(f"{file} is not a weights file from `sfcw fit`") from None
        except OSError as error:
            raise InputError(f"cannot read the weights in {file}: {error.strerror}") from None

    def write(self, file: Path) -> None:
        unfinished = file.with_name(f"{file.name}.part")
        unfinished.write_bytes(gzip.compress(msgspec.json.encode(self), mtime=0))
        unfinished.replace(file)


class _Versioned(msgspec.Struct):
    format: int


@cache
def packaged_weights(lang: Lang) -> Weights:
    return Weights.read(Path(__file__).with_name("data") / f"{lang}.weights")


def curve_name(step: Step, kind: str, has_vector: bool) -> str:
    return f"{step} {kind} {'with' if has_vector else 'without'} vectors"


def compact(model: str) -> str:
    """LightGBM's text for a model, with only what prediction needs, to six digits."""
    text = _UNUSED_LINES.sub("", model).partition("\nfeature_importances:")[0]
    return re.sub(r"-?\d+\.\d{8,}(e-?\d+)?", lambda number: f"{float(number[0]):.6g}", text)


def as_model(text: str, *, hasty: bool) -> Model:
    """A `hasty` model stops refining a chance once it is plainly below 1%, which only a long ranking would notice."""
    import lightgbm

    booster = lightgbm.Booster(model_str=text)
    stopping: dict[str, Any] = {"pred_early_stop": hasty, "pred_early_stop_freq": 20, "pred_early_stop_margin": 9.5}

    def chances(tables: Sequence[Floats]) -> list[Array]:
        features = np.concatenate(tables)
        threads = min(thread_count(), 1 + len(features) // _ROWS_A_THREAD)
        found = np.asarray(booster.predict(features, num_threads=threads, **stopping)) if len(features) else np.empty(0)
        return np.split(found, np.cumsum([len(table) for table in tables[:-1]], dtype=np.intp))

    return chances
