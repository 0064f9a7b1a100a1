"""Questions about meanings: how alike two are, which words are nearest to one, and which use a sememe."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Any, Literal, NamedTuple

import msgspec

from sfcw.errors import RowError, UsageError
from sfcw.fields.query import checked_text
from sfcw.languages import Lang, Pos, language_of, parse_pos, word_key
from sfcw.lexicon import Lexicon, hownet_taxonomy
from sfcw.prediction import FORMAT, KnownSense
from sfcw.predictor import Predictor, Row
from sfcw.scorers.centre import CentreFinder
from sfcw.sememes import Taxonomy, Tree, parse_kdml

NEIGHBOURS = 10
WORDS_SHOWN = 30

_DIGITS = 4
_tree = lru_cache(1 << 15)(parse_kdml)


class Meaning(KnownSense, frozen=True, kw_only=True):
    """One sense, and where its sememes came from. `kdml` is None for a sense that is compared as a set."""

    word: str | None
    source: Literal["known", "predicted", "kdml"]


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    """The closest pair of senses, one from each side, and their similarity from 0 to 1."""

    format: int = FORMAT
    similarity: float
    first: Meaning
    second: Meaning


class SememeEntry(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    sememe: str
    lineage: list[str]
    """Its ancestors, from its parent up to the root."""
    children: list[str]
    words: list[str]
    """The first of the words that use it: those that it heads before the others, and the simplest first."""
    word_count: int
    kb: list[str]


class Lookup:
    """Made from a `Predictor`, or from the keywords of one: `Lookup(kb="starter")`."""

    def __init__(self, predictor: Predictor | None = None, /, **settings: Any) -> None:
        if predictor is None:
            predictor = Predictor(**settings)
        elif settings:
            predictor = predictor.with_options(**settings)
        # A cut tree would be unlike the same tree in the knowledge base.
        self.predictor = predictor.with_options(depth=None) if predictor.options.depth else predictor
        self._catalogue = cache(self._open_catalogue)

    def similarity(self, first: Row, second: Row, *, pos: str | None = None) -> Comparison:
        """Each side is a word, a synset id, KDML or an input row. What the knowledge base lacks is predicted."""
        ours, theirs = self._subject(first, pos), self._subject(second, pos)
        catalogue = self._catalogue(ours.lang or theirs.lang or self.predictor.options.lang or "en")
        comparisons = (
            Comparison(similarity=catalogue.compare(our, their), first=our, second=their)
            for our, their in product(ours.meanings, theirs.meanings)
        )
        return max(comparisons, key=lambda comparison: comparison.similarity)

    def neighbours(self, word: Row, top: int = NEIGHBOURS, *, pos: str | None = None) -> list[Comparison]:
        """The most similar of the annotated words that share a sememe with this one. Each is a `second`."""
        _check_top(top)
        subject = self._subject(word, pos)
        catalogue = self._catalogue(subject.lang or self.predictor.options.lang or "en")
        nearest, seen = [], {word_key(subject.meanings[0].word or "")}
        for comparison in catalogue.nearest_first(subject.meanings, parse_pos(pos) if pos else None):
            if (key := word_key(comparison.second.word or "")) not in seen:
                seen.add(key)
                nearest.append(comparison)
                if len(nearest) == top:
                    break
        return nearest

    def sememe(self, name: str, top: int = WORDS_SHOWN, *, lang: Lang | None = None) -> list[SememeEntry]:
        """Each sememe with this name, or with it as either half. Without `lang`, the name's script picks the words."""
        _check_top(top)
        name, taxonomy = checked_text(name, "name"), hownet_taxonomy()
        lang = lang or self.predictor.options.lang
        catalogue = self._catalogue(lang or language_of(name.partition("|")[0]))
        if not lang and not len(catalogue.lexicon):
            catalogue = self._catalogue("zh" if catalogue.lexicon.lang == "en" else "en")
        if not (found := catalogue.sememes.find(name) or catalogue.sememes.find(word_key(name))):
            raise RowError(f"no sememe is called {name!r}; {_suggestion(name, catalogue.sememes)}")
        return [
            SememeEntry(
                sememe=sememe,
                lineage=taxonomy.lineage(sememe)[1:],
                children=taxonomy.children(sememe),
                words=words[:top],
                word_count=len(words),
                kb=catalogue.lexicon.names.copy(),
            )
            for sememe, words in zip(found, map(catalogue.words_using, found), strict=True)
        ]

    def _subject(self, given: Row, pos: str | None) -> "_Subject":
        row = {"word": given} if isinstance(given, str) else given
        if isinstance(text := row.get("word"), str) and text.lstrip("= ").startswith(("{", "｛")):
            tree = parse_kdml(text).renamed(hownet_taxonomy().full_name)
            if not tree.sememes:
                raise RowError(f"{tree} has no sememe")
            return _Subject([Meaning(str(tree), list(tree.sememes), None, None, None, word=None, source="kdml")], None)
        (result,) = self.predictor.predict_many([{"pos": pos, **row}], explain=False)
        if result.error or not result.lang:
            raise RowError(result.error)
        if result.status == "abstained":
            raise RowError(f"{result.word!r} is not in {' or '.join(result.kb)}, and there is too little to predict it")
        senses = result.senses or [
            KnownSense(result.kdml, result.sememes, result.pos, result.definition, result.synset)
        ]
        has_trees = self.predictor.knowledge.lexicon(result.lang).has_trees
        source: Literal["known", "predicted"] = "known" if result.senses else "predicted"
        meanings = [
            Meaning(
                s.kdml if has_trees else None, s.sememes, s.pos, s.definition, s.synset, word=result.word, source=source
            )
            for s in senses
        ]
        return _Subject(meanings, result.lang)

    def _open_catalogue(self, lang: Lang) -> "_Catalogue":
        return _Catalogue(self.predictor.knowledge.lexicon(lang), self.predictor)


