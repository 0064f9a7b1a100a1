"""The one entry to prediction, for Python, the command line and the service alike."""

import copy
import gc
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec
from msgspec.structs import replace

from sfcw.errors import RowError, UsageError
from sfcw.fields import Case
from sfcw.fields.source import NamedBackend
from sfcw.languages import Lang, language
from sfcw.lexicon import KnowledgeBases
from sfcw.llm.usage import Usage
from sfcw.pipeline.answers import Unreviewed, after_review, with_min_confidence
from sfcw.pipeline.choose import choose
from sfcw.pipeline.resolve import Item, Resolver, WordOrRow, may_name_babelnet
from sfcw.pipeline.score import score
from sfcw.pipeline.second_process import with_second_process
from sfcw.pipeline.toolkit import Toolkit
from sfcw.prediction import Prediction
from sfcw.scorers import ScorerContext
from sfcw.senses.sense import Sense
from sfcw.settings import registry
from sfcw.settings.groups import LARGE_FILE_OPTIONS, RUN_OPTIONS
from sfcw.settings.options import Options
from sfcw.storage.index import digest, file_digest, file_stamp
from sfcw.thesauri import Thesauri
from sfcw.thesauri.foreign import Synset
from sfcw.version import __version__

if TYPE_CHECKING:
    from sfcw.backends.chat import LlmBackend
    from sfcw.pipeline.providers import Providers
    from sfcw.pipeline.review import Reviewer

__all__ = ["Item", "Predictor", "WordOrRow"]

_Stage = Callable[[list[Case], Toolkit], Sequence[Case | Prediction]]
_CasesByLanguage = dict[str, dict[int, Case]]
"""Each language's cases, by their places in a batch."""

_BATCH = 2048


