"""What an evaluation found: one JSON object for a script, or tables for a person."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import msgspec

from sfcw.evaluation.metrics import Figure, Figures
from sfcw.evaluation.published import Published
from sfcw.settings.options import Options

FORMAT = 1

_HEADINGS = {
    "root": "Root",
    "strict": "Strict",
    "edge": "Edge",
    "vertex": "Vertex",
    "map": "MAP",
    "tree_f1": "Tree F1",
    "set_f1": "Set F1",
    "sure_right": "Sure and right",
    "sure_wrong": "Sure and wrong",
    "synset": "Right synset",
    "spearman": "Spearman",
    "abstained": "Abstained",
}
_FOOTNOTES = {"exact": "exact trees", "set_f1_surest_half": "set F1 of the surest half"}
_ALWAYS_STATED = ("kb", "scorer", "fallback")
_STATED_IF_SET = (
    *("lexicon", "dictionary", "notes", "backend", "model", "thesaurus", "vectors", "weights", "prompt", "parameters"),
    *("lang", "ignore_known", "top", "depth", "min_confidence"),
)


class Result(msgspec.Struct, frozen=True):
    """One variant of the predictor, or one group of rows."""

    label: str
    rows: int
    figures: Figures
    published: dict[str, float] = {}


class ReportTable(msgspec.Struct, frozen=True):
    title: str
    lines: list[Result]


class ReviewEffect(msgspec.Struct, frozen=True):
    sent: float
    """The percentage of rows that were sent to the LLM."""
    before: Figures
    gain: Figures


class PairedDifference(msgspec.Struct, frozen=True):
    """A further file of predictions, and its gain over the first on the same rows."""

    name: str
    figures: Figures
    gain: Figures


class Report(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    name: str
    """The name of the protocol, or of the file of answers."""
    split: str | None = None
    rows: int = 0
    options: dict[str, Any] = {}
    """The options that can change a figure."""
    overridden: list[str] = []
    """The options in which this run departs from its protocol."""
    leaks: bool | None = None
    """Whether the predictor could see answers. None for predictions that were made elsewhere."""
    errors: int = 0
    notes: list[str] = []
    figures: Figures = {}
    published: Published = {}
    review: ReviewEffect | None = None
    comparisons: list[PairedDifference] = []
    studies: dict[str, ReportTable] = {}

    def note(self, what: str, causes: Sequence[str]) -> None:
        if causes:
            self.notes.append(f"{what}: {len(causes):,}. The first: {causes[0]}")

    def note_failures(self, what: str, causes: Sequence[str]) -> None:
        self.errors += len(causes)
        self.note(what, causes)

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def __str__(self) -> str:
        return "\n".join(_report(self))


def _report(report: Report) -> Iterator[str]:
    yield ", ".join(filter(None, [report.name, report.split and f"{report.split} split", f"{report.rows:,} rows"]))
    if report.options:
        yield " ".join(spelt_option(name, value) for name, value in report.options.items() if value != [])
    yield from report.notes
    yield ""
    yield from _table("percent, ±95% interval", _main_lines(report), report.published)
    if footnotes := list(_footnotes(report)):
        yield "; ".join(footnotes)
    for table in report.studies.values():
        yield ""
        yield from _table(table.title, table.lines, {})


def _main_lines(report: Report) -> list[Result]:
    if review := report.review:
        labelled = [("before review", review.before), ("after review", report.figures), ("gain", review.gain)]
    else:
        labelled = [("first" if report.comparisons else "measured", report.figures)]
    for other in report.comparisons:
        labelled += [(other.name, other.figures), ("  gain", other.gain)]
    return [Result(label, report.rows, figures) for label, figures in labelled]


def _footnotes(report: Report) -> Iterator[str]:
    for name, label in _FOOTNOTES.items():
        if name in report.figures:
            yield f"{label} {_cell(report.figures[name]).strip()}"
    if error := report.figures.get("calibration_error"):
        yield f"calibration error {error.value:.1f}"
    if report.review:
        yield f"{report.review.sent:.1f}% of rows sent for review"


def stated_options(options: Options, also: Sequence[str] = ()) -> dict[str, Any]:
    """The options that can change a figure. Files go by their names, and no address is repeated."""
    # A model's name may hold a slash, so that of the vectors stays whole.
    shortened = options.with_files_renamed(lambda name: Path(name).name, but=("vectors",))
    values, defaults = msgspec.structs.asdict(shortened), Options()
    changed = (name for name in _STATED_IF_SET if getattr(options, name) != getattr(defaults, name))
    stated = {name: values[name] for name in (*_ALWAYS_STATED, *changed, *also)}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in stated.items()}


def spelt_option(name: str, value: Any) -> str:
    """As on the command line."""
    if isinstance(value, dict):
        return " ".join(f"--set {key}={setting}" for key, setting in value.items())
    flag = f"--{name.replace('_', '-')}"
    if value is True:
        return flag
    return " ".join(f"{flag} {each}" for each in (value if isinstance(value, list) else [value]))


def _table(title: str, lines: Sequence[Result], published: Published) -> Iterator[str]:
    """A line's own published figure stands beside it, and other methods' below the table."""
    columns = [[title, *(line.label for line in lines), *(f"published: {method}" for method in published)]]
    if len({line.rows for line in lines}) > 1:
        columns.append(["Rows", *(f"{line.rows:,}" for line in lines)])
    for name in filter(lines[0].figures.__contains__, _HEADINGS):
        below = (_as_published(figures.get(name)) for figures in published.values())
        columns.append([_HEADINGS[name], *(_cell(line.figures[name]) for line in lines), *below])
        if name in lines[0].published:
            columns.append(["Published", *(_as_published(line.published[name]) for line in lines)])
    errors = [line.figures.get("calibration_error") for line in lines]
    if sum(map(bool, errors)) > 1:
        columns.append(["Calibration error", *(_cell(error) if error else "" for error in errors)])
    widths = [max(map(len, column)) for column in columns]
    for cells in zip_longest(*columns, fillvalue=""):
        yield "  ".join(map(str.ljust, cells, widths)).rstrip()


def _cell(figure: Figure) -> str:
    return f"{figure.value:4.1f}" + ("" if figure.margin is None else f" ±{figure.margin:.1f}")


def _as_published(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"
