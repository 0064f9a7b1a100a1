"""What every thesaurus's compiler writes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from sfcw.grouping import grouped
from sfcw.languages import word_key
from sfcw.storage.index import IndexWriter
from sfcw.storage.keyed import write_keyed
from sfcw.thesauri.base import Concept, Relation

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_SEPARATOR = "\x01"


def word_keys(words: Sequence[str]) -> list[str]:
    """Each word's `word_key`. One call for them all is several times as quick."""
    keys = word_key(_SEPARATOR.join(words)).split(_SEPARATOR)
    if len(keys) != len(words):
        return [word_key(word) for word in words]
    return [key.strip() or word for key, word in zip(keys, words, strict=True)]


def by_word(concepts: Sequence[Concept]) -> dict[str, list[int]]:
    """Each word's concepts, in their own order."""
    keys = word_keys([word for concept in concepts for word in concept.words])
    return distinct_numbers(zip(keys, (n for n, concept in enumerate(concepts) for _ in concept.words), strict=True))


def distinct_numbers(pairs: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    """Each key's numbers in order, each once."""
    return grouped(dict.fromkeys(pairs))


def write_thesaurus(
    writer: IndexWriter,
    concepts: Sequence[Concept],
    words: Mapping[str, Sequence[int]],
    links: "Mapping[Relation, tuple[ArrayLike, ArrayLike]] | None" = None,
) -> None:
    """`links` has two parallel arrays for each relation: the concepts that its links start from, and lead to."""
    writer.records("concepts", concepts)
    write_keyed(writer, "by_id", {concept.id: number for number, concept in enumerate(concepts) if concept.id})
    write_keyed(writer, "by_word", words)
    writer.value("relations", list(links or ()))
    for relation, (sources, targets) in (links or {}).items():
        import numpy as np

        size = len(concepts)
        pairs = np.unique(np.asarray(sources, np.int64) * size + np.asarray(targets, np.int64))
        writer.array(f"{relation}.starts", np.searchsorted(pairs, np.arange(size + 1) * size).astype(np.int32))
        writer.array(f"{relation}.items", (pairs % size).astype(np.int32))
