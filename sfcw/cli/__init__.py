"""The `sfcw` command. Only the module of the command that was called is imported."""

import argparse
import sys
from importlib import import_module

from sfcw.version import __version__

COMMANDS = {
    "predict": "predict the sememes of one word or synset",
    "batch": "annotate a file of words, or all of WordNet",
    "tag": "give each content word of a text its sense and sememes",
    "matrix": "write a sparse matrix of words by sememes",
    "lexicon": "add, check and export your own senses",
    "notes": "have an LLM write notes on the senses of your words",
    "eval": "measure accuracy on a benchmark or on your own answers",
    "fit": "fit the default scorer's weights to a knowledge base",
    "similarity": "compare two words, synsets or trees, or list a word's neighbours",
    "find": "list the words that a description means, or whose trees contain a pattern",
    "sememe": "show a sememe's place in the taxonomy, and the words that use it",
    "data": "list, fetch, verify, remove or export data",
    "cache": "export, import, count or clear the cached LLM replies",
    "plugins": "list the installed backends, scorers and stages",
    "serve": "serve predictions over HTTP, with a page that explains them",
}


def main(argv: list[str] | None = None) -> int:
    """Each command is a module with `configure(parser)` and `run(args)`, which returns the exit status."""
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="sfcw", description="HowNet sememes for any word.")
    parser.add_argument("--version", action="version", version=f"sfcw {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if argv[:1] == [name]:
            from sfcw.storage.garbage import collect_garbage_rarely

            if name != "serve":  # A service runs for days, so it must go on collecting.
                collect_garbage_rarely()
            import_module(f"sfcw.cli.{name}").configure(command)
    args = parser.parse_args(argv)

    from sfcw.cli.running import run_reporting_failures

    return run_reporting_failures(lambda: import_module(f"sfcw.cli.{args.command}").run(args))
