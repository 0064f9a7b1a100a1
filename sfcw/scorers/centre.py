"""The central word of a field: section 3.3 of the SFCW paper."""

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import asdict

from sfcw.fields import Field, Member
from sfcw.lexicon import Lexicon, hownet_taxonomy
from sfcw.prediction import ExplainedField, FieldWord, ScoredSense
from sfcw.scorers.stages import Center, Filter, RankedWord, SfcwParameters
from sfcw.sememes.similarity import TreeSimilarity
from sfcw.settings import registry
from sfcw.settings.options import Options

_REMEMBERED = 1 << 16
_DIGITS = 9
"""Similarities are rounded, so that the order of a sum cannot break a tie."""


class Centre(NamedTuple):
    central: RankedWord
    kept: Sequence[RankedWord]
    dropped: Sequence[RankedWord]


class CentreFinder:
    def __init__(self, lexicon: Lexicon, options: Options) -> None:
        self.parameters = parameters = options.section("sfcw", SfcwParameters)
        make_similarity = registry.load("similarities", parameters.similarity)
        self.similarity: TreeSimilarity = make_similarity(hownet_taxonomy(), parameters)
        self._filter: Filter = registry.load("filters", parameters.filter)
        self._center: Center = registry.load("centers", parameters.center)
        self._lexicon = lexicon
        self._of_annotations = lru_cache(_REMEMBERED)(self._compare_annotations)
        self._of_words = lru_cache(_REMEMBERED)(self._compare_words)
        self.find = lru_cache(_REMEMBERED // 8)(self._find)

    def of_field(self, field: Field) -> Centre | None:
        return self.find(field.members[: self.parameters.words]) if field.members else None

    def explain(self, field: Field, annotated: Container[str]) -> ExplainedField:
        centre = self.of_field(field)
        dropped = {word.member.word: word for word in centre.dropped} if centre else {}
        ranked = {word.member.word: word for word in centre.kept} | dropped if centre else {}
        words = [
            self._explain_word(ranked[word], word in dropped)
            if word in ranked
            else FieldWord(word, None, False, [], annotated=word in annotated)
            for word in field.words
        ]
        return ExplainedField(field.kind, field.backend, words, centre.central.member.word if centre else None)

    def _find(self, members: tuple[Member, ...]) -> Centre:
        """The sense closest on average to the field's other words, once outliers are dropped."""
        ranked = self._rank(members)
        kept = self._filter(ranked, self.parameters) or ranked
        if len(kept) == len(ranked):
            return Centre(self._center(ranked, self.parameters), ranked, ())
        dropped = [word for word in ranked if word not in kept]
        if len(kept) > 1:
            kept = self._rank([word.member for word in kept])
        return Centre(self._center(kept, self.parameters), kept, dropped)

    def _rank(self, members: Sequence[Member]) -> list[RankedWord]:
        if len(members) == 1:
            return [RankedWord(members[0], (1.0,) * len(members[0].senses), 1.0, members[0].senses[0])]
        closeness: list[list[tuple[float, ...]]] = [[] for _ in members]
        for first, member in enumerate(members):
            for second in range(first):
                ours, theirs = self._of_words(member.senses, members[second].senses)
                closeness[first].append(ours)
                closeness[second].append(theirs)
        ranked = []
        for member, to_others in zip(members, closeness, strict=True):
            means = tuple([round(total / len(to_others), _DIGITS) for total in map(sum, zip(*to_others, strict=True))])
            best = max(means)
            ranked.append(RankedWord(member, means, best, member.senses[means.index(best)]))
        return ranked

    def _compare_words(
        self, ours: tuple[int, ...], theirs: tuple[int, ...]
    ) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Equation 1: for each sense of either word, its similarity to the closest sense of the other."""
        annotation_of, compare = self._lexicon.annotation_of, self._of_annotations
        others = [annotation_of[sense] for sense in theirs]
        grid = [
            [compare(our, their) if our < their else compare(their, our) for their in others]
            for our in map(annotation_of.__getitem__, ours)
        ]
        return tuple(map(max, grid)), tuple(map(max, zip(*grid, strict=True)))

    def _compare_annotations(self, first: int, second: int) -> float:
        return self.similarity(self._lexicon.tree(first), self._lexicon.tree(second))

    def _explain_word(self, word: RankedWord, dropped: bool) -> FieldWord:
        senses = []
        for number, similarity in sorted(zip(word.member.senses, word.similarities, strict=True), key=lambda p: -p[1]):
            facts = asdict(self._lexicon.senses[number].as_known())
            senses.append(ScoredSense(**facts, similarity=round(similarity, 4)))
        return FieldWord(word.member.word, round(word.similarity, 4), dropped, senses, annotated=True)
