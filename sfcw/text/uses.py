"""A passage on its way through the tagger: its words are found, and their senses ranked, but nothing is predicted."""

from collections.abc import Sequence
from typing import NamedTuple

from sfcw.prediction import Notice
from sfcw.query import MAX_DEFINITION_LENGTH, MAX_WORD_LENGTH, Query
from sfcw.senses.sense import Sense
from sfcw.text.entries import Headword
from sfcw.text.words import Sentence, Token


class Use(NamedTuple):
    """One occurrence of an entry."""

    sentence: Sentence
    entry: Headword
    senses: Sequence[Sense] = ()
    """The one that is meant comes first."""
    defined: Query | None = None
    """What an LLM says that it means, if that is not listed."""
    failure: Notice | None = None
    """Why an LLM that was to choose did not."""

    @property
    def tokens(self) -> list[Token]:
        return [self.sentence.tokens[number - 1] for number in self.entry.tokens]

    @property
    def row(self) -> Query:
        """Of a sentence that is too long, it has the part around the word."""
        text, start = self.sentence.text, self.sentence.tokens[self.entry.tokens[0] - 1].start
        start = max(min(start - MAX_DEFINITION_LENGTH // 2, len(text) - MAX_DEFINITION_LENGTH), 0)
        context = " ".join(text[start : start + MAX_DEFINITION_LENGTH].split())
        return Query(word=self.entry.lemma, lang=self.entry.lang, pos=self.entry.pos, context=context)

    def with_senses(self, senses: Sequence[Sense]) -> "Use":
        """With no dictionary to check it, a verb's lemma is a guess, such as `doomscrolle`. Its form is not."""
        if senses:
            return Use(self.sentence, self.entry, senses)
        form, *others = (token.text for token in self.tokens)
        is_guess = self.entry.pos == "v" and not others and len(form) <= MAX_WORD_LENGTH
        return Use(self.sentence, self.entry._replace(lemma=form.lower()) if is_guess else self.entry)


class Reading(NamedTuple):
    """Of one passage."""

    sentences: list[Sentence]
    uses: list[list[Use]]
    """Those of each sentence."""
