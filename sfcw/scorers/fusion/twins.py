"""How a row differs from a near twin: an annotated sense that is worded or spelt almost as the row is."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import product, takewhile
from math import sqrt
from typing import NamedTuple

from sfcw.fields import Case
from sfcw.languages import HAN, HOWNET, STOP_WORDS, word_key
from sfcw.languages.english import NEGATIONS
from sfcw.lexicon import AnnotatedSense, hownet_taxonomy
from sfcw.lexicon.taxonomy import hownet_opposites
from sfcw.scorers.arrays import pick, top
from sfcw.scorers.fusion.batch import Batch, FusionData
from sfcw.scorers.search.comparison import OVERALL

_NEAREST, _CANDIDATES, _MIN_OVERLAP = 8, 3, 0.5
EVENT, NEGATED = "event|事件", "neg|否"
_LONGEST_TEXT, _SENSES_A_WORD = 400, 8
_SHORTEST_STEM = 3
"""In bytes: a letter or two in common is chance, while one Chinese character is not."""
_NEGATIONS = NEGATIONS | {*"不没无未非", "没有", "不再", "毫无", "缺乏", "缺少"}
_ENDING, _PLAINLY = ("cease|停做", "remove|消除"), 0.9
"""A word that plainly stands for one of these negates as well, as in "stop paying" and 取消关注."""
_PARTICLES = {"in": ["out"], "into": ["out"], "out": ["in", "into"], "on": ["off"], "off": ["on"]}
"""WordNet has no prepositions."""
_NEGATIVE_AFFIX = re.compile("un|non|i[nmlr]|dis|de|anti|less|free|[不没无未非反免解]")
_UNIT = re.compile(r"[a-z0-9]+|[^\W_]")
_CLAUSE = re.compile(r"[,;:.()，；：。（）]|\bbut\b")

Texts = tuple[str, str]
Meanings = Callable[[str], Mapping[str, float]]
"""How strongly a word stands for each sememe."""


class Said(NamedTuple):
    word: str
    is_negated: bool = False


class Difference(NamedTuple):
    ours: set[Said]
    """What only the row says."""
    theirs: set[Said]

    @classmethod
    def between(cls, ours: set[Said], theirs: set[Said]) -> "Difference":
        """It reads "unsafe" as a negated "safe", if the other side has that word."""

        def beside(own: set[Said], others: set[Said]) -> set[Said]:
            stems = sorted(word for word, _ in others - own)
            return {
                next((Said(stem, not said.is_negated) for stem in stems if _negates(said.word, stem)), said)
                for said in own - others
            }

        ours, theirs = beside(ours, theirs), beside(theirs, ours)
        return cls(ours - theirs, theirs - ours)


class Doubt(NamedTuple):
    """A sememe of the twin, which the row may share or contradict."""

    sememe: str
    opposite: str | None
    features: dict[str, float]


class Twin(NamedTuple):
    number: int
    sense: AnnotatedSense
    is_contrary: bool
    """Whether the row negates any of its words, or has the opposite of one."""
    doubts: list[Doubt]


class Near(NamedTuple):
    """A row's definition, and its nearest senses in order."""

    definition: str | None
    senses: list[int]

    @classmethod
    def of(cls, batch: Batch) -> Iterator["Near"]:
        overall = batch.nearest.similarities[:, :, OVERALL]
        places = top(overall, _NEAREST)
        senses, is_near = pick(batch.nearest.senses, places), pick(overall, places) > 0
        return (cls(each.definition, senses[row, is_near[row]].tolist()) for row, each in enumerate(batch.descriptions))


