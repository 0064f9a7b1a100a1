"""A file that is to be tagged, read as passages or as sentences."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sfcw.settings.options import Options
from sfcw.tables import open_text
from sfcw.text.conllu import looks_like_conllu, read_conllu
from sfcw.text.passages import Passage, passages
from sfcw.text.words import Sentence

_SAMPLE = 100_000


class Corpus(NamedTuple):
    file: Path
    name: str
    options: Options

    def is_conllu(self) -> bool:
        with open_text(self.file, self.name, self.options.encoding) as text:
            return self.name.lower().endswith((".conllu", ".conllu.gz")) or looks_like_conllu(text.read(_SAMPLE))

    def passages(self) -> Iterator[Passage | Sentence]:
        with open_text(self.file, self.name, self.options.encoding) as text:
            yield from read_conllu(text, self.name, self.options.lang) if self.is_conllu() else passages(text)
