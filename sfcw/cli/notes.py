"""`sfcw notes`: an LLM's notes on the senses of some words."""

import argparse
import logging
from pathlib import Path

from sfcw.cli.options import add_column_option, add_input_options, add_prediction_options, columns_from, options_from
from sfcw.cli.running import open_predictor
from sfcw.errors import UsageError
from sfcw.storage.files import output_format, require_free, writing

_FORMATS = (".tsv", ".csv", ".xlsx")
_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="WORDS", help="a table or a list of words; - for standard input")
    add("-o", "--output", required=True, type=Path, metavar="FILE", help=f"for --notes: {', '.join(_FORMATS)}")
    add("--brief", action="store_true", help="ask for no cues or phrases, which is cheaper but helps sentences less")
    add_column_option(parser)
    add("--force", action="store_true", help="replace FILE if it exists")
    add_input_options(parser)
    add_prediction_options(parser)


def run(args: argparse.Namespace) -> int:
    from sfcw.bulk.notes import write_notes_on
    from sfcw.senses.notebook import write_notes
    from sfcw.tables import read_table

    output = args.output.expanduser()
    suffix = output_format(output, _FORMATS)
    if output.resolve() == Path(args.input).expanduser().resolve():
        raise UsageError(f"{output.name} is the input; choose another name")
    require_free(output, force=args.force)
    # Existing notes are left out: they would sway the model, and change prompts whose replies are cached.
    options = options_from(args, starter_fallback=False, notes="none")
    rows = read_table(args.input, columns_from(args), encoding=options.encoding, sheet=options.sheet)
    report = write_notes_on(rows, open_predictor(options), is_brief=args.brief)
    if options.dry_run:
        return 0
    for problem in report.problems:
        _log.warning("%s", problem)
    if report.notes:
        with writing(output, force=args.force) as stream:
            write_notes(report.notes, stream, suffix)
    words = len({(note.lang, note.word) for note in report.notes})
    _log.info("Notes written: %s. Words with notes: %s, and without: %s", len(report.notes), words, report.declined)
    return 1 if report.problems or not report.notes else 0
