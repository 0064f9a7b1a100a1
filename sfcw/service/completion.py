"""Completes the names of sememes and roles, the commonest first, with words that use each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

import msgspec

from sfcw.languages import STOP_WORDS, word_key
from sfcw.lexicon import Lexicon, hownet_taxonomy
from sfcw.sememes.paraphrase import REFERENCE_MEANINGS, role_words
from sfcw.sememes.roles import ROLES

Kind = Literal["sememe", "role"]

_OFFERED, _OF_THE_WORD, _EXAMPLES = 7, 2, 5
_SHORT_TREE = 3
_ROLE = re.compile(r"(\w+)=")


class Completion(msgspec.Struct):
    name: str
    meaning: str | None
    examples: list[str]


class Completer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._uses: Counter[tuple[Kind, str]] = Counter()
        self._examples: dict[tuple[Kind, str], list[str]] = defaultdict(list)
        for kind, name, word in _uses(lexicon):
            self._uses[kind, name] += 1
            if self._uses[kind, name] <= _EXAMPLES:
                self._examples[kind, name].append(word)

    def complete(self, kind: Kind, text: str) -> list[Completion]:
        """Names that are the text, begin with it or hold it; and last, the sememes of the word that it is."""
        if kind == "sememe" and text in REFERENCE_MEANINGS:
            return [Completion(text, REFERENCE_MEANINGS[text], [])]
        wanted, ranks = text.strip().lower(), {}
        meanings = {role: role_words(role).meaning for role in ROLES} if kind == "role" else {}
        for name in meanings or hownet_taxonomy():
            if wanted in (lowered := name.lower()) or wanted in meanings.get(name, ""):
                spellings = [lowered, *lowered.split("|")]
                is_begun = any(spelling.startswith(wanted) for spelling in spellings)
                ranks[name] = wanted not in spellings, not is_begun, -self._uses[kind, name]
        names = sorted(ranks, key=ranks.__getitem__)[:_OFFERED]
        if kind == "sememe" and (senses := self._lexicon.senses_of(word_key(text))):
            others = [name for name in self._lexicon.senses[senses[0]].sememes if name not in names][:_OF_THE_WORD]
            names[_OFFERED - len(others) :] = others
            meanings = dict.fromkeys(others, f"as in “{text}”")
        return [Completion(name, meanings.get(name), self._examples.get((kind, name), [])) for name in names]


def _uses(lexicon: Lexicon) -> Iterator[tuple[Kind, str, str]]:
    """Each name with a word whose first sense has it: words that it heads first, and of those the most familiar."""
    senses = list(lexicon.senses)
    own = {key: senses[numbers[0]] for key, numbers in lexicon.by_word.items() if len(key) > 1}
    words = [key for key, sense in own.items() if key in sense.words[:1] and key not in STOP_WORDS and sense.sememes]
    # A word is familiar if definitions use it or, in Chinese, if other words are built on it.
    familiarity = Counter(" ".join(sense.definition or "" for sense in senses).split())
    familiarity.update(part for key in own if not key.isascii() for part in (key[:2], key[-2:]))
    words.sort(key=lambda word: (len(own[word].sememes) > _SHORT_TREE, -familiarity[word]))
    yield from (("sememe", own[word].sememes[0], word) for word in words)
    yield from (("sememe", sememe, word) for word in words for sememe in own[word].sememes[1:])
    yield from (("role", role, word) for word in words for role in set(_ROLE.findall(own[word].kdml or "")))
