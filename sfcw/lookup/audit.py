"""Finds the doubtful entries of a lexicon, by predicting each as if it were not there."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from math import exp, log
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from sfcw.grouping import grouped
from sfcw.languages import HOWNET, Pos, language, word_key
from sfcw.lexicon import Lexicon
from sfcw.lexicon.changes import HINTS, UserSense
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.doubts import Doubt, Kind, definition_doubts, definition_key, tree_doubts
from sfcw.lookup.reverse import ReverseIndex
from sfcw.lookup.subject import annotated_as
from sfcw.prediction import FORMAT, Alternative, Prediction
from sfcw.predictor import Predictor
from sfcw.resources.progress import progress

WEIGHTS_FILE = Path(__file__).with_name("data") / "audit.json"

_BATCH = 256
_RANKED = 112
"""How many sememes of each prediction's ranking are read."""
_LEAST_CHANCE, _UNRANKED_CHANCE = 1e-3, 1e-4
_LISTED = 0.5
"""The doubt from which an entry's neighbours are said to contradict it."""
_FAULTS: dict[Kind, float] = {"root": 3, "role": 3, "definition": 1}
"""What each adds to the log odds of being wrong. Two trees for one definition may both be right."""
_NAMED = 3
"""How many sememes a reason names."""


class Entry(NamedTuple):
    """One annotated sense. Without a word, its `name` is its id."""

    name: str
    lang: str
    pos: Pos | None
    definition: str | None
    kdml: str | None
    sememes: tuple[str, ...]
    synset: str | None
    own: UserSense | None = None

    @property
    def row(self) -> dict[str, Any]:
        row = {"word": self.name, "lang": self.lang, "pos": self.pos, "definition": self.definition}
        return row | {"synset": self.synset} | {name: getattr(self.own, name, None) for name in HINTS}