class _Subject(NamedTuple):
    meanings: list[Meaning]
    lang: Lang | None


class _Catalogue:
    """A lexicon read backwards, from sememes to words."""

    def __init__(self, lexicon: Lexicon, predictor: Predictor) -> None:
        self.lexicon = lexicon
        self._similarity = CentreFinder(lexicon, predictor.options).similarity

    def compare(self, first: KnownSense, second: KnownSense) -> float:
        """As trees if both have one, and otherwise as sets."""
        if first.kdml and second.kdml:
            return round(self._similarity(_tree(first.kdml), _tree(second.kdml)), _DIGITS)
        return round(self._similarity(Tree.flat(first.sememes), Tree.flat(second.sememes)), _DIGITS)

    def nearest_first(self, meanings: Sequence[Meaning], pos: Pos | None) -> Iterator[Comparison]:
        """Of equals, those that match an earlier meaning, and then those that do so in a commoner sense."""
        matches = defaultdict(list)
        for place, meaning in enumerate(meanings):
            for number in {number for sememe in meaning.sememes for number in self._annotations_with.get(sememe, ())}:
                matches[-self.compare(meaning, self._annotation(number)), place].append(number)
        for (distance, place), annotations in sorted(matches.items()):
            for word, number in self._words_of(annotations):
                if pos is None or self.lexicon.pos_of[number] in (pos, None):
                    known, sense = self._annotation(self.lexicon.annotation_of[number]), self.lexicon.senses[number]
                    other = Meaning(
                        known.kdml, known.sememes, sense.pos, sense.definition, sense.synset, word=word, source="known"
                    )
                    yield Comparison(similarity=-distance, first=meanings[place], second=other)

    def words_using(self, sememe: str) -> list[str]:
        alike = defaultdict(list)
        for number in self._annotations_with.get(sememe, ()):
            kdml, sememes = self.lexicon.annotation(number)
            alike[bool(kdml) and sememes[0] != sememe, len(sememes)].append(number)
        return list(dict.fromkeys(word for _, group in sorted(alike.items()) for word, _ in self._words_of(group)))

    @cached_property
    def sememes(self) -> Taxonomy:
        """HowNet's sememes, and any others that the lexicon uses, without their hierarchy."""
        return Taxonomy(dict.fromkeys([*hownet_taxonomy(), *self._annotations_with]))

    def _annotation(self, number: int) -> KnownSense:
        """As a look-up of one of its words gives it."""
        kdml, sememes = self.lexicon.annotation(number)
        if self.lexicon.has_trees:
            kdml = kdml or self.lexicon.fitter.fit(dict.fromkeys(sememes, 1.0))
        return KnownSense(kdml if self.lexicon.has_trees else None, list(sememes), None, None, None)

    def _words_of(self, annotations: Sequence[int]) -> list[tuple[str, int]]:
        """Each word with its sense. Words for which that is the commonest sense come first."""
        placed = [
            (self.lexicon.by_word[word_key(word)].index(sense), sense, word)
            for annotation in annotations
            for sense in self._senses_with[annotation]
            for word in self.lexicon.senses[sense].words
        ]
        return [(word, sense) for _, sense, word in sorted(placed, key=lambda place: place[:2])]

    @cached_property
    def _annotations_with(self) -> dict[str, list[int]]:
        annotations = defaultdict(list)
        for number, annotation in enumerate(self.lexicon.annotations):
            for sememe in annotation.sememes:
                annotations[sememe].append(number)
        return dict(annotations)

    @cached_property
    def _senses_with(self) -> dict[int, list[int]]:
        senses = defaultdict(list)
        for sense, annotation in enumerate(self.lexicon.annotation_of):
            senses[annotation].append(sense)
        return senses


def _check_top(top: int) -> None:
    if top < 1:
        raise UsageError(f"top must be at least 1, not {top}")


def _suggestion(name: str, sememes: Taxonomy) -> str:
    close = get_close_matches(name.lower(), sorted({half.lower() for sememe in sememes for half in sememe.split("|")}))
    return f"did you mean {' or '.join(close)}?" if close else "give either half of a name such as human|人"
