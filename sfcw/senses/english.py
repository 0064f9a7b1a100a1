"""An English word's senses: the lexicon's, WordNet's and those of function words, weighed by frequency."""

import logging
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sfcw.errors import DataError
from sfcw.fields import Query
from sfcw.languages import Pos, word_key
from sfcw.lexicon import KnowledgeBases, Lexicon
from sfcw.senses.base import Citation, WordSense
from sfcw.senses.function_words import function_sense
from sfcw.senses.listing import annotated, of_synset, ranked
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri, WordNet
from sfcw.thesauri.inflection import regular_bases

if TYPE_CHECKING:
    from sfcw.senses.context import ContextModel

_STEP = 0.5
"""Where there are only ranks and no counts, each sense has this much of the weight of the one before."""
_GRAMMAR = 10
"""How many times as common a function word is as all that is spelt like it."""
_log = logging.getLogger(__name__)


class EnglishSenses:
    def __init__(self, knowledge: KnowledgeBases, thesauri: Thesauri, options: Options) -> None:
        self._knowledge, self._thesauri, self._options = knowledge, thesauri, options
        self._lexicon: Lexicon | None = None
        self.by_frequency = lru_cache(1 << 14)(self._find)

    def rank(self, queries: Sequence[Query]) -> list[Sequence[WordSense]]:
        lexicon = self._knowledge.lexicon("en")
        if lexicon is not self._lexicon:
            self._lexicon = lexicon
            self.by_frequency.cache_clear()
        found: list[Sequence[WordSense]] = []
        cited = {}
        for query in queries:
            senses = self.by_frequency(lexicon, query.word, query.pos, bool(query.context))
            if query.context and senses:
                cited[len(found)] = Citation(query.word, query.context, senses)
            found.append(senses)
        for place, weighed in zip(cited, self.context.weigh(list(cited.values())) if cited else (), strict=True):
            found[place] = weighed
        return found

    @cached_property
    def context(self) -> "ContextModel":
        from sfcw.senses.context import ContextModel
        from sfcw.senses.topics import Topics
        from sfcw.vectors import DEFAULT_MODEL, open_vectors

        # The topics are in the default model's space, and nobody who chose other vectors wants that downloaded.
        if self._wordnet and self._options.vectors in (None, DEFAULT_MODEL):
            try:
                vectors = open_vectors(DEFAULT_MODEL, offline=self._options.offline)
                return ContextModel(self._wordnet, Topics(self._wordnet, vectors))
            except DataError as error:
                _log.warning("Reading sentences without embeddings: %s", error)
        return ContextModel(self._wordnet, None)

    def _find(self, lexicon: Lexicon, word: str, pos: Pos | None, in_text: bool) -> tuple[WordSense, ...]:
        own = lexicon.look_up(word, pos)
        senses = _in_order(lexicon, own)
        if not _stand_alone(senses, in_text) and (own or self._thesauri.backend_of("en") == "wordnet"):
            senses = self._with_wordnet(lexicon, senses, word, pos, in_text)
        if not senses and not self._wordnet:
            senses = _by_rule(lexicon, word, pos)
        grammar = function_sense(word_key(word))
        if grammar and pos in (None, grammar.pos) and not any(_is_grammar(lexicon, number, word) for number in own):
            weight = sum(sense.chance for sense in senses) or 1
            weight *= 1 / _GRAMMAR if self._is_name(lexicon, own, word) else _GRAMMAR
            senses.append(replace(grammar, chance=weight))
        return ranked(senses)

    def _with_wordnet(
        self, lexicon: Lexicon, own: list[WordSense], word: str, pos: Pos | None, in_text: bool
    ) -> list[WordSense]:
        if not self._wordnet or not (readings := self._wordnet.readings(word, pos, in_text=in_text)):
            return own
        key = word_key(word)
        senses: list[WordSense] = []
        for lemma, listed in {**{reading.lemma: None for reading in readings}, key: own}.items():
            mine = [reading for reading in readings if reading.lemma == lemma]
            shown = None if lemma == key else lemma
            if listed is None:
                numbers = {n: None for reading in mine for n in lexicon.senses_of(lemma, reading.synset.pos)}
                listed = _in_order(lexicon, list(numbers), shown)
            if _stand_alone(listed, in_text):
                senses += [replace(sense, chance=sense.chance * mine[0].weight) for sense in listed]
                continue
            synsets = [sense for r in mine for sense in of_synset(lexicon, r.synset, r.weight, shown)]
            senses += _merged(synsets, listed, lexicon.replaced.get(lemma, {}), (mine if shown else readings)[0].weight)
        return senses

    def _is_name(self, lexicon: Lexicon, own: list[int], word: str) -> bool:
        """`WHO` and `May` are names, but `He` and `I` are pronouns."""
        if word.islower() or len(word) < (2 if word.isupper() else 3):
            return False
        listed = self._wordnet.words(self._wordnet.concepts_of(word_key(word))) if self._wordnet else []
        return word in listed or any(word in lexicon.senses[number].words for number in own)

    @cached_property
    def _wordnet(self) -> WordNet | None:
        if self._options.backend == "none":
            return None
        try:
            return self._thesauri.wordnet
        except DataError as error:
            if self._options.backend == "wordnet":
                raise
            _log.debug("Ranking senses without WordNet: %s", error)
            return None


