"""A Chinese word's senses, each with a tree, a gloss and its place in the order."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import log
from typing import NamedTuple, get_args

from sfcw.languages import Pos
from sfcw.lexicon import Lexicon, hownet_taxonomy
from sfcw.sememes import Tree, parse_kdml
from sfcw.senses.base import WordSense
from sfcw.senses.chinese.candidates import Candidate, borrowed, parts_of
from sfcw.senses.chinese.choice import Choice, choose
from sfcw.senses.chinese.inventory import Inventory
from sfcw.senses.chinese.model import Features, Model, chances, score, usage_key
from sfcw.senses.chinese.readings import FUNCTION_WORD, SURNAME, Dictionaries, Kind, Reading
from sfcw.senses.function_words import function_words

_Claim = Sequence[tuple[Reading, float, float]]
"""The readings that are about a sense, each with the share of it that is, and how well the two agree."""

_UNLISTED = 0.1
_POS_OF_CLASS: dict[str, Pos | None] = {
    FUNCTION_WORD: None,
    SURNAME: "n",
    "entity|实体": "n",
    "Attribute|属性": "n",
    "event|事件": "v",
    "AttributeValue|属性值": "a",
}
# A reading pulls towards each sense by the square of its match, its nearest sense harder, and towards none of them.
_NEAREST, _UNCLAIMED = 4, 0.04
_MOST_CONFIDENT = 0.95
"""Even a set that is surely one sense has a tree that nobody annotated."""
_LEAST_BORROWED = 0.4
_ROOT_OF_POS = 2
"""How much a root gains by being of a reading's part of speech. Chosen by the roots of the fitting data."""


class Listed(NamedTuple):
    sense: WordSense
    features: Features
    """What its place in the order rests on."""
    classes: frozenset[Pos]
    """Every part of speech that its root or a dictionary suggests."""


class Deriver:
    def __init__(self, lexicon: Lexicon, dictionaries: Dictionaries, model: Model, usage: Mapping[int, float]) -> None:
        self._lexicon, self._dictionaries, self._model = lexicon, dictionaries, model
        self._inventory, self._usage = Inventory(lexicon), usage

    def candidates(self, merged: frozenset[str], readings: Sequence[Reading]) -> list[Candidate]:
        return parts_of(merged, readings, self._inventory) if merged else borrowed(readings)

    def senses(self, key: str, merged: frozenset[str]) -> list[Listed]:
        """Commonest first. With no merged set, they are borrowed from the word's translations and synonyms."""
        model, readings = self._model, self._dictionaries.readings(key)
        chooser = model.parts if merged else model.borrowed
        choices = choose(self.candidates(merged, readings), readings, merged, chooser.odds, self._inventory)
        choices = [choice for choice in choices if merged or score(choice.signs, chooser.confidence) >= _LEAST_BORROWED]
        if not choices:
            return []
        claims = _claims(choices, readings, merged)
        trees = [self._tree(choice.sememes, claim) for choice, claim in zip(choices, claims, strict=True)]
        features = [
            _order_features(key, choice, claim, sememes[0])
            for choice, claim, (_, sememes) in zip(choices, claims, trees, strict=True)
        ]
        found = []
        gains = [self._usage.get(usage_key(key, choice.sememes), 0) for choice in choices]
        scores = [score(own, model.order) + gain for own, gain in zip(features, gains, strict=True)]
        for place, chance in enumerate(chances(scores)):
            claim, (kdml, sememes) = claims[place], trees[place]
            votes = _pos_votes(claim, sememes[0])
            pos = max(votes, key=votes.__getitem__, default=None)
            confidence = min(score(choices[place].signs, chooser.confidence), _MOST_CONFIDENT)
            sense = WordSense(
                chance=chance,
                pos=None if sememes[0] == FUNCTION_WORD and pos != "r" else pos,
                definition=_gloss(claim, pos),
                kdml=kdml,
                sememes=sememes,
                origin="derived" if merged or kdml not in _grammar_trees() else "predicted",
                confidence=round(max(confidence, 0), 4),
                warning=self._dictionaries.warning,
            )
            classes = frozenset(other for other, vote in votes.items() if 4 * vote >= max(votes.values()))
            found.append(Listed(sense, features[place], classes))
        return sorted(found, key=lambda derived: -derived.sense.chance)

    def _tree(self, sememes: frozenset[str], claim: _Claim) -> tuple[str, tuple[str, ...]]:
        """A translation's tree if one has just these sememes. Otherwise the readings say which root to fit one to."""
        exact: dict[str, float] = defaultdict(float)
        roots = dict.fromkeys(sorted(sememes), 0.0)
        for reading, share, _ in claim:
            for hint in reading.hints:
                if hint.kdml and hint.sememes == sememes:
                    exact[hint.kdml] += share * hint.weight
            for root in roots:
                roots[root] += _ROOT_OF_POS * share * (reading.pos is not None and reading.pos == _pos_of(root))
        kdml = max(exact, key=exact.__getitem__, default=None) or self._lexicon.fitter.fit(roots)
        assert kdml
        tree = parse_kdml(kdml)
        # What is left of a tree of several roots, as for "mother or father", may say the same thing twice.
        if len(tree.roots) > 1:
            tree = next((one for root in tree.roots if {*(one := Tree((root,))).sememes} == sememes), tree)
            kdml = str(tree)
        return kdml, tree.sememes


