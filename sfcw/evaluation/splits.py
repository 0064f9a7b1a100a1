"""The benchmark's training, dev and test splits, made from the pinned downloads."""

import os
import zipfile
import zlib
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Literal

from sfcw.evaluation.annotations import Annotation, Example
from sfcw.languages import Lang
from sfcw.storage.downloads import datasets
from sfcw.storage.folders import indexes_folder

Split = Literal["dev", "test"]

TRAINING_FILES: dict[Lang, str] = {"en": "en-train.tsv", "zh": "zh-train.txt"}

# BabelSememe is split by line, as TaSTG's authors split it.
_TRAINING_LINES = 35_000
_LINES: dict[Split, slice] = {"dev": slice(_TRAINING_LINES, 36_000), "test": slice(36_000, None)}
# Chinese words are split by the last two digits of their CRC-32.
_FOLDS: dict[Split, frozenset[int]] = {"dev": frozenset({1, 11}), "test": frozenset(range(0, 100, 10))}
_COMMONEST_SEMEMES = 1_400
_WORDNET_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


class Splits:
    """Nothing is fetched until it is asked for. No option changes a split, so that figures can be compared."""

    def __init__(self, *, offline: bool = False) -> None:
        self._offline = offline

    def synsets(self, split: Split) -> list[Example]:
        """A row's id counts lines, so that it gives no synset away."""
        rows = (line.split("\t") for line in self._babelsememe[_LINES[split]])
        return [
            Example({"id": f"{split}{number}", "synset": synset}, Annotation.read(kdml), synset)
            for number, (synset, _, kdml, *_) in enumerate(rows)
        ]

    def words(self, split: Split) -> list[Example]:
        """The same rows, each with only its synset's first word, definition and part of speech."""
        return [
            example._replace(row={"id": example.row["id"], **self._describe(example.row["synset"])})
            for example in self.synsets(split)
        ]

    def chinese_words(self, split: Split) -> list[Example]:
        return [
            Example({"id": word, "word": word}, Annotation.read(None, sememes))
            for word, sememes in self._hownet.items()
            if _fold(word) in _FOLDS[split]
        ]

    def training_file(self, lang: Lang, folder: Path | None = None) -> Path:
        """The knowledge base without the dev and test rows, kept beside the indexes unless `folder` is given."""
        lines = self._english_training() if lang == "en" else self._chinese_training()
        file = (folder or indexes_folder().with_name("splits")) / TRAINING_FILES[lang]
        write_if_changed(file, "".join(f"{line}\n" for line in lines).encode())
        return file

    def _english_training(self) -> list[str]:
        held_out = {line.partition("\t")[0] for line in self._babelsememe[_TRAINING_LINES:]}
        return [line for line in self._babelsememe[:_TRAINING_LINES] if line.partition("\t")[0] not in held_out]

    def _chinese_training(self) -> list[str]:
        held_out = _FOLDS["dev"] | _FOLDS["test"]
        return [f"{word}\n{' '.join(found)}" for word, found in self._hownet.items() if _fold(word) not in held_out]

    def _describe(self, synset: str) -> dict[str, str]:
        """From the synset's own line, which its id points at. The definition ends where the examples begin."""
        offset, pos = int(synset[3:-1]), synset[-1]
        data = self._wordnet[pos]
        head, _, gloss = data[offset : data.index(b"\n", offset)].decode().partition("|")
        word = head.split()[4].partition("(")[0].replace("_", " ")
        definition, quote, _ = gloss.partition('"')
        return {"word": word, "definition": definition.strip().removesuffix(";" if quote else "").strip(), "pos": pos}

    @cached_property
    def _babelsememe(self) -> list[str]:
        return self._download("babelsememe").read_text("utf-8").splitlines()

    @cached_property
    def _wordnet(self) -> dict[str, bytes]:
        with zipfile.ZipFile(self._download("wordnet")) as archive:
            return {pos: archive.read(f"wordnet/data.{name}") for pos, name in _WORDNET_FILES.items()}

    @cached_property
    def _hownet(self) -> dict[str, list[str]]:
        """As in the ASPSW paper: the words that Cilin has too, over the commonest sememes."""
        groups = self._download("cilin").read_text("gb18030").splitlines()
        in_cilin = {word for group in groups for word in group.split()[1:]}
        lines = [line.strip() for line in self._download("hownet").read_text("utf-8").split("\n")]
        pairs = zip(lines[::2], lines[1::2], strict=False)
        sets = {word: set(sememes.split()) for word, sememes in pairs if word in in_cilin}
        uses = Counter(sememe for sememes in sets.values() for sememe in sememes)
        common = set(sorted(uses, key=lambda sememe: (-uses[sememe], sememe))[:_COMMONEST_SEMEMES])
        return {word: kept for word in sorted(sets) if (kept := sorted(sets[word] & common))}

    def _download(self, name: str) -> Path:
        return datasets()[name].fetch(offline=self._offline)[0]


def write_if_changed(file: Path, content: bytes) -> None:
    """Another process sees the old file or the new one, never a part."""
    if file.is_file() and file.read_bytes() == content:
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    unfinished = file.with_name(f"{file.name}.{os.getpid()}.part")
    unfinished.write_bytes(content)
    unfinished.replace(file)


def _fold(word: str) -> int:
    return zlib.crc32(word.encode()) % 100
