"""Fits each of fusion's models on what the one before it answers, then calibrates the last on held-out examples."""

import logging
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np
from scipy.optimize import isotonic_regression

from sfcw.errors import InputError
from sfcw.evaluation.files import field_rows
from sfcw.evaluation.metrics import f1
from sfcw.fitting.examples import MAX_EXAMPLES, Example, Examples
from sfcw.languages import Lang
from sfcw.predictor import Predictor
from sfcw.scorers.fusion.candidates import Candidate
from sfcw.scorers.fusion.inquiry import Inquiry, Model, grow, weigh_company, weigh_roots, weigh_sememes
from sfcw.scorers.fusion.weights import Curve, Step, Weights, as_model, compact, curve_name
from sfcw.sememes import Tree
from sfcw.vectors.base import Floats, thread_count

MIN_SENSES = 100

_log = logging.getLogger(__name__)
_HELD_OUT_PERCENT = 8
_EXAMPLES_A_POINT, _MOST_POINTS = 80, 12
_BLOCK = 2048


class _Size(NamedTuple):
    rounds: int
    leaves: int
    rate: float


_SIZES: dict[Step, _Size] = {
    "sememe": _Size(300, 79, 0.065),
    "company": _Size(150, 47, 0.07),
    "root": _Size(300, 47, 0.05),
    "branch": _Size(200, 47, 0.08),
    "tree": _Size(120, 31, 0.07),
    "set": _Size(120, 31, 0.07),
}


def fit(predictor: Predictor, *, fields: Path | None = None, max_examples: int | None = None) -> Weights:
    """Weights for the predictor's knowledge bases. `fields` is a table of senses with an LLM's fields."""
    lang = predictor.options.lang or _main_language(predictor)
    lexicon = predictor.knowledge.lexicon(lang)
    if len(lexicon) < MIN_SENSES:
        raise InputError(
            f"fitting needs {MIN_SENSES} senses, not {len(lexicon)}; the packaged weights serve any lexicon"
        )
    source = Examples(predictor, lang, max(max_examples or MAX_EXAMPLES, MIN_SENSES))
    examples = list(source.from_rows(field_rows(str(fields)))) if fields else []
    if fields and not examples:
        raise InputError(f"no row of {fields.name} has an answer, in a `kdml` column or in the knowledge base")
    examples += source.from_lexicon()
    trainer = Trainer(examples, has_trees=lexicon.has_trees)
    trainer.fit_all()
    return Weights(lang=lang, fitted_on=lexicon.names, models=trainer.models, curves=trainer.curves)


