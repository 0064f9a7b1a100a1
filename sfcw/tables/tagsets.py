"""The parts of speech of Peking University's corpus, which jieba and most Chinese taggers follow."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from sfcw.languages import HAN
from sfcw.tables.results import is_result
from sfcw.tables.rows import Row

_CLASSES = {
    "n": "ng nr nrfg nrt ns nt nx nz t tg s f",
    "v": "vg vd vn vq",
    "a": "ag ad an b z zg",
    "r": "d df dg",
    None: "r rg rr rz i j l m mg mq q p c u ud ug uj ul uv uz e y o h k w eng",
}
PKU = {tag: pos for pos, tags in _CLASSES.items() for tag in tags.split()}
# A place and a pronoun here, but an adjective and an adverb in WordNet.
_AMBIGUOUS = ("s", "r")


def reading_pku_tags(rows: Callable[[], Iterable[Row]]) -> Iterator[Row]:
    """The rows, with such tags turned into parts of speech.

    `s` and `r` are taken for such tags only if the table has others of the set, which takes a second pass to see.
    """
    is_pku = cache(lambda: any(_tag(row) not in (None, *_AMBIGUOUS) for row in rows()))
    for row in rows():
        if (tag := _tag(row)) and (tag not in _AMBIGUOUS or is_pku()):
            values = {name: value for name, value in row.values.items() if name != "pos"}
            values["typed"] = {"pos": tag} | values.get("typed", {})
            row = row._replace(values=values | {"pos": PKU[tag]} if PKU[tag] else values)
        yield row


def _tag(row: Row) -> str | None:
    values = row.values
    # The Chinese Treebank's tags are in capitals, and sfcw's own results hold no tags.
    tag = values.get("pos") or values.get("typed", {}).get("pos")
    is_tag = isinstance(tag, str) and tag in PKU and not is_result(values)
    return tag if is_tag and HAN.search(str(values.get("word"))) else None
