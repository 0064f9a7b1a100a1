"""How common each sense is, by its source and by the notes on it."""

from math import log

from sfcw.senses.senselist import Features, SenseList

_UNSEEN_SHARE = 0.3


def features(listed: SenseList) -> Features:
    """Each amount is the logarithm of a ratio to the highest, so the commonest sense has 0 in any list."""
    senses, found = listed.senses, Features()
    # A sense that its source says nothing of counts as rarer than the rest, unless it is a function word or has a note.
    for name in dict.fromkeys(name for sense in senses for name in sense.usage):
        amounts = [sense.usage[name] for sense in senses if name in sense.usage]
        most, least = max(amounts), min(amounts) / 2
        found[name] = [
            log(sense.usage.get(name, most if sense.note or sense.source == "grammar" else least) / most)
            for sense in senses
        ]
    if any(sense.share is not None for sense in senses):
        shares = _noted_shares(listed)
        found["noted share"] = [log(share) for share in shares]
        found["noted share itself"] = [share - 1 for share in shares]
    if any(is_function_word := [sense.source == "grammar" for sense in senses]):
        found["a function word"] = is_function_word
    if any(sense.inflected_as for sense in senses):
        totals = {sense.lemma: 0.5 for sense in senses}
        for sense in senses:
            totals[sense.lemma] += sense.usage.get("frequency", 0)
        found["lemma's frequency"] = [log(totals[sense.lemma] / max(totals.values())) for sense in senses]
    return found


def _noted_shares(listed: SenseList) -> list[float]:
    """Beside the highest of the same lemma."""
    highest: dict[str, float] = {}
    for sense in listed.senses:
        highest[sense.lemma.lower()] = max(highest.get(sense.lemma.lower(), 0), sense.share or 0)
    return [
        1 if s.share is None else (s.share + _UNSEEN_SHARE) / (highest[s.lemma.lower()] + _UNSEEN_SHARE)
        for s in listed.senses
    ]
