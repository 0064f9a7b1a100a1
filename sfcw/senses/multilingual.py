"""The senses of a word in any language that has a wordnet: its synsets, with their English annotations."""

from collections.abc import Sequence

from sfcw.fields import Query
from sfcw.lexicon import KnowledgeBases
from sfcw.senses.base import WordSense
from sfcw.senses.listing import of_synset, ranked
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri


class MultilingualSenses:
    def __init__(self, knowledge: KnowledgeBases, thesauri: Thesauri, options: Options, lang: str) -> None:
        self._knowledge, self._thesauri, self._options, self._lang = knowledge, thesauri, options, lang

    def rank(self, queries: Sequence[Query]) -> list[Sequence[WordSense]]:
        if self._options.backend == "none":
            return [() for _ in queries]
        wordnet, lexicon = self._thesauri.wordnet_in(self._lang), self._knowledge.lexicon("en")
        found: list[Sequence[WordSense]] = []
        for query in queries:
            readings = wordnet.readings(query.word, query.pos, query.definition or query.context)
            found.append(ranked(s for r in readings for s in of_synset(lexicon, r.synset, r.weight)))
        return found
