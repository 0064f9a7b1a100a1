"""Rows, trees and short readings for the tests of `lexicon import`."""

import pytest

DOG, TOOL, FISH, HUMAN = "{livestock|牲畜}", "{tool|用具}", "{fish|鱼}", "{human|人}"
BARKS = {"word": "dog", "context": "The tame dog barks.", "translations": "狗"}
TIMBER = {"word": "dog", "context": "A dog grips the timber."}


each_format = pytest.mark.parametrize("ending", ["csv", "jsonl"])


def trees(mine):
    return [sense.kdml for sense in mine.senses()]


def answers(predictor, *rows):
    return [result.kdml for result in predictor.predict_many(rows)]