class Trainer:
    def __init__(self, examples: Sequence[Example], *, has_trees: bool) -> None:
        self._examples, self._has_trees = examples, has_trees
        self._inquiries = [example.inquiry for example in examples]
        self._is_held_out = [zlib.crc32(example.group.encode()) % 100 < _HELD_OUT_PERCENT for example in examples]
        self.models: dict[Step, str] = {}
        self.curves: dict[str, Curve] = {}

    def fit_all(self) -> None:
        self._in_blocks(weigh_sememes, self._fit("sememe", map(_sememe_lesson, self._examples)))
        if self._has_trees:
            self._in_blocks(weigh_roots, self._fit("root", map(_root_lesson, self._examples)))
            self._in_blocks(grow, self._fit("branch", map(_branch_lesson, self._examples)))
        else:
            self._in_blocks(weigh_company, self._fit("company", map(_company_lesson, self._examples)))
        self._fit_ranker("tree" if self._has_trees else "set")

    def _fit_ranker(self, step: Step) -> None:
        found = [example.inquiry.candidates() for example in self._examples]
        lessons = [
            (features, [_quality(candidate, example.answer, step) for candidate in candidates])
            for example, (candidates, features) in zip(self._examples, found, strict=True)
        ]
        scores = self._fit(step, lessons)([features for _, features in found])
        outcomes: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for example, (candidates, _), own, is_held_out in zip(
            self._examples, found, scores, self._is_held_out, strict=True
        ):
            if is_held_out:
                dossier = example.inquiry.dossier
                outcome = (float(own.max()), f1(candidates[int(own.argmax())].sememes, example.answer.sememes))
                outcomes[step].append(outcome)
                outcomes[curve_name(step, dossier.kind, dossier.has_vector)].append(outcome)
        for name, pairs in sorted(outcomes.items()):
            _log.info(
                "Held-out set F1, %s: %.1f on %d", name, 100 * np.mean([set_f1 for _, set_f1 in pairs]), len(pairs)
            )
        enough = {name: pairs for name, pairs in outcomes.items() if len(pairs) >= 4 * _EXAMPLES_A_POINT}
        self.curves = {name: _curve(pairs) for name, pairs in ({step: outcomes[step]} | enough).items()}

    def _fit(self, step: Step, lessons: Iterable[tuple[Floats, Sequence[float]]]) -> Model:
        _log.info("Fitting the %s model", step)
        kept = [lesson for lesson, is_held_out in zip(lessons, self._is_held_out, strict=True) if not is_held_out]
        labels = np.array([label for _, own in kept for label in own], np.float32)
        rounds, leaves, rate = _SIZES[step]
        settings = {
            "objective": "cross_entropy" if step in ("tree", "set") else "binary",
            "learning_rate": rate,
            "num_leaves": leaves,
            "min_data_in_leaf": 100,
            "lambda_l2": 20,
            "feature_fraction": 0.4,
            "max_bin": 63,
            "deterministic": True,
            "force_row_wise": True,
            "num_threads": thread_count(),
            "verbosity": -1,
        }
        data = lightgbm.Dataset(np.concatenate([features for features, _ in kept]), labels)
        # A small lexicon teaches little, and more rounds would only memorise it.
        booster = lightgbm.train(settings, data, min(rounds, 40 + len(kept) // 100))
        self.models[step] = compact(booster.model_to_string())
        return as_model(self.models[step], hasty=self._has_trees)

    def _in_blocks(self, step: Callable[[Sequence[Inquiry], Model], None], model: Model) -> None:
        for start in range(0, len(self._inquiries), _BLOCK):
            step(self._inquiries[start : start + _BLOCK], model)


def _sememe_lesson(example: Example) -> tuple[Floats, Sequence[float]]:
    answer = example.answer.sememes
    return example.inquiry.features, [name in answer for name in example.inquiry.names]


def _company_lesson(example: Example) -> tuple[Floats, Sequence[float]]:
    places, features = example.inquiry.company()
    labels = _sememe_lesson(example)[1]
    return features, [labels[place] for place in places]


def _root_lesson(example: Example) -> tuple[Floats, Sequence[float]]:
    names, features = example.inquiry.roots()
    return features, [name == example.answer.root for name in names]


def _branch_lesson(example: Example) -> tuple[Floats, Sequence[float]]:
    answer = dict.fromkeys(example.answer.paths)
    paths, features = example.inquiry.branches().under(list(answer))
    return features, [path in answer for path in paths]


def _quality(candidate: Candidate, answer: Tree, step: Step) -> float:
    """Mostly Strict F1. The sememes' F1 counts too, because the score also becomes the confidence."""
    set_f1 = f1(candidate.sememes, answer.sememes)
    return set_f1 if step == "set" else 0.7 * f1(candidate.paths, answer.paths) + 0.3 * set_f1


def _curve(outcomes: Sequence[tuple[float, float]]) -> Curve:
    count = min(len(outcomes) // _EXAMPLES_A_POINT, _MOST_POINTS)
    points = [part.mean(axis=0) for part in np.array_split(np.array(sorted(outcomes)), count)] if count else []
    scores, f1s = np.array([(0, 0), *points, (1, 1)]).T
    return Curve(scores.round(4).tolist(), isotonic_regression(f1s).x.round(4).tolist())


def _main_language(predictor: Predictor) -> Lang:
    if not predictor.options.kb:
        return "en"
    return "zh" if len(predictor.knowledge.lexicon("zh")) > len(predictor.knowledge.lexicon("en")) else "en"
