"""A lexicon read backwards, from sememes to the annotations, senses and words that have them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import chain, groupby

from sfcw.grouping import grouped
from sfcw.languages import Pos, word_key
from sfcw.lexicon import Lexicon, hownet_taxonomy
from sfcw.lexicon.lexicon import Annotation
from sfcw.prediction import KnownSense
from sfcw.sememes import Taxonomy, Tree, parse_kdml
from sfcw.sememes.pattern import Meant, contains

parsed_tree = lru_cache(1 << 15)(parse_kdml)


class ReverseIndex:
    """Annotations and senses go by their numbers in the lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.count_using = cache(self._count_using)

    @cached_property
    def annotations(self) -> list[Annotation]:
        return list(self._lexicon.annotations)

    @cached_property
    def sememes(self) -> Taxonomy:
        """HowNet's sememes, and any others that the lexicon uses, without their hierarchy."""
        return Taxonomy(dict.fromkeys([*hownet_taxonomy(), *self._containing]))

    @cached_property
    def uses(self) -> Counter[str]:
        """How many senses have each sememe."""
        senses = Counter(self._lexicon.annotation_of)
        return Counter({sememe: sum(senses[n] for n in numbers) for sememe, numbers in self._containing.items()})

    def words_using(self, sememe: str) -> Iterator[str]:
        """Words whose tree has it as the root come first, and then those with the fewest sememes."""

        def rank(number: int) -> tuple[bool, int]:
            kdml, sememes = self.annotations[number]
            return bool(kdml) and sememes[0] != sememe, len(sememes)

        seen: set[str] = set()
        for _, alike in groupby(sorted(self._containing.get(sememe, ()), key=rank), rank):
            words = dict.fromkeys(word for word, _ in self.words_of(alike) if word not in seen)
            seen.update(words)
            yield from words

    def words_that_may_have(self, pattern: Tree, meant: Meant) -> set[str]:
        """Those with a tree that contains the pattern, or with a set that has its sememes."""

        def fits(number: int) -> bool:
            kdml = self.annotations[number].kdml
            return not kdml or contains(parsed_tree(kdml), pattern, meant)

        having = [{n for name in meant(label) for n in self._containing.get(name, ())} for label in pattern.sememes]
        return self._distinct_words(filter(fits, set.intersection(*having)))

    def words_of(
        self, annotations: Iterable[int], worth: Callable[[str], float] = lambda _: 0
    ) -> list[tuple[str, int]]:
        """Each word with its sense. Those whose commonest sense it is come first, and then they go by worth."""
        lexicon = self._lexicon
        senses = sorted(sense for annotation in annotations for sense in self._senses_with[annotation])
        words = [(word, sense) for sense in senses for word in lexicon.senses[sense].words]
        return sorted(words, key=lambda pair: (lexicon.by_word[word_key(pair[0])].index(pair[1]), -worth(pair[0])))

    def sharing_most(self, meaning: KnownSense, pos: Pos | None) -> Iterator[int]:
        """Annotations by how many of the meaning's sememes they have, and then by size. Its root counts for three."""
        shared = Counter(chain.from_iterable(self._containing.get(sememe, ()) for sememe in meaning.sememes))
        if meaning.kdml:
            shared.update(2 * self._headed.get(parsed_tree(meaning.kdml).root, []))
        numbers = sorted(shared, key=self._sizes.__getitem__)
        numbers.sort(key=shared.__getitem__, reverse=True)
        return (n for n in numbers if any(self.has_pos(sense, pos) for sense in self._senses_with[n]))

    def has_pos(self, sense: int, pos: Pos | None) -> bool:
        return not pos or self._lexicon.pos_of[sense] in (pos, None)

    def _count_using(self, sememe: str) -> int:
        return len(self._distinct_words(self._containing.get(sememe, ())))

    def _distinct_words(self, annotations: Iterable[int]) -> set[str]:
        senses = (sense for number in annotations for sense in self._senses_with[number])
        return {word for sense in senses for word in self._lexicon.senses[sense].words}

    @cached_property
    def _sizes(self) -> list[int]:
        return [len(sememes) for _, sememes in self.annotations]

    @cached_property
    def _containing(self) -> dict[str, list[int]]:
        return grouped((sememe, n) for n, (_, sememes) in enumerate(self.annotations) for sememe in sememes)

    @cached_property
    def _headed(self) -> dict[str, list[int]]:
        return grouped((sememes[0], n) for n, (kdml, sememes) in enumerate(self.annotations) if kdml)

    @cached_property
    def _senses_with(self) -> dict[int, list[int]]:
        return grouped((annotation, sense) for sense, annotation in enumerate(self._lexicon.annotation_of))


def sememes_named(name: str, sememes: Taxonomy) -> list[str]:
    """As it is typed, or else by its key, which takes in traditional characters and full-width letters."""
    return sememes.find(name) or sememes.find(word_key(name))
