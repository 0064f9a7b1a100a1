"""What is said of a word, and the tokens by which two such descriptions are compared."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from sfcw.fields.splitting import definition_terms, parts_of
from sfcw.languages import HAN, Pos, content_stems, word_key
from sfcw.lexicon import Lexicon
from sfcw.thesauri import Cilin, Synset, WordNet
from sfcw.thesauri.cilin import LEVELS

Channel = Literal["text", "start", "end", "classes", "codes"]

_WORDS_EMBEDDED = 4
_ANCESTOR_LEVELS = 12


class Description(NamedTuple):
    """A query or an annotated sense, put in the same terms."""

    words: tuple[str, ...]
    definition: str | None = None
    pos: Pos | None = None
    hypernyms: Sequence[str] = ()
    codes: Sequence[str] = ()
    """Its places in WordNet or Cilin."""

    @property
    def sentence(self) -> str:
        words = ", ".join(self.words[:_WORDS_EMBEDDED])
        return f"{words}: {self.definition}" if self.definition else words


def wordnet_codes(synset: Synset, wordnet: WordNet) -> list[str]:
    codes = [synset.id, synset.category]
    level = [synset, *wordnet.related([synset], "pertainym")] if synset.pos in "ar" else [synset]
    codes += [near.id for near in wordnet.related(level, "similar", "holonym", "domain", "derived", "pertainym")]
    for _ in range(_ANCESTOR_LEVELS):
        level = wordnet.related(level, "hypernym")
        codes += [ancestor.id for ancestor in level]
    return codes


def cilin_codes(word: str, cilin: Cilin) -> list[str]:
    return [group.code[:level] or group.words[0] for group in cilin.groups(word_key(word)) for level in LEVELS]


def _text_tokens(description: Description, lexicon: Lexicon) -> list[str]:
    if lexicon.lang == "en":
        return content_stems(f"{' '.join(description.words)} {description.definition or ''}")
    key = word_key(description.words[0])
    defining = HAN.findall(word_key(description.definition or ""))
    return [*key, f"^{key[0]}", f"{key[-1]}$", *map("".join, pairwise(key)), *defining]


def _start_tokens(description: Description, lexicon: Lexicon) -> list[str]:
    keys = [word_key(word) for word in description.words]
    if lexicon.lang == "zh":
        return [keys[0][:1], keys[0][:2]]
    return [part[:length] for key in keys for part in key.split() for length in (4, 6, 8)]


def _end_tokens(description: Description, lexicon: Lexicon) -> list[str]:
    key = word_key(description.words[0])
    if lexicon.lang == "zh":
        return [key[-1:], key[-2:]]
    capital = "^" if description.words[0][:1].isupper() else ""
    return [f"{capital}{key[-length:]}/{description.pos}" for length in (2, 3, 4, 6)]


def _class_tokens(description: Description, lexicon: Lexicon) -> list[str]:
    """The words for what kind of thing it is. In Chinese, its parts, which a sibling shares."""
    key = word_key(description.words[0])
    terms = definition_terms(description.definition or "", description.pos, lexicon)
    parts = parts_of(key, lexicon)
    if lexicon.lang == "zh":
        return [*parts, *_meanings_of_ends(parts, lexicon)]
    return [*map(word_key, description.hypernyms), *(term.key for term in terms if term.is_genus), *parts[-1:]]


def _meanings_of_ends(parts: Sequence[str], lexicon: Lexicon) -> list[str]:
    """The sememes of a compound's first and last parts, by which 鸡肉 is like 鸭肉 and also like 鸭蛋."""
    return [
        f"{side}{sememe}"
        for side, part in zip("<>", [*parts[:1], *parts[-1:]], strict=False)
        for sense in lexicon.senses_of(part)[:3]
        for sememe in lexicon.annotation(lexicon.annotation_of[sense]).sememes
    ]


TOKENS: dict[Channel, Callable[[Description, Lexicon], Sequence[str]]] = {
    "text": _text_tokens,
    "start": _start_tokens,
    "end": _end_tokens,
    "classes": _class_tokens,
    "codes": lambda description, _: description.codes,
}
