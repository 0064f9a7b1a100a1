"""`sfcw sememe`: a sememe's place in the taxonomy, its opposites, and the words that use it."""

import argparse
from collections.abc import Iterator

from sfcw.cli.display import as_json
from sfcw.cli.options import add_knowledge_options, options_from
from sfcw.cli.running import open_predictor
from sfcw.lookup import WORDS_SHOWN, Lookup, SememeEntry


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "name",
        metavar="NAME",
        help="a sememe, or either half of one: human|人, human, 人; any other word gets suggestions",
    )
    add("--top", type=int, default=WORDS_SHOWN, metavar="N", help=f"how many words to list (default: {WORDS_SHOWN})")
    add("--json", action="store_true", help="print the matches as a JSON list")
    add_knowledge_options(parser)


def run(args: argparse.Namespace) -> int:
    entries = Lookup(open_predictor(options_from(args))).sememe(args.name, args.top)
    print(as_json(entries) if args.json else "\n\n".join("\n".join(_lines(entry)) for entry in entries))
    return 0


def _lines(entry: SememeEntry) -> Iterator[str]:
    yield entry.sememe
    if entry.lineage:
        yield f"  under: {' > '.join(reversed(entry.lineage))}"
    for relation in ("children", "antonyms", "converses"):
        if related := getattr(entry, relation):
            yield f"  {relation}: {', '.join(related)}"
    listed = ", ".join(entry.words + ["…"] * (entry.word_count > len(entry.words))) or "none"
    yield f"  words in {' and '.join(entry.kb)} ({entry.word_count:,}): {listed}"
