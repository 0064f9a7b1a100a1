"""A text as the tagger takes it, in sentences of tokens, and the words that it gives back."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from sfcw.languages import Pos
from sfcw.prediction import Origin, Status

FORMAT = 1
MAX_TEXT_LENGTH = 1_000_000
"""Of a text that is tagged in one call. A file has no limit."""


class Token(NamedTuple):
    text: str
    lemma: str
    tag: str
    """A universal part of speech, such as NOUN."""
    start: int
    """In its sentence's text, as is `end`."""
    end: int
    head: int | None = None
    """The id of the token that it depends on. Ids count from 1 in each sentence, and the root's head is 0."""
    relation: str = ""
    entity: str = ""
    """The kind of name that it is part of, such as PERSON, if a parser said so."""


class Sentence(NamedTuple):
    text: str
    start: int
    lang: str
    tokens: Sequence[Token]
    lines: Sequence[str] = ()
    """Its CoNLL-U, if it came as that."""
    document: str | None = None


class TaggedWord(msgspec.Struct, kw_only=True, gc=False):
    """One occurrence of a content word, or of an entry of several words."""

    format: int = FORMAT
    text: str
    lemma: str
    pos: Pos | None
    lang: str
    start: int
    end: int
    sentence: int = 1
    sentence_start: int
    sentence_end: int
    tokens: tuple[int, ...]
    """The ids of its tokens in the sentence."""
    status: Status
    origin: Origin | None
    sense: str | None
    synset: str | None
    definition: str | None
    kdml: str | None
    sememes: tuple[str, ...]
    confidence: float | None
    error: str | None
    retry: bool
