"""The benchmark's protocols: what a row gives, and the options under which it is predicted."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, get_args

import msgspec

from sfcw.evaluation import published
from sfcw.evaluation.answers import Example
from sfcw.evaluation.files import FieldTable, with_fields
from sfcw.evaluation.published import Published
from sfcw.evaluation.splits import TRAINING_FILES, Split, Splits, write_changed
from sfcw.languages import Lang


class Protocol(NamedTuple):
    summary: str
    lang: Lang
    examples: Callable[[Splits, Split], list[Example]]
    options: Mapping[str, Any]
    """The options that it fixes. With no `kb`, the training split is used; a `backend` of None is the thesaurus."""
    published: Published
    fields: tuple[str, ...] = ()
    """The fields that an LLM gives to each row."""
    other_kb: tuple[str, ...] = ()
    """The knowledge base of HowNet's other language, beside the training split."""
    leaks: bool = False

    def has_fields_in(self, table: FieldTable) -> bool:
        given = {name for fields in table.values() for name in fields}
        return not given.isdisjoint(self.fields) and ("translations" in given or "translations" not in self.fields)


_PAPER_FIELDS = ("synonyms", "hypernyms")

_SYNSET = Protocol("a WordNet synset", "en", Splits.synsets, {"backend": None}, published.ENGLISH)
_WORD = Protocol("a new word and its definition", "en", Splits.words, {"backend": "none"}, published.ENGLISH)
_ZH = Protocol(
    "a Chinese word that Cilin has", "zh", Splits.chinese_words, {"backend": None, "top": 100}, published.CHINESE
)

PROTOCOLS = {
    "synset": _SYNSET,
    "word": _WORD,
    "fields": _WORD._replace(summary="a new word, its definition and an LLM's fields", fields=_PAPER_FIELDS),
    "paper": _WORD._replace(
        summary="a word whose synonyms already carry its sense",
        options={"kb": ("babelsememe",), "backend": "none", "scorer": "sfcw", "fallback": "none"},
        published=published.SFCW,
        fields=_PAPER_FIELDS,
        leaks=True,
    ),
    "zh": _ZH,
    "zh-new": _ZH._replace(
        summary="a Chinese word that Cilin lacks",
        options={"backend": "none", "top": 100},
        published={"SPWE": published.CHINESE["SPWE"]},
    ),
    "first": Protocol(
        "a bare word whose commonest sense is not annotated", "en", Splits.first_senses, {"backend": None}, {}
    ),
    "borrowed": Protocol("an old spelling with a new definition", "en", Splits.borrowed_words, {"backend": "none"}, {}),
    "synset-with-chinese": _SYNSET._replace(summary="synset, with HowNet's Chinese words", other_kb=("hownet",)),
    "translated": _WORD._replace(
        summary="fields, with an LLM's translations and HowNet's Chinese words",
        fields=(*_PAPER_FIELDS, "translations"),
        other_kb=("hownet",),
    ),
    "zh-with-english": _ZH._replace(summary="zh, with BabelSememe's English trees", other_kb=("babelsememe",)),
}


def write_splits(folder: Path, names: Iterable[str], splits: Splits, fields: FieldTable, *, force: bool) -> list[Path]:
    """The protocols' training files, and their dev and test rows as tables of answers. Gives the files."""
    files: dict[str, bytes] = {}
    for name in names:
        protocol = PROTOCOLS[name]
        files[TRAINING_FILES[protocol.lang]] = splits.training(protocol.lang)
        for split in get_args(Split):
            examples = protocol.examples(splits, split)
            if protocol.fields:
                examples = with_fields(examples, fields, protocol.fields)
            if examples:
                files[f"{name}-{split}.jsonl"] = b"".join(map(_gold_line, examples))
    return write_changed(folder, files, force=force)


def _gold_line(example: Example) -> bytes:
    tree, sememes, *_ = example.answer
    return msgspec.json.encode({**example.row, **({"kdml": str(tree)} if tree else {"sememes": sememes})}) + b"\n"
