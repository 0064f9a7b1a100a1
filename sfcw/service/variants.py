"""The scorers and backends that the operator enabled, each ready as a predictor."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Annotated, NamedTuple, get_args

from msgspec import Meta

from sfcw.errors import UsageError
from sfcw.languages import Lang, language
from sfcw.lexicon import Lexicon
from sfcw.lookup import Lookup
from sfcw.predictor import Predictor
from sfcw.service.completion import Completer, Kind
from sfcw.service.messages import Parameters
from sfcw.settings.options import THESAURI_OR_NONE
from sfcw.text.tagger import Tagger, llm_for_texts

THESAURUS = "thesaurus"
"""Names the default backend: WordNet for English, and Cilin for Chinese."""


class BackendChoice(Parameters, frozen=True):
    backend: Annotated[str, Meta(description="One of the backends that the operator enabled.")] = ""


class VariantChoice(BackendChoice, frozen=True):
    scorer: Annotated[str, Meta(description="One of the scorers that the operator enabled.")] = ""
    explain: Annotated[bool | None, Meta(description="Whether to fill `explanation`.")] = None


class Variant(NamedTuple):
    predictor: Predictor
    explain: bool

    @property
    def asks_provider(self) -> bool:
        return self.predictor.may_wait(())


class Variants:
    """The first scorer and the first backend are the predictor's own, and serve a request that names none."""

    def __init__(
        self, predictor: Predictor, scorers: Iterable[str] | None, backends: Iterable[str], *, send_text: bool = False
    ) -> None:
        self.predictor, options = predictor, predictor.options
        self.text_llm = llm_for_texts(predictor) if send_text else None
        """The LLM that a request may have its text sent to."""
        if scorers is None:
            scorers = [name for name in ("sfcw", options.fallback) if name != "none"]
        self.scorers = list(dict.fromkeys([options.scorer, *scorers]))
        self.backends = list(dict.fromkeys([options.backend or THESAURUS, *backends]))
        if (options.model or options.base_url) and not options.main_llm and sum(map(_is_provider, self.backends)) > 1:
            raise UsageError("--model and --base-url are for one LLM; name it with --backend")
        self._languages: Sequence[str] = [options.lang] if options.lang else get_args(Lang)
        self._predictors = {
            (scorer, backend): self._prepare(backend, scorer=scorer)
            for scorer, backend in product(self.scorers, self.backends)
        }
        self._for_fields = {
            name: self._prepare(name, scorer="sfcw", fallback="none", ignore_known=True, review=False)
            for name in self.backends
        }
        # These run whole on the scorer's thread, where nothing may wait for another machine.
        own_backend = None if _is_provider(self.backends[0]) else options.backend
        self.lookup = Lookup(predictor, backend=own_backend, review=False, offline=True)
        for lang in self._languages:
            self.lookup.prepare(lang)
        self.tagger = Tagger(self.lookup.predictor)
        self._completers: dict[Lang, Completer] = {}

    @property
    def providers(self) -> list[str]:
        """The backends with which a prediction may cost money."""
        return [name for name in self.backends if self.chosen(VariantChoice(backend=name)).asks_provider]

    def lexicons(self) -> list[Lexicon]:
        """The lexicons of the languages that were loaded, as they now stand."""
        self.predictor.knowledge.refresh()
        return [self.predictor.knowledge.lexicon(language(code).hownet) for code in self._languages]

    def chosen(self, choice: VariantChoice) -> Variant:
        scorer = _enabled(choice.scorer, self.scorers, "scorer")
        backend = _enabled(choice.backend, self.backends, "backend")
        explain = self.predictor.options.explain if choice.explain is None else choice.explain
        return Variant(self._predictors[scorer, backend], explain)

    def for_fields(self, choice: BackendChoice) -> Variant:
        """Gathers fields even for a known word."""
        return Variant(self._for_fields[_enabled(choice.backend, self.backends, "backend")], explain=True)

    def completer(self, kind: Kind, lang: Lang) -> Completer:
        """The completer for this language, or for the other if this has no examples: a role's examples need trees."""
        able = [lexicon for lexicon in self.lexicons() if len(lexicon) and (kind == "sememe" or lexicon.has_trees)]
        lexicon = min(able or self.lexicons(), key=lambda lexicon: lexicon.lang != lang)
        if lexicon.lang not in self._completers:
            self._completers[lexicon.lang] = Completer(lexicon)
        return self._completers[lexicon.lang]

    def _prepare(self, backend: str, **changes: object) -> Predictor:
        if not (_is_provider(backend) or self.predictor.options.reviewer):
            changes["review"] = False
        predictor = self.predictor.with_options(backend=None if backend == THESAURUS else backend, **changes)
        for lang in self._languages:
            predictor.prepare(lang)
        return predictor


def _is_provider(backend: str) -> bool:
    return backend not in (THESAURUS, *THESAURI_OR_NONE)


def _enabled(name: str, enabled: Sequence[str], kind: str) -> str:
    if name and name not in enabled:
        raise UsageError(f"that {kind} is not enabled here; choose from {', '.join(enabled)}")
    return name or enabled[0]
