"""The other language's annotations of the row's translations: given ones, the wordnets', and CC-CEDICT's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from sfcw.fields.splitting import definition_terms
from sfcw.languages import content_stems, word_key
from sfcw.lexicon import Lexicon
from sfcw.scorers.fusion.batch import Batch, FusionData
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote
from sfcw.scorers.search import Description
from sfcw.scorers.search.description import if_downloaded
from sfcw.thesauri.dictionaries import Cedict
from sfcw.thesauri.multilingual import OtherWordnet

Words = list[Sequence[int]]
"""The senses of each of a row's words."""

_WORDS, _LEMMAS, _ENTRIES_A_LEMMA, _SENSES = 8, 4, 24, 8


class TranslationEvidence(EvidenceGroup):
    names_places = True

    def __init__(self, data: FusionData) -> None:
        super().__init__(data)
        self._entries = lru_cache(1 << 13)(self._find_entries)
        self._in_english = lru_cache(1 << 13)(self._find_in_english)

    def votes(self, batch: Batch) -> Iterator[Vote]:
        if not (other := self.other):
            return
        given = [_annotated(other, words) for words in batch.translations]
        sources = {"translations": given}
        sources |= self._of_chinese(batch) if self.lexicon.lang == "zh" else self._of_english(batch, other)
        for source, words in sources.items():
            for vote in (
                Vote.of_words(source, words, decay=0.85),
                Vote.of_each_word(f"each of {source}", words, in_all=True),
            ):
                yield (vote := vote._replace(senses=vote.senses + len(self.lexicon), of_meaning="genus" in source))
            if self.lexicon.lang == "en":
                yield _trees_within(batch, vote._replace(source=source))
        if self.lexicon.lang == "zh":
            senses_of = self.lexicon.senses_of
            yield _trees_within(batch, Vote.of_words("own word", [[senses_of(case.key)] for case in batch.cases]))
            genus = [list(map(senses_of, keys)) for keys in _heads(batch)]
            yield _trees_within(batch, Vote.of_words("the genus", genus))._replace(of_meaning=True)

    def _of_english(self, batch: Batch, other: Lexicon) -> dict[str, list[Words]]:
        if not self.context.thesaurus:
            return {}
        sources = {"dictionary's translations": [self._from_dictionary(each, other) for each in batch.descriptions]}
        if (wordnet := self._wordnet) and self.context.thesaurus.name == self.context.thesauri.wordnet.name:
            own = [each.match.concepts if each.match else () for each in batch.descriptions]
            near = [wordnet.linked(found, "hypernym", "similar", "derived", "pertainym")[:_LEMMAS] for found in own]
            sources["wordnet's translations"] = [_annotated(other, wordnet.words(found)) for found in own]
            sources["neighbours' translations"] = [_annotated(other, wordnet.words(found)) for found in near]
        return sources

    def _from_dictionary(self, description: Description, other: Lexicon) -> Words:
        """The Chinese words that translate most of the lemmas, and whose glosses share most with the definition."""
        scores: dict[str, float] = defaultdict(float)
        stems = frozenset(content_stems(description.definition or ""))
        for lemma in description.words[:_LEMMAS]:
            for key, gloss, is_verb, weight in self._entries(word_key(lemma), other):
                fits = description.pos is None or is_verb == (description.pos == "v")
                scores[key] += (weight + 0.5 * len(gloss & stems)) * (1 if fits else 0.3)
        return [other.senses_of(key) for key in sorted(scores, key=scores.__getitem__, reverse=True)[:_WORDS]]

    def _find_entries(self, english: str, other: Lexicon) -> list[tuple[str, frozenset[str], bool, float]]:
        """Annotated words with this equivalent: their glosses' stems, whether as a verb, and how exclusively."""
        if not (cedict := self._cedict):
            return []
        entries = []
        for concept in map(cedict.concept, cedict.translated_as(english)[:_ENTRIES_A_LEMMA]):
            if (key := concept.words[0]) in other:
                weight = 0.5 + 0.5 / max(len(cedict.concepts_of(key)), 1)
                entries.append((key, frozenset(content_stems(concept.gloss or "")), concept.pos == "v", weight))
        return entries

    def _of_chinese(self, batch: Batch) -> dict[str, list[Words]]:
        sources = {}
        heads = [[self._in_english(key) for key in keys] for keys in _heads(batch)]
        parts = [[self._in_english(word_key(w)) for w in field.words[-1:]] for field in batch.fields["character"]]
        own = [[self._in_english(case.key)] if self.context.thesaurus else [] for case in batch.cases]
        for name, words in {"word": own, "genus": heads, "head": parts}.items():
            sources[f"the {name}'s synsets"] = [[senses for found in row for senses in found[0]] for row in words]
            sources[f"the {name}'s glosses"] = [[senses for found in row for senses in found[1]] for row in words]
        return sources

    def _find_in_english(self, key: str) -> tuple[Words, Words]:
        """The English senses of a Chinese word's synsets, and of each of its senses in the dictionary."""
        other, wordnet, cedict = self.other, self._wordnet, self._cedict
        assert other
        by_synset: Words = []
        by_gloss: Words = []
        if wordnet:
            for number in wordnet.concepts_of(key)[:_SENSES]:
                ids = (
                    wordnet.concept(found).id or ""
                    for found in (number, *wordnet.linked([number], "hypernym", "similar")[:2])
                )
                by_synset.append(next(filter(None, map(other.by_id.get, ids)), ()))
        if cedict:
            for number in cedict.concepts_of(key)[:_SENSES]:
                english, pos = cedict.english(number), cedict.concept(number).pos
                keys = [each for each in english if each in other] or [
                    term.key for each in english for term in definition_terms(each, pos, other) if term.is_genus
                ]
                by_gloss.append([sense for each in keys[:_LEMMAS] for sense in other.senses_of(each, pos)[:6]])
        return list(filter(None, by_synset)), list(filter(None, by_gloss))

    @cached_property
    def _wordnet(self) -> OtherWordnet | None:
        return if_downloaded("the Chinese wordnets", lambda: self.context.thesauri.wordnet_in("zh"))

    @cached_property
    def _cedict(self) -> Cedict | None:
        return if_downloaded("CC-CEDICT", lambda: self.context.thesauri.cedict)


def _trees_within(batch: Batch, sets: Vote) -> Vote:
    """A Chinese word's set merges its senses, and an English tree that fits inside it may be one of them."""
    senses, rows, filled = batch.visible.trees_within(sets.rows, sets.senses)
    return Vote(f"trees within {sets.source}", rows, senses, rows, filled)


def _heads(batch: Batch) -> list[list[str]]:
    """The words that may say what kind of thing a Chinese definition defines: a verb's often comes first."""
    return [
        list(dict.fromkeys(t.key for t in (*(t for t in terms if t.is_genus), *terms[-1:], *terms[: each.pos == "v"])))
        for terms, each in zip(batch.terms, batch.descriptions, strict=True)
    ]


def _annotated(lexicon: Lexicon, words: Sequence[str]) -> Words:
    return list(islice(filter(None, map(lexicon.senses_of, dict.fromkeys(map(word_key, words)))), _WORDS))
