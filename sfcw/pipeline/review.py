"""An LLM reviews uncertain predictions: it picks one of the top trees, or writes a better one."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from sfcw.backends.chat import LlmBackend
from sfcw.errors import CallError, InputError
from sfcw.fields import Case, Query
from sfcw.languages import STOP_WORDS, word_key
from sfcw.lexicon.sense import AnnotatedSense
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.llm.records import Prompt, Reply
from sfcw.llm.tasks.review import TEMPLATE, Submission, parse_review, read_prompt, review_prompt
from sfcw.prediction import NEARLY_SURE, Alternative, Notice, Prediction, RankedSememe
from sfcw.scorers import ScorerContext
from sfcw.sememes import Taxonomy, Tree, parse_kdml
from sfcw.sememes.tree import REFERENCES

MAX_CANDIDATES = 8

_WORDS_SHOWN, _WORDS_CONSIDERED = 4, 200
_NEIGHBOURS_SHOWN, _TRANSLATIONS_SHOWN, _SENSES_OF_A_TRANSLATION = 8, 6, 2
_SEMEMES_SHOWN = 10

# A reviewed tree's expected F1 is a line over the scorer's confidence, fitted to one model's 224 reviews of dev rows.
_SLOPE, _INTERCEPTS = 0.95, {"kept": 0.15, "picked": 0.07, "written": 0.12}


class Draft(NamedTuple):
    prediction: Prediction
    case: Case
    neighbours: Sequence[int] = ()


class Reviewer:
    """For one language's predictions."""

    def __init__(self, llm: LlmBackend, context: ScorerContext) -> None:
        self._client, self._broker = llm.client, llm.broker
        self._context, self._lexicon, self._options = context, context.lexicon, context.options

    def review(self, drafts: Sequence[Draft]) -> list[Prediction]:
        results = [draft.prediction for draft in drafts]
        prompts: dict[int, Prompt] = {}
        for row, draft in enumerate(drafts):
            prediction = draft.prediction
            if draft.case.awaits_replies:
                # Its candidates will change once its fields arrive, so its prompt can only be counted.
                self._broker.plan.count(review_prompt(self._submission(draft)).text)
            elif not self._is_uncertain(prediction):
                continue
            elif prediction.sememes and not prediction.kdml:
                results[row] = prediction.noting(Notice("not reviewed, since no knowledge base in use has trees"))
            elif prompt := self._prompt(draft):
                prompts[row] = prompt
            else:
                results[row] = prediction.noting(Notice("not reviewed, since the recording never had such a review"))
        for row, answer in zip(prompts, self._broker.ask(self._client, list(prompts.values())), strict=True):
            results[row] = self._after(answer, prompts[row], results[row])
        return results

    def _is_uncertain(self, prediction: Prediction) -> bool:
        is_sure = prediction.confidence is not None and prediction.confidence >= self._options.review_below
        return prediction.status != "error" and not is_sure

    def _prompt(self, draft: Draft) -> Prompt | None:
        """Candidates change with each release, so a stored review of the same sense is as good as a new one."""
        prompt, row = review_prompt(self._submission(draft)), draft.case.row
        if self._broker.stored(self._client, prompt):
            return prompt
        as_typed = [row] if row.lang == self._lexicon.lang else []
        for query in (draft.case.query, *as_typed):
            if earlier := self._earlier.get(read_prompt(review_prompt(Submission(query)).text)[0]):
                return earlier
        return None if self._broker.never_recorded(self._client, "review", TEMPLATE) else prompt

    @cached_property
    def _earlier(self) -> dict[str, Prompt]:
        records = self._broker.earlier_reviews(self._client)
        return {read_prompt(r.prompt)[0]: Prompt(r.task, r.word, r.prompt, r.template) for r in records}

    def _submission(self, draft: Draft) -> Submission:
        prediction, case = draft.prediction, draft.case
        trees = [prediction.kdml, *(alternative.kdml for alternative in prediction.alternatives)]
        candidates = list(dict.fromkeys(filter(None, trees)))[:MAX_CANDIDATES]
        shown = {sememe for kdml in candidates for sememe in parse_kdml(kdml).sememes}
        others = [ranked.sememe for ranked in prediction.ranking if ranked.sememe not in shown][:_SEMEMES_SHOWN]
        examples = {kdml: self._examples(kdml, case) for kdml in candidates}
        return Submission(case.query, examples, self._neighbours(draft), self._translations(case), others)

    def _examples(self, kdml: str, case: Case) -> list[str]:
        """Words that carry the tree: never the query's own, and first those that its text mentions."""
        own = {case.key, *(word_key(word) for sense in case.hidden for word in self._lexicon.senses[sense].words)}
        keys = {word: word_key(word) for word in self._lexicon.words_with(kdml)[:_WORDS_CONSIDERED]}
        mentioned = set(word_key(f"{case.key} {case.query.definition or ''}").split()) - STOP_WORDS
        words = [word for word in keys if keys[word] not in own]
        return sorted(words, key=lambda word: mentioned.isdisjoint(keys[word].split()))[:_WORDS_SHOWN]

    def _neighbours(self, draft: Draft) -> list[AnnotatedSense]:
        """The nearest senses that the scorer found, and then those of the row's fields."""
        fields = (self._context.fields.gather([draft.case], kind)[0] for kind in ("synonym", "taxonomic"))
        numbers = [*draft.neighbours, *(member.senses[0] for field in fields for member in field.members)]
        return [self._lexicon.senses[number] for number in list(dict.fromkeys(numbers))[:_NEIGHBOURS_SHOWN]]

    def _translations(self, case: Case) -> list[tuple[str, AnnotatedSense]]:
        if not (other := self._context.other_lexicon):
            return []
        members = self._context.fields.gather([case], "translation")[0].members[:_TRANSLATIONS_SHOWN]
        senses = ((m.word, other.senses[number]) for m in members for number in m.senses[:_SENSES_OF_A_TRANSLATION])
        return [(word, sense) for word, sense in senses if not self._gives_away(sense, case.query)]

    def _gives_away(self, sense: AnnotatedSense, query: Query) -> bool:
        return self._options.ignore_known and sense.synset is not None and sense.synset == query.synset

    def _after(self, answer: Reply | CallError, prompt: Prompt, prediction: Prediction) -> Prediction:
        if isinstance(answer, CallError):
            return prediction.noting(Notice.of(answer, "the review"))
        _, candidates = read_prompt(prompt.text)
        pick, written = parse_review(answer.text)
        tree = parse_kdml(candidates[pick - 1]) if pick and pick <= len(candidates) else None
        if written:
            try:
                tree = self._checked(written, prompt)
            except InputError as error:
                prediction = prediction.noting(Notice(f"the reviewer's own tree was not used: {error}"))
        if tree is None:
            return prediction.noting(Notice("not reviewed, since the reply named no candidate"))
        return self._with_tree(prediction, tree.cut(self._options.depth) if self._options.depth else tree)

    def _checked(self, kdml: str, prompt: Prompt) -> Tree:
        tree = parse_kdml(kdml).renamed(lambda name: self._full_name(name, prompt.text))
        if any(root.label in REFERENCES for root in tree.roots):
            raise InputError("its root is not a sememe")
        for role in (node.role for root in tree.roots for _, node in root.walk()):
            if role and not (role.isascii() and role.isalpha()):
                raise InputError(f"{role[:40]!r} is not a role")
        return tree

    def _full_name(self, name: str, offered: str) -> str:
        """Models recall a sememe's English half far better than its Chinese, so a half that fits only one will do."""
        if name in REFERENCES or name in self._sememes:
            return name
        found = self._sememes.find(name.partition("|")[0])
        if len(fitting := [sememe for sememe in found if sememe in offered] or found) != 1:
            raise InputError(f"{name[:40]!r} is not a known sememe")
        return fitting[0]

    def _with_tree(self, prediction: Prediction, tree: Tree) -> Prediction:
        alternatives = [other for other in prediction.alternatives if parse_kdml(other.kdml) != tree]
        if tree == prediction.tree:
            return replace(prediction, confidence=_calibrated(prediction, "kept"), reviewed=True)
        others = [ranked for ranked in prediction.ranking if ranked.sememe not in tree.sememes]
        # The new tree's sememes go first, raised just enough for the scores to stay in order.
        floor = others[0].score if others else min((ranked.score for ranked in prediction.ranking), default=1.0)
        scores = {ranked.sememe: ranked.score for ranked in prediction.ranking}
        chosen = [RankedSememe(sememe, max(floor, scores.get(sememe, floor))) for sememe in tree.sememes]
        displaced = [Alternative(prediction.kdml, prediction.confidence)] if prediction.kdml else []
        return replace(
            prediction,
            status="predicted",
            origin="predicted",
            confidence=_calibrated(prediction, "written" if alternatives == prediction.alternatives else "picked"),
            kdml=str(tree),
            sememes=list(tree.sememes),
            ranking=[*sorted(chosen, key=lambda ranked: -ranked.score), *others][: self._options.top],
            alternatives=[*displaced, *alternatives],
            central=None,
            reviewed=True,
        )

    @cached_property
    def _sememes(self) -> Taxonomy:
        used = (sememe for annotation in self._lexicon.annotations for sememe in annotation.sememes)
        return Taxonomy(dict.fromkeys([*hownet_taxonomy(), *used]))


def _calibrated(prediction: Prediction, outcome: str) -> float | None:
    """A scorer that gives no confidence leaves nothing to calibrate. If it abstained, its confidence counts as 0."""
    if prediction.confidence is None and prediction.kdml:
        return None
    return round(min(_INTERCEPTS[outcome] + _SLOPE * (prediction.confidence or 0), NEARLY_SURE), 4)
