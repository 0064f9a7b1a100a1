"""Has the ranker weigh the senses of a section's words."""

from collections.abc import Sequence

from sfcw.predictor import Predictor
from sfcw.text.uses import Use


def rank_section(predictor: Predictor, sentences: Sequence[Sequence[Use]]) -> list[list[Use]]:
    """The uses of each sentence, with their senses."""
    rows = [use.row for uses in sentences for use in uses]
    values = ({"word": row.word, "lang": row.lang, "pos": row.pos, "context": row.context} for row in rows)
    senses = iter(predictor.rank_senses(values))
    return [[use.with_senses(next(senses)) for use in uses] for uses in sentences]
