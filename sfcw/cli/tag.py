"""`sfcw tag`: sememes for each content word of a text."""

import argparse
import logging
from typing import get_args

from sfcw.bulk.crew import Crew
from sfcw.cli.options import add_column_option, add_input_options, add_prediction_options, columns_from, options_from
from sfcw.cli.running import open_predictor, resumable
from sfcw.text.job import FORMATS, tag_file
from sfcw.text.pipelines import spare_torch
from sfcw.text.readers.formats import Format
from sfcw.text.tagger import Tagger

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="a text, a table of texts, or a tagged corpus; - for standard input")
    add("-o", "--output", metavar="OUT", help=f"ending in {', '.join(FORMATS)} (default: standard output)")
    add("--force", action="store_true", help="replace an output, or an unfinished run, that is not this run's")
    add_column_option(parser, "a table's column of text or of ids, such as text=review; repeatable")
    add("--format", choices=get_args(Format), help="how to read the input (default: told from its content and ending)")
    add("--segmented", action="store_true", help="keep the text's own spaces as the bounds of Chinese words")
    add("--spacy-model", metavar="NAME", help="the pipeline that reads plain text (default: the language's small one)")
    add("--send-text", action="store_true", help="let the LLM of --backend see each passage, and choose its senses")
    add("--workers", type=int, metavar="N", help="processes that tag (default: every core, for a large input)")
    add("--scheduler", metavar="ADDRESS", help="tag on the Dask cluster that has this scheduler")
    add_input_options(parser)
    # A tagged word has no ranking and no evidence, and its sense is chosen before anything is predicted.
    add_prediction_options(parser, without=("top", "explain", "ignore_known"))


def run(args: argparse.Namespace) -> int:
    spare_torch()
    predictor = open_predictor(options_from(args, starter_fallback=False))
    tagger = Tagger(predictor, spacy_model=args.spacy_model, send_text=args.send_text)
    crew = Crew(args.workers, args.scheduler)
    with resumable(args.output, predictor.options):
        tally = tag_file(
            tagger,
            args.input,
            args.output,
            force=args.force,
            columns=columns_from(args),
            segmented=args.segmented,
            format=args.format,
            crew=crew,
        )
    if failed := tally.statuses["error"]:
        _log.warning("Passages with a word that failed: %s. Its `error` says why", f"{failed:,}")
    if tally.to_retry:
        _log.warning("The provider failed on some words; the same command will try those again")
    return 1 if failed else 0