class Twins:
    def __init__(self, data: FusionData) -> None:
        self._lexicon, self._describer = data.context.lexicon, data.search.describer
        self._antonyms = lru_cache(1 << 14)(self._find_antonyms)
        self._meaning = lru_cache(1 << 14)(self._find_meaning)

    def find(self, case: Case, near: Near, answer: Collection[str]) -> Twin | None:
        """The most alike of the neighbours whose sememes the answer has: all, or one that has an opposite."""
        lexicon, polar, found = self._lexicon, hownet_opposites().keys() & answer, []
        for number in near.senses[:_CANDIDATES]:
            sememes = self._sememes(number)
            if not polar.isdisjoint(sememes) or set(sememes) <= set(answer):
                sense = lexicon.senses[number]
                texts = near.definition or "", sense.definition or ""
                found.append((_overlap(*texts if all(texts) else (case.key, sense.words[0])), number, sense, texts))
        if not found or (best := max(found, key=lambda each: each[0]))[0] < _MIN_OVERLAP:
            return None
        overlap, number, sense, texts = best
        others = [self._sememes(n) for n in near.senses if n != number]
        return Twin(number, sense, *self._compare(case, sense, texts, overlap, others))

    def _compare(
        self, case: Case, twin: AnnotatedSense, texts: Texts, overlap: float, others: list[Sequence[str]]
    ) -> tuple[bool, list[Doubt]]:
        meaning, opposites = partial(self._meaning, case.hidden), hownet_opposites()
        ours, theirs = self._read(texts, twin, meaning) if all(texts) else (set(), set())
        defined = Difference.between(ours, theirs)
        differences = {"definition": defined, "word": self._in_spelling(case, twin, meaning)}
        contrasts = {place: self._contrasts(case, each, meaning) for place, each in differences.items()}
        contradicted = contrasts["definition"] | contrasts["word"]
        shares = {place: len(contrasts[place]) / max(*map(len, each), 1) for place, each in differences.items()}
        polar = sum(sememe in opposites for sememe in twin.sememes) or 1

        def says(words: Collection[Said], sememe: str | None, contrary: str | None) -> float:
            """A word says a sememe by standing for it, or by negating its contrary."""
            named = ((word, contrary if is_negated else sememe) for word, is_negated in words)
            return max((meaning(word).get(name, 0) for word, name in named if name), default=0)

        doubts, own = [], defined.ours | differences["word"].ours
        for sememe in _sides(twin.sememes):
            opposite = max(opposites.get(sememe, ()), key=lambda each: says(own, each, None), default=None)
            about = says(contradicted, sememe, opposite)
            both = says(ours & theirs, sememe, opposite) * (1 - about)
            elsewhere = max((says(contradicted, other, None) for other in twin.sememes if other != sememe), default=0)
            # A contrast that names none of the sememes may still be about one that nothing else accounts for.
            unexplained = (1 - elsewhere * (1 - about)) * (1 - both) / polar
            # What is not sold is not therefore bought.
            negated_event = says(own, None, sememe) * (hownet_taxonomy().lineage(sememe)[-1] == EVENT)
            features = {
                "bias": 1.0,
                "by definition": all(texts),
                "overlap of the definitions": overlap * all(texts),
                "both say it": both,
                "the contrast is about it": about,
                "both are negative": all(any(said.is_negated for said in s) for s in (ours, theirs)),
                "a negated event": negated_event,
                "a negated event, among other polar sememes": negated_event * (polar > 1),
                "other neighbours have it": sqrt(sum(sememe in each for each in others) / _NEAREST),
                "other neighbours have its opposite": sqrt(sum(opposite in each for each in others) / _NEAREST),
            }
            for place, difference in differences.items():
                features |= {
                    f"{place}: only the twin says it": says(difference.theirs, sememe, opposite),
                    f"{place}: only the twin says its opposite": says(difference.theirs, opposite, sememe),
                    f"{place}: only the row says it": says(difference.ours, sememe, opposite),
                    f"{place}: only the row says its opposite": says(difference.ours, opposite, sememe),
                    f"{place}: share of contrast": shares[place],
                    f"{place}: unexplained contrast": sqrt(shares[place]) * unexplained,
                }
            doubts.append(Doubt(sememe, opposite, features))
        return bool(contradicted), doubts

    def _sememes(self, sense: int) -> Sequence[str]:
        return self._lexicon.senses[sense].sememes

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
                    elif word not in others and any(meaning(word).get(each, 0) > _PLAINLY for each in _ENDING):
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
            if any(
                each in own for sememe in meaning(theirs) if sememe not in own for each in opposites.get(sememe, ())
            ):
                return True
            # The row's own word is looked up in no thesaurus, as `--backend none` promises.
            return case.key not in (ours, theirs) and not self._antonyms(theirs).isdisjoint(self._forms(ours))

        return {
            theirs
            for ours, theirs in product(*difference)
            if (
                any(are_opposite(*pair) for pair in _facing(ours.word, theirs.word))
                if ours.is_negated == theirs.is_negated
                else ours.word == theirs.word
            )
        }

    def _forms(self, word: str) -> list[str]:
        return [word, *(base for base, _ in HOWNET[self._lexicon.lang].regular_bases(word))]

    def _find_antonyms(self, word: str) -> frozenset[str]:
        if word in _PARTICLES or not (wordnet := self._describer.wordnet):
            return frozenset(_PARTICLES.get(word, ()))
        concepts = [number for form in self._forms(word) for number in wordnet.concepts_of(form)]
        return frozenset(wordnet.words(wordnet.linked(concepts, "antonym")))

    def _find_meaning(self, hidden: frozenset[int], word: str) -> Mapping[str, float]:
        """Most for a sememe that it names, and less for one of a rare sense or of a large annotation."""
        lexicon, meaning = self._lexicon, dict[str, float]()
        for form in self._forms(word) if word and word not in STOP_WORDS else ():
            senses = [sense for sense in lexicon.senses_of(form) if sense not in hidden][:_SENSES_A_WORD]
            for rank, sense in enumerate(senses, 1):
                for sememe in (sememes := self._sememes(sense)):
                    meaning[sememe] = max(meaning.get(sememe, 0), (rank * len(sememes)) ** -0.25)
            meaning |= dict.fromkeys(hownet_taxonomy().find(form), 1.0)
        return meaning


def _sides(sememes: Sequence[str]) -> list[str]:
    """Not a pair that is there whole, as a trader buys and sells, nor any if the annotation negates one itself."""
    opposites = hownet_opposites()
    return [each for each in sememes if {*opposites.get(each, ()), NEGATED}.isdisjoint(sememes)]


def _facing(ours: str, theirs: str) -> list[tuple[str, str]]:
    """The two words, and the characters that stand in the same place in them, as in 存入 and 取出."""
    is_parallel = len(ours) == len(theirs) > 1 and HAN.search(ours)
    return [(ours, theirs), *(zip(ours, theirs, strict=True) if is_parallel else ())]


def _plain(text: str) -> str:
    return re.sub("n['’]t", " not", text[:_LONGEST_TEXT].lower())


def _overlap(first: str, second: str) -> float:
    """Dice's coefficient, over English words and Chinese characters."""
    ours, theirs = (set(_UNIT.findall(text[:_LONGEST_TEXT].lower())) for text in (first, second))
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


def _common_start(first: str, second: str) -> int:
    common = "".join(one for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False)))
    return len(common) if len(common.encode()) >= _SHORTEST_STEM else 0


def _negates(word: str, stem: str) -> bool:
    if len(stem.encode()) < _SHORTEST_STEM or stem == word or stem not in word:
        return False
    return any(
        _NEGATIVE_AFFIX.fullmatch(rest.strip(" -")) for rest in (word.removeprefix(stem), word.removesuffix(stem))
    )
