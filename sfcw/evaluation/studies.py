"""Studies: the same rows under other options, or one run's rows in groups."""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import msgspec

from sfcw.errors import UsageError
from sfcw.evaluation import published
from sfcw.evaluation.answers import Example, Guess
from sfcw.evaluation.metrics import Metric, RowScores, means, score_rows, tree_scores
from sfcw.evaluation.report import ReportTable, Result
from sfcw.evaluation.translations import by_translation, unannotated_estimate
from sfcw.grouping import grouped
from sfcw.languages import parse_pos
from sfcw.predictor import Predictor
from sfcw.resources.progress import progress

_PAPER_KINDS = ("synonym", "character", "taxonomic")
_POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
_DEEPEST, _LARGEST = 5, 8
_log = logging.getLogger(__name__)


class Baseline(NamedTuple):
    """What a study starts from."""

    name: str
    examples: Sequence[Example]
    guesses: Sequence[Guess]
    metric: Metric
    predictor: Predictor

    def scored(self) -> list[RowScores]:
        return score_rows(self.metric, self.guesses, (example.answer for example in self.examples))


class Configuration(msgspec.Struct, frozen=True):
    label: str
    scorer: str
    parameters: dict[str, Any] = {}
    published: dict[str, float] = {}


class Sweep(NamedTuple):
    """Predicts every row again for each variant, with no fallback."""

    title: str
    variants: Callable[[], Iterator[Configuration]]
    published_on: str | None = None
    """The protocol whose figures can stand beside the paper's."""

    def lines(self, run: Baseline) -> Iterator[Result]:
        for variant in progress(list(self.variants()), self.title):
            parameters = {**run.predictor.options.parameters, **variant.parameters}
            predictor = run.predictor.with_options(
                scorer=variant.scorer, fallback="none", parameters=parameters, review=False
            )
            predictions = predictor.predict_many([example.row for example in run.examples])
            pairs = zip(predictions, run.guesses, strict=True)
            if error := next((new.error for new, old in pairs if new.error and not old.error), None):
                _log.warning("%s: rows that failed score zero (%s)", variant.label, error)
            figures = means(run._replace(guesses=list(map(Guess.of, predictions))).scored())
            beside = variant.published if run.name == self.published_on else {}
            yield Result(variant.label, len(predictions), figures, beside)


class Breakdown(NamedTuple):
    """Regroups the rows that have been predicted."""

    title: str
    lines: Callable[[Baseline], Iterator[Result]]
    needs_trees: bool = True


def _thresholds() -> Iterator[Configuration]:
    for threshold, set_f1 in published.SET_F1_BY_THRESHOLD.items():
        yield Configuration(str(threshold), "sfcw", {"sfcw.threshold": threshold}, {"set_f1": set_f1})


def _field_choices() -> Iterator[Configuration]:
    yield Configuration(
        "first that has a word", "sfcw", {"sfcw.fields": ",".join(_PAPER_KINDS), "sfcw.selection": "first"}
    )
    for count in range(1, len(_PAPER_KINDS) + 1):
        for kinds in combinations(_PAPER_KINDS, count):
            yield Configuration(" + ".join(kinds), "sfcw", {"sfcw.fields": ",".join(kinds), "sfcw.selection": "union"})


def _aspsw_family() -> Iterator[Configuration]:
    for method, figures in published.CHINESE.items():
        yield Configuration(method.lower(), method.lower(), published=figures)


def _alphas() -> Iterator[Configuration]:
    for alpha, figure in published.MAP_BY_ALPHA.items():
        yield Configuration(str(alpha), "spsw", {"aspsw.alpha": alpha}, {"map": figure})


def _neighbour_counts() -> Iterator[Configuration]:
    for scorer, figures in published.MAP_BY_K.items():
        for k, figure in figures.items():
            yield Configuration(f"{scorer}, {k}", scorer, {"aspsw.k": k}, {"map": figure})


def _evidence_left_out() -> Iterator[Configuration]:
    from sfcw.scorers.fusion.scorer import OPTIONAL

    yield Configuration("all", "fusion")
    for group in OPTIONAL:
        yield Configuration(f"without {group}", "fusion", {"fusion.without": group})


def _by_pos(run: Baseline) -> Iterator[Result]:
    def name(example: Example) -> str:
        if example.synset and example.synset.startswith("wn:"):
            return _POS_NAMES[example.synset[-1]]
        if "pos" not in example.row:
            return "not given"
        return _POS_NAMES.get(parse_pos(str(example.row["pos"])) or "", "other")

    return _by_label(run, list(map(name, run.examples)), [*_POS_NAMES.values(), "other", "not given"])


def _by_depth(run: Baseline) -> Iterator[Result]:
    return _by_count(run, [example.answer.tree.depth for example in run.examples if example.answer.tree], _DEEPEST)


def _by_size(run: Baseline) -> Iterator[Result]:
    return _by_count(run, [len(example.answer.sememes) or 1 for example in run.examples], _LARGEST)


def _by_translation(run: Baseline) -> Iterator[Result]:
    results = list(by_translation(run.examples, run.scored(), run.predictor))
    yield from results
    if all(example.row.keys() <= {"id", "synset"} for example in run.examples):
        yield from unannotated_estimate(results, run.predictor)


def _first_layers(run: Baseline) -> Iterator[Result]:
    for depth in range(1, _DEEPEST + 1):
        guesses = (guess._replace(answer=guess.answer.cut(depth)) for guess in run.guesses)
        answers = (example.answer.cut(depth) for example in run.examples)
        yield Result(str(depth), len(run.examples), means(score_rows(tree_scores, guesses, answers)))


def _by_count(run: Baseline, counts: Sequence[int], most: int) -> Iterator[Result]:
    labels = [*map(str, range(1, most)), f"{most} or more"]
    return _by_label(run, [labels[min(count, most) - 1] for count in counts], labels)


def _by_label(run: Baseline, label_of_row: Sequence[str], labels: Sequence[str]) -> Iterator[Result]:
    groups = grouped(zip(label_of_row, run.scored(), strict=True))
    return (Result(label, len(groups[label]), means(groups[label])) for label in labels if label in groups)


STUDIES: dict[str, Sweep | Breakdown] = {
    "pos": Breakdown("part of speech", _by_pos, needs_trees=False),
    "depth": Breakdown("depth of the answer", _by_depth),
    "size": Breakdown("sememes in the answer", _by_size, needs_trees=False),
    "layers": Breakdown("layers kept of both trees", _first_layers),
    "translation": Breakdown("a translation that HowNet has", _by_translation, needs_trees=False),
    "threshold": Sweep("sfcw's threshold", _thresholds, published_on="paper"),
    "fields": Sweep("sfcw's fields", _field_choices),
    "family": Sweep("the ASPSW family", _aspsw_family, published_on="zh"),
    "alpha": Sweep("spsw's alpha", _alphas, published_on="zh"),
    "k": Sweep("nearest words, K", _neighbour_counts, published_on="zh"),
    "evidence": Sweep("fusion's evidence", _evidence_left_out),
}


def check_possible(names: Sequence[str], *, has_trees: bool, has_predictor: bool) -> None:
    for name in names:
        study = STUDIES[name]
        if isinstance(study, Sweep) and not has_predictor:
            raise UsageError(f"--study {name} predicts the rows again, so it cannot go with --predictions")
        if isinstance(study, Breakdown) and study.needs_trees and not has_trees:
            raise UsageError(f"--study {name} needs trees, and these rows are not scored as trees")


def study(name: str, run: Baseline) -> ReportTable:
    return ReportTable(STUDIES[name].title, list(STUDIES[name].lines(run)))
