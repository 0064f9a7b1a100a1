"""The one entry to prediction, for Python, the command line and the service alike."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec

import sfcw
from sfcw.backends import ChatBackend
from sfcw.backends.context import BackendContext, is_llm, load_backend
from sfcw.errors import DataError, RowError, UsageError
from sfcw.fields import Backend, Case, Query
from sfcw.fields.query import failed_row
from sfcw.fields.source import PROVIDER_FAILED
from sfcw.languages import Lang
from sfcw.lexicon import KnowledgeBases
from sfcw.llm.broker import Broker
from sfcw.llm.replay import with_recorded_llms
from sfcw.llm.usage import Usage
from sfcw.pipeline import Pipeline
from sfcw.prediction import Prediction
from sfcw.settings import registry
from sfcw.settings.options import THESAURI_OR_NONE, Options
from sfcw.storage.index import digest, file_digest
from sfcw.thesauri import Thesauri

if TYPE_CHECKING:
    from sfcw.backends.babelnet import BabelNet
    from sfcw.pipeline.review import Reviewer

Row = str | Mapping[str, Any]
Prefetched = Case | Prediction

_BATCH = 2048
# These change how a run goes, not what it answers.
_WITHOUT_EFFECT = ("concurrency", "timeout", "retries", "max_calls", "offline", "starter_fallback", "prompts_out")
_NO_REVIEWER = "--review needs an LLM; name one with --reviewer, or with --backend to take the fields from it too"


class Predictor:
    """Predicts sememes. Keywords are those of `Options`, such as `kb`, `backend` and `scorer`.

    Making one reads only the settings, a prompt and a recording: indexes, models and connections wait for the first
    row that needs them.
    """

    def __init__(self, options: Options | None = None, /, **settings: Any) -> None:
        options = options.replace(**settings) if options else Options.load(**settings)
        self.thesauri = Thesauri(options)
        self.knowledge = KnowledgeBases(options, self.thesauri)
        self._broker = Broker(options)
        self._configure(with_recorded_llms(options, lambda: self._broker.recording))

    @property
    def usage(self) -> Usage:
        """The calls, cache hits and tokens so far, with those of every predictor made by `with_options`."""
        return self._broker.usage

    @property
    def uses_llm(self) -> bool:
        """Whether a provider was chosen, or has been asked."""
        chosen = any(isinstance(backend, ChatBackend) for backend in self._backends.values())
        return chosen or self.options.dry_run or self.usage != Usage()

    def predict(
        self, word: str, definition: str | None = None, *, explain: bool | None = None, **row: Any
    ) -> Prediction:
        """One word or synset id, with any of a row's other keys, such as `pos`. Bad input raises `RowError`."""
        case = self._admit({"word": word, "definition": definition, **row})
        return self.predict_many([case], explain=explain)[0]

    def predict_many(
        self, rows: Iterable[Row | Prefetched], *, explain: bool | None = None, review: bool = True
    ) -> list[Prediction]:
        """A prediction for each row, in order. A bad row gets the status `error`, and the others go on."""
        predictions: list[Prediction] = []
        unread = iter(rows)
        while batch := [self._admit_or_fail(row) for row in islice(unread, _BATCH)]:
            answers = {
                lang: iter(
                    self.pipeline(lang).predict(cases, explain=self.options.explain if explain is None else explain)
                )
                for lang, cases in _cases_by_language(batch).items()
            }
            predictions += [next(answers[item.query.lang]) if isinstance(item, Case) else item for item in batch]
        return self.review(predictions) if review else predictions

    def prefetch(self, rows: Iterable[Row]) -> list[Prefetched]:
        """Makes every call for fields that the rows need, without scoring them. Safe to call from several threads.

        `predict_many(prefetched, review=False)` then makes no call, here or in a process with the same options.
        """
        batch = [self._admit_or_fail(row) for row in rows]
        for lang, cases in _cases_by_language(batch).items():
            self.pipeline(lang).gather(cases)
        return batch

    def review(self, predictions: Sequence[Prediction]) -> list[Prediction]:
        """Has the LLM review the uncertain predictions, if the options ask for that. Safe from several threads."""
        if not self.options.review:
            return list(predictions)
        rows: dict[Lang, list[int]] = {}
        for row, prediction in enumerate(predictions):
            if prediction.lang and prediction.status != "known":
                rows.setdefault(prediction.lang, []).append(row)
        reviewed: dict[int, Prediction] = {}
        for lang, numbers in rows.items():
            reviewed |= zip(numbers, self._reviewer(lang).review([predictions[row] for row in numbers]), strict=True)
        return [reviewed.get(row, prediction) for row, prediction in enumerate(predictions)]

    def stop(self) -> None:
        """Ends the calls of every thread: drops those that are queued, and waits for those that have been sent."""
        self._broker.stop()

    def prepare(self, lang: Lang = "en", *, warm: bool = False) -> None:
        """Fetches and embeds now what this language needs. `warm` also scores one word, which loads all the rest."""
        self.pipeline(lang).prepare(warm=warm)

    def with_options(self, **changes: Any) -> Self:
        """A predictor with another scorer, backend or parameters, which shares this one's open knowledge bases."""
        other, options = copy.copy(self), self.options.replace(**changes)
        if {"kb", "thesaurus"} & changes.keys():
            other.thesauri = Thesauri(options)
            other.knowledge = KnowledgeBases(options, other.thesauri)
        if any(getattr(options, name) != getattr(self.options, name) for name in Broker.OPTIONS):
            other._broker = Broker(options, self.usage)
        is_new_replay = options.replay != self.options.replay
        other._configure(with_recorded_llms(options, lambda: other._broker.recording) if is_new_replay else options)
        return other

    def fingerprint(self) -> str:
        """Changes with anything that could change an answer: a setting, a file that one names, or sfcw's version."""
        options = msgspec.structs.asdict(self.options)
        settings = {name: value for name, value in options.items() if name not in _WITHOUT_EFFECT}
        named = (options[name] for name in ("thesaurus", "vectors", "weights", "prompt", "replay"))
        files = [file_digest(file) for name in named if name and (file := Path(name).expanduser()).is_file()]
        versions = [source.version for source in self.knowledge.sources("zh")]
        llms = [backend.identity for backend in self._backends.values() if isinstance(backend, ChatBackend)]
        return digest(settings, files, versions, llms, sfcw.__version__)

    def pipeline(self, lang: Lang) -> Pipeline:
        if lang not in self._pipelines:
            self._pipelines[lang] = Pipeline(
                self.knowledge.lexicon(lang), self.options, self.thesauri, self._backend_named, self.knowledge
            )
        return self._pipelines[lang]

    def _configure(self, options: Options) -> None:
        self.options = options
        self._backends: dict[str, Backend] = {}
        self._pipelines: dict[Lang, Pipeline] = {}
        self._reviewers: dict[Lang, Reviewer] = {}
        self._babelnet: BabelNet | None = None
        self._check_names()
        self._check_llms()

    def _backend_named(self, name: str) -> Backend:
        if name not in self._backends:
            self._backends[name] = load_backend(name, BackendContext(self.options, self.thesauri, self._broker))
        return self._backends[name]

    def _reviewer(self, lang: Lang) -> "Reviewer":
        if lang not in self._reviewers:
            from sfcw.pipeline.review import Reviewer

            llm = self._backend_named(self.options.reviewer or self.options.backend or "")
            if not isinstance(llm, ChatBackend):
                raise UsageError(_NO_REVIEWER)
            self._reviewers[lang] = Reviewer(llm, self.knowledge.lexicon(lang), self.options)
        return self._reviewers[lang]

    def _check_llms(self) -> None:
        """Makes the LLM backends, which build no client yet, so that a wrong name or a missing model is found now."""
        options = self.options
        reviewer = options.reviewer or options.backend or "none"
        if options.review and reviewer in THESAURI_OR_NONE:
            raise UsageError(_NO_REVIEWER)
        if options.prompts_out and not options.dry_run:
            raise UsageError("--prompts-out needs --dry-run")
        for name in (options.backend, reviewer if options.review else None):
            if name and name not in THESAURI_OR_NONE and (is_llm(name) or name not in registry.installed("backends")):
                self._backend_named(name)

    def _check_names(self) -> None:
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

    def _admit_or_fail(self, row: Row | Prefetched) -> Prefetched:
        if isinstance(row, Case | Prediction):
            return row
        values = {"word": row} if isinstance(row, str) else row
        if not isinstance(values, Mapping):
            return Prediction(status="error", error=f"a row is a word or a mapping, not {type(values).__name__}")
        try:
            return self._admit(values)
        except RowError as error:
            failed = failed_row(values, str(error))
            failed.warnings = [str(error)] if str(error).startswith(PROVIDER_FAILED) else []
            return failed

    def _admit(self, row: Mapping[str, Any]) -> Prefetched:
        query = Query.from_row(row, self.options.lang)
        if not query.word:
            query.lang = "en"  # A synset is described by WordNet's lemmas and gloss.
        pipeline = self.pipeline(query.lang)
        if query.synset or query.babelnet:
            self._describe_synset(query, pipeline)
        return pipeline.admit(query)

    def _describe_synset(self, query: Query, pipeline: Pipeline) -> None:
        """Fills in the word, gloss, part of speech and other id of a query that names a synset."""
        lexicon = pipeline.lexicon
        if known := lexicon.by_id.get(query.synset or query.babelnet or ""):
            sense = lexicon.senses[known[0]]
            query.synset, query.babelnet = sense.synset, query.babelnet or sense.babelnet
            query.word, query.pos = query.word or "".join(sense.words[:1]), sense.pos or query.pos
            query.definition = query.definition or sense.definition
            return
        with suppress(DataError):  # Without BabelSememe's ids there is still BabelNet.
            query.synset = query.synset or self.thesauri.wordnet_ids.get(query.babelnet or "")
        if not query.synset:
            if not (query.word and query.definition):
                self._look_up_in_babelnet(query)
            return
        synset = self.thesauri.wordnet.require(query.synset)
        query.synset, query.pos = synset.id, synset.pos
        query.word, query.definition = query.word or synset.lemmas[0], query.definition or synset.gloss

    def _look_up_in_babelnet(self, query: Query) -> None:
        from sfcw.backends.babelnet import BabelNet

        self._babelnet = self._babelnet or BabelNet(self._broker, self.options.timeout)
        self._babelnet.describe(query)


def _cases_by_language(batch: Iterable[Prefetched]) -> dict[Lang, list[Case]]:
    cases: dict[Lang, list[Case]] = {}
    for item in batch:
        if isinstance(item, Case):
            cases.setdefault(item.query.lang, []).append(item)
    return cases
