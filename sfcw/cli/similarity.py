"""`sfcw similarity`: two meanings compared, or a table of pairs, or one word's nearest neighbours."""

import argparse
import sys
from collections.abc import Iterator
from typing import get_args

from sfcw.cli.display import annotation, as_json, caption, columns, one_line
from sfcw.cli.options import (
    add_column_option,
    add_prediction_options,
    columns_from,
    options_from,
    part_of_speech,
)
from sfcw.cli.running import open_predictor
from sfcw.errors import UsageError
from sfcw.lookup import NEIGHBOURS, Comparison, Lookup, Meaning
from sfcw.lookup.results import Measure
from sfcw.predictor import WordOrRow


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("first", metavar="A", nargs="?", help="a word, a synset id or KDML")
    add("second", metavar="B", nargs="?", help=f"another; without it, list A's neighbours ({NEIGHBOURS}, or --top N)")
    add("-d", "--definition", action="append", default=[], help="what A means; a second -d is for B")
    add("--pos", type=part_of_speech, metavar="n|v|a|r", help="compare only the senses with this part of speech")
    add("--measure", choices=get_args(Measure), default="meaning", help="sememes is the paper's, by trees alone")
    add("--pairs", metavar="FILE", help="compare the two words of each row of a table, in place of A and B")
    add_column_option(parser, "first= or second=, for --pairs")
    add("--json", action="store_true", help="print the result as JSON")
    add_prediction_options(parser)


def run(args: argparse.Namespace) -> int:
    if bool(args.pairs) == (args.first is not None) or (args.definition if args.pairs else args.column):
        raise UsageError("give one or two words, or else --pairs FILE; -d goes with words, and --column with --pairs")
    if args.pairs:
        return _score_table(args)
    sides: list[WordOrRow] = [text for text in (args.first, args.second) if text is not None]
    if len(args.definition) > len(sides):
        raise UsageError("there are more definitions than words")
    for place, definition in enumerate(args.definition):
        if definition:
            sides[place] = {"word": sides[place], "definition": definition}
    lookup = Lookup(open_predictor(options_from(args)))
    if len(sides) == 2:
        comparison = lookup.similarity(*sides, pos=args.pos, measure=args.measure)
        print(as_json(comparison) if args.json else "\n".join(_comparison(comparison)))
    else:
        nearest = lookup.neighbours(sides[0], args.top or NEIGHBOURS, pos=args.pos, measure=args.measure)
        print(as_json(nearest) if args.json else "\n".join(_neighbours(nearest)))
    return 0


def _score_table(args: argparse.Namespace) -> int:
    from sfcw.evaluation.pairs import compared, read_pairs
    from sfcw.tables import write_grid

    lookup = Lookup(open_predictor(options_from(args)))
    pairs = read_pairs(args.pairs, columns_from(args), lookup.predictor.options)
    headings = ("first", "second", "score", "similarity", "error")
    rows = [
        (*pair, *answer) for pair, answer in compared(pairs, lookup, args.pairs, pos=args.pos, measure=args.measure)
    ]
    if args.json:
        print(*(as_json(dict(zip(headings, row, strict=True))) for row in rows), sep="\n")
    else:
        write_grid(".tsv", headings, rows, sys.stdout.buffer)
    return int(any(error for *_, error in rows))


def _comparison(comparison: Comparison) -> Iterator[str]:
    yield f"{comparison.similarity:.4f}"
    for meaning in (comparison.first, comparison.second):
        yield _heading(meaning)
        yield from annotation(meaning.kdml, meaning.sememes)


def _neighbours(nearest: list[Comparison]) -> Iterator[str]:
    if not nearest:
        yield "no other annotated word is like it"
    for meaning in {repr(found.first): found.first for found in nearest}.values():
        yield f"{_heading(meaning)}  {one_line(meaning)}"
        matches = [found for found in nearest if found.first == meaning]
        yield from columns(["", f"{m.similarity:.4f}", m.second.word or "", one_line(m.second)] for m in matches)


def _heading(meaning: Meaning) -> str:
    title = f"{meaning.word or 'tree'} {caption(meaning.pos, meaning.definition, meaning.synset)}"
    return title.rstrip() + (f" [{meaning.origin}]" if meaning.origin in ("predicted", "derived") else "")
