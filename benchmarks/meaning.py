"""The accuracy of similarity and of `find`, on the benchmark in ../shared/bench. Weights were set on odd lines only."""

import csv
from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from benchmarks.timing import CHECKOUT
from benchmarks.workload import Workload
from sfcw import Lookup, Predictor
from sfcw.evaluation.metrics import spearman
from sfcw.evaluation.pairs import Pair, compared, read_pairs
from sfcw.lookup.catalogue import Catalogue
from sfcw.lookup.description import MIXES, Description, Mix
from sfcw.lookup.finder import Finder
from sfcw.lookup.likeness import Clues, Likeness
from sfcw.lookup.subject import read_subject

BENCH = CHECKOUT.parent / "shared" / "bench"
RATED = {"en": ["simlex999"], "zh": ["cos960", "wordsim297"]}
PARTS = {"all": slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}
_FACTORS, _FIRST_STEP, _CLEAR_GAIN, _LAST_RANK = (2 / 3, 3 / 2), 0.2, 0.05, 100


def pairs(_: Workload) -> None:
    lookup = Lookup(starter_fallback=False)
    for lang, names in RATED.items():
        tables = {name: read_pairs(str(BENCH / f"pairs-{name}.tsv"), {}, lookup.predictor.options) for name in names}
        for name, rated in tables.items():
            for measure in ("meaning", "sememes"):
                found = [similarity or 0 for _, (similarity, _) in compared(rated, lookup, name, measure=measure)]
                scores = [pair.score for pair in rated]
                figures = (f"{part} {spearman(found[at], scores[at]).value:.1f}" for part, at in PARTS.items())
                print(f"{name}, by {measure}: {', '.join(figures)}")
        print(f"{lang}, fitted on the odd lines: {_fit(lookup, lang, [rated[::2] for rated in tables.values()])}")


def _fit(lookup: Lookup, lang: str, tables: Sequence[Sequence[Pair]]) -> Clues:
    """Least squares, in which each table counts the same. The weights that are above 0 add up to 1."""
    likeness = Likeness(Catalogue(lookup.predictor.knowledge.lexicon(lang), lookup.predictor))
    centred = []
    for rated in tables:
        profiles = (
            [likeness.profile(read_subject(word, lookup.predictor, "meaning")) for word in pair[:2]] for pair in rated
        )
        found = zip((likeness.clues(*both) for both in profiles), rated, strict=True)
        rows = np.array([[*clues, pair.score] for clues, pair in found if clues])
        rows[:, -1] /= rows[:, -1].std()
        centred.append((rows - rows.mean(axis=0)) / len(rows) ** 0.5)
    rows = np.concatenate(centred)
    weights = np.linalg.lstsq(rows[:, :-1], rows[:, -1])[0]
    return Clues(*(weights / weights[weights > 0].sum()).round(2).tolist())


def descriptions(_: Workload, lookup: Lookup | None = None) -> None:
    """The settings file may choose an LLM, or other vectors."""
    lookup = lookup or Lookup(starter_fallback=False)
    rows = _described()
    words = [[found.word.lower() for found in lookup.find(row["description"])] for row in rows]
    for lang in RATED:
        for part, at in PARTS.items():
            own = [(row, found) for row, found in zip(rows[at], words[at], strict=True) if row["lang"] == lang]
            first, ten = (
                100 * np.mean([not {*row["words"].split(",")}.isdisjoint(found[:top]) for row, found in own])
                for top in (1, 10)
            )
            print(f"{lang}, {part} lines ({len(own)}): first {first:.0f}%, in the first ten {ten:.0f}%")


def mixes(_: Workload) -> None:
    """Fits `MIXES` on the odd lines, from where they stand. With so few rows, only a clear gain moves a weight."""
    predictor = Predictor(starter_fallback=False)
    for lang, mix in MIXES.items():
        catalogue = Catalogue(predictor.knowledge.lexicon(lang), predictor)
        rows = [row for row in _described()[PARTS["odd"]] if row["lang"] == lang]
        loss = cache(partial(_mean_log_rank, rows, catalogue))
        while loss(best := min(_steps(mix), key=loss)) < loss(mix) - _CLEAR_GAIN:
            mix = best
        print(f"{lang}, fitted on the odd lines: {mix}")


def _steps(mix: Mix) -> list[Mix]:
    return [
        mix._replace(**{name: round(weight * factor, 3) if weight else _FIRST_STEP})
        for name, weight in mix._asdict().items()
        for factor in _FACTORS
    ]


def _mean_log_rank(rows: Sequence[dict[str, str]], catalogue: Catalogue, mix: Mix) -> float:
    def rank(row: dict[str, str]) -> int:
        hits = Finder(catalogue, None).ranked(Description(row["description"], catalogue, mix), 1)[:_LAST_RANK]
        return next((n for n, hit in enumerate(hits, 1) if hit.word.lower() in row["words"].split(",")), _LAST_RANK)

    return float(np.log([rank(row) for row in rows]).mean())


def _described() -> list[dict[str, str]]:
    with (BENCH / "descriptions.tsv").open(encoding="utf-8") as text:
        return list(csv.DictReader(text, delimiter="\t", quoting=csv.QUOTE_NONE))
