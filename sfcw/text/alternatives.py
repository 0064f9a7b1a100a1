"""A tagged word in each of the senses that it could have, for a reader who will pick one."""

from itertools import chain

from msgspec.structs import replace

from sfcw.predictor import Predictor
from sfcw.query import MAX_DEFINITION_LENGTH
from sfcw.text.words import TaggedWord

_SENSE_FIELDS = ("status", "origin", "sense", "synset", "definition", "kdml", "confidence", "error", "retry")


def in_each_sense(predictor: Predictor, word: TaggedWord, sentence: str) -> list[TaggedWord]:
    """The senses of its lemma, likeliest first, and then those of its written form, in case the lemma is wrong."""
    start = max(word.start - word.sentence_start - MAX_DEFINITION_LENGTH // 2, 0)
    row = {"lang": word.lang, "context": " ".join(sentence[start : start + MAX_DEFINITION_LENGTH].split())}
    ranked = predictor.rank_senses([row | {"word": word.lemma, "pos": word.pos}, row | {"word": word.text}])
    senses = {sense.id: sense for sense in chain(*ranked) if sense.source != "names" or not word.text.islower()}
    rows = [{"word": sense.lemma, "lang": word.lang, "sense": sense.id} for sense in senses.values()]
    return [
        replace(
            word,
            lemma=[*sense.spellings, sense.lemma][0],
            pos=found.pos or word.pos,
            sememes=(*found.sememes,),
            **{name: getattr(found, name) for name in _SENSE_FIELDS},
        )
        for sense, found in zip(senses.values(), predictor.score(rows, explain=False), strict=True)
        if found.sense
    ]
