"""Runs a protocol, or a user's own answers, from rows to a report."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sfcw.errors import BackendError, InputError, UsageError
from sfcw.evaluation.answers import Example, Guess
from sfcw.evaluation.asking import ask_for_fields
from sfcw.evaluation.files import FIELDS, FieldTable, read_gold, read_guesses, with_fields
from sfcw.evaluation.metrics import Metric, RowScores, all_figures, gains, means, metric_for, set_scores, tree_scores
from sfcw.evaluation.protocols import PROTOCOLS
from sfcw.evaluation.report import PairedDifference, Report, ReviewEffect, spelt_option, stated_options
from sfcw.evaluation.splits import Split, Splits
from sfcw.evaluation.studies import Baseline, check_possible, study
from sfcw.fields import Query
from sfcw.languages import language, word_key
from sfcw.prediction import Prediction
from sfcw.predictor import Predictor
from sfcw.resources.progress import progress
from sfcw.settings.options import THESAURI_OR_NONE

_PAPER_LEAKS = (
    "This protocol leaks: a synonym from the same synset carries the very answer. It says nothing about new words."
)


class Trial(NamedTuple):
    report: Report
    rows: dict[str, list[RowScores]]
    """By the name of the protocol, or of each file of predictions."""


@dataclass
class Evaluator:
    predictor: Predictor
    """It has the user's options. Every run's predictor is made from it, and shares its limit on calls."""
    explicit: Collection[str] = ()
    """The options that were given for this run, and so override a protocol's. The settings file does not."""
    limit: int | None = None
    fields: FieldTable = field(default_factory=dict)
    predictions: Sequence[str] = ()
    studies: Sequence[str] = ()
    splits: Splits = field(init=False)

    def __post_init__(self) -> None:
        self.splits = Splits(offline=self.predictor.options.offline)

    def check(self, name: str) -> None:
        """Refuses a protocol that cannot be run as asked, before anything is fetched."""
        protocol = PROTOCOLS[name]
        can_ask = not (self.fields or self.predictions)
        if protocol.fields and not (protocol.has_fields_in(self.fields) or (can_ask and self._named_llm)):
            raise UsageError(
                f"the {name} protocol needs an LLM's fields; pass --fields FILE, a table of synset, "
                + ", ".join([*protocol.fields, "or an LLM as --backend"] if can_ask else protocol.fields)
            )
        check_possible(self.studies, has_trees=language(protocol.lang).in_wordnet, has_predictor=not self.predictions)

    def protocol(self, name: str, split: Split) -> Trial | None:
        """None for a dry run, which has no figures."""
        self.check(name)
        protocol = PROTOCOLS[name]
        report = Report(name=name, split=split, published=protocol.published)
        examples = self._chosen(protocol.examples(self.splits, split), protocol.fields)
        studies = list(dict.fromkeys([*(["translation"] if protocol.other_kb else []), *self.studies]))
        if protocol.leaks:
            report.leaks, report.notes = True, [_PAPER_LEAKS]
        asks = bool(protocol.fields) and not self.fields
        settled = self._settle_options(report, asks=asks)
        # The user's LLM can give the fields, or review, without being the backend under which rows are scored.
        with_llm = self.predictor.with_options(**{key: value for key, value in settled.items() if key != "backend"})
        reviewer = with_llm.options.review and (with_llm.options.reviewer or with_llm.options.backend)
        predictor = with_llm.with_options(backend=settled["backend"], reviewer=reviewer or None)
        if self.predictions:
            return self._score_files(report, examples, predictor, studies)
        if report.overridden:
            stated = stated_options(predictor.options, also=report.overridden)
            changes = " ".join(spelt_option(option, stated[option]) for option in report.overridden)
            report.notes.append(f"Not the {name} protocol as defined: it is overridden by {changes}.")
        if asks:
            examples = _ask(report, examples, with_llm, protocol.fields)
        if not protocol.leaks:
            _check_for_leaks(report, examples, predictor)
        return _predict(report, examples, predictor, studies)

    def gold(self, file: str, inputs: str | None, columns: Mapping[str, str], *, keep_known: bool) -> Trial | None:
        """A lexicon is scored against itself by hiding each row's own entry. Other rows are predicted as they are."""
        report, options = Report(name=Path(file).name), self.predictor.options
        examples = read_gold(file, inputs, columns, self.predictor, to_predict=not self.predictions)
        examples = self._chosen(examples, FIELDS)
        has_trees = all(example.answer.tree for example in examples)
        check_possible(self.studies, has_trees=has_trees, has_predictor=not self.predictions)
        if self.predictions:
            return self._score_files(report, examples, self.predictor, self.studies)

        # A row that is to choose among its word's senses must be able to see them.
        chooses = any("context" in row or answer.roots or answer.synsets for row, answer, _ in examples)
        hides = not keep_known and (options.ignore_known or not (inputs or chooses))
        predictor = self.predictor.with_options(ignore_known=hides)
        if not hides:
            _check_for_leaks(report, examples, predictor)
        else:
            report.leaks = False
            report.notes.append("Each row's own entry in the knowledge base is hidden from it; --keep-known shows it.")
        return _predict(report, examples, predictor, self.studies)

    @property
    def _named_llm(self) -> bool:
        is_named = "backend" in self.explicit or "replay" in self.explicit
        return is_named and self.predictor.options.backend not in (None, *THESAURI_OR_NONE)

    def _chosen(self, examples: list[Example], fields: Sequence[str]) -> list[Example]:
        if fields and self.fields and not (examples := with_fields(examples, self.fields, fields)):
            raise InputError("--fields has fields for none of these rows; check its ids, and --split")
        return examples[: self.limit]

    def _settle_options(self, report: Report, *, asks: bool) -> dict[str, Any]:
        """The protocol's options, overridden by those that the user gave. The report is told which were overridden."""
        protocol = PROTOCOLS[report.name]
        fixed: dict[str, Any] = {"kb": (), **protocol.options}
        given = {name: getattr(self.predictor.options, name) for name in fixed if name in self.explicit}
        thesaurus = language(protocol.lang).thesaurus
        if asks or (fixed["backend"] is None and given.get("backend") == thesaurus):
            given.pop("backend", None)
        report.overridden = [name for name, value in given.items() if value != fixed[name]]
        settled = fixed | given
        return settled | {"kb": settled["kb"] or (self.splits.training_file(protocol.lang), *protocol.other_kb)}

    def _score_files(
        self, report: Report, examples: list[Example], predictor: Predictor, studies: Sequence[str]
    ) -> Trial:
        """The first file is the report's own, and each of the others is compared with it."""
        names = [Path(file).name for file in self.predictions]
        names = names if len(set(names)) == len(names) else list(self.predictions)
        report.notes.append(f"The predictions are those in {', then '.join(names)}, whatever options made them.")
        files = [read_guesses(file, examples) for file in self.predictions]
        metric = _metric(report, examples, files)
        first, *others = (Baseline(report.name, examples, guesses, metric, predictor) for guesses in files)
        rows = {names[0]: _finish(report, first, studies)}
        for name, run in zip(names[1:], others, strict=True):
            _note_zeros(report, run, f"Rows of {name}")
            rows[name] = run.scored()
            gain = gains(rows[names[0]], rows[name])
            report.comparisons.append(PairedDifference(name, all_figures(rows[name]), gain))
        return Trial(report, rows)


