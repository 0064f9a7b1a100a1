"""Makes `HowNetDict`'s senses from the knowledge bases and from predictions, each only once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from itertools import count
from typing import Any
from zlib import crc32

from sfcw.errors import InputError
from sfcw.grouping import grouped
from sfcw.languages import HOWNET, Lang, hownet_language_of, word_key
from sfcw.lexicon import AnnotatedSense, Lexicon, hownet_taxonomy
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.openhownet import openhownet_senses
from sfcw.lookup.hownet.objects import Record, Sememe, Sense
from sfcw.lookup.subject import annotated_as, is_sentence
from sfcw.prediction import KnownSense, Prediction
from sfcw.predictor import Predictor
from sfcw.sememes import Tree
from sfcw.senses.bilingual import Bilingual
from sfcw.senses.sense import Sense as ListedSense
from sfcw.settings.options import Options
from sfcw.tables.records import WORD_CLASSES

_FIRST_DIGIT = {"en": 1, "zh": 2}
_UNLISTED = 9 * 10**11
"""Where the numbers of senses that no knowledge base has begin."""

Key = tuple[str, str, frozenset[str]]


class Stock:
    """Each lexicon is read once, so later changes to the user's own senses do not renumber these."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self.lexicon = cache(predictor.knowledge.lexicon)
        self.sememe = cache(partial(Sememe, stock=self))
        self._bilingual = Bilingual(lambda lang: predictor.toolkit(lang).ranker.inventory)
        self._entries: dict[Sense, AnnotatedSense] = {}
        self._made: dict[str, Sense] = {}
        self._answered = cache(self._answer)

    def __reduce__(self) -> tuple[Any, ...]:
        """Open files cannot be pickled, so a sense or a sememe carries the options, and opens them again on need."""
        return _reopened, (self._predictor.options,)

    def __deepcopy__(self, _: object) -> "Stock":
        return self

    @cached_property
    def sememes(self) -> list[Sememe]:
        """HowNet's, and any others that the knowledge bases use."""
        used = (name for lang in HOWNET for _, names in self.lexicon(lang).annotations for name in names)
        return [self.sememe(name) for name in dict.fromkeys([*hownet_taxonomy(), *used]) if "|" in name]

    @cached_property
    def by_word(self) -> dict[str, dict[str, list[Sense]]]:
        """All the annotated senses of each language."""
        return {lang: grouped(self._words(lang, range(len(self.lexicon(lang))))) for lang in HOWNET}

    @cached_property
    def by_number(self) -> dict[str, Sense]:
        senses = (sense for words in self.by_word.values() for own in words.values() for sense in own)
        return {sense.No: sense for sense in sorted(senses, key=lambda sense: sense.No)}

    @cached_property
    def by_sememe(self) -> dict[str, list[Sense]]:
        return grouped((name, sense) for sense in self.by_number.values() for name in sense.names)

    def numbered(self, number: str) -> Sense | None:
        is_number = number.isdigit() and (len(number) == len(str(_UNLISTED)) or self._published)
        return (self._made.get(number) or self.by_number.get(number)) if is_number else None

    def annotated(self, word: str, lang: Lang | None) -> list[Sense]:
        langs = [lang] if lang else list(HOWNET) if self._published else [hownet_language_of(word)]
        found = (pair for own in langs for pair in self._words(own, self.lexicon(own).senses_of(word_key(word))))
        return list(dict.fromkeys(sense for spelling, sense in found if spelling == word))

    def answered(self, word: str, lang: Lang | None) -> list[Sense]:
        """The senses that `sfcw predict` lists, the commonest first. HowNet's own entry needs no addition."""
        annotated = self.annotated(word, lang)
        if (annotated and self._published) or lang not in (None, hownet_language_of(word)):
            return annotated
        return list(dict.fromkeys([*self._answered(word), *annotated]))

    def record(self, sense: Sense) -> Record:
        entry, row = self._entries[sense], {"word": sense.word, "lang": sense.lang}
        listed = () if entry.kdml and entry.synset else self._predictor.rank_senses([row])[0]
        if same := annotated_as(listed, entry.kdml, entry.sememes):
            return _record(same[0], row | {"sense": same[0].id})
        return _record(entry, row | {"synset": entry.synset})

    def counterpart(self, sense: Sense) -> str:
        row = sense.record.row
        shown = Prediction(status="known", sememes=list(sense.names), **row)
        return self._bilingual.illustrate(shown).counterpart

    def _words(self, lang: Lang, numbers: Iterable[int]) -> Iterator[tuple[str, Sense]]:
        lexicon: Lexicon = self.lexicon(lang)
        for number in numbers:
            entry = lexicon.senses[number]
            for place, word in enumerate(entry.words):
                published = self._published.get((lang, word, frozenset(entry.sememes)))
                for sense in published or [self._own(f"{_FIRST_DIGIT[lang]}{number:08}{place:03}", lang, word, entry)]:
                    yield word, sense

    def _own(self, number: str, lang: Lang, word: str, entry: AnnotatedSense) -> Sense:
        if number not in self._made:
            self._made[number] = Sense(number, lang, word, entry.sememes, self)
            self._entries[self._made[number]] = entry
        return self._made[number]

    def _answer(self, word: str) -> list[Sense]:
        if not self._predictor.rank_senses([word])[0] and is_sentence(word, self._predictor):
            return []
        (result,) = self._predictor.predict_many([word], explain=False)
        if not (result.word and result.lang and result.sememes):
            return []
        annotated = {
            (frozenset(s.names), self._entries[s].synset): s
            for s in self.annotated(result.word, None)
            if s in self._entries
        }
        is_synset = word_key(result.word) != word_key(word)
        meanings: Sequence[KnownSense | Prediction] = [result] if is_synset else result.senses or [result]
        return [
            annotated.get((frozenset(each.sememes), each.synset)) or self._unlisted(result.word, result.lang, each)
            for each in meanings
            if each.sememes
        ]

    def _unlisted(self, word: str, lang: str, meaning: KnownSense | Prediction) -> Sense:
        numbers = map(str, count(_UNLISTED + crc32(f"{word} {meaning.sense} {meaning.kdml}".encode())))
        number = next(each for each in numbers if each not in self._made)
        sense = self._made[number] = Sense(number, "zh" if lang == "zh" else "en", word, tuple(meaning.sememes), self)
        sense.record = _record(meaning, {"word": word, "lang": lang, "sense": meaning.sense})
        return sense

    @cached_property
    def _published(self) -> dict[Key, list[Sense]]:
        """OpenHowNet's own records, if they are in use. A lexicon keeps no numbers or pairs of words."""
        found: list[tuple[Key, Sense]] = []
        for each in openhownet_senses() if "openhownet" in self._predictor.options.kb else ():
            with suppress(InputError):  # The lexicon has reported it, and keeps it as a set.
                tree = check_tree(each.Def.partition("RMK=")[0])
                sense = Sense(each.No, "en", each.en_word, tree.sememes, self)
                sense.counterpart = each.zh_word
                sense.record = Record(each.Def, {"en": each.en_grammar, "zh": each.zh_grammar}, {"word": tree.kdml})
                words = {"en": each.en_word, "zh": each.zh_word}
                found += [((lang, word.strip(), frozenset(tree.sememes)), sense) for lang, word in words.items()]
        return grouped(found)


def _reopened(options: Options) -> Stock:
    return Stock(Predictor(options))


def _record(meaning: KnownSense | Prediction | ListedSense | AnnotatedSense, row: dict[str, Any]) -> Record:
    """A set is written as a tree with a root for each sememe."""
    kdml = meaning.kdml or str(Tree.flat(meaning.sememes))
    grammar: dict[str, str] = dict.fromkeys(HOWNET, WORD_CLASSES[meaning.pos])
    row = row | {"pos": meaning.pos, "synset": meaning.synset}
    return Record(kdml, grammar, row, meaning.definition, meaning.origin or "predicted", meaning.confidence)
