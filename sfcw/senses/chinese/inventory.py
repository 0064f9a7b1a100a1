"""The sets of sememes that the knowledge bases use, found by a set that contains them."""

from collections import Counter, defaultdict
from functools import cache

from sfcw.lexicon import Lexicon
from sfcw.sememes import parse_kdml
from sfcw.storage.index import IndexWriter
from sfcw.storage.keyed import Keyed, write_keyed

_FORMAT = 2
_Counted = list[tuple[frozenset[str], int]]


class Inventory:
    """HowNet reuses its definitions, so a part of a merged set that is another word's whole set may be a sense."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, base = lexicon, lexicon.layers[0]
        index = base.derived_index("the sets", None, _FORMAT, lambda writer: _compile(base, writer))
        self._under = cache(Keyed(index, "by_rarest", _Counted).get)

    def words_within(self, sememes: frozenset[str]) -> Counter[frozenset[str]]:
        """Each subset that Chinese words have, and how many of them."""
        return Counter({found: n for name in sememes for found, n in self._under(name) or () if found <= sememes})

    def trees_within(self, sememes: frozenset[str]) -> Counter[frozenset[str]]:
        """Each subset that trees have, and how many senses carry them."""
        counts: Counter[frozenset[str]] = Counter()
        for _, found, count in self._lexicon.fitter.within(sememes):
            counts[frozenset(found)] += count
        return counts

    def root_of(self, sememes: frozenset[str]) -> str | None:
        """The root that they would have as one sense."""
        kdml = self._lexicon.fitter.fit(dict.fromkeys(sorted(sememes), 0.0))
        return parse_kdml(kdml).root if kdml else None

    def strangers(self, sememes: frozenset[str]) -> dict[str, set[str]]:
        """For each sememe, the others that no tree has beside it."""
        meet = self._lexicon.fitter.meet
        return {name: {other for other in sememes if other != name and not meet(name, other)} for name in sememes}


def _compile(lexicon: Lexicon, writer: IndexWriter) -> None:
    # A single character's set is seldom one sense.
    counts = Counter(frozenset(sense.sememes) for sense in lexicon.senses if any(len(word) > 1 for word in sense.words))
    uses = Counter(sememe for sememes in counts for sememe in sememes)
    by_rarest = defaultdict(list)
    for sememes, count in counts.items():
        by_rarest[min(sememes, key=uses.__getitem__)].append((sememes, count))
    write_keyed(writer, "by_rarest", by_rarest)
