"""What the stages use for one of HowNet's languages."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from sfcw.errors import DataError
from sfcw.fields import Backend, FieldKind, FieldSource, Query
from sfcw.fields.source import NamedBackend
from sfcw.languages import HOWNET
from sfcw.lexicon import KnowledgeBases, Lexicon
from sfcw.prediction import Notice
from sfcw.scorers import Scorer, ScorerContext
from sfcw.scorers.centre import CentreFinder
from sfcw.senses import finder_for
from sfcw.senses.base import SenseFinder
from sfcw.settings import registry
from sfcw.settings.options import THESAURI, Options
from sfcw.thesauri import Thesauri

if TYPE_CHECKING:
    from sfcw.pipeline.review import Reviewer

T = TypeVar("T")
_BILINGUAL_SCORER = "fusion"
_SLOW_TO_INDEX = 20_000
_log = logging.getLogger(__name__)


class Pipeline:
    """Everything slow is opened on first use, so that looking up a known word needs only its senses."""

    def __init__(
        self,
        lexicon: Lexicon,
        knowledge: KnowledgeBases,
        thesauri: Thesauri,
        options: Options,
        backend_named: Callable[[str], Backend],
    ) -> None:
        self.lexicon, self.knowledge, self.thesauri, self.options = lexicon, knowledge, thesauri, options
        self._backend_named, self._language = backend_named, HOWNET[lexicon.lang]
        self._scorers: dict[str, Scorer] = {}
        self._finders: dict[str, SenseFinder] = {}
        self.reviewer: Reviewer | None = None
        self._missing: set[str] = set()
        if len(lexicon):
            # A scorer checks its parameters when it is made, and a known word would not make it.
            for owner in dict.fromkeys(name.partition(".")[0] for name in options.parameters):
                if owner in registry.installed("scorers"):
                    self.scorer(owner)

    def over(self, lexicon: Lexicon, other_lexicon: Lexicon | None = None) -> "Pipeline":
        """The same settings and backends, with other lexicons."""
        other = Pipeline(lexicon, self.knowledge, self.thesauri, self.options, self._backend_named)
        other._other_lexicon = other_lexicon
        return other

    def finder(self, lang: str) -> SenseFinder:
        if lang not in self._finders:
            self._finders[lang] = finder_for(lang, self.knowledge, self.thesauri, self.options)
        return self._finders[lang]

    def scorer(self, name: str) -> Scorer:
        if name not in self._scorers:
            if name == _BILINGUAL_SCORER and self.lexicon.lang == "en" and len(self.lexicon) > _SLOW_TO_INDEX:
                from sfcw.pipeline.ahead import start_chinese_side

                start_chinese_side(self.options)
            self._scorers[name] = registry.load("scorers", name)(self.context)
        return self._scorers[name]

    @cached_property
    def context(self) -> ScorerContext:
        fields = FieldSource(self.lexicon, lambda: self._other_lexicon, self._thesaurus_for, self.options.parts)
        thesaurus = self.thesauri.of(self.lexicon.lang) if self.thesaurus else None
        return ScorerContext(self.lexicon, fields, self.options, self.thesauri, thesaurus)

    @cached_property
    def other_centres(self) -> CentreFinder | None:
        return CentreFinder(self._other_lexicon, self.options) if self._other_lexicon else None

    @cached_property
    def notices(self) -> list[Notice]:
        """What every scored row has to do without. It is found by opening it, and not from what earlier rows needed."""
        _ = self.thesaurus
        missing = self._missing.intersection(THESAURI)
        if self.options.scorer == _BILINGUAL_SCORER:
            _ = self._other_lexicon, self._dictionaries
            missing = self._missing
        texts = [f"predicted without {name}, which could not be fetched" for name in sorted(missing)]
        return [Notice(text) for text in (*texts, self.knowledge.shortfall(self.lexicon.lang)) if text]

    @cached_property
    def thesaurus(self) -> NamedBackend | None:
        """One that the user did not name is done without when it cannot be had."""
        name = self.thesauri.backend_of(self.lexicon.lang)
        if self.options.backend in THESAURI:
            return NamedBackend(name, self._backend_named(name))
        if self.options.backend == "none":
            return None
        return self._if_at_hand(name, lambda: NamedBackend(name, self._backend_named(name)))

    def _thesaurus_for(self, kind: FieldKind) -> NamedBackend | None:
        found = self._dictionaries if kind == "translation" else self.thesaurus
        return found if found and kind in found.backend.kinds else None

    @cached_property
    def _other_lexicon(self) -> Lexicon | None:
        other = HOWNET[self._language.other]
        return self._if_at_hand(f"the {other.name} knowledge bases", lambda: self._open_other() or None)

    def _open_other(self) -> Lexicon:
        # The starter lexicon stands in for both languages or for neither.
        return self.knowledge.lexicon(self._language.other, fall_back="starter" in self.lexicon.names)

    @cached_property
    def _dictionaries(self) -> NamedBackend | None:
        if self.options.backend == "none" or not self._other_lexicon:
            return None

        def opened() -> NamedBackend:
            self.thesauri.translations("a", self.lexicon.lang)
            return NamedBackend("dictionaries", _Dictionaries(self.thesauri))

        return self._if_at_hand("the bilingual dictionaries", opened)

    def _if_at_hand(self, name: str, open_it: Callable[[], T]) -> T | None:
        try:
            return open_it()
        except DataError as error:
            self._missing.add(name)
            _log.warning("Going on without %s: %s", name, error)
            return None


class _Dictionaries(NamedTuple):
    thesauri: Thesauri
    kinds: tuple[FieldKind, ...] = ("translation",)

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> list[list[str]]:
        translate = self.thesauri.translations
        return [translate(query.word, query.lang, query.pos, query.synset, query.definition) for query in queries]
