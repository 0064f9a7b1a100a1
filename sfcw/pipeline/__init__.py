"""One language's way from a query to a prediction."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import get_args

import msgspec

from sfcw.backends.cilin import CilinBackend
from sfcw.backends.wordnet import WordNetBackend
from sfcw.errors import DataError
from sfcw.fields import Backend, Case, FieldKind, FieldSource, Query
from sfcw.fields.source import PROVIDER_FAILED, NamedBackend
from sfcw.languages import word_key
from sfcw.lexicon import KnowledgeBases, Lexicon
from sfcw.prediction import Alternative, Explanation, Prediction, RankedSememe, Status
from sfcw.scorers import Scorer, ScorerContext, Verdict
from sfcw.sememes import parse_kdml
from sfcw.settings import registry
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri

THESAURUS_BACKENDS = ("wordnet", "cilin")

_log = logging.getLogger(__name__)


class Pipeline:
    """Everything slow is opened on first use, so that looking up a known word needs only the lexicon."""

    def __init__(
        self,
        lexicon: Lexicon,
        options: Options,
        thesauri: Thesauri,
        backend_named: Callable[[str], Backend],
        knowledge: KnowledgeBases,
    ) -> None:
        self._knowledge = knowledge
        self.lexicon, self._options, self._backend_named = lexicon, options, backend_named
        self._thesauri = thesauri
        self._scorers: dict[str, Scorer] = {}
        self._notices: list[str] = []

    def over(self, lexicon: Lexicon) -> "Pipeline":
        """The same settings and backends, with another lexicon."""
        return Pipeline(lexicon, self._options, self._thesauri, self._backend_named, self._knowledge)

    def prepare(self, *, warm: bool) -> None:
        if key := next(iter(self.lexicon.by_word), None):
            scorer = self.scorer(self._options.scorer)
            if warm:
                query = Query(word=key, definition=key, lang=self.lexicon.lang)
                scorer.score([Case(query, key, sealed=True)], explain=False)

    def admit(self, query: Query) -> Case | Prediction:
        """The answer for what the lexicon already has, and otherwise a case to be scored."""
        case = Case(query, word_key(query.word))
        if not self._options.ignore_known and query.definition and not (query.synset or query.babelnet):
            return case
        own = self._own_senses(case)
        if self._options.ignore_known:
            case.hidden = frozenset(own)
        return self._known(case, own) if own and not case.hidden else case

    def gather(self, cases: Sequence[Case]) -> None:
        """Does all the asking that scoring will need, so that the cases can be scored in another process."""
        if gather := getattr(self.scorer(self._options.scorer), "gather", None):
            gather(cases)
        if not gather or self._options.explain:
            self._gather_all(cases)
        if self._options.fallback != "none" and self._options.fallback != self._options.scorer:
            self.context.fields.gather(cases, "synonym")
        for case in cases:
            case.sealed = True

    def predict(self, cases: Sequence[Case], *, explain: bool) -> list[Prediction]:
        answers: dict[int, tuple[str, Verdict]] = {}
        for name in dict.fromkeys([self._options.scorer, self._options.fallback]):
            rows = [row for row, case in enumerate(cases) if row not in answers and not case.error]
            if rows and name != "none" and len(self.lexicon):
                verdicts = self.scorer(name).score([cases[row] for row in rows], explain=explain)
                answers |= {row: (name, verdict) for row, verdict in zip(rows, verdicts, strict=True) if verdict}
        predictions = [self._prediction(case, *answers.get(row, (None, None))) for row, case in enumerate(cases)]
        if explain:
            self._gather_all(cases)
            for row, (case, prediction) in enumerate(zip(cases, predictions, strict=True)):
                fields = [case.fields[kind] for kind in get_args(FieldKind) if kind != "translation"]
                prediction.explanation = Explanation(
                    [self.context.centres.explain(field) for field in fields if field.words],
                    list(answers[row][1].evidence) if row in answers else [],
                )
        return predictions

    def scorer(self, name: str) -> Scorer:
        if name not in self._scorers:
            self._scorers[name] = registry.load("scorers", name)(self.context)
        return self._scorers[name]

    @cached_property
    def context(self) -> ScorerContext:
        chosen, thesaurus = self._chosen, self._thesaurus
        filler = None if chosen == thesaurus else thesaurus
        fields = FieldSource(self.lexicon, chosen, filler, self._options.parts, lambda: self._other_lexicon)
        usable = thesaurus.backend if thesaurus else None
        assert usable is None or isinstance(usable, WordNetBackend | CilinBackend)
        return ScorerContext(self.lexicon, fields, self._options, self._thesauri, usable, lambda: self._other_lexicon)

    @cached_property
    def _other_lexicon(self) -> Lexicon | None:
        lang, name = ("zh", "Chinese") if self.lexicon.lang == "en" else ("en", "English")
        try:
            return self._knowledge.lexicon(lang) or None
        except DataError as error:
            self._notices.append(f"predicted without the {name} knowledge bases, which are not downloaded")
            _log.warning("Going on without the %s knowledge bases: %s", name, error)
            return None

    @cached_property
    def _chosen(self) -> NamedBackend | None:
        name = self._options.backend
        if name is None or name == "none" or name in THESAURUS_BACKENDS:
            return self._thesaurus
        return NamedBackend(name, self._backend_named(name))

    @cached_property
    def _thesaurus(self) -> NamedBackend | None:
        """WordNet or Cilin. One that the user did not name is done without when it cannot be had."""
        options = self._options
        if options.backend == "none":
            return None
        if options.backend in THESAURUS_BACKENDS:
            return NamedBackend(options.backend, self._backend_named(options.backend))
        own_thesaurus = options.thesaurus and not options.thesaurus.lower().endswith(("wordnet", ".zip", "cilin"))
        name = "cilin" if self.lexicon.lang == "zh" or own_thesaurus else "wordnet"
        try:
            return NamedBackend(name, self._backend_named(name))
        except DataError as error:
            self._notices.append(f"predicted without {name}, which is not downloaded")
            _log.warning("Going on without %s: %s", name, error)
            return None

    def _gather_all(self, cases: Sequence[Case]) -> None:
        for kind in get_args(FieldKind):
            self.context.fields.gather(cases, kind)

    def _own_senses(self, case: Case) -> Sequence[int]:
        query, by_id = case.query, self.lexicon.by_id
        if query.synset or query.babelnet:
            own = by_id.get(query.synset or "") or by_id.get(query.babelnet or "", ())
            if own or not self._options.ignore_known:
                return own
            # A knowledge base without ids may still have this sense, under its word.
            return [n for n in self.lexicon.senses_of(case.key) if not self.lexicon.senses[n].synset]
        pos = None if self._options.ignore_known else query.pos
        if case.key not in self.lexicon and self._thesaurus and isinstance(self._thesaurus.backend, WordNetBackend):
            base = self._thesaurus.backend.wordnet.base_form(case.key, query.pos)
            if base and base in self.lexicon:
                case.warn(f"read as a form of {base!r}")
                return self.lexicon.senses_of(base, pos)
        return self.lexicon.look_up(query.word, pos)

    def _known(self, case: Case, numbers: Sequence[int]) -> Prediction:
        senses = [self.lexicon.senses[number].as_known() for number in numbers]
        for place, sense in enumerate(senses):
            kdml = sense.kdml or self.lexicon.fitter.fit(dict.fromkeys(sense.sememes, 1.0))
            if kdml and not sense.kdml:
                case.warn("the sememes are annotated; their tree is fitted")
            kdml, sememes = self._cut(kdml, sense.sememes)
            senses[place] = msgspec.structs.replace(sense, kdml=kdml, sememes=sememes)
        first = self.lexicon.senses[numbers[0]]
        result = self._blank(case, "known")
        result.kdml, result.sememes, result.senses = senses[0].kdml, list(senses[0].sememes), senses
        result.ranking = [RankedSememe(sememe, 1.0) for sememe in result.sememes[: self._options.top]]
        result.confidence = 1.0
        result.pos, result.definition = result.pos or first.pos, result.definition or first.definition
        result.synset, result.babelnet = result.synset or first.synset, result.babelnet or first.babelnet
        return result

    def _prediction(self, case: Case, scorer: str | None, verdict: Verdict | None) -> Prediction:
        result = self._blank(case, "abstained")
        result.backend = self._backend_that_answered(case, verdict)
        result.warnings += self._notices
        if verdict is None or case.error:
            failures = (warning for warning in case.warnings if warning.startswith(PROVIDER_FAILED))
            if error := case.error or next(failures, None):
                result.status, result.error = "error", error
            elif not len(self.lexicon):
                result.warnings.append(f"{' and '.join(result.kb)} has no words in this language ({result.lang})")
            return result
        result.scorer, result.confidence = scorer, verdict.confidence
        if verdict.confidence is not None and verdict.confidence < self._options.min_confidence:
            result.warnings.append(f"confidence is below {self._options.min_confidence}")
            return result
        kdml = verdict.kdml or self.lexicon.fitter.fit(dict.fromkeys(verdict.sememes, 1.0))
        result.status = "predicted"
        result.kdml, result.sememes = self._cut(kdml, verdict.sememes)
        result.ranking = list(verdict.ranking[: self._options.top])
        result.central = verdict.central
        result.alternatives = self._alternatives(verdict.alternatives, result.kdml)
        return result

    def _alternatives(self, alternatives: Sequence[Alternative], chosen: str | None) -> list[Alternative]:
        if not self._options.depth:
            return list(alternatives)
        distinct: dict[str, Alternative] = {}
        for alternative in alternatives:
            kdml = str(parse_kdml(alternative.kdml).cut(self._options.depth))
            distinct.setdefault(kdml, Alternative(kdml, alternative.confidence))
        return [alternative for kdml, alternative in distinct.items() if kdml != chosen]

    def _cut(self, kdml: str | None, sememes: Sequence[str]) -> tuple[str | None, list[str]]:
        if not (kdml and self._options.depth):
            return kdml, list(sememes)
        whole = parse_kdml(kdml)
        tree = whole.cut(self._options.depth)
        lost = set(whole.sememes) - set(tree.sememes)
        return str(tree), [sememe for sememe in sememes if sememe not in lost]

    def _backend_that_answered(self, case: Case, verdict: Verdict | None) -> str:
        """The source of the central word if a backend gave it, or else of the first field that a backend gave."""
        central = verdict.central.field if verdict and verdict.central else None
        fields = [field for field in case.fields.values() if field.words and field.backend not in ("local", "input")]
        for field in fields:
            if field.kind == central:
                return field.backend
        return fields[0].backend if fields else self._chosen.name if self._chosen else "none"

    def _blank(self, case: Case, status: Status) -> Prediction:
        query = case.query
        return Prediction(
            id=query.id,
            word=query.word or None,
            definition=query.definition,
            pos=query.pos,
            lang=query.lang,
            synset=query.synset,
            babelnet=query.babelnet,
            extra=query.extra,
            typed=query.typed,
            status=status,
            kb=self.lexicon.names.copy(),
            warnings=case.warnings.copy(),
        )
