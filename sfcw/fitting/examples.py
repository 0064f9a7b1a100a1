"""Turns a lexicon's own senses into examples: each is asked about as a user might ask, with its entry hidden."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from sfcw.errors import InputError
from sfcw.fields import Case, Query
from sfcw.fitting.imitation import Imitator
from sfcw.languages import Lang, word_key
from sfcw.lexicon import Lexicon, Sense
from sfcw.lexicon.readers import entries_of_row
from sfcw.predictor import Predictor
from sfcw.scorers import ScorerContext
from sfcw.scorers.fusion.inquiry import Inquiry, Investigator
from sfcw.sememes import Tree, parse_kdml
from sfcw.storage.progress import progress
from sfcw.tables import Row
from sfcw.vectors.memory import encode_remembering

Asking = Literal["synset", "definition", "fields", "word", "reworded", "known"]


class Situation(NamedTuple):
    asking: Asking
    share: float
    """Of the lexicon's senses, how many are asked about in this way."""
    thesaurus: bool = False
    vectors: bool = True
    small: bool = False
    """Whether only a tenth of the lexicon is at hand, as with a user's own."""


SITUATIONS: dict[Lang, tuple[Situation, ...]] = {
    "en": (
        Situation("synset", 0.95, thesaurus=True),
        Situation("definition", 0.5),
        Situation("fields", 0.4),
        Situation("word", 0.04),
        Situation("word", 0.04, thesaurus=True),
        Situation("reworded", 0.05, thesaurus=True),
        Situation("known", 0.02, thesaurus=True),
        Situation("known", 0.01),
        Situation("synset", 0.04, thesaurus=True, vectors=False),
        Situation("definition", 0.04, vectors=False),
        Situation("fields", 0.03, vectors=False),
        Situation("word", 0.02, vectors=False),
        Situation("synset", 0.4, thesaurus=True, small=True),
        Situation("definition", 0.4, small=True),
        Situation("definition", 0.3, vectors=False, small=True),
    ),
    "zh": (
        Situation("word", 0.4, thesaurus=True),
        Situation("word", 0.26),
        Situation("word", 0.16, thesaurus=True, vectors=False),
        Situation("word", 0.16, vectors=False),
        Situation("fields", 0.03),
        Situation("fields", 0.04, vectors=False),
        Situation("definition", 0.03),
        Situation("definition", 0.04, vectors=False),
        Situation("known", 0.01, thesaurus=True, vectors=False),
    ),
}
MAX_EXAMPLES = 80_000
"""Past this, more senses make no more examples, so that fitting takes minutes whatever the lexicon."""

_SAMPLE_STEP = 10
_SMALLEST_SAMPLE = 500
_BLOCK = 2048


class Example(NamedTuple):
    inquiry: Inquiry
    answer: Tree
    group: str
    """Examples made from one sense share this, and are held out together."""


