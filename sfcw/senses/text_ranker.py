"""Ranks the senses of all the words of a text: each by its sentence first, and then by the rest of the text too.

The second step adds features to the same softmax. Their weights are fitted after the others, which stay as they are.
That step only moves chance among the listed senses: the chance of "none of these" stays the same.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sfcw.grouping import grouped
from sfcw.languages import language
from sfcw.query import Query
from sfcw.senses.evidence import parser
from sfcw.senses.evidence.document import Document
from sfcw.senses.ranker import ALWAYS, Ranker, by_chance, chances_of, given, named_outright, with_features
from sfcw.senses.sense import PACKAGED, Sense
from sfcw.senses.senselist import Features, SenseList

WEIGHTS_FILE = PACKAGED / "text-ranker.json"

Conditions = tuple[str, ...]


class Mention(NamedTuple):
    row: Query
    sentence: int
    """The place of its sentence in the document."""
    tags: parser.Tags
    earlier: int = 0
    """How many times the word has already occurred in the row's sentence."""


class TextClues(NamedTuple):
    listed: SenseList
    scores: list[float]
    """From its sentence alone: a score for each sense, and last one for "none of these"."""
    features: list[tuple[Conditions, Features]]


def rank_mentions(ranker: Ranker, mentions: Sequence[Mention], document: Document) -> Iterator[Sequence[Sense]]:
    """Each mention's senses, the likeliest first."""
    for mention, (listed, scores, features) in zip(mentions, text_clues(ranker, mentions, document), strict=True):
        if not listed.senses:
            yield ()
            continue
        listed_chance = 1 - chances_of(scores)[-1]
        for conditions, own in features:
            scores = with_features(scores, own, conditions, WEIGHTS_FILE)
        senses = by_chance(listed.senses, [listed_chance * chance for chance in chances_of(scores[:-1])])
        named = named_outright(mention.row, listed.senses)
        yield given(senses, named) if named else senses


def text_clues(ranker: Ranker, mentions: Sequence[Mention], document: Document) -> Iterator[TextClues]:
    lists = [ranker.senses_for(mention.row) for mention in mentions]
    ranker.read_ahead(zip((mention.row for mention in mentions), lists, strict=True))
    scores = [
        ranker.scores(ranker.clues(mention.row, listed, mention.earlier), listed, mention.row.lang)
        if listed.senses
        else []
        for mention, listed in zip(mentions, lists, strict=True)
    ]
    others = _other_occurrences(mentions, scores)
    for place, ((row, sentence, tags, _), listed) in enumerate(zip(mentions, lists, strict=True)):
        features: list[tuple[Conditions, Features]] = []
        if len(listed.senses) > 1:
            brevity = 1 / max(len(ranker.reader.read(row.context or "", row.lang)) / 5, 1)
            features = [
                ((ALWAYS, language(row.lang).name), parser.features(listed, row.word, tags)),
                # These weights serve every language, since only English had running text to fit them on.
                ((ALWAYS,), document.features(listed, sentence, brevity, others.get(place, ()))),
            ]
        yield TextClues(listed, scores[place], features)


def _other_occurrences(mentions: Sequence[Mention], scores: Sequence[list[float]]) -> dict[int, list[float]]:
    """For each mention of a repeated word, by its place: its senses' mean chances at the word's other mentions.

    The sum is divided by one more than their number, so that a single other mention counts for only half.
    """
    others = {}
    keys = ((row.word, row.pos, tags.entity, len(own)) for (row, _, tags, _), own in zip(mentions, scores, strict=True))
    for (*_, options), places in grouped((key, place) for place, key in enumerate(keys)).items():
        if len(places) > 1 and options > 2:
            chances = [chances_of(scores[place])[:-1] for place in places]
            totals = list(map(sum, zip(*chances, strict=True)))
            for place, own in zip(places, chances, strict=True):
                others[place] = [(total - chance) / len(places) for total, chance in zip(totals, own, strict=True)]
    return others
