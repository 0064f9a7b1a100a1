"""`sfcw matrix`: a file of words as a sparse matrix of words by sememes."""

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

import msgspec

from sfcw.bulk import Tally
from sfcw.bulk.coordinator import Coordinator
from sfcw.bulk.vocabulary import Vocabulary, open_vocabulary
from sfcw.cli.options import add_column_option, add_input_options, add_prediction_options, columns_from, options_from
from sfcw.cli.running import open_predictor
from sfcw.prediction import Prediction
from sfcw.resources.progress import progress
from sfcw.storage.files import output_format, require_free
from sfcw.text.matrix import Senses, Values, sememe_matrix

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="IN", help="a table or a list of words; - for standard input; wordnet for all its synsets")
    add("-o", "--output", required=True, type=Path, metavar="OUT.npz", help="for scipy.sparse.load_npz and numpy.load")
    add("--senses", choices=get_args(Senses), default="first", help="whose sememes a row has (default: first)")
    add("--values", choices=get_args(Values), default="membership", help="what a cell holds (default: membership)")
    add_column_option(parser)
    add("--force", action="store_true", help="replace OUT if it exists")
    add_input_options(parser)
    add_prediction_options(parser)


def run(args: argparse.Namespace) -> int:
    output = args.output.expanduser()
    output_format(output, [".npz"])
    require_free(output, force=args.force)
    predictor = open_predictor(options_from(args, starter_fallback=False))
    coordinator = Coordinator(predictor)
    tally = Tally()
    with open_vocabulary(args.input, columns_from(args), predictor) as vocabulary:
        if predictor.options.dry_run:
            coordinator.rehearse(vocabulary.rows())
            return 0
        results = progress(_results(coordinator, vocabulary, tally), "Predicting", vocabulary.count())
        sememe_matrix(results, senses=args.senses, values=args.values).save(output, force=args.force)
    _log.info("%s", tally)
    return 1 if tally.statuses["error"] else 0


def _results(coordinator: Coordinator, vocabulary: Vocabulary, tally: Tally) -> Iterator[Prediction]:
    for lines, outcomes in coordinator.results(vocabulary.rows()):
        tally.add(outcomes)
        yield from msgspec.json.Decoder(Prediction).decode_lines(lines)
