"""Finds backends, scorers and SFCW's stages by name. Built-ins and plug-ins are both entry points."""

from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, get_args

from sfcw.errors import PluginError, UsageError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

Group = Literal["backends", "scorers", "selections", "filters", "similarities", "centers"]
GROUPS: tuple[Group, ...] = get_args(Group)
DEFAULTS: dict[tuple[Group, str], str] = {
    ("scorers", "fusion"): "sfcw.scorers.fusion.scorer:Fusion",
    ("scorers", "sfcw"): "sfcw.scorers.sfcw:Sfcw",
    ("scorers", "aspsw"): "sfcw.scorers.aspsw:Aspsw",
    ("scorers", "spsw"): "sfcw.scorers.aspsw:Spsw",
    ("scorers", "sps"): "sfcw.scorers.aspsw:Sps",
    ("scorers", "spwe"): "sfcw.scorers.aspsw:Spwe",
    ("selections", "first"): "sfcw.scorers.stages:first_annotated",
    ("filters", "threshold"): "sfcw.scorers.stages:above_threshold",
    ("similarities", "hybrid"): "sfcw.sememes.similarity:HybridSimilarity",
    ("centers", "closest"): "sfcw.scorers.stages:closest_on_average",
}
"""The built-in scorers and their default stages. Knowing them saves reading every installed package's metadata."""


@cache
def declared(group: Group) -> list["EntryPoint"]:
    """A group's entry points, none of them loaded. Of those with one name, a built-in comes last."""
    points = _entry_points().select(group=f"sfcw.{group}")
    return sorted(points, key=lambda point: (point.name, point.value.startswith("sfcw."), point.value))


def installed(group: Group) -> dict[str, "EntryPoint"]:
    """The entry point that each name stands for. A plug-in cannot take a built-in's name."""
    return {point.name: point for point in declared(group)}


def require(group: Group, name: str) -> "EntryPoint":
    if name not in installed(group):
        raise UsageError(f"{name!r} is not among the installed {group}: {', '.join(installed(group))}")
    return installed(group)[name]


def load(group: Group, name: str) -> Any:
    default = DEFAULTS.get((group, name))
    target = default or require(group, name).value
    try:
        return resolve_name(default) if default else require(group, name).load()
    except (Exception, SystemExit) as error:
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise PluginError(f"cannot load {name!r} from {target}: {cause}") from error


@cache
def _entry_points() -> Any:
    """Every installed package is read for them, so that is done once for all the groups."""
    from importlib.metadata import entry_points

    return entry_points()
