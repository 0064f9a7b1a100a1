"""A semantic field, and the case that carries one row through the stages."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

import msgspec

from sfcw.prediction import Notice
from sfcw.query import Query
from sfcw.senses.sense import Sense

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
    """A translation's senses are those of the other language's lexicon."""


class Case(msgspec.Struct, frozen=True):
    """A row on its way to an answer. Each stage makes a new one."""

    query: Query
    """What is to be scored: the row, or the sense that it means."""
    key: str
    """The `word_key` of the query's word."""
    hidden: frozenset[int] = frozenset()
    """Senses that must not serve as evidence."""

    # From resolving and choosing
    given: Query | None = None
    """The row. None until its sense has been chosen."""
    senses: tuple[Sense, ...] = ()
    """The senses of the row's word, likeliest first."""
    is_listed: bool = False
    """Whether the row means the first of them."""
    is_in_doubt: bool = False
    """Whether that was judged from hints, so that the doubt belongs in the confidence."""
    by_gloss: Query | None = None
    """The same question for the other language's scorer, if the definition is in that language."""
    definition_source: str | None = None
    abstains: bool = False
    notices: tuple[Notice, ...] = ()

    # From gathering
    provider: str | None = None
    """The backend that was asked in place of the thesaurus."""
    fields: Mapping[FieldKind, Field] = {}
    """The provider's answers, as words alone."""
    unasked: frozenset[FieldKind] = frozenset()
    """The kinds of field that the provider can still be asked for."""
    to_review: bool = False

    @property
    def row(self) -> Query:
        return self.given or self.query

    @property
    def meant(self) -> Sense | None:
        return self.senses[0] if self.is_listed else None

    @property
    def is_known(self) -> bool:
        return bool(self.is_listed and self.senses and self.senses[0].sememes)

    @property
    def is_open(self) -> bool:
        """Whether a scorer is to answer it."""
        return not (self.is_known or self.abstains or any(notice.kind == "error" for notice in self.notices))

    @property
    def awaits_replies(self) -> bool:
        return any(notice.kind == "planned" for notice in self.notices)

    def visible(self, senses: tuple[int, ...]) -> tuple[int, ...]:
        return tuple([sense for sense in senses if sense not in self.hidden]) if self.hidden else senses

    def noting(self, notice: Notice) -> "Case":
        return msgspec.structs.replace(self, notices=(*self.notices, notice))
