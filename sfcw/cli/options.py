"""The options that commands share. Each becomes the field of `Options` with the same name."""

import argparse
from collections.abc import Container
from typing import Any, get_args, get_origin

from sfcw.errors import RowError
from sfcw.languages import parse_pos
from sfcw.settings.groups import Flag, InputOptions, KnowledgeOptions, LlmOptions, OutputOptions, ScoringOptions
from sfcw.settings.options import Options


def add_input_options(parser: argparse.ArgumentParser) -> None:
    _add_group(parser, InputOptions)


def add_knowledge_options(parser: argparse.ArgumentParser) -> None:
    _add_group(parser, KnowledgeOptions)


def add_prediction_options(parser: argparse.ArgumentParser, without: Container[str] = ()) -> None:
    for group in (KnowledgeOptions, ScoringOptions, OutputOptions, LlmOptions):
        _add_group(parser, group, without)


def add_column_option(parser: argparse.ArgumentParser, summary: str = "which column holds what") -> None:
    parser.add_argument("--column", action="append", type=assignment, metavar="NAME=HEADING", help=summary)


def columns_from(args: argparse.Namespace) -> dict[str, str]:
    return {name.lower(): heading for name, heading in args.column or ()}


def options_from(args: argparse.Namespace, **fixed: Any) -> Options:
    given = {name: value for name, value in vars(args).items() if name in Options.__struct_fields__}
    return Options.load(**given | {"parameters": dict(given.get("parameters") or ())} | fixed)


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not {text!r}")
    return name.strip(), value.strip()


def part_of_speech(text: str) -> str:
    try:
        if text.strip():
            parse_pos(text)
    except RowError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def _add_group(parser: argparse.ArgumentParser, group: type[InputOptions], without: Container[str] = ()) -> None:
    """An option that is not given is None, so that the settings file can show through."""
    types: dict[str, Any] = {"N": int, "X": float, "SECONDS": float, "NAME=VALUE": assignment}
    add = parser.add_argument_group(group.__doc__).add_argument
    defaults = group()
    for name, annotation in group.__annotations__.items():
        if not get_args(annotation) or name in without:
            continue
        kind, *_, flag = get_args(annotation)
        assert isinstance(flag, Flag)
        spelt = f"--{flag.name or name}".replace("_", "-")
        default = getattr(defaults, name)
        if not flag.metavar:
            add(spelt, action="store_true", default=None, help=flag.help)
            continue
        add(
            spelt,
            dest=name,
            action="append" if get_origin(kind) in (tuple, dict) else "store",
            type=types.get(flag.metavar, str),
            metavar=flag.metavar,
            help=f"{flag.help} (default: {default})" if default else flag.help,
        )
