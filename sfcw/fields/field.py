"""A semantic field, and the case that collects one query's fields."""

from typing import Literal, NamedTuple

import msgspec

from sfcw.fields.query import Query

FieldKind = Literal["synonym", "related", "character", "taxonomic", "definition", "translation"]


class Member(NamedTuple):
    """An annotated word of a field, with the numbers of its senses in the lexicon, commonest first."""

    word: str
    senses: tuple[int, ...]
    kind: FieldKind


class Field(NamedTuple):
    kind: FieldKind
    backend: str
    """A backend's name, `input` for the row's own words, or `local` for what was split from its text."""
    words: tuple[str, ...] = ()
    members: tuple[Member, ...] = ()


class Case(msgspec.Struct):
    """A query on its way to an answer."""

    query: Query
    key: str
    """The `word_key` of the query's word."""
    hidden: frozenset[int] = frozenset()
    """Senses that must not serve as evidence."""
    fields: dict[FieldKind, Field] = {}
    warnings: list[str] = []
    error: str | None = None
    sealed: bool = False
    """Whether another process has already asked the backend for all that it is going to."""

    def visible(self, senses: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([sense for sense in senses if sense not in self.hidden]) if self.hidden else senses

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
