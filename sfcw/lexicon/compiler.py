"""Merges knowledge bases, the earlier taking precedence, into one language's index."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from sfcw.languages import Lang, Pos, word_key
from sfcw.lexicon.sense import Entry, Sense
from sfcw.storage.index import IndexWriter

_Places = dict[str, int]


def compile_lexicon(knowledge_bases: Iterable[Iterable[Entry]], lang: Lang, writer: IndexWriter) -> None:
    senses: list[Sense] = []
    by_word: dict[str, list[int]] = defaultdict(list)
    by_id: dict[str, list[int]] = defaultdict(list)
    trees: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for entries in knowledge_bases:
        earlier_ids = dict(by_id)
        earlier_words = {key: {senses[number].pos for number in numbers} for key, numbers in by_word.items()}
        placed: dict[str, dict[int, int]] = defaultdict(dict)
        for sense, places in _distinct(entries):
            if sense.kdml:
                # Another language's trees can still give a set its structure.
                trees[sense.kdml, sense.sememes] += 1
            if sense.lang != lang:
                continue
            keys = {word: word_key(word) for word in places}
            words = tuple(word for word, key in keys.items() if not _is_covered(sense.pos, earlier_words.get(key)))
            ids = [found for found in (sense.synset, sense.babelnet) if found]
            if overriding := next((earlier_ids[found] for found in ids if found in earlier_ids), None):
                # The earlier annotation of a synset serves all of its words, not only those that it came with.
                numbers = overriding
                for number in numbers:
                    senses[number] = _completed(senses[number], sense, words)
                by_id.update({found: numbers.copy() for found in ids if found not in by_id})
            elif words or ids:
                numbers = [len(senses)]
                senses.append(replace(sense, words=words))
                for found in ids:
                    by_id[found] += numbers
            for word in words:
                for number in numbers:
                    placed[keys[word]].setdefault(number, places[word])
        for key, place_of in placed.items():
            by_word[key] += sorted(place_of, key=place_of.__getitem__)
    annotations: dict[tuple[str | None, tuple[str, ...]], int] = {}
    writer.value("annotation_of", [annotations.setdefault((s.kdml, s.sememes), len(annotations)) for s in senses])
    writer.value("pos_of", [sense.pos for sense in senses])
    writer.value("tree_share", sum(bool(sense.kdml) for sense in senses) / (len(senses) or 1))
    writer.records("senses", senses)
    writer.records("annotations", annotations)
    writer.records("trees", [(kdml, sememes, count) for (kdml, sememes), count in trees.items()])
    writer.value("by_word", by_word)
    writer.value("by_id", by_id)


def _distinct(entries: Iterable[Entry]) -> Iterable[tuple[Sense, _Places]]:
    """Each sense once, with the place of each of its words. A synset may have come as one row for each word."""
    merged: dict[Sense, _Places] = defaultdict(dict)
    for sense, places in entries:
        placed = merged[replace(sense, words=()) if sense.synset or sense.babelnet else sense]
        for word, place in zip(sense.words, places or (0,) * len(sense.words), strict=True):
            placed.setdefault(word, place)
    return merged.items()


def _completed(earlier: Sense, later: Sense, words: tuple[str, ...]) -> Sense:
    return replace(
        earlier,
        words=tuple(dict.fromkeys(earlier.words + words)),
        definition=earlier.definition or later.definition,
        synset=earlier.synset or later.synset,
        babelnet=earlier.babelnet or later.babelnet,
    )


def _is_covered(pos: Pos | None, earlier: set[Pos | None] | None) -> bool:
    """Whether an earlier knowledge base has the word in this part of speech. None stands for any."""
    return earlier is not None and (pos is None or None in earlier or pos in earlier)
