"""One change in the making. Each step is checked against the lexicon as it stands, and all are written or none."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cached_property
from itertools import takewhile
from typing import Any

from sfcw.errors import ConflictError
from sfcw.languages import word_key
from sfcw.lexicon.changes import FORMAT, Change, UserSense, apply, in_force, senses_after
from sfcw.lexicon.lineage import place_taken, rivalries, with_former_ids


class Draft:
    """The file is read only if a step depends on it, so adding to a large lexicon stays quick."""

    def __init__(self, read_log: Callable[[], list[Change]], author: str) -> None:
        self._read_log = read_log
        self.lines: list[Change] = []
        self._stamp = FORMAT, secrets.token_hex(4), datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), author

    @cached_property
    def log(self) -> list[Change]:
        """As it was before this change."""
        return self._read_log()

    @cached_property
    def standing(self) -> list[Change]:
        return in_force(self.log)

    @cached_property
    def senses(self) -> dict[str, UserSense]:
        """With the steps so far."""
        return senses_after(self.log + self.lines)

    def ever(self, name: str) -> dict[str, UserSense]:
        """Every sense that a word or a synset has had, by id, the oldest first."""
        return self._by_name.get(word_key(name), {})

    def of_word(self, name: str) -> list[UserSense]:
        return [sense for key, sense in self.ever(name).items() if key in self.senses]

    def rivals(self, sense: UserSense) -> list[UserSense]:
        """The senses that already replace what this one would."""
        return [other for other in self.rivals_ever(sense) if other.id in self.senses]

    def rivals_ever(self, sense: UserSense) -> list[UserSense]:
        others = self.ever(sense.name).values() if sense.replaces else ()
        return [other for other in others if other.replaces and place_taken(other) == place_taken(sense)]

    def add(self, sense: UserSense, target: str | None = None, **details: Any) -> Change:
        """`target` is the user's own sense that it replaces. Whatever is replaced must still be there."""
        if target:
            self._expect(target, sense.name)
        elif (rivals := self.rivals(sense)) and sense not in rivals:
            rival = rivals[0]
            raise ConflictError(f"that sense of {sense.name!r} is already replaced by {rival.id} {rival.kdml}")
        return self.write("add", sense=sense, target=target, **details)

    def undo(self, change: str) -> Change:
        """Refuses a change that a later one builds on, since that would leave two senses in the place of one."""
        added = set[str | None]()
        for each in self.standing:
            if each.id == change and each.action == "add" and each.sense:
                added.add(each.sense.id)
            elif each.id != change and each.sense and each.target in added:
                raise ConflictError(f"{each.sense.name!r} has since been changed again; undo {each.id} first")
        line = self.write("undo", target=change)
        if later := self._later_rival(change):
            raise ConflictError(f"that sense has since been replaced again; undo {later} first")
        return line

    def _later_rival(self, undone: str) -> str | None:
        """The id of a later change that replaced the same sense as one that this undo brings back."""
        before, after = (
            {sense.id for rivals in rivalries(with_former_ids(log)) for sense in rivals}
            for log in (self.log, self.log + self.lines)
        )
        new = after - before
        since = takewhile(lambda each: each.id != undone, reversed(self.standing))
        return next((each.id for each in since if each.action == "add" and each.sense and each.sense.id in new), None)

    def remove(self, sense: UserSense) -> Change:
        self._expect(sense.id, sense.name)
        return self.write("remove", sense=sense, target=sense.id)

    def write(self, action: Any, **details: Any) -> Change:
        """Adds a step without checking it for conflicts."""
        self.lines.append(line := Change(*self._stamp, action, **details))
        # These two are kept up to date only once they have been computed, which reads the file.
        if "senses" in vars(self):
            apply(line, self.senses)
        if line.sense and "_by_name" in vars(self):
            _list_by_name(line.sense, self._by_name)
        return line

    @cached_property
    def _by_name(self) -> dict[str, dict[str, UserSense]]:
        by_name: dict[str, dict[str, UserSense]] = {}
        for change in self.log + self.lines:
            if change.sense:
                _list_by_name(change.sense, by_name)
        return by_name

    def _expect(self, sense_id: str, word: str) -> None:
        if sense_id not in self.senses:
            now = ", ".join(f"{sense.id} {sense.kdml}" for sense in self.of_word(word)) or "none of yours"
            raise ConflictError(f"that sense of {word!r} has since been changed or removed; the word now has {now}")


def _list_by_name(sense: UserSense, by_name: dict[str, dict[str, UserSense]]) -> None:
    for name in filter(None, (sense.word, sense.synset, sense.babelnet)):
        by_name.setdefault(word_key(name), {})[sense.id] = sense
