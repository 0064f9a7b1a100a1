"""Draws how far confidence can be trusted: reliability, and accuracy against coverage."""

from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path

from sfcw.errors import UsageError
from sfcw.evaluation.metrics import RowScores, has_confidence, reliability, surest_first
from sfcw.storage.files import output_format, require_free, writing

FORMATS = (".png", ".svg", ".pdf")

_LEAST_COVERAGE = 0.05
"""A mean of fewer rows is mostly noise."""


def check_plot_file(file: Path, *, force: bool) -> None:
    output_format(file, FORMATS)
    if not file.parent.is_dir():
        raise UsageError(f"cannot write {file}: there is no folder {file.parent}")
    if not find_spec("matplotlib"):
        raise UsageError("--plot needs matplotlib; install sfcw[plot]")
    require_free(file, force=force)


def draw(runs: Mapping[str, Sequence[RowScores]], file: Path, *, force: bool) -> None:
    """One curve in each panel for each run that has confidence."""
    runs = {name: rows for name, rows in runs.items() if has_confidence(rows)}
    if not runs:
        raise UsageError(
            "nothing to plot: these predictions have no confidence, which --scorer fusion gives, or no set F1"
        )
    # A bare Figure draws through Agg, and needs no display.
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 4.6), dpi=150, layout="constrained")
    left, right = figure.subplots(1, 2)
    left.set(title="Reliability", xlabel="confidence, by tenth of the rows (%)", ylabel="set F1 (%)")
    right.set(title="Accuracy against coverage", xlabel="rows kept, surest first (%)", ylabel="their set F1 (%)")
    curves = []
    for rows in runs.values():
        curves += left.plot(*_in_percent(reliability(rows)), marker="o", clip_on=False)
        right.plot(*_in_percent(_coverage(rows)), clip_on=False)
    curves += left.plot([0, 100], [0, 100], color="grey", linestyle=":", zorder=1)
    for text in left.legend(curves, [*runs, "perfect calibration"], loc="upper left").get_texts():
        text.set_parse_math(False)
    for panel in (left, right):
        panel.set(xlim=(0, 100), ylim=(0, 100))
        panel.grid(alpha=0.3)
    with writing(file, force=force) as stream:
        figure.savefig(stream, format=file.suffix[1:].lower())


def _coverage(rows: Sequence[RowScores]) -> list[tuple[float, float]]:
    totals = enumerate(accumulate(row.scores["set_f1"] for row in surest_first(rows)), 1)
    return [(kept / len(rows), total / kept) for kept, total in totals if kept >= _LEAST_COVERAGE * len(rows)]


def _in_percent(points: Sequence[tuple[float, float]]) -> list[list[float]]:
    return [[100 * share for share in axis] for axis in zip(*points, strict=True)]
