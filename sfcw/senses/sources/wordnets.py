"""A word's synsets in its language's wordnet, with their English annotations."""

from msgspec.structs import replace

from sfcw.lexicon import Lexicon
from sfcw.lexicon.ids import synset_tag
from sfcw.senses.sense import Sense
from sfcw.senses.sources.annotations import annotated_senses
from sfcw.thesauri import Concept, Synsets


def wordnet_senses(wordnet: Synsets, english: Lexicon | None, lang: str, key: str) -> list[Sense]:
    senses = []
    for number, usage in zip(wordnet.concepts_of(key), wordnet.usage(key), strict=True):
        synset = wordnet.concept(number)
        for place, sense in enumerate(synset_senses(synset, english, lang, key)):
            words = tuple(dict.fromkeys((*synset.words, *(sense.words if english and english.lang == lang else ()))))
            # A synset's further annotations count as its rarest senses.
            senses.append(replace(sense, source="wordnet", words=words, usage={} if place else usage))
    return senses


def synset_senses(synset: Concept, english: Lexicon | None, lang: str, key: str) -> list[Sense]:
    """One for each of the synset's annotations, or else the synset alone."""
    assert synset.id
    if english and (numbers := english.by_id.get(synset.id)):
        return annotated_senses(english, numbers, lang, key)
    return [
        Sense(
            lang=lang,
            lemma=key,
            tag=synset_tag(synset.id),
            source="wordnet",
            words=synset.words,
            pos=synset.pos,
            definition=synset.gloss,
            synset=synset.id,
        )
    ]
