"""The copy of HowNet's taxonomy in the package. `python -m sfcw.lexicon.taxonomy` rewrites it from the pinned files."""

from functools import cache
from pathlib import Path

from sfcw.resources.downloads import datasets
from sfcw.sememes import Taxonomy

_FILE = Path(__file__).with_name("data") / "taxonomy.tsv"


@cache
def hownet_taxonomy() -> Taxonomy:
    _credit, *lines = _FILE.read_text("utf-8").splitlines()
    return Taxonomy({sememe: parent or None for sememe, parent in (line.split("\t") for line in lines)})


def published_taxonomy() -> Taxonomy:
    """Read afresh from HowNet's Taxonomy files."""
    return Taxonomy.from_outlines(file.read_text("gb18030") for file in datasets()["taxonomy"].fetch())


if __name__ == "__main__":
    published, credit = published_taxonomy(), _FILE.read_text("utf-8").splitlines()[0]
    links = "".join(f"{sememe}\t{published.parent(sememe) or ''}\n" for sememe in published)
    _FILE.write_text(f"{credit}\n{links}", "utf-8")
