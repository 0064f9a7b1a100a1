"""The replaceable stages of SFCW, apart from similarity: field selection, the filter, and the central word."""

from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple, cast, get_args

import msgspec

from sfcw.fields import Case, FieldKind, FieldSource, Member
from sfcw.sememes.similarity import SimilarityParameters

# A translation is annotated in another lexicon, so it cannot be compared with the other fields' words.
_KIND = "|".join(kind for kind in get_args(FieldKind) if kind != "translation")


class SfcwParameters(SimilarityParameters, frozen=True, forbid_unknown_fields=True):
    threshold: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.2
    fields: Annotated[str, msgspec.Meta(pattern=f"^({_KIND})(,({_KIND}))*$")] = (
        "synonym,related,character,taxonomic,definition"
    )
    words: Annotated[int, msgspec.Meta(ge=1)] = 5
    """How many annotated words of each field are compared."""
    selection: str = "first"
    filter: str = "threshold"
    similarity: str = "hybrid"
    center: str = "closest"

    @property
    def kinds(self) -> list[FieldKind]:
        return cast("list[FieldKind]", self.fields.split(","))


class RankedWord(NamedTuple):
    """A word of a field, and how close each of its senses is, on average, to the field's other words."""

    member: Member
    similarities: tuple[float, ...]
    similarity: float
    sense: int
    """The closest sense. Of equals, the commonest."""


Selection = Callable[[Sequence[Case], FieldSource, SfcwParameters], list[tuple[Member, ...]]]
Filter = Callable[[Sequence[RankedWord], SfcwParameters], Sequence[RankedWord]]
Center = Callable[[Sequence[RankedWord], SfcwParameters], RankedWord]


def first_annotated(cases: Sequence[Case], source: FieldSource, parameters: SfcwParameters) -> list[tuple[Member, ...]]:
    """The paper's strategy: the first kind of field that has an annotated word. Later kinds are not asked for."""
    selected: list[tuple[Member, ...]] = [()] * len(cases)
    waiting = list(range(len(cases)))
    for kind in parameters.kinds:
        for row, field in zip(waiting, source.gather([cases[row] for row in waiting], kind), strict=True):
            selected[row] = field.members[: parameters.words]
        waiting = [row for row in waiting if not selected[row]]
    return selected


def union(cases: Sequence[Case], source: FieldSource, parameters: SfcwParameters) -> list[tuple[Member, ...]]:
    """All the kinds as one field."""
    selected = []
    for fields in zip(*(source.gather(cases, kind) for kind in parameters.kinds), strict=True):
        by_word: dict[str, Member] = {}
        for member in (member for field in fields for member in field.members[: parameters.words]):
            by_word.setdefault(member.word.lower(), member)
        selected.append(tuple(by_word.values()))
    return selected


def above_threshold(words: Sequence[RankedWord], parameters: SfcwParameters) -> list[RankedWord]:
    # An LLM invents words; one unlike all the others must not pull the centre towards it.
    return [word for word in words if word.similarity >= parameters.threshold]


def closest_on_average(words: Sequence[RankedWord], parameters: SfcwParameters) -> RankedWord:
    """Of equals, the one listed first; in a compound, the last, which is its head."""
    in_order = reversed(words) if words[0].member.kind == "character" else words
    return max(in_order, key=lambda word: word.similarity)
