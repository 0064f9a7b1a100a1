"""Chooses among a word's senses, and "none of these", by all that a row says.

The model is a softmax over sums of named features. A weight is the sum of a general one and of a correction for each
condition that holds of the row, such as its language, or that there is no embedding model.
"""

from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from math import exp, log
from operator import attrgetter, mul
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from sfcw.languages import Pos, language, word_key
from sfcw.lexicon.changes import HINTS
from sfcw.lexicon.ids import SenseId
from sfcw.query import Query
from sfcw.senses.evidence import frequency, names, part_of_speech, spelling
from sfcw.senses.inventory import Inventory
from sfcw.senses.sense import PACKAGED, Sense
from sfcw.senses.senselist import Features, SenseList
from sfcw.senses.sources.written import name_senses

if TYPE_CHECKING:
    from sfcw.senses.reader import Reader

WEIGHTS_FILE = PACKAGED / "ranker.json"
ALWAYS = "always"
_KIND_BY_HINTS: dict[tuple[str, ...], str] = {(): "bare", ("sentence",): "in a sentence"}
_OWN_LEAD = log(2)
"""A sense that the user added starts as twice as likely as any other. It is not fitted, so that it always leads."""


class RankerWeights(msgspec.Struct):
    format: Literal[1]
    by_condition: dict[str, dict[str, float]]
    sentence_sharpness: dict[str, float]
    """Damps the scores in a language whose training sentences were mostly made up, and so easier than real ones."""


class Clues(NamedTuple):
    """All that the model is shown of one row."""

    of_word: tuple[str, Pos | None, tuple[str, ...]]
    """The spelling, the part of speech and their conditions. Rows that share these share their features."""
    of_hints: Features
    conditions: tuple[str, ...]
    hints: tuple[str, ...]
    """The names of the row's hints that could be used, such as `definition` and `sentence`."""
    warnings: tuple[str, ...]


class Ranking(NamedTuple):
    senses: Sequence[Sense] = ()
    """Likeliest first. What their chances leave of 1 is the chance of a sense that is not listed."""
    hints: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class Ranker:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self._lists = lru_cache(1 << 12)(self._make_list)

    @cached_property
    def reader(self) -> "Reader":
        from sfcw.senses.reader import Reader

        return Reader(self.inventory)

    def rank(self, rows: Sequence[Query]) -> list[Ranking]:
        lists = list(map(self.senses_for, rows))
        named = [named_outright(row, listed.senses) for row, listed in zip(rows, lists, strict=True)]
        self.read_ahead((row, listed) for row, listed, sense in zip(rows, lists, named, strict=True) if not sense)
        return list(map(self._ranking, rows, lists, named))

    def by_id(self, row: Query) -> Ranking | None:
        """None if the row's word has no such sense."""
        lang, lemma, tag = SenseId.parse(row.sense or "")
        listed = self._lists(row.word, lang, None, True, True)
        for sense in listed.senses:
            if tag in (sense.tag, *sense.replaces, *sense.former) and word_key(sense.lemma) == word_key(lemma):
                bare = Query(word=row.word, lang=lang)
                return self._ranking(bare, self.senses_for(bare), sense)
        return None

    def senses_for(self, row: Query) -> SenseList:
        return self._lists(row.word, row.lang, row.pos, bool(row.context), names.may_be_name(row))

    def clues(self, row: Query, listed: SenseList, earlier: int = 0) -> Clues:
        """`earlier` is how often the row's sentence has the word before the use that is meant."""
        general = (ALWAYS, "noted") if any(sense.share is not None for sense in listed.senses) else (ALWAYS,)
        if not (row.definition or row.context or row.synonyms or row.hypernyms or row.translations):
            return Clues((row.word, row.pos, (*general, "bare")), {}, (), (), ())
        from sfcw.senses.evidence.hints import read_hints

        features, hints, conditions, warnings = read_hints(row, listed, earlier)
        kind = _KIND_BY_HINTS.get(hints, "described")
        of_word = names.as_written(row)[0], row.pos, (*general, kind)
        return Clues(of_word, features, (*general, *conditions), hints, warnings)

    def scores(self, clues: Clues, listed: SenseList, lang: str) -> list[float]:
        """One for each sense, and last that of "none of these"."""
        scores = with_features(listed.shared(_prior, *clues.of_word), clues.of_hints, clues.conditions)
        sharpness = _packaged(WEIGHTS_FILE).sentence_sharpness.get(lang) if clues.hints == ("sentence",) else None
        return [sharpness * score for score in scores] if sharpness else scores

    def prepare(self, lang: str, *, contexts: bool) -> None:
        self.inventory.prepare(lang)
        if contexts:
            for source in ("topics", "model") if language(lang).has_default_model else ("topics",):
                self.reader.warnings(source)

    def _ranking(self, row: Query, listed: SenseList, named: Sense | None) -> Ranking:
        if not listed.senses:
            return Ranking(given((), named) if named else (), (), tuple(listed.warnings))
        clues = self.clues(Query(word=row.word, lang=row.lang, pos=row.pos) if named else row, listed)
        scores = self.scores(clues, listed, row.lang)
        # With nothing but the word to go by, it has one of its listed senses.
        senses = by_chance(listed.senses, chances_of(scores if clues.hints else scores[:-1]))
        if named:
            return Ranking(given(senses, named), (), tuple(listed.warnings))
        return Ranking(senses, clues.hints, (*listed.warnings, *clues.warnings))

    def _make_list(self, word: str, lang: str, pos: Pos | None, in_text: bool, with_names: bool) -> SenseList:
        """Drops senses of another part of speech, unless that leaves none or, in a text, it was only guessed."""
        senses, warnings = self.inventory.senses(word, lang, pos)
        fitting = [sense for sense in senses if (in_text and sense.pos_is_guess) or part_of_speech.can_be(sense, pos)]
        named = name_senses(lang, word) if with_names and self.inventory.looks_words_up else []
        return SenseList([*(fitting or senses), *named], warnings, lambda: self.reader)

    def read_ahead(self, rows: Iterable[tuple[Query, SenseList]]) -> None:
        """Does the slow part of `clues` for a whole batch. It changes no answer."""
        if hinted := [(row, listed) for row, listed in rows if listed.senses and (row.definition or row.context)]:
            from sfcw.senses.evidence.hints import read_ahead

            read_ahead(self.reader, hinted)


