"""From a knowledge base to weights."""

from collections.abc import Iterable

from sfcw.errors import InputError
from sfcw.languages import HOWNET, Lang, language
from sfcw.predictor import Predictor
from sfcw.scorers.fusion.batch import FusionData
from sfcw.scorers.fusion.weights import Weights, packaged_weights
from sfcw.tables import Row
from sfcw.training.fusion.examples import ExampleMaker
from sfcw.training.fusion.queries import lexicon_queries, row_queries
from sfcw.training.fusion.trainer import FusionTrainer

MIN_SENSES = 100
EXAMPLES = 100_000
"""Past this, more senses make no more examples, so that fitting takes minutes whatever the lexicon."""

_EXAMPLES_A_SENSE = 3
_FEWEST_FROM_SCRATCH = 30_000
"""Fewer examples would teach a network less than the packaged one knows, so they only tune that."""


def fit(predictor: Predictor, rows: Iterable[Row] | None, limit: int | None) -> Weights:
    """`rows` are senses as users or LLMs really wrote them."""
    backend = "none" if predictor.options.backend == "none" else None
    local = predictor.with_options(backend=backend, reviewer=None, review=False)
    context = local.with_options(vectors="none").toolkit(_language(predictor)).context
    lexicon = context.lexicon
    if len(lexicon) < MIN_SENSES:
        raise InputError(
            f"fitting needs {MIN_SENSES} senses, not {len(lexicon)}; the packaged weights serve any lexicon"
        )
    data = FusionData.of(context, context.other_lexicon)
    given = list(row_queries(data, rows or ()))
    if rows is not None and not given:
        raise InputError("no row of --fields has an answer, in a `kdml` column or in the knowledge base")
    limit = max(min(limit or EXAMPLES, _EXAMPLES_A_SENSE * len(lexicon)), MIN_SENSES)
    packaged = packaged_weights(lexicon.lang).networks if limit < _FEWEST_FROM_SCRATCH else None
    trainer = FusionTrainer(packaged)
    trainer.fit(ExampleMaker(local, context, list(lexicon_queries(data)), given, limit).examples)
    # A lexicon of sets teaches nothing about branches.
    trainer.networks.setdefault("branch", packaged_weights(lexicon.lang).networks["branch"])
    return Weights(lexicon.lang, lexicon.names, trainer.networks)


def _language(predictor: Predictor) -> Lang:
    """That of `--lang`, or else the one in which `--kb` has most senses."""
    if predictor.options.lang or not predictor.options.kb:
        return language(predictor.options.lang or "en").hownet
    return max(HOWNET, key=lambda each: len(predictor.knowledge.lexicon(each)))
