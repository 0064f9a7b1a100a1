"""The rows that are being scored, with all that the kinds of evidence share."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sfcw.fields import Case, Field, FieldKind
from sfcw.languages import word_key
from sfcw.lexicon import Lexicon
from sfcw.lexicon.splitting import Term, definition_terms, embedded_words
from sfcw.scorers.annotations import POS_NUMBERS, Annotations
from sfcw.scorers.arrays import Array, Ints, flattened, pick, top
from sfcw.scorers.base import ScorerContext
from sfcw.scorers.fusion.features import Features, amount, one_of
from sfcw.scorers.fusion.visible import AnnotationTotals, VisibleAnnotations
from sfcw.scorers.search import Description, Search, SenseComparison
from sfcw.scorers.search.comparison import OVERALL
from sfcw.thesauri import Thesaurus

FIELD_KINDS: tuple[FieldKind, ...] = ("synonym", "related", "character", "taxonomic")

CLOSEST = 8

_SEARCHED = 40
_LARGE = 3000
"""The cap on the size feature. Without it, the networks would trust a large lexicon's distant neighbours."""
_OTHER_POS_PENALTY = 0.08


class FusionData(NamedTuple):
    """The lexicons and indexes that fusion reads."""

    context: ScorerContext
    other: Lexicon | None
    """The other language's lexicon."""
    search: Search
    annotations: Annotations
    totals: AnnotationTotals

    @classmethod
    def of(cls, context: ScorerContext, other: Lexicon | None, totals: AnnotationTotals | None = None) -> "FusionData":
        totals = totals or AnnotationTotals(Annotations(context.lexicon, other))
        return cls(context, other, context.shared(Search), totals.annotations, totals)


