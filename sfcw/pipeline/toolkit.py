"""What the stages use for one of HowNet's languages."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from sfcw.errors import DataError
from sfcw.fields import Case, FieldKind, FieldSource, Query
from sfcw.fields.source import NamedBackend
from sfcw.fields.thesaurus import ThesaurusBackend
from sfcw.languages import HOWNET
from sfcw.lexicon import KnowledgeBases, Lexicon
from sfcw.pipeline.memory import Memory
from sfcw.pipeline.second_process import with_second_process
from sfcw.resources import Resources, catalogue
from sfcw.resources.progress import expecting
from sfcw.scorers import Scorer, ScorerContext
from sfcw.scorers.centre import CentreFinder
from sfcw.senses.inventory import Inventory
from sfcw.senses.ranker import Ranker
from sfcw.settings import registry
from sfcw.settings.groups import DEFAULT_SCORER
from sfcw.settings.options import THESAURI, Options
from sfcw.thesauri import Thesauri


class Toolkit:
    """Everything slow is opened on first use, so that looking up a known word needs only its senses."""

    def __init__(self, lexicon: Lexicon, knowledge: KnowledgeBases, thesauri: Thesauri, options: Options) -> None:
        self.lexicon, self.knowledge, self.thesauri, self.options = lexicon, knowledge, thesauri, options
        self.ranker = Ranker(Inventory(lexicon, knowledge, thesauri, options))
        self.memory = Memory(lexicon, knowledge, thesauri.resources, options)
        self._language = HOWNET[lexicon.lang]
        self._scorers: dict[str, Scorer] = {}
        self._resources = Resources(thesauri.resources)
        if len(lexicon):
            # A scorer checks its parameters when it is made, and a known word would not make it.
            for owner in dict.fromkeys(name.partition(".")[0] for name in options.parameters):
                if owner in registry.installed("scorers"):
                    self.scorer(owner)

    def over(self, lexicon: Lexicon, other_lexicon: Lexicon | None = None) -> "Toolkit":
        """The same settings and backends, with other lexicons."""
        other = Toolkit(lexicon, self.knowledge, self.thesauri, self.options)
        other.other_lexicon = other_lexicon
        other.memory.uses_disk = False
        return other

    def prepare(self, lang: str, *, contexts: bool) -> None:
        """Fetches, indexes and loads all that a row of this language can need."""
        with expecting(catalogue.SCORER), expecting(catalogue.TOPICS if contexts else catalogue.NOTES):
            if len(self.lexicon):
                for name in {self.options.scorer, self.options.fallback} - {"none"}:
                    self.scorer(name)
            _ = self.warnings
            self.ranker.prepare(lang, contexts=contexts)

    def expect(self, cases: Sequence[Case]) -> None:
        """Begins to load the default model if these cases will need it, so that it loads while the scorer does."""
        # The vectors of listed senses come with the package.
        is_needed = self._language.has_default_model and not all(case.is_listed for case in cases)
        if self.options.has_default_scoring and is_needed and DEFAULT_SCORER not in self._scorers:
            from sfcw.vectors import DEFAULT_MODEL
            from sfcw.vectors.onnx import OnnxVectors

            with suppress(DataError):  # The scorer fetches a missing model, or goes on without it.
                OnnxVectors(DEFAULT_MODEL, offline=True).start_loading()

    def scorer(self, name: str) -> Scorer:
        if name not in self._scorers:
            with expecting(catalogue.SCORER), with_second_process(self.lexicon.lang, self.options, "scorer"):
                scorer: Scorer = registry.load("scorers", name)(self.context)
                getattr(scorer, "prepare", lambda: None)()
            self._scorers[name] = scorer
        return self._scorers[name]

    @cached_property
    def context(self) -> ScorerContext:
        senses_of = self.ranker.inventory.annotated
        fields = FieldSource(self.lexicon, senses_of, lambda: self.other_lexicon, self._backend_for, self.options.parts)
        thesaurus = self.thesauri.of(self.lexicon.lang) if self.thesaurus else None
        return ScorerContext(self.lexicon, fields, self.options, self.thesauri, thesaurus)

    @cached_property
    def other_lexicon(self) -> Lexicon | None:
        # Only a scorer that reads it is the worse for its absence, so for any other the warning is kept apart.
        resources = self._resources if self.options.scorer_is_bilingual else Resources(self._resources)
        return self.ranker.inventory.lexicon_of(self._language.other, resources)

    @cached_property
    def other_centres(self) -> CentreFinder | None:
        return CentreFinder(self.other_lexicon, self.options) if self.other_lexicon else None

    @cached_property
    def warnings(self) -> list[str]:
        """The missing resources that every scored row has to do without."""
        # They are all opened now, so that a row's warnings do not depend on what earlier rows needed.
        _ = self.thesaurus
        if self.options.scorer_is_bilingual:
            _ = self.other_lexicon, self._dictionaries
        return [*sorted(self._resources.warnings), *filter(None, [self.knowledge.shortfall(self.lexicon.lang)])]

    @cached_property
    def thesaurus(self) -> NamedBackend | None:
        if self.options.backend == "none":
            return None
        name = self.thesauri.backend_of(self.lexicon.lang)
        resource, is_named = self.thesauri.resource_of(name), self.options.backend in THESAURI
        return self._resources.optional(
            resource, lambda: NamedBackend(name, ThesaurusBackend(getattr(self.thesauri, name))), is_named=is_named
        )

    def _backend_for(self, kind: FieldKind) -> NamedBackend | None:
        found = self._dictionaries if kind == "translation" else self.thesaurus
        return found if found and kind in found.backend.kinds else None

    @cached_property
    def _dictionaries(self) -> NamedBackend | None:
        if self.options.backend == "none" or not self.other_lexicon:
            return None
        sources = self._resources.optional(catalogue.TRANSLATIONS, lambda: self.thesauri.bilingual)
        return sources and NamedBackend("dictionaries", _Translator(self.thesauri))


class _Translator(NamedTuple):
    thesauri: Thesauri
    kinds: tuple[FieldKind, ...] = ("translation",)

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> list[list[str]]:
        translate = self.thesauri.translations
        return [translate(query.word, query.lang, query.pos, query.synset, query.definition) for query in queries]
