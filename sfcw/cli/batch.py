"""`sfcw batch`: a whole file of words, or all of WordNet."""

import argparse
import logging

from sfcw.bulk import annotate
from sfcw.cli.options import add_input_options, add_prediction_options, assignment, options_from
from sfcw.cli.running import open_predictor
from sfcw.tables import WRITERS

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="a table or a list of words; - for standard input; wordnet for all its synsets")
    add("-o", "--output", metavar="OUT", help=f"ending in {', '.join(WRITERS)} (default: standard output)")
    add(
        "--column",
        action="append",
        type=assignment,
        metavar="NAME=HEADING",
        help="which column holds what, such as word=Lemma, word=1 without a header, or lang= for none; repeatable",
    )
    add("--force", action="store_true", help="replace an output, or an unfinished run, that is not this run's")
    add("--workers", type=int, metavar="N", help="processes that score (default: every core, for a large input)")
    add("--scheduler", metavar="ADDRESS", help="score on the Dask cluster that has this scheduler")
    add_input_options(parser)
    add_prediction_options(parser)


def run(args: argparse.Namespace) -> int:
    predictor = open_predictor(options_from(args, starter_fallback=False))
    resumable = args.output not in (None, "-") and not predictor.options.dry_run
    try:
        tally = annotate(
            predictor,
            args.input,
            args.output,
            columns={name.lower(): heading for name, heading in args.column or ()},
            force=args.force,
            workers=args.workers,
            scheduler=args.scheduler,
        )
    except KeyboardInterrupt:
        if resumable:
            _log.info("The same command will go on from here")
        raise
    if not predictor.options.dry_run:
        _log.info("%s", tally)
    if tally.to_retry:
        _log.warning("The provider failed on %s of them; the same command will try those again", f"{tally.to_retry:,}")
    return 1 if tally.statuses["error"] else 0