class Finding(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    word: str
    lang: str
    pos: Pos | None
    definition: str | None
    synset: str | None
    sense: str | None
    kdml: str | None
    sememes: list[str]
    kinds: list[Kind]
    reason: str
    suggestion: str | None
    """A tree to take its place. None if sfcw has none better."""
    doubt: float
    """From 0 to 1. It orders the findings, and is not the chance of an error."""


class _Judgement(NamedTuple):
    entry: Entry
    odds: float
    """The logarithm of how much likelier its prediction is if it is wrong than if it is right."""
    doubts: list[Doubt]
    trees: list[str]
    """Those that could replace it, the best first."""


class Audit:
    """Of the predictor's own lexicon, or else of its knowledge bases. No LLM is asked.

    `take_turn` runs each piece of the work that needs the scorer, for a service that has other work for it.
    """

    def __init__(self, predictor: Predictor, take_turn: Callable[[Callable[[], Any]], Any] = lambda work: work()):
        backend = None if predictor.options.provider else predictor.options.backend
        whole = {"top": _RANKED, "depth": None, "min_confidence": 0, "scorer": "fusion", "fallback": "none"}
        self._predictor = predictor.with_options(backend=backend, review=False, ignore_known=False, **whole)
        self._hiding, self._take_turn = self._predictor.with_options(ignore_known=True), take_turn
        self._uses = cache(_uses)

    def entries(self) -> list[Entry]:
        options = self._predictor.options
        if options.lexicon:
            self._predictor.knowledge.refresh()
            return [
                Entry(s.name, s.lang, s.pos, s.definition, *check_tree(s.kdml)[:2], s.synset, s)
                for s in self._predictor.knowledge.own_senses
                if options.lang in (None, s.lang)
            ]
        return [
            Entry(name, sense.lang, sense.pos, sense.definition, sense.kdml, sense.sememes, sense.synset)
            for lang in HOWNET
            if options.lang in (None, lang)
            for sense in self._predictor.knowledge.lexicon(lang).senses
            for name in [*sense.words, *sense.ids][:1]
        ]

    def findings(self, entries: Sequence[Entry]) -> list[Finding]:
        """The worst first."""
        judged = [self._judged(entry, predicted) for entry, predicted in self.predictions(entries)]
        doubted = [each for each in _with_duplicates(_sparing_polysemy(judged)) if each.doubts]
        doubted.sort(key=lambda each: -_log_odds(each))
        return [self._finding(each) for each in doubted]

    def to_check(self, findings: Sequence[Finding]) -> Iterator[Prediction]:
        """Each finding's sense as a result, with the reason as a warning and the suggestion as its alternative."""
        for found in findings:
            facts = {"sense": found.sense} if found.sense else {"definition": found.definition, "pos": found.pos}
            # A row that names only a synset is corrected for all of its words.
            named = {"synset": found.synset} if found.synset else {"word": found.word, **facts}
            row = {**named, "lang": found.lang, "extra": {"reason": found.reason}}
            (result,) = self._take_turn(partial(self._predictor.score, [row], explain=False))
            better = [Alternative(found.suggestion, None)] if found.suggestion else []
            yield replace(result, warnings=[found.reason], alternatives=better, senses=result.senses[:1], ranking=[])

    def predictions(self, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Prediction]]:
        for start in progress(range(0, len(entries), _BATCH), "Checking"):
            batch = entries[start : start + _BATCH]
            score = partial(self._hiding.score, [entry.row for entry in batch], explain=False)
            yield from zip(batch, self._take_turn(score), strict=True)

    def features(self, entry: Entry, predicted: Prediction) -> dict[str, float] | None:
        """How far the prediction supports the entry's sememes, and another one. None if it cannot tell."""
        if not (support := self._support(entry, predicted)):
            return None
        # A set has no root, so the sememe that fits it best stands in.
        root, *rest = support.values() if entry.kdml else sorted(support.values(), reverse=True)
        others = fmean(rest or [root])
        missed = (ranked.score for ranked in predicted.ranking if ranked.sememe not in entry.sememes)
        return {
            "bias": 1,
            "root": root,
            "rest": others,
            "weaker": min(root, others),
            "best": max(support.values()),
            "missed": max(missed, default=0),
            "one sememe": len(entry.sememes) == 1,
        }

    def _support(self, entry: Entry, predicted: Prediction) -> dict[str, float]:
        """The logarithm of how much likelier each sememe is here than on average. It must be in another entry too."""
        if predicted.status != "predicted":
            return {}
        lexicon = self._predictor.knowledge.lexicon(language(entry.lang).hownet)
        chances = {ranked.sememe: max(ranked.score, _LEAST_CHANCE) for ranked in predicted.ranking}
        uses = self._uses(lexicon)
        return {
            sememe: log(chances.get(sememe, _UNRANKED_CHANCE) * len(lexicon) / uses[sememe])
            for sememe in entry.sememes
            if uses[sememe] > 1
        }

    def _judged(self, entry: Entry, predicted: Prediction) -> _Judgement:
        doubts = list(tree_doubts(entry.kdml, entry.pos)) if entry.kdml else []
        trees = [predicted.kdml, *(other.kdml for other in predicted.alternatives)] if predicted.kdml else []
        features = self.features(entry, predicted)
        odds = sum(_weights()[name] * value for name, value in features.items()) if features else 0
        if _chance(odds) > _LISTED and {*predicted.sememes} != {*entry.sememes}:
            doubts.append(Doubt("neighbours", _contradiction(entry, self._support(entry, predicted), predicted)))
        elif any(doubt.kind == "role" for doubt in doubts):
            # Its sememes may be right, so they are first tried in the roles that other trees give them.
            fitter = self._predictor.knowledge.lexicon(language(entry.lang).hownet).fitter
            weights = {sememe: 10.0 * (sememe == entry.sememes[0]) for sememe in entry.sememes}
            trees[:0] = filter(None, [fitter.fit(weights)])
        return _Judgement(entry, odds, doubts, trees)

    def _finding(self, judged: _Judgement) -> Finding:
        entry = judged.entry
        better = (tree for tree in judged.trees if tree != entry.kdml and not tree_doubts(tree, entry.pos))
        return Finding(
            word=entry.name,
            lang=entry.lang,
            pos=entry.pos,
            definition=entry.definition,
            synset=entry.synset,
            sense=self._take_turn(partial(self._sense_id, entry)),
            kdml=entry.kdml,
            sememes=list(entry.sememes),
            kinds=list(dict.fromkeys(doubt.kind for doubt in judged.doubts)),
            reason="; ".join(doubt.reason for doubt in judged.doubts),
            suggestion=next(better, None),
            doubt=round(_chance(_log_odds(judged)), 4),
        )

    def _sense_id(self, entry: Entry) -> str | None:
        (senses,) = self._predictor.rank_senses([{"word": entry.name, "lang": entry.lang}])
        alike = annotated_as(senses, entry.kdml, entry.sememes)
        alike.sort(key=lambda s: (s.own != entry.own, s.synset != entry.synset, s.definition != entry.definition))
        return alike[0].id if alike else None


