"""What a scorer is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import msgspec

from sfcw.fields import Case, FieldSource
from sfcw.lexicon import Lexicon
from sfcw.prediction import Alternative, Central, Evidence, RankedSememe
from sfcw.sememes import parse_kdml
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri, Thesaurus

if TYPE_CHECKING:
    from sfcw.scorers.centre import CentreFinder

T = TypeVar("T")


class Verdict(msgspec.Struct, frozen=True, kw_only=True):
    """A scorer's answer. With no `kdml`, the tree that fits the sememes best is supplied."""

    sememes: Sequence[str]
    kdml: str | None = None
    ranking: Sequence[RankedSememe] = ()
    confidence: float | None = None
    central: Central | None = None
    alternatives: Sequence[Alternative] = ()
    evidence: Sequence[Evidence] = ()
    warnings: Sequence[str] = ()
    neighbours: Sequence[int] = ()
    """The nearest annotated senses, nearest first, if the case is `to_review`."""

    def consistent(self) -> "Verdict":
        """With the sememes of its tree, if it lists others."""
        in_tree = parse_kdml(self.kdml).sememes if self.kdml else self.sememes
        return self if set(in_tree) == set(self.sememes) else msgspec.structs.replace(self, sememes=in_tree)


@dataclass
class ScorerContext:
    """One language's resources, shared by its scorers."""

    lexicon: Lexicon
    fields: FieldSource
    options: Options
    thesauri: Thesauri
    thesaurus: Thesaurus | None
    """None under `--backend none`, or if it cannot be fetched."""
    _shared: dict[object, Any] = field(default_factory=dict, init=False)

    @property
    def other_lexicon(self) -> Lexicon | None:
        """The lexicon of HowNet's other language. None if it has no words, or cannot be fetched."""
        return self.fields.lexicon_of("translation")

    def shared(self, factory: "Callable[[ScorerContext], T]") -> T:
        """`factory(self)`, made once for all the scorers."""
        if factory not in self._shared:
            self._shared[factory] = factory(self)
        made: T = self._shared[factory]
        return made

    @cached_property
    def centres(self) -> "CentreFinder":
        from sfcw.scorers.centre import CentreFinder

        return CentreFinder(self.lexicon, self.options)


class Scorer(Protocol):
    """An entry point in `sfcw.scorers` is called with a `ScorerContext` to make one."""

    def gather(self, cases: Sequence[Case]) -> None:
        """Reads the fields that `score` will read, so that a provider is asked for those and no others. Optional:
        without it, a provider is asked for every kind."""

    def score(self, cases: Sequence[Case], *, explain: bool) -> Sequence[Verdict | None]:
        """A verdict for each case, or None to abstain. It must not depend on the other cases in the batch."""
