"""Runs a protocol, or a user's own answers, from rows to a report."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from sfcw.errors import BackendError, InputError, UsageError
from sfcw.evaluation.annotations import Example, Guess
from sfcw.evaluation.asking import ask_for_fields, provider_failure
from sfcw.evaluation.files import FieldTable, read_gold, read_guesses, with_fields
from sfcw.evaluation.metrics import Metric, Scored, confidence_figures, gains, means, set_scores, tree_scores
from sfcw.evaluation.protocols import PROTOCOLS
from sfcw.evaluation.report import Report, Review, spelt_option
from sfcw.evaluation.splits import Split, Splits
from sfcw.evaluation.studies import Run, check_possible, study
from sfcw.fields import Query
from sfcw.languages import word_key
from sfcw.prediction import Prediction
from sfcw.predictor import Predictor
from sfcw.settings.options import THESAURI_OR_NONE, Options
from sfcw.storage.progress import progress

_ALWAYS_STATED = ("kb", "scorer", "fallback")
_STATED_IF_SET = (
    *("backend", "model", "thesaurus", "vectors", "weights", "prompt", "parameters"),
    *("lang", "ignore_known", "top", "depth", "min_confidence"),
)
_FILE_OPTIONS = ("thesaurus", "weights", "prompt")
_PAPER_LEAKS = (
    "This protocol leaks: a synonym from the same synset carries the very answer. It says nothing about new words."
)


class Outcome(NamedTuple):
    report: Report
    rows: list[Scored]


@dataclass
class Evaluator:
    predictor: Predictor
    """It has the user's options. Every run's predictor is made from it, and shares its limit on calls."""
    explicit: Collection[str] = ()
    """The options that were given for this run, and so override a protocol's. The settings file does not."""
    limit: int | None = None
    fields: FieldTable | None = None
    predictions: str | None = None
    studies: Sequence[str] = ()
    splits: Splits = field(init=False)

    def __post_init__(self) -> None:
        self.splits = Splits(offline=self.predictor.options.offline)

    def check(self, name: str) -> None:
        """Refuses a protocol that cannot be run as asked, before anything is fetched."""
        protocol = PROTOCOLS[name]
        if protocol.takes_fields and not self.fields and (self.predictions or not self._named_llm):
            raise UsageError(
                f"the {name} protocol needs an LLM's fields; pass --fields FILE, a table of synset, synonyms and "
                "hypernyms" + ("" if self.predictions else ", or an LLM as --backend")
            )
        check_possible(self.studies, has_trees=protocol.lang == "en", has_predictor=not self.predictions)

    def protocol(self, name: str, split: Split) -> Outcome | None:
        """None for a dry run, which has no figures."""
        self.check(name)
        protocol = PROTOCOLS[name]
        report = Report(name=name, split=split, published=protocol.published)
        examples = self._chosen(protocol.examples(self.splits, split), self.fields if protocol.takes_fields else None)
        if protocol.leaks:
            report.leaks, report.notes = True, [_PAPER_LEAKS]
        if self.predictions:
            return self._score_file(report, examples, self.predictions)

        asks = protocol.takes_fields and not self.fields
        settled = self._settle_options(report, asks=asks)
        # The user's LLM can give the fields, or review, without being the backend under which rows are scored.
        with_llm = self.predictor.with_options(**{key: value for key, value in settled.items() if key != "backend"})
        predictor = with_llm.with_options(backend=settled["backend"], review=False)
        if report.overridden:
            stated = _stated(predictor, also=report.overridden)
            changes = " ".join(spelt_option(option, stated[option]) for option in report.overridden)
            report.notes.append(f"Not the {name} protocol as defined: it is overridden by {changes}.")
        if asks:
            examples = _ask(report, examples, with_llm)
        if not protocol.leaks:
            _check_for_leaks(report, examples, predictor)
        return self._predict(report, examples, predictor, with_llm)

    def gold(self, file: str, columns: Mapping[str, str] | None = None, *, keep_known: bool = False) -> Outcome | None:
        """Each row's own entry in the knowledge base is hidden from it, unless `keep_known`."""
        report = Report(name=Path(file).name)
        examples = self._chosen(read_gold(file, columns, to_predict=not self.predictions), self.fields)
        has_trees = all(example.answer.tree for example in examples)
        check_possible(self.studies, has_trees=has_trees, has_predictor=not self.predictions)
        if self.predictions:
            return self._score_file(report, examples, self.predictions)

        predictor = self.predictor.with_options(ignore_known=not keep_known)
        if keep_known:
            _check_for_leaks(report, examples, predictor)
        else:
            report.leaks = False
            report.notes.append("Each row's own entry in the knowledge base is hidden from it; --keep-known shows it.")
        return self._predict(report, examples, predictor, predictor)

    @property
    def _named_llm(self) -> bool:
        is_named = "backend" in self.explicit or "replay" in self.explicit
        return is_named and self.predictor.options.backend not in (None, *THESAURI_OR_NONE)

    def _chosen(self, examples: list[Example], fields: FieldTable | None) -> list[Example]:
        if fields and not (examples := with_fields(examples, fields)):
            raise InputError("--fields has fields for none of these rows; check its ids, and --split")
        return examples[: self.limit]

    def _settle_options(self, report: Report, *, asks: bool) -> dict[str, Any]:
        """The options that the protocol fixes, under those that the user gave. Records which these changed."""
        protocol = PROTOCOLS[report.name]
        fixed: dict[str, Any] = {"kb": (), **protocol.options}
        given = {name: getattr(self.predictor.options, name) for name in fixed if name in self.explicit}
        thesaurus = "wordnet" if protocol.lang == "en" else "cilin"
        if asks or (fixed["backend"] is None and given.get("backend") == thesaurus):
            given.pop("backend", None)
        report.overridden = [name for name, value in given.items() if value != fixed[name]]
        settled = fixed | given
        return settled | {"kb": settled["kb"] or self.splits.training_file(protocol.lang)}

    def _predict(
        self, report: Report, examples: list[Example], predictor: Predictor, reviewer: Predictor
    ) -> Outcome | None:
        before = predictor.predict_many(progress([example.row for example in examples], report.name), review=False)
        after = reviewer.review(before)
        if predictor.options.dry_run:
            return None
        report.options = _stated(predictor)
        failures = (provider_failure(prediction.warnings) for prediction in after if not prediction.error)
        report.note_failures("Rows scored without a call that failed", list(filter(None, failures)))
        run = _run(report, examples, list(map(Guess.of, after)), predictor)
        if (options := reviewer.options).review:
            report.notes.append(f"Reviewed by {options.reviewer or options.backend}, below {options.review_below}.")
            report.review = _review(run, before, after)
        return self._finish(report, run)

    def _score_file(self, report: Report, examples: list[Example], file: str) -> Outcome:
        report.notes.append(f"The predictions are those in {Path(file).name}, whatever options made them.")
        return self._finish(report, _run(report, examples, read_guesses(file, examples), None))

    def _finish(self, report: Report, run: Run) -> Outcome:
        rows = run.scored()
        report.rows, report.figures = len(rows), means(rows) | confidence_figures(rows)
        report.note_failures("Rows that failed, and score zero", [guess.error for guess in run.guesses if guess.error])
        check_possible(self.studies, has_trees=run.metric is tree_scores, has_predictor=bool(run.predictor))
        report.studies = {name: study(name, run) for name in self.studies}
        return Outcome(report, rows)


