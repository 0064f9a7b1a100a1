"""The other language's annotations of the row's translations: given ones, the wordnets', and CC-CEDICT's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from sfcw.languages import content_stems, word_key
from sfcw.lexicon import Lexicon
from sfcw.lexicon.splitting import definition_terms
from sfcw.resources import catalogue
from sfcw.scorers.fusion.batch import Batch, FusionData
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote
from sfcw.scorers.search import Description
from sfcw.thesauri.dictionaries import Cedict
from sfcw.thesauri.multilingual import OtherWordnet

Words = list[Sequence[int]]
"""The senses of each of a row's words."""

_WORDS, _LEMMAS, _ENTRIES_A_LEMMA, _SENSES = 8, 4, 24, 8


class _TranslationEvidence(EvidenceGroup):
    names_places = True

    def _votes_of(self, source: str, words: list[Words], *, of_meaning: bool = False) -> list[Vote]:
        """One vote for all of a row's words, and one for each. The other lexicon's senses follow this one's."""
        votes = Vote.of_words(source, words, decay=0.85), Vote.of_each_word(f"each of {source}", words, in_all=True)
        return [vote._replace(senses=vote.senses + len(self.lexicon), of_meaning=of_meaning) for vote in votes]

    @cached_property
    def _wordnet(self) -> OtherWordnet | None:
        thesauri = self.context.thesauri
        return self.search.resources.optional(thesauri.resource_of("zh"), lambda: thesauri.wordnet_in("zh"))

    @cached_property
    def _cedict(self) -> Cedict | None:
        return self.search.resources.optional(catalogue.CEDICT, lambda: self.context.thesauri.cedict)


class _FromEnglish(_TranslationEvidence):
    def __init__(self, data: FusionData) -> None:
        super().__init__(data)
        self._entries = lru_cache(1 << 13)(self._find_entries)

    def prepare(self) -> None:
        if self.other and self.context.thesaurus:
            _ = self._cedict, self._wordnet

    def votes(self, batch: Batch) -> Iterator[Vote]:
        if not self.other:
            return
        for source, words in self._sources(batch, self.other):
            for_all, for_each = self._votes_of(source, words)
            yield from (for_all, for_each, _trees_within(batch, for_each._replace(source=source)))

    def _sources(self, batch: Batch, other: Lexicon) -> Iterator[tuple[str, list[Words]]]:
        yield "translations", [_annotated(other, words) for words in batch.translations]
        if not self.context.thesaurus:
            return
        yield "dictionary's translations", [self._from_dictionary(each, other) for each in batch.descriptions]
        if (wordnet := self._wordnet) and self.context.thesaurus.name == self.context.thesauri.wordnet.name:
            own = [each.match.concepts if each.match else () for each in batch.descriptions]
            near = [wordnet.linked(found, "hypernym", "similar", "derived", "pertainym")[:_LEMMAS] for found in own]
            yield "wordnet's translations", [_annotated(other, wordnet.words(found)) for found in own]
            yield "neighbours' translations", [_annotated(other, wordnet.words(found)) for found in near]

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


class _FromChinese(_TranslationEvidence):
    def __init__(self, data: FusionData) -> None:
        super().__init__(data)
        self._in_english = lru_cache(1 << 13)(self._find_in_english)

    def prepare(self) -> None:
        if self.other:
            _ = self._cedict, self._wordnet

    def votes(self, batch: Batch) -> Iterator[Vote]:
        if not self.other:
            return
        yield from self._votes_of("translations", [_annotated(self.other, words) for words in batch.translations])
        own = [[case.key] if self.context.thesaurus else [] for case in batch.cases]
        genus, heads = _genus_words(batch), [[*map(word_key, f.words[-1:])] for f in batch.fields["character"]]
        for name, keys in (("word", own), ("genus", genus), ("head", heads)):
            found = [list(map(self._in_english, row)) for row in keys]
            for place, route in enumerate(("synsets", "glosses")):
                words = [[senses for each in row for senses in each[place]] for row in found]
                yield from self._votes_of(f"the {name}'s {route}", words, of_meaning=name == "genus")
        senses_of = self.lexicon.senses_of
        yield _trees_within(batch, Vote.of_words("own word", [[senses_of(case.key)] for case in batch.cases]))
        sets = Vote.of_words("the genus", [list(map(senses_of, keys)) for keys in genus])
        yield _trees_within(batch, sets)._replace(of_meaning=True)

    def _find_in_english(self, key: str) -> tuple[Words, Words]:
        """The English senses of a Chinese word's synsets, and of each of its senses in the dictionary."""
        other, wordnet, cedict = self.other, self._wordnet, self._cedict
        assert other
        by_synset: Words = []
        by_gloss: Words = []
        if wordnet:
            for number in wordnet.concepts_of(key)[:_SENSES]:
                near = (number, *wordnet.linked([number], "hypernym", "similar")[:2])
                ids = (wordnet.concept(found).id or "" for found in near)
                by_synset.append(next(filter(None, map(other.by_id.get, ids)), ()))
        if cedict:
            for number in cedict.concepts_of(key)[:_SENSES]:
                english, pos = cedict.english(number), cedict.concept(number).pos
                keys = [each for each in english if each in other] or [
                    term.key for each in english for term in definition_terms(each, pos, other) if term.is_genus
                ]
                by_gloss.append([sense for each in keys[:_LEMMAS] for sense in other.senses_of(each, pos)[:6]])
        return list(filter(None, by_synset)), list(filter(None, by_gloss))


def translation_evidence(data: FusionData) -> EvidenceGroup:
    return {"en": _FromEnglish, "zh": _FromChinese}[data.context.lexicon.lang](data)


def _trees_within(batch: Batch, sets: Vote) -> Vote:
    """A Chinese word's set merges its senses, and an English tree that fits inside it may be one of them."""
    senses, rows, filled = batch.visible.trees_within(sets.rows, sets.senses)
    return Vote(f"trees within {sets.source}", rows, senses, rows, filled)


def _genus_words(batch: Batch) -> list[list[str]]:
    """The words that may say what kind of thing a Chinese definition defines: a verb's often comes first."""
    return [
        list(dict.fromkeys(t.key for t in (*(t for t in terms if t.is_genus), *terms[-1:], *terms[: each.pos == "v"])))
        for terms, each in zip(batch.terms, batch.descriptions, strict=True)
    ]


def _annotated(lexicon: Lexicon, words: Sequence[str]) -> Words:
    return list(islice(filter(None, map(lexicon.senses_of, dict.fromkeys(map(word_key, words)))), _WORDS))
