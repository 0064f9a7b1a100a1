"""Tags a text in three steps: reads its words and ranks their senses, asks an LLM if told to, and adds the trees."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from msgspec.structs import asdict

from sfcw.errors import InputError, UsageError
from sfcw.languages import parse_language
from sfcw.predictor import Predictor
from sfcw.query import checked_text
from sfcw.text.answers import Answers
from sfcw.text.dictionary import Dictionary
from sfcw.text.entries import entries
from sfcw.text.own_senses import with_own_term
from sfcw.text.parsing import parse
from sfcw.text.passages import Passage, passages
from sfcw.text.ranking import rank_section
from sfcw.text.sections import Section, chunks
from sfcw.text.untagged import untagged
from sfcw.text.uses import Reading, Use
from sfcw.text.words import MAX_TEXT_LENGTH, Sentence, TaggedWord, TaggedWords

if TYPE_CHECKING:
    from sfcw.backends.chat import LlmBackend


class Tagger:
    """Made from a `Predictor`, or from the keywords of one. It remembers senses, so keep it, and on one thread.

    With `send_text`, the predictor's LLM is sent each passage that has an uncertain word, and is asked nothing else.
    """

    def __init__(
        self,
        predictor: Predictor | None = None,
        /,
        *,
        spacy_model: str | None = None,
        send_text: bool = False,
        **settings: Any,
    ) -> None:
        if predictor is None:
            predictor = Predictor(**settings)
        elif settings:
            predictor = predictor.with_options(**settings)
        self.predictor, self.spacy_model = predictor, spacy_model
        self.llm = llm_for_texts(predictor) if send_text else None
        self._local = _without_llm(predictor) if send_text else predictor
        self._lexicon_version = predictor.knowledge.own_version
        self._dictionary = Dictionary(self._local)
        self._answers = Answers(self._local, self._dictionary)

    def tag(self, text: str, lang: str | None = None, *, segmented: bool = False) -> TaggedWords:
        """The content words of a plain text, in order. The list's `untagged` has the sentences that were left."""
        return self.words(self.ask_llm(self.read_text(text, lang, segmented=segmented)))

    def tag_sentences(self, sentences: Sequence[Sentence]) -> list[list[TaggedWord]]:
        """The content words of each sentence. Those that follow each other in one document are read together."""
        tagged = (self.answer(self.ask_llm(self.read(chunk))) for chunk in chunks(sentences))
        return [words for chunk in tagged for passage in chunk for words in passage]

    def read_text(self, text: str, lang: str | None = None, *, segmented: bool = False) -> list[Reading]:
        """The first step, for a whole text."""
        if len(text) > MAX_TEXT_LENGTH:
            raise InputError(f"the text has over {MAX_TEXT_LENGTH:,} characters; cut it up, or use `sfcw tag`")
        checked_text(text, "text", MAX_TEXT_LENGTH)
        found = passages(io.StringIO(text), segmented=segmented)
        return [reading for chunk in chunks(found) for reading in self.read(chunk, lang)]

    def read(self, sections: Sequence[Section], lang: str | None = None) -> list[Reading]:
        """The first step: finds each passage's words, and ranks their senses by all of its section."""
        parsed = iter(self.parse([each for own in sections for each in own if isinstance(each, Passage)], lang))
        dictionary = self._dictionary  # Parsing has just refreshed it.
        readings = []
        for section in sections:
            sentences = [next(parsed) if isinstance(each, Passage) else [each] for each in section]
            uses = [[Use(each, entry) for entry in entries(each, dictionary)] for each in chain(*sentences)]
            ranked = ([with_own_term(use, dictionary) for use in own] for own in rank_section(self._local, uses))
            readings += [Reading(own, list(islice(ranked, len(own)))) for own in sentences]
        return readings

    def ask_llm(self, readings: list[Reading]) -> list[Reading]:
        """The second step: with `send_text`, the LLM chooses the senses of uncertain words."""
        if not self.llm:
            return readings
        from sfcw.text.asking import with_choices

        return with_choices(self.llm, readings)

    def answer(self, readings: Sequence[Reading]) -> list[list[list[TaggedWord]]]:
        """The last step: the words of each sentence of each passage, with their trees."""
        self._refresh()
        uses = [use for reading in readings for own in reading.uses for use in own]
        words = self._answers.words(uses)
        return [[list(islice(words, len(own))) for own in reading.uses] for reading in readings]

    def words(self, readings: Sequence[Reading]) -> TaggedWords:
        """The last step, for a whole text."""
        words = TaggedWords(numbered(chain.from_iterable(self.answer(readings))))
        words.untagged = untagged([sentence for reading in readings for sentence in reading.sentences])
        return words

    def parse(self, some: Sequence[Passage], lang: str | None = None) -> list[list[Sentence]]:
        lang = parse_language(lang) if lang else self.predictor.options.lang
        return parse(some, lang, self.spacy_model, self.dictionary())

    def dictionary(self) -> Dictionary:
        self._refresh()
        return self._dictionary

    def _refresh(self) -> None:
        """Forgets all words and answers if the user's lexicon has changed."""
        self.predictor.knowledge.refresh()
        if (version := self.predictor.knowledge.own_version) != self._lexicon_version:
            self._lexicon_version = version
            self._dictionary = Dictionary(self._local)
            self._answers = Answers(self._local, self._dictionary)


def numbered(sentences: Iterable[Iterable[TaggedWord]], first: int = 1) -> Iterator[TaggedWord]:
    for number, words in enumerate(sentences, first):
        for word in words:
            word.sentence = number
            yield word


def llm_for_texts(predictor: Predictor) -> "LlmBackend":
    if not predictor.options.provider:
        raise UsageError("--send-text needs an LLM; name one with --backend")
    return predictor.llm()


def _without_llm(predictor: Predictor) -> Predictor:
    if predictor.options.review:
        raise UsageError("give --send-text or --review, not both: --send-text makes one call for a passage")
    wanted, own = asdict(predictor.options.for_scoring()), asdict(predictor.options)
    return predictor.with_options(**{name: value for name, value in wanted.items() if value != own[name]})