def _predict(report: Report, examples: list[Example], predictor: Predictor, studies: Sequence[str]) -> Trial | None:
    rows, options = [example.row for example in examples], predictor.options
    after = predictor.predict_many(progress(rows, report.name))
    if options.dry_run:
        return None
    report.options = stated_options(options)
    failures = ["; ".join(prediction.warnings) for prediction in after if prediction.retry and not prediction.error]
    report.note_failures("Rows scored without a call that failed", failures)
    guesses = list(map(Guess.of, after))
    run = Baseline(report.name, examples, guesses, _metric(report, examples, [guesses]), predictor)
    if options.review:
        report.notes.append(f"Reviewed by {options.reviewer or options.backend}, below {options.review_below}.")
        report.review = _review(run, predictor.with_options(review=False).predict_many(rows), after)
    return Trial(report, {report.name: _finish(report, run, studies)})


def _finish(report: Report, run: Baseline, studies: Sequence[str]) -> list[RowScores]:
    rows = run.scored()
    report.rows, report.figures = len(rows), all_figures(rows)
    _note_zeros(report, run, "Rows")
    check_possible(studies, has_trees=run.metric is tree_scores, has_predictor=True)
    report.studies = {name: study(name, run) for name in studies}
    return rows


def _note_zeros(report: Report, run: Baseline, rows: str) -> None:
    report.note_failures(f"{rows} that failed, and score zero", [guess.error for guess in run.guesses if guess.error])
    numbered = enumerate(zip(run.examples, run.guesses, strict=True), 1)
    malformed = [f"row {case.row.get('id', n)}, {guess.malformed}" for n, (case, guess) in numbered if guess.malformed]
    report.note(f"{rows} with a malformed tree, which score zero", malformed)


def _ask(report: Report, examples: list[Example], llm: Predictor, fields: Sequence[str]) -> list[Example]:
    answered, failures = ask_for_fields(examples, llm, fields)
    if not answered and not llm.options.dry_run:
        raise BackendError(f"{llm.options.backend} gave fields for no row: {failures[0]}")
    report.notes.append(f"The fields are from {llm.options.backend}.")
    report.note_failures("Rows left out because a call failed", failures)
    return answered


def _metric(report: Report, examples: Sequence[Example], runs: Sequence[Sequence[Guess]]) -> Metric:
    metric = metric_for([example.answer for example in examples])
    if metric is set_scores and (trees := sum(bool(example.answer.tree) for example in examples)):
        report.notes.append(f"Scored as sets, since only {trees:,} of the answers are trees.")
    sets_only = ({guess.answer.tree for guess in guesses if guess.answer.sememes} == {None} for guesses in runs)
    if metric is tree_scores and any(sets_only):
        report.notes.append("Scored as sets, since no prediction has a tree.")
        return set_scores
    return metric


def _review(run: Baseline, before: Sequence[Prediction], after: Sequence[Prediction]) -> ReviewEffect:
    unreviewed = run._replace(guesses=list(map(Guess.of, before))).scored()
    # A row that was sent comes back reviewed, or else with a warning or an error.
    sent = 100 * sum(new != old for old, new in zip(before, after, strict=True)) / len(after)
    return ReviewEffect(round(sent, 3), means(unreviewed), gains(unreviewed, run.scored()))


def _check_for_leaks(report: Report, examples: Sequence[Example], predictor: Predictor) -> None:
    def has_own_entry(example: Example) -> bool:
        query = Query.from_row(example.row, predictor.options.lang)
        lexicon = predictor.knowledge.lexicon(language(query.lang).hownet)
        if own_id := example.synset or query.babelnet:
            return own_id in lexicon.by_id
        return bool(lexicon.senses_of(word_key(query.word), query.pos))

    found = 0 if predictor.options.ignore_known else sum(map(has_own_entry, examples))
    report.leaks = bool(found)
    if found:
        report.notes.append(f"Answers may leak: the knowledge base has an entry for {found:,} of these rows.")
