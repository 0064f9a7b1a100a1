"""`sfcw data`: the pinned downloads and their indexes, and a knowledge base as a table."""

import argparse
import logging
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from sfcw.cli.display import as_json, columns
from sfcw.cli.options import add_knowledge_options, add_prediction_options, options_from
from sfcw.cli.running import open_predictor
from sfcw.errors import DataError, UsageError
from sfcw.languages import HOWNET
from sfcw.resources.downloads import Dataset, datasets
from sfcw.resources.indexes import remove_indexes
from sfcw.resources.transfer import forget_stalls
from sfcw.settings.options import Options
from sfcw.storage.files import output_file
from sfcw.storage.folders import downloads_folder

if TYPE_CHECKING:
    from sfcw.lexicon import Lexicon

_INDEXES = "indexes"
_ON_REQUEST = re.compile(r"ili-|(wordnet|wiktionary)-(?!zh)")
_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list, json=False)
    action = parser.add_subparsers(metavar="ACTION").add_parser
    names = f"any of {', '.join(datasets())}"

    listing = action("list", help="show each data set and whether it is here (the default)")
    listing.add_argument("--json", action="store_true", help="print a JSON list")

    fetch = action("fetch", help="download what is missing or corrupt")
    fetch.add_argument("names", metavar="NAME", nargs="*", help=f"{names} (default: those of English and Chinese)")
    fetch.add_argument("--offline", action="store_true", default=None, help="open no connection")
    fetch.set_defaults(action=_fetch)

    prepare = action("prepare", help="download and index now, to predict and search in both languages or --lang")
    add_prediction_options(prepare)
    prepare.set_defaults(action=_prepare)

    verify = action("verify", help="check the downloads against their checksums")
    verify.add_argument("names", metavar="NAME", nargs="*", help=f"{names} (default: those that are here)")
    verify.add_argument("--json", action="store_true", help="print a JSON list")
    verify.set_defaults(action=_verify)

    remove = action("remove", help="delete downloads, or the compiled indexes")
    remove.add_argument("names", metavar="NAME", nargs="*", help=f"{names}, {_INDEXES}")
    remove.add_argument("--all", action="store_true", help="every download and index; cached LLM replies stay")
    remove.set_defaults(action=_remove)

    export = action("export", help="write a whole knowledge base as a table")
    export.add_argument("names", metavar="KB", nargs="*", help="the same as --kb")
    export.add_argument(
        "-o", "--output", metavar="OUT", help="its ending names the format (default: JSON Lines on standard output)"
    )
    export.add_argument("--force", action="store_true", help="replace OUT if it exists")
    add_knowledge_options(export)
    export.set_defaults(action=_export)


def run(args: argparse.Namespace) -> int:
    args.action(args)
    return 0


def _list(args: argparse.Namespace) -> None:
    _report(_chosen([]), as_list=args.json)
    _log.info("Downloads are kept in %s", downloads_folder())


def _fetch(args: argparse.Namespace) -> None:
    forget_stalls()
    for dataset in _chosen(args.names or [name for name in datasets() if not _ON_REQUEST.match(name)]):
        dataset.fetch(offline=Options.load(offline=args.offline).offline)
        print(f"{dataset.name}: present")


def _verify(args: argparse.Namespace) -> None:
    states = _report(_chosen(args.names), as_list=args.json)
    failing = ("corrupt", "missing") if args.names else ("corrupt",)
    if bad := [name for name, state in states.items() if state in failing]:
        faults = ", ".join(f"{name} is {states[name]}" for name in bad)
        raise DataError(f"{faults}; run `sfcw data fetch {' '.join(bad)}`")


def _remove(args: argparse.Namespace) -> None:
    if args.all == bool(args.names):
        raise UsageError(f"name what to remove ({', '.join(datasets())}, {_INDEXES}), or give --all")
    names = [name for name in args.names if name != _INDEXES]
    for dataset in _chosen(names) if names or args.all else ():
        dataset.remove()
        print(f"{dataset.name}: removed")
    if args.all or _INDEXES in args.names:
        remove_indexes()
        print(f"{_INDEXES}: removed")


def _prepare(args: argparse.Namespace) -> None:
    from sfcw.lookup import Lookup

    forget_stalls()
    predictor = open_predictor(options_from(args, starter_fallback=False))
    for lang in [predictor.options.lang] if predictor.options.lang else HOWNET:
        predictor.prepare(lang)
        Lookup(predictor).prepare(lang)
        print(f"{lang}: ready")


def _export(args: argparse.Namespace) -> None:
    from sfcw.bulk.sets import listed_sets
    from sfcw.lexicon.export import write_export
    from sfcw.pipeline.second_process import with_second_process
    from sfcw.senses.bilingual import Bilingual

    kb = [*args.names, *(args.kb or ())] or None
    predictor = open_predictor(options_from(args, kb=kb, starter_fallback=False))
    langs = [lang for lang in HOWNET if predictor.options.lang in (None, lang)]
    illustrate = Bilingual(lambda lang: predictor.toolkit(lang).ranker.inventory).illustrate

    def lexicons() -> Iterator["Lexicon"]:
        if "zh" in langs:
            # First, so that the dictionaries that its sets need are indexed meanwhile.
            with with_second_process("zh", predictor.options, "senses"):
                predictor.knowledge.lexicon("zh")
        yield from map(predictor.knowledge.lexicon, langs)

    listed = partial(listed_sets, predictor)
    write_export(lexicons(), output_file(args.output), force=args.force, listed=listed, illustrate=illustrate)


def _chosen(names: Sequence[str]) -> list[Dataset]:
    if unknown := [name for name in names if name not in datasets()]:
        raise UsageError(f"no data set {unknown[0]!r}; there are {', '.join(datasets())}")
    return [datasets()[name] for name in dict.fromkeys(names or datasets())]


def _report(chosen: Sequence[Dataset], *, as_list: bool) -> dict[str, str]:
    rows = [{"name": d.name, "state": d.state(), "licence": d.licence, "description": d.description} for d in chosen]
    if as_list:
        print(as_json([row | {"files": list(map(str, d.files))} for row, d in zip(rows, chosen, strict=True)]))
    else:
        print(*columns([list(rows[0]), *(list(row.values()) for row in rows)]), sep="\n")
    return {row["name"]: row["state"] for row in rows}
