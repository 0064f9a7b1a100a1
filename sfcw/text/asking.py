"""Sends passages to an LLM, which chooses the senses of their uncertain words. Only `--send-text` leads here."""

import logging
from collections.abc import Sequence
from itertools import islice

from sfcw.backends.chat import LlmBackend, as_offered
from sfcw.errors import CallError
from sfcw.llm.records import Prompt, Reply
from sfcw.llm.tasks.entry import picked
from sfcw.llm.tasks.passage import Choice, Doubt, parse_passage, passage_prompt
from sfcw.prediction import Notice
from sfcw.query import Query
from sfcw.senses.sense import Sense
from sfcw.text.uses import SURE, Reading, Use

MOST_SENSES = 16
"""How many of a word's likeliest senses are offered."""
_LIKELY_NAME = 0.01
"""A reading of the word as an unlisted name is offered only if it has this chance."""
_log = logging.getLogger(__name__)


def with_choices(llm: LlmBackend, readings: Sequence[Reading]) -> list[Reading]:
    """One call for each passage that has an uncertain word. It uses no scorer, so any thread may wait here."""
    questions = {place: asked for place, reading in enumerate(readings) if (asked := _Question(reading)).doubts}
    answers = llm.broker.ask(llm.client, [question.prompt() for question in questions.values()])
    chosen = {place: questions[place].answered(answer) for place, answer in zip(questions, answers, strict=True)}
    return [chosen.get(place, reading) for place, reading in enumerate(readings)]


class _Question:
    """What the LLM is asked about one passage."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._text = ""
        self._uses = [use for own in reading.uses for use in own]
        self.doubts: dict[int, Doubt] = {}
        """The uncertain words, by their places in `_uses`."""
        places = iter(range(len(self._uses)))
        for sentence, uses in zip(reading.sentences, reading.uses, strict=True):
            for use, place in zip(uses, places, strict=False):
                if _is_uncertain(use):
                    end = len(self._text) + use.tokens[0].end
                    glosses = tuple(map(as_offered, _offered(use)))
                    self.doubts[place] = Doubt(end, use.entry.lemma, use.entry.pos, glosses)
            self._text += sentence.text + " " * sentence.space_after

    def prompt(self) -> Prompt:
        lang = self._uses[min(self.doubts)].sentence.lang
        return passage_prompt(self._text, lang, list(self.doubts.values()))

    def answered(self, answer: Reply | CallError) -> Reading:
        uses, places = list(self._uses), list(self.doubts)
        if isinstance(answer, CallError):
            for place in places:
                uses[place] = uses[place]._replace(failure=Notice.of(answer, "the passage"))
        elif choices := parse_passage(answer, list(self.doubts.values())):
            for number, choice in choices.items():
                uses[places[number]] = _chosen(uses[places[number]], choice)
        else:
            _log.warning("The LLM chose no sense in some passages, which keep the ranker's choices")
        unread = iter(uses)
        return self._reading._replace(uses=[list(islice(unread, len(own))) for own in self._reading.uses])


def _is_uncertain(use: Use) -> bool:
    """Senses that have the same tree count as one."""
    if not use.senses:
        return True
    first, *others = use.senses
    return first.chance + sum(sense.chance for sense in others if first.kdml and sense.kdml == first.kdml) < SURE


def _offered(use: Use) -> list[Sense]:
    """The likeliest senses, sorted by id, so that their order does not hint at the ranker's choice."""
    likely = [sense for sense in use.senses if sense.source != "names" or sense.chance >= _LIKELY_NAME]
    return sorted(likely[:MOST_SENSES], key=lambda sense: (sense.source == "names", sense.id))


def _chosen(use: Use, choice: Choice) -> Use:
    if choice.sense is not None:
        return use._replace(senses=picked(use.senses, _offered(use)[choice.sense]))
    defined = Query(
        word=use.entry.lemma,
        lang=use.entry.lang,
        pos=use.entry.pos,
        definition=choice.definition,
        hypernyms=choice.hypernyms or None,
    )
    return use._replace(senses=(), defined=defined)
