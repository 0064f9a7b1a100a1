"""`sfcw cache`: the replies that have been paid for."""

import argparse
import logging
import sys
from collections import Counter, defaultdict
from pathlib import Path

from sfcw.errors import UsageError
from sfcw.llm.cache import ReplyCache
from sfcw.llm.records import read_recording, write_recording

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_subparsers(metavar="ACTION", required=True).add_parser
    export = add("export", help="write the replies to a recording, for --replay or `cache import`")
    export.add_argument("file", type=Path, metavar="FILE")
    export.add_argument("--backend", metavar="NAME", help="only this provider's replies")
    export.add_argument("--model", help="only this model's replies")
    export.set_defaults(action=_export)
    import_ = add("import", help="add a recording's replies, keeping those already here")
    import_.add_argument("file", type=Path, metavar="FILE")
    import_.set_defaults(action=_import)
    add("stats", help="count the replies and tokens of each model").set_defaults(action=_stats)
    clear = add("clear", help="delete every reply, after asking")
    clear.add_argument("-y", "--yes", action="store_true", help="do not ask")
    clear.set_defaults(action=_clear)


def run(args: argparse.Namespace) -> int:
    status: int = args.action(ReplyCache(), args)
    return status


def _export(cache: ReplyCache, args: argparse.Namespace) -> int:
    records = [r for r in cache if args.backend in (None, r.provider) and args.model in (None, r.model)]
    if args.file.is_file() and (lost := {r.key for r in read_recording(args.file)} - {r.key for r in records}):
        raise UsageError(
            f"{args.file.name} has {len(lost):,} replies that this export lacks; "
            "import it first, delete it, or name another file"
        )
    _log.info("Wrote %s replies to %s", f"{write_recording(args.file, records):,}", args.file)
    return 0


def _import(cache: ReplyCache, args: argparse.Namespace) -> int:
    records = list(read_recording(args.file))
    added = cache.add(records)
    _log.info("Added %s replies; %s were here already", f"{added:,}", f"{len(records) - added:,}")
    return 0


def _stats(cache: ReplyCache, _: argparse.Namespace) -> int:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for record in cache:
        totals[str(record.identity)].update(replies=1, input=record.input_tokens, output=record.output_tokens)
    print(f"{len(cache):,} replies in {cache.folder}")
    for model, total in sorted(totals.items()):
        print(f"{model}: {total['replies']:,} replies, {total['input']:,} input and {total['output']:,} output tokens")
    return 0


def _clear(cache: ReplyCache, args: argparse.Namespace) -> int:
    if len(cache) and not args.yes:
        print(f"Delete {len(cache):,} replies, which may have cost money? [y/N] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            _log.info("Nothing was deleted; --yes deletes without asking")
            return 1
    _log.info("Deleted %s replies", f"{cache.clear():,}")
    return 0
