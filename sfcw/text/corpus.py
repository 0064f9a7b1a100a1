"""A file that is to be tagged, read as passages or as sentences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sfcw.settings.options import Options
from sfcw.tables import open_text
from sfcw.text.conllu import looks_like_conllu, read_conllu
from sfcw.text.passages import Passage, passages
from sfcw.text.words import Sentence

_SAMPLE = 100_000


@dataclass
class Corpus:
    file: Path
    name: str
    options: Options
    columns: Mapping[str, str] = field(default_factory=dict)
    """The headings of a table's `text` and `id`."""
    segmented: bool = False

    def fingerprint(self) -> str:
        """Of all that decides how the file is read."""
        return repr((sorted(self.columns.items()), self.segmented, self.options.encoding, self.options.sheet))

    def is_conllu(self) -> bool:
        with open_text(self.file, self.name, self.options.encoding) as text:
            return self.name.lower().endswith((".conllu", ".conllu.gz")) or looks_like_conllu(text.read(_SAMPLE))

    def passages(self) -> Iterator[Passage | Sentence]:
        with open_text(self.file, self.name, self.options.encoding) as text:
            yield from (
                read_conllu(text, self.name, self.options.lang)
                if self.is_conllu()
                else passages(text, segmented=self.segmented)
            )
