"""A passage on its way through the tagger: its words are found, and their senses ranked, but nothing is predicted."""

from collections.abc import Sequence
from typing import NamedTuple

from sfcw.prediction import Notice
from sfcw.query import MAX_WORD_LENGTH, Query
from sfcw.senses.sense import Sense
from sfcw.text.entries import Headword
from sfcw.text.words import Sentence, Token

SURE = 0.95
"""A chance that leaves no doubt. No LLM is asked about such a word."""


class Use(NamedTuple):
    """One occurrence of an entry."""

    sentence: Sentence
    entry: Headword
    senses: Sequence[Sense] = ()
    """The one that is meant comes first."""
    defined: Query | None = None
    """What an LLM says that it means, if that is not listed."""
    failure: Notice | None = None
    """Why the LLM gave no choice, if it was asked and the call failed."""

    @property
    def tokens(self) -> list[Token]:
        return [self.sentence.tokens[number - 1] for number in self.entry.tokens]

    def unlisted(self) -> "Use":
        """The use with no senses. An unlisted verb keeps its form, since its lemma is a guess such as `doomscrolle`."""
        form, *others = (token.text for token in self.tokens)
        is_guess = self.entry.pos == "v" and not others and len(form) <= MAX_WORD_LENGTH
        return Use(self.sentence, self.entry._replace(lemma=form.lower()) if is_guess else self.entry)


class Reading(NamedTuple):
    """One passage's sentences, and the uses in each of them."""

    sentences: list[Sentence]
    uses: list[list[Use]]
