"""`sfcw batch`: a whole file of words, or all of WordNet."""

import argparse
import logging

from sfcw.bulk import annotate
from sfcw.cli.options import add_column_option, add_input_options, add_prediction_options, columns_from, options_from
from sfcw.cli.running import open_predictor, resumable
from sfcw.tables import WRITERS

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="a table or a list of words; - for standard input; wordnet for all its synsets")
    add("-o", "--output", metavar="OUT", help=f"ending in {', '.join(WRITERS)} (default: standard output)")
    add_column_option(
        parser, "which column holds what, such as word=Lemma, word=1 without a header, or lang= for none; repeatable"
    )
    add("--force", action="store_true", help="replace an output, or an unfinished run, that is not this run's")
    add("--workers", type=int, metavar="N", help="processes that score (default: every core, for a large input)")
    add("--scheduler", metavar="ADDRESS", help="score on the Dask cluster that has this scheduler")
    add_input_options(parser)
    add_prediction_options(parser)


def run(args: argparse.Namespace) -> int:
    predictor = open_predictor(options_from(args, starter_fallback=False))
    with resumable(args.output, predictor.options):
        tally = annotate(
            predictor,
            args.input,
            args.output,
            columns=columns_from(args),
            force=args.force,
            workers=args.workers,
            scheduler=args.scheduler,
        )
    if not predictor.options.dry_run:
        _log.info("%s", tally)
    if tally.to_retry:
        _log.warning("The provider failed on %s of them; the same command will try those again", f"{tally.to_retry:,}")
    return 1 if tally.statuses["error"] else 0
