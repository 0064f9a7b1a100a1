"""A listed sense's id, and the tag that tells it from its word's other senses."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

from sfcw.lexicon.sense import AnnotatedSense


class SenseId(NamedTuple):
    lang: str
    lemma: str
    tag: str

    @classmethod
    def parse(cls, text: str) -> "SenseId":
        lang, _, rest = text.partition(":")
        lemma, _, tag = rest.rpartition(":")
        return cls(lang, lemma, tag)


def synset_tag(synset: str) -> str:
    return synset.partition(":")[2]


def set_tag(sememes: Iterable[str]) -> str:
    """By the Chinese halves, which are all that HowNet's public sets have."""
    return text_tag(" ".join(sorted(sememe.rpartition("|")[2] for sememe in sememes)))


def text_tag(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"


def tag_named(name: str) -> str:
    """The tag in a sense's id or a synset's. A tree has none, and is returned as it is."""
    return name if name.startswith("{") else SenseId.parse(name).tag


def tags_of(senses: Sequence[AnnotatedSense]) -> list[str]:
    """One for each of a word's senses. A sense never inherits the tag of one that was replaced."""
    replaced = {tag for sense in senses for tag in sense.took}
    tags: list[str] = []
    for sense in senses:
        tag = synset_tag(sense.synset) if sense.synset else set_tag(sense.sememes)
        if sense.own and not sense.synset:
            tag = sense.own.id
        elif tag in tags or (not sense.synset and (sense.origin == "checked" or tag in replaced)):
            tag = text_tag(f"{sense.kdml or sense.sememes} {sense.pos} {sense.definition}")
        tags.append(tag)
    return tags
