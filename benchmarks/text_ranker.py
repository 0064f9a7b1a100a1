"""The lessons from which the weights for whole texts are fitted. They pass through spaCy, as a user's text does.

Only the English dev rows of Senseval and SemEval are running text. They are also given shuffled, since a file may hold
unrelated sentences. Those of data/hints.tsv are unrelated, but make a text on one subject when they are grouped by the
domain of their senses. They were written to be clear, so most are cut down to the few words around their word.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from benchmarks.ranker import IsRight, Teacher, as_often_as_used, read_hints, same_as
from sfcw import Tagger
from sfcw.grouping import grouped
from sfcw.languages import HOWNET, word_key
from sfcw.query import Query
from sfcw.senses.evidence.document import USUAL_TOPICS, Document, sentence_topic
from sfcw.senses.portrait import Portrait
from sfcw.senses.text_ranker import WEIGHTS_FILE, Mention, text_clues
from sfcw.text.entries import entries
from sfcw.text.passages import Passage
from sfcw.text.ranking import mentions_in
from sfcw.text.uses import Use
from sfcw.training.ranker import Lesson, write_weights
from sfcw.vectors.base import unit

_LENGTHS = (6, 12, 20, 40)
"""Of the documents, in sentences."""
_KEPT = {"running": (2, 25, 25), "shuffled": (2, 25, 25), "hints": (1, 2, 25), "domain": (1, 2, 3), "alone": (25,)}
"""How many tokens may be kept on each side of a word."""
_WEIGHTS = {"running": 0.5, "shuffled": 0.2, "hints": 1, "domain": 1, "alone": 0.2}
_DOMAIN_DRAWS = 6


class Answer(NamedTuple):
    word: str
    is_right: IsRight
    weight: float = 1.0
    domain: str | None = None


Labelled = tuple[str, list[Answer]]
Taught = Iterator[tuple[str, Lesson]]


class TextTeacher(Teacher):
    def write_weights(self) -> None:
        self.write_usual_topics()
        write_weights((lesson for _, lesson in self.text_lessons()), WEIGHTS_FILE)

    def write_usual_topics(self) -> None:
        usual = {}
        for lang, texts in grouped((cells["lang"], cells["context"]) for cells in read_hints()).items():
            if lang in HOWNET:
                reader = self._predictors[0].toolkit(lang).ranker.reader
                usual[lang] = unit(sum(sentence_topic(reader, text, lang) for text in texts))
        np.savez(USUAL_TOPICS, **usual)

    def text_lessons(self) -> Taught:
        """Each with its kind."""
        running = _by_sentence(
            (row, Answer(row.word, lambda sense, own=answer["synsets"]: sense.synset in own))
            for row, answer in self._rows("dev-context-en")
        )
        yield from self._taught("running", running, "en")
        yield from self._taught("shuffled", self._shuffled(running), "en")
        for row, answer in self._rows("dev-context-zh"):
            # Seven words share these rows, so any two would pass for one text.
            meant = Answer(row.word, self._nearest(row, answer["sememes"]))
            yield from self._taught("alone", _by_sentence([(row, meant)]), "zh")
        for lang in HOWNET:
            hinted = _by_sentence(self._hinted(lang))
            yield from self._taught("hints", self._shuffled(hinted), lang)
            for domain, own in grouped((answers[0].domain, (text, answers)) for text, answers in hinted).items():
                for _ in range(_DOMAIN_DRAWS if domain and len(own) >= min(_LENGTHS) else 0):
                    yield from self._taught("domain", self._shuffled(own), lang)

    def _hinted(self, lang: str) -> Iterator[tuple[Query, Answer]]:
        ranker = self._predictors[0].toolkit(lang).ranker
        for cells in read_hints():
            if cells["lang"] != lang or not cells["context"] or cells["word"] in self._held_out:
                continue
            row = Query(word=cells["word"], lang=lang, context=cells["context"])
            meant = [sense for sense in ranker.senses_for(row).senses if sense.tag in cells["tags"].split()]
            if meant and meant[0].source == "names":
                yield row, Answer(row.word, self._is_name(meant[0]))
            elif meant:
                domain = Portrait(meant[0], ranker.reader).domain
                yield row, Answer(row.word, same_as(meant), as_often_as_used(meant[0], 0.7), domain)

    def _shuffled(self, sentences: list[Labelled]) -> list[Labelled]:
        return self._random.sample(sentences, len(sentences))

    def _taught(self, kind: str, sentences: Sequence[Labelled], lang: str) -> Taught:
        tagger, start = Tagger(self._predictors[0]), 0
        ranker = tagger.predictor.toolkit(lang).ranker
        while own := sentences[start : (start := start + self._random.choice(_LENGTHS))]:
            uses, answers = _parsed(tagger, own, lang)
            mentions, texts = mentions_in(uses)
            for place, use in enumerate(use for sentence in uses for use in sentence):
                if answers[place]:
                    mentions[place] = _cut_down(mentions[place], use, self._random.choice(_KEPT[kind]))
            for answer, clues in zip(
                answers, text_clues(ranker, mentions, Document(ranker.reader, texts)), strict=True
            ):
                if answer and clues.features and any(right := list(map(answer.is_right, clues.listed.senses))):
                    weight = _WEIGHTS[kind] * answer.weight
                    yield f"{kind}, {lang}", Lesson(clues.features, right, weight, start=clues.scores[:-1])


def _by_sentence(answers: Iterable[tuple[Query, Answer]]) -> list[Labelled]:
    return list(grouped((row.context or "", answer) for row, answer in answers).items())


def _parsed(tagger: Tagger, labelled: Sequence[Labelled], lang: str) -> tuple[list[list[Use]], list[Answer | None]]:
    """The uses of each sentence, and the answer for each use."""
    parsed, dictionary = tagger.parse([Passage(text, 0) for text, _ in labelled], lang), tagger.dictionary()
    uses, answers = [], []
    for passage, (_, own) in zip(parsed, labelled, strict=True):
        unmet = grouped((word_key(answer.word), answer) for answer in own)
        for sentence in passage:
            uses.append([Use(sentence, entry) for entry in entries(sentence, dictionary) if entry.lang == lang])
            answers += [due.pop(0) if (due := unmet.get(word_key(use.entry.lemma))) else None for use in uses[-1]]
    return uses, answers


def _cut_down(mention: Mention, use: Use, kept: int) -> Mention:
    tokens = use.sentence.tokens[max(use.entry.tokens[0] - 1 - kept, 0) : use.entry.tokens[-1] + kept]
    return mention._replace(
        row=replace(mention.row, context=use.sentence.text[tokens[0].start : tokens[-1].end]), earlier=0
    )
