"""The result for one row: the same from Python, the command line and HTTP."""

from typing import Any, Literal, NamedTuple, Self

import msgspec

from sfcw.errors import CallError, MissingReplyError, NotAskedError
from sfcw.languages import Pos
from sfcw.sememes import Tree, parse_kdml

FORMAT = 1
NEARLY_SURE = 0.99
"""The highest confidence of a prediction. Only an annotation can have 1."""

Status = Literal["known", "predicted", "abstained", "error"]
Origin = Literal["annotated", "derived", "checked", "predicted"]


class Notice(NamedTuple):
    """Something that happened to a row on its way."""

    text: str
    kind: Literal["note", "retry", "planned", "error"] = "note"
    """`retry`: a provider failed, and another run may do better. `planned`: a dry run did not ask."""

    @classmethod
    def of(cls, error: CallError, subject: str) -> Self:
        if isinstance(error, MissingReplyError):
            return cls(str(error), "error")
        return cls(f"provider failed on {subject}: {error}", "planned" if isinstance(error, NotAskedError) else "retry")


class RankedSememe(msgspec.Struct, frozen=True, gc=False):
    sememe: str
    score: float


class Central(msgspec.Struct, frozen=True, gc=False):
    """The word at the centre of a field, and that field's kind."""

    word: str
    field: str


class Alternative(msgspec.Struct, frozen=True, gc=False):
    kdml: str
    confidence: float | None


class KnownSense(msgspec.Struct, frozen=True):
    """One of a word's senses."""

    kdml: str | None
    sememes: list[str]
    pos: Pos | None
    definition: str | None
    synset: str | None
    origin: Origin = "annotated"
    confidence: float | None = 1.0
    sense: str | None = None
    """Its id, or None for a sense that nothing lists."""
    chance: float | None = None
    """How likely it is the one that the row means."""


class ScoredSense(KnownSense, frozen=True, kw_only=True):
    """A sense of a field's word, with its average similarity to the field's other words."""

    similarity: float


class FieldWord(msgspec.Struct, frozen=True):
    """A word of a field. One that was not compared has no senses and no similarity."""

    word: str
    similarity: float | None
    dropped: bool
    senses: list[ScoredSense]
    """Closest first."""
    annotated: bool = False


class ExplainedField(msgspec.Struct, frozen=True):
    kind: str
    backend: str
    words: list[FieldWord]
    central: str | None


class Evidence(msgspec.Struct, frozen=True):
    """The words through which one source of evidence supports the answer, and how well it agrees, from 0 to 1."""

    source: str
    words: list[str]
    support: float


class Explanation(msgspec.Struct, frozen=True):
    fields: list[ExplainedField]
    evidence: list[Evidence]


class Prediction(msgspec.Struct, kw_only=True):
    """One row's sememes, or the reason that it has none."""

    format: int = FORMAT
    id: str | int | None = None
    word: str | None = None
    definition: str | None = None
    definition_source: str | None = None
    context: str | None = None
    pos: Pos | None = None
    lang: str | None = None
    synset: str | None = None
    babelnet: str | None = None
    sense: str | None = None
    extra: dict[str, Any] = {}
    typed: dict[str, Any] = {}
    status: Status
    origin: Origin | None = None
    kdml: str | None = None
    sememes: list[str] = []
    ranking: list[RankedSememe] = []
    confidence: float | None = None
    central: Central | None = None
    alternatives: list[Alternative] = []
    senses: list[KnownSense] = []
    scorer: str | None = None
    backend: str | None = None
    kb: list[str] = []
    reviewed: bool = False
    explanation: Explanation | None = None
    warnings: list[str] = []
    error: str | None = None
    retry: bool = False

    @property
    def tree(self) -> Tree | None:
        return parse_kdml(self.kdml) if self.kdml else None

    def noting(self, notice: Notice) -> "Prediction":
        """A copy with this notice. It becomes an error if the notice is one, or if a failed call left no answer."""
        result = msgspec.structs.replace(self, retry=self.retry or notice.kind == "retry")
        if notice.kind != "error" and notice.text not in self.warnings:
            result.warnings = [*self.warnings, notice.text]
        is_unanswered = self.status == "abstained" and self.confidence is None
        if notice.kind == "error" or (notice.kind != "note" and is_unanswered):
            return msgspec.structs.replace(result.unanswered("error"), error=notice.text, confidence=None, scorer=None)
        return result

    def unanswered(self, status: Status) -> "Prediction":
        return msgspec.structs.replace(
            self, status=status, origin=None, kdml=None, sememes=[], ranking=[], central=None, alternatives=[]
        )

    def to_dict(self) -> dict[str, Any]:
        result: dict[str, Any] = msgspec.to_builtins(self)
        return result

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()

    def _repr_html_(self) -> str:
        """What a notebook shows: the tree as the explorer draws it, under a caption."""
        from html import escape

        from sfcw.sememes.drawing import tree_svg

        confidence = None if self.confidence is None else f"confidence {self.confidence:.2f}"
        caption = " · ".join(filter(None, [self.definition, self.status, confidence, self.error, *self.warnings]))
        drawing = tree_svg(self.tree or Tree.flat(self.sememes)) if self.sememes else ""
        return f"<div><p><b>{escape(self.word or '')}</b> {escape(caption)}</p>{drawing}</div>"


def nonempty(typed: dict[str, Any]) -> dict[str, Any]:
    """What a row said. A cell that was left empty says nothing, though `typed` keeps it."""
    return {name: cell for name, cell in typed.items() if cell is not None and str(cell).strip()}
