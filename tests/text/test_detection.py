"""Telling short sentences of the Latin script apart."""

import pytest

from sfcw import Predictor
from sfcw.text.detection import stretches
from sfcw.text.dictionary import Dictionary


@pytest.mark.parametrize(
    ("sentence", "lang"),
    [
        ("Il cane dorme in giardino.", "it"),
        ("La casa tiene dos puertas.", "es"),
        ("omg ur doggo is sooo smol", "en"),
        ("Add gochujang, doenjang, mirin.", "en"),
    ],
)
def test_a_short_foreign_sentence_is_told_from_english_with_strange_words(sentence, lang):
    pytest.importorskip("py3langid")
    dictionary = Dictionary(Predictor(kb="starter", backend="none"))
    assert [each.lang for each in stretches(sentence, None, dictionary)] == [lang]
