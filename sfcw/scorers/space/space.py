"""Compares queries with every annotated sense."""

import logging
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from sfcw.backends.cilin import CilinBackend
from sfcw.backends.wordnet import WordNetBackend
from sfcw.errors import DataError
from sfcw.fields import Case, Query
from sfcw.languages import HAN, Lang, content_stems
from sfcw.lexicon import Lexicon, Sense
from sfcw.scorers.space.arrays import Array, Ints
from sfcw.scorers.space.description import TOKENS, Channel, Description, cilin_codes, wordnet_codes
from sfcw.scorers.space.embeddings import Embeddings
from sfcw.scorers.space.tokens import Match, TokenIndex, compile_tokens
from sfcw.settings.options import Options
from sfcw.storage.index import IndexWriter
from sfcw.storage.progress import progress
from sfcw.thesauri import Thesauri, WordNet
from sfcw.vectors import DEFAULT_MODEL, open_vectors
from sfcw.vectors.base import Floats

HIDDEN = -9.0
"""The similarity of a sense that must not be used."""

_MIX: dict[Lang, dict[str, float]] = {
    "en": {"vectors": 0.5, "lemmas": 0.18, "text": 0.21, "codes": 0.19, "classes": 0.08},
    "zh": {"vectors": 0.325, "text": 0.325, "codes": 0.35, "classes": 0.1},
}
_log = logging.getLogger(__name__)


class Likeness(NamedTuple):
    """One query's similarity to every sense."""

    mixed: Array
    """The weighted mean of the cosines that this query has."""
    vector: Floats | None
    cosines: Array | None
    lemma_cosines: Array | None
    matches: dict[Channel, Match]


