"""The words of the definition, or else of the sentence in which the word was found."""

from collections.abc import Iterator

from sfcw.fields import Case
from sfcw.lexicon.splitting import definition_terms
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote

_WORDS = 16


class DefinitionEvidence(EvidenceGroup):
    names_places = True

    def votes(self, batch: Batch) -> Iterator[Vote]:
        return (vote._replace(of_meaning=True) for vote in self._votes(batch))

    def _votes(self, batch: Batch) -> Iterator[Vote]:
        senses_of = self.lexicon.senses_of
        words = [[senses_of(term.key) for term in terms] for terms in batch.terms]
        yield Vote.of_words("genus", [[senses_of(t.key) for t in terms if t.is_genus] for terms in batch.terms])
        yield Vote.of_words("definition's first word", [own[:1] for own in words])
        yield Vote.of_words("definition's last word", [own[-1:] for own in words])
        yield Vote.of_words("definition", [own[:_WORDS] for own in words])
        yield Vote.of_each_word("each defining word", [own[:_WORDS] for own in words])
        yield Vote.of_each_word("words of the sentence", list(map(self._around, batch.cases)), in_all=True)

    def _around(self, case: Case) -> list[tuple[int, ...]]:
        terms = () if case.query.definition else definition_terms(case.query.context or "", None, self.lexicon)
        return [self.lexicon.senses_of(term.key) for term in terms[:_WORDS] if term.key != case.key]
