"""The senses and sememes that `HowNetDict` returns."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import anytree
from anytree.exporter import DictExporter

from sfcw.lexicon.taxonomy import hownet_opposites, hownet_taxonomy
from sfcw.prediction import Origin
from sfcw.sememes import Node, parse_kdml
from sfcw.sememes.tree import REFERENCES

if TYPE_CHECKING:
    from sfcw.lookup.hownet.stock import Stock

RELATIONS = ("hypernym", "hyponym", "antonym", "converse")
_NO_ROLE = "None"


class Sememe:
    def __init__(self, name: str, stock: "Stock") -> None:
        self._name, self._stock = name, stock
        self.en_zh = name.replace(" ", "_")
        self.en, _, self.zh = self.en_zh.partition("|")

    def __repr__(self) -> str:
        return self.en_zh

    def __reduce__(self) -> tuple[Any, ...]:
        return _sememe_of, (self._stock, self._name)

    @property
    def senses(self) -> "list[Sense]":
        return self._stock.by_sememe.get(self._name, [])

    @property
    def freq(self) -> int:
        return len(self.senses)

    @cached_property
    def related_sememes(self) -> "dict[str, list[Sememe]]":
        name, taxonomy = self._name, hownet_taxonomy()
        opposites = (hownet_opposites("antonym").get(name, ()), hownet_opposites("converse").get(name, ()))
        related = zip(RELATIONS, (taxonomy.lineage(name)[1:2], taxonomy.children(name), *opposites), strict=True)
        return {relation: list(map(self._stock.sememe, names)) for relation, names in related if names}

    def get_senses(self) -> "list[Sense]":
        return list(self.senses)

    def get_related_sememes(self, relation: str | None = None, return_triples: bool = False) -> list[Any]:
        links = [(link, others) for link, others in self.related_sememes.items() if not relation or link == relation]
        found = ((self, link, other) if return_triples else other for link, others in links for other in others)
        return list(dict.fromkeys(found))


def _sememe_of(stock: "Stock", name: str) -> Sememe:
    return stock.sememe(name)


class Record(NamedTuple):
    """What a sense says of itself. `row` asks sfcw for this very sense."""

    kdml: str
    grammar: dict[str, str]
    row: dict[str, Any]
    definition: str | None = None
    origin: Origin = "annotated"
    confidence: float | None = 1.0


class Sense:
    """A Chinese set's tree and the word of the other language take work, so each waits until it is read."""

    def __init__(self, number: str, lang: str, word: str, names: tuple[str, ...], stock: "Stock") -> None:
        self.No, self.lang, self.word, self.names, self._stock = number, lang, word, names, stock

    def __repr__(self) -> str:
        return f"No.{int(self.No)}|{self.en_word}|{self.zh_word}"

    def __getstate__(self) -> dict[str, Any]:
        """Only the stock that made it can find its record."""
        return vars(self) | {"record": self.record}

    @cached_property
    def record(self) -> Record:
        return self._stock.record(self)

    @cached_property
    def counterpart(self) -> str:
        return self._stock.counterpart(self)

    en_word = property(lambda self: self.word if self.lang == "en" else self.counterpart)
    zh_word = property(lambda self: self.word if self.lang == "zh" else self.counterpart)
    en_grammar = property(lambda self: self.record.grammar["en"])
    zh_grammar = property(lambda self: self.record.grammar["zh"])
    Def = property(lambda self: self.record.kdml)
    definition = property(lambda self: self.record.definition)
    origin = property(lambda self: self.record.origin)
    confidence = property(lambda self: self.record.confidence)

    @property
    def sememes(self) -> list[Sememe]:
        """One for each time that the definition names it."""
        return [self._stock.sememe(path[-1]) for path in parse_kdml(self._tree).paths if path[-1] not in REFERENCES]

    def get_sememe_list(self, layer: int = -1) -> list[Sememe]:
        """The sense itself is the first layer."""
        names = parse_kdml(self._tree).cut(layer - 1).sememes if layer > 1 else self.names if layer < 0 else ()
        return list(map(self._stock.sememe, names))

    def get_sememe_tree(self, return_node: bool = False) -> Any:
        children = [node for root in parse_kdml(self._tree).roots for node in self._nodes(root)]
        tree = anytree.Node(self, role="sense", children=children)
        return tree if return_node else DictExporter().export(tree)

    def visualize_sememe_tree(self) -> None:
        rows = anytree.RenderTree(self.get_sememe_tree(return_node=True))
        print("".join(f"{indent}[{node.role}]{node.name}\n" for indent, _, node in rows))

    @property
    def _tree(self) -> str:
        return self.record.kdml.partition("RMK=")[0]

    def _nodes(self, node: Node) -> Iterator[Any]:
        """`~` is no node. Its role passes to its parent."""
        if node.label != "~":
            role = next((child.role for child in reversed(node.children) if child.label == "~"), node.role)
            name = node.label if node.label in REFERENCES else self._stock.sememe(node.label)
            children = [below for child in node.children for below in self._nodes(child)]
            yield anytree.Node(name, role=role or _NO_ROLE, children=children)
