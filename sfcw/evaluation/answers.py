"""The two sides that are compared: a row with its right answer, and what was predicted for it."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from sfcw.errors import KdmlError
from sfcw.lexicon.checking import full_name
from sfcw.prediction import Prediction
from sfcw.sememes import Tree, parse_kdml


class Answer(NamedTuple):
    """A tree with its sememes, a set alone, the roots or synsets that would be right, or nothing."""

    tree: Tree | None = None
    sememes: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()
    synsets: tuple[str, ...] = ()

    @classmethod
    def read(
        cls, kdml: str | None, sememes: Iterable[str] = (), roots: Iterable[str] = (), synsets: Iterable[str] = ()
    ) -> "Answer":
        tree = parse_kdml(kdml).renamed(full_name) if kdml else None
        listed = tuple(dict.fromkeys(map(full_name, sememes)))
        return cls(tree, listed or (tree.sememes if tree else ()), tuple(map(full_name, roots)), tuple(synsets))

    def cut(self, depth: int) -> "Answer":
        if not self.tree:
            return self
        tree = self.tree.cut(depth)
        return Answer(tree, tree.sememes)


class Example(NamedTuple):
    row: Mapping[str, Any]
    """All that the predictor may see."""
    answer: Answer
    synset: str | None = None
    """The synset behind the row, even where the row does not give it away."""


class Guess(NamedTuple):
    """The parts of a prediction that are scored. The default stands for a row that has no prediction."""

    answer: Answer = Answer()
    ranking: tuple[str, ...] = ()
    confidence: float | None = None
    error: str | None = None
    malformed: str | None = None
    """What is wrong with its tree."""

    @classmethod
    def of(cls, prediction: Prediction) -> "Guess":
        try:
            answer = Answer.read(prediction.kdml, prediction.sememes, synsets=filter(None, [prediction.synset]))
        except KdmlError as error:
            return cls(confidence=prediction.confidence, malformed=str(error))
        ranking = tuple(full_name(ranked.sememe) for ranked in prediction.ranking)
        return cls(answer, ranking, prediction.confidence, prediction.error)

    @property
    def abstained(self) -> bool:
        return not (self.answer.sememes or self.answer.synsets or self.error or self.malformed)
