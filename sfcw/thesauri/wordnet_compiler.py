"""Reads an archive of WordNet's database files, whose formats are in its manual pages `wndb` and `senseidx`."""

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import add
from pathlib import Path

from sfcw.errors import InputError
from sfcw.languages import Pos
from sfcw.storage.index import IndexWriter
from sfcw.storage.keyed import write_keyed
from sfcw.thesauri.base import Concept, Relation
from sfcw.thesauri.compiling import distinct_numbers, word_keys, write_thesaurus

_FILES: dict[Pos, str] = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_POINTERS: dict[Relation, tuple[str, ...]] = {
    "hypernym": ("@", "@i"),
    "hyponym": ("~", "~i"),
    "similar": ("&", "$"),
    "also": ("^", "=", "*", ">"),
    "derived": ("+", "<"),
    "pertainym": ("\\",),
    "antonym": ("!",),
    "holonym": ("#m", "#p", "#s"),
    "meronym": ("%m", "%p", "%s"),
    "domain": (";c", ";r"),
}
_SHUNNED = re.compile(r" ;u (?:06718862|06717170|07124340|07073447) n (\w\w)")
"""A usage label: ethnic slur, disparagement, obscenity or archaism. It ends with the word's place, or 0 for all."""
_SENSE = re.compile(r"^(\S+)%(\d)(\S+) (\d{8}) (\d+) (\d+)", re.MULTILINE)
_POS_OF_TYPE = dict(zip("12345", "nvara", strict=True))
_SATELLITE = "5"
_POSITION = re.compile(r"\((?:a|p|ip)\) ")


def compile_wordnet(writer: IndexWriter, archive: Path) -> None:
    import numpy as np

    with _opened(archive) as files:
        concepts, examples, (sources, symbols, targets) = _synsets(files)
        numbers = {concept.id[3:]: number for number, concept in enumerate(concepts) if concept.id}
        starts = np.array(sources, int)
        ends = np.array([numbers[target.replace("s", "a")] for target in targets], int)
        kinds = np.array(symbols, "U2")
        chosen = {relation: np.isin(kinds, pointers) for relation, pointers in _POINTERS.items()}
        links = {relation: (starts[rows], ends[rows]) for relation, rows in chosen.items()}
        words, counts = _commonest_first(files, numbers)
        write_thesaurus(writer, concepts, words, links)
        writer.records("examples", examples)
        write_keyed(writer, "counts", counts)
        write_keyed(writer, "irregular", _irregular(files))
        write_keyed(writer, "shunned", _shunned(files, lambda key: concepts[numbers[key]]))


def compile_names(writer: IndexWriter, archive: Path) -> None:
    """The id of each sense key, such as `dog%1:05:00::`, and of each name, such as `dog.n.01`."""
    ids = {}
    satellites: Counter[str] = Counter()
    with _opened(archive) as files:
        senses = sorted(_SENSE.findall(_text(files, "index.sense")), key=lambda sense: int(sense[4]))
    for word, kind, rest, offset, rank, _ in senses:
        pos = _POS_OF_TYPE[kind]
        ids[f"{word}%{kind}{rest}"] = ids[f"{word}.{pos}.{int(rank):02}"] = f"wn:{offset}{pos}"
        if kind == _SATELLITE:
            satellites[word] += 1
            ids[f"{word}.s.{satellites[word]:02}"] = f"wn:{offset}{pos}"
    write_keyed(writer, "ids", ids)


@contextmanager
def _opened(archive: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(archive) as files:
            yield files
    except (OSError, zipfile.BadZipFile, LookupError, ValueError) as error:
        raise InputError(f"{archive.name} is not an archive of WordNet's files under wordnet/: {error}") from None


def _text(files: zipfile.ZipFile, name: str) -> str:
    return files.read(f"wordnet/{name}").decode()


def _synsets(files: zipfile.ZipFile) -> tuple[list[Concept], list[str], tuple[list[int], list[str], list[str]]]:
    """Also each synset's examples, and each pointer's source, symbol and target."""
    categories = {number: name for number, name, _ in map(str.split, _text(files, "lexnames").splitlines())}
    concepts: list[Concept] = []
    examples: list[str] = []
    sources: list[int] = []
    symbols: list[str] = []
    targets: list[str] = []
    for pos, name in _FILES.items():
        for line in _text(files, f"data.{name}").splitlines():
            if not line[:1].isdigit():
                continue
            head, _, text = line.partition("|")
            # Offset, category, type, a count and that many words of 2 cells, a count and that many pointers of 4.
            cells = (_POSITION.sub(" ", head) if pos == "a" else head).split()
            start = 5 + 2 * int(cells[3], 16)
            end = start + 4 * int(cells[start - 1])
            sources += [len(concepts)] * ((end - start) // 4)
            symbols += cells[start:end:4]
            targets += map(add, cells[start + 1 : end : 4], cells[start + 2 : end : 4])
            words = tuple([word.replace("_", " ") for word in cells[4 : start - 1 : 2]])
            gloss, quote, quoted = text.partition('"')
            concepts.append(Concept(f"wn:{cells[0]}{pos}", words, gloss.strip("; "), pos, categories[cells[1]]))
            examples.append(quote + quoted)
    return concepts, examples, (sources, symbols, targets)


def _shunned(files: zipfile.ZipFile, synset: Callable[[str], Concept]) -> dict[str, list[str]]:
    """The labelled words of each synset that has any."""
    found: dict[str, list[str]] = {}
    for pos, name in _FILES.items():
        for line in _text(files, f"data.{name}").splitlines():
            if places := {int(place, 16) for place in _SHUNNED.findall(line)}:
                words = enumerate(synset(f"{line[:8]}{pos}").words, 1)
                found[f"wn:{line[:8]}{pos}"] = [word for place, word in words if places & {0, place}]
    return found


def _commonest_first(
    files: zipfile.ZipFile, numbers: dict[str, int]
) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
    """Each word's synsets and, if it was ever tagged, how often in each."""
    import numpy as np

    lemmas, kinds, _, offsets, ranks, counts = zip(*_SENSE.findall(_text(files, "index.sense")), strict=True)
    parts = [_POS_OF_TYPE[kind] for kind in kinds]
    senses = list(zip(word_keys(lemmas), map(numbers.__getitem__, map(add, offsets, parts)), strict=True))
    order = np.lexsort((list(map(int, ranks)), list(map("nvar".index, parts)), [-int(count) for count in counts]))
    words = distinct_numbers(map(senses.__getitem__, order.tolist()))
    tagged = Counter[tuple[str, int]]()
    for sense, count in zip(senses, counts, strict=True):
        if count != "0":
            tagged[sense] += int(count)
    return words, {key: [tagged[key, number] for number in words[key]] for key in dict(tagged.keys())}


def _irregular(files: zipfile.ZipFile) -> dict[str, list[tuple[str, Pos]]]:
    bases: dict[str, list[tuple[str, Pos]]] = defaultdict(list)
    for pos, name in _FILES.items():
        for line in _text(files, f"{name}.exc").splitlines():
            form, *own = word_keys(line.split())
            bases[form] += [(base, pos) for base in own]
    return bases
