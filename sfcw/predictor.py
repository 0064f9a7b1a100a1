"""The one entry to prediction, for Python, the command line and the service alike."""

import copy
import gc
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import msgspec
from msgspec.structs import replace

from sfcw.errors import RowError, UsageError
from sfcw.fields import Case
from sfcw.fields.source import NamedBackend
from sfcw.languages import Lang, language
from sfcw.lexicon import KnowledgeBases
from sfcw.llm.usage import Usage
from sfcw.pipeline.answers import Unreviewed, after_review, held_to
from sfcw.pipeline.choose import choose
from sfcw.pipeline.resolve import Item, Resolver, WordOrRow, may_name_babelnet
from sfcw.pipeline.score import score
from sfcw.pipeline.second_process import helped
from sfcw.pipeline.toolkit import Toolkit
from sfcw.prediction import Prediction
from sfcw.scorers import ScorerContext
from sfcw.senses.sense import Sense
from sfcw.settings import registry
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

T = TypeVar("T")

_BATCH = 2048
# These change how a run goes, not what it answers.
_WITHOUT_EFFECT = ("concurrency", "timeout", "retries", "max_calls", "offline", "starter_fallback", "prompts_out")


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
            if waiting := [row for row, item in enumerate(items) if self.may_wait([item])]:
                gathered = dict(zip(waiting, self.prefetch([items[n] for n in waiting], explain=explain), strict=True))
                items = [gathered.get(row, item) for row, item in enumerate(items)]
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
            explain = self.options.explain if explain is None else explain
            items = self._by_language(items, lambda cases, own: Gatherer(provider, own).gather(cases, explain=explain))
        if self.options.review:
            return [replace(c, to_review=True) if isinstance(c, Case) and c.is_open else c for c in items]
        return items

    def score(self, items: Iterable[Item], *, explain: bool | None = None) -> list[Prediction]:
        """Answers rows, or what `prefetch` made of them, and asks no provider."""
        explain = self.options.explain if explain is None else explain
        read = self._read(items)
        due = self._choose(read if explain else self._recall(read))
        scored = iter(score([item for item in due if isinstance(item, Case)], cache(self.toolkit), explain=explain))
        answers = [next(scored) if isinstance(item, Case) else item for item in due]
        for lang, places in ({} if explain else _unchosen(read)).items():
            new = {place: case.row for place, case in places.items() if isinstance(due[place], Case)}
            self.toolkit(lang).memory.keep_answers(list(new.values()), [answers[place] for place in new])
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
        """Fetches, indexes and loads now all that this language needs. Without `contexts`, not what sentences do."""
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
        settings = {name: value for name, value in options.items() if name not in _WITHOUT_EFFECT}
        named = (options[name] for name in ("thesaurus", "notes", "vectors", "weights", "prompt", "replay"))
        files = [file_digest(file) for name in named if name and (file := Path(name).expanduser()).is_file()]
        files += [file_stamp(file) for name in self.options.dictionary if (file := Path(name).expanduser()).is_file()]
        return digest(settings, files, self.knowledge.version, self._providers.llms, __version__)

    def toolkit(self, lang: str) -> Toolkit:
        """That of the lexicon which answers this language. It is made anew once the user's own senses change."""
        with helped("senses", language(lang).hownet, self.options):
            lexicon = self.knowledge.lexicon(language(lang).hownet)
        found = self._toolkits.get(lexicon.lang)
        if found is None or found.lexicon is not lexicon:
            is_replacement = found is not None
            found = self._toolkits[lexicon.lang] = Toolkit(lexicon, self.knowledge, self.thesauri, self.options)
            if is_replacement:
                gc.collect()  # The old one is a cycle that holds a model, and the collector rarely runs by itself.
        return found

    pipeline = toolkit
    """The name under which plug-ins know it."""

    def _read(self, items: Iterable[Item]) -> list[Case | Prediction]:
        self.knowledge.refresh()
        resolver = Resolver(cache(self.toolkit), self.options.lang, lambda row: self._providers.babelnet.describe(row))
        return [item if isinstance(item, Case | Prediction) else resolver.resolve(item) for item in items]

    def _recall(self, items: Sequence[Case | Prediction]) -> list[Case | Prediction]:
        found = list(items)
        for lang, cases in _unchosen(items).items():
            answers = self.toolkit(lang).memory.answers([case.row for case in cases.values()])
            for place, answer in zip(cases, answers, strict=True):
                found[place] = answer or found[place]
        return found

    def _choose(self, items: Sequence[Case | Prediction]) -> list[Case | Prediction]:
        chosen = list(items)
        for lang, cases in _unchosen(items).items():
            for place, case in zip(cases, choose(list(cases.values()), self.toolkit(lang)), strict=True):
                chosen[place] = case
        return chosen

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
                results[row] = held_to(self.options.min_confidence, after_review(own[row].prediction, reviewed))
        return results

    def _reviewer(self, context: ScorerContext) -> "Reviewer":
        from sfcw.pipeline.review import Reviewer

        return Reviewer(self._providers.reviewer(), context)

    def _by_language(
        self, items: Sequence[Case | Prediction], stage: Callable[[list[Case], Toolkit], list[T]]
    ) -> list[T | Prediction]:
        """Takes each language's cases through a stage together, and keeps the rows in order."""
        cases: dict[str, list[Case]] = {}
        for item in items:
            if isinstance(item, Case):
                cases.setdefault(item.query.lang, []).append(item)
        done = {lang: iter(stage(own, self.toolkit(lang))) for lang, own in cases.items()}
        return [next(done[item.query.lang]) if isinstance(item, Case) else item for item in items]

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
        defaults = Options()
        if self.options.scorer != defaults.scorer:
            registry.require("scorers", self.options.scorer)
        if self.options.fallback not in (defaults.fallback, "none"):
            registry.require("scorers", self.options.fallback)
        for name in self.options.parameters:
            if not any(
                name.startswith(f"{owner}.") for group in registry.GROUPS for owner in registry.installed(group)
            ):
                raise UsageError(f"unknown parameter {name!r}; name it after its scorer, as in sfcw.threshold")


def _unchosen(items: Sequence[Case | Prediction]) -> dict[str, dict[int, Case]]:
    """Each language's cases whose sense is still to be chosen, by their places."""
    cases: dict[str, dict[int, Case]] = {}
    for place, item in enumerate(items):
        if isinstance(item, Case) and not item.given:
            cases.setdefault(item.query.lang, {})[place] = item
    return cases
