"""`sfcw plugins`: everything that can be chosen by name."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import groupby

import msgspec

from sfcw.cli.display import as_json, columns
from sfcw.errors import PluginError, SfcwError
from sfcw.llm.presets import find_preset, preset_names
from sfcw.settings import registry


class _Plugin(msgspec.Struct):
    group: str
    name: str
    source: str
    error: str | None = None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON list")


def run(args: argparse.Namespace) -> int:
    # Loading a plug-in runs its code, which may print.
    with redirect_stdout(sys.stderr):
        plugins = [*_presets(), *(plugin for group in registry.GROUPS for plugin in _entry_points(group))]
    if args.json:
        print(as_json(plugins))
        return 0
    for group, members in groupby(plugins, key=lambda plugin: plugin.group):
        rows = (["", p.name, p.source, f"broken: {p.error}" if p.error else ""] for p in members)
        print(group, *columns(rows), sep="\n")
    return 0


def _presets() -> Iterator[_Plugin]:
    for name in preset_names():
        plugin = _Plugin("presets", name, "")
        try:
            if preset := find_preset(name):
                plugin.source = f"through {preset.client}" + (f", {preset.model}" if preset.model else "")
                registry.load("backends", preset.client)
        except SfcwError as error:
            plugin.error = str(error)
        yield plugin


def _entry_points(group: registry.Group) -> Iterator[_Plugin]:
    for point in registry.declared(group):
        plugin = _Plugin(group, point.name, f"{point.dist.name} {point.dist.version}" if point.dist else point.value)
        if (chosen := registry.installed(group)[point.name]) is not point:
            plugin.error = f"its name is taken by {chosen.value}"
        else:
            try:
                registry.load(group, point.name)
            except PluginError as error:
                plugin.error = str(error)
        yield plugin
