"""Chooses a sense for each content word of a text, and scores each sense once."""

import io
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from sfcw.errors import InputError
from sfcw.fields import Case, Query
from sfcw.languages import parse_language, word_key
from sfcw.pipeline.answers import confidence_among
from sfcw.pipeline.choose import meaning
from sfcw.prediction import Origin, Prediction, Status
from sfcw.predictor import Item, Predictor
from sfcw.query import MAX_DEFINITION_LENGTH, MAX_WORD_LENGTH, checked_text
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.sense import Sense
from sfcw.text.dictionary import Dictionary
from sfcw.text.entries import Headword, entries
from sfcw.text.parsing import parse
from sfcw.text.passages import Passage, chunks, passages
from sfcw.text.untagged import untagged
from sfcw.text.words import MAX_TEXT_LENGTH, Sentence, TaggedWord, TaggedWords, Untagged

SENSES_KEPT = 200_000
"""More than WordNet has. Past this, the sense that has gone longest unused is forgotten."""


class _Use(NamedTuple):
    sentence: Sentence
    entry: Headword

    @property
    def row(self) -> dict[str, Any]:
        return {"word": self.entry.lemma, "pos": self.entry.pos, "lang": self.entry.lang}

    @property
    def context(self) -> str:
        """Of a sentence that is too long, the part around the word."""
        text, start = self.sentence.text, self.sentence.tokens[self.entry.tokens[0] - 1].start
        start = max(min(start - MAX_DEFINITION_LENGTH // 2, len(text) - MAX_DEFINITION_LENGTH), 0)
        return text[start : start + MAX_DEFINITION_LENGTH]

    def unlisted(self) -> "_Use":
        """With no dictionary to check it, a verb's lemma is a guess, such as `doomscrolle`. Its form is not."""
        form = self.sentence.tokens[self.entry.tokens[0] - 1].text
        is_guess = self.entry.pos == "v" and len(self.entry.tokens) == 1 and len(form) <= MAX_WORD_LENGTH
        return self._replace(entry=self.entry._replace(lemma=form.lower())) if is_guess else self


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
    """Made from a `Predictor`, or from the keywords of one. It remembers senses, so keep it, and on one thread."""

    def __init__(
        self, predictor: Predictor | None = None, /, *, spacy_model: str | None = None, **settings: Any
    ) -> None:
        if predictor is None:
            predictor = Predictor(**settings)
        elif settings:
            predictor = predictor.with_options(**settings)
        self.predictor, self.spacy_model = predictor, spacy_model
        self._answers: OrderedDict[Hashable, _Answer] = OrderedDict()
        self._knowledge: object = None
        self._dictionary = Dictionary(predictor)

    def tag(self, text: str, lang: str | None = None, *, segmented: bool = False) -> TaggedWords:
        """The content words of a plain text, in order. The list's `untagged` has the sentences that were left."""
        if len(text) > MAX_TEXT_LENGTH:
            raise InputError(f"the text has over {MAX_TEXT_LENGTH:,} characters; cut it up, or use `sfcw tag`")
        checked_text(text, "text", MAX_TEXT_LENGTH)
        tagged: list[list[TaggedWord]] = []
        left: list[Untagged] = []
        for some in chunks(passages(io.StringIO(text), segmented=segmented)):
            sentences = [sentence for own in self.parse(some, lang) for sentence in own]
            tagged += self.tag_sentences(sentences)
            left += untagged(sentences)
        words = TaggedWords(numbered(tagged))
        words.untagged = left
        return words

    def parse(self, some: Sequence[Passage], lang: str | None = None) -> list[list[Sentence]]:
        lang = parse_language(lang) if lang else self.predictor.options.lang
        return parse(some, lang, self.spacy_model, self.dictionary())

    def dictionary(self) -> Dictionary:
        """As the knowledge is now. If that has changed, the answers are forgotten too."""
        self.predictor.knowledge.refresh()
        if (version := self.predictor.knowledge.version) != self._knowledge:
            self._knowledge, self._dictionary = version, Dictionary(self.predictor)
            self._answers.clear()
        return self._dictionary

    def tag_sentences(self, sentences: Sequence[Sentence]) -> list[list[TaggedWord]]:
        """The content words of each sentence."""
        dictionary = self.dictionary()
        found = [[_Use(each, entry) for entry in entries(each, dictionary)] for each in sentences]
        uses = [use for own in found for use in own]
        senses = self.predictor.rank_senses(use.row | {"context": use.context} for use in uses)
        uses = [use if own else use.unlisted() for use, own in zip(uses, senses, strict=True)]
        words = map(self._word, uses, senses, self._answered(uses, senses))
        return [list(islice(words, len(own))) for own in found]

    def _answered(self, uses: Sequence[_Use], senses: Sequence[Sequence[Sense]]) -> list[_Answer]:
        """No sense is scored with its sentence, so its answer is the same wherever it first occurs."""
        keys = [_key(use, own[0] if own else None) for use, own in zip(uses, senses, strict=True)]
        unknown = {key: at for at, key in enumerate(keys) if key not in self._answers}
        questions = [self._question(uses[at], senses[at]) for at in unknown.values()]
        predictions = self.predictor.predict_many(questions, explain=False)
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

    def _question(self, use: _Use, senses: Sequence[Sense]) -> Item:
        if not senses:
            return use.row
        query = Query(word=senses[0].lemma, lang=use.entry.lang)
        if senses[0].synset and not senses[0].sememes:
            return {"synset": senses[0].synset}
        return meaning(Case(query, word_key(query.word)), senses[:1], self.predictor.toolkit(query.lang))

    def _word(self, use: _Use, senses: Sequence[Sense], answer: _Answer) -> TaggedWord:
        (sentence, entry), sense = use, senses[0] if senses else None
        confidence = answer.confidence
        if sense and answer.sememes:
            meant = replace(sense, sememes=sense.sememes or answer.sememes, confidence=confidence)
            confidence = confidence_among([meant, *senses[1:]])
        if confidence is not None and confidence < self.predictor.options.min_confidence:
            answer = _Answer("abstained", retry=answer.retry)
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
            definition=sense.definition if sense else None,
            **answer._replace(confidence=confidence)._asdict(),
        )


def numbered(sentences: Iterable[Iterable[TaggedWord]], first: int = 1) -> Iterator[TaggedWord]:
    for number, words in enumerate(sentences, first):
        for word in words:
            word.sentence = number
            yield word


def _key(use: _Use, sense: Sense | None) -> Hashable:
    """A synset that is yet to be predicted is the same sense under each of its words."""
    if sense is None:
        return use.entry.lang, use.entry.lemma, use.entry.pos
    return sense.synset if sense.synset and not sense.sememes else sense.id
