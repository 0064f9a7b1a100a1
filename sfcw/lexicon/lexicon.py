"""One language's annotated senses."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any, Concatenate, NamedTuple, ParamSpec, Protocol, TypeVar

from msgspec.structs import replace

from sfcw.grouping import grouped
from sfcw.languages import Lang, Pos, word_key
from sfcw.languages.inflection import regular_bases
from sfcw.lexicon.compiler import EMPTY, compile_lexicon
from sfcw.lexicon.sense import AnnotatedSense, RankedSense
from sfcw.lexicon.structure import CountedTree, TreeFitter
from sfcw.lexicon.table import SenseTable
from sfcw.resources import Resource, catalogue, open_index
from sfcw.sememes import Tree, parse_kdml
from sfcw.storage.index import Index, IndexWriter

_QUICK = 500
"""No more senses than this are indexed in a moment, and are not worth a message."""

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")
P = ParamSpec("P")


class Numbered(Protocol[T_co]):
    def __len__(self) -> int: ...
    def __getitem__(self, number: int, /) -> T_co: ...
    def __iter__(self) -> Iterator[T_co]: ...


class Annotation(NamedTuple):
    kdml: str | None
    sememes: tuple[str, ...]


class Lexicon(ABC):
    """Senses are numbered, and so are their distinct annotations, which many senses share. A lexicon never changes.

    For the indexes that are derived from it, `identity` says which sources it has, and `version` what they hold.
    """

    by_word: SenseTable
    """Senses by `word_key`."""
    by_id: SenseTable
    """Senses by WordNet or BabelNet id."""
    tree_count: int
    """How many senses have a tree, and not only a set."""
    has_users_file = False
    """Whether any of its sources is the user's, and so may change at any time."""

    def __init__(
        self, names: Sequence[str], lang: Lang, senses: Numbered[AnnotatedSense], identity: object, version: object
    ) -> None:
        self.names, self.lang, self.senses = list(names), lang, senses
        self.identity, self.version = identity, version
        self.annotation: Callable[[int], Annotation] = lru_cache(1 << 16)(lambda number: self.annotations[number])
        self.tree = lru_cache(1 << 16)(self._tree)
        self.base_form = lru_cache(1 << 16)(self._base_form)
        self._caches: dict[object, Callable[..., Any]] = {}

    @cached_property
    @abstractmethod
    def layers(self) -> "list[Lexicon]":
        """The parts that have indexes of their own, the largest source first. Their senses, joined, are `senses`."""

    @cached_property
    @abstractmethod
    def annotations(self) -> Numbered[Annotation]: ...

    @cached_property
    @abstractmethod
    def annotation_of(self) -> list[int]:
        """For each sense, its number in `annotations`. It is decoded whole, so read a few senses from `senses`."""

    @cached_property
    @abstractmethod
    def pos_of(self) -> list[Pos | None]: ...

    @cached_property
    @abstractmethod
    def wordless(self) -> list[int]:
        """Senses that serve as no evidence: those that have only an id, and those that were overridden."""

    @property
    @abstractmethod
    def trees(self) -> Iterator[CountedTree]:
        """The trees of the same knowledge bases in any language, each with its sememes and its number of senses."""

    def __len__(self) -> int:
        return len(self.senses)

    def __contains__(self, key: str) -> bool:
        return self.by_word.get(key) is not None

    def senses_of(self, key: str, pos: Pos | None = None) -> tuple[int, ...]:
        """A word's senses, commonest first. One with no part of speech matches any."""
        found: tuple[int, ...] = self.by_word.get(key, ())
        return tuple([sense for sense in found if self.pos_of[sense] in (pos, None)]) if pos and found else found

    def look_up(self, word: str, pos: Pos | None = None) -> list[int]:
        """Like `senses_of`, for a word as typed: the senses spelt exactly so come first, unless they are guesses."""

        def rank(number: int) -> tuple[bool, bool]:
            sense = self.senses[number]
            return sense.is_unchecked, word not in sense.words

        return sorted(self.senses_of(word_key(word), pos), key=rank)

    def has_sense_without_id(self, word: str) -> bool:
        return any(not self.senses[number].synset for number in self.senses_of(word_key(word)))

    def words_with(self, kdml: str) -> list[str]:
        """The words that carry exactly this tree."""
        return [word for sense in self._senses_by_kdml.get(kdml, ()) for word in self.senses[sense].words[:1]]

    def cached(self, function: "Callable[Concatenate[Lexicon, P], T]", size: int) -> Callable[P, T]:
        """A function of this lexicon that remembers its last results, for only as long as the lexicon is in use."""
        if function not in self._caches:
            self._caches[function] = lru_cache(size)(partial(function, self))
        return self._caches[function]

    def sample(self, step: int, *, as_sets: bool = False) -> "Lexicon":
        """A smaller lexicon, of one sense in every `step`. `as_sets` leaves out their trees."""

        def build(writer: IndexWriter) -> None:
            senses = islice(self.senses, 0, None, step)
            compile_lexicon((RankedSense(replace(s, kdml=None) if as_sets else s) for s in senses), writer)

        index = self.derived_index(catalogue.SAMPLE, (step, as_sets), None, build)
        name = f"a sample of {' and '.join(self.names)}"
        return Layer(name, self.lang, index, (self.identity, step, as_sets), is_users=self.has_users_file)

    def derived_index(
        self, resource: Resource, identity: object, version: object, build: Callable[[IndexWriter], None]
    ) -> Index:
        """An index of something computed from these senses, rebuilt when they change."""
        resource = resource.of(" and ".join(self.names))
        is_slow = len(self) > _QUICK
        return open_index(resource, (self.identity, identity), (self.version, version), build, announce=is_slow)

    @cached_property
    def has_trees(self) -> bool:
        """Whether most senses have a tree."""
        return 2 * self.tree_count > len(self)

    @cached_property
    def fitter(self) -> TreeFitter:
        return TreeFitter(self.trees)

    @cached_property
    def _senses_by_kdml(self) -> dict[str | None, list[int]]:
        return grouped((self.annotation(number).kdml, sense) for sense, number in enumerate(self.annotation_of))

    def _base_form(self, key: str) -> str | None:
        """The word itself if it is annotated, or else the annotated word that it inflects."""
        senses_of = self.by_word.get
        if senses_of(key):
            return key
        for base, _ in regular_bases(key):
            if senses_of(base):
                return base
        return None

    def _tree(self, annotation: int) -> Tree:
        kdml, sememes = self.annotation(annotation)
        return parse_kdml(kdml) if kdml else Tree.flat(sememes)


