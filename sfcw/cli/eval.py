"""`sfcw eval`: accuracy on the benchmark's protocols, or on a user's own answers."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from sfcw.cli.options import add_column_option, add_input_options, add_prediction_options, columns_from, options_from
from sfcw.cli.running import open_predictor
from sfcw.errors import UsageError
from sfcw.evaluation.evaluator import Evaluator, Trial
from sfcw.evaluation.files import read_fields
from sfcw.evaluation.pairs import score_pairs
from sfcw.evaluation.plots import FORMATS, check_plot_file, draw
from sfcw.evaluation.protocols import PROTOCOLS, write_splits
from sfcw.evaluation.splits import Split
from sfcw.evaluation.studies import STUDIES


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    summaries = "; ".join(f"{name}: {protocol.summary}" for name, protocol in PROTOCOLS.items())
    add("protocols", nargs="*", metavar="PROTOCOL", help=f"{summaries} (default: synset)")
    add("--split", choices=get_args(Split), help="the protocol's rows (default: test)")
    add("--gold", metavar="FILE", help="your own table, with its answers in kdml, sememes, root, roots or synsets")
    add("--input", metavar="FILE", help="the rows to predict, if --gold has only their ids and answers")
    add("--pairs", metavar="FILE", help="score similarity on a table of two words and a rating, by Spearman")
    add_column_option(parser, "a column of your file; repeatable")
    add("--keep-known", action="store_true", help="with --gold, let a row see its own entry in the knowledge base")
    add(
        "--fields",
        action="append",
        metavar="FILE",
        help="an LLM's fields: a table of synset or id, and synonyms, hypernyms or translations; repeatable",
    )
    add(
        "--predictions",
        action="append",
        metavar="FILE",
        help="score this output of `sfcw batch`, and predict nothing; repeat to compare others with the first",
    )
    add("--limit", type=int, metavar="N", help="score only the first N rows")
    add("--study", action="append", choices=STUDIES, metavar="NAME", help=f"{', '.join(STUDIES)}; repeatable")
    add("--plot", type=Path, metavar="FILE", help=f"draw reliability and coverage, as {', '.join(FORMATS)}")
    add("--json", action="store_true", help="print each report as a line of JSON")
    add("--write-splits", type=Path, metavar="FOLDER", help="write the training files and the answers, and stop")
    add("--force", action="store_true", help="let --plot and --write-splits replace files")
    add_input_options(parser)
    add_prediction_options(parser)


def run(args: argparse.Namespace) -> int:
    _check(args)
    evaluator = Evaluator(
        open_predictor(options_from(args, starter_fallback=False)),
        explicit={name for name, value in vars(args).items() if value is not None},
        limit=args.limit,
        fields=read_fields(args.fields or ()),
        predictions=args.predictions or (),
        studies=list(dict.fromkeys(args.study or ())),
    )
    if args.write_splits:
        _write_splits(evaluator, args)
        return 0
    outcomes: list[Trial] = []
    for outcome in filter(None, _evaluate(evaluator, args)):
        if outcomes and not args.json:
            print()
        print(outcome.report.to_json() if args.json else outcome.report, flush=True)
        outcomes.append(outcome)
    if args.plot and outcomes:
        draw({name: rows for _, runs in outcomes for name, rows in runs.items()}, args.plot, force=args.force)
    return int(any(report.errors for report, _ in outcomes))


def _write_splits(evaluator: Evaluator, args: argparse.Namespace) -> None:
    fields = evaluator.fields
    possible = [name for name, protocol in PROTOCOLS.items() if not protocol.fields or protocol.has_fields_in(fields)]
    if lacking := [name for name in args.protocols if name not in possible]:
        raise UsageError(f"the {lacking[0]} splits need --fields FILE, with {', '.join(PROTOCOLS[lacking[0]].fields)}")
    names = args.protocols or possible
    print(*write_splits(args.write_splits, names, evaluator.splits, fields, force=args.force), sep="\n")


def _evaluate(evaluator: Evaluator, args: argparse.Namespace) -> Iterator[Trial | None]:
    columns = columns_from(args)
    if args.pairs:
        report = score_pairs(args.pairs, columns, evaluator.predictor, args.limit)
        yield Trial(report, {}) if report else None
    elif args.gold:
        yield evaluator.gold(args.gold, args.input, columns, keep_known=args.keep_known)
    else:
        names = dict.fromkeys(args.protocols or ["synset"])
        for name in names:
            evaluator.check(name)
        for name in names:
            yield evaluator.protocol(name, args.split or "test")


def _check(args: argparse.Namespace) -> None:
    if unknown := [name for name in args.protocols if name not in PROTOCOLS]:
        raise UsageError(f"no protocol {unknown[0]!r}; use {', '.join(PROTOCOLS)}, or --gold FILE")
    uses_fields = any(PROTOCOLS[name].fields for name in args.protocols) or args.gold
    writes_all_splits = args.write_splits and not args.protocols
    reviews = args.review or args.reviewer
    scores = args.gold or args.predictions or args.study or args.plot or args.split
    mistakes = {
        "--limit must be at least 1": args.limit is not None and args.limit < 1,
        "--gold takes the place of a protocol and of --split": args.gold and (args.protocols or args.split),
        "--input and --keep-known go with --gold": not args.gold and (args.input or args.keep_known),
        "--column goes with --gold or --pairs": args.column and not (args.gold or args.pairs),
        "--pairs takes only --column, --limit and --json": args.pairs and (scores or args.protocols),
        "--keep-known contradicts --ignore-known": args.keep_known and args.ignore_known,
        "--predictions holds one protocol's rows; name only that one": args.predictions and len(args.protocols) > 1,
        "--review needs the rows to be predicted here, not --predictions": args.predictions and reviews,
        "--write-splits takes only protocols and --fields": args.write_splits and (scores or args.limit or args.pairs),
        "--fields goes with the fields, paper and translated protocols, or with --gold": args.fields
        and not (uses_fields or writes_all_splits),
    }
    if mistake := next((message for message, made in mistakes.items() if made), None):
        raise UsageError(mistake)
    if args.plot:
        check_plot_file(args.plot, force=args.force)
