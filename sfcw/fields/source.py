"""Gathers fields for a batch: from the row itself, from its own text, or from a backend."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from sfcw.errors import CallError, MissingReplyError, PluginError
from sfcw.fields.field import Case, Field, FieldKind, Member
from sfcw.fields.query import Query
from sfcw.fields.splitting import definition_terms, parts_of
from sfcw.languages import Pos, word_key
from sfcw.lexicon import Lexicon

PROVIDER_FAILED = "provider failed"
"""How the warning begins on a row that another run might answer better."""
NOT_ASKED = "not asked, in a dry run"

MAX_MEMBERS = 30
"""A field's first annotated words, in the order given, are all that count: comparing them costs their square."""


class Backend(Protocol):
    """Where fields come from. An entry point in `sfcw.backends` is called with a `BackendContext` to make one."""

    @property
    def kinds(self) -> Collection[FieldKind]:
        """The kinds of field that it can be asked for."""

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> Sequence[Sequence[str] | CallError]:
        """For each query, the field's words, closest first, or the reason that this one query failed."""


class CutShort(list[str]):
    """The whole words of a reply that was stopped by a limit on its length."""


class NotAskedError(CallError):
    """A dry run's answer. Nothing stands in for it, so every field that a real run could need gets counted."""

    def __str__(self) -> str:
        return NOT_ASKED


class NamedBackend(NamedTuple):
    name: str
    backend: Backend


class FieldSource:
    """`filler`, a thesaurus, supplies what the `chosen` backend left empty or failed on."""

    def __init__(
        self,
        lexicon: Lexicon,
        chosen: NamedBackend | None,
        filler: NamedBackend | None = None,
        parts: str = "auto",
        other_lexicon: Callable[[], Lexicon | None] = lambda: None,
    ) -> None:
        self._other_lexicon = other_lexicon
        self._lexicon, self._chosen, self._filler, self._parts = lexicon, chosen, filler, parts
        self._member = lru_cache(1 << 14)(self._look_up)

    def gather(self, cases: Sequence[Case], kind: FieldKind) -> list[Field]:
        """Each case's field of this kind. It is kept in the case, so nothing is asked twice."""
        unanswered = []
        for case in cases:
            if kind not in case.fields:
                case.fields[kind] = field = self._own_field(case, kind)
                if self._needs_backend(field) and not (case.error or case.sealed):
                    unanswered.append(case)
        if self._chosen and kind in self._chosen.backend.kinds:
            asked = self._ask(self._chosen, unanswered, kind)
            if self._filler and kind in self._filler.backend.kinds:
                self._fill(self._filler, asked, kind)
        return [case.fields[kind] for case in cases]

    def field(self, case: Case, kind: FieldKind, backend: str, words: Sequence[str]) -> Field:
        """The words other than the case's own, each once, with the senses that it may see."""
        members: list[Member] = []
        listed, seen = [], {case.key}
        for word in words:
            key, member = self._member(word, case.query.pos, kind)
            if key in seen:
                continue
            seen.add(key)
            listed.append(word)
            if member and case.hidden and kind != "translation":
                member = member._replace(senses=case.visible(member.senses))
            if member and member.senses and len(members) < MAX_MEMBERS:
                members.append(member)
        return Field(kind, backend, tuple(listed), tuple(members))

    def _own_field(self, case: Case, kind: FieldKind) -> Field:
        query = case.query
        if kind == "character":
            return self.field(case, kind, "local", parts_of(case.key, self._lexicon))
        if kind == "definition":
            terms = definition_terms(query.definition or "", query.pos, self._lexicon)
            genus = self.field(case, kind, "local", [term.key for term in terms if term.is_genus])
            return genus if genus.members else self.field(case, kind, "local", [term.key for term in terms])
        given = {"synonym": query.synonyms, "taxonomic": query.hypernyms, "translation": query.translations}.get(kind)
        return Field(kind, "none") if given is None else self.field(case, kind, "input", given)

    def _needs_backend(self, field: Field) -> bool:
        if field.kind == "character":
            return self._parts == "llm" or (self._parts == "auto" and not field.members)
        return field.backend == "none"

    def _ask(self, asked: NamedBackend, cases: Sequence[Case], kind: FieldKind) -> list[Case]:
        """Gives the cases that were really asked about."""
        answers = asked.backend.fields([case.query for case in cases], kind) if cases else []
        if len(answers) != len(cases):
            raise PluginError(f"backend {asked.name} gave {len(answers)} fields for {len(cases)} words")
        for case, answer in zip(cases, answers, strict=True):
            if isinstance(answer, MissingReplyError):
                case.error = str(answer)
            elif isinstance(answer, CallError):
                case.warn(f"{PROVIDER_FAILED} on the {kind} field: {answer}")
            elif answer or kind != "character":
                case.fields[kind] = self.field(case, kind, asked.name, answer)
            if isinstance(answer, CutShort):
                case.warn(f"the reply for the {kind} field was cut off by the model's token limit")
        return [case for case, answer in zip(cases, answers, strict=True) if not isinstance(answer, NotAskedError)]

    def _fill(self, filler: NamedBackend, cases: Sequence[Case], kind: FieldKind) -> None:
        empty = [(case, case.fields[kind]) for case in cases if not case.fields[kind].words and not case.error]
        self._ask(filler, [case for case, _ in empty], kind)
        for case, before in empty:
            if case.fields[kind].words:
                case.warn(f"the {kind} field was filled from {filler.name}")
            else:
                case.fields[kind] = before

    def _look_up(self, word: str, pos: Pos | None, kind: FieldKind) -> tuple[str, Member | None]:
        key = word_key(word)
        lexicon = self._other_lexicon() if kind == "translation" else self._lexicon
        senses = lexicon.senses_of(key, pos) if lexicon else ()
        return key, Member(word, senses, kind) if senses else None
