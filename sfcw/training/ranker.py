"""Fits the ranker's weights to rows whose right senses are known."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize, minimize_scalar
from scipy.sparse import csr_array

from sfcw.query import Query
from sfcw.senses.ranker import ALWAYS, WEIGHTS_FILE, Ranker, RankerWeights, named_outright, word_features
from sfcw.senses.sense import Sense
from sfcw.senses.senselist import Features, SenseList
from sfcw.storage.files import writing

# Chosen by the likelihood of held-out words' lessons.
PENALTIES = 0.8, 3.0
"""On a general weight, and on a condition's correction to it."""


class Lesson(NamedTuple):
    features: list[tuple[tuple[str, ...], Features]]
    """Groups of features, each with the conditions under which their weights may differ."""
    is_right: list[bool]
    """For each sense, and then for "none of these" if the row may mean none."""
    weight: float = 1.0
    calibrates: str | None = None
    """For a sentence from a real corpus, its language. That language's sharpness is fitted to such lessons alone."""
    start: Sequence[float] = ()
    """Each option's score before these features, if weights that are fitted already give it one."""


def lesson(
    ranker: Ranker, row: Query, is_right: Callable[[Sense], bool], is_hidden: Callable[[Sense], bool] | None = None
) -> Lesson | None:
    """Hiding the right senses makes an example of a sense that is not listed."""
    listed = ranker.senses_for(row)
    if is_hidden:
        listed = SenseList([sense for sense in listed.senses if not is_hidden(sense)], (), lambda: ranker.reader)
    # The ranker weighs no such row, so it has nothing to learn from one.
    if not listed.senses or named_outright(row, listed.senses):
        return None
    clues, right = ranker.clues(row, listed), list(map(is_right, listed.senses))
    if not (clues.hints or any(right)):
        return None
    typed, pos, conditions = clues.of_word
    features = [(conditions, word_features(listed, typed, pos, conditions)), (clues.conditions, clues.of_hints)]
    return Lesson(features, [*right, not any(right)] if clues.hints else right)


class Design:
    """The lessons as one matrix, with a line for each option and a column for each feature under each condition."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        self.lessons, self.columns = list(lessons), dict[tuple[str, str], int]()
        self.owners = np.repeat(np.arange(len(self.lessons)), [len(each.is_right) for each in self.lessons])
        self.is_right = np.concatenate([each.is_right for each in self.lessons])
        self._start = np.concatenate([each.start or np.zeros(len(each.is_right)) for each in self.lessons])
        blocks = [self._block(each) for each in self.lessons]
        values, columns, lengths = (np.concatenate(part) for part in zip(*blocks, strict=True))
        self._matrix = csr_array((values, columns, np.r_[0, lengths.cumsum()]), (len(self.owners), len(self.columns)))

    def fit(self, weights: NDArray[np.float64], penalties: tuple[float, float] = PENALTIES) -> NDArray[np.float64]:
        """The weights under which a softmax gives the right options most, with a penalty on their squares."""
        # A feature with small values, such as a cosine, needs a large weight, so its penalty is smaller.
        squares, counts = (np.bincount(self._matrix.indices, each) for each in (self._matrix.data**2, None))
        names = np.unique([name for _, name in self.columns], return_inverse=True)[1]
        size = np.sqrt(np.bincount(names, squares) / np.bincount(names, counts))[names].clip(0.05, 1)
        penalty = np.array([penalties[condition != ALWAYS] for condition, _ in self.columns]) * size**2
        # Steps of one size suit every weight only once each is scaled by its curvature.
        scale = 1 / np.sqrt(0.05 * squares + 2 * penalty)

        def loss(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
            own = scaled * scale
            chances = self.chances(own)
            right = np.bincount(self.owners, chances * self.is_right) + 1e-12
            slope = self._matrix.T @ (weights[self.owners] * chances * (1 - self.is_right / right[self.owners]))
            return penalty @ own**2 - weights @ np.log(right), (slope + 2 * penalty * own) * scale

        options = {"maxiter": 400, "ftol": 1e-7}
        return np.asarray(minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options=options).x * scale)

    def chances(self, fitted: NDArray[np.float64]) -> NDArray[np.float64]:
        odds = np.exp((self._start + self._matrix @ fitted).clip(-60, 60))
        return np.asarray(odds / np.bincount(self.owners, odds)[self.owners])

    def sharpness(self, weights: NDArray[np.float64], held_out: NDArray[np.bool_]) -> float:
        """The factor on the scores that suits some lessons best, when the weights have not seen them."""
        fitted = self.fit(weights * ~held_out)

        def loss(factor: float) -> float:
            right = np.bincount(self.owners, self.chances(factor * fitted) * self.is_right)
            return float(-np.log(right[held_out] + 1e-12).sum())

        return round(float(minimize_scalar(loss, bounds=(0.3, 1)).x), 2)

    def _block(self, each: Lesson) -> tuple[NDArray[np.float64], NDArray[np.int32], NDArray[np.intp]]:
        size = len(each.is_right)
        groups = [(condition, own) for conditions, own in each.features for condition in conditions]
        table = np.array([_line(values, size) for _, own in groups for values in own.values()]).reshape(-1, size).T
        keys = ((condition, name) for condition, own in groups for name in own)
        used = np.count_nonzero(table, axis=0).tolist()
        columns = [
            self.columns.setdefault(key, len(self.columns)) if is_used else 0
            for key, is_used in zip(keys, used, strict=True)
        ]
        lines, places = table.nonzero()
        return table[lines, places], np.array(columns, np.int32)[places], np.bincount(lines, minlength=len(table))


def _line(values: Sequence[float] | float, size: int) -> list[float]:
    """A feature's value for each option. A single number belongs to the last, "none of these"."""
    return [*[0.0] * (size - 1), values] if isinstance(values, int | float) else [*values, 0.0][:size]


def write_weights(lessons: Iterable[Lesson], file: Path = WEIGHTS_FILE) -> None:
    design = Design(lessons)
    weights = np.array([each.weight for each in design.lessons])
    langs = [each.calibrates for each in design.lessons]
    sharpness = {lang: design.sharpness(weights, np.array(langs) == lang) for lang in sorted({*filter(None, langs)})}
    fitted = design.fit(weights)
    by_condition: dict[str, dict[str, float]] = {}
    for (condition, name), column in sorted(design.columns.items()):
        if weight := round(float(fitted[column]), 3):
            by_condition.setdefault(condition, {})[name] = weight
    with writing(file, force=True) as stream:
        stream.write(msgspec.json.format(msgspec.json.encode(RankerWeights(1, by_condition, sharpness))) + b"\n")