class Predictor:
    """Predicts sememes. Keywords are those of `Options`, such as `kb`, `backend` and `scorer`.

    Making one reads only the settings, a prompt and a recording: indexes, models and connections wait for the first
    row that needs them.
    """

    def __init__(self, options: Options | None = None, /, **settings: Any) -> None:
        options = options.replace(**settings) if options else Options.load(**settings)
        self.thesauri = Thesauri(options)
        self.knowledge = KnowledgeBases(options, self.thesauri)
        self.usage = Usage()
        """The calls, cache hits and tokens so far, with those of every predictor made by `with_options`."""
        self._configure(options)
        if options.provider or options.review or options.replay or options.dry_run or options.prompts_out:
            # Making the providers checks their settings, and a recording may fill some in.
            self.options = self._providers.options

    @property
    def uses_llm(self) -> bool:
        """Whether a provider was chosen, or has been asked."""
        return bool(self._has_providers and self._providers.llms) or self.options.dry_run or self.usage != Usage()

    def predict(
        self, word: str | Synset, definition: str | None = None, *, explain: bool | None = None, **row: Any
    ) -> Prediction:
        """One word or synset id, with any of a row's other keys, such as `pos`. Bad input raises `RowError`."""
        (result,) = self.predict_many([{"word": word, "definition": definition, **row}], explain=explain)
        if result.lang is None:
            raise RowError(result.error)
        return result

    def predict_many(
        self,
        rows: Iterable[Item],
        *,
        explain: bool | None = None,
        score: Callable[[list[Item]], list[Prediction]] | None = None,
    ) -> list[Prediction]:
        """A prediction for each row, in order. A bad row gets the status `error`, and the others go on.

        `score` runs `Predictor.score` somewhere else, such as in a worker. All the rest is safe from several threads.
        """
        predictions: list[Prediction] = []
        unread = iter(rows)
        while items := list(islice(unread, _BATCH)):
            items = self._prefetch_where_needed(items, explain)
            scored = score(items) if score else self.score(items, explain=explain)
            predictions += self._review(items, scored) if self.options.review else scored
        return predictions

    def may_wait(self, rows: Iterable[Item]) -> bool:
        """Whether these rows may need a network. If not, `score` alone does all that `predict_many` would."""
        return bool(self.options.provider or self.options.review) or any(map(may_name_babelnet, rows))

    def rank_senses(self, rows: Iterable[WordOrRow]) -> list[Sequence[Sense]]:
        """Each row's senses, the likeliest first, with nothing predicted. A bad row has none."""
        return [case.senses if isinstance(case, Case) else () for case in self._choose(self._read(rows))]

    def prefetch(self, rows: Iterable[Item], *, explain: bool | None = None) -> list[Case | Prediction]:
        """Resolves the rows and makes every call for their fields. Only a bad row becomes a prediction."""
        items = self._choose(self._read(rows))
        if name := self.options.provider:
            from sfcw.pipeline.gather import Gatherer

            provider = NamedBackend(name, self._providers.backend(name))
            explains = self.options.explain if explain is None else explain

            def gather(cases: list[Case], toolkit: Toolkit) -> list[Case]:
                return Gatherer(provider, toolkit).gather(cases, explain=explains)

            items = self._run(gather, _by_language(items), items)
        if self.options.review:
            return [replace(c, to_review=True) if isinstance(c, Case) and c.is_open else c for c in items]
        return items

    def score(self, items: Iterable[Item], *, explain: bool | None = None) -> list[Prediction]:
        """Answers rows, or what `prefetch` made of them, and asks no provider."""
        explain = self.options.explain if explain is None else explain
        read = self._read(items)
        if explain:
            return self._score(self._choose(read), explain=True)
        recalled = self._recall(read)
        answers = self._score(self._choose(recalled), explain=False)
        for lang, cases in _by_language(recalled, unchosen_only=True).items():
            rows = [case.row for case in cases.values()]
            self.toolkit(lang).memory.keep_answers(rows, [answers[place] for place in cases])
        return answers

    def recall(self, rows: Sequence[Item]) -> list[Prediction] | None:
        """What `predict_many` gives, if this machine has answered all of these rows before."""
        if self.options.explain or self.may_wait(rows):
            return None
        found = self._recall(self._read(rows))
        answers = [item for item in found if isinstance(item, Prediction)]
        return answers if len(answers) == len(found) else None

    def llm(self) -> "LlmBackend":
        """The chat model that `backend` names, for a task of its own."""
        return self._providers.llm(self.options.backend, "this needs an LLM; name one with --backend")

    def stop(self) -> None:
        """Ends the calls of every thread: drops those that are queued, and waits for those that have been sent."""
        if self._has_providers:
            self._providers.broker.stop()

    def prepare(self, lang: str = "en", *, contexts: bool = True) -> None:
        """Fetches, indexes and loads all that a language needs. `contexts` adds what rows with sentences need."""
        self.toolkit(lang).prepare(lang, contexts=contexts)
        if language(lang).dictionaries and self.options.backend != "none" and self.toolkit(lang).other_lexicon:
            other = language(lang).other  # whose scorer reads the dictionaries' glosses
            self.toolkit(other).prepare(other, contexts=False)

    def with_options(self, **changes: Any) -> Self:
        """A predictor with another scorer, backend or parameters, which shares this one's open knowledge bases."""
        other, options = copy.copy(self), self.options.replace(**changes)
        if {"kb", "lexicon", "thesaurus", "backend", "lang"} & changes.keys():
            other.thesauri = Thesauri(options)
        if {"kb", "lexicon", "thesaurus"} & changes.keys():
            other.knowledge = KnowledgeBases(options, other.thesauri)
        other._configure(options)
        other._providers = type(self._providers)(options, other.thesauri, self.usage, self._providers)
        other.options = other._providers.options
        return other

    def fingerprint(self) -> str:
        """Changes with anything that could change an answer: a setting, a file that one names, or sfcw's version."""
        options = msgspec.structs.asdict(self.options)
        settings = {name: value for name, value in options.items() if name not in RUN_OPTIONS}
        small = self.options.file_names(but=("kb", "lexicon", *LARGE_FILE_OPTIONS))  # The knowledge has a version.
        large = self.options.file_names(of=LARGE_FILE_OPTIONS)
        files = [file_digest(file) for name in small if (file := Path(name).expanduser()).is_file()]
        files += [file_stamp(file) for name in large if (file := Path(name).expanduser()).is_file()]
        llms = self._providers.llms if self._has_providers else []
        return digest(settings, files, self.knowledge.version, llms, __version__)

    def toolkit(self, lang: str) -> Toolkit:
        """The toolkit of the lexicon that answers this language. It is remade when the user's own senses change."""
        hownet = language(lang).hownet
        if hownet not in self._toolkits:
            with with_second_process(hownet, self.options, "senses", "scorer"):
                self.knowledge.lexicon(hownet)
        lexicon = self.knowledge.lexicon(hownet)
        found = self._toolkits.get(lexicon.lang)
        if found is None or found.lexicon is not lexicon:
            is_replacement = found is not None
            found = self._toolkits[lexicon.lang] = Toolkit(lexicon, self.knowledge, self.thesauri, self.options)
            if is_replacement:
                gc.collect()  # The old one is a cycle that holds a model, and the collector rarely runs by itself.
        return found

    pipeline = toolkit
    """An earlier name of `toolkit`, which plug-ins may use."""

    def _read(self, items: Iterable[Item]) -> list[Case | Prediction]:
        self.knowledge.refresh()
        resolver = Resolver(cache(self.toolkit), self.options.lang, lambda row: self._providers.babelnet.describe(row))
        return [item if isinstance(item, Case | Prediction) else resolver.resolve(item) for item in items]

    def _prefetch_where_needed(self, items: list[Item], explain: bool | None) -> list[Item]:
        waiting = {place: item for place, item in enumerate(items) if self.may_wait([item])}
        if not waiting:
            return items
        gathered = dict(zip(waiting, self.prefetch(waiting.values(), explain=explain), strict=True))
        return [gathered.get(place, item) for place, item in enumerate(items)]

    def _recall(self, items: Sequence[Case | Prediction]) -> list[Case | Prediction]:
        return self._run(_answered_from_memory, _by_language(items, unchosen_only=True), items)

    def _choose(self, items: Sequence[Case | Prediction]) -> list[Case | Prediction]:
        return self._run(choose, _by_language(items, unchosen_only=True), items)

    def _score(self, items: Sequence[Case | Prediction], *, explain: bool) -> list[Prediction]:
        cases = [item for item in items if isinstance(item, Case)]
        scored = iter(score(cases, cache(self.toolkit), explain=explain))
        return [next(scored) if isinstance(item, Case) else item for item in items]

    def _review(self, items: Sequence[Item], scored: Sequence[Prediction]) -> list[Prediction]:
        from sfcw.pipeline.review import Draft

        drafts: dict[Toolkit, dict[int, Draft]] = {}
        for row, (case, prediction) in enumerate(zip(items, scored, strict=True)):
            if isinstance(case, Case) and isinstance(prediction, Unreviewed):
                draft = Draft(prediction.plain(), case, prediction.neighbours)
                drafts.setdefault(self.toolkit(case.query.lang), {})[row] = draft
        results = list(scored)
        for toolkit, own in drafts.items():
            reviewer = toolkit.context.shared(self._reviewer)
            for row, reviewed in zip(own, reviewer.review(list(own.values())), strict=True):
                results[row] = with_min_confidence(
                    self.options.min_confidence, after_review(own[row].prediction, reviewed)
                )
        return results

    def _reviewer(self, context: ScorerContext) -> "Reviewer":
        from sfcw.pipeline.review import Reviewer

        return Reviewer(self._providers.reviewer(), context)

    def _run(self, stage: _Stage, due: _CasesByLanguage, items: Sequence[Case | Prediction]) -> list[Case | Prediction]:
        """The items, with each case that is `due` replaced by what the stage made of it."""
        results = list(items)
        for lang, cases in due.items():
            for place, result in zip(cases, stage(list(cases.values()), self.toolkit(lang)), strict=True):
                results[place] = result
        return results

    @cached_property
    def _providers(self) -> "Providers":
        from sfcw.pipeline.providers import Providers

        return Providers(self.options, self.thesauri, self.usage)

    @property
    def _has_providers(self) -> bool:
        return "_providers" in vars(self)

    def _configure(self, options: Options) -> None:
        self.options = options
        self._toolkits: dict[Lang, Toolkit] = {}
        for name in (options.scorer,) if options.fallback == "none" else (options.scorer, options.fallback):
            if ("scorers", name) not in registry.DEFAULTS:
                registry.require("scorers", name)
        for name in self.options.parameters:
            if not any(
                name.startswith(f"{owner}.") for group in registry.GROUPS for owner in registry.installed(group)
            ):
                raise UsageError(f"unknown parameter {name!r}; name it after its scorer, as in sfcw.threshold")


def _by_language(items: Sequence[Case | Prediction], *, unchosen_only: bool = False) -> _CasesByLanguage:
    cases: _CasesByLanguage = {}
    for place, item in enumerate(items):
        if isinstance(item, Case) and not (unchosen_only and item.given):
            cases.setdefault(item.query.lang, {})[place] = item
    return cases


def _answered_from_memory(cases: list[Case], toolkit: Toolkit) -> list[Case | Prediction]:
    answers = toolkit.memory.answers([case.row for case in cases])
    return [answer or case for case, answer in zip(cases, answers, strict=True)]