def _ask(report: Report, examples: list[Example], llm: Predictor) -> list[Example]:
    answered, failures = ask_for_fields(examples, llm)
    if not answered and not llm.options.dry_run:
        raise BackendError(f"{llm.options.backend} gave fields for no row: {failures[0]}")
    report.notes.append(f"The fields are from {llm.options.backend}.")
    report.note_failures("Rows left out because a call failed", failures)
    return answered


def _run(report: Report, examples: list[Example], guesses: list[Guess], predictor: Predictor | None) -> Run:
    trees = sum(bool(example.answer.tree) for example in examples)
    answered = [guess.annotation for guess in guesses if guess.annotation.sememes]
    metric: Metric = set_scores
    if 0 < trees < len(examples):
        report.notes.append(f"Scored as sets, since only {trees:,} of the answers are trees.")
    elif trees and answered and not any(annotation.tree for annotation in answered):
        report.notes.append("Scored as sets, since no prediction has a tree.")
    elif trees:
        metric = tree_scores
    return Run(report.name, examples, guesses, metric, predictor)


def _review(run: Run, before: Sequence[Prediction], after: Sequence[Prediction]) -> Review:
    unreviewed = run._replace(guesses=list(map(Guess.of, before))).scored()
    # A tree that was sent comes back reviewed, or else with a warning or an error.
    sent = 100 * sum(bool(old.kdml) and new != old for old, new in zip(before, after, strict=True)) / len(after)
    return Review(round(sent, 3), means(unreviewed), gains(unreviewed, run.scored()))


def _check_for_leaks(report: Report, examples: Sequence[Example], predictor: Predictor) -> None:
    def has_own_entry(example: Example) -> bool:
        query = Query.from_row(example.row, predictor.options.lang)
        lexicon = predictor.knowledge.lexicon(query.lang)
        if own_id := example.synset or query.babelnet:
            return own_id in lexicon.by_id
        return bool(lexicon.senses_of(word_key(query.word), query.pos))

    found = 0 if predictor.options.ignore_known else sum(map(has_own_entry, examples))
    report.leaks = bool(found)
    if found:
        report.notes.append(f"Answers may leak: the knowledge base has an entry for {found:,} of these rows.")


def _stated(predictor: Predictor, also: Sequence[str] = ()) -> dict[str, Any]:
    """The options that can change a figure. Files go by their names, and no address is repeated."""
    values, defaults = msgspec.structs.asdict(predictor.options), Options()
    changed = (name for name in _STATED_IF_SET if values[name] != getattr(defaults, name))
    stated = {name: values[name] for name in (*_ALWAYS_STATED, *changed, *also)}
    stated |= {name: Path(stated[name]).name for name in _FILE_OPTIONS if stated.get(name)}
    stated["kb"] = [Path(name).name for name in stated["kb"]]
    return stated
