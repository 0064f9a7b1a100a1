"""Rewrites weights.json: `python -m sfcw.senses.chinese.fitting.weights SENSES.tsv`.

The table has the columns `split`, `sense` (an id of WrdInv.txt) and `sememes`. Its `test` rows are never read.
"""

import csv
import random
import sys
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, get_args

import msgspec
import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from sfcw.lexicon import KnowledgeBases, Lexicon
from sfcw.sememes.sets import f1
from sfcw.senses.chinese.candidates import Candidate
from sfcw.senses.chinese.choice import choose
from sfcw.senses.chinese.derivation import Deriver
from sfcw.senses.chinese.inventory import Inventory
from sfcw.senses.chinese.model import DATA, WEIGHTS_FILE, Chooser, Features, Model
from sfcw.senses.chinese.readings import Dictionaries, Kind, Reading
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
    is_complete: bool


def default_dictionaries() -> tuple[Lexicon, Dictionaries]:
    options = Options(starter_fallback=False)
    thesauri = Thesauri(options)
    knowledge = KnowledgeBases(options, thesauri)
    return knowledge.lexicon("zh"), Dictionaries(knowledge.lexicon("zh"), knowledge.lexicon("en"), thesauri)


def fit(table: Path) -> Model:
    lexicon, dictionaries = default_dictionaries()
    deriver, senses = Deriver(lexicon, dictionaries, Model(), {}), _read_senses(table, dictionaries)

    def example(words: Sequence[str], kinds: Container[Kind], *, is_known: bool) -> _Example:
        annotated = frozenset[str]().union(*map(dictionaries.sememes_of, words))
        merged = annotated if is_known else frozenset()
        readings = [reading for word in words for reading in dictionaries.readings(word) if reading.kind in kinds]
        true = [sense for word in words for sense in senses[word]]
        return _Example(merged, readings, deriver.candidates(merged, readings), true, not annotated.difference(*true))

    # All of these words have Chinese definitions, which most others lack, and `--backend none` reads no dictionary.
    every, undefined = get_args(Kind), {*get_args(Kind)} - {"definition"}
    words, blends = [[word] for word in senses], list(_blends(senses))
    groups = [(words, every), (words + blends, undefined), (words[::2] + blends[::2], ())]
    known = [example(own, kinds, is_known=True) for group, kinds in groups for own in group]
    groups = [(words[::2], every), (words[1::2] + blends, undefined)]
    lacking = [example(own, kinds, is_known=False) for group, kinds in groups for own in group]
    inventory = Inventory(lexicon)
    model = Model(_chooser("parts", known, inventory), _chooser("borrowed", lacking, inventory))
    return replace(model, order=_weights(_commonest(Deriver(lexicon, dictionaries, model, {}), dictionaries)))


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
    for _, _, candidates, senses, _ in examples:
        for sense in senses if candidates else ():
            yield [(found.features, f1(found.sememes, sense) ** _SHARPNESS) for found in candidates]


def _commonest(deriver: Deriver, dictionaries: Dictionaries) -> Iterator[list[tuple[Features, float]]]:
    for word, half in (line.split("\t") for line in _COMMONEST.read_text("utf-8").splitlines()[1:]):
        listed = deriver.senses(word, dictionaries.sememes_of(word))
        yield [(found.features, any(name.endswith(f"|{half}") for name in found.sense.sememes)) for found in listed]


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

    return _named(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x)


def _chooser(title: str, examples: Sequence[_Example], inventory: Inventory) -> Chooser:
    """Where the table lacks some of a word's senses, confidence is fitted to the nearest listed ones only."""
    odds, judged, recalled = _weights(_choices(examples)), [], []
    for merged, readings, candidates, senses, is_complete in examples:
        if listed := choose(candidates, readings, merged, odds, inventory):
            nearest = [max(((f1(c.sememes, sense), c.signs) for c in listed), key=itemgetter(0)) for sense in senses]
            every = [(max(f1(choice.sememes, sense) for sense in senses), choice.signs) for choice in listed]
            judged += every if is_complete else nearest
            recalled += [found for found, _ in nearest]
    names, measured = list(judged[0][1]), np.array([found for found, _ in judged])
    signs = np.array([[own[name] for name in names] for _, own in judged], float)
    fitted = np.linalg.lstsq(signs, measured)[0]
    tenths = np.array_split((signs @ fitted - measured)[np.argsort(signs @ fitted)], 10)
    print(
        f"{title}: true senses are listed with an F1 of {fmean(recalled):.3f}, and listed ones true with "
        f"{measured.mean():.3f}; calibration error {fmean(abs(tenth.mean()) for tenth in tenths):.3f}"
    )
    return Chooser(odds, _named(names, fitted))


def _named(names: Sequence[str], weights: np.ndarray) -> Features:
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


if __name__ == "__main__":
    fitted = msgspec.json.format(msgspec.json.encode(fit(Path(sys.argv[1]))))
    WEIGHTS_FILE.write_bytes(fitted + b"\n")
