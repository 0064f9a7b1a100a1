"""HowNet's taxonomy and opposites. `python -m sfcw.lexicon.taxonomy` rewrites these copies from the pinned files."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from sfcw.grouping import grouped
from sfcw.resources.downloads import datasets
from sfcw.sememes import Taxonomy

_FILE = Path(__file__).with_name("data") / "taxonomy.tsv"
_OPPOSITES = _FILE.with_name("opposites.tsv")

Opposition = Literal["antonym", "converse"]


@cache
def hownet_taxonomy() -> Taxonomy:
    _credit, *lines = _FILE.read_text("utf-8").splitlines()
    return Taxonomy({sememe: parent or None for sememe, parent in (line.split("\t") for line in lines)})


def published_taxonomy() -> Taxonomy:
    """Read afresh from HowNet's Taxonomy files."""
    return Taxonomy.from_outlines(file.read_text("gb18030") for file in datasets()["taxonomy"].fetch())


@cache
def hownet_opposites(relation: Opposition | None = None) -> Mapping[str, Sequence[str]]:
    """The antonyms or the converses of each sememe that has any; by default, both."""
    _credit, *lines = _OPPOSITES.read_text("utf-8").splitlines()
    pairs = ((one, other) for one, other, link in map(str.split, lines) if relation in (None, link))
    return grouped(pair for one, other in pairs for pair in ((one, other), (other, one)))


def published_opposites() -> list[tuple[str, str, str]]:
    """Read afresh from OpenHowNet's triples: each pair once, and its relation."""
    triples = (line.split() for file in datasets()["triples"].fetch() for line in file.read_text("utf-8").splitlines())
    return sorted({(min(a, b), max(a, b), link) for a, link, b in triples if link in get_args(Opposition)})


def _rewrite(file: Path, rows: Sequence[Sequence[str]]) -> None:
    credit = file.read_text("utf-8").splitlines()[0]
    file.write_text("\n".join([credit, *map("\t".join, rows), ""]), "utf-8")


if __name__ == "__main__":
    published = published_taxonomy()
    _rewrite(_FILE, [(sememe, published.parent(sememe) or "") for sememe in published])
    _rewrite(_OPPOSITES, published_opposites())
