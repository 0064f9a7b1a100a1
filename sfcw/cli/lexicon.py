"""`sfcw lexicon`: the user's own senses."""

import argparse
import logging
from collections.abc import Sequence

import msgspec

from sfcw.cli.display import as_json, caption, columns
from sfcw.cli.options import (
    add_column_option,
    add_input_options,
    add_knowledge_options,
    columns_from,
    options_from,
    part_of_speech,
)
from sfcw.corrections.user import UserLexicon
from sfcw.errors import InputError, UsageError
from sfcw.lexicon.changes import Change, UserSense, in_force
from sfcw.lexicon.doubts import quick_doubts
from sfcw.lexicon.lineage import rivalry_warning
from sfcw.llm.usage import counted
from sfcw.settings.options import Options

_PLACES_SHOWN = 3
_FINDINGS_SHOWN = 20
_log = logging.getLogger(__name__)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(author=None, keep_unknown=False)
    actions = parser.add_subparsers(metavar="ACTION", required=True)

    def action(run: object, name: str, summary: str) -> argparse.ArgumentParser:
        command = actions.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        command.set_defaults(action=run)
        add_knowledge_options(command)
        return command

    add = action(_add, "add", "add a sense")
    _configure_adding(add)

    table = action(_import, "import", "add the rows of a result that were edited or accepted")
    table.add_argument("table", metavar="TABLE", help="an output of `sfcw batch`, or any table of words and trees")
    add_column_option(table)
    add_input_options(table)

    listing = action(_list, "list", "show the senses")
    log = action(_show_log, "log", "show who changed what, and when")
    for command in (listing, log):
        command.add_argument("word", metavar="WORD", nargs="?", help="only this word's")
        command.add_argument("--json", action="store_true", help="print JSON Lines")

    _configure_checking(action(_check, "check", "list the doubtful entries of your lexicon, or else of the --kb"))

    remove = action(_remove, "remove", "remove a sense")
    remove.add_argument("name", metavar="SENSE", help="its id, or its word if that has no other")

    undo = action(_undo, "undo", "undo a change")
    undo.add_argument("change", metavar="CHANGE", nargs="?", help="its id in the log (default: the latest)")

    _configure_exporting(action(_export, "export", "write the senses as a table"))

    for command in (add, table):
        command.add_argument("--keep-unknown", action="store_true", help="allow sememes and roles that HowNet lacks")
    for command in (add, table, remove, undo):
        command.add_argument("--author", metavar="NAME", help="who makes the change (default: your login name)")


def _configure_checking(check: argparse.ArgumentParser) -> None:
    check.add_argument("--json", action="store_true", help="print them all, as JSON Lines")
    check.add_argument("--all", action="store_true", help=f"show them all, and not only the worst {_FINDINGS_SHOWN}")


def _configure_exporting(export: argparse.ArgumentParser) -> None:
    export.add_argument(
        "-o", "--output", metavar="OUT", help="its ending names the format (default: JSON Lines on standard output)"
    )
    export.add_argument("--force", action="store_true", help="replace OUT if it exists")


def _configure_adding(add: argparse.ArgumentParser) -> None:
    add.add_argument("word", metavar="WORD", help="a word or a synset id")
    add.add_argument("kdml", metavar="KDML", help="its tree; either half of a sememe's name will do")
    add.add_argument("-d", "--definition", help="what the word means in this sense")
    add.add_argument("--pos", type=part_of_speech, metavar="P", help="n, v, a or r")
    add.add_argument("--synset", metavar="ID", help="the WordNet synset that this sense is")
    add.add_argument(
        "--replaces",
        metavar="SENSE",
        help="the sense that this one corrects: its number or id in `sfcw predict WORD`, its synset, its tree, "
        "or its id in `sfcw lexicon list`",
    )


def run(args: argparse.Namespace) -> int:
    options = options_from(args)
    if not options.lexicon:
        if args.action is _check:
            _check(None, args, options)
            return 0
        raise UsageError("name your lexicon with --lexicon FILE, or set `lexicon` in the settings file")
    lexicon = UserLexicon(options.lexicon, args.author, keep_unknown=args.keep_unknown, options=options)
    if args.action not in (_add, _import) and not lexicon.file.exists():
        raise InputError(f"no lexicon {options.lexicon}; `sfcw lexicon add` makes one")
    status = args.action(lexicon, args, options) or 0
    if args.action in (_list, _show_log, _import, _export):
        for rivals in lexicon.conflicts():
            _log.warning("%s", rivalry_warning(rivals))
    return status


