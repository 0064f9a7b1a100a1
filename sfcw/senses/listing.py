"""From a lexicon's senses and WordNet's synsets to a ranked list."""

from collections.abc import Iterable

from msgspec.structs import replace

from sfcw.lexicon import Lexicon
from sfcw.senses.base import WordSense
from sfcw.thesauri import Concept


def annotated(lexicon: Lexicon, number: int, weight: float, lemma: str | None = None) -> WordSense:
    sense = lexicon.senses[number]
    return WordSense(
        chance=weight,
        pos=sense.pos,
        definition=sense.definition,
        synset=sense.synset,
        babelnet=sense.babelnet,
        kdml=sense.kdml,
        sememes=sense.sememes,
        origin=sense.origin,
        confidence=sense.confidence,
        lemma=lemma,
    )


def of_synset(lexicon: Lexicon, synset: Concept, weight: float, lemma: str | None = None) -> list[WordSense]:
    """The synset's annotations, of which the first takes all the weight, or else the synset alone."""
    numbers = lexicon.by_id.get(synset.id or "") or ()
    found = [annotated(lexicon, number, 0 if place else weight, lemma) for place, number in enumerate(numbers)]
    return found or [WordSense(chance=weight, pos=synset.pos, definition=synset.gloss, synset=synset.id, lemma=lemma)]


def ranked(senses: Iterable[WordSense]) -> tuple[WordSense, ...]:
    """Likeliest first, with their weights turned into chances."""
    senses = sorted(senses, key=lambda sense: -sense.chance)
    total = sum(sense.chance for sense in senses)
    return tuple([replace(sense, chance=sense.chance / total) for sense in senses])