def chances_of(scores: Sequence[float]) -> list[float]:
    highest = max(scores)
    odds = [exp(score - highest) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]


def by_chance(senses: Sequence[Sense], chances: Sequence[float]) -> list[Sense]:
    """Likeliest first."""
    ranked = [replace(sense, chance=chance) for sense, chance in zip(senses, chances, strict=False)]
    return sorted(ranked, key=attrgetter("chance"), reverse=True)


def given(senses: Sequence[Sense], meant: Sense) -> list[Sense]:
    """The ranking for a row that names its sense: `meant` has all of the chance."""
    return [replace(meant, chance=1.0), *(replace(sense, chance=0.0) for sense in senses if sense.id != meant.id)]


def word_features(listed: SenseList, typed: str, pos: Pos | None, conditions: tuple[str, ...]) -> Features:
    found = frequency.features(listed, is_bare="bare" in conditions) | spelling.features(listed, typed)
    return found | part_of_speech.features(listed, pos) if pos else found


def _prior(listed: SenseList, typed: str, pos: Pos | None, conditions: tuple[str, ...]) -> list[float]:
    """The scores from the word alone, with the senses that the user added put first."""
    senses = listed.senses
    scores = with_features([0.0] * (len(senses) + 1), word_features(listed, typed, pos, conditions), conditions)
    added = [place for place, sense in enumerate(senses) if sense.is_addition and not sense.inflected_as]
    if any(typed in sense.words for sense in senses):  # A sense that was added to `US` is not put first for `us`.
        added = [place for place in added if typed in senses[place].words]
    if "bare" in conditions:  # For a bare word, the senses that were added without any hints go first.
        added.sort(key=lambda place: any(getattr(senses[place].own, name, None) for name in ("definition", *HINTS)))
    best = max(range(len(senses)), key=scores.__getitem__)
    highest = scores[best]
    # If the best sense is one that the user corrected, it stays ahead of their additions.
    corrected = [best] if added and senses[best].origin == "checked" and best not in added else []
    for rank, place in enumerate(corrected + added, 1):
        scores[place] = highest + _OWN_LEAD / rank
    return scores


def with_features(
    start: Sequence[float], features: Features, conditions: tuple[str, ...], file: Path = WEIGHTS_FILE
) -> list[float]:
    """The scores, once these features are added under the weights in `file`."""
    weights = _weights(file, conditions)
    unlisted = start[-1]
    factors, lines = [1.0], [start[:-1]]
    for name, values in features.items():
        if weight := weights.get(name):
            if isinstance(values, (float, int)):
                unlisted += weight * values
            else:
                factors.append(weight)
                lines.append(values)
    return [*[sum(map(mul, factors, values)) for values in zip(*lines, strict=True)], unlisted]


@cache
def _weights(file: Path, conditions: tuple[str, ...]) -> dict[str, float]:
    total: dict[str, float] = {}
    for condition in conditions:
        for name, weight in _packaged(file).by_condition.get(condition, {}).items():
            total[name] = total.get(name, 0) + weight
    return total


@cache
def _packaged(file: Path) -> RankerWeights:
    return msgspec.json.decode(file.read_bytes(), type=RankerWeights)


def named_outright(row: Query, senses: Sequence[Sense]) -> Sense | None:
    """The user's sense that was written for this very row, or else the sense whose very definition the row gives."""
    if row.context or row.translations or row.synonyms or row.hypernyms:
        hints = {name: hint for name in HINTS if (hint := getattr(row, name))}
        fitting = [
            sense
            for sense in senses
            if sense.own
            and all(getattr(sense.own, name) == hint for name, hint in hints.items())
            and row.definition in (None, sense.definition)
        ]
        if fitting:
            return min(fitting, key=lambda sense: sum(bool(getattr(sense.own, name)) for name in HINTS))
    if not row.definition:
        return None
    key = word_key(row.definition).rstrip(".。")
    same = [s for s in senses if any(g and word_key(g).rstrip(".。") == key for g in (s.definition, *s.glosses))]
    return min(same, key=lambda sense: (sense.origin != "checked", -(sense.share or 0)), default=None)
