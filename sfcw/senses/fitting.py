"""Remakes the weights of `context.py`: `python -m sfcw.senses.fitting ROWS.jsonl ANSWERS.jsonl`.

A row has a `word`, its `pos` and a `context`. The answer on the same line lists the right `synsets`.
"""

import random
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from sfcw.fields import Query
from sfcw.lexicon import KnowledgeBases
from sfcw.senses.base import Citation
from sfcw.senses.context import DOUBTS, FEATURES, WEIGHTS, Weights, doubts
from sfcw.senses.english import EnglishSenses
from sfcw.settings.options import Options
from sfcw.storage.files import writing
from sfcw.thesauri import Thesauri
from sfcw.vectors.base import Floats

_UNLISTED = 0.05
"""The share of sentences that are taken to use an unlisted sense. People ask about the uses that puzzle them."""
_PENALTY = 1.0


class Choice(NamedTuple):
    features: Floats
    is_right: Sequence[bool]
    weight: float = 1.0


def fit(options: Options, rows: Sequence[Query], answers: Sequence[Sequence[str]]) -> Weights:
    thesauri = Thesauri(options)
    knowledge = KnowledgeBases(options, thesauri)
    finder, lexicon = EnglishSenses(knowledge, thesauri, options), knowledge.lexicon("en")

    def choices(rows: Sequence[Query], answers: Iterable[Sequence[str]]) -> list[Choice]:
        cited = [Citation(r.word, r.context or "", finder.by_frequency(lexicon, r.word, r.pos, True)) for r in rows]
        return [
            Choice(features, [sense.synset in right for sense in citation.senses])
            for citation, features, right in zip(cited, finder.context.features(cited), answers, strict=False)
        ]

    tagged = choices(rows, answers)
    untagged = choices([msgspec.structs.replace(row, pos=None) for row in rows], answers)
    weights = _best_weights([found for found in tagged + untagged if any(found.is_right)])

    def doubt(found: Choice, is_unlisted: bool, weight: float) -> Choice:
        chances = np.exp(found.features @ weights)
        values = doubts(found.features, chances / chances.sum())
        return Choice(np.array([values, [0] * len(values)], np.float32), (is_unlisted, not is_unlisted), weight)

    borrowed = choices(_borrowed(rows), repeat(()))
    share = _UNLISTED / (1 - _UNLISTED) * len(rows) / len(borrowed)
    unlisted = _best_weights([doubt(c, False, 1) for c in tagged] + [doubt(c, True, share) for c in borrowed])
    return Weights(_named(FEATURES, weights), _named(DOUBTS, unlisted))


def _borrowed(rows: Sequence[Query]) -> list[Query]:
    """Sentences in which another word has taken the place, and so the meaning, of their own."""
    chance, found = random.Random(0), []
    for row in rows:
        word = chance.choice([other.word for other in rows if other.pos == row.pos])
        context, changes = re.subn(rf"\b{re.escape(row.word)}\b", word, row.context or "")
        if changes and word != row.word:
            found.append(Query(word=word, pos=row.pos, context=context))
    return found


def _best_weights(choices: Sequence[Choice]) -> NDArray[np.float64]:
    """Those under which a softmax gives the right rows most, with a penalty on their squares."""
    features = np.concatenate([choice.features for choice in choices]).astype(float)
    is_right = np.concatenate([choice.is_right for choice in choices])
    sizes, weights = np.array([(len(choice.is_right), choice.weight) for choice in choices]).T
    owner = np.repeat(np.arange(len(choices)), sizes.astype(int))
    # Cosines vary little, and should not be held back for that. A rare cue should.
    scale = np.where(np.isin(features, (0, 1)).all(axis=0), 0.4, features.std(axis=0) + 1e-9)

    def loss(scaled: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(features @ (scaled / scale))
        total, right = np.bincount(owner, odds), np.bincount(owner, odds * is_right)
        slope = features.T @ (weights[owner] * odds * (1 / total[owner] - is_right / right[owner])) / scale
        return weights @ np.log(total / right) + _PENALTY * scaled @ scaled, slope + 2 * _PENALTY * scaled

    return np.asarray(minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B").x / scale)


def _named(names: Sequence[str], weights: NDArray[np.float64]) -> dict[str, float]:
    return {name: weight for name, weight in zip(names, weights.round(2).tolist(), strict=True) if weight}


def _lines(file: str) -> list[dict[str, list[str]]]:
    return [msgspec.json.decode(line) for line in Path(file).read_bytes().splitlines()]


if __name__ == "__main__":
    queries, synsets = [*map(Query.from_row, _lines(sys.argv[1]))], [line["synsets"] for line in _lines(sys.argv[2])]
    fitted = {"vectors": fit(Options(), queries, synsets), "words": fit(Options(vectors="none"), queries, synsets)}
    with writing(WEIGHTS, force=True) as stream:
        stream.write(msgspec.json.format(msgspec.json.encode(fitted)) + b"\n")
