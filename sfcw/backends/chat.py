"""Fields from a chat model: which task a row is put to, given the replies that are already stored."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from msgspec.structs import replace

from sfcw.errors import CallError
from sfcw.fields import FieldKind, Query
from sfcw.fields.source import CutShort
from sfcw.languages import HOWNET
from sfcw.llm.broker import Broker
from sfcw.llm.clients.base import ChatBackend
from sfcw.llm.records import Prompt, Reply
from sfcw.llm.tasks import entry
from sfcw.llm.tasks.entry import Entry, Question, entry_prompt, parse_entry, split_offer
from sfcw.llm.tasks.field import TASKS, field_prompt, parse_words
from sfcw.llm.tasks.prompts import read_template
from sfcw.sememes.sets import f1
from sfcw.senses.sense import Sense

_Fields = dict[FieldKind, Sequence[str]]
_NO_FIELDS: _Fields = dict.fromkeys(entry.FIELD_KEYS, ())


class LlmBackend:
    kinds = tuple(TASKS)

    def __init__(self, client: ChatBackend, broker: Broker) -> None:
        self.client, self.broker, self.identity, self._options = client, broker, client.identity, client.options
        self._own_template = read_template(Path(self._options.prompt).expanduser()) if self._options.prompt else None

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> list[Sequence[str] | CallError]:
        """The paper's way: a call for each field."""
        if self._recording_lacks(f"{TASKS[kind]}.v1"):
            return [[] for _ in queries]
        answers = self.broker.ask(self.client, [self._field_prompt(query, kind) for query in queries])
        return [
            answer if isinstance(answer, CallError) else _words(answer, query.word)
            for query, answer in zip(queries, answers, strict=True)
        ]

    def describe(
        self, queries: Sequence[Query], senses: Sequence[Sequence[Sense]] | None = None
    ) -> list[Entry | CallError]:
        """At most one call for each query. A kind of field that an entry lacks is left to `fields`.

        A query's `senses` are its word's. Its sentence chooses among them; without one, the first is described.
        """
        listed = senses or [()] * len(queries)
        questions = [self._question_and_offer(query, own) for query, own in zip(queries, listed, strict=True)]
        plans = [self._plan(question, offered) for question, offered in questions]
        answers = iter(self.broker.ask(self.client, [entry_prompt(question) for question, _ in plans if question]))
        entries: list[Entry | CallError] = []
        for (question, fields), (_, offered), own in zip(plans, questions, listed, strict=True):
            if not question:
                entries.append(Entry(fields, cut_short=any(isinstance(words, CutShort) for words in fields.values())))
            elif isinstance(answer := next(answers), CallError):
                entries.append(answer)
            else:
                entries.append(_completed(parse_entry(answer, question), fields, offered, own))
        return entries

    def _question_and_offer(self, query: Query, senses: Sequence[Sense]) -> tuple[Question, Sequence[Sense]]:
        """What to ask, and the senses that it offers.

        A question whose reply is stored is preferred, so a row is not paid for again when its word gains senses.
        """
        question = self._question(query, senses)
        if query.definition or not senses:
            return question, senses
        plain = [sense for sense in senses if sense.source in ("knowledge", "wordnet", "grammar")]
        singles = [] if query.context else [[sense] for sense in plain]
        for offered in (senses, plain, *singles):
            if self.broker.stored(self.client, entry_prompt(earlier := self._question(query, offered))):
                return earlier, offered
        # A run that asked for one field a call recorded its picks with no fields.
        for asked in (question, question._replace(kinds=())):
            if shown := self._recorded_offers.get(split_offer(entry_prompt(asked).text)[0]):
                recorded = asked._replace(senses=[(None, line) for line in shown], is_as_recorded=True)
                return recorded, [max(senses, key=partial(_likeness, line)) for line in shown]
        return question, senses

    @cached_property
    def _recorded_offers(self) -> dict[str, list[str]]:
        """The senses that each recorded question offered. Its pick means one of those, whatever is listed now."""
        return dict(map(split_offer, self.broker.recording.of(self.client, "sense"))) if self._options.replay else {}

    def _plan(self, question: Question, senses: Sequence[Sense]) -> tuple[Question | None, _Fields]:
        """What to ask, if anything, and the fields that need no asking."""
        query, has_entries = question.query, not self._recording_lacks(entry.TEMPLATE)
        if query.lang not in HOWNET:
            return question, {}
        if has_entries and question.defines and query.context:
            return question, {}  # No stored field was written with the sentence in view.
        if has_entries and not question.kinds and (self._options.scorer_reads_only_fields or not question.defines):
            return None, {}
        prompts = {kind: self._field_prompt(query, kind) for kind in TASKS}
        if stored := {kind: prompt for kind, prompt in prompts.items() if self.broker.stored(self.client, prompt)}:
            return (None, {}) if self._is_field_by_field else self._plan_around(stored, question)
        if has_entries:
            return question, {}
        # Earlier releases answered any annotated word from the lexicon, so their recordings lack it.
        return None, _NO_FIELDS if any(sense.sememes for sense in senses) else {}

    def _plan_around(self, stored: dict[FieldKind, Prompt], question: Question) -> tuple[Question | None, _Fields]:
        """Fields that were paid for one at a time are not paid for again. Only synonyms or hypernyms justify a call."""
        if self.broker.stored(self.client, entry_prompt(question)):
            return question, {}
        answers = zip(stored, self.broker.ask(self.client, list(stored.values())), strict=True)
        fields = {kind: _words(answer, question.query.word) for kind, answer in answers if isinstance(answer, Reply)}
        lacking = [kind for kind in question.kinds if kind not in stored]
        asks = ("synonym" in lacking or "taxonomic" in lacking) and not self._recording_lacks(entry.TEMPLATE)
        return (question._replace(kinds=lacking) if asks else None), _NO_FIELDS | fields

    @cached_property
    def _is_field_by_field(self) -> bool:
        has_only_entries = self._recording_lacks("synonyms.v1") and not self._recording_lacks(entry.TEMPLATE)
        return (self._options.scorer_reads_only_fields or bool(self._own_template)) and not has_only_entries

    def _recording_lacks(self, template: str) -> bool:
        """Whether a recording is being replayed that never had this template."""
        return self.broker.never_recorded(self.client, "synonyms", template)

    def _question(self, query: Query, senses: Sequence[Sense]) -> Question:
        asks_fields = query.lang not in HOWNET or not self._is_field_by_field
        kinds = [kind for kind in entry.FIELD_KEYS if asks_fields and query.given(kind) is None]
        if query.definition:
            return Question(query, kinds)
        if senses and not query.context:
            return Question(replace(query, definition=senses[0].definition, pos=senses[0].pos), kinds)
        return Question(query, kinds, defines=True, senses=[(sense.pos, as_offered(sense)) for sense in senses])

    def _field_prompt(self, query: Query, kind: FieldKind) -> Prompt:
        return field_prompt(query, kind, self._own_template)


def as_offered(sense: Sense) -> str:
    """A sense as a model is shown it. Unless it is a synset, its gloss may be missing or wrong, so sememes follow."""
    sememes = "" if sense.synset and sense.definition else sense.kdml or ", ".join(sense.sememes)
    return f"{sense.definition or ''} {sememes}"


def _completed(parsed: Entry, stored: _Fields, offered: Sequence[Sense], own: Sequence[Sense]) -> Entry:
    """Adds the stored fields, and turns a pick among the senses that were offered into one among the word's own."""
    fields = {**stored, **parsed.fields}
    if parsed.definition or not offered:
        return parsed._replace(fields=fields, sense=None)
    meant = offered[parsed.sense or 0]
    is_picked = parsed.sense is not None or meant is not own[0]
    # The word is scored as this sense, and needs no English stand-in.
    return parsed._replace(fields=fields, english=None, sense=own.index(meant) if is_picked else None)


def _likeness(shown: str, sense: Sense) -> float:
    return f1(set(re.findall(r"\w+", shown)), set(re.findall(r"\w+", as_offered(sense))))


def _words(reply: Reply, headword: str) -> Sequence[str]:
    words = parse_words(reply.text, headword, truncated=reply.truncated)
    return CutShort(words) if reply.truncated else words
