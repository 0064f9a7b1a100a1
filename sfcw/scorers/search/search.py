"""The indexes by which a lexicon is searched. Each layer has its own, so a new sense rebuilds only a small one."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

import numpy as np

from sfcw.languages import HOWNET
from sfcw.lexicon import Lexicon
from sfcw.resources import Resource, Resources, catalogue
from sfcw.resources.progress import progress
from sfcw.scorers.arrays import Array, Ragged
from sfcw.scorers.base import ScorerContext
from sfcw.scorers.search.channels import CHANNELS, OF_MEANING, THESAURUS_CHANNEL, VECTOR_WEIGHTS, Channel
from sfcw.scorers.search.description import Describer, Description, as_written
from sfcw.scorers.search.embeddings import Embeddings
from sfcw.scorers.search.tokens import TokenIndex, as_tokens, compile_tokens
from sfcw.storage.index import Index, IndexWriter
from sfcw.vectors import DEFAULT_MODEL


class Search:
    def __init__(self, context: ScorerContext) -> None:
        self.resources = Resources(context.thesauri.resources)
        self.lexicon, self.describer = context.lexicon, Describer(context, self.resources)
        self.layers = self.lexicon.layers
        self.starts = np.cumsum([0, *map(len, self.layers)])
        """Where each layer's senses begin, and where the last one's end."""
        self.is_usable = np.ones(len(self.lexicon), bool)
        self.is_usable[self.lexicon.wordless] = False
        self.channels = [c for c in CHANNELS[self.lexicon.lang] if context.thesaurus or not c.needs_thesaurus]
        self.vector_weights, self.of_meaning = VECTOR_WEIGHTS[self.lexicon.lang], OF_MEANING[self.lexicon.lang]
        self.embeddings = self._open_embeddings(context.options.vectors, offline=context.options.offline)

    @property
    def warnings(self) -> list[str]:
        return sorted(self.resources.warnings)

    def tokens(self, descriptions: Sequence[Description], channel: Channel) -> Array:
        # Text is split into the base's words alone, so that its index need not change with the other layers.
        base = self.layers[0]
        return as_tokens([channel.tokens(each, base) if each.words else () for each in descriptions], channel.width)

    def open(self) -> None:
        """Builds now any index that is missing."""
        _ = self.indexes

    @cached_property
    def indexes(self) -> dict[str, list[TokenIndex]]:
        """For each channel, the index of each layer."""
        return {name: list(map(TokenIndex, own)) for name, own in self._opened.items()}

    @cached_property
    def senses_of_concepts(self) -> Ragged:
        """For each of the thesaurus's concepts, the annotated senses that belong to it."""
        assert self.describer.thesaurus is not None
        concepts = Ragged.joined([Ragged.read(index, "concepts") for index in self._opened[THESAURUS_CHANNEL]])
        return Ragged.grouped(concepts.items, concepts.owners, len(self.describer.thesaurus))

    def channel_index(
        self, layer: Lexicon, channel: Channel, resource: Resource, build: Callable[[IndexWriter], None]
    ) -> Index:
        """An index of something computed from a channel's tokens, rebuilt when they change."""
        describer, base = self.describer, self.layers[0]
        used = [describer.wordnet, describer.definitions]
        used += [describer.thesaurus, describer.cedict] if channel.needs_thesaurus else []
        identity = (channel.name, base.identity, [source.name for source in used if source])
        version = (base.version, [source.version for source in used if source])
        return layer.derived_index(resource, identity, version, build)

    def open_channels(self, channels: Sequence[Channel]) -> dict[str, list[Index]]:
        """For each channel, the index of each layer, which is built now if it is missing."""
        describe, indexes = cache(self._describe), dict[str, list[Index]]()
        for channel in channels:
            own = indexes[channel.name] = []
            for layer in self.layers:
                descriptions = partial(describe, layer, is_spelling=channel.is_spelling)
                own.append(self._open(layer, channel, descriptions, own[0] if own else None))
        return indexes

    @cached_property
    def _opened(self) -> dict[str, list[Index]]:
        return self.open_channels(self.channels)

    def _open(
        self, layer: Lexicon, channel: Channel, descriptions: Callable[[], list[Description]], base: Index | None
    ) -> Index:
        def build(writer: IndexWriter) -> None:
            compile_tokens(self.tokens(descriptions(), channel), TokenIndex(base) if base else None, writer)
            if channel.needs_thesaurus:
                concepts = Ragged.of(each.match.concepts if each.match else () for each in descriptions())
                concepts.write(writer, "concepts")

        return self.channel_index(layer, channel, catalogue.TOKENS, build)

    def _describe(self, layer: Lexicon, *, is_spelling: bool) -> list[Description]:
        describe = as_written if is_spelling else self.describer.sense
        return list(map(describe, progress(layer.senses, "Describing senses", len(layer))))

    def _open_embeddings(self, chosen: str | None, *, offline: bool) -> Embeddings | None:
        default = DEFAULT_MODEL if HOWNET[self.lexicon.lang].has_default_model else "none"
        if (name := chosen or default) == "none":
            return None
        open_it = partial(Embeddings, self.lexicon, name, offline=offline)
        return open_it() if chosen else self.resources.optional(catalogue.MODEL, open_it)
