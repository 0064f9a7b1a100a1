"""Removes from a proper name's tree the countries and places that were only copied from a neighbour."""

from collections.abc import Sequence

from sfcw.languages import word_key
from sfcw.scorers.annotations import Annotations
from sfcw.scorers.arrays import Ints
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.retrieval import SenseVotes
from sfcw.sememes import Node, Tree, parse_kdml

_NAME = "ProperName|专"
_IDENTITY = "equiv"
_LONGEST_BY_CHANCE = 3
"""In bytes, since a name as short as `US` is found inside other words: on 1,500 training names, 2 to 4 do as well."""


def with_own_places(kdmls: Sequence[str | None], batch: Batch, votes: SenseVotes, row: int) -> Sequence[str | None]:
    """The row's trees, without the places that nothing said of the row itself supports."""
    if not any(kdml and '"' in kdml and _NAME in kdml for kdml in kdmls):
        return kdmls
    known, description, case = batch.data.annotations, batch.descriptions[row], batch.cases[row]
    said = votes.senses[(votes.rows == row) & votes.names_places[votes.sources]]
    words = (*description.words, *batch.translations[row], *(case.query.synonyms or ()), *description.glosses)
    keys, text = set(map(word_key, words)), word_key(description.definition or "").replace(" ", "")
    own = [sense for key in keys for sense in case.visible(batch.data.context.lexicon.senses_of(key))]
    related, own_places = _sememes(said, known), _sememes(own, known)

    def is_supported(place: Node) -> bool:
        halves = [word_key(half) for half in place.label.split("|")]
        if place.role == _IDENTITY:
            return place.label in own_places or any(key.replace(" ", "") in halves for key in keys)
        return place.label in related or any(half in text for half in halves if len(half.encode()) > _LONGEST_BY_CHANCE)

    def pruned(node: Node) -> Node:
        return node._replace(children=tuple([pruned(c) for c in node.children if not c.quoted or is_supported(c)]))

    return [str(Tree(tuple(map(pruned, parse_kdml(kdml).roots)))) if kdml and _NAME in kdml else kdml for kdml in kdmls]


def _sememes(senses: Ints | list[int], known: Annotations) -> set[str]:
    return {known.sememes[number] for number in known.sememes_of.take(known.of_sense[senses])[0]}