def _add(lexicon: UserLexicon, args: argparse.Namespace, options: Options) -> None:
    details = {"pos": args.pos, "lang": options.lang, "synset": args.synset, "replaces": args.replaces}
    print(_summary(change := lexicon.add(args.word, args.kdml, args.definition, **details)))
    if added := change.sense:
        others = (sense for sense in (lexicon.senses() if added.definition else ()) if sense != added)
        for doubt in quick_doubts(added, others):
            _log.warning("doubtful: %s", doubt.reason)


def _check(_: UserLexicon | None, args: argparse.Namespace, options: Options) -> None:
    from sfcw.cli.findings import print_findings

    print_findings(options, as_lines=args.json, most=None if args.all else _FINDINGS_SHOWN)


def _import(lexicon: UserLexicon, args: argparse.Namespace, _: Options) -> int:
    report = lexicon.import_table(args.table, columns_from(args))
    undoing = f", as the change {report.added[0].id}" if report.added else ""
    print(f"added {counted(len(report.added), 'sense')} to {lexicon.file.name}{undoing}")
    for change in report.added:
        if change.target:
            print(_summary(change))
    for reason, places in report.left.items():
        shown = [place.partition(", ")[2] or place for place in places[:_PLACES_SHOWN]]
        more = ", ..." if len(places) > _PLACES_SHOWN else ""
        print(f"left {counted(len(places), 'row')} {reason} ({', '.join(shown)}{more})")
    for problem in report.problems:
        _log.warning("%s", problem)
    if report.problems:
        print(f"left {counted(len(report.problems), 'row')} with a fault; correct the table and import it again")
    return 1 if report.problems else 0


def _list(lexicon: UserLexicon, args: argparse.Namespace, _: Options) -> None:
    senses = lexicon.senses(args.word)
    if args.json:
        _print([as_json({"id": sense.id} | msgspec.structs.asdict(sense)) for sense in senses])
    else:
        _print(list(columns([sense.id, sense.word, _described(sense)] for sense in senses)))


def _show_log(lexicon: UserLexicon, args: argparse.Namespace, _: Options) -> None:
    standing, changes = {change.id for change in in_force(lexicon.log())}, lexicon.log(args.word)
    if args.json:
        _print([as_json(msgspec.structs.asdict(each) | {"undone": each.id not in standing}) for each in changes])
    else:
        rows = ([c.id, c.time, c.by, ("" if c.id in standing else "(undone) ") + _summary(c)] for c in changes)
        _print(list(columns(rows)))


def _remove(lexicon: UserLexicon, args: argparse.Namespace, _: Options) -> None:
    print(_summary(lexicon.remove(args.name)))


def _undo(lexicon: UserLexicon, args: argparse.Namespace, _: Options) -> None:
    undo = lexicon.undo(args.change)
    undone = [change for change in lexicon.log() if change.id == undo.target]
    whose = "" if undone[0].by == undo.by else f", by {undone[0].by}"
    print(f"{_summary(undo)}{whose}: {_summary(undone[0]) if len(undone) == 1 else counted(len(undone), 'sense')}")


def _export(lexicon: UserLexicon, args: argparse.Namespace, _: Options) -> None:
    lexicon.export(None if args.output == "-" else args.output, force=args.force)


def _summary(change: Change) -> str:
    if not (sense := change.sense):
        return f"undid {change.target}"
    verb = "removed" if change.action == "remove" else "added"
    replaced = f", in place of {change.target}" if change.action == "add" and change.target else ""
    confidence = "" if change.confidence is None else f" at {change.confidence:.2f}"
    predicted = f"; sfcw had predicted {change.predicted}{confidence}" if change.predicted else ""
    return f"{verb} {sense.id} {sense.word} {_described(sense)}{replaced}{predicted}"


def _described(sense: UserSense) -> str:
    parts = [
        sense.kdml,
        caption(sense.pos, sense.definition, sense.synset),
        sense.context and f"as in “{sense.context}”",
        sense.replaces and f"replaces {sense.replaces}",
    ]
    return " ".join(" ".join(filter(None, parts)).split())


def _print(lines: Sequence[str]) -> None:
    print(*lines, sep="\n", end="\n" if lines else "")