def _claims(choices: Sequence[Choice], readings: Sequence[Reading], merged: frozenset[str]) -> Sequence[_Claim]:
    """Shares each reading out among the senses."""
    if choices[0].sememes == merged and len(choices) == 1:
        return [[(one, 0.5 + match / 2, match) for one, match in zip(readings, choices[0].matches, strict=True)]]
    claims: list[list[tuple[Reading, float, float]]] = [[] for _ in choices]
    for place, reading in enumerate(readings):
        pulls = [choice.matches[place] ** 2 for choice in choices]
        pulls[pulls.index(max(pulls))] *= _NEAREST
        total = sum(pulls) + _UNCLAIMED
        for claim, choice, pull in zip(claims, choices, pulls, strict=True):
            if pull:
                claim.append((reading, pull / total, choice.matches[place]))
    return claims


def _order_features(key: str, choice: Choice, claim: _Claim, root: str) -> Features:
    prominence = dict.fromkeys(get_args(Kind), _UNLISTED)
    for reading, share, _ in claim:
        prominence[reading.kind] += share * reading.prominence
    return {kind: log(total) for kind, total in prominence.items()} | {
        "chance": log(choice.chance),
        "size": log(len(choice.sememes)),
        "named": any(name.endswith(f"|{key}") for name in choice.sememes),
        "function word": root == FUNCTION_WORD,
        f"{'character' if len(key) == 1 else 'word'}: {_pos_of(root) or 'n'}": root != FUNCTION_WORD,
    }


def _pos_votes(claim: _Claim, root: str) -> dict[Pos, float]:
    votes: dict[Pos, float] = defaultdict(float)
    if own := _pos_of(root):
        votes[own] = 1
    for reading, share, _ in claim:
        if reading.pos:
            votes[reading.pos] += share * reading.prominence * (2 if reading.kind == "definition" else 1)
    return votes


def _gloss(claim: _Claim, pos: Pos | None) -> str | None:
    """From a reading that is mostly about this sense: a dictionary of Chinese before WordNet."""
    glossed = []
    for (kind, _, prominence, own, gloss), share, match in claim:
        if gloss and share >= 0.5:
            worth = share * prominence**0.5 * (match + _UNLISTED) * (1 if (own == "v") == (pos == "v") else 0.5)
            glossed.append((kind != "synset", worth, kind == "definition", gloss))
    return max(glossed)[-1] if glossed else None


@cache
def _pos_of(sememe: str) -> Pos | None:
    return next((_POS_OF_CLASS[name] for name in hownet_taxonomy().lineage(sememe) if name in _POS_OF_CLASS), None)


@cache
def _grammar_trees() -> set[str]:
    """Those of English function words, which come with sfcw and are nobody's annotation."""
    return {kdml for *_, kdml in function_words().values()}
