"""Lets the user's own sense of a word win."""

from collections.abc import Sequence

from msgspec.structs import replace

from sfcw.senses.ranker import by_chance
from sfcw.senses.sense import Sense
from sfcw.text.dictionary import Dictionary
from sfcw.text.uses import SURE, Use


def with_own_term(use: Use, dictionary: Dictionary) -> Use:
    """Puts first a sense that the user added. One that only corrects a listed sense is ranked as that would be.

    It loses only if it has a definition, the word has several other senses, and the text leaves no doubt of one.
    """
    senses, word = use.senses, use.entry.lemma
    own = [sense for sense in senses if sense.is_addition and not sense.inflected_as]
    if own and any(word in sense.words for sense in senses if sense.source != "names"):
        own = [sense for sense in own if word in sense.words]  # A sense of `Apple` is none of `apple`.
    if not own:
        return use
    rivals = sum(sense.source != "names" for sense in senses) - len(own)
    if rivals > 1 and all(sense.definition for sense in own):
        senses = _without_restated(senses, own, dictionary)
        mine = next(sense for sense in senses if sense.id in {each.id for each in own})
        if mine.chance >= (1 - SURE) * (mine.chance + senses[0].chance):
            senses = [mine, *(sense for sense in senses if sense is not mine)]
        return use._replace(senses=senses)
    total = sum(sense.chance for sense in own)
    first = [replace(sense, chance=sense.chance / total if total else 1 / len(own)) for sense in own]
    return use._replace(senses=first + [replace(sense, chance=0.0) for sense in senses if sense not in own])


def _without_restated(senses: Sequence[Sense], own: Sequence[Sense], dictionary: Dictionary) -> list[Sense]:
    """Drops each listed sense that one of the user's own defines again, and gives its chance to that one."""
    chances = {sense.id: sense.chance for sense in senses}
    for sense in own:
        restated = dictionary.restated_by(sense.lemma, sense.lang, sense.pos, sense.definition)
        chances[sense.id] += chances.pop(restated or "", 0)
    return by_chance([sense for sense in senses if sense.id in chances], list(chances.values()))
