"""Chooses a sense for each content word of a text, and scores each sense once."""

import io
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec.structs import asdict, replace

from sfcw.errors import InputError, UsageError
from sfcw.fields import Case, Query
from sfcw.languages import parse_language, word_key
from sfcw.pipeline.answers import confidence_among
from sfcw.pipeline.choose import meaning, unlisted
from sfcw.prediction import Origin, Prediction, Status
from sfcw.predictor import Item, Predictor
from sfcw.query import checked_text
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.ranker import given
from sfcw.senses.sense import Sense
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

SENSES_KEPT = 200_000
"""More than WordNet has. Past this, the sense that has gone longest unused is forgotten."""


class _Answer(NamedTuple):
    """What is kept of a sense's prediction."""

    status: Status
    origin: Origin | None = None
    kdml: str | None = None
    sememes: tuple[str, ...] = ()
    confidence: float | None = None
    error: str | None = None
    retry: bool = False

    @classmethod
    def of(cls, found: Prediction) -> "_Answer":
        return cls(
            found.status, found.origin, found.kdml, (*found.sememes,), found.confidence, found.error, found.retry
        )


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
        self._answers: OrderedDict[Hashable, _Answer] = OrderedDict()
        self._knowledge: object = None
        self._dictionary = Dictionary(self._local)

    def tag(self, text: str, lang: str | None = None, *, segmented: bool = False) -> TaggedWords:
        """The content words of a plain text, in order. The list's `untagged` has the sentences that were left."""
        return self.words(self.asked(self.read_text(text, lang, segmented=segmented)))

    def tag_sentences(self, sentences: Sequence[Sentence]) -> list[list[TaggedWord]]:
        """The content words of each sentence. Those that follow each other in one document are read together."""
        tagged = (self.answer(self.asked(self.read(chunk))) for chunk in chunks(sentences))
        return [words for chunk in tagged for passage in chunk for words in passage]

    def read_text(self, text: str, lang: str | None = None, *, segmented: bool = False) -> list[Reading]:
        if len(text) > MAX_TEXT_LENGTH:
            raise InputError(f"the text has over {MAX_TEXT_LENGTH:,} characters; cut it up, or use `sfcw tag`")
        checked_text(text, "text", MAX_TEXT_LENGTH)
        found = passages(io.StringIO(text), segmented=segmented)
        return [reading for chunk in chunks(found) for reading in self.read(chunk, lang)]

    def read(self, sections: Sequence[Section], lang: str | None = None) -> list[Reading]:
        """The first step: finds each passage's words, and ranks their senses by all of its section."""
        parsed = iter(self.parse([each for own in sections for each in own if isinstance(each, Passage)], lang))
        dictionary, readings = self.dictionary(), []
        for section in sections:
            sentences = [next(parsed) if isinstance(each, Passage) else [each] for each in section]
            uses = [[Use(each, entry) for entry in entries(each, dictionary)] for each in chain(*sentences)]
            ranked = ([with_own_term(use, dictionary) for use in own] for own in rank_section(self._local, uses))
            readings += [Reading(own, list(islice(ranked, len(own)))) for own in sentences]
        return readings

    def asked(self, readings: list[Reading]) -> list[Reading]:
        """The second step, which does nothing without `send_text`."""
        if not self.llm:
            return readings
        from sfcw.text.asking import with_choices

        return with_choices(self.llm, readings)

    def answer(self, readings: Sequence[Reading]) -> list[list[list[TaggedWord]]]:
        """The last step: the words of each sentence of each passage, with their trees."""
        self.dictionary()
        uses = [use for reading in readings for own in reading.uses for use in own]
        words = map(self._word, uses, self._answered(uses))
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
        """As the knowledge is now. If that has changed, the answers are forgotten too."""
        self.predictor.knowledge.refresh()
        if (version := self.predictor.knowledge.version) != self._knowledge:
            self._knowledge, self._dictionary = version, Dictionary(self._local)
            self._answers.clear()
        return self._dictionary

    def _answered(self, uses: Sequence[Use]) -> list[_Answer]:
        """No sense is scored with its sentence, so its answer is the same wherever it first occurs."""
        keys = list(map(_key, uses))
        unknown = {key: use for key, use in zip(keys, uses, strict=True) if key not in self._answers}
        predictions = self._local.predict_many([*map(self._question, unknown.values())], explain=False)
        self._answers.update(zip(unknown, map(_Answer.of, predictions), strict=True))
        answers = [self._answers[key] for key in keys]
        for key, answer in dict(zip(keys, answers, strict=True)).items():
            if answer.retry:
                del self._answers[key]
            else:
                self._answers.move_to_end(key)
        while len(self._answers) > SENSES_KEPT:
            self._answers.popitem(last=False)
        return answers

    def _question(self, use: Use) -> Item:
        if defined := use.defined:
            case = Case(defined, word_key(defined.word), definition_source="input")
            return unlisted(case, (), self._local.toolkit(defined.lang))
        if not (senses := use.senses):
            return {"word": use.entry.lemma, "pos": use.entry.pos, "lang": use.entry.lang}
        query = Query(word=senses[0].lemma, lang=use.entry.lang)
        if senses[0].synset and not senses[0].sememes:
            return {"synset": senses[0].synset}
        # A gloss counts for more if it is not the word's main sense, which its spelling and its thesaurus tell of.
        others = () if senses[0].sememes else self._dictionary.senses(query.word, query.lang)
        weighed = given([sense for sense in others if _outweighs(sense, senses[0])], senses[0])
        return meaning(Case(query, word_key(query.word)), weighed, self._local.toolkit(query.lang))

    def _word(self, use: Use, answer: _Answer) -> TaggedWord:
        sentence, entry, senses, defined, failure = use
        sense = senses[0] if senses else None
        confidence = answer.confidence
        if sense and answer.sememes:
            meant = replace(sense, sememes=sense.sememes or answer.sememes, confidence=confidence)
            confidence = confidence_among([meant, *senses[1:]])
        if confidence is not None and confidence < self.predictor.options.min_confidence:
            answer = _Answer("abstained", retry=answer.retry)
        if failure and failure.kind == "error":
            answer, confidence = _Answer("error", error=failure.text), None
        elif failure:
            answer = answer._replace(retry=True)
        first, last = entry.tokens[0], entry.tokens[-1]
        (start, end), (sentence_start, sentence_end) = sentence.place(first, last), sentence.place()
        return TaggedWord(
            document=sentence.document,
            id=entry.id,
            text=sentence.text[sentence.tokens[first - 1].start : sentence.tokens[last - 1].end],
            lemma=sense.lemma if sense and sense.inflected_as else entry.lemma,
            pos=sense.pos if sense and not can_be(sense, entry.pos) else entry.pos,
            lang=entry.lang,
            start=start,
            end=end,
            pieces=sentence.pieces(entry.tokens),
            sentence_start=sentence_start,
            sentence_end=sentence_end,
            tokens=entry.tokens,
            sense=sense.id if sense else None,
            synset=sense.synset if sense else None,
            definition=meant_by.definition if (meant_by := sense or defined) else None,
            **answer._replace(confidence=confidence)._asdict(),
        )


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


def _outweighs(sense: Sense, other: Sense) -> bool:
    return sense.source == "knowledge" or sense.usage.get("frequency", 0) > other.usage.get("frequency", 0)


def _key(use: Use) -> Hashable:
    """A synset that is yet to be predicted is the same sense under each of its words."""
    if not use.senses:
        described = use.defined and (use.defined.definition, use.defined.hypernyms)
        return use.entry.lang, use.entry.lemma, use.entry.pos, described
    sense = use.senses[0]
    return sense.synset if sense.synset and not sense.sememes else sense.id
