"""Reads a WordNet archive through nltk, once, and writes its index."""

import re
import warnings
import zipfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError

from sfcw.errors import InputError
from sfcw.languages import word_key
from sfcw.storage.index import IndexWriter
from sfcw.storage.progress import progress
from sfcw.thesauri.ids import offset_id
from sfcw.thesauri.wordnet import Relation, Synset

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
_RELATIONS = {symbol: relation for relation, symbols in _POINTERS.items() for symbol in symbols}


class _Reader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """nltk would open its own copy of WordNet here, to align other languages with."""


def compile_wordnet(archive: Path, writer: IndexWriter) -> None:
    # nltk refuses to read outside its data path.
    nltk.data.path.append(str(archive.parent))
    try:
        with warnings.catch_warnings(action="ignore"):
            _write(_Reader(nltk.data.ZipFilePathPointer(str(archive), "wordnet/"), None), writer)
    except (OSError, zipfile.BadZipFile, WordNetError) as error:
        raise InputError(f"{archive.name} is not an archive of WordNet's files under wordnet/: {error}") from None
    finally:
        nltk.data.path.remove(str(archive.parent))


def _write(reader: Any, writer: IndexWriter) -> None:
    synsets = [synset for pos in "nvar" for synset in progress(reader.all_synsets(pos), "Reading WordNet")]
    by_id = {offset_id(synset.offset(), synset.pos()): number for number, synset in enumerate(synsets)}
    by_name = {
        f"{word}.{pos}": [by_id[offset_id(offset, pos)] for offset in offsets[pos]]
        for word, offsets in reader._lemma_pos_offset_map.items()
        for pos in "nvars"
        if offsets.get(pos)
    }
    glosses = _glosses(reader)
    writer.records("synsets", (_synset(synset, by_id, glosses) for synset in synsets))
    writer.value("by_id", by_id)
    writer.value("by_name", by_name)
    writer.value("by_word", _commonest_first(by_name, _tag_counts(reader)))
    irregular: dict[str, list[str]] = defaultdict(list)
    for pos in "nvar":
        for form, bases in reader._exception_map[pos].items():
            irregular[word_key(form)] += map(word_key, bases)
    writer.value("irregular", irregular)


def _synset(synset: Any, by_id: dict[str, int], glosses: dict[str, str]) -> Synset:
    # The public accessors parse each target anew, and give them in hash order.
    pointers = [*synset._pointers.items(), *((symbol, found) for (_, symbol), found in synset._lemma_pointers.items())]
    links: dict[Relation, set[int]] = defaultdict(set)
    for symbol, targets in pointers:
        if symbol in _RELATIONS:
            links[_RELATIONS[symbol]].update(by_id[offset_id(offset, pos)] for pos, offset, *_ in targets)
    return Synset(
        id=offset_id(synset.offset(), synset.pos()),
        pos=synset.pos().replace("s", "a"),
        lemmas=tuple(name.replace("_", " ") for name in synset.lemma_names()),
        gloss=glosses[offset_id(synset.offset(), synset.pos())],
        category=synset.lexname(),
        links={relation: tuple(sorted(numbers)) for relation, numbers in sorted(links.items()) if numbers},
    )


def _glosses(reader: Any) -> dict[str, str]:
    """Each gloss up to its first example. nltk drops the examples, but keeps the names of their authors."""
    glosses = {}
    for pos, name in zip("nvar", ("noun", "verb", "adj", "adv"), strict=True):
        with reader.open(f"data.{name}") as lines:
            for offset, gloss in re.findall(r'^(\d{8}) [^|\n]*\|([^"\n]*)', lines.read(), re.MULTILINE):
                glosses[offset_id(int(offset), pos)] = gloss.strip("; \r")
    return glosses


def _tag_counts(reader: Any) -> Counter[str]:
    """How often each word was seen in each part of speech, under names such as `dog.n`."""
    counts: Counter[str] = Counter()
    with reader.open("cntlist.rev") as lines:
        for sense_key, _, count in map(str.split, lines.read().splitlines()):
            word, _, place = sense_key.partition("%")
            counts[f"{word}.{' nvara'[int(place[0])]}"] += int(count)
    return counts


def _commonest_first(by_name: dict[str, list[int]], counts: Counter[str]) -> dict[str, list[int]]:
    by_word: dict[str, dict[int, None]] = defaultdict(dict)
    for name in sorted(by_name, key=lambda name: -counts[name]):
        by_word[word_key(name[:-2])].update(dict.fromkeys(by_name[name]))
    return {word: list(numbers) for word, numbers in by_word.items()}
