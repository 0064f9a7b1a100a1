"""How common each sense is, by its source and by the notes on it."""

from collections.abc import Sequence
from math import log

from sfcw.senses.sense import Sense
from sfcw.senses.senselist import Features, SenseList

_UNSEEN_SHARE = 0.3
"""Added to every share, so that a share of 0 has a logarithm."""


def features(listed: SenseList, *, is_bare: bool) -> Features:
    """Each amount is the logarithm of a ratio to the highest, so the commonest sense has 0 in any list."""
    senses = listed.senses
    shares = _noted_shares(listed)
    found: Features = {}
    if is_noted := any(sense.share is not None for sense in senses):
        found["noted share"] = [log(share) for share in shares]
    if is_noted and is_bare:
        # WordNet counted old texts, so beside the notes it only gets to say which sense it found commonest.
        counts = [sense.usage.get("frequency", 0) if sense.synset else 0 for sense in senses]
        found["WordNet's commonest"] = [0 < count == max(counts) for count in counts]
    else:
        for name in dict.fromkeys(name for sense in senses for name in sense.usage):
            found[name] = _usage(name, senses, shares)
    if any(is_function_word := [sense.source == "grammar" for sense in senses]):
        found["a function word"] = is_function_word
    if any(sense.inflected_as for sense in senses):
        totals = {sense.lemma: 0.5 for sense in senses}
        for sense in senses:
            totals[sense.lemma] += sense.usage.get("frequency", 0)
        found["lemma's frequency"] = [log(totals[sense.lemma] / max(totals.values())) for sense in senses]
    return found


def _usage(name: str, senses: Sequence[Sense], shares: Sequence[float]) -> list[float]:
    """A sense that lacks this amount counts as rare, unless it is a function word or has a note."""
    amounts = [sense.usage[name] for sense in senses if name in sense.usage]
    most, least = max(amounts), min(amounts) / 2
    guesses = [
        most * share if s.note or s.source == "grammar" else least for s, share in zip(senses, shares, strict=True)
    ]
    return [log(sense.usage.get(name, guess) / most) for sense, guess in zip(senses, guesses, strict=True)]


def _noted_shares(listed: SenseList) -> list[float]:
    """Each sense's share, divided by the highest share among its lemma's senses."""
    highest: dict[str, float] = {}
    for sense in listed.senses:
        highest[sense.lemma.lower()] = max(highest.get(sense.lemma.lower(), 0), sense.share or 0)
    return [
        1 if s.share is None else (s.share + _UNSEEN_SHARE) / (highest[s.lemma.lower()] + _UNSEEN_SHARE)
        for s in listed.senses
    ]
