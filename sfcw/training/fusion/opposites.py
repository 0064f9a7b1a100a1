"""Fits when a near twin's sememe gives way to its opposite, and the confidence of such answers."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace

from sfcw.fields import Case
from sfcw.languages import HOWNET, Lang, word_key
from sfcw.lexicon.taxonomy import hownet_opposites
from sfcw.predictor import Predictor
from sfcw.resources.progress import progress
from sfcw.scorers.base import Verdict
from sfcw.scorers.fusion.batch import Batch, FusionData
from sfcw.scorers.fusion.opposites import WEIGHTS_FILE, OppositeWeights, Values, adapt
from sfcw.scorers.fusion.scorer import Fusion
from sfcw.scorers.fusion.twins import Near, Twin, Twins
from sfcw.scorers.search.comparison import BATCH
from sfcw.training.fusion.queries import lexicon_queries, own_senses

_SENSES = 40_000
_NEWTON_STEPS = 20


class _Example(NamedTuple):
    gold: set[str]
    verdict: Verdict
    """The networks' answer."""
    twin: Twin | None
    """That answer's."""
    any_twin: Twin | None
    """One with any sememe that has an opposite. Too few answers have the wrong one of a pair to learn from alone."""


def write_weights(predictor: Predictor) -> None:
    """Both languages share the weights, since HowNet's Chinese senses have no definitions to compare."""
    examples = [example for lang in HOWNET for example in _examples(predictor, lang)]
    reversal = _logistic(
        (doubt.features, doubt.opposite in gold)
        for gold, _, _, twin in examples
        for doubt in (twin.doubts if twin else ())
        if (doubt.sememe in gold) != (doubt.opposite in gold)
    )
    adapted = [(gold, *found) for gold, each, twin, _ in examples if twin and (found := adapt(each, twin, reversal))]
    confidence = _logistic(
        (features, 2 * len(gold.intersection(each.sememes)) / (len(gold) + len(each.sememes)))
        for gold, each, features in adapted
    )
    WEIGHTS_FILE.write_bytes(msgspec.json.format(msgspec.json.encode(OppositeWeights(reversal, confidence))) + b"\n")


def _examples(predictor: Predictor, lang: Lang) -> Iterator[_Example]:
    """The lexicon's own senses, each asked as a new word that no thesaurus has."""
    context = predictor.with_options(backend="none").toolkit(lang).context
    data, scorer = FusionData.of(context, context.other_lexicon), Fusion(context)
    twins, queries, polar = Twins(data), list(lexicon_queries(data)), set(hownet_opposites())
    queries = Random(0).sample(queries, min(len(queries), _SENSES))
    for start in progress(range(0, len(queries), BATCH), "Finding near twins"):
        asked, answers = zip(*queries[start : start + BATCH], strict=True)
        hidden = (frozenset(own_senses(context.lexicon, query)) for query in asked)
        cases = [Case(replace(q, synset=None), word_key(q.word), own) for q, own in zip(asked, hidden, strict=True)]
        verdicts = scorer.by_networks(batch := Batch(data, cases), explain=False)
        for case, near, verdict, answer in zip(cases, Near.of(batch), verdicts, answers, strict=True):
            if verdict:
                found = twins.find(case, near, verdict.sememes), twins.find(case, near, polar)
                yield _Example(set(answer.sememes), verdict, *found)


def _logistic(examples: Iterable[tuple[Values, float]]) -> dict[str, float]:
    """By Newton's method, with a standard normal prior on each weight."""
    features, labels = zip(*examples, strict=True)
    names = list(features[0])
    table, weights = np.array([[each[name] for name in names] for each in features], float), np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-table @ weights))
        curvature = (table.T * chances * (1 - chances)) @ table + np.eye(len(names))
        weights -= np.linalg.solve(curvature, table.T @ (chances - labels) + weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))