class Layer(Lexicon):
    """One language of one source, read from the source's index. Its version is a digest of its own senses."""

    def __init__(
        self, name: str, lang: Lang, index: Index, identity: object, part: str | None = None, *, is_users: bool = False
    ) -> None:
        self.index, self.has_users_file = index, is_users
        self._parts = index.value("parts", list[str])
        self._part = part or (lang if lang in self._parts else EMPTY)
        senses = index.records(f"{self._part}.senses", AnnotatedSense)
        super().__init__([name], lang, senses, (identity, part or lang), self._value("version", str))
        self.by_word = SenseTable.read(index, f"{self._part}.by_word")
        self.by_id = SenseTable.read(index, f"{self._part}.by_id")
        self.tree_count = self._value("tree_count", int)

    @cached_property
    def layers(self) -> list[Lexicon]:
        slices = [part for part in self._parts if part.startswith(f"{self._part}.")]
        layers: list[Lexicon] = [Layer(self.names[0], self.lang, self.index, self.identity, part) for part in slices]
        return layers or ([self] if len(self) else [])

    @cached_property
    def annotations(self) -> Numbered[Annotation]:
        return self.index.records(f"{self._part}.annotations", Annotation)

    @cached_property
    def annotation_of(self) -> list[int]:
        return self._value("annotation_of", list[int])

    @cached_property
    def pos_of(self) -> list[Pos | None]:
        return self._value("pos_of", list[Pos | None])

    @cached_property
    def wordless(self) -> list[int]:
        return self._value("wordless", list[int])

    @property
    def trees(self) -> Iterator[CountedTree]:
        return iter(self.index.records("trees", tuple[str, tuple[str, ...], int]))

    def _value(self, name: str, shape: type[T]) -> T:
        return self.index.value(f"{self._part}.{name}", shape)
