"""The third stage: asks a provider for what scoring will need. Without a provider there is nothing to do."""

from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from sfcw.errors import CallError, NotAskedError, PluginError
from sfcw.fields import Case, Field, FieldKind, Query
from sfcw.fields.source import CutShort, NamedBackend, UnaskedError
from sfcw.languages import HOWNET, word_key
from sfcw.llm.tasks.entry import PICK_CHANCE, Entry, picked
from sfcw.pipeline.choose import in_english, meaning, unlisted
from sfcw.pipeline.toolkit import Toolkit
from sfcw.prediction import Notice
from sfcw.senses.sense import Sense

_KINDS: tuple[FieldKind, ...] = get_args(FieldKind)


class Gatherer:
    def __init__(self, provider: NamedBackend, toolkit: Toolkit) -> None:
        self._name, self._backend = provider
        self._toolkit = toolkit

    def gather(self, cases: Sequence[Case], *, explain: bool) -> list[Case]:
        """Cases that have been here before are left as they are."""
        if not len(self._toolkit.lexicon):
            return list(cases)  # No reply could save them from abstaining.
        kinds = frozenset(self._backend.kinds)
        # A provider that gives no fields, and only tells what a word means, leaves them to the thesaurus.
        provider = self._name if kinds else None
        fresh = {row: replace(c, provider=provider, unasked=kinds) for row, c in enumerate(cases) if not c.provider}
        if describe := getattr(self._backend, "describe", None):
            asked = {row: case for row, case in fresh.items() if _needs_describing(case)}
            entries = describe([case.row for case in asked.values()], [_offered(case) for case in asked.values()])
            fresh |= {row: self._with_entry(asked[row], entry) for row, entry in zip(asked, entries, strict=True)}
        fresh = {row: _without_stand_ins(case) for row, case in fresh.items()}
        while wanted := self._next_question([case for case in fresh.values() if case.is_open], explain):
            answered = dict(zip(map(id, wanted.cases), self._ask(wanted.cases, wanted.kind), strict=True))
            fresh = {row: answered.get(id(case), case) for row, case in fresh.items()}
        return [replace(fresh.get(row, case), unasked=frozenset()) for row, case in enumerate(cases)]

    def _next_question(self, cases: Sequence[Case], explain: bool) -> UnaskedError | None:
        """Lets the scorer read its fields, as far as the first that the provider has yet to be asked for."""
        if not any(case.unasked for case in cases):
            return None
        options, fields = self._toolkit.options, self._toolkit.context.fields
        read = getattr(self._toolkit.scorer(options.scorer), "gather", None)
        try:
            if read:
                read(cases)
            if explain or not read:
                for kind in _KINDS:
                    fields.gather(cases, kind)
            elif options.fallback not in ("none", options.scorer):
                fields.gather(cases, "synonym")
        except UnaskedError as wanted:
            return wanted
        return None

    def _ask(self, cases: Sequence[Case], kind: FieldKind) -> list[Case]:
        answers = self._backend.fields(list(map(_question, cases)), kind)
        if len(answers) != len(cases):
            raise PluginError(f"backend {self._name} gave {len(answers)} fields for {len(cases)} words")
        answered = []
        for case, answer in zip(cases, answers, strict=True):
            if isinstance(answer, CallError):
                case = case.noting(Notice.of(answer, f"the {kind} field"))
            elif isinstance(answer, CutShort):
                case = case.noting(Notice(f"the reply for the {kind} field was cut off by the model's token limit"))
            answered.append(self._with_field(case, kind, answer))
        return answered

    def _with_field(self, case: Case, kind: FieldKind, answer: Sequence[str] | CallError) -> Case:
        """The thesaurus supplies what the provider left empty or failed on."""
        source = self._toolkit.context.fields
        field = source.field(case, kind, self._name, () if isinstance(answer, CallError) else answer)
        may_fill = case.is_open and not isinstance(answer, NotAskedError) and case.query.given(kind) is None
        if not field.words and may_fill and kind != "translation":
            for filled in source.from_thesaurus([case], kind):
                if filled.words:
                    field, case = filled, case.noting(Notice(f"the {kind} field was filled from {filled.backend}"))
        fields = {**case.fields, kind: Field(kind, field.backend, field.words)}
        return replace(case, fields=fields, unasked=case.unasked - {kind})

    def _with_entry(self, case: Case, entry: Entry | CallError) -> Case:
        if isinstance(entry, CallError):
            case = case.noting(Notice.of(entry, "the fields"))
            for kind in _KINDS:
                case = self._with_field(case, kind, entry) if kind in case.unasked else case
            return case
        case = _without_stand_ins(self._with_meaning(case, entry))
        if entry.cut_short:
            case = case.noting(Notice("the reply was cut off by the model's token limit"))
        if case.is_open:
            for kind, words in entry.fields.items():
                case = self._with_field(case, kind, words)
        return case

    def _with_meaning(self, case: Case, entry: Entry) -> Case:
        if entry.sense is not None:
            return meaning(case, picked(case.senses, case.senses[entry.sense]), self._toolkit)
        row = case.row
        if entry.unknown and not case.senses:
            return replace(case, abstains=True).noting(Notice(f"{self._name} does not know this word"))
        if not (entry.english if row.lang not in HOWNET else entry.definition):
            return case
        defined = replace(row, definition=entry.definition or row.definition, pos=row.pos or entry.pos)
        source = self._name if entry.definition else case.definition_source
        notices = (Notice(f"the definition is from {self._name}"),) if entry.definition else ()
        others = tuple([replace(sense, chance=sense.chance * (1 - PICK_CHANCE)) for sense in case.senses])
        case = replace(case, given=defined, definition_source=source, notices=notices, abstains=False)
        if not entry.english:
            return unlisted(case, others, self._toolkit)
        query = in_english(defined, entry.english)
        return replace(case, query=query, key=word_key(query.word), senses=others, is_listed=False)


def _without_stand_ins(case: Case) -> Case:
    """Drops the synonym and hypernyms that were taken from a note, so that the provider is asked for real ones."""
    if not (case.provider and case.meant and case.meant.note and not case.meant.synset):
        return case
    return replace(case, query=replace(case.query, synonyms=case.row.synonyms, hypernyms=case.row.hypernyms))


def _needs_describing(case: Case) -> bool:
    row = case.row
    if row.context and case.is_in_doubt and case.definition_source != "input":
        return True
    is_complete = row.definition and None not in (row.synonyms, row.hypernyms, row.translations)
    return case.abstains or (case.is_open and not is_complete)


def _offered(case: Case) -> Sequence[Sense]:
    """The senses among which a sentence is to choose, or of which the first is to be described."""
    return case.senses if case.is_listed or case.row.context else ()


def _question(case: Case) -> Query:
    """A word is asked about as it was typed, since that is how caches and recordings know it."""
    row = case.row
    return row if row.lang == case.query.lang and (row.definition or not row.context) else case.query
