"""A batch's fields: from the row itself, from its own text, from a provider's answers, or from a thesaurus."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol, get_args

from sfcw.errors import CallError
from sfcw.fields.field import Case, Field, FieldKind, Member
from sfcw.languages import Pos, word_key
from sfcw.lexicon import Lexicon
from sfcw.lexicon.splitting import definition_terms, parts_of
from sfcw.query import Query

MAX_MEMBERS = 30
"""Only so many of a field's annotated words count, the first ones, since every pair of them is compared."""
_UNGIVEN = {kind: Field(kind, "none") for kind in get_args(FieldKind)}


class Backend(Protocol):
    """Where fields come from. An entry point in `sfcw.backends` is called with a `BackendContext` to make one."""

    @property
    def kinds(self) -> Collection[FieldKind]:
        """The kinds of field that it can be asked for."""

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> Sequence[Sequence[str] | CallError]:
        """For each query, the field's words, closest first, or the reason that this one query failed."""


class CutShort(list[str]):
    """The whole words of a reply that was stopped by a limit on its length."""


class NamedBackend(NamedTuple):
    name: str
    backend: Backend


class UnaskedError(Exception):
    """Tells the gathering stage what a scorer needs next from the provider."""

    def __init__(self, kind: FieldKind, cases: Sequence[Case]) -> None:
        self.kind, self.cases = kind, cases


class FieldSource:
    """Never waits on a network. A lexicon or a thesaurus is opened by the first field that needs it."""

    def __init__(
        self,
        lexicon: Lexicon,
        senses_of: Callable[[str, Pos | None], tuple[int, ...]],
        other_lexicon: Callable[[], Lexicon | None],
        thesaurus_for: Callable[[FieldKind], NamedBackend | None],
        parts: str,
    ) -> None:
        self._lexicon, self._senses_of, self._other_lexicon = lexicon, senses_of, other_lexicon
        self._thesaurus_for, self._parts = thesaurus_for, parts
        self._member = lru_cache(1 << 15)(self._look_up)

    def gather(self, cases: Sequence[Case], kind: FieldKind) -> list[Field]:
        """Each case's field of this kind."""
        fields = [self._own_field(case, kind) for case in cases]
        lacking = [row for row, field in enumerate(fields) if self._needs_backend(field)]
        if unasked := [cases[row] for row in lacking if kind in cases[row].unasked]:
            raise UnaskedError(kind, unasked)
        left = []
        for row in lacking:
            case = cases[row]
            if (answer := case.fields.get(kind)) and answer.words:
                fields[row] = self.field(case, kind, answer.backend, answer.words)
            elif not case.provider or kind == "translation":
                left.append(row)
        for row, field in zip(left, self.from_thesaurus([cases[row] for row in left], kind), strict=False):
            fields[row] = field
        return fields

    def from_thesaurus(self, cases: Sequence[Case], kind: FieldKind) -> list[Field]:
        """Each case's field, or none at all if no thesaurus in use gives this kind."""
        if not (cases and (thesaurus := self._thesaurus_for(kind))):
            return []
        answers = thesaurus.backend.fields([case.query for case in cases], kind)
        return [
            self.field(case, kind, thesaurus.name, () if isinstance(words, CallError) else words)
            for case, words in zip(cases, answers, strict=True)
        ]

    def lexicon_of(self, kind: FieldKind) -> Lexicon | None:
        return self._other_lexicon() if kind == "translation" else self._lexicon

    def field(self, case: Case, kind: FieldKind, backend: str, words: Sequence[str]) -> Field:
        """The words other than the case's own, each once, with the senses that it may see."""
        members: list[Member] = []
        listed: list[str] = []
        seen, pos = {case.key}, case.query.pos
        hides = case.hidden and kind != "translation"
        for word in words:
            key, member = self._member(word, pos, kind)
            if key in seen:
                continue
            seen.add(key)
            listed.append(word)
            if member and hides:
                member = member._replace(senses=case.visible(member.senses))
            if member and member.senses and len(members) < MAX_MEMBERS:
                members.append(member)
            if len(members) == MAX_MEMBERS and len(listed) >= 2 * MAX_MEMBERS:
                break  # Cilin's fields run to hundreds.
        return Field(kind, backend, tuple(listed), tuple(members))

    def _own_field(self, case: Case, kind: FieldKind) -> Field:
        query = case.query
        if kind == "character":
            return self.field(case, kind, "local", parts_of(case.key, self._lexicon))
        if kind == "definition":
            terms = definition_terms(query.definition or "", query.pos, self._lexicon)
            genus = self.field(case, kind, "local", [term.key for term in terms if term.is_genus])
            return genus if genus.members else self.field(case, kind, "local", [term.key for term in terms])
        given = query.given(kind)
        return _UNGIVEN[kind] if given is None else self.field(case, kind, "input", given)

    def _needs_backend(self, field: Field) -> bool:
        if field.kind == "character":
            return self._parts == "llm" or (self._parts == "auto" and not field.members)
        return field.backend == "none"

    def _look_up(self, word: str, pos: Pos | None, kind: FieldKind) -> tuple[str, Member | None]:
        key, lexicon = word_key(word), self.lexicon_of(kind)
        if not lexicon:
            return key, None
        senses = self._senses_of(key, pos) if lexicon is self._lexicon else lexicon.senses_of(key, pos)
        return key, Member(word, senses, kind) if senses else None
