"""Which of the user's senses took the place of which."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from sfcw.grouping import grouped
from sfcw.languages import word_key
from sfcw.lexicon.changes import Change, UserSense, in_force, senses_after
from sfcw.lexicon.ids import tag_named

Descended = tuple[UserSense, tuple[str, ...]]
"""A sense, with the ids that it had before, the oldest first."""


def with_former_ids(changes: Sequence[Change]) -> list[Descended]:
    senses, former = senses_after(changes), former_ids(in_force(changes))
    # If an old version was added again, its id is its own once more, and no longer a former id of the newer one.
    return [(sense, tuple(old for old in former.get(key, ()) if old not in senses)) for key, sense in senses.items()]


def former_ids(standing: Iterable[Change]) -> dict[str, tuple[str, ...]]:
    """Each sense's earlier ids, by its id. An id is a digest of the content, so each correction makes a new one."""
    former: dict[str, tuple[str, ...]] = {}
    for _, group in groupby(standing, key=lambda change: change.id):
        steps = list(group)
        # The page corrects a row by taking its sense back and adding another.
        pairs = [(steps[0].target, steps[-1])] if steps[0].action == "remove" else [(s.target, s) for s in steps]
        for old, step in pairs:
            if step.action == "add" and step.sense and (old or former):
                new = step.sense.id
                earlier = (*former.get(old, ()), old) if old else ()
                former[new] = earlier[: earlier.index(new)] if new in earlier else earlier
    return former


def place_taken(sense: UserSense) -> tuple[str, ...]:
    """Equal for two senses that replace the same listed sense, both for the same word or both for its whole synset."""
    reach = "" if sense.synset or sense.babelnet else word_key(sense.word)
    return sense.lang, reach, tag_named(sense.replaces or "")


def rivalries(senses: Iterable[Descended]) -> list[list[UserSense]]:
    """The groups of senses that replace the same one. sfcw refuses a second replacement, so only git makes any."""
    heirs = (
        (place_taken(own) if own.replaces else former[:1], own) for own, former in senses if own.replaces or former
    )
    return [rivals for rivals in grouped(heirs).values() if len(rivals) > 1]


def rivalry_warning(rivals: Sequence[UserSense]) -> str:
    senses = " and ".join(f"{sense.id} {sense.kdml}" for sense in rivals)
    return f"{senses} each replace the same sense of {rivals[0].name!r}; keep one, and `sfcw lexicon remove` the rest"
