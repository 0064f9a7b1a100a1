"""Gives each use the tree of its sense, and predicts each sense only once."""

from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sfcw.fields import Case, Query
from sfcw.languages import word_key
from sfcw.pipeline.answers import confidence_among
from sfcw.pipeline.choose import meaning, unlisted
from sfcw.prediction import Origin, Prediction, Status
from sfcw.predictor import Item, Predictor
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.ranker import given
from sfcw.senses.sense import Sense
from sfcw.text.dictionary import Dictionary
from sfcw.text.uses import Use
from sfcw.text.words import TaggedWord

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


class Answers:
    """Remembers the senses that it has predicted, so it must be replaced when the predictor's knowledge changes."""

    def __init__(self, predictor: Predictor, dictionary: Dictionary) -> None:
        self._predictor, self._dictionary = predictor, dictionary
        self._known: OrderedDict[Hashable, _Answer] = OrderedDict()

    def words(self, uses: Sequence[Use]) -> Iterator[TaggedWord]:
        least = self._predictor.options.min_confidence
        for use, answer in zip(uses, self._answers(uses), strict=True):
            yield _tagged_word(use, _for_use(answer, use, least))

    def _answers(self, uses: Sequence[Use]) -> list[_Answer]:
        """No sense is scored with its sentence, so its answer is the same wherever it first occurs."""
        keys = list(map(_key, uses))
        unknown = {key: use for key, use in zip(keys, uses, strict=True) if key not in self._known}
        predictions = self._predictor.predict_many([*map(self._question, unknown.values())], explain=False)
        self._known.update(zip(unknown, map(_Answer.of, predictions), strict=True))
        answers = [self._known[key] for key in keys]
        for key, answer in dict(zip(keys, answers, strict=True)).items():
            if answer.retry:
                del self._known[key]
            else:
                self._known.move_to_end(key)
        while len(self._known) > SENSES_KEPT:
            self._known.popitem(last=False)
        return answers

    def _question(self, use: Use) -> Item:
        """What the predictor is asked, to get the tree of the use's sense."""
        if defined := use.defined:
            case = Case(defined, word_key(defined.word), definition_source="input")
            return unlisted(case, (), self._predictor.toolkit(defined.lang))
        if not (senses := use.senses):
            return {"word": use.entry.lemma, "pos": use.entry.pos, "lang": use.entry.lang}
        query = Query(word=senses[0].lemma, lang=use.entry.lang)
        if senses[0].synset and not senses[0].sememes:
            return {"synset": senses[0].synset}
        # A word's spelling and thesaurus tell of its main sense. If commoner senses are passed too, the gloss counts
        # for more than those.
        others = () if senses[0].sememes else self._dictionary.senses(query.word, query.lang)
        weighed = given([sense for sense in others if _outweighs(sense, senses[0])], senses[0])
        return meaning(Case(query, word_key(query.word)), weighed, self._predictor.toolkit(query.lang))


def _for_use(answer: _Answer, use: Use, min_confidence: float) -> _Answer:
    """Adds what depends on the sentence: the doubt about which sense is meant, and a failed call to the LLM."""
    senses, failure = use.senses, use.failure
    if failure and failure.kind == "error":
        return _Answer("error", error=failure.text)
    confidence = answer.confidence
    if senses and answer.sememes:
        meant = replace(senses[0], sememes=senses[0].sememes or answer.sememes, confidence=confidence)
        confidence = confidence_among([meant, *senses[1:]])
    retry = answer.retry or bool(failure)
    if confidence is not None and confidence < min_confidence:
        return _Answer("abstained", confidence=confidence, retry=retry)
    return answer._replace(confidence=confidence, retry=retry)


def _tagged_word(use: Use, answer: _Answer) -> TaggedWord:
    sentence, entry = use.sentence, use.entry
    sense = use.senses[0] if use.senses else None
    first, last = entry.tokens[0], entry.tokens[-1]
    start, end = sentence.place(first, last)
    sentence_start, sentence_end = sentence.place()
    defining = sense or use.defined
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
        definition=defining.definition if defining else None,
        **answer._asdict(),
    )


def _outweighs(sense: Sense, other: Sense) -> bool:
    return sense.source == "knowledge" or sense.usage.get("frequency", 0) > other.usage.get("frequency", 0)


def _key(use: Use) -> Hashable:
    """A synset that is yet to be predicted is the same sense under each of its words."""
    if not use.senses:
        described = use.defined and (use.defined.definition, use.defined.hypernyms)
        return use.entry.lang, use.entry.lemma, use.entry.pos, described
    sense = use.senses[0]
    return sense.synset if sense.synset and not sense.sememes else sense.id
