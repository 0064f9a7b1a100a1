"""`sfcw serve`: predictions over HTTP, and the explorer."""

import argparse
import os

from sfcw.cli.options import add_prediction_options, options_from
from sfcw.cli.running import open_predictor
from sfcw.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="the address; any but loopback needs SFCW_TOKEN (default: 127.0.0.1)")
    add("--port", type=int, default=8000, metavar="N", help="0 takes any free port (default: 8000)")
    add("--allow-host", action="append", default=[], metavar="NAME", help="another name for this service; repeatable")
    add(
        "--scorers",
        type=_names,
        metavar="NAMES",
        help="comma-separated scorers that a request may choose, besides --scorer (default: sfcw and the fallback)",
    )
    add("--backends", type=_names, default=[], metavar="NAMES", help="the same for backends (default: no others)")
    add(
        "--send-text",
        action="store_true",
        help="let a request have its text sent to the LLM of --backend, to be tagged",
    )
    add_prediction_options(parser)


def run(args: argparse.Namespace) -> int:
    from sfcw.service import Access, create_app
    from sfcw.service.guard import TOKEN_VARIABLE
    from sfcw.service.server import serve

    access = Access(args.host, os.environ.get(TOKEN_VARIABLE) or None, args.allow_host)
    predictor = open_predictor(options_from(args))
    if predictor.options.dry_run:
        raise UsageError("a service has no dry run; count calls with `sfcw batch --dry-run`")
    serve(
        args.host,
        args.port,
        lambda: create_app(
            predictor, scorers=args.scorers, backends=args.backends, access=access, send_text=args.send_text
        ),
    )
    return 0


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()
