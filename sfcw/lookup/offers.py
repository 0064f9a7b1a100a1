"""The sememes or roles that a text may ask for: by its spelling, by its meaning, and by how much each is used."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import sqrt

from sfcw.languages import language, word_key
from sfcw.lookup.results import Offer
from sfcw.lookup.reverse import sememes_named
from sfcw.predictor import Predictor
from sfcw.sememes import Taxonomy
from sfcw.sememes.misspelling import nearest_names
from sfcw.sememes.paraphrase import role_words
from sfcw.sememes.roles import ROLES
from sfcw.senses.sense import Sense
from sfcw.senses.suggestions import nearest_spellings

_SENSES_PREDICTED = 2
_LIKELY = 0.1
"""A sense or a predicted sememe with less of a chance is not worth a prediction, or an offer."""
_NEGLIGIBLE = 0.03
"""Of the weight of a word's best sememe."""
_SPELLING = 3
"""What all of the commonest sememe's name counts for, beside the head of a common word's only sense."""
_UNUSED = 0.1
"""The uses of a sememe that no sense has."""
_FAMILIAR = 3
"""A word that WordNet's corpus has so many times counts for half."""
_INSIDE = 0.2
"""What a later word of a name counts for, beside its beginning."""
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\S")

Weights = dict[str, float]


def offered_roles(text: str) -> list[Offer]:
    """By name, and then by the words that explain each. Of equals, the commonest first."""
    key = word_key(text)
    fits = {role: _fit(key, role) for role in ROLES}
    found = [role for role in ROLES if fits[role] or f" {key}" in " ".join(["", *role_words(role)])]
    found.sort(key=lambda role: (role.lower() != key, not role.lower().startswith(key), not fits[role]))
    return [Offer(role, role_words(role).meaning) for role in found or nearest_names(key, ROLES)]


def offered_sememes(
    text: str, lang: str, sememes: Taxonomy, uses: Mapping[str, int], predictor: Predictor
) -> list[Offer]:
    """One that has the text as its name comes first. The others add up what its spelling and its meaning give them."""
    key, row = word_key(text), {"word": text, "lang": lang}
    named = sememes_named(text, sememes)
    spelt = {name: fit for name in sememes if (fit := _fit(key, name))}
    is_word = bool(key) and "|" not in key and ":" not in key  # An id could be looked up in BabelNet.
    if senses := predictor.rank_senses([row])[0] if is_word else ():
        meant = _of_senses(senses, sememes, predictor)
    else:
        spelt = spelt or {name: 1 / n for n, name in enumerate(nearest_names(key, sememes, may_be_word=True), 1)}
        # The beginning of a name, or a slip in one, is no word to predict.
        meant = _predicted(row, predictor) if is_word and not spelt else {}
        if is_word and not (spelt or meant):
            text, meant = _respelt(key, lang, sememes, predictor)
    most = max(uses.values(), default=0) or 1
    spelt = {name: _SPELLING * fit * sqrt(uses.get(name, _UNUSED) / most) for name, fit in spelt.items()}
    scores = {name: spelt.get(name, 0) + meant.get(name, 0) for name in (*named, *meant, *spelt) if name in sememes}
    by_meaning = {name for name, weight in meant.items() if weight > spelt.get(name, 0) and name not in named}
    found = sorted(scores, key=lambda name: (name not in named, -scores[name], -uses.get(name, 0)))
    return [Offer(name, f"as in “{text}”" if name in by_meaning else None) for name in found]


def _respelt(key: str, lang: str, sememes: Taxonomy, predictor: Predictor) -> tuple[str, Weights]:
    """The commonest listed word that is one slip away, and the sememes of its senses."""
    for word in nearest_spellings(key, lang, predictor.toolkit(lang).ranker.inventory):
        if senses := predictor.rank_senses([{"word": word, "lang": lang}])[0]:
            return word, _of_senses(senses, sememes, predictor)
    return key, {}


def _fit(key: str, name: str) -> float:
    """How much of a name has been typed, from 0 to 1."""
    key = _squeezed(key)
    if not key:
        return 1
    if key not in _squeezed(name):
        return 0
    return max((weight * len(key) / len(form) for form, weight in _forms(name) if form.startswith(key)), default=0)


@cache
def _forms(name: str) -> list[tuple[str, float]]:
    """The name and its halves, and each half from a later word on: `vehicle` of LandVehicle, and 具 of 用具."""
    halves = name.split("|")
    later = (half[word.start() :] for half in halves for word in _WORD.finditer(half) if word.start())
    return [(_squeezed(form), 1.0) for form in (name, *halves)] + [(_squeezed(form), _INSIDE) for form in later]


def _squeezed(text: str) -> str:
    return text.lower().replace(" ", "").replace("-", "")


def _of_senses(senses: Sequence[Sense], sememes: Taxonomy, predictor: Predictor) -> Weights:
    """Each sense gives its chance to its sememes, most of all to its head, and to those named by its own words."""
    weights: Weights = defaultdict(float)
    annotated = next((sense for sense in senses if sense.sememes), None)
    for place, sense in enumerate(senses):
        own = {name: 1 / sqrt(order) for order, name in enumerate(sense.sememes, 1)}
        if not own and place < _SENSES_PREDICTED and sense.chance >= _LIKELY:
            own = _predicted({"word": sense.lemma, "lang": sense.lang, "sense": sense.id}, predictor)
        for name in (name for word in (sense.lemma, *sense.words) for name in sememes.find(word)):
            own.setdefault(name, 0.5)
        # A prediction may be wrong, so the commonest annotation is offered however rare it is.
        chance = max(sense.chance, _LIKELY) if sense is annotated else sense.chance
        for name, weight in own.items():
            weights[name] += chance * weight
    least, familiarity = _NEGLIGIBLE * max(weights.values(), default=0), _familiarity(senses)
    return {name: familiarity * weight for name, weight in weights.items() if weight >= least}


def _familiarity(senses: Sequence[Sense]) -> float:
    """A rare word, such as `col`, is more likely the beginning of a name. Only WordNet's words have been counted."""
    if not language(senses[0].lang).in_wordnet or any(sense.source == "knowledge" for sense in senses):
        return 1
    seen = max(sum(sense.usage.get("frequency", 0) for sense in senses), 0.5)
    return seen / (seen + _FAMILIAR)


def _predicted(row: dict[str, str], predictor: Predictor) -> Weights:
    (result,) = predictor.score([row], explain=False)
    return {ranked.sememe: ranked.score for ranked in result.ranking if ranked.score >= _LIKELY}
