"""Predictors with and without the user's lexicon, for comparing a correction with what sfcw itself answers."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sfcw.settings.options import Options

if TYPE_CHECKING:
    from sfcw.lookup import Lookup
    from sfcw.predictor import Predictor


class Answers:
    """No LLM is asked, and nothing is opened until it is needed."""

    def __init__(self, lexicon: Path, options: Options) -> None:
        self._lexicon = lexicon
        self._options = options.for_scoring().replace(lexicon=None, review=False)

    @cached_property
    def without_own(self) -> "Predictor":
        from sfcw.predictor import Predictor

        return Predictor(self._options)

    @property
    def with_own(self) -> "Predictor":
        return self._with_own if self._lexicon.exists() and self._lexicon.stat().st_size else self.without_own

    def sememes_meant(self, word: str) -> list[str]:
        return [offer.name for offer in self._lookup.offer(word)]

    @cached_property
    def _lookup(self) -> "Lookup":
        from sfcw.lookup import Lookup

        return Lookup(self.without_own)

    @cached_property
    def _with_own(self) -> "Predictor":
        return self.without_own.with_options(lexicon=str(self._lexicon))
