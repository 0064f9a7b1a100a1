"""An LLM reviews uncertain predictions: it picks one of the top trees, or writes a better one."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import msgspec

from sfcw.errors import CallError, InputError
from sfcw.fields import Case
from sfcw.languages import STOP_WORDS, word_key
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.llm.backend import ChatBackend
from sfcw.llm.broker import Answer
from sfcw.llm.tasks.prompts import Prompt, built_in_template
from sfcw.llm.tasks.replies import parse_review
from sfcw.pipeline.resolve import own_senses
from sfcw.prediction import Alternative, Notice, Prediction, RankedSememe
from sfcw.scorers import ScorerContext
from sfcw.sememes import Taxonomy, Tree, parse_kdml
from sfcw.sememes.tree import REFERENCES

MAX_CANDIDATES = 8

_WORDS_SHOWN = 5
_WORDS_CONSIDERED = 200
_SEMEMES_SHOWN = 15


class Draft(NamedTuple):
    prediction: Prediction
    case: Case
    neighbours: Sequence[int] = ()


class Reviewer:
    """For one language's predictions."""

    def __init__(self, llm: ChatBackend, context: ScorerContext) -> None:
        self._llm, self._lexicon, self._options = llm, context.lexicon, context.options

    def review(self, drafts: Sequence[Draft]) -> list[Prediction]:
        """The predictions given are left as they are."""
        predictions = [draft.prediction for draft in drafts]
        results, prompts = list(predictions), {}
        for row, prediction in enumerate(predictions):
            if drafts[row].case.awaits_replies:
                # Its candidates will change once its fields arrive, so its prompt can only be counted.
                self._llm.broker.plan.count(self._prompt(prediction).text)
            elif self._is_uncertain(prediction):
                if prediction.kdml:
                    prompts[row] = self._prompt(prediction)
                else:
                    results[row] = _warned(prediction, "not reviewed, since no knowledge base in use has trees")
        for row, answer in zip(prompts, self._llm.broker.ask(self._llm, list(prompts.values())), strict=True):
            results[row] = self._after(answer, predictions[row])
        return results

    def _is_uncertain(self, prediction: Prediction) -> bool:
        is_sure = prediction.confidence is not None and prediction.confidence >= self._options.review_below
        return prediction.status == "predicted" and not (is_sure or prediction.reviewed)

    def _prompt(self, prediction: Prediction) -> Prompt:
        lang, candidates, lines = self._lexicon.lang, _candidates(prediction), []
        for number, kdml in enumerate(candidates, 1):
            words = self._examples(kdml, prediction)
            lines.append(f"{number}. {kdml}" + (f"\n   ({', '.join(words)})" if words else ""))
        shown = {sememe for kdml in candidates for sememe in parse_kdml(kdml).sememes}
        others = [ranked.sememe for ranked in prediction.ranking if ranked.sememe not in shown][:_SEMEMES_SHOWN]
        return built_in_template("review", lang).render(
            "review",
            lang,
            prediction.word or "",
            prediction.pos,
            prediction.definition,
            candidates="\n".join(lines),
            sememes=", ".join(others),
        )

    def _examples(self, kdml: str, prediction: Prediction) -> list[str]:
        """Words that carry the tree: never the query's own, and first those that its text mentions."""
        lexicon, key = self._lexicon, word_key(prediction.word or "")
        own = {key}
        if self._options.ignore_known:
            hidden = own_senses(lexicon, key, prediction.synset, prediction.babelnet)
            own.update(word_key(word) for sense in hidden for word in lexicon.senses[sense].words)
        keys = {word: word_key(word) for word in lexicon.words_with(kdml)[:_WORDS_CONSIDERED]}
        mentioned = set(word_key(f"{key} {prediction.definition or ''}").split()) - STOP_WORDS
        words = [word for word in keys if keys[word] not in own]
        return sorted(words, key=lambda word: mentioned.isdisjoint(keys[word].split()))[:_WORDS_SHOWN]

    def _after(self, answer: Answer, prediction: Prediction) -> Prediction:
        if isinstance(answer, CallError):
            return prediction.noting(Notice.of(answer, "the review"))
        candidates, (pick, written) = _candidates(prediction), parse_review(answer.text)
        tree = parse_kdml(candidates[pick - 1]) if pick and pick <= len(candidates) else None
        if written:
            try:
                tree = self._checked(written, prediction)
            except InputError as error:
                prediction = _warned(prediction, f"the reviewer's own tree was not used: {error}")
        if tree is None:
            return _warned(prediction, "not reviewed, since the reply named no candidate")
        return self._with_tree(prediction, tree.cut(self._options.depth) if self._options.depth else tree)

    def _checked(self, kdml: str, prediction: Prediction) -> Tree:
        offered = {ranked.sememe for ranked in prediction.ranking}
        offered.update(sememe for candidate in _candidates(prediction) for sememe in parse_kdml(candidate).sememes)
        tree = parse_kdml(kdml).renamed(lambda name: self._full_name(name, offered))
        if any(root.label in REFERENCES for root in tree.roots):
            raise InputError("its root is not a sememe")
        for role in (node.role for root in tree.roots for _, node in root.walk()):
            if role and not (role.isascii() and role.isalpha()):
                raise InputError(f"{role[:40]!r} is not a role")
        return tree

    def _full_name(self, name: str, offered: set[str]) -> str:
        """Models recall a sememe's English half far better than its Chinese, so a half that fits only one will do."""
        if name in REFERENCES or name in self._sememes:
            return name
        found = self._sememes.find(name.partition("|")[0])
        if len(fitting := [sememe for sememe in found if sememe in offered] or found) != 1:
            raise InputError(f"{name[:40]!r} is not a known sememe")
        return fitting[0]

    def _with_tree(self, prediction: Prediction, tree: Tree) -> Prediction:
        if not prediction.kdml or tree == prediction.tree:
            return msgspec.structs.replace(prediction, reviewed=True)
        others = [ranked for ranked in prediction.ranking if ranked.sememe not in tree.sememes]
        # The new tree's sememes go first, raised just enough for the scores to stay in order.
        floor = others[0].score if others else min((ranked.score for ranked in prediction.ranking), default=1.0)
        scores = {ranked.sememe: ranked.score for ranked in prediction.ranking}
        chosen = [RankedSememe(sememe, max(floor, scores.get(sememe, floor))) for sememe in tree.sememes]
        alternatives = [Alternative(prediction.kdml, prediction.confidence), *prediction.alternatives]
        return msgspec.structs.replace(
            prediction,
            kdml=str(tree),
            sememes=list(tree.sememes),
            ranking=[*sorted(chosen, key=lambda ranked: -ranked.score), *others][: self._options.top],
            alternatives=[other for other in alternatives if parse_kdml(other.kdml) != tree],
            central=None,
            reviewed=True,
        )

    @cached_property
    def _sememes(self) -> Taxonomy:
        used = (sememe for annotation in self._lexicon.annotations for sememe in annotation.sememes)
        return Taxonomy(dict.fromkeys([*hownet_taxonomy(), *used]))


def _candidates(prediction: Prediction) -> list[str]:
    trees = [prediction.kdml, *(alternative.kdml for alternative in prediction.alternatives)]
    return list(dict.fromkeys(filter(None, trees)))[:MAX_CANDIDATES]


def _warned(prediction: Prediction, warning: str) -> Prediction:
    return msgspec.structs.replace(prediction, warnings=[*prediction.warnings, warning])
