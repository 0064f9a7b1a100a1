"""The benchmark's training, dev and test splits, made from the pinned downloads."""

import random
import zlib
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from sfcw.evaluation.answers import Answer, Example
from sfcw.languages import Lang, Pos
from sfcw.resources.downloads import datasets
from sfcw.settings.options import Options
from sfcw.storage.files import require_free, writing
from sfcw.storage.folders import indexes_folder
from sfcw.thesauri import Concept, Thesauri

Split = Literal["dev", "test"]

TRAINING_FILES: dict[Lang, str] = {"en": "en-train.tsv", "zh": "zh-train.txt"}

# BabelSememe is split by line, as TaSTG's authors split it.
_TRAINING_LINES = 35_000
_LINES: dict[Split, slice] = {"dev": slice(_TRAINING_LINES, 36_000), "test": slice(36_000, None)}
# Chinese words are split by the last two digits of their CRC-32.
_FOLDS: dict[Split, frozenset[int]] = {"dev": frozenset({1, 11}), "test": frozenset(range(0, 100, 10))}
_COMMONEST_SEMEMES = 1_400


class Splits:
    """Nothing is fetched until it is asked for. No option changes a split, so that figures can be compared."""

    def __init__(self, *, offline: bool = False) -> None:
        self._offline, self._thesauri = offline, Thesauri(Options(offline=offline))

    def synsets(self, split: Split) -> list[Example]:
        """A row's id counts lines, so that it gives no synset away."""
        rows = (line.split("\t") for line in self._babelsememe[_LINES[split]])
        return [
            Example({"id": f"{split}{number}", "synset": synset}, Answer.read(kdml), synset)
            for number, (synset, _, kdml, *_) in enumerate(rows)
        ]

    def words(self, split: Split) -> list[Example]:
        """The same rows, each with only its synset's first word, definition and part of speech."""
        return [
            example._replace(row={"id": example.row["id"], **self._describe(example.row["synset"])})
            for example in self.synsets(split)
        ]

    def first_senses(self, split: Split) -> list[Example]:
        """The bare words whose commonest sense is held out, and of which another sense is left to train on."""
        chosen: list[Example] = []
        for example in self.words(split):
            word, pos = example.row["word"], example.row["pos"]
            if word in self._trained_words[pos] and self._synset(f"{word}.{pos}.01").id == example.synset:
                chosen.append(example._replace(row={"id": str(len(chosen)), "word": word, "pos": pos}))
        return chosen

    def borrowed_words(self, split: Split) -> list[Example]:
        """Each definition under a random word of the training split, as if that word had gained a meaning."""
        chance, spellings = random.Random(0), {pos: sorted(words) for pos, words in self._trained_words.items()}
        return [
            Example({**row, "id": str(n), "word": chance.choice(spellings[row["pos"]])}, answer, synset)
            for n, (row, answer, synset) in enumerate(self.words(split))
        ]

    def chinese_words(self, split: Split) -> list[Example]:
        return [
            Example({"id": word, "word": word}, Answer.read(None, sememes))
            for word, sememes in self._hownet.items()
            if _fold(word) in _FOLDS[split]
        ]

    def training(self, lang: Lang) -> bytes:
        """The knowledge base without the dev and test rows."""
        lines = {"en": self._english_training, "zh": self._chinese_training}[lang]()
        return "".join(f"{line}\n" for line in lines).encode()

    def training_file(self, lang: Lang) -> Path:
        """Writes the training split beside the indexes, unless it is there already."""
        folder = indexes_folder().with_name("splits")
        return write_changed(folder, {TRAINING_FILES[lang]: self.training(lang)}, force=True)[0]

    def _english_training(self) -> list[str]:
        held_out = {line.partition("\t")[0] for line in self._babelsememe[_TRAINING_LINES:]}
        return [line for line in self._babelsememe[:_TRAINING_LINES] if line.partition("\t")[0] not in held_out]

    def _chinese_training(self) -> list[str]:
        held_out = _FOLDS["dev"] | _FOLDS["test"]
        return [f"{word}\n{' '.join(found)}" for word, found in self._hownet.items() if _fold(word) not in held_out]

    def _describe(self, synset_id: str) -> dict[str, str | None]:
        synset = self._synset(synset_id)
        return {"word": synset.words[0], "definition": synset.gloss, "pos": synset.pos}

    def _synset(self, synset_id: str) -> Concept:
        return self._thesauri.wordnet.require(synset_id)

    @cached_property
    def _trained_words(self) -> dict[str, set[str]]:
        """The training split's single words in lower case, by part of speech."""
        words: dict[str, set[str]] = {pos: set() for pos in get_args(Pos)}
        for synset, _, _ in (line.partition("\t") for line in self._english_training()):
            words[synset[-1]].update(word for word in self._synset(synset).words if word.islower() and " " not in word)
        return words

    @cached_property
    def _babelsememe(self) -> list[str]:
        return self._download("babelsememe").read_text("utf-8").splitlines()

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


def write_changed(folder: Path, contents: Mapping[str, bytes], *, force: bool) -> list[Path]:
    """Leaves alone the files that already hold their content, and writes none unless it may write them all."""
    folder.mkdir(parents=True, exist_ok=True)
    files = {folder / name: content for name, content in contents.items()}
    changed = [file for file, content in files.items() if not file.is_file() or file.read_bytes() != content]
    for file in changed:
        require_free(file, force=force)
    for file in changed:
        with writing(file, force=force) as stream:
            stream.write(files[file])
    return list(files)


def _fold(word: str) -> int:
    return zlib.crc32(word.encode()) % 100
