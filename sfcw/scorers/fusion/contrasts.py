"""Where a row and a sense say different things, in their definitions or spelling, and which of those are contrary."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache, partial
from itertools import product, takewhile
from typing import NamedTuple

from sfcw.fields import Case
from sfcw.languages import HAN, HOWNET, STOP_WORDS, word_key
from sfcw.languages.english import NEGATIONS
from sfcw.lexicon import AnnotatedSense, hownet_taxonomy
from sfcw.lexicon.taxonomy import hownet_opposites
from sfcw.scorers.fusion.batch import FusionData
from sfcw.sememes.sets import f1

_LONGEST_TEXT = 400
"""A limit on the characters of a definition, since each word that differs is compared with each of the other side's."""
_SHORTEST_STEM = 3
"""In bytes, so one Chinese character is enough: on 55,000 training senses, 2 and 4 do as well, and 1 does worse."""
_NEGATIONS = NEGATIONS | {*"不没无未非", "没有", "不再", "毫无", "缺乏", "缺少"}
"""A closed class: the words of negation, and those for lacking."""
_PARTICLES = {"in": ["out"], "into": ["out"], "out": ["in", "into"], "on": ["off"], "off": ["on"]}
"""A closed class: opposite prepositions, of which WordNet has none."""
_NEGATIVE_AFFIX = re.compile("un|non|i[nmlr]|dis|de|anti|less|free|[不没无未非反免解]")
"""A closed class, which makes 92% of those of WordNet's antonyms that differ only by an affix."""
# Without the next three, the training senses do as well, but the near twins of a user's own senses do worse.
_SENSES_A_WORD, _FADING = 8, 0.25
"""How many of a word's senses are read, and how fast its tie to a sememe weakens with their rank and size."""
_ENDING = ("cease|停做", "remove|消除")
"""A word that stands in full for one of these negates as well, as in "stop paying" and 取消关注."""
_UNIT = re.compile(r"[a-z0-9]+|[^\W_]")
_CLAUSE = re.compile(r"[,;:.()，；：。（）]|\bbut\b")

Texts = tuple[str, str]
Meanings = Callable[[str], Mapping[str, float]]
"""How strongly a word stands for each sememe: 1 if it names it, or if its first sense has no other."""


class Said(NamedTuple):
    word: str
    is_negated: bool = False


class Difference(NamedTuple):
    ours: set[Said]
    """What only the row says."""
    theirs: set[Said]

    @classmethod
    def between(cls, ours: set[Said], theirs: set[Said]) -> "Difference":
        """A word such as "unsafe" counts as a negated "safe", if the other side has that word."""

        def beside(own: set[Said], others: set[Said]) -> set[Said]:
            stems = sorted(word for word, _ in others - own)
            return {
                next((Said(stem, not said.is_negated) for stem in stems if _negates(said.word, stem)), said)
                for said in own - others
            }

        ours, theirs = beside(ours, theirs), beside(theirs, ours)
        return cls(ours - theirs, theirs - ours)


class Comparison(NamedTuple):
    ours: set[Said]
    """All that the row's definition says. It is empty unless both sides are defined."""
    theirs: set[Said]
    differences: dict[str, Difference]
    """In the `definition` and in the `word`."""
    contrasts: dict[str, set[Said]]
    """In the same two places, the sense's words of which the row says the contrary."""
    meaning: Meanings

    @property
    def contradicted(self) -> set[Said]:
        return self.contrasts["definition"] | self.contrasts["word"]

    def says(self, words: Collection[Said], sememe: str | None, contrary: str | None) -> float:
        """How strongly any of the words says a sememe: by standing for it, or by negating its contrary."""
        named = ((word, contrary if is_negated else sememe) for word, is_negated in words)
        return max((self.meaning(word).get(name, 0) for word, name in named if name), default=0)


