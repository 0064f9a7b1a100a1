"""What the spelling suggests: the word's other senses, a compound's head and modifiers, and a derived word's stem."""

from collections.abc import Iterator

from sfcw.languages import HOWNET, word_key
from sfcw.lexicon.splitting import stems_and_endings
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote


class WordEvidence(EvidenceGroup):
    names_places = True

    def votes(self, batch: Batch) -> Iterator[Vote]:
        senses_of = self.lexicon.senses_of
        lemmas = [[senses_of(key) for key in dict.fromkeys(map(word_key, each.words))] for each in batch.descriptions]
        yield Vote.of_words("own word", [own[:1] for own in lemmas])
        yield Vote.of_each_word("each lemma", lemmas, in_all=True)
        parts = [list(map(senses_of, own)) for own in batch.parts]
        yield Vote.of_words("head", [own[-1:] for own in parts])
        yield Vote.of_each_word("modifiers", [own[:-1] for own in parts])
        if HOWNET[self.lexicon.lang].adds_endings:
            stems = (stems_and_endings(case.key, self.lexicon) for case in batch.cases)
            yield Vote.of_words("stem", [[senses_of(stem) for stem, _ in own] for own in stems], decay=0.7)