def _in_order(lexicon: Lexicon, numbers: Sequence[int], lemma: str | None = None) -> list[WordSense]:
    return [annotated(lexicon, number, _STEP**place, lemma) for place, number in enumerate(numbers)]


def _stand_alone(senses: Sequence[WordSense], in_text: bool) -> bool:
    """Senses without ids cannot be matched with WordNet's. But a sentence may use another than those a user added."""
    are_additions = all(sense.origin == "checked" for sense in senses)
    return bool(senses) and not any(sense.synset for sense in senses) and not (in_text and are_additions)


def _merged(
    synsets: list[WordSense], listed: list[WordSense], replaced: Mapping[str, str], top: float
) -> list[WordSense]:
    """WordNet's senses, and the lexicon's others. `replaced` has the user's tree for each sense that they corrected."""
    ids = {sense.synset for sense in synsets}
    others = [sense for sense in listed if sense.synset not in ids]
    merged = []
    for sense in synsets:
        kdml = replaced.get(sense.synset or "") or replaced.get(sense.kdml or "")
        if kdml and kdml != sense.kdml:
            merged += [replace(other, chance=sense.chance) for other in others if other.kdml == kdml][:1]
            others = [other for other in others if other.kdml != kdml]
        else:
            merged.append(sense)
    least = min((sense.chance for sense in merged if sense.chance), default=top)
    # What WordNet lacks leads if the lexicon puts it first, and otherwise follows the commonest sense.
    first = top / _STEP if others[:1] == listed[:1] else top * _STEP
    for place, sense in enumerate(others):
        merged.append(replace(sense, chance=(least * _STEP if sense.origin == "predicted" else first) * _STEP**place))
    return merged


def _by_rule(lexicon: Lexicon, word: str, pos: Pos | None) -> list[WordSense]:
    """The senses of the annotated word that this one is a regular form of."""
    for base, own_pos in regular_bases(word_key(word)):
        senses = _in_order(lexicon, lexicon.senses_of(base, own_pos), base) if pos in (None, own_pos) else []
        # Only what is chiefly an adjective has a comparative.
        if senses and (own_pos != "a" or pos or lexicon.senses[lexicon.senses_of(base)[0]].pos == "a"):
            return senses
    return []


def _is_grammar(lexicon: Lexicon, number: int, word: str) -> bool:
    """Whether the lexicon annotates the function word itself, which no synset is."""
    sense = lexicon.senses[number]
    return not sense.synset and (word in sense.words or word.lower() in sense.words)
