"""`HowNetDict`."""

import logging
from collections.abc import Collection
from functools import cached_property
from itertools import chain, product
from typing import Any, NoReturn

from sfcw.errors import RowError, UsageError
from sfcw.languages import HOWNET, Lang
from sfcw.lexicon import hownet_taxonomy
from sfcw.lookup import Comparison, Lookup
from sfcw.lookup.hownet.objects import RELATIONS, Sememe, Sense
from sfcw.lookup.hownet.stock import Stock
from sfcw.sememes import Tree
from sfcw.sememes.similarity import HybridSimilarity
from sfcw.tables.records import WORD_CLASSES, word_class
from sfcw.thesauri.foreign import Synset, id_of_synset

_CLASSES = (
    *("det", "root", "prep", "aux", "wh", "adv", "conj", "infs", "prefix", "num", "suffix", "pun", "noun", "verb"),
    *("stru", "expr", "adj", "classifier", "pp", "letter", "pron", "echo", "char", "coor"),
)
_POS = {name: pos for pos, name in WORD_CLASSES.items()}
_DISPLAYS = ("list", "dict", "tree", "visual")
_NO_SIMILARITY = -1
_log = logging.getLogger(__name__)

Word = str | Synset


class HowNetDict:
    """Further keywords are those of `Predictor`. With `predict=False` it has only the annotated words.

    As in OpenHowNet, a wrong language, part of speech, relation or display gives a message and None.
    """

    def __init__(
        self, init_sim: bool = False, init_babel: bool = False, *, predict: bool = True, **settings: Any
    ) -> None:
        self.lookup = Lookup(**settings)
        self._stock, self._predicts = Stock(self.lookup.predictor), predict

    def __getitem__(self, item: Word) -> list[Sense]:
        return self._senses(item)

    def __contains__(self, item: Word) -> bool:
        return bool(self[item])

    def __len__(self) -> int:
        return len(self.sense_dic)

    # Without this, Python would iterate by asking for the senses 0, 1, 2 and so on, for ever.
    __iter__ = None

    sense_dic = property(lambda self: self._stock.by_number)
    en_map = property(lambda self: self._stock.by_word["en"])
    zh_map = property(lambda self: self._stock.by_word["zh"])

    @cached_property
    def sememe_dic(self) -> dict[str, Sememe]:
        return {sememe.en_zh: sememe for sememe in self._stock.sememes}

    def has(self, item: Word, language: Lang | None = None) -> bool | None:
        return bool(self._senses(item, language)) if _is_among(HOWNET, language=language) else None

    def get_sense(
        self, word: Word, language: Lang | None = None, pos: str | None = None, strict: bool = True
    ) -> list[Sense] | None:
        if not (_is_among(HOWNET, language=language) and _is_among(_CLASSES, pos=pos)):
            return None
        if pos and pos not in _POS and "openhownet" not in self.lookup.predictor.options.kb:
            _log.warning('only kb="openhownet" marks any sense as %r', pos)
        senses = self._senses(word, language, strict=strict)
        return [s for s in senses if not pos or word_class(s.record.grammar[language or "zh"]) == pos]

    def get_all_senses(self) -> list[Sense]:
        return list(self.sense_dic.values())

    def get_en_words(self) -> list[str]:
        return list(self.en_map)

    def get_zh_words(self) -> list[str]:
        return list(self.zh_map)

    def get_all_sense_pos(self) -> list[str]:
        return list(_CLASSES)

    def get_sememes_by_word(
        self,
        word: Word,
        display: str = "list",
        merge: bool = False,
        expanded_layer: int = -1,
        K: int | None = None,  # noqa: N803
    ) -> list[Any] | None:
        if not _is_among(_DISPLAYS, display=display):
            return None
        senses = self[word]
        if display == "visual":
            print(f"Find {len(senses)} result(s)")
            for place, sense in enumerate(senses[: K if K and K > 0 else None]):
                print(f"Display #{place} sememe tree")
                sense.visualize_sememe_tree()
            return None
        if display != "list":
            return [{"sense": sense, "sememes": sense.get_sememe_tree(display == "tree")} for sense in senses]
        if merge:
            return list(dict.fromkeys(each for sense in senses for each in sense.get_sememe_list(expanded_layer)))
        return [{"sense": sense, "sememes": sense.get_sememe_list(expanded_layer)} for sense in senses]

    def get_sememe(self, word: str, language: Lang | None = None, strict: bool = True) -> list[Sememe] | None:
        return self._sememes(word, language, strict=strict) if _is_among(HOWNET, language=language) else None

    def get_all_sememes(self) -> list[Sememe]:
        return list(self._stock.sememes)

    def get_senses_by_sememe(self, x: str, strict: bool = True) -> list[Sense]:
        return list(dict.fromkeys(sense for sememe in self._sememes(x, strict=strict) for sense in sememe.senses))

    def get_all_sememe_relations(self) -> list[str]:
        return list(RELATIONS)

    def get_sememe_relation(self, x: str, y: str, return_triples: bool = False, strict: bool = True) -> list[Any]:
        wanted = self._sememes(y, strict=strict)
        triples = [each for each in self.get_related_sememes(x, None, True, strict) or () if each[2] in wanted]
        return triples if return_triples else [relation for _, relation, _ in triples]

    def get_related_sememes(
        self, x: str, relation: str | None = None, return_triples: bool = False, strict: bool = True
    ) -> list[Any] | None:
        if not _is_among(RELATIONS, relation=relation):
            return None
        related = (sememe.get_related_sememes(relation, return_triples) for sememe in self._sememes(x, strict=strict))
        return list(dict.fromkeys(each for own in related for each in own))

    def initialize_similarity_calculation(self) -> None:
        """What similarity needs is loaded on first use."""

    def calculate_word_similarity(self, word0: Word, word1: Word, strict: bool = True) -> float:
        """That of `Lookup.similarity`, or -1 if either word has no sense. Without `strict`, of the closest sets."""
        ours, theirs = (self._senses(word, strict=strict) for word in (word0, word1))
        if not (ours and theirs):
            return _NO_SIMILARITY
        if not strict:
            sets = [{Tree.flat(sorted(sense.names)) for sense in side} for side in (ours, theirs)]
            similarity = HybridSimilarity(hownet_taxonomy())
            return 1.0 if sets[0] & sets[1] else max(similarity(*pair) for pair in product(*sets))
        try:
            return self.lookup.similarity(self._row(word0), self._row(word1)).similarity
        except RowError:
            return _NO_SIMILARITY

    def get_sense_synonyms(self, sense: Sense) -> list[Sense]:
        """The annotated senses that have the same sememes."""
        rarest = min((self._stock.by_sememe.get(name, []) for name in sense.names), key=len)
        return [other for other in rarest if {*other.names} == {*sense.names}]

    def get_nearest_words(
        self,
        word: Word,
        language: Lang | None = None,
        score: bool = False,
        pos: str | None = None,
        merge: bool = False,
        K: int = 10,  # noqa: N803
        strict: bool = True,
    ) -> dict[Sense, list[Any]] | list[Any] | None:
        senses = self.get_sense(word, pos=pos, strict=strict)
        if not language:
            _log.warning("give the `language` of the nearest words: en or zh")
        if senses is None or not language or not _is_among(HOWNET, language=language):
            return None

        def nearest(*rows: dict[str, Any]) -> list[Any]:
            found = (self._neighbours(row, K + 1, pos, language) for row in rows)
            best: dict[str | None, float] = {}
            for each in sorted(chain.from_iterable(found), key=lambda each: -each.similarity):
                best.setdefault(each.second.word, each.similarity)
            return [(other, best[other]) if score else other for other in best if other != word][:K]

        if not merge:
            return {sense: nearest(sense.record.row) for sense in senses}
        return nearest(self._row(word)) if strict and senses else nearest(*(sense.record.row for sense in senses))

    def initialize_babelnet_dict(self) -> None:
        """A program that only prepares for BabelNet still runs."""

    def get_all_synset_pos(self) -> list[str]:
        return ["a", "v", "n", "r"]

    def _needs_babelnet(self, *_: Any, **__: Any) -> NoReturn:
        raise UsageError(
            "this method needs BabelNet's graph, which sfcw does not have; "
            "for a synset's sememes, give its id to get_sememes_by_word"
        )

    get_synset = get_all_babel_synsets = get_all_synset_relations = _needs_babelnet
    get_synset_relation = get_related_synsets = get_sememes_by_word_in_BabelNet = _needs_babelnet  # noqa: N815

    def _senses(self, given: Word, language: Lang | None = None, *, strict: bool = True) -> list[Sense]:
        if not isinstance(word := id_of_synset(given) or given, str):
            return []
        if not language and (numbered := self._stock.numbered(word)):
            return [numbered]
        found = (self._stock.answered if self._predicts else self._stock.annotated)(word, language)
        for lang in () if strict else [language] if language else HOWNET:
            found += [sense for other, own in self._stock.by_word[lang].items() if word in other for sense in own]
        return list(dict.fromkeys(found))

    def _neighbours(self, row: dict[str, Any], top: int, pos: str | None, language: Lang | None) -> list[Comparison]:
        try:
            return self.lookup.neighbours(row, top, pos=_POS.get(pos or ""), lang=language)
        except RowError:
            return []

    def _row(self, word: Word) -> dict[str, Any]:
        numbered = isinstance(word, str) and self._stock.numbered(word)
        return numbered.record.row if numbered else {"word": word}

    def _sememes(self, word: str, language: Lang | None = None, *, strict: bool) -> list[Sememe]:
        def fits(sememe: Sememe) -> bool:
            names = [getattr(sememe, language)] if language else [sememe.en, sememe.zh, sememe.en_zh]
            return word in names if strict else any(word in name for name in names)

        return list(filter(fits, self._stock.sememes))


def _is_among(choices: Collection[str], **given: str | None) -> bool:
    ((name, value),) = given.items()
    if value and value not in choices:
        _log.warning("`%s` must be one of %s, not %r", name, ", ".join(choices), value)
    return not value or value in choices
