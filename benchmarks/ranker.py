"""The lessons from which the ranker's weights are fitted: the benchmark's train and dev rows, and data/hints.tsv.

A language model wrote that file's definitions, sentences and related words for senses drawn at random, and named the
likeliest sense of bare words. It saw each sense's gloss or sememes, and no benchmark. No lesson is on a word of a
Chinese test split of senses.
"""

import csv
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

from sfcw import Predictor
from sfcw.languages import HOWNET, Pos, word_key
from sfcw.query import Query
from sfcw.sememes.sets import f1
from sfcw.senses.evidence.use import find_use
from sfcw.senses.note import ADDED
from sfcw.senses.notebook import read_notes
from sfcw.senses.portrait import Portrait
from sfcw.senses.sense import PACKAGED, Sense
from sfcw.senses.sources.written import function_words
from sfcw.training.ranker import Lesson, lesson

HINTS = Path(__file__).with_name("data") / "hints.tsv"
_SETTINGS: list[tuple[dict[str, str], float]] = [
    ({}, 0.68),
    ({"notes": "none"}, 0.1),
    ({"vectors": "none"}, 0.12),
    ({"backend": "none"}, 0.05),
    ({"backend": "none", "vectors": "none"}, 0.05),
]
_UNLISTED = {"definition": 0.2, "context": 0.03, "synonyms": 0.1, "hypernyms": 0.1, "translations": 0.1}
"""How often a row with each kind of hint is taken to mean a sense that nothing lists."""
_WITH_POS = 0.4
_NEW_USE_WEIGHT = 0.4
_NAME_WEIGHT = 1.5
_ADDED_SENSES = {"en": 1200, "zh": 2500}
_SPELLINGS = {"de": 6000, "fr": 3000, "es": 3000}
"""How many words are drawn from each wordnet, of which few have several spellings."""

IsRight = Callable[[Sense], bool]
Taught = Iterator[tuple[str, Query, Lesson | None]]


