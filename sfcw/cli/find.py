"""`sfcw find`: a reverse dictionary."""

import argparse
import sys
from collections.abc import Iterator, Sequence

from sfcw.cli.display import as_json, caption, one_line
from sfcw.cli.options import add_prediction_options, options_from
from sfcw.cli.running import open_predictor
from sfcw.lookup import FOUND, Lookup, Meaning

_WITHOUT = ["top", "depth", "explain", "min_confidence", "ignore_known", "prompt", "parts"]
_WITHOUT += ["review", "reviewer", "review_below"]


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", metavar="TEXT", nargs="*", help="what the word means, in English or Chinese")
    add("--tree", metavar="KDML", help="list the senses whose trees contain this, as {human:{teach:agent={~}}}")
    add("--top", type=int, metavar="N", help=f"how many to list (default: {FOUND})")
    add("--json", action="store_true", help="print a JSON list")
    add_prediction_options(parser, without=_WITHOUT)


def run(args: argparse.Namespace) -> int:
    lookup, text = Lookup(open_predictor(options_from(args))), " ".join(args.text)
    found = lookup.find(text, args.top or FOUND, tree=args.tree)
    print(as_json(found) if args.json else "\n".join(_lines(found)) or "no word was found")
    for advice in lookup.advice(text) if not args.tree else ():
        print(f"note: {advice}", file=sys.stderr)
    return 0


def _lines(found: Sequence[Meaning]) -> Iterator[str]:
    for number, meaning in enumerate(found, 1):
        yield f"{number:>2}. {meaning.word} {caption(meaning.pos, meaning.definition, None)}".rstrip()
        if meaning.sememes:
            yield f"    {one_line(meaning)}" + ("" if meaning.origin == "annotated" else f"  [{meaning.origin}]")