class Space:
    def __init__(
        self, lexicon: Lexicon, options: Options, thesauri: Thesauri, thesaurus: WordNetBackend | CilinBackend | None
    ) -> None:
        self._lexicon, self._options, self._thesauri, self._thesaurus = lexicon, options, thesauri, thesaurus
        self._indexes: dict[Channel, TokenIndex] = {}
        self.notice: str | None = None
        self.embeddings = self._open_embeddings()

    def describe(self, query: Query) -> Description:
        """The query with what the thesaurus knows of it."""
        plain = Description((query.word,), query.definition, query.pos)
        if isinstance(self._thesaurus, CilinBackend):
            return plain._replace(codes=cilin_codes(query.word, self._thesaurus.cilin))
        if self._thesaurus and (match := self._thesaurus.match(query)):
            synset = match.synset
            words = tuple(dict.fromkeys((query.word, *synset.lemmas))) if match.certain else plain.words
            codes = wordnet_codes(synset, self._thesaurus.wordnet)
            return Description(words, query.definition or synset.gloss, synset.pos, (), codes)
        return plain

    def embed(self, descriptions: Sequence[Description]) -> Floats | None:
        return self.embeddings.of(descriptions) if self.embeddings else None

    def compare(
        self,
        cases: Sequence[Case],
        descriptions: Sequence[Description],
        vectors: Floats | None,
        channels: Sequence[Channel],
    ) -> Iterator[Likeness]:
        """`vectors` is what `embed` gave for these descriptions."""
        embedded: Iterator[tuple[Floats | None, Floats | None]] = repeat((None, None))
        if self.embeddings and vectors is not None:
            pairs = zip(vectors, self.embeddings.cosines(vectors), strict=True)
            embedded = (pair if pair[0].any() else (None, None) for pair in pairs)
        by_lemmas = self._lemma_cosines([description for description in descriptions if _is_entry(description)])
        for case, description, (vector, cosines) in zip(cases, descriptions, embedded, strict=False):
            if self.notice:
                case.warn(self.notice)
            # A word that the vectors lack is compared by its text.
            asked = channels or ([] if cosines is not None else ["text"])
            matches = {channel: match for channel in asked if (match := self._match(channel, description))}
            lemmas = next(by_lemmas, None) if _is_entry(description) else None
            by_tokens: dict[str, Array | None] = {channel: match.cosines for channel, match in matches.items()}
            mixed = self._mix({"vectors": cosines, "lemmas": lemmas, **by_tokens})
            mixed[self._wordless] = mixed[list(case.hidden)] = HIDDEN
            yield Likeness(mixed, vector, cosines, lemmas, matches)

    def recognises(self, case: Case, likeness: Likeness) -> bool:
        """Whether there is any ground for the similarities. Nonsense is near something, too."""
        if likeness.mixed.max() <= 0:
            return False
        if likeness.matches.keys() & {"text", "codes"}:
            return True
        if self.embeddings is None or likeness.vector is None:
            return False
        definition = case.query.definition or ""
        has_meaning = bool(HAN.search(definition) or content_stems(definition))
        return has_meaning or self.embeddings.vectors.recognises(case.query.word)

    def tokens(self, channel: Channel) -> TokenIndex:
        if channel not in self._indexes:
            thesaurus = self._thesaurus if channel == "codes" else None
            source = self._thesauri.cilin_source if isinstance(thesaurus, CilinBackend) else None
            identity = (channel, type(thesaurus).__name__, source and source.identity)
            version = (source and source.version, channel == "classes" and self._wordnet is not None)

            def build(writer: IndexWriter) -> None:
                senses = progress(self._lexicon.senses, f"Indexing {channel}", len(self._lexicon))
                compile_tokens((self._sense_tokens(sense, channel) for sense in senses), len(self._lexicon), writer)

            self._indexes[channel] = TokenIndex(
                self._lexicon.derived_index(f"the {channel} tokens", identity, version, build)
            )
        return self._indexes[channel]

    def _lemma_cosines(self, entries: Sequence[Description]) -> Iterator[Floats]:
        """HowNet annotates words, so a synset's lemmas are worth an embedding apart from its gloss."""
        if entries and self._lemmas:
            yield from self._lemmas.cosines(self._lemmas.of(entries))

    @cached_property
    def _lemmas(self) -> Embeddings | None:
        if self.embeddings and self.embeddings.vectors.reads_sentences and self._lexicon.lang == "en":
            return Embeddings(self._lexicon, self.embeddings.vectors, definitions=False)
        return None

    def _match(self, channel: Channel, description: Description) -> Match | None:
        tokens = TOKENS[channel](description, self._lexicon)
        return self.tokens(channel).match(tokens) if tokens else None

    def _mix(self, cosines: dict[str, Array | None]) -> Array:
        weights = _MIX[self._lexicon.lang]
        present = [(weights[name], found) for name, found in cosines.items() if name in weights and found is not None]
        total = sum(weight for weight, _ in present)
        shares = (found * np.float32(weight / total) for weight, found in present)
        mixed = next(shares) if present else np.zeros(len(self._lexicon), np.float32)
        for share in shares:
            mixed += share
        return mixed

    def _sense_tokens(self, sense: Sense, channel: Channel) -> Sequence[str]:
        if not sense.words:
            return ()
        description = Description(sense.words, sense.definition, sense.pos)
        if channel == "codes":
            query = Query(word=sense.words[0], definition=sense.definition, pos=sense.pos, synset=sense.synset)
            description = self.describe(query)
        elif channel == "classes" and sense.synset and self._wordnet and (synset := self._wordnet.get(sense.synset)):
            description = description._replace(hypernyms=self._wordnet.hypernym_words(synset))
        return TOKENS[channel](description, self._lexicon)

    @cached_property
    def _wordnet(self) -> WordNet | None:
        """For what annotated synsets are kinds of. That is the knowledge base's, so it needs no backend."""
        try:
            return self._thesauri.wordnet if self._lexicon.by_id else None
        except DataError:
            return None

    @cached_property
    def _wordless(self) -> Ints:
        """Senses that are only for look-up by id."""
        return np.array(self._lexicon.wordless, np.intp)

    def _open_embeddings(self) -> Embeddings | None:
        name = self._options.vectors or (DEFAULT_MODEL if self._lexicon.lang == "en" else "none")
        if name == "none":
            return None
        try:
            return Embeddings(self._lexicon, open_vectors(name, offline=self._options.offline))
        except DataError as error:
            if self._options.vectors:
                raise
            self.notice = "predicted without embeddings, whose model is not downloaded"
            _log.warning("Going on without embeddings: %s", error)
            return None


def _is_entry(description: Description) -> bool:
    """Whether the thesaurus has it."""
    return bool(description.codes)