class Comparer:
    def __init__(self, data: FusionData) -> None:
        self._lexicon, self._describer = data.context.lexicon, data.search.describer
        self._antonyms = lru_cache(1 << 14)(self._find_antonyms)
        self._meaning = lru_cache(1 << 14)(self._find_meaning)

    def compare(self, case: Case, twin: AnnotatedSense, texts: Texts) -> Comparison:
        """`texts` are the two definitions."""
        meaning = partial(self._meaning, case.hidden)
        ours, theirs = self._read(texts, twin, meaning) if all(texts) else (set(), set())
        differences = {"definition": Difference.between(ours, theirs), "word": self._in_spelling(case, twin, meaning)}
        contrasts = {place: self._contrasts(case, each, meaning) for place, each in differences.items()}
        return Comparison(ours, theirs, differences, contrasts, meaning)

    def _read(self, texts: Texts, twin: AnnotatedSense, meaning: Meanings) -> Iterator[set[Said]]:
        """A negation reaches to the first word that the other text lacks, or that stands for a sememe of the twin."""
        clauses = [list(map(self._words, _CLAUSE.split(_plain(text)))) for text in texts]
        for own, other in (clauses, clauses[::-1]):
            said, others = set(), {word for clause in other for word in clause}
            for clause in own:
                is_negated = False
                for word in clause:
                    if word in _NEGATIONS:
                        is_negated = True
                    elif word not in others and any(meaning(word).get(each) == 1 for each in _ENDING):
                        said.add(Said(word))
                        is_negated = True
                    elif word in STOP_WORDS:
                        said.add(Said(word))
                    else:
                        said.add(Said(word, is_negated))
                        is_negated = is_negated and word in others and meaning(word).keys().isdisjoint(twin.sememes)
            yield said

    def _words(self, clause: str) -> list[str]:
        units = _UNIT.findall(clause)
        return HOWNET["zh"].segment(units, self._lexicon, whole=True) if HAN.search(clause) else units

    def _in_spelling(self, case: Case, twin: AnnotatedSense, meaning: Meanings) -> Difference:
        """What is left of two words without their common beginning and ending."""
        ours, theirs = case.key, word_key(twin.words[0])
        if " " in ours and " " in theirs:
            return Difference.between(*self._read((ours, theirs), twin, meaning))
        if not (_negates(ours, theirs) or _negates(theirs, ours)):
            start, end = _common_start(ours, theirs), _common_start(ours[::-1], theirs[::-1])
            rests = [word[start : len(word) - end].strip() if start + end else "" for word in (ours, theirs)]
            # An affix inside a word negates what follows it, as in "autounlock".
            stem = ours[len(ours) - end :] if "" in rests and _NEGATIVE_AFFIX.fullmatch("".join(rests)) else ""
            ours, theirs = (rest + stem for rest in rests)
        return Difference.between({Said(ours)}, {Said(theirs)})

    def _contrasts(self, case: Case, difference: Difference, meaning: Meanings) -> set[Said]:
        """The twin's words of which the row says the contrary."""
        opposites = hownet_opposites()

        def are_opposite(ours: str, theirs: str) -> bool:
            own = meaning(ours)
            contraries = (each for sememe in meaning(theirs) if sememe not in own for each in opposites.get(sememe, ()))
            if any(each in own for each in contraries):
                return True
            # The row's own word is looked up in no thesaurus, as `--backend none` promises.
            return case.key not in (ours, theirs) and not self._antonyms(theirs).isdisjoint(self._forms(ours))

        def is_contrary(ours: Said, theirs: Said) -> bool:
            if ours.is_negated != theirs.is_negated:
                return ours.word == theirs.word
            return any(are_opposite(*pair) for pair in _facing(ours.word, theirs.word))

        return {theirs for ours, theirs in product(*difference) if is_contrary(ours, theirs)}

    def _forms(self, word: str) -> list[str]:
        return [word, *(base for base, _ in HOWNET[self._lexicon.lang].regular_bases(word))]

    def _find_antonyms(self, word: str) -> frozenset[str]:
        if word in _PARTICLES or not (wordnet := self._describer.wordnet):
            return frozenset(_PARTICLES.get(word, ()))
        concepts = [number for form in self._forms(word) for number in wordnet.concepts_of(form)]
        return frozenset(wordnet.words(wordnet.linked(concepts, "antonym")))

    def _find_meaning(self, hidden: frozenset[int], word: str) -> Mapping[str, float]:
        """A word stands most for a sememe that it names, and less for one of a rare sense or a large annotation."""
        lexicon, meaning = self._lexicon, dict[str, float]()
        for form in self._forms(word) if word and word not in STOP_WORDS else ():
            senses = [sense for sense in lexicon.senses_of(form) if sense not in hidden][:_SENSES_A_WORD]
            for rank, sense in enumerate(senses, 1):
                sememes = lexicon.senses[sense].sememes
                for sememe in sememes:
                    meaning[sememe] = max(meaning.get(sememe, 0), (rank * len(sememes)) ** -_FADING)
            meaning |= dict.fromkeys(hownet_taxonomy().find(form), 1.0)
        return meaning


def _facing(ours: str, theirs: str) -> list[tuple[str, str]]:
    """The two words, and the characters that stand in the same place in them, as in 存入 and 取出."""
    is_parallel = len(ours) == len(theirs) > 1 and HAN.search(ours)
    return [(ours, theirs), *(zip(ours, theirs, strict=True) if is_parallel else ())]


def _plain(text: str) -> str:
    return re.sub("n['’]t", " not", text[:_LONGEST_TEXT].lower())


def overlap_of(first: str, second: str) -> float:
    """Dice's coefficient, over English words and Chinese characters."""
    ours, theirs = (set(_UNIT.findall(text[:_LONGEST_TEXT].lower())) for text in (first, second))
    return f1(ours, theirs)


def _common_start(first: str, second: str) -> int:
    common = "".join(one for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))
    return len(common) if len(common.encode()) >= _SHORTEST_STEM else 0


def _negates(word: str, stem: str) -> bool:
    if len(stem.encode()) < _SHORTEST_STEM or stem == word or stem not in word:
        return False
    return any(
        _NEGATIVE_AFFIX.fullmatch(rest.strip(" -")) for rest in (word.removeprefix(stem), word.removesuffix(stem))
    )
