"""What the rest of a text says of a word: its other sentences, and the word's other occurrences."""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property

import numpy as np

from sfcw.senses.evidence.sentence import directions_of
from sfcw.senses.portrait import groups_of
from sfcw.senses.reader import Reader
from sfcw.senses.sense import PACKAGED
from sfcw.senses.senselist import Features, SenseList
from sfcw.vectors.base import Floats, unit

USUAL_TOPICS = PACKAGED / "usual-topics.npz"
"""For each of HowNet's languages, the direction that its sentences share whatever they are about."""

# On the 8,855 training rows for whole texts, halving or doubling any of these moves accuracy by under 0.2 points.
_REACH = 10
"""A sentence that is so many further away counts for 1/e as much."""
_EMPTY_SENTENCES = 2
"""So many are added to each mean, which weakens it where there are few other sentences to go by."""
BY_CHANCE = 0.2
"""Unrelated sentences fit one of a word's senses better than this for only 3 words in 100."""
_TOPIC_SCALE = 2
"""Brings the mean topic of the sentences around to a length of about 1 in the dev text."""
_COHERENCE_SCALE = 10
"""Brings coherence to 1 for most sentences of the dev text, and leaves it near 0 for unrelated ones."""


class Document:
    """Sentences that follow each other, each with its language. They may turn out to be unrelated."""

    def __init__(self, reader: Reader, sentences: Sequence[tuple[str, str]]) -> None:
        self._reader, self._sentences = reader, sentences

    def features(self, listed: SenseList, sentence: int, brevity: float, others: Sequence[float]) -> Features:
        """`others` is each sense's mean chance at the word's other occurrences, if it has any.

        A long sentence has told its topic already, so the text is also weighed by the `brevity` of the word's own.
        """
        if len(self._sentences) < 2 or not self._reader.topics:
            return {}
        topics, coherences = self._surroundings
        # Unlisted names come last and have no topic, so each is given the mean fit of the other senses.
        own = [0.0]
        if listed.senses[0].source != "names":
            fits = listed.shared(groups_of)[0].shared(directions_of) @ topics[sentence]
            own = fits.reshape(2, -1).sum(axis=0).tolist()
        best, coherence = max(own), coherences[sentence]
        padded = own + [sum(own) / len(own)] * (len(listed.senses) - len(own))
        gaps = [best - fit for fit in padded]
        found: Features = {"off the topic": [gap * brevity * coherence for gap in gaps]}
        # A topic says little of an everyday word, but much of one that is a term in the text's own field.
        if best > BY_CHANCE and listed.portraits[own.index(best)].domain:
            found["off the topic, where a term is on it"] = gaps
        if others:
            found["other occurrences"] = [chance * coherence for chance in others]
        return found

    @cached_property
    def _surroundings(self) -> tuple[Floats, list[float]]:
        """For each sentence: the mean topic of the sentences around it, and how well those agree, from 0 to 1."""
        own = np.array([self._topic(*sentence) for sentence in self._sentences])
        places = np.arange(len(own), dtype=np.float32)
        apart = abs(places[:, None] - places)
        weights = np.exp(-apart / _REACH) * (apart > 0)
        weights /= weights.sum(axis=1, keepdims=True) + _EMPTY_SENTENCES
        around = weights @ own
        return _TOPIC_SCALE * around, (_COHERENCE_SCALE * weights @ (around * own).sum(axis=1)).clip(0, 1).tolist()

    def _topic(self, text: str, lang: str) -> Floats:
        """The sentence's topic, without the direction that all sentences share."""
        topic = sentence_topic(self._reader, text, lang)
        usual = _usual_topics().get(lang, _usual_topics()["en"])
        return unit(topic - (topic @ usual) * usual)


def sentence_topic(reader: Reader, text: str, lang: str) -> Floats:
    return reader.bag(reader.content([text], lang))


@cache
def _usual_topics() -> Mapping[str, Floats]:
    with np.load(USUAL_TOPICS) as file:
        return dict(file)
