"""`sfcw cache`: the replies that have been paid for."""

import argparse
import logging
import sys
from collections import Counter, defaultdict
from pathlib import Path

from sfcw.llm.cache import ReplyCache
from sfcw.llm.records import read_recording, write_recording

_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_subparsers(metavar="ACTION", required=True).add_parser
    export = add("export", help="write the replies to a recording, for --replay or `cache import`")
    export.add_argument("file", type=Path, metavar="FILE")
    export.add_argument("--backend", metavar="NAME", help="only this provider's replies")
    export.add_argument("--model", help="only this model's replies")
    export.add_argument("--force", action="store_true", help="replace FILE, whatever it holds")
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
    # Sorted, so that two recordings diff well.
    records.sort(key=lambda r: (r.provider, r.model or "", r.word, r.task, r.prompt, r.key))
    write_recording(args.file, records, force=args.force)
    _log.info("Wrote %s replies to %s", f"{len(records):,}", args.file)
    return 0


def _import(cache: ReplyCache, args: argparse.Namespace) -> int:
    records = list(read_recording(args.file))
    added = cache.add(records)
    _log.info("Added %s replies; %s were here already, or empty", f"{added:,}", f"{len(records) - added:,}")
    return 0


def _stats(cache: ReplyCache, _: argparse.Namespace) -> int:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for record in cache:
        reply = record.as_reply()
        totals[str(record.identity)].update(replies=1, input=reply.input_tokens, output=reply.output_tokens)
    print(f"{sum(total['replies'] for total in totals.values()):,} replies in {cache.folder}")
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
