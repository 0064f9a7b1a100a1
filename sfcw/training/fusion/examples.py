"""Turns labelled queries into examples: each is put as a user might put it, with its own entry hidden."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from math import ceil
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from sfcw.fields import Case, Query
from sfcw.languages import word_key
from sfcw.predictor import Predictor
from sfcw.scorers.annotations import Annotations
from sfcw.scorers.base import ScorerContext
from sfcw.scorers.fusion.batch import FusionData
from sfcw.scorers.fusion.visible import AnnotationTotals
from sfcw.training.fusion.gold import Gold
from sfcw.training.fusion.imitation import Imitator
from sfcw.training.fusion.queries import LabelledQuery, own_entries
from sfcw.training.fusion.situations import ROW_SITUATIONS, SITUATIONS, Situation

_ONE_SENSE_IN = {"third": 3, "tenth": 10, "sets": 10}
_SMALLEST_TO_SAMPLE = 5000
_WITHOUT_POS = {"word": 0.5, "coined": 0.8, "synset": 0.0}
"""The share of examples whose part of speech is withheld, by the way of asking."""
_OTHERS_WITHOUT_POS = 0.15


class Examples(NamedTuple):
    data: FusionData
    cases: list[Case]
    answers: list[Gold]


class ExampleMaker:
    def __init__(
        self,
        predictor: Predictor,
        context: ScorerContext,
        own: Sequence[LabelledQuery],
        rows: Sequence[LabelledQuery],
        limit: int,
    ) -> None:
        self._predictor, self._context, self._lexicon = predictor, context, context.lexicon
        self._starter = predictor.with_options(kb="starter", lexicon=None).knowledge.lexicon(self._lexicon.lang)
        self._imitator = Imitator(context, own)
        lang, is_large = self._lexicon.lang, len(self._lexicon) >= _SMALLEST_TO_SAMPLE
        situations = [each for each in SITUATIONS[lang] if is_large or each.lexicon == "whole"]
        total = sum(each.share for each in situations)
        self._plan = [(each, own, round(limit * each.share / total)) for each in situations]
        self._plan += [(each, rows, round(len(rows) * each.share)) for each in ROW_SITUATIONS[lang] if rows]
        self._totals = cache(lambda lexicon, other: AnnotationTotals(Annotations(lexicon, other)))
        self._sample = cache(self._lexicon.sample)

    def examples(self, step: int) -> Iterator[Examples]:
        """Each situation's examples, or only one in every `step` of them."""
        for number, (situation, queries, count) in enumerate(self._plan):
            data = self._open(situation)
            random = Random(number)
            asked = (
                (self._case(each, situation, data, random), each.answer)
                for each in random.sample(queries, len(queries))
            )
            possible = ((case, answer) for case, answer in asked if case)
            if found := list(islice(possible, ceil(count / step))):
                yield Examples(data, [case for case, _ in found], [answer for _, answer in found])

    def _case(self, labelled: LabelledQuery, situation: Situation, data: FusionData, random: Random) -> Case | None:
        if not (query := self._ask(labelled, situation, random)):
            return None
        lexicon, key = data.context.lexicon, word_key(query.word)
        hidden = set(own_entries(lexicon, labelled.query))
        if situation.asking == "figurative" or not (query.definition or query.context):
            # A figurative word is a new one whose parts mislead. A bare word that had any entry would be a known one.
            hidden.update(lexicon.senses_of(key))
        query = replace(
            query,
            synset=query.synset if situation.asking == "synset" else None,
            pos=None if random.random() < _WITHOUT_POS.get(situation.asking, _OTHERS_WITHOUT_POS) else query.pos,
            translations=query.translations if situation.bilingual else None,
        )
        return Case(query, key, frozenset(() if situation.known else hidden))

    def _ask(self, labelled: LabelledQuery, situation: Situation, random: Random) -> Query | None:
        imitator = self._imitator
        if situation.with_fields and labelled.query.definition:
            labelled = labelled._replace(query=imitator.with_fields(labelled, random))
        query = labelled.query
        match situation.asking:
            case "word":
                return replace(query, definition=None)
            case "coined":
                return imitator.coined(query)
            case "fields":
                return imitator.with_fields(labelled, random)
            case "as given" | "synset":
                return query
            case _ if not query.definition:
                return None
            case "reworded":
                return imitator.reworded(query, random)
            case "borrowed":
                return imitator.borrowed(labelled, random)
            case "figurative":
                return imitator.borrowed(labelled, random, plain=False)
            case "narrowed":
                return imitator.narrowed(labelled, random)
            case "merged":
                return imitator.merged(labelled, random)
            case "cited":
                return imitator.cited(query, random)
        return query

    def _open(self, situation: Situation) -> FusionData:
        lexicon = self._starter if situation.lexicon == "starter" else self._lexicon
        if step := _ONE_SENSE_IN.get(situation.lexicon):
            lexicon = self._sample(step, as_sets=situation.lexicon == "sets")
        other = self._context.other_lexicon if situation.bilingual else None
        predictor = self._predictor.with_options(
            backend=None if situation.thesaurus and self._context.thesaurus else "none",
            vectors=self._predictor.options.vectors if situation.vectors else "none",
        )
        context = predictor.toolkit(self._lexicon.lang).over(lexicon, other).context
        data = FusionData.of(context, other, self._totals(lexicon, other))
        if embeddings := data.search.embeddings:
            # The same texts are asked about in several ways, and again at the next fit.
            embeddings.vectors = embeddings.remembering
        return data