class Examples:
    def __init__(self, predictor: Predictor, lang: Lang, limit: int = MAX_EXAMPLES) -> None:
        self._predictor, self._lang, self._limit = predictor, lang, limit
        self._lexicon = predictor.knowledge.lexicon(lang)
        self._random = random.Random(0)

    def from_lexicon(self) -> Iterator[Example]:
        situations = [s for s in SITUATIONS[self._lang] if not s.small or len(self._lexicon) >= 10 * _SMALLEST_SAMPLE]
        wanted = sum(s.share * len(self._lexicon) / (_SAMPLE_STEP if s.small else 1) for s in situations)
        for situation in progress(situations, "Gathering evidence"):
            context = self._context(situation)
            imitator = Imitator(self._context(situation._replace(thesaurus=True)), self._random)
            usable = sorted(set(range(len(context.lexicon))).difference(context.lexicon.wordless))
            count = min(round(situation.share * len(context.lexicon) * self._limit / wanted), len(usable))
            senses = [(number, context.lexicon.senses[number]) for number in self._random.sample(usable, count)]
            cases = [self._case(number, sense, situation.asking, context.lexicon, imitator) for number, sense in senses]
            yield from _examples(context, cases, [sense for _, sense in senses])

    def from_rows(self, rows: Iterable[Row]) -> Iterator[Example]:
        """From rows with real fields. A row's answer is in its own `kdml` or `sememes`, or else in the lexicon."""
        cases, answers = [], []
        for place, row, problem in rows:
            try:
                if problem:
                    raise InputError(problem)
                query = Query.from_row(row)
                own = self._own_senses(query)
                if {"kdml", "sememes"} & row.keys():
                    answer = next(entries_of_row(row, self._predictor.thesauri)).sense
                elif own:
                    answer = self._lexicon.senses[own[0]]
                else:
                    continue
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            word, definition = query.word or answer.words[0], query.definition or answer.definition
            asked = Query(word=word, lang=self._lang, definition=definition, pos=query.pos or answer.pos)
            asked.synonyms, asked.hypernyms = query.synonyms, query.hypernyms
            cases.append(Case(asked, word_key(word), frozenset(own)))
            answers.append(answer)
        return _examples(self._context(Situation("fields", 1)), cases, answers)

    def _own_senses(self, query: Query) -> Sequence[int]:
        if query.synset or query.babelnet:
            return self._lexicon.by_id.get(query.synset or query.babelnet or "", ())
        senses = self._lexicon.look_up(query.word, query.pos)
        return [
            n for n in senses if not query.definition or self._lexicon.senses[n].definition in (query.definition, None)
        ]

    def _case(self, number: int, sense: Sense, asking: Asking, lexicon: Lexicon, imitator: Imitator) -> Case:
        query = Query(word=sense.words[0], lang=self._lang, pos=sense.pos)
        hidden = {number, *lexicon.by_id.get(sense.synset or "", ())}
        if asking == "synset":
            query.synset, query.definition = sense.synset, sense.definition
        elif asking in ("reworded", "known"):
            query.definition = imitator.definition(sense, reworded=True)
        elif asking != "word":
            query.definition = imitator.definition(sense, reworded=False)
        if asking == "fields":
            query.synonyms, query.hypernyms = imitator.fields(sense)
        if asking == "word" or not (sense.definition or asking == "known"):
            # With nothing but its spelling to tell it by, a word that had any entry would be a known word.
            hidden.update(lexicon.senses_of(word_key(query.word)))
            query.pos = query.pos if self._random.random() < 0.5 else None
        elif asking != "synset" and self._random.random() < 0.1:
            query.pos = None
        return Case(query, word_key(query.word), frozenset() if asking == "known" else frozenset(hidden))

    def _context(self, situation: Situation) -> ScorerContext:
        options = self._predictor.options
        predictor = self._predictor.with_options(
            backend="none" if not situation.thesaurus or options.backend == "none" else None,
            vectors=options.vectors if situation.vectors else "none",
        )
        pipeline = predictor.pipeline(self._lang)
        return (pipeline.over(self._lexicon.sample(_SAMPLE_STEP)) if situation.small else pipeline).context


def _examples(context: ScorerContext, cases: Sequence[Case], answers: Sequence[Sense]) -> Iterator[Example]:
    investigator = Investigator(context)
    if embeddings := context.space.embeddings:
        # The same texts are asked about in several ways, and again at the next fit.
        embeddings.encode = partial(encode_remembering, embeddings.vectors)
    for start in range(0, len(cases), _BLOCK):
        inquiries = investigator.open(cases[start : start + _BLOCK])
        for inquiry, sense in zip(inquiries, answers[start : start + _BLOCK], strict=True):
            if inquiry:
                answer = parse_kdml(sense.kdml) if sense.kdml else Tree.flat(sense.sememes)
                yield Example(inquiry, answer, sense.synset or sense.words[0])
