"""`sfcw fit`: fusion's weights for a knowledge base."""

import argparse
import logging
from pathlib import Path

from sfcw.cli.options import add_knowledge_options, options_from
from sfcw.storage.files import require_free, writing

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", required=True, type=Path, metavar="WEIGHTS", help="the file to write, for --weights")
    add("--force", action="store_true", help="overwrite that file")
    add("--fields", metavar="FILE", help="senses with real definitions or an LLM's fields (default: imitated)")
    add("--vectors", metavar="MODEL|FILE|none", help="the vectors that the weights will be used with")
    add("--examples", type=int, metavar="N", help="learn from at most this many examples; fewer are quicker")
    add_knowledge_options(parser)


def run(args: argparse.Namespace) -> int:
    from sfcw.predictor import Predictor
    from sfcw.tables import read_table
    from sfcw.training.fusion.fitting import fit

    require_free(args.output, force=args.force)
    options = options_from(args, starter_fallback=False)
    rows = (
        read_table(args.fields, encoding=options.encoding, sheet=options.sheet, require=False) if args.fields else None
    )
    weights = fit(Predictor(options), rows, args.examples)
    with writing(args.output, force=args.force) as stream:
        stream.write(weights.to_bytes())
    _log.info("Wrote %s; use it with --weights", args.output)
    return 0
