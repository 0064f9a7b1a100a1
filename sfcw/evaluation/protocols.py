"""The benchmark's protocols: what a row gives, and the options under which it is predicted."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, get_args

import msgspec

from sfcw.evaluation import published
from sfcw.evaluation.annotations import Example
from sfcw.evaluation.files import FieldTable, with_fields
from sfcw.evaluation.splits import Split, Splits, write_if_changed
from sfcw.languages import Lang


class Protocol(NamedTuple):
    summary: str
    lang: Lang
    examples: Callable[[Splits, Split], list[Example]]
    options: Mapping[str, Any]
    """What it fixes. Without `kb`, the knowledge base is the training split. No `backend` is the thesaurus."""
    published: published.Published
    takes_fields: bool = False
    leaks: bool = False


PROTOCOLS = {
    "synset": Protocol("a WordNet synset", "en", Splits.synsets, {"backend": None}, published.ENGLISH),
    "word": Protocol("a new word and its definition", "en", Splits.words, {"backend": "none"}, published.ENGLISH),
    "fields": Protocol(
        "a new word, its definition and an LLM's fields",
        "en",
        Splits.words,
        {"backend": "none"},
        published.ENGLISH,
        takes_fields=True,
    ),
    "paper": Protocol(
        "a word whose synonyms already carry its sense",
        "en",
        Splits.words,
        {"kb": ("babelsememe",), "backend": "none", "scorer": "sfcw", "fallback": "none"},
        published.SFCW,
        takes_fields=True,
        leaks=True,
    ),
    "zh": Protocol(
        "a Chinese word that Cilin has", "zh", Splits.chinese_words, {"backend": None, "top": 100}, published.CHINESE
    ),
    "zh-new": Protocol(
        "a Chinese word that Cilin lacks",
        "zh",
        Splits.chinese_words,
        {"backend": "none", "top": 100},
        {"SPWE": published.CHINESE["SPWE"]},
    ),
}


def write_splits(folder: Path, names: Iterable[str], splits: Splits, fields: FieldTable | None) -> list[Path]:
    """The protocols' training files, and their dev and test rows as tables of answers. Gives the files."""
    files: dict[Path, None] = {}
    for name in names:
        protocol = PROTOCOLS[name]
        files[splits.training_file(protocol.lang, folder)] = None
        for split in get_args(Split):
            examples = protocol.examples(splits, split)
            if protocol.takes_fields and fields:
                examples = with_fields(examples, fields)
            if examples:
                write_if_changed(file := folder / f"{name}-{split}.jsonl", b"".join(map(_gold_line, examples)))
                files[file] = None
    return list(files)


def _gold_line(example: Example) -> bytes:
    tree, sememes = example.answer
    return msgspec.json.encode({**example.row, **({"kdml": str(tree)} if tree else {"sememes": sememes})}) + b"\n"
