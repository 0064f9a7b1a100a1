"""Fits when a near twin's sememe gives way to its opposite, and the confidence of such answers."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from sfcw.fields import Case
from sfcw.languages import HOWNET, Lang, word_key
from sfcw.lexicon.taxonomy import hownet_opposites
from sfcw.predictor import Predictor
from sfcw.resources.progress import progress
from sfcw.scorers.base import Verdict
from sfcw.scorers.fusion.batch import Batch, FusionData
from sfcw.scorers.fusion.opposites import WEIGHTS_FILE, OppositeWeights, Values, adapt, features_of
from sfcw.scorers.fusion.scorer import Fusion
from sfcw.scorers.fusion.twins import NEGATED, Near, Twin, Twins
from sfcw.scorers.search.comparison import BATCH
from sfcw.sememes.sets import f1
from sfcw.training.fusion.queries import lexicon_queries, own_entries
from sfcw.training.logistic import logistic

_SENSES = 40_000


class _Example(NamedTuple):
    gold: set[str]
    verdict: Verdict
    """The networks' answer."""
    twin: Twin
    apart: Values
    backs_answer: bool
    """Whether the answer has the twin's sememes. Other twins are used too, or reversals would be too rare to fit."""


def write_weights(predictor: Predictor) -> None:
    """Both languages share the weights, since HowNet's Chinese senses have no definitions to compare."""
    weights = _fitted([example for lang in HOWNET for example in _examples(predictor, lang)])
    WEIGHTS_FILE.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")


def _fitted(examples: Sequence[_Example]) -> OppositeWeights:
    doubts = [
        (each, doubt, features_of(doubt, each.twin, each.apart)) for each in examples for doubt in each.twin.doubts
    ]
    reversal = logistic(
        (features, doubt.opposite in each.gold)
        for each, doubt, features in doubts
        if doubt.opposite and (doubt.sememe in each.gold) != (doubt.opposite in each.gold)
    )
    loss = logistic(
        (features, doubt.sememe not in each.gold)
        for each, doubt, features in doubts
        if each.backs_answer
        and each.twin.is_contrary
        and doubt.sememe in each.verdict.sememes
        and NEGATED not in each.gold
    )
    weights = OppositeWeights(reversal, loss, {})
    adapted = [
        (each.gold, *adapt(each.verdict, each.twin, each.apart, weights)) for each in examples if each.backs_answer
    ]
    confidence = logistic((features, f1(gold, each.sememes)) for gold, each, features in adapted)
    return replace(weights, confidence=confidence)


def _examples(predictor: Predictor, lang: Lang) -> Iterator[_Example]:
    """The lexicon's own senses, each asked as a new word that no thesaurus has."""
    context = predictor.with_options(backend="none").toolkit(lang).context
    data, scorer = FusionData.of(context, context.other_lexicon), Fusion(context)
    twins, queries, polar = Twins(data), list(lexicon_queries(data)), set(hownet_opposites())
    queries = Random(0).sample(queries, min(len(queries), _SENSES))
    for start in progress(range(0, len(queries), BATCH), "Finding near twins"):
        asked, answers = zip(*queries[start : start + BATCH], strict=True)
        hidden = (frozenset(own_entries(context.lexicon, query)) for query in asked)
        cases = [Case(replace(q, synset=None), word_key(q.word), own) for q, own in zip(asked, hidden, strict=True)]
        batch = Batch(data, cases)
        verdicts = scorer.by_networks(batch, explain=False)
        found = []
        for case, near, verdict, answer in zip(cases, Near.of(batch), verdicts, answers, strict=True):
            own = twins.find(case, near, verdict.sememes) if verdict else None
            if verdict and (twin := own or twins.find(case, near, polar)):
                found.append((case, _Example(set(answer.sememes), verdict, twin, {}, own is not None)))
        opinions = scorer.apart([(case, example.twin) for case, example in found])
        yield from (example._replace(apart=apart) for (_, example), apart in zip(found, opinions, strict=True))