class Batch:
    def __init__(self, data: FusionData, cases: Sequence[Case]) -> None:
        self.data, self.cases, self.size = data, cases, len(cases)
        search, gather = data.search, data.context.fields.gather
        self.fields: dict[FieldKind, list[Field]] = {kind: gather(cases, kind) for kind in FIELD_KINDS}
        self.descriptions = list(map(self._describe, cases, self.fields["synonym"], self.fields["taxonomic"]))
        self.pos: Ints = np.array([POS_NUMBERS[each.pos] for each in self.descriptions])
        self.comparison = SenseComparison(search, cases, self.descriptions, search.channels, self._vectors())
        self.visible = VisibleAnnotations(data.totals, self.pos, *self.comparison.hidden)
        self.nearest = self.comparison.nearest(_SEARCHED)

    def closeness(self, rows: Ints, senses: Ints, overall: Array) -> Array:
        """The overall similarity, a little less for a sense in another part of speech."""
        return np.asarray(overall - np.float32(_OTHER_POS_PENALTY) * self.differs_in_pos(rows, senses))

    def differs_in_pos(self, rows: Ints, senses: Ints) -> Array:
        ours, theirs, unknown = self.pos[rows], self.data.annotations.pos_of[senses], POS_NUMBERS[None]
        return np.asarray((ours != theirs) & (ours != unknown) & (theirs != unknown))

    @cached_property
    def closest(self) -> list[list[int]]:
        """Each row's `CLOSEST` nearest senses, nearest first."""
        overall = self.nearest.similarities[:, :, OVERALL]
        places = top(overall, CLOSEST)
        senses, is_near = pick(self.nearest.senses, places), pick(overall, places) > 0
        return [senses[row, is_near[row]].tolist() for row in range(self.size)]

    @cached_property
    def terms(self) -> list[Sequence[Term]]:
        """The annotated words of each row's definition."""
        lexicon = self.data.context.lexicon
        return [definition_terms(each.definition or "", each.pos, lexicon) for each in self.descriptions]

    @cached_property
    def parts(self) -> list[list[str]]:
        """The parts of each row's word, with its head last. A word that only has an ending is no compound."""
        lexicon = self.data.context.lexicon
        return [
            list(map(word_key, field.words))
            if len(field.words) > 1 or (field.words and (field.backend != "local" or " " in case.key))
            else embedded_words(case.key, lexicon)
            for case, field in zip(self.cases, self.fields["character"], strict=True)
        ]

    @cached_property
    def translations(self) -> list[Sequence[str]]:
        """The translations that a row or an LLM gave. `evidence.translations` looks up the dictionaries'."""
        asked = (field.words if (field := case.fields.get("translation")) else () for case in self.cases)
        return [case.query.translations or words for case, words in zip(self.cases, asked, strict=True)]

    def has_evidence(self) -> Array:
        """For each row, whether anything at all is known of it."""
        lexicon, other = self.data.context.lexicon, self.data.other or ()
        in_parts = np.array([sum(len(part) for part in own if part in lexicon) for own in self.parts])
        evidence: list[Array | list[bool]] = [
            self.comparison.recognised(self.nearest),
            list(map(bool, self.terms)),
            [any(field.members for field in own) for own in zip(*self.fields.values(), strict=True)],
            [any(word_key(word) in other for word in own) for own in self.translations],
            # Most strings of letters begin or end with some short word.
            2 * in_parts > [len(case.key) + 2 for case in self.cases],
        ]
        return np.asarray(np.array(evidence).any(axis=0))

    def overview(self) -> Features:
        """Features of each row as a whole, which every network reads."""
        data, descriptions, queries = self.data, self.descriptions, [case.query for case in self.cases]
        lexicon, thesaurus, vectors = data.context.lexicon, data.context.thesaurus, self.comparison.vectors
        columns = {
            **self._listings(),
            "defined by the user": [bool(query.definition) for query in queries],
            "definition's length": amount(np.array([len(each.definition or "") for each in descriptions])),
            "in a sentence": [bool(query.context and not query.definition) for query in queries],
            "given fields": [_is_given(field, thesaurus) for field in self.fields["synonym"]],
            "given translations": amount(np.array(list(map(len, self.translations)))),
            "lemmas": amount(np.array([len(each.words) for each in descriptions])),
            "letters": amount(np.array([len(query.word) for query in queries])),
            "several words": [" " in case.key for case in self.cases],
            "capital": [query.word[:1].isupper() for query in queries],
            "lexicon's size": np.full(self.size, amount(min(len(lexicon), _LARGE)) - 1),
            "sets": np.full(self.size, not data.annotations.grows_trees),
            **one_of("part of speech", list(POS_NUMBERS), self.pos),
            **{f"has {name}": own.any(axis=1) for name, own in vectors.items()},
        }
        if len(vectors) == 2:
            whole, meaning = vectors.values()
            columns["word agrees with meaning"] = (whole * meaning).sum(axis=1) / (whole * whole).sum(axis=1).clip(1)
        return Features.of_columns({name: np.asarray(column) for name, column in columns.items()})

    def _listings(self) -> dict[str, Array | list[bool]]:
        """What the lexicon, the thesaurus and the dictionaries list for each row's word."""
        context, known, describer = self.data.context, self.data.annotations, self.data.search.describer
        own = [case.visible(context.lexicon.senses_of(case.key)) for case in self.cases]
        senses, rows = flattened([found[:1] for found in own])
        firsts = np.full(self.size, known.empty)
        firsts[rows] = self.visible.annotation_of(rows, senses)
        dictionaries = {"Chinese": describer.definitions, "bilingual": describer.cedict} if context.thesaurus else {}

        def entries(source: Thesaurus | None) -> Array:
            return amount(np.array([len(source.concepts_of(case.key)) if source else 0 for case in self.cases]))

        return {
            "in the thesaurus": [bool(each.match) for each in self.descriptions],
            "surely in the thesaurus": [each.is_settled for each in self.descriptions],
            "concepts": entries(context.thesaurus),
            "other senses": amount(np.array(list(map(len, own)))),
            "own sememes": amount(known.sizes[firsts]) * 3,
            "own sememes are no tree's": ~known.is_tree[firsts] & (firsts != known.empty),
            **{f"senses in the {name} dictionary": entries(found) * 4 for name, found in dictionaries.items() if found},
        }

    def _describe(self, case: Case, synonyms: Field, hypernyms: Field) -> Description:
        description = self.data.search.describer.query(case.query)._replace(hypernyms=hypernyms.words)
        thesaurus = self.data.context.thesaurus
        if description.is_settled or not _is_given(synonyms, thesaurus):
            return description
        return description._replace(words=(*description.words, *synonyms.words[:2]))

    def _vectors(self) -> dict[str, Array]:
        if not (embeddings := self.data.search.embeddings):
            return {}
        vectors = {"embedding": embeddings.encode(list(map(embeddings.text, self.descriptions)))}
        if embeddings.vectors.reads_sentences:
            # A known spelling pulls a vector towards its old meaning, so what the user says is also read without it.
            said = (case.query.definition or case.query.context or "" for case in self.cases)
            texts = ["" if each.is_settled else text for each, text in zip(self.descriptions, said, strict=True)]
            vectors["meaning's embedding"] = embeddings.encode(texts)
        return vectors


def _is_given(field: Field, thesaurus: Thesaurus | None) -> bool:
    """Whether it has words from the row or from a provider."""
    return bool(field.words) and not (thesaurus and field.backend == thesaurus.name)
