"""Tagged words as JSON Lines, or as a table."""

from collections.abc import Iterable
from typing import Any, BinaryIO

import msgspec

from sfcw.tables import write_grid
from sfcw.tables.cells import join_sememes
from sfcw.text.words import TaggedWord


def write_words(suffix: str, words: Iterable[TaggedWord], stream: BinaryIO) -> None:
    if suffix in (".jsonl", ".ndjson"):
        stream.writelines(msgspec.json.encode(word) + b"\n" for word in words)
    else:
        fields = msgspec.structs.fields(TaggedWord)
        types = [float if field.name == "confidence" else field.type for field in fields]
        write_grid(suffix, [field.name for field in fields], map(_cells, words), stream, types)


def _cells(word: TaggedWord) -> list[Any]:
    lists = {"tokens": " ".join(map(str, word.tokens)), "sememes": join_sememes(list(word.sememes))}
    lists["pieces"] = " ".join(f"{start}-{end}" for start, end in word.pieces)
    return list((msgspec.structs.asdict(word) | lists).values())
