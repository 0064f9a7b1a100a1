"""Asks an LLM for notes on a list of words, through the cache, replay and the limits that every task has."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sfcw.errors import CallError, RowError
from sfcw.llm.tasks.notes import NotesRequest, notes_prompt, parse_notes
from sfcw.predictor import Predictor
from sfcw.query import Query
from sfcw.resources.progress import progress
from sfcw.senses.note import Note
from sfcw.tables import Row

_AT_ONCE = 256
_CUT_SHORT = "the reply was cut short, so some senses may lack notes; raise the token limit in the preset's settings"


@dataclass
class NotesReport:
    notes: list[Note] = field(default_factory=list)
    declined: int = 0
    """How many words the model did not know."""
    problems: list[str] = field(default_factory=list)


def write_notes_on(rows: Iterable[Row], predictor: Predictor, *, is_brief: bool = False) -> NotesReport:
    """Every row is read before any call is paid for."""
    llm, report = predictor.llm(), NotesReport()
    words = list(dict.fromkeys(_word(row, predictor) for row in rows))
    for start in progress(range(0, len(words), _AT_ONCE), "Writing notes"):
        requests = [request_for(*word, predictor, is_brief=is_brief) for word in words[start : start + _AT_ONCE]]
        for request, answer in zip(requests, llm.broker.ask(llm.client, [*map(notes_prompt, requests)]), strict=True):
            if isinstance(answer, CallError):
                report.problems.append(f"{request.word}: {answer}")
            elif (notes := parse_notes(answer, request)) or answer.truncated:
                report.notes += notes
                if answer.truncated:
                    report.problems.append(f"{request.word}: {_CUT_SHORT}")
            elif any(map(str.isalnum, answer.text.replace(request.word, ""))):
                report.problems.append(f"{request.word}: the reply has no notes; a stronger model may do better")
            else:
                report.declined += 1
    return report


def request_for(word: str, lang: str, predictor: Predictor, *, is_brief: bool = False) -> NotesRequest:
    """Without the senses that it has only as an inflected or traditional form of another word, which has the notes."""
    listed = predictor.toolkit(lang).ranker.inventory.senses(word, lang).senses
    own = list({sense.synset or sense.tag: sense for sense in reversed(listed) if not sense.inflected_as}.values())
    spelt = [sense for sense in own if word in sense.words or not sense.is_set]
    return NotesRequest(word, lang, spelt or own, is_brief)


def _word(row: Row, predictor: Predictor) -> tuple[str, str]:
    with row.reading() as values:
        if not (query := Query.from_row(values, predictor.options.lang)).word:
            raise RowError("notes are on words, and this row has only an id")
    return query.word, query.lang
