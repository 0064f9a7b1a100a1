"""What the spelling suggests: the word's other senses, and a compound's head and modifiers."""

from collections.abc import Iterator

from sfcw.fields.splitting import embedded_words
from sfcw.languages import word_key
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote


class Evidence(EvidenceGroup):
    names_places = True

    def votes(self, batch: Batch) -> Iterator[Vote]:
        senses_of = self.lexicon.senses_of
        lemmas = [[senses_of(key) for key in dict.fromkeys(map(word_key, each.words))] for each in batch.descriptions]
        yield Vote.of_words("own word", [own[:1] for own in lemmas])
        yield Vote.of_words("other senses", lemmas)
        yield Vote.of_each_word("each lemma", lemmas, in_all=True)
        parts = [
            [senses_of(part) for part in list(map(word_key, field.words)) or embedded_words(case.key, self.lexicon)]
            for case, field in zip(batch.cases, batch.fields["character"], strict=True)
        ]
        yield Vote.of_words("head", [own[-1:] for own in parts])
        yield Vote.of_each_word("modifiers", [own[:-1] for own in parts])
