"""Takes a corpus to the workers, a chunk at a time, and gives a line of JSON for each passage, in order.

As for `batch`, every call to a provider is made in this process.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice, repeat
from typing import NamedTuple

import msgspec

from sfcw.bulk.coordinator import Written
from sfcw.bulk.crew import Crew, cores, in_order
from sfcw.bulk.tally import OUTCOMES, Outcome
from sfcw.bulk.work import InProcess, Pending, T, Workers, finished
from sfcw.languages import HAN
from sfcw.prediction import Status
from sfcw.predictor import Predictor
from sfcw.text.conllu import as_conllu
from sfcw.text.passages import Passage
from sfcw.text.sections import Section, chunks
from sfcw.text.tagger import Tagger
from sfcw.text.untagged import untagged
from sfcw.text.uses import Reading
from sfcw.text.words import Sentence, TaggedWord, Untagged

CHUNKS_PER_WORKER = 4
"""Fewer would not repay the loading of spaCy in another process."""


class TaggedPassage(Outcome, kw_only=True):
    """A line of the journal."""

    sentences: list[list[TaggedWord]]
    conllu: list[str]
    untagged: list[Untagged]


class _Task(NamedTuple):
    sections: list[Section]
    kept: list[bytes | None]
    """For each passage: None to tag it, an earlier run's line to reuse, or b"" if its line is written already."""


class Tagging(NamedTuple):
    tagger: Tagger
    crew: Crew
    keeps_conllu: bool

    def results(
        self, passages: Iterable[Passage | Sentence], done: int, earlier: Iterator[bytes | None]
    ) -> Generator[Written, None, None]:
        """The lines of all but the first `done` passages. `earlier` has, for each of those, a line to reuse or None."""
        tasks = _tasks(passages, chain(repeat(b"", done), earlier, repeat(None)))
        first = list(islice(tasks, CHUNKS_PER_WORKER * cores()))
        if not first:
            return
        worthwhile = sum(bool(task.sections) for task in first) // CHUNKS_PER_WORKER
        with self.crew.open(self.tagger.predictor, worthwhile, partial(self._prepare, first)) as workers:
            for task, tagged in in_order(workers, chain(first, tasks), partial(self._start, workers)):
                new = iter(tagged if isinstance(tagged, tuple) else self._finish(tagged))
                lines = b"".join(next(new) if line is None else line for line in task.kept)
                yield Written(lines, OUTCOMES.decode_lines(lines))

    def _start(self, workers: Workers, task: _Task) -> Pending[tuple[bytes, ...] | list[Reading]]:
        """A worker does all of a task, unless a provider is to be asked."""
        if self.tagger.predictor.may_wait(()):
            return self._submit(workers, partial(_read, task))
        return self._submit(workers, partial(_tag, task, self.keeps_conllu))

    def _submit(self, workers: Workers, work: Callable[[Tagger], T]) -> Pending[T]:
        if isinstance(workers, InProcess):
            return finished(work(self.tagger))
        return workers.submit(partial(_in_worker, work, self.tagger.spacy_model))

    def _finish(self, readings: list[Reading]) -> tuple[bytes, ...]:
        return _lines(self.tagger, self.tagger.ask_llm(readings), self.keeps_conllu)

    def _prepare(self, tasks: Sequence[_Task]) -> None:
        predictor = self.tagger.predictor
        found = (passage for task in tasks for section in task.sections for passage in section)
        for lang in sorted({predictor.options.lang or _language(passage) for passage in found}):
            predictor.prepare(lang)


def _language(passage: Passage | Sentence) -> str:
    if isinstance(passage, Sentence) and not passage.untagged:
        return passage.lang
    return "zh" if HAN.search(passage.text) else "en"


def _tasks(passages: Iterable[Passage | Sentence], lines: Iterator[bytes | None]) -> Iterator[_Task]:
    """A chunk is read whole if any of its passages must be tagged, since the others are evidence."""
    for sections in chunks(passages):
        kept = list(islice(lines, sum(map(len, sections))))
        if any(line != b"" for line in kept):
            yield _Task(sections if None in kept else [], kept)


def _read(task: _Task, tagger: Tagger) -> list[Reading]:
    readings = zip(tagger.read(task.sections), task.kept, strict=False)
    return [reading for reading, line in readings if line is None]


def _tag(task: _Task, keeps_conllu: bool, tagger: Tagger) -> tuple[bytes, ...]:
    return _lines(tagger, _read(task, tagger), keeps_conllu)


def _lines(tagger: Tagger, readings: Sequence[Reading], keeps_conllu: bool) -> tuple[bytes, ...]:
    answered = zip(readings, tagger.answer(readings), strict=True)
    return tuple(_line(reading.sentences, tagged, keeps_conllu) for reading, tagged in answered)


def _line(sentences: list[Sentence], tagged: list[list[TaggedWord]], keeps_conllu: bool) -> bytes:
    words = list(chain.from_iterable(tagged))
    error = next((word.error for word in words if word.error), None)
    conllu = list(map(as_conllu, sentences, tagged)) if keeps_conllu else []
    status: Status = "error" if error else "predicted"
    retry = any(word.retry for word in words)
    line = TaggedPassage(status, error, retry, sentences=tagged, conllu=conllu, untagged=untagged(sentences))
    return msgspec.json.encode(line) + b"\n"


def _in_worker(work: Callable[[Tagger], T], spacy_model: str | None, predictor: Predictor) -> T:
    return work(_workers_tagger(predictor, spacy_model))


@lru_cache(1)
def _workers_tagger(predictor: Predictor, spacy_model: str | None) -> Tagger:
    return Tagger(predictor, spacy_model=spacy_model)
