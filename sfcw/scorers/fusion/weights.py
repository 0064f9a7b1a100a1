"""fusion's fitted networks, and their file: gzipped JSON, never a pickle."""

import gzip
import zlib
from functools import cache
from pathlib import Path
from typing import Literal, get_args

import msgspec
import numpy as np

from sfcw.errors import InputError
from sfcw.languages import Lang
from sfcw.scorers.fusion.network import WEIGHT_GRAIN, Network, NetworkParameters
from sfcw.storage.files import Versioned

FORMAT = 2
"""Raise this whenever a feature changes its meaning: weights are refitted, not migrated."""

Step = Literal["neighbour", "sememe", "finalist", "branch", "answer"]


class _Matrix(msgspec.Struct, frozen=True):
    shape: tuple[int, ...]
    values: bytes
    """Little-endian 16-bit integers, in parts of `WEIGHT_GRAIN`."""


class _Stored(msgspec.Struct, frozen=True):
    item_features: list[str]
    shared_features: list[str]
    parameters: dict[str, _Matrix]


class _WeightsFile(Versioned):
    lang: Lang
    fitted_on: list[str]
    networks: dict[Step, _Stored]


class Weights(msgspec.Struct, frozen=True):
    lang: Lang
    fitted_on: list[str]
    networks: dict[Step, Network]

    @classmethod
    def read(cls, file: Path) -> "Weights":
        try:
            content = gzip.decompress(file.read_bytes())
            if (found := msgspec.json.decode(content, type=Versioned).format) != FORMAT:
                raise InputError(f"{file} has weights in format {found}, not {FORMAT}; run `sfcw fit` again")
            stored = msgspec.json.decode(content, type=_WeightsFile)
            networks = {step: _network(stored.networks[step]) for step in get_args(Step)}
            return cls(stored.lang, stored.fitted_on, networks)
        except (gzip.BadGzipFile, EOFError, zlib.error, KeyError, ValueError):
            raise InputError(f"{file} is not a weights file from `sfcw fit`") from None
        except OSError as error:
            raise InputError(f"cannot read the weights in {file}: {error.strerror}") from None

    def to_bytes(self) -> bytes:
        networks = {step: _stored(network) for step, network in self.networks.items()}
        return gzip.compress(msgspec.json.encode(_WeightsFile(FORMAT, self.lang, self.fitted_on, networks)), mtime=0)


@cache
def packaged_weights(lang: Lang) -> Weights:
    return Weights.read(Path(__file__).with_name("data") / f"{lang}.weights")


def _network(stored: _Stored) -> Network:
    matrices = (stored.parameters[name] for name in NetworkParameters._fields)
    parameters = (np.frombuffer(each.values, "<i2").reshape(each.shape) / np.float32(WEIGHT_GRAIN) for each in matrices)
    return Network(stored.item_features, stored.shared_features, NetworkParameters(*parameters))


def _stored(network: Network) -> _Stored:
    matrices = {
        name: _Matrix(values.shape, (values * WEIGHT_GRAIN).astype("<i2").tobytes())
        for name, values in network.parameters._asdict().items()
    }
    return _Stored(network.item_names, network.shared_names, matrices)
