"""A text as the tagger takes it, in sentences of tokens, and the words that it gives back."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import msgspec

from sfcw.languages import Pos
from sfcw.prediction import Origin, Status

FORMAT = 1
MAX_TEXT_LENGTH = 1_000_000
"""The most characters that are tagged in one call. A file has no limit."""


class Token(NamedTuple):
    text: str
    lemma: str
    tag: str
    """A universal part of speech, such as NOUN."""
    start: int
    """This and `end` are offsets in its sentence's text."""
    end: int
    head: int | None = None
    """The id of the token that it depends on. Ids count from 1 in each sentence, and the root's head is 0."""
    relation: str = ""
    entity: str = ""
    """The kind of name that it is part of, such as PERSON, if a parser said so."""
    id: str | None = None
    """Its id in the corpus, such as that of a SemEval instance."""


class Sentence(NamedTuple):
    text: str
    start: int
    lang: str
    tokens: Sequence[Token]
    lines: Sequence[str] = ()
    """Its CoNLL-U, if it came as that."""
    document: str | None = None
    places: Sequence[tuple[int, int]] = ()
    """Where each token is in a source that has markup, which `text` lacks."""
    space_after: bool = True
    untagged: str = ""
    """Why it cannot be tagged, if it cannot. It then has no entries, and its language need have no toolkit."""
    segmented: bool = False
    """Whether the user has set the bounds of its Chinese words."""
    is_parsed: bool = False
    """Whether its tags are a program's guesses, and not a corpus's own."""

    def place(self, first: int = 1, last: int = 0) -> tuple[int, int]:
        """Where the tokens with ids `first` to `last` start and end in the source. By default, the whole sentence."""
        if self.places:
            return self.places[first - 1][0], self.places[last - 1][1]
        return self.start + self.tokens[first - 1].start, self.start + self.tokens[last - 1].end

    def pieces(self, ids: Sequence[int]) -> tuple[tuple[int, int], ...]:
        """Where these tokens are in the source, without any other token or markup that parts them."""
        pieces = [self.place(ids[0], ids[0])]
        for before, number in pairwise(ids):
            start, end = self.place(number, number)
            gap = self.tokens[number - 1].start - self.tokens[before - 1].end
            if number == before + 1 and start - pieces[-1][1] <= gap:
                start = pieces.pop()[0]
            pieces.append((start, end))
        return tuple(pieces)


class TaggedWord(msgspec.Struct, kw_only=True, gc=False):
    """One occurrence of a content word, or of an entry of several words."""

    format: int = FORMAT
    document: str | None = None
    id: str | None = None
    text: str
    lemma: str
    pos: Pos | None
    lang: str
    start: int
    end: int
    pieces: tuple[tuple[int, int], ...] = ()
    """The start and end of each unbroken stretch of it. `take ... off` has two."""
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


class Untagged(msgspec.Struct, gc=False):
    """A sentence, or a word in another script, that was left as it is."""

    document: str | None
    text: str
    lang: str
    start: int
    end: int
    reason: str


class TaggedWords(list[TaggedWord]):
    """A text's words, in order."""

    untagged: Sequence[Untagged] = ()
