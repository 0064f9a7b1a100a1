"""The sememes and roles that a look-up offers, with words that use each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

import msgspec

from sfcw.languages import STOP_WORDS
from sfcw.lexicon import Lexicon
from sfcw.lookup import Lookup, Offer
from sfcw.lookup.offers import offered_roles
from sfcw.sememes.paraphrase import REFERENCE_MEANINGS

Kind = Literal["sememe", "role"]

_EXAMPLES = 5
_SHORT_TREE = 3
_ROLE = re.compile(r"(\w+)=")


class Completion(msgspec.Struct):
    name: str
    meaning: str | None
    examples: list[str]


class Completer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._examples: dict[tuple[Kind, str], list[str]] = defaultdict(list)
        for kind, name, word in _uses(lexicon):
            if len(self._examples[kind, name]) < _EXAMPLES:
                self._examples[kind, name].append(word)

    def complete(self, kind: Kind, text: str, lookup: Lookup) -> list[Completion]:
        if kind == "role":
            offers = offered_roles(text)
        elif text in REFERENCE_MEANINGS:
            offers = [Offer(text, REFERENCE_MEANINGS[text])]
        else:
            offers = lookup.offer(text)
        return [Completion(offer.name, offer.meaning, self._examples.get((kind, offer.name), [])) for offer in offers]


def _uses(lexicon: Lexicon) -> Iterator[tuple[Kind, str, str]]:
    """Each sememe and role with the words whose first sense has it, the best examples first.

    The best have it as their first sememe, have a short tree, and are familiar.
    """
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