def _sparing_polysemy(judged: Sequence[_Judgement]) -> Iterator[_Judgement]:
    """Senses that nothing tells apart share one prediction. If it agrees with one, it casts no doubt on the others."""

    def question(entry: Entry) -> tuple[str, str, Pos | None] | None:
        is_told_apart = entry.definition or entry.synset or any(map(entry.row.get, HINTS))
        return None if is_told_apart else (entry.lang, word_key(entry.name), entry.pos)

    agreed = {question(each.entry) for each in judged if all(doubt.kind != "neighbours" for doubt in each.doubts)}
    for each in judged:
        if (asked := question(each.entry)) and asked in agreed:
            each = each._replace(odds=min(each.odds, 0), doubts=[d for d in each.doubts if d.kind != "neighbours"])
        yield each


def _with_duplicates(judged: Iterable[_Judgement]) -> Iterator[_Judgement]:
    """Of the entries that have one definition, all are doubted but the one that fits it best."""
    for key, group in grouped((definition_key(each.entry), each) for each in judged).items():
        # Thousands may share a definition such as `a surname`, so only the first with each tree or word is compared.
        by_tree: dict[object, _Judgement] = {}
        by_word: dict[object, _Judgement] = {}
        for each in sorted(group, key=_log_odds):
            entry = each.entry
            earlier = chain(by_tree.values(), filter(None, [by_word.get(entry.name)])) if key else ()
            if rival := next((other for other in earlier if definition_doubts(entry, [other.entry])), None):
                trees = [rival.entry.kdml, *each.trees] if rival.entry.kdml and not rival.doubts else each.trees
                yield each._replace(doubts=[*definition_doubts(entry, [rival.entry]), *each.doubts], trees=trees)
            else:
                yield each
            by_tree.setdefault((entry.pos, entry.kdml), each)
            by_word.setdefault(entry.name, each)


def _contradiction(entry: Entry, support: Mapping[str, float], predicted: Prediction) -> str:
    def named(sememes: Iterable[str], besides: Sequence[str]) -> str:
        return ", ".join([sememe for sememe in sememes if sememe not in besides][:_NAMED])

    lacking = named(predicted.sememes, entry.sememes)
    unsupported = named(sorted(entry.sememes, key=lambda sememe: support.get(sememe, 0)), predicted.sememes)
    example = f", such as {predicted.central.word!r}," if predicted.central else ""
    claims = [lacking and f"suggest {lacking}", unsupported and f"give little support to {unsupported}"]
    return f"its neighbours{example} {', and '.join(filter(None, claims))}"


def _log_odds(judged: _Judgement) -> float:
    kinds = {doubt.kind for doubt in judged.doubts}
    # That its sememes fit does not excuse a wrong root or role.
    odds = max(judged.odds, 0) if kinds & {"root", "role"} else judged.odds
    return odds + sum(_FAULTS.get(kind, 0) for kind in kinds)


def _chance(log_odds: float) -> float:
    return 1 / (1 + exp(-log_odds))


def _uses(lexicon: Lexicon) -> Counter[str]:
    return ReverseIndex(lexicon).uses


@cache
def _weights() -> dict[str, float]:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])
