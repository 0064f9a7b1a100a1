"""One language's annotated senses, read from their compiled index."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from sfcw.languages import Lang, Pos, base_forms, word_key
from sfcw.lexicon.compiler import compile_lexicon
from sfcw.lexicon.sense import Entry, Sense
from sfcw.sememes import Tree, parse_kdml
from sfcw.storage.index import Index, IndexWriter, open_index

if TYPE_CHECKING:
    from sfcw.lexicon.structure import TreeFitter


class Annotation(NamedTuple):
    kdml: str | None
    sememes: tuple[str, ...]


class Lexicon:
    """Senses are numbered, and so are their distinct annotations, which many senses share."""

    def __init__(
        self,
        names: Sequence[str],
        lang: Lang,
        identity: object,
        version: object,
        build: Callable[[IndexWriter], None],
        fetch: Callable[[], object] = lambda: None,
    ) -> None:
        self.names, self.lang = list(names), lang
        self._title, self._identity, self._version = " and ".join(names), (identity, lang), version
        self._index = open_index(self._title, self._identity, version, build, fetch)
        self.senses = self._index.records("senses", Sense)
        self.annotations = self._index.records("annotations", Annotation)
        self.annotation = lru_cache(1 << 16)(self.annotations.__getitem__)
        self.tree = lru_cache(1 << 16)(self._tree)

    def __len__(self) -> int:
        return len(self.senses)

    def __contains__(self, key: str) -> bool:
        return key in self.by_word

    @property
    def layers(self) -> "list[Lexicon]":
        """The parts that have indexes of their own. Their senses, end to end, are this lexicon's."""
        return [self]

    def senses_of(self, key: str, pos: Pos | None = None) -> tuple[int, ...]:
        """A word's senses, commonest first. One with no part of speech matches any."""
        found = self.by_word.get(key, ())
        return tuple([sense for sense in found if self.pos_of[sense] in (pos, None)]) if pos and found else found

    def look_up(self, word: str, pos: Pos | None = None) -> list[int]:
        """Like `senses_of`, for a word as typed: the senses spelt exactly so come first."""
        return sorted(self.senses_of(word_key(word), pos), key=lambda sense: word not in self.senses[sense].words)

    def base_form(self, key: str) -> str | None:
        """The word itself if it is annotated, or else the annotated word that it inflects."""
        return key if key in self.by_word else next((form for form in base_forms(key) if form in self.by_word), None)

    def words_with(self, kdml: str) -> list[str]:
        """The words that carry exactly this tree."""
        return [word for sense in self._senses_by_kdml.get(kdml, ()) for word in self.senses[sense].words[:1]]

    def sample(self, step: int) -> "Lexicon":
        """A smaller lexicon, of one sense in every `step`."""

        def build(writer: IndexWriter) -> None:
            compile_lexicon([map(Entry, islice(self.senses, 0, None, step))], self.lang, writer)

        return Lexicon([f"a sample of {self._title}"], self.lang, (self._identity, step), self._version, build)

    def derived_index(
        self, title: str, identity: object, version: object, build: Callable[[IndexWriter], None]
    ) -> Index:
        """An index of something computed from these senses, rebuilt when they change."""
        return open_index(f"{title} of {self._title}", (self._identity, identity), (self._version, version), build)

    @cached_property
    def by_word(self) -> dict[str, tuple[int, ...]]:
        """Senses by `word_key`."""
        return self._index.value("by_word", dict[str, tuple[int, ...]])

    @cached_property
    def by_id(self) -> dict[str, tuple[int, ...]]:
        """Senses by WordNet or BabelNet id."""
        return self._index.value("by_id", dict[str, tuple[int, ...]])

    @cached_property
    def annotation_of(self) -> list[int]:
        return self._index.value("annotation_of", list[int])

    @cached_property
    def pos_of(self) -> list[Pos | None]:
        return self._index.value("pos_of", list[Pos | None])

    @cached_property
    def has_trees(self) -> bool:
        """Whether most senses have a tree, and not only a set."""
        return self._index.value("tree_share", float) > 0.5

    @cached_property
    def wordless(self) -> list[int]:
        """Senses that can be looked up by id, and serve for nothing else."""
        return sorted(set(range(len(self))).difference(*self.by_word.values()))

    @cached_property
    def fitter(self) -> "TreeFitter":
        from sfcw.lexicon.structure import TreeFitter

        return TreeFitter(self._index.records("trees", tuple[str, tuple[str, ...], int]))

    @cached_property
    def _senses_by_kdml(self) -> dict[str | None, list[int]]:
        senses = defaultdict(list)
        for sense, annotation in enumerate(self.annotation_of):
            senses[self.annotation(annotation).kdml].append(sense)
        return senses

    def _tree(self, annotation: int) -> Tree:
        kdml, sememes = self.annotation(annotation)
        return parse_kdml(kdml) if kdml else Tree.flat(sememes)
