"""Results as a sparse matrix of words by sememes."""

import logging
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np
from scipy.sparse import csr_array

from sfcw.errors import UsageError
from sfcw.lexicon import hownet_taxonomy
from sfcw.prediction import Prediction
from sfcw.storage.files import writing

FORMAT = 1

Senses = Literal["first", "all"]
Values = Literal["membership", "scores"]

_log = logging.getLogger(__name__)


class SememeMatrix(NamedTuple):
    matrix: csr_array
    words: list[str]
    """One for each row."""
    sememes: list[str]
    """One for each column."""

    def save(self, file: Path | str, *, force: bool = False) -> None:
        """`scipy.sparse.load_npz` reads the matrix from this file, and `numpy.load` the names."""
        matrix = self.matrix
        with writing(Path(file).expanduser(), force=force) as stream:
            np.savez_compressed(
                stream,
                format=b"csr",
                _is_array=True,
                shape=matrix.shape,
                data=matrix.data,
                indices=matrix.indices,
                indptr=matrix.indptr,
                words=np.array(self.words, str),
                sememes=np.array(self.sememes, str),
                sfcw_format=FORMAT,
            )


def sememe_matrix(
    results: Iterable[Prediction], *, senses: Senses = "first", values: Values = "membership"
) -> SememeMatrix:
    """A row for each result, empty if it has no answer. The columns are HowNet's taxonomy, in its own order."""
    for name, given, choices in (("senses", senses, get_args(Senses)), ("values", values, get_args(Values))):
        if given not in choices:
            raise UsageError(f"{name} is {' or '.join(choices)}, not {given!r}")
    columns = {sememe: column for column, sememe in enumerate(hownet_taxonomy())}
    in_taxonomy = len(columns)
    words = []
    data, indices, ends = array("f"), array("i"), array("i", [0])
    for result in results:
        words.append(result.word or result.synset or result.babelnet or "")
        cells = _cells(result, senses, values)
        data.extend(cells.values())
        indices.extend(columns.setdefault(sememe, len(columns)) for sememe in cells)
        ends.append(len(data))
    if others := list(columns)[in_taxonomy:]:
        _log.warning(
            "%d names, such as %r, are not in HowNet's taxonomy; their columns are last", len(others), others[0]
        )
    matrix = csr_array((data, indices, ends), shape=(len(words), len(columns)), dtype=np.float32)
    return SememeMatrix(matrix.sorted_indices(), words, list(columns))


def _cells(result: Prediction, senses: Senses, values: Values) -> dict[str, float]:
    others = {sememe: sense.confidence for sense in reversed(result.senses) for sememe in sense.sememes}
    members = (others if senses == "all" else {}) | dict.fromkeys(result.sememes, result.confidence)
    if values == "membership":
        return dict.fromkeys(members, 1.0)
    # A bare word's ranking may cover its other senses too.
    ranked = {item.sememe: item.score for item in result.ranking if item.sememe in members or item.sememe not in others}
    return {sememe: 1.0 if confidence is None else confidence for sememe, confidence in members.items()} | ranked