class Teacher:
    def __init__(self, splits: Path) -> None:
        self._splits, self._random = splits, Random(0)
        plain = Predictor(kb=[splits / "en-train.tsv", "hownet-senses", "hownet"], starter_fallback=False)
        tests = ("test-zh-defined", "test-zh-sense", "test-context-zh", "test-zh-glossed")
        self._held_out = {row.word for name in tests for row, _ in self._rows(name)}
        self._predictors = [plain.with_options(**changes) for changes, _ in _SETTINGS]

    def lessons(self) -> Iterator[tuple[str, Query, Lesson]]:
        """Each with its kind and its row."""
        labelled = (self._hints, self._sentences, self._definitions)
        for source in (*labelled, self._added_senses, self._spellings, self._acronyms):
            yield from ((kind, row, found) for kind, row, found in source() if found and row.word not in self._held_out)

    def _hints(self) -> Taught:
        for cells in read_hints():
            bare, tags = Query(word=cells["word"], lang=cells["lang"]), cells["tags"].split()
            ranker = self._predictors[0].toolkit(bare.lang).ranker
            listed = ranker.senses_for(replace(bare, context=cells["context"] or None)).senses
            if not (meant := [sense for sense in listed if sense.tag in tags]):
                continue
            is_right = same_as(meant)
            yield from self._listed_names(cells["context"], bare) if bare.lang == "en" else ()
            if meant[0].source == "names":
                yield from self._name(replace(bare, context=cells["context"]), meant[0])
            elif not cells["context"]:
                for predictor in self._predictors[:2]:
                    # The labeller was not shown the senses that the notes add.
                    ranker = predictor.toolkit(bare.lang).ranker
                    yield "bare", bare, lesson(ranker, bare, is_right, lambda sense: sense.source == "notes")
            else:
                yield from self._each_hint(bare, cells, meant[0])
                yield from self._function_words(cells["context"], bare) if bare.lang == "en" else ()

    def _each_hint(self, bare: Query, cells: dict[str, str], meant: Sense) -> Taught:
        fields = {name: cells[name] for name in ("synonyms", "hypernyms", "translations") if cells[name]}
        definitions = [{"definition": cells[name]} for name in ("english_definition", "other_definition")]
        context = {"context": cells["context"]}
        hints = [*definitions, context, context, *({name: words} for name, words in fields.items())]
        hints.append({"definition": cells[self._random.choice(["synonyms", "translations"])]})
        hints.append(self._random.choice(definitions) | self._random.choice([fields, context]))
        for hint in filter(lambda hint: all(hint.values()), hints):
            pos = self._sometimes(meant.pos)
            row, kind = Query.from_row({"word": bare.word, "lang": bare.lang, "pos": pos, **hint}), next(iter(hint))
            weight = as_often_as_used(meant, 0.7 if kind == "context" else 0.3)
            is_hidden = self._like(meant) if self._random.random() < _UNLISTED[kind] else None
            yield f"{kind}, {row.lang}", row, self._lesson(row, same_as([meant]), is_hidden, weight)
        if bare.lang == "en" and meant.kdml:
            # Without WordNet, the benchmark's definitions never mean a listed sense, and these always do.
            row, ranker = (
                replace(bare, definition=cells["english_definition"]),
                self._predictors[3].toolkit("en").ranker,
            )
            yield "no look-ups", row, lesson(ranker, row, same_as([meant]))
        yield from self._without_notes(replace(bare, context=cells["context"]), meant)
        if not bare.word.isascii() and meant.pos == "n" and self._random.random() < 0.3:
            row = replace(bare, context=cells["context"])
            yield "new word", row, self._lesson(row, lambda _: False, lambda sense: sense.source != "names")

    def _without_notes(self, row: Query, meant: Sense) -> Taught:
        """Most words have none. Without its notes, a word that has gained a sense is such a word."""
        noted, plain = (each.toolkit(row.lang).ranker for each in self._predictors[:2])
        if any(sense.source == "notes" for sense in noted.senses_for(row).senses):
            is_new = meant.source == "notes"
            found = lesson(plain, row, same_as([meant]), self._like(meant) if is_new else None)
            yield f"unnoted, {row.lang}", row, found and found._replace(weight=_NEW_USE_WEIGHT if is_new else 1)

    def _name(self, row: Query, meant: Sense) -> Taught:
        ranker = self._predictors[0].toolkit(row.lang).ranker
        found = lesson(ranker, replace(row, pos=self._random.choice(["n", None])), self._is_name(meant))
        # Every other sentence teaches that a word is no name.
        yield f"name, {row.lang}", row, found and found._replace(weight=_NAME_WEIGHT)

    def _is_name(self, meant: Sense) -> IsRight:
        """Any sense that is a name of the same kind."""
        ranker, is_like = self._predictors[0].toolkit(meant.lang).ranker, self._like(meant)

        def is_right(sense: Sense) -> bool:
            if sense.source == "names":
                return sense.tag.partition("-")[0] == meant.tag
            sememes = Portrait(sense, ranker.reader).sememes
            if meant.tag == "product":
                return "SpeBrand|特定牌子" in sememes or (sense.source == "notes" and not is_other_name(sense))
            return (sense.source == "notes" or "ProperName|专" in sememes) and is_like(sense)

        def is_other_name(sense: Sense) -> bool:
            return Portrait(sense, ranker.reader).sememes[:1] in (
                ("human|人",),
                ("InstitutePlace|场所",),
                ("place|地方",),
            )

        return is_right

    def _function_words(self, sentence: str, meant: Query) -> Taught:
        """Of those in a sentence about another word, nearly all are what they seem."""
        words = [word for word in re.findall(r"\w+", sentence) if word.lower() in function_words("en")]
        for word in self._random.sample(words, min(len(words), 1)):
            row = Query(word=word, context=sentence)
            if word.lower() != meant.word:
                yield "function word", row, self._lesson(row, lambda sense: sense.source == "grammar")

    def _listed_names(self, sentence: str, meant: Query) -> Taught:
        """A day, a country or a language is just that, whatever firm or person the sentence is about."""
        ranker = self._predictors[0].toolkit("en").ranker
        for word in sorted({*re.findall(r"(?<=[a-z] )[A-Z][a-z]+\b(?! [A-Z])", sentence)} - {meant.word}):
            row = Query(word=word, context=sentence)
            senses = [sense for sense in ranker.senses_for(row).senses if sense.source != "names"]
            if senses and all(word in s.words and s.sememes[:1] not in ((), ("human|人",)) for s in senses[:1]):
                found = self._lesson(row, lambda s, word=word: s.source != "names" and word in s.words, weight=2)
                yield "listed name", row, found

    def _sentences(self) -> Taught:
        reader = self._predictors[0].toolkit("en").ranker.reader
        for row, answer in self._rows("dev-context-en"):
            written = " ".join(word.key for word in find_use(reader, row.word, row.context or "", "en").own) or row.word
            # Which word a form is of.
            form, ranker = Query(word=written), self._predictors[self._random.randrange(2)].toolkit("en").ranker
            if len({sense.lemma for sense in ranker.senses_for(form).senses}) > 1:
                yield "form", form, lesson(ranker, form, lambda sense, row=row: sense.lemma == word_key(row.word))
            for asked in (row, replace(row, word=written, pos=None)):
                found = self._lesson(asked, lambda sense, answer=answer: sense.synset in answer["synsets"], weight=0.7)
                yield "context-en", asked, found if found and any(found.is_right[:-1]) else None
        for row, answer in self._rows("dev-context-zh"):
            # Seven words share these rows.
            found = lesson(self._predictors[0].toolkit("zh").ranker, row, self._nearest(row, answer["sememes"]))
            yield "context-zh", row, found and found._replace(weight=0.4, calibrates="zh")

    def _definitions(self) -> Taught:
        for row, answer in self._rows("train-zh-defined"):
            several = len(self._predictors[0].toolkit("zh").ranker.senses_for(row).senses) > 1
            kind = "zh-sense" if several else "zh, one sense"
            yield kind, row, self._lesson(row, self._nearest(row, answer["sememes"]), weight=1 if several else 0.6)
        for name, share in (("dev-word", 1.0), ("dev-translated", 1.0), ("dev-borrowed", 0.4)):
            for row, _ in self._rows(name):
                if self._random.random() < share:
                    # Without WordNet, only the word's other senses are listed.
                    settings = self._random.choice([0, 2, 3] if name == "dev-borrowed" else [3, 3, 3, 4])
                    yield name, row, lesson(self._predictors[settings].toolkit("en").ranker, row, lambda _: False)

    def _added_senses(self) -> Taught:
        """A sense that the notes add to an old word is what a new one looks like, when it is hidden."""
        for lang in HOWNET:
            inventory = self._predictors[0].toolkit(lang).ranker.inventory
            notes = [note for note in read_notes(PACKAGED / f"notes-{lang}.tsv") if note.sense.startswith(ADDED)]
            for note in self._random.sample(notes, min(len(notes), _ADDED_SENSES[lang])):
                senses = inventory.senses(note.word, lang).senses
                if meant := [sense for sense in senses if sense.tag == note.sense]:
                    row = Query(word=note.word, lang=lang, definition=note.gloss, pos=self._sometimes(note.pos))
                    yield f"new sense, {lang}", row, self._lesson(row, lambda _: False, self._like(meant[0]), 0.6)

    def _spellings(self) -> Taught:
        """Where case and accents are part of the spelling, a word means one of the senses that are spelt like it."""
        for lang, count in _SPELLINGS.items():
            ranker = self._predictors[0].toolkit(lang).ranker
            keys = [key for key, _ in ranker.inventory.thesauri.synsets(lang).entries() if key.isalpha()]
            for key in self._random.sample(keys, min(len(keys), count)):
                senses = ranker.senses_for(Query(word=key, lang=lang)).senses
                written = sorted({word for sense in senses for word in sense.spellings})
                for row in (Query(word=typed, lang=lang) for typed in written if len(written) > 1):
                    yield "spelling", row, lesson(ranker, row, lambda sense, row=row: row.word in sense.words)

    def _acronyms(self) -> Taught:
        """Whoever types `WHO` or `AIDS` means the sense that is spelt so."""
        ranker = self._predictors[0].toolkit("en").ranker
        for key, _ in ranker.inventory.thesauri.wordnet.entries():
            if 1 < len(key) < 5 and key.isalpha():
                row = Query(word=key.upper())
                if any(key in sense.words for sense in ranker.senses_for(row).senses):
                    found = lesson(ranker, row, lambda sense, row=row: row.word in sense.words)
                    yield "acronym", row, found and found._replace(weight=5 if key in function_words("en") else 1)

    def _sometimes(self, pos: Pos | None) -> Pos | None:
        return pos if self._random.random() < _WITH_POS else None

    def _lesson(
        self, row: Query, is_right: IsRight, is_hidden: IsRight | None = None, weight: float = 1.0
    ) -> Lesson | None:
        (predictor,) = self._random.choices(self._predictors, [share for _, share in _SETTINGS])
        ranker = predictor.toolkit(row.lang).ranker
        # A sentence says nothing of which senses these settings happen to list.
        if row.context and not is_hidden and not any(map(is_right, ranker.senses_for(row).senses)):
            return None
        found = lesson(ranker, row, is_right, is_hidden)
        return found and found._replace(weight=weight)

    def _like(self, meant: Sense) -> IsRight:
        """A new sense differs from the old ones by more than a shade, so those with its root are hidden with it."""
        reader = self._predictors[0].toolkit(meant.lang).ranker.reader
        root = Portrait(meant, reader).sememes[:1]
        return lambda sense: sense.tag == meant.tag or (bool(root) and Portrait(sense, reader).sememes[:1] == root)

    def _nearest(self, row: Query, halves: list[str]) -> IsRight:
        def agreement(sense: Sense) -> float:
            return f1({name.rpartition("|")[2] for name in sense.sememes}, halves)

        best = max(map(agreement, self._predictors[0].toolkit("zh").ranker.senses_for(row).senses), default=0)
        return lambda sense: agreement(sense) >= max(best, 0.5)

    def _rows(self, name: str) -> Iterator[tuple[Query, dict[str, Any]]]:
        gold = "dev-gold" if name == "dev-word" else f"{name}-gold"
        rows, answers = ((self._splits / f"{each}.jsonl").read_text("utf-8").splitlines() for each in (name, gold))
        return zip(map(Query.from_row, map(json.loads, rows)), map(json.loads, answers), strict=True)


def read_hints() -> list[dict[str, str]]:
    with HINTS.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def as_often_as_used(meant: Sense, power: float) -> float:
    """A lesson's weight. Senses were drawn far more evenly than people use them, or ask about them."""
    return 1.0 if meant.share is None else ((meant.share + 1) / 35) ** power


def same_as(meant: list[Sense]) -> IsRight:
    return lambda sense: any(sense.tag == each.tag or (each.kdml and sense.kdml == each.kdml) for each in meant)
