"""Other languages' words for WordNet's synsets, from files of the Open Multilingual Wordnet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from sfcw.errors import InputError
from sfcw.languages import word_key
from sfcw.storage.index import Index, IndexWriter
from sfcw.storage.keyed import Keyed, write_keyed
from sfcw.thesauri.base import Concept
from sfcw.thesauri.compiling import word_keys, write_thesaurus
from sfcw.thesauri.ids import offset_id
from sfcw.thesauri.wordnet import Synsets, WordNet

# A spreadsheet may have saved the file with quotes, or with another separator.
_LEMMA = re.compile(r'(?<!\d)(\d{8})-([nvasr])[\t ",;]+(?:([\w-]+):)?lemma"? *([\t ,;])([^\r\n]+)', re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_LEXICAL_GAPS = ("GAP!", "PSEUDOGAP!")
_HEADER = re.compile(r"#[^\t\n]*\t([a-z]{3})\t")
# The Chinese Open Wordnet marks the ending of an adjective or an adverb, as in 美丽+的.
_ENDING = re.compile(r"\+[\u4e00-\u9fff].*")


class OtherWordnet(Synsets):
    """Its concepts have WordNet's numbers, ids, English glosses and links. Many have no words."""

    def __init__(self, index: Index, name: str, version: str, wordnet: WordNet) -> None:
        super().__init__(index, name, version)
        self._wordnet = wordnet
        self._links = wordnet._links
        self._words = index.records("words", tuple[str, ...])
        self._votes = Keyed(index, "votes", tuple[int, ...])

    def __len__(self) -> int:
        return len(self._wordnet)

    def concept(self, number: int) -> Concept:
        return replace(self._wordnet.concept(number), words=self._words[number])

    def number(self, concept_id: str) -> int | None:
        return self._wordnet.number(concept_id)

    def usage(self, key: str) -> list[dict[str, float]]:
        """These wordnets give no frequencies, and were partly made by translating each sense of an English word alike.

        So a synset counts for more if several of the files give it, and if its English words mostly have that sense.
        """
        numbers = self.concepts_of(key)
        usage = []
        for number, files in zip(numbers, self._votes.get(key) or (1,) * len(numbers), strict=True):
            lemmas = dict.fromkeys(map(word_key, self._wordnet.concept(number).words))
            counts, shares = zip(*(self._use(lemma, number) for lemma in lemmas), strict=True)
            usage.append({"files": files, "English count": 1 + sum(counts), "English share": shares[0]})
        return usage

    def _use(self, english_key: str, number: int) -> tuple[int, float]:
        """How often an English word was tagged with a synset, and what share of its uses that is."""
        numbers, counts = self._wordnet.concepts_of(english_key), self._wordnet.counts(english_key)
        weights = [count + 1 / rank for rank, count in enumerate(counts, 1)]
        place = numbers.index(number)
        return counts[place], weights[place] / sum(weights)


def compile_other_wordnet(wordnet: WordNet, writer: IndexWriter, *files: Path) -> None:
    words: dict[int, dict[str, None]] = defaultdict(dict)
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for file in files:
        lemmas = list(_lemmas(file, wordnet))
        if not lemmas:
            raise InputError(f"{file.name} has no line such as 02084071-n<tab>fra:lemma<tab>chien, for WordNet 3.0")
        for number, word in lemmas:
            words[number][word] = None
        for key, (number, _) in dict.fromkeys(zip(word_keys([word for _, word in lemmas]), lemmas, strict=True)):
            votes[key][number] += 1
    ranked = {key: own.most_common() for key, own in votes.items()}
    write_thesaurus(writer, [], {key: [number for number, _ in own] for key, own in ranked.items()})
    write_keyed(writer, "votes", {key: [count for _, count in own] for key, own in ranked.items() if own[0][1] > 1})
    writer.records("words", (list(words.get(number, ())) for number in range(len(wordnet))))


def language_of_file(file: Path) -> str | None:
    """The three-letter language code in a wordnet's file, or "" if it has none. None if the file is no wordnet."""
    from sfcw.tables import open_text

    with open_text(file) as stream:
        start = stream.read(1 << 14)
    found = _LEMMA.search(start)
    return found and (found[3] or "".join(_HEADER.findall(start)[:1])).lower()


def _lemmas(file: Path, wordnet: WordNet) -> Iterator[tuple[int, str]]:
    from sfcw.tables import open_text

    with open_text(file) as stream:
        text = stream.read()
    for offset, pos, _, separator, rest in _LEMMA.findall(_ENDING.sub("", text)):
        word = _first_cell(rest.strip(), separator).replace("_", " ").strip()
        number = wordnet.number(offset_id(int(offset), pos.lower()))
        if word and word not in _LEXICAL_GAPS and number is not None:
            yield number, word


def _first_cell(text: str, separator: str) -> str:
    """A lemma may hold commas and quotes, as `2,4,6-trinitrotoluen` does."""
    separator = separator.replace(" ", "\t")
    if (quoted := _QUOTED.match(text)) and text[quoted.end() : quoted.end() + 1] in ("", separator):
        return quoted[1].replace('""', '"')
    return text.partition(separator)[0]
