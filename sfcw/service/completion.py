"""Completes the names of sememes and roles, the commonest first, with words that use each."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

import msgspec

from sfcw.languages import word_key
from sfcw.lexicon import Lexicon, hownet_taxonomy
from sfcw.sememes.paraphrase import REFERENCE_MEANINGS, role_words
from sfcw.sememes.roles import ROLES

Kind = Literal["sememe", "role"]

_OFFERED, _EXAMPLES = 8, 5
_ROLE = re.compile(r"(\w+)=")


class Completion(msgspec.Struct):
    name: str
    meaning: str | None
    examples: list[str]


class Completer:
    def __init__(self, lexicons: Sequence[Lexicon]) -> None:
        """Examples come from the first lexicon that has enough."""
        self._lexicons = lexicons
        self._uses: Counter[tuple[Kind, str]] = Counter()
        self._examples: dict[tuple[Kind, str], list[str]] = defaultdict(list)
        for lexicon in lexicons:
            self._survey(lexicon)

    def complete(self, kind: Kind, text: str) -> list[Completion]:
        """Names that are the text, or begin with it; the sememes of the word that it is; then names that hold it."""
        if kind == "sememe" and text in REFERENCE_MEANINGS:
            return [Completion(text, REFERENCE_MEANINGS[text], [])]
        wanted, ranks = text.strip().lower(), {}
        of_word = self._sememes_of(text) if kind == "sememe" else []
        for name in ROLES if kind == "role" else hownet_taxonomy():
            spellings = [name.lower(), *name.lower().split("|")]
            held = spellings[0] if kind == "sememe" else f"{spellings[0]} {role_words(name).meaning}"
            fits = [wanted in spellings, any(s.startswith(wanted) for s in spellings), name in of_word, wanted in held]
            if any(fits):
                ranks[name] = fits.index(True), -self._uses[kind, name]
        return [
            Completion(name, role_words(name).meaning if kind == "role" else None, self._examples.get((kind, name), []))
            for name in sorted(ranks, key=ranks.__getitem__)[:_OFFERED]
        ]

    def _sememes_of(self, word: str) -> list[str]:
        senses = (lexicon.senses[n] for lexicon in self._lexicons for n in lexicon.senses_of(word_key(word))[:2])
        return [sememe for sense in senses for sememe in sense.sememes]

    def _survey(self, lexicon: Lexicon) -> None:
        words = defaultdict(list)
        for word, senses in lexicon.by_word.items():
            words[lexicon.annotation_of[senses[0]]].append((-len(senses), len(word) < 2, word))
        # A short tree shows best what a name does in it, and a word with many senses is a familiar one.
        annotations = {number: lexicon.annotation(number) for number in words}
        order = sorted(words, key=lambda number: (len(annotations[number].sememes), min(words[number])))
        uses: list[tuple[Kind, str, int]] = [("sememe", annotations[n].sememes[0], n) for n in order]
        uses += [("sememe", sememe, n) for n in order for sememe in annotations[n].sememes[1:]]
        uses += [("role", role, n) for n in order for role in set(_ROLE.findall(annotations[n].kdml or ""))]
        for kind, name, number in uses:
            self._uses[kind, name] += len(words[number])
            if (room := _EXAMPLES - len(self._examples[kind, name])) > 0:
                self._examples[kind, name] += [word for *_, word in sorted(words[number])[: min(room, 3)]]
