"""A sememe tree as SVG, for the explorer and for notebooks.

The drawing needs no style sheet. Its text takes the colour of the page around it, so it suits light and dark alike.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from sfcw.sememes.paraphrase import REFERENCE_MEANINGS
from sfcw.sememes.tree import REFERENCES, Node, Tree

_NAME_SIZE, _NOTE_SIZE = 15, 12
_BOX_HEIGHT, _BOX_PADDING = 48, 14
_LAYER_HEIGHT, _GAP, _MARGIN = 98, 14, 4
_ROLE_HEIGHT = 24
_ACCENT = "#2f9c8d"
_FONTS = "system-ui, 'PingFang SC', 'Noto Sans CJK SC', 'Microsoft YaHei', sans-serif"


class _Branch(NamedTuple):
    """A node with the room that it and its descendants take."""

    node: Node
    children: list["_Branch"]
    width: float


def tree_svg(tree: Tree) -> str:
    """Roots at the top, with each role on the edge that leads to its node."""
    roots = [_measure(root) for root in tree.roots]
    width = _row_width(roots) + 2 * _MARGIN
    height = (tree.depth - 1) * _LAYER_HEIGHT + _BOX_HEIGHT + 2 * _MARGIN
    placed = enumerate(_spread(roots, width / 2))
    shapes = "".join(shape for number, (root, x) in placed for shape in _draw(root, x, _MARGIN, str(number)))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="sfcw-tree" width="{width:g}" height="{height}" '
        f'viewBox="0 0 {width:g} {height}" role="group" aria-label="{escape(str(tree))}" '
        f'font-family="{_FONTS}" text-anchor="middle" fill="currentColor">{shapes}</svg>'
    )


def _measure(node: Node) -> _Branch:
    children = [_measure(child) for child in node.children]
    return _Branch(
        node, children, max(_box_width(node), _text_width(node.role or "", _NOTE_SIZE), _row_width(children))
    )


def _row_width(branches: Sequence[_Branch]) -> float:
    return sum(branch.width + _GAP for branch in branches) - _GAP


def _spread(branches: Sequence[_Branch], middle: float) -> Iterator[tuple[_Branch, float]]:
    left = middle - _row_width(branches) / 2
    for branch in branches:
        yield branch, left + branch.width / 2
        left += branch.width + _GAP


def _draw(branch: _Branch, x: float, y: float, path: str) -> Iterator[str]:
    """`path`, such as `0.2`, numbers the nodes that lead to this one, so that an editor can tell which was pressed."""
    for number, (child, child_x) in enumerate(_spread(branch.children, x)):
        yield _edge(x, y + _BOX_HEIGHT, child_x, y + _LAYER_HEIGHT, child.node.role)
        yield from _draw(child, child_x, y + _LAYER_HEIGHT, f"{path}.{number}")
    yield _box(branch.node, x, y, path)


def _edge(from_x: float, from_y: float, x: float, y: float, role: str | None) -> str:
    """The line is broken where the role stands, since the colour behind the drawing is unknown."""
    bend_end = y - _ROLE_HEIGHT
    bend = (from_y + bend_end) / 2
    line = f"M{from_x:g} {from_y:g}C{from_x:g} {bend:g} {x:g} {bend:g} {x:g} {bend_end:g}"
    line += f"M{x:g} {y - 5:g}V{y:g}" if role else f"V{y:g}"
    path = f'<path class="edge" d="{line}" fill="none" stroke="currentColor" stroke-opacity=".35" stroke-width="1.5"/>'
    return path + (_text("role", role, x, y - 10, f'font-size="{_NOTE_SIZE}" font-style="italic"') if role else "")


def _box(node: Node, x: float, y: float, path: str) -> str:
    width = _box_width(node)
    name, note = _lines(node)
    is_root = "." not in path
    outline = f'x="{x - width / 2:g}" y="{y:g}" width="{width:g}"'
    place = f'data-path="{path}" data-role="{escape(node.role or "")}"'
    if node.label in REFERENCES:
        meaning = REFERENCE_MEANINGS.get(node.label, "a reference")
        return (
            f'<g class="reference" {place}><title>{meaning}</title>'
            f'<rect {outline} height="{width:g}" rx="{width / 2:g}" fill-opacity="0" stroke="currentColor" '
            f'stroke-opacity=".5" stroke-dasharray="3 3"/>{_text("name", name, x, y + width / 2 + 5, "")}</g>'
        )
    name_y = y + (21 if note else _BOX_HEIGHT / 2 + 5)
    return (
        f'<g class="sememe{" root" if is_root else ""}" data-sememe="{escape(node.label)}" {place}>'
        f'<rect {outline} height="{_BOX_HEIGHT}" rx="10" fill="{_ACCENT}" fill-opacity="{0.3 if is_root else 0.1}" '
        f'stroke="{_ACCENT}"/>'
        + _text("name", name, x, name_y, f'font-size="{_NAME_SIZE}" font-weight="600"')
        + _text("chinese", note, x, y + 38, f'font-size="{_NOTE_SIZE}" fill-opacity=".8"')
        + "</g>"
    )


def _text(kind: str, text: str, x: float, y: float, attributes: str) -> str:
    return f'<text class="{kind}" x="{x:g}" y="{y:g}" {attributes}>{escape(text)}</text>' if text else ""


def _lines(node: Node) -> tuple[str, str]:
    english, _, chinese = node.label.partition("|")
    return f"“{english}”" if node.quoted else english, chinese


def _box_width(node: Node) -> float:
    if node.label in REFERENCES:
        return 32
    name, note = _lines(node)
    return max(_text_width(name, _NAME_SIZE), _text_width(note, _NOTE_SIZE), 30) + 2 * _BOX_PADDING


def _text_width(text: str, size: int) -> int:
    """A generous guess, since the reader's fonts are unknown."""
    return round(size * sum(map(_ems, text)))


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW":
        return 1.0
    if character in "fijlrtI ":
        return 0.38
    return 0.76 if character.isupper() else 0.64
