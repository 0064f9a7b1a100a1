"""Rewrites weights.json: `python -m sfcw.senses.chinese.fitting.weights SENSES.tsv`.

The table has the columns `split`, `sense` (an id of WrdInv.txt) and `sememes`. Its `test` rows are never read.
"""

import csv
import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, linear_regression
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from sfcw.lexicon import KnowledgeBases, Lexicon
from sfcw.sememes.sets import f1
from sfcw.senses.chinese.candidates import Candidate
from sfcw.senses.chinese.choice import Choice, choose
from sfcw.senses.chinese.derivation import Deriver
from sfcw.senses.chinese.model import DATA, WEIGHTS_FILE, Features, Line, Model
from sfcw.senses.chinese.readings import Dictionaries, Reading
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri

_COMMONEST = DATA / "commonest.tsv"
_BLENDS = 300
_SHARPNESS = 8
"""A candidate counts as the answer by its F1 to this power, since the true sense may not be among them."""

_Senses = Mapping[str, Sequence[frozenset[str]]]


class _Example(NamedTuple):
    merged: frozenset[str]
    readings: list[Reading]
    candidates: list[Candidate]
    senses: Sequence[frozenset[str]]


def default_dictionaries() -> tuple[Lexicon, Dictionaries]:
    options = Options(starter_fallback=False)
    thesauri = Thesauri(options)
    knowledge = KnowledgeBases(options, thesauri)
    return knowledge.lexicon("zh"), Dictionaries(knowledge.lexicon("zh"), knowledge.lexicon("en"), thesauri)


def fit(table: Path) -> Model:
    lexicon, dictionaries = default_dictionaries()
    deriver, senses = Deriver(lexicon, dictionaries, Model()), _read_senses(table, dictionaries)

    def example(words: Sequence[str], *, is_known: bool = True, is_defined: bool = False) -> _Example:
        merged = frozenset[str]().union(*map(dictionaries.sememes_of, words if is_known else ()))
        readings = [r for word in words for r in dictionaries.readings(word) if is_defined or r.kind != "definition"]
        true = [sense for word in words for sense in senses[word]]
        return _Example(merged, readings, deriver.candidates(merged, readings), true)

    # All of these words have Chinese definitions, which most others lack.
    known = [example([word], is_defined=is_defined) for word in senses for is_defined in (True, False)]
    lacking = [example([word], is_known=False, is_defined=len(senses[word]) % 2 == 0) for word in senses]
    parts = _weights(_choices(known + [example(words) for words in _blends(senses)]))
    borrowed = _weights(_choices(lacking))
    model = Model(parts, borrowed, {}, _line("parts", known, parts), _line("borrowed", lacking, borrowed))
    return replace(model, order=_weights(_commonest(Deriver(lexicon, dictionaries, model), dictionaries)))


def _read_senses(table: Path, dictionaries: Dictionaries) -> _Senses:
    senses = defaultdict(list)
    with table.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            word, halves = row["sense"].partition("_")[0], row["sememes"].split()
            if row["split"] != "test":
                senses[word].append(frozenset(s for s in dictionaries.sememes_of(word) if s.split("|")[-1] in halves))
    return senses


def _blends(senses: _Senses) -> Iterator[list[str]]:
    """Several words to be taken as one, two of which share a sememe: the table has few words of many senses."""
    chance, words = random.Random(0), sorted(senses)
    for _ in range(_BLENDS):
        blend = chance.sample(words, chance.randint(2, 4))
        shared = chance.choice(sorted(senses[blend[0]][0]))
        kin = chance.choice([word for word in words if shared in senses[word][0]])
        yield list(dict.fromkeys([*blend, kin]))


def _choices(examples: Sequence[_Example]) -> Iterator[list[tuple[Features, float]]]:
    for _, _, candidates, senses in examples:
        for sense in senses if candidates else ():
            yield [(found.features, f1(found.sememes, sense) ** _SHARPNESS) for found in candidates]


def _commonest(deriver: Deriver, dictionaries: Dictionaries) -> Iterator[list[tuple[Features, float]]]:
    for word, half in (line.split("\t") for line in _COMMONEST.read_text("utf-8").splitlines()[1:]):
        listed = deriver.senses(word, dictionaries.sememes_of(word))
        yield [
            (dict(found.features), any(name.endswith(f"|{half}") for name in found.sense.sememes)) for found in listed
        ]


def _weights(choices: Iterator[list[tuple[Features, float]]]) -> Features:
    """Multinomial logistic regression. Each choice lists its options, and how much of the answer each is."""
    rows = [(number, features, worth) for number, options in enumerate(choices) for features, worth in options]
    names = sorted({name for _, features, _ in rows for name in features})
    values = np.array([[features.get(name, 0) for name in names] for _, features, _ in rows], float)
    choice, answer = np.array([row[0] for row in rows]), np.array([row[2] for row in rows], float)
    answer /= np.bincount(choice, answer)[choice] + 1e-3

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(values @ weights)
        chances = odds / np.bincount(choice, odds)[choice]
        errors = chances * np.bincount(choice, answer)[choice] - answer
        return weights @ weights - answer @ np.log(chances), 2 * weights + errors @ values

    fitted = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(names, fitted, strict=True)}


def _line(title: str, examples: Sequence[_Example], weights: Features) -> Line:
    """Each true sense is set against the listed one that is nearest to it."""
    pairs: list[tuple[float, Choice]] = []
    for merged, readings, candidates, senses in examples:
        if listed := choose(candidates, readings, merged, weights):
            pairs += [max(((f1(c.sememes, sense), c) for c in listed), key=lambda pair: pair[0]) for sense in senses]
    measured = [found for found, _ in pairs]
    print(f"{title}: {len(pairs)} senses, F1 {fmean(measured):.3f}, exact {measured.count(1) / len(pairs):.3f}")
    return Line(*(round(term, 2) for term in linear_regression([choice.expected_f1 for _, choice in pairs], measured)))


if __name__ == "__main__":
    fitted = msgspec.json.format(msgspec.json.encode(fit(Path(sys.argv[1]))))
    WEIGHTS_FILE.write_bytes(fitted + b"\n")
