"""A reverse dictionary: from a description, or a pattern in a tree, to words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import log
from typing import NamedTuple

from sfcw.languages import word_key
from sfcw.lookup.catalogue import Catalogue
from sfcw.lookup.description import Description
from sfcw.lookup.glossary import Hit, best_words
from sfcw.lookup.results import Meaning
from sfcw.lookup.usage import commonness
from sfcw.sememes import Tree, parse_kdml
from sfcw.sememes.pattern import Meant, contains
from sfcw.senses.sense import Sense
from sfcw.vectors import Vectors
from sfcw.vectors.base import Floats, sentence, unit

_ENTRIES_READ = 100
_REREAD, _GLOSS_READ = 100, 60
"""How many words the user's own model reads, and how many characters of each one's gloss."""
_MODEL_WEIGHT = 1.0
_GUESS_WEIGHT = 3
"""What a guessed word counts for, beside one that the search put in the same place."""
_CHANCE_WEIGHT = 0.03
_FEWEST_WANTED, _SURPLUS = 20, 3
"""A pattern's senses are gathered for at least twenty results, three for each, and then sorted."""
_LEAST_CHANCE = 1e-9
_WIDELY_READ = 3_000
"""How many entries are read for a description, when only those with a pattern count."""
_ZIPF_LIMIT = 9
"""Above any commonness, so that a word which the description did not find comes after those that it did."""


class Pattern(NamedTuple):
    tree: Tree
    meant: Meant

    def is_in(self, kdml: str | None) -> bool:
        return bool(kdml) and contains(parse_kdml(kdml or ""), self.tree, self.meant)


class Finder:
    """Finds the words of one catalogue's language. `model` is the user's own, which reads the best of them again."""

    def __init__(self, catalogue: Catalogue, model: Vectors | None) -> None:
        self._catalogue, self._model = catalogue, model
        self._predictor, self._lang = catalogue.predictor, catalogue.lexicon.lang

    def described(self, description: Description, top: int, guesses: Sequence[str] = ()) -> list[Meaning]:
        hits = {word_key(hit.word): hit for hit in self.ranked(description, top)}
        guessed = {word_key(word): word for word in guesses}
        chosen: list[tuple[str, Sense | None]] = []
        for key in _fused(guessed, hits):
            word = hits[key].word if key in hits else guessed[key]
            sense = self._meant(self._senses(word), hits.get(key), description.search.vector)
            if sense or key in guessed:
                chosen.append((sense.spellings[0] if sense and sense.spellings else word, sense))
            if len(chosen) == top:
                break
        return self._with_trees(chosen, description.text)

    def with_pattern(self, pattern: Pattern, top: int, description: Description | None) -> list[Meaning]:
        """Senses of common words first, or else those that are nearest to the description."""
        words = self._catalogue.reverse.words_that_may_have(pattern.tree, pattern.meant)
        scores = {word: commonness(word, self._lang) for word in words}
        if description:
            hits = best_words(self._catalogue.glossaries, description.search, _WIDELY_READ)
            near = {hit.word: hit.score for hit in hits}
            scores = {word: near.get(word, scores[word] - _ZIPF_LIMIT) for word in words}

        def matches() -> Iterator[tuple[str, Sense]]:
            for word in sorted(words, key=lambda word: (-scores[word], word)):
                own = (s for s in self._senses(word) if word in s.spellings and not s.inflected_as)
                fitting = [sense for sense in own if pattern.is_in(sense.kdml)]
                if description and (meant := self._meant(fitting, None, description.search.vector)):
                    fitting = [meant]
                yield from ((word, sense) for sense in fitting)

        found = list(islice(matches(), max(top, _FEWEST_WANTED) * _SURPLUS))
        if not description:
            found.sort(key=lambda pair: -scores[pair[0]] - log(pair[1].chance or _LEAST_CHANCE, 10))
        found.sort(key=lambda pair: self._catalogue.is_shunned(*pair))
        return self._with_trees(found[:top], "")

    def ranked(self, description: Description, count: int) -> list[Hit]:
        """At least `count` words if there are so many, the best first."""
        hits = best_words(self._catalogue.glossaries, description.search, max(_ENTRIES_READ, 2 * count))
        hits = _best_first(hit._replace(score=hit.score - description.echo(hit.word)) for hit in hits)
        if not self._model or not hits:
            return hits
        read = hits[:_REREAD]
        glosses = [sentence([hit.word], hit.entry.gloss[:_GLOSS_READ]) for hit in read]
        vectors = unit(self._model.encode([description.text, *glosses]))
        fits = zip(read, (vectors[1:] @ vectors[0]).tolist(), strict=True)
        return _best_first(hit._replace(score=hit.score + _MODEL_WEIGHT * fit) for hit, fit in fits) + hits[_REREAD:]

    def _senses(self, word: str) -> Sequence[Sense]:
        return self._predictor.rank_senses([{"word": word, "lang": self._lang}])[0]

    def _meant(self, senses: Sequence[Sense], hit: Hit | None, vector: Floats | None) -> Sense | None:
        """The sense whose entry was found, or the user's correction of it, or else the one nearest to the vector."""
        space = self._catalogue.space
        for sense in senses:
            if hit and (hit.entry.tag in (sense.tag, *sense.replaces) or hit.entry.gloss == sense.definition):
                return sense
        if len(senses) < 2 or vector is None or not space:
            return next(iter(senses), None)

        def fit(sense: Sense) -> float:
            return float(space.of_sense(sense) @ vector) + _CHANCE_WEIGHT * log(sense.chance or _LEAST_CHANCE)

        return max(senses, key=fit)

    def _with_trees(self, chosen: Sequence[tuple[str, Sense | None]], text: str) -> list[Meaning]:
        """Each sense with its tree. A guess that nothing lists is predicted, with the description as its definition."""
        rows = [
            {"word": word, "lang": self._lang} | ({"sense": sense.id} if sense else {"definition": text})
            for word, sense in chosen
        ]
        results = self._predictor.score(rows, explain=False)
        return [Meaning.of(word, result) for (word, _), result in zip(chosen, results, strict=True) if not result.error]


def _best_first(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -hit.score)


def _fused(guessed: Iterable[str], found: Iterable[str]) -> list[str]:
    """By reciprocal rank, so that a word on both lists rises."""
    scores: dict[str, float] = defaultdict(float)
    for weight, keys in (_GUESS_WEIGHT, guessed), (1, found):
        for place, key in enumerate(keys, 2):
            scores[key] += weight / place
    return sorted(scores, key=lambda key: -scores[key])
