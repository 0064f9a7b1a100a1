"""Senses whose answers are known: the lexicon's own, and the rows of a user's file."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from sfcw.fields import Query
from sfcw.languages import word_key
from sfcw.lexicon import AnnotatedSense, Lexicon
from sfcw.lexicon.readers import sense_of_row
from sfcw.scorers.fusion.batch import FusionData
from sfcw.scorers.fusion.visible import VisibleAnnotations
from sfcw.tables import Row
from sfcw.training.fusion.gold import Gold

_LARGEST_SINGLE_SENSE = 4
"""A larger set that matches no tree has probably merged several senses, even if a dictionary gives only one."""


class LabelledQuery(NamedTuple):
    query: Query
    answer: Gold


def lexicon_queries(data: FusionData) -> Iterator[LabelledQuery]:
    """A set takes the tree that has exactly its sememes, if there is one, and its word's only definition."""
    lexicon, known, dictionary = data.context.lexicon, data.annotations, data.search.describer.definitions
    nothing, senses = np.empty(0, np.intp), np.arange(len(lexicon))
    trees = VisibleAnnotations(data.totals, nothing, nothing, nothing).annotation_of(senses * 0, senses).tolist()
    for number, sense in enumerate(lexicon.senses):
        if not known.is_usable[number]:
            continue
        kdml = sense.kdml or (known.kdml(trees[number]) if known.is_tree[trees[number]] else None)
        query = Query(
            word=sense.words[0], lang=lexicon.lang, definition=sense.definition, pos=sense.pos, synset=sense.synset
        )
        is_single = not sense.definition and (kdml or len(sense.sememes) <= _LARGEST_SINGLE_SENSE)
        if dictionary and is_single and len(concepts := dictionary.concepts_of(word_key(query.word))) == 1:
            concept = dictionary.concept(concepts[0])
            query = replace(query, definition=concept.gloss, pos=concept.pos)
        yield LabelledQuery(query, Gold(sense.sememes, kdml=kdml))


def row_queries(data: FusionData, rows: Iterable[Row]) -> Iterator[LabelledQuery]:
    """A row's answer is in its own `kdml` or `sememes`, the latter perhaps with a `root`, or else in the lexicon."""
    lexicon, thesauri = data.context.lexicon, data.context.thesauri
    for row in rows:
        with row.reading() as values:
            query = Query.from_row(values)
            own = [lexicon.senses[number] for number in own_entries(lexicon, query)]
            sense = sense_of_row(values, thesauri) if {"kdml", "sememes"} & values.keys() else next(iter(own), None)
        if sense:
            sememes = [_as_annotated(name, own) for name in sense.sememes]
            root = next((name for name in sememes if values.get("root") in (name, *name.split("|"))), None)
            word, definition = query.word or sense.words[0], query.definition or sense.definition
            asked = replace(query, word=word, lang=lexicon.lang, definition=definition, pos=query.pos or sense.pos)
            yield LabelledQuery(asked, Gold(sememes, root, sense.kdml))


def own_entries(lexicon: Lexicon, query: Query) -> list[int]:
    """The entries that would give the answer away."""
    if query.synset or query.babelnet:
        return list(lexicon.by_id.get(query.synset or query.babelnet or "", ()))
    senses = lexicon.senses_of(word_key(query.word))
    return [n for n in senses if not query.definition or lexicon.senses[n].definition in (query.definition, None)]


def _as_annotated(name: str, senses: Sequence[AnnotatedSense]) -> str:
    """An ambiguous half of a name is the sememe that the word's own entry has."""
    return next((full for sense in senses for full in sense.sememes if name in full.split("|")), name)
