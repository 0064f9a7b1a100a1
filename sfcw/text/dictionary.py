"""What the inventory and the user's lexicon tell of where a word begins and ends."""

from sfcw.languages import Pos
from sfcw.predictor import Predictor
from sfcw.senses.evidence.part_of_speech import can_be


class Dictionary:
    """It opens nothing until it is asked. Make another when the predictor's knowledge changes."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor

    def is_entry(self, lemma: str, lang: str, pos: Pos) -> bool:
        senses = self._predictor.toolkit(lang).ranker.inventory.senses(lemma, lang, pos).senses
        return any(not sense.inflected_as and can_be(sense, pos) for sense in senses)
