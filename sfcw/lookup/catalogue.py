"""A lexicon read backwards, from sememes and meanings to words."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, groupby, islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sfcw.grouping import grouped
from sfcw.languages import Pos, word_key
from sfcw.lexicon import Lexicon, hownet_taxonomy
from sfcw.lexicon.lexicon import Annotation
from sfcw.lookup.results import Comparison, Meaning
from sfcw.lookup.usage import commonness, is_offensive
from sfcw.prediction import KnownSense
from sfcw.predictor import Predictor
from sfcw.scorers.centre import CentreFinder
from sfcw.sememes import Taxonomy, Tree, parse_kdml
from sfcw.sememes.pattern import Meant, contains
from sfcw.senses.sense import Sense
from sfcw.senses.sources.annotations import annotated_senses

if TYPE_CHECKING:
    from sfcw.lookup.glossary import Glossary
    from sfcw.lookup.space import Space

_DIGITS = 4
_REMEMBERED = 1 << 15
# How many annotations are compared with a sense, and how many words with only a set, for each neighbour wanted.
_ANNOTATIONS_COMPARED, _SETS_COMPARED = 15, 6
_FEWEST_WANTED = 10
_tree = lru_cache(_REMEMBERED)(parse_kdml)


class Catalogue:
    def __init__(self, lexicon: Lexicon, predictor: Predictor) -> None:
        self.lexicon = lexicon
        self.predictor = predictor.with_options(ignore_known=False) if predictor.options.ignore_known else predictor
        self._similarity = CentreFinder(lexicon, predictor.options).similarity
        self._of_trees = lru_cache(_REMEMBERED)(lambda first, second: self._similarity(_tree(first), _tree(second)))
        self.count_using = cache(self._count_using)

    def compare(self, first: KnownSense, second: KnownSense | Annotation) -> float:
        """As trees if both have one, and otherwise as sets."""
        if first.kdml and second.kdml:
            return round(self._of_trees(first.kdml, second.kdml), _DIGITS)
        return round(self._similarity(Tree.flat(first.sememes), Tree.flat(second.sememes)), _DIGITS)

    def is_shunned(self, word: str, sense: KnownSense | Sense) -> bool:
        """Whether its gloss calls it offensive, or WordNet labels it so, or as archaic."""
        labelled = self.space.wordnet.shunned(sense.synset) if sense.synset and self.space else ()
        return is_offensive(sense.definition or "") or word_key(word) in map(word_key, labelled)

    def nearest_first(self, meanings: Sequence[Meaning], pos: Pos | None, wanted: int) -> Iterator[Comparison]:
        """Of equals, those that match an earlier meaning, and then those that do so in a commoner sense."""
        later = []
        for first in meanings:
            for similarity, others in self._matches(first, pos, max(wanted, _FEWEST_WANTED)):
                if similarity < 1:
                    later.append((similarity, first, others))
                else:  # Nothing can come before these, so the other meanings may never be needed.
                    yield from (Comparison(similarity=similarity, first=first, second=other) for other in others)
        for similarity, first, others in sorted(later, key=lambda match: -match[0]):
            yield from (Comparison(similarity=similarity, first=first, second=other) for other in others)

    def words_using(self, sememe: str) -> Iterator[str]:
        """Those that it heads before the others, and the simplest first."""

        def rank(number: int) -> tuple[bool, int]:
            kdml, sememes = self._annotations[number]
            return bool(kdml) and sememes[0] != sememe, len(sememes)

        seen: set[str] = set()
        for _, alike in groupby(sorted(self._containing.get(sememe, ()), key=rank), rank):
            words = dict.fromkeys(word for word, _ in self._words_of(alike) if word not in seen)
            seen.update(words)
            yield from words

    def words_that_may_have(self, pattern: Tree, meant: Meant) -> set[str]:
        """Those with a tree that contains it, or with a set that has its sememes."""
        having = [{n for name in meant(label) for n in self._containing.get(name, ())} for label in pattern.sememes]
        numbers = set.intersection(*having)
        fitting = (
            n for n in numbers if not (kdml := self._annotations[n].kdml) or contains(_tree(kdml), pattern, meant)
        )
        return {word for n in fitting for sense in self._senses_with[n] for word in self.lexicon.senses[sense].words}

    @cached_property
    def space(self) -> "Space | None":
        from sfcw.lookup.space import Space

        return Space.of(self.predictor.toolkit(self.lexicon.lang).ranker.reader)

    @cached_property
    def glossaries(self) -> "list[Glossary]":
        from sfcw.lookup.glossaries import open_glossaries

        return open_glossaries(self.predictor.toolkit(self.lexicon.lang).ranker.inventory, self.space)

    @cached_property
    def sememes(self) -> Taxonomy:
        """HowNet's sememes, and any others that the lexicon uses, without their hierarchy."""
        return Taxonomy(dict.fromkeys([*hownet_taxonomy(), *self._containing]))

    @cached_property
    def uses(self) -> Counter[str]:
        """How many senses have each sememe."""
        senses = Counter(self.lexicon.annotation_of)
        return Counter({sememe: sum(senses[n] for n in numbers) for sememe, numbers in self._containing.items()})

    def _count_using(self, sememe: str) -> int:
        senses = (sense for number in self._containing.get(sememe, ()) for sense in self._senses_with[number])
        return len({word for sense in senses for word in self.lexicon.senses[sense].words})

    def _matches(self, meaning: Meaning, pos: Pos | None, wanted: int) -> Iterator[tuple[float, Iterable[Meaning]]]:
        """Groups of equally similar senses. A word with only a set is compared in the senses that a look-up gives."""
        as_annotated, sets = defaultdict(list), []
        for number in islice(self._sharing_most(meaning, pos), wanted * _ANNOTATIONS_COMPARED):
            annotation = self._annotations[number]
            if annotation.kdml or not self._has_trees:
                as_annotated[self.compare(meaning, annotation)].append(number)
            else:
                sets.append(number)
        yield from ((similarity, self._meanings_of(numbers, pos)) for similarity, numbers in as_annotated.items())
        words = (word for number in sets for word, _ in self._commonest_words_of([number]))
        derived = defaultdict(list)
        for other in self._looked_up(list(islice(words, wanted * _SETS_COMPARED)), pos):
            if not {*meaning.sememes}.isdisjoint(other.sememes):
                derived[self.compare(meaning, other)].append(other)
        yield from derived.items()

    def _sharing_most(self, meaning: Meaning, pos: Pos | None) -> Iterator[int]:
        """Annotations by how many of its sememes they have, with its root counting for three, and then by size."""
        shared = Counter(chain.from_iterable(self._containing.get(sememe, ()) for sememe in meaning.sememes))
        if meaning.kdml:
            shared.update(2 * self._headed.get(_tree(meaning.kdml).root, []))
        numbers = sorted(shared, key=self._sizes.__getitem__)
        numbers.sort(key=shared.__getitem__, reverse=True)
        return (n for n in numbers if any(self._has_pos(sense, pos) for sense in self._senses_with[n]))

    def _looked_up(self, words: Sequence[str], pos: Pos | None) -> list[Meaning]:
        """Their senses: every word's first, then every word's second."""
        rows = [{"word": word, "lang": self.lexicon.lang, "pos": pos} for word in words]
        placed = [
            (place, Meaning.of(result.word, sense))
            for result in self.predictor.score(rows, explain=False)
            for place, sense in enumerate(result.senses)
            if not pos or sense.pos in (pos, None)
        ]
        return [meaning for _, meaning in sorted(placed, key=lambda pair: pair[0])]

    def _meanings_of(self, annotations: Iterable[int], pos: Pos | None) -> Iterator[Meaning]:
        for word, number in self._commonest_words_of(annotations):
            if self._has_pos(number, pos):
                key = word_key(word)
                own = self.lexicon.senses_of(key)
                listed = annotated_senses(self.lexicon, own[: own.index(number) + 1], self.lexicon.lang, key)[-1]
                yield Meaning.of(word, replace(self.lexicon.senses[number].as_known(), sense=listed.id))

    def _commonest_words_of(self, annotations: Iterable[int]) -> list[tuple[str, int]]:
        return self._words_of(annotations, lambda word: commonness(word, self.lexicon.lang))

    def _words_of(
        self, annotations: Iterable[int], worth: Callable[[str], float] = lambda _: 0
    ) -> list[tuple[str, int]]:
        """Each word with its sense. Those whose commonest sense it is come first, and then they go by worth."""
        senses = sorted(sense for annotation in annotations for sense in self._senses_with[annotation])
        words = [(word, sense) for sense in senses for word in self.lexicon.senses[sense].words]
        return sorted(words, key=lambda pair: (self.lexicon.by_word[word_key(pair[0])].index(pair[1]), -worth(pair[0])))

    def _has_pos(self, sense: int, pos: Pos | None) -> bool:
        return not pos or self.lexicon.pos_of[sense] in (pos, None)

    @cached_property
    def _has_trees(self) -> bool:
        return next(self.lexicon.trees, None) is not None

    @cached_property
    def _annotations(self) -> list[Annotation]:
        return list(self.lexicon.annotations)

    @cached_property
    def _sizes(self) -> list[int]:
        return [len(sememes) for _, sememes in self._annotations]

    @cached_property
    def _containing(self) -> dict[str, list[int]]:
        return grouped((sememe, n) for n, (_, sememes) in enumerate(self._annotations) for sememe in sememes)

    @cached_property
    def _headed(self) -> dict[str, list[int]]:
        return grouped((sememes[0], n) for n, (kdml, sememes) in enumerate(self._annotations) if kdml)

    @cached_property
    def _senses_with(self) -> dict[int, list[int]]:
        return grouped((annotation, sense) for sense, annotation in enumerate(self.lexicon.annotation_of))
