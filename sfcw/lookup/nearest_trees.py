"""The annotated senses whose sememes are most like those of given meanings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from msgspec.structs import replace

from sfcw.languages import Pos, word_key
from sfcw.lookup.catalogue import Catalogue
from sfcw.lookup.results import Comparison, Meaning
from sfcw.lookup.usage import commonness
from sfcw.senses.sources.annotations import annotated_senses

# How many annotations are compared with a sense, and how many words with only a set, for each neighbour wanted.
_ANNOTATIONS_COMPARED, _SETS_COMPARED = 15, 6


class NearestTrees:
    """Searches one catalogue for senses of one part of speech, far enough to find `wanted` neighbours."""

    def __init__(self, catalogue: Catalogue, pos: Pos | None, wanted: int) -> None:
        self._catalogue, self._pos, self._wanted = catalogue, pos, wanted
        self._lexicon, self._reverse = catalogue.lexicon, catalogue.reverse

    def to(self, meanings: Sequence[Meaning]) -> Iterator[Comparison]:
        """The most similar first. A tie goes to the earlier meaning, and then to a word's commoner sense."""
        later = []
        for first in meanings:
            for similarity, others in self._matches(first):
                if similarity < 1:
                    later.append((similarity, first, others))
                else:  # Nothing can come before these, so the other meanings may never be needed.
                    yield from (Comparison(similarity=similarity, first=first, second=other) for other in others)
        for similarity, first, others in sorted(later, key=lambda match: -match[0]):
            yield from (Comparison(similarity=similarity, first=first, second=other) for other in others)

    def _matches(self, meaning: Meaning) -> Iterator[tuple[float, Iterable[Meaning]]]:
        """Groups of equally similar senses. A word with only a set is compared by the trees that are fitted to it."""
        compare = self._catalogue.compare
        as_annotated, sets = defaultdict(list), []
        for number in islice(self._reverse.sharing_most(meaning, self._pos), self._wanted * _ANNOTATIONS_COMPARED):
            annotation = self._reverse.annotations[number]
            if annotation.kdml or not self._catalogue.can_fit_trees:
                as_annotated[compare(meaning, annotation)].append(number)
            else:
                sets.append(number)
        yield from ((similarity, self._meanings_of(numbers)) for similarity, numbers in as_annotated.items())
        words = (word for number in sets for word, _ in self._commonest_words_of([number]))
        derived = defaultdict(list)
        for other in self._looked_up(list(islice(words, self._wanted * _SETS_COMPARED))):
            if not {*meaning.sememes}.isdisjoint(other.sememes):
                derived[compare(meaning, other)].append(other)
        yield from derived.items()

    def _looked_up(self, words: Sequence[str]) -> list[Meaning]:
        """Their senses: every word's first, then every word's second."""
        rows = [{"word": word, "lang": self._lexicon.lang, "pos": self._pos} for word in words]
        placed = [
            (place, Meaning.of(result.word, sense))
            for result in self._catalogue.predictor.score(rows, explain=False)
            for place, sense in enumerate(result.senses)
            if not self._pos or sense.pos in (self._pos, None)
        ]
        return [meaning for _, meaning in sorted(placed, key=lambda pair: pair[0])]

    def _meanings_of(self, annotations: Iterable[int]) -> Iterator[Meaning]:
        lexicon = self._lexicon
        for word, number in self._commonest_words_of(annotations):
            if self._reverse.has_pos(number, self._pos):
                key = word_key(word)
                own = lexicon.senses_of(key)
                # A sense's id may depend on the word's senses before it.
                listed = annotated_senses(lexicon, own[: own.index(number) + 1], lexicon.lang, key)[-1]
                yield Meaning.of(word, replace(lexicon.senses[number].as_known(), sense=listed.id))

    def _commonest_words_of(self, annotations: Iterable[int]) -> list[tuple[str, int]]:
        return self._reverse.words_of(annotations, partial(commonness, lang=self._lexicon.lang))
