"""Writes one knowledge base's senses, in all its languages, as an index."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec.structs import replace

from sfcw.lexicon.sense import AnnotatedSense, RankedSense
from sfcw.lexicon.table import write_table
from sfcw.storage.index import IndexWriter
from sfcw.thesauri.compiling import distinct_numbers, word_keys

EMPTY = "none"
"""The part of an index that stands for any language that it lacks."""
_SETTLING = 500

_Numbers = Mapping[str, Sequence[int]]


def compile_lexicon(entries: Iterable[RankedSense], writer: IndexWriter, *, grows: bool = False) -> None:
    """`grows` is for a file that a user adds to. Its senses are also written in two layers: see `settled_count`."""
    by_language: dict[str, list[RankedSense]] = defaultdict(list, {EMPTY: []})
    for entry in _distinct(entries):
        by_language[entry.sense.lang].append(entry)
    parts: list[str] = []
    trees: Counter[tuple[str, tuple[str, ...]]] = Counter()
    for lang, own in by_language.items():
        senses, by_word = [entry.sense for entry in own], _by_word(own)
        trees.update((sense.kdml, sense.sememes) for sense in senses if sense.kdml)
        settled = settled_count(len(senses)) if grows else 0
        slices = {f"{lang}.settled": (0, settled), f"{lang}.tail": (settled, len(senses))} if settled else {}
        _write(writer, lang, senses, by_word)
        for part, (start, end) in slices.items():
            _write(writer, part, senses[start:end], _within(by_word, start, end))
        parts += [lang, *slices]
    writer.value("parts", parts)
    writer.records("trees", [(kdml, sememes, count) for (kdml, sememes), count in trees.items()])


def settled_count(senses: int) -> int:
    """How many of a growing file's senses go in its "settled" layer. The rest go in a small "tail".

    Adding a sense then seldom changes the settled layer, so what was computed from that can be kept.
    """
    return max(senses - 1, 0) // _SETTLING * _SETTLING


def _distinct(entries: Iterable[RankedSense]) -> Iterable[RankedSense]:
    """Each sense once. A synset may have come as one row for each word."""
    merged: dict[AnnotatedSense, RankedSense] = {}
    for entry in entries:
        sense = entry.sense
        own = sense.own and replace(sense.own, word="")
        identity = replace(sense, words=(), own=own) if sense.synset or sense.babelnet else sense
        if (first := merged.setdefault(identity, entry)) is not entry:
            places = dict(first.placed_words)
            for word, place in entry.placed_words:
                places.setdefault(word, place)
            merged[identity] = RankedSense(replace(sense, words=tuple(places)), tuple(places.values()))
    return merged.values()


def _by_word(entries: Sequence[RankedSense]) -> _Numbers:
    keys = word_keys([word for entry in entries for word in entry.sense.words])
    ranks = [
        (entry.sense.is_unchecked, place, number)
        for number, entry in enumerate(entries)
        for place in entry.places or (0,) * len(entry.sense.words)
    ]
    return distinct_numbers((keys[at], ranks[at][2]) for at in sorted(range(len(keys)), key=ranks.__getitem__))


def _within(by_word: _Numbers, start: int, end: int) -> _Numbers:
    return {key: own for key, numbers in by_word.items() if (own := [n - start for n in numbers if start <= n < end])}


def _write(writer: IndexWriter, part: str, senses: Sequence[AnnotatedSense], by_word: _Numbers) -> None:
    with_ids = [number for number, sense in enumerate(senses) if sense.ids]
    with_ids.sort(key=lambda number: senses[number].is_unchecked)
    by_id = distinct_numbers((found, number) for number in with_ids for found in senses[number].ids)
    annotations: dict[tuple[str | None, tuple[str, ...]], int] = {}
    values = {
        "annotation_of": [annotations.setdefault((s.kdml, s.sememes), len(annotations)) for s in senses],
        "pos_of": [sense.pos for sense in senses],
        "tree_count": sum(bool(sense.kdml) for sense in senses),
        "wordless": [number for number, sense in enumerate(senses) if not sense.words],
        "version": hashlib.sha256(msgspec.msgpack.encode((senses, by_word))).hexdigest(),
    }
    for name, value in values.items():
        writer.value(f"{part}.{name}", value)
    write_table(writer, f"{part}.by_word", by_word)
    write_table(writer, f"{part}.by_id", by_id)
    writer.records(f"{part}.senses", senses)
    writer.records(f"{part}.annotations", annotations)
