"""Whether each sense can have the row's part of speech."""

from sfcw.languages import Pos
from sfcw.senses.sense import Sense
from sfcw.senses.senselist import Features, SenseList
from sfcw.senses.sources.annotations import rules_out


def features(listed: SenseList, pos: Pos) -> Features:
    senses = listed.senses
    return {
        "cannot have the part of speech": [not can_be(sense, pos) for sense in senses],
        "guessed to have the part of speech": [s.pos_is_guess and s.pos == pos and s.source != "names" for s in senses],
        "guessed to have another part of speech": [sense.pos_is_guess and sense.pos != pos for sense in senses],
        "a function word, given a part of speech": [sense.pos_is_guess and not sense.pos for sense in senses],
    }


def can_be(sense: Sense, pos: Pos | None) -> bool:
    """A guess at a sense's class rules out little, since a Chinese word moves freely between classes."""
    if pos in (None, sense.pos):
        return True
    if sense.pos_is_guess and sense.kdml:
        return not rules_out(sense.sememes[0], pos)
    if sense.pos_is_guess:
        return not (sense.note and (sense.pos, pos) == ("n", "v"))
    return sense.pos is None and sense.source != "grammar"
