"""How the dictionary words each sense, and how its examples use it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sfcw.languages import content_stems
from sfcw.senses.sentences import Reader
from sfcw.storage.index import IndexWriter, Records, open_index
from sfcw.thesauri import WordNet

_FORMAT = 1


class Usage(NamedTuple):
    stems: list[str]
    """Those of its words, its gloss and its examples."""
    followers: dict[str, float]
    """The share of its examples in which each word comes next."""
    links: int
    """How many synsets it is linked to."""


def plain_usage(word: str, definition: str | None) -> Usage:
    """That of a sense which is no synset. It is given a usual number of links, so as not to be held back."""
    return Usage(wording([word, definition]), {}, 4)


def wording(texts: Sequence[str | None]) -> list[str]:
    return list(dict.fromkeys(content_stems(" ".join(filter(None, texts)))))


def open_usages(wordnet: WordNet) -> Records[Usage]:
    """By the numbers of the synsets."""

    def build(writer: IndexWriter) -> None:
        reader = Reader(wordnet.bases)
        writer.records("usages", (_usage(wordnet, number, reader) for number in range(len(wordnet))))

    return open_index("WordNet's examples", wordnet.name, (_FORMAT, wordnet.version), build).records("usages", Usage)


def _usage(wordnet: WordNet, number: int, reader: Reader) -> Usage:
    synset, examples = wordnet.concept(number), wordnet.examples(number)
    uses = []
    for example in map(reader.read, examples):
        uses += [use for word in synset.words if (use := example.find(word))][:1]
    counts = Counter(use.after.key for use in uses if use.after.key.isalpha())
    return Usage(
        wording([*synset.words, synset.gloss, *examples]),
        {key: count / len(uses) for key, count in counts.items()},
        len(wordnet.linked([number], "hypernym", "hyponym", "similar", "derived", "meronym")),
    )
