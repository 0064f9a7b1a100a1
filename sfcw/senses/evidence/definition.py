"""How well the row's definition, in any language, fits each sense."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import log

import numpy as np

from sfcw.languages import HAN, HOWNET, language, word_key
from sfcw.languages.english import NEGATIONS
from sfcw.lexicon import hownet_taxonomy
from sfcw.lexicon.splitting import definition_terms
from sfcw.query import Query
from sfcw.sememes.sets import f1
from sfcw.senses.portrait import Portrait
from sfcw.senses.reader import Reader, Word, stems_of
from sfcw.senses.senselist import Features, SenseList, with_best
from sfcw.vectors.base import Floats, sentence, unit

_LONGEST_PHRASE = 3
_UNLIKE = 0.5
"""The `_kinship` of two sememes with one parent. Any less counts as unlike."""


def features(listed: SenseList, row: Query, lang: str) -> Features:
    """`lang` is the definition's language."""
    reader, portraits, text = listed.reader, listed.portraits, row.definition or ""
    own = {word.stem for word in reader.content([row.word], row.lang)}
    words = [word for word in reader.content([text], lang) if word.stem not in own]
    fits = _wording(listed, words) | _named_words(listed, text, lang) | _sememes(listed, row, words, lang)
    if HAN.search(text):
        fits |= _characters(portraits, text)
    if texts := texts_for_model(reader, row, lang):
        cosines = np.array(list(map(reader.embedding, texts))) @ listed.shared(_embeddings).T
        fits |= dict(zip(("embedding", "embedding with the word"), cosines.tolist(), strict=False))
    elif reader.topics:
        bag = reader.bag(words)
        fits["vector"] = [float(bag @ portrait.vector) for portrait in portraits]
        fits["topic"] = [float(bag @ portrait.topic) for portrait in portraits]
    found = with_best("definition", fits) | {"definition": 1, "definition: length": log(1 + len(words))}
    if lang in HOWNET and not row.pos and (pos := HOWNET[language(lang).hownet].pos_of_definition(text)):
        found["definition: another part of speech"] = [sense.pos not in (pos, None) for sense in listed.senses]
    found["definition: no gloss to compare"] = [not portrait.glosses for portrait in portraits]
    return found


def texts_for_model(reader: Reader, row: Query, lang: str) -> list[str]:
    if not (row.definition and language(lang).has_default_model and reader.model):
        return []
    return [row.definition, sentence([row.word], row.definition)] if lang == row.lang else [row.definition]


def _embeddings(listed: SenseList) -> Floats:
    assert listed.reader.model
    return unit(listed.reader.model.encode([portrait.english for portrait in listed.portraits]))


def _wording(listed: SenseList, words: Sequence[Word]) -> dict[str, Sequence[float]]:
    """A word of another language counts by its English."""
    forms = [{word.stem, *listed.reader.english(word)} for word in words]
    said = frozenset[str]().union(*forms)

    def share_in(stems: frozenset[str]) -> float:
        return sum(not own.isdisjoint(stems) for own in forms) / (len(forms) + 1)

    return {
        "words in the gloss": [share_in(portrait.stems) for portrait in listed.portraits],
        "words of the gloss": [len(said & each.stems) / (len(each.stems) + 1) for each in listed.portraits],
        "words in its neighbours": [share_in(portrait.neighbours_stems) for portrait in listed.portraits],
        "words in its cues": [share_in(stems_of(each.cues)) for each in listed.portraits],
    }


def _named_words(listed: SenseList, text: str, lang: str) -> dict[str, Sequence[float]]:
    words, portraits = listed.reader.read(text, lang), listed.portraits
    keys = [word.key for word in words]
    denied = {key for place, key in enumerate(keys) if not NEGATIONS.isdisjoint(keys[max(place - 2, 0) : place])}
    spans = (keys[start : start + size] for size in range(2, _LONGEST_PHRASE + 1) for start in range(len(keys)))
    forms = (key for word in words if word.stem for key in (word.key, *dict(listed.reader.bases(word))))
    said = {*map(" ".join, spans), *forms} - denied
    return {
        "names an equivalent": [not said.isdisjoint(portrait.equivalents(lang)) for portrait in portraits],
        "names a broader word": [not said.isdisjoint(portrait.broader(lang)) for portrait in portraits],
        "denies an antonym": [bool(denied) and not denied.isdisjoint(portrait.antonyms) for portrait in portraits],
    }


def _sememes(listed: SenseList, row: Query, words: Sequence[Word], lang: str) -> dict[str, Sequence[float]]:
    """Compares the sememes of the definition's words with each sense's, which works across languages."""
    reader = listed.reader
    weights: dict[str, float] = {}
    genus: dict[str, float] = {}
    for word in words:
        for sememe, weight in reader.sememes(word).items():
            weights[sememe] = max(weights.get(sememe, 0), weight)
    if lang in HOWNET and (lexicon := reader.lexicon(lang)):
        for term in definition_terms(row.definition or "", row.pos, lexicon):
            if term.is_genus:
                genus |= reader.sememes(reader.word(term.key, lang))
    sets = [portrait.sememes or ("",) for portrait in listed.portraits]
    totals = [sum(weights.get(sememe, 0) for sememe in own) for own in sets]
    kinship = {root: _kinship(root, genus) for root in {own[0] for own in sets}}
    return {
        "sememes": [total / len(own) for total, own in zip(totals, sets, strict=True)],
        "number of sememes": [log(1 + total) for total in totals],
        "root": [weights.get(own[0], 0) for own in sets],
        "root in the genus": [genus.get(own[0], 0) for own in sets],
        "root akin to the genus": [kinship[own[0]] for own in sets],
        "root unlike the genus": [bool(genus and own[0]) and kinship[own[0]] < _UNLIKE for own in sets],
    }


def _kinship(root: str, others: Iterable[str]) -> float:
    """From 1 for the same sememe, down with each step through the taxonomy to the nearest of the others."""
    steps = [hownet_taxonomy().distance(root, other) for other in others]
    return max((1 / (1 + each / 2) for each in steps if each is not None), default=0)


def _characters(portraits: Sequence[Portrait], text: str) -> dict[str, Sequence[float]]:
    ours = HAN.findall(word_key(text))
    theirs = [[HAN.findall(word_key(gloss)) for gloss in portrait.glosses] or [[]] for portrait in portraits]
    return {
        "characters": [max(f1({*ours}, {*gloss}) for gloss in own) for own in theirs],
        "pairs of characters": [max(f1({*pairwise(ours)}, {*pairwise(gloss)}) for gloss in own) for own in theirs],
    }
