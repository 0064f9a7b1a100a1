"""Opens the knowledge bases that the options name, as one lexicon for each language."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from sfcw.errors import DataError, InputError
from sfcw.languages import Lang
from sfcw.lexicon.compiler import compile_lexicon
from sfcw.lexicon.lexicon import Lexicon
from sfcw.lexicon.openhownet import dictionary_file, read_openhownet
from sfcw.lexicon.sense import Entry
from sfcw.settings.options import Options
from sfcw.storage.index import IndexWriter
from sfcw.storage.sources import Source
from sfcw.thesauri import Thesauri

NAMES = ("babelsememe", "babelsememe-sets", "hownet", "openhownet", "starter")
DEFAULTS: dict[Lang, tuple[str, ...]] = {"en": ("babelsememe",), "zh": ("hownet", "babelsememe")}

_STARTER = Source("starter", Path(__file__).with_name("data") / "starter.tsv")
_log = logging.getLogger(__name__)


class KnowledgeBases:
    def __init__(self, options: Options, thesauri: Thesauri) -> None:
        self._options, self._thesauri = options, thesauri
        self._lexicons: dict[Lang, Lexicon] = {}
        self._sources = [_source(name) for name in dict.fromkeys(options.kb)]

    def sources(self, lang: Lang) -> list[Source]:
        return self._sources or [_source(name) for name in DEFAULTS[lang]]

    def lexicon(self, lang: Lang) -> Lexicon:
        if lang not in self._lexicons:
            self._lexicons[lang] = self._open_or_fall_back(lang)
        return self._lexicons[lang]

    def _open_or_fall_back(self, lang: Lang) -> Lexicon:
        try:
            return self._open(self.sources(lang), lang)
        except DataError as error:
            if self._sources or not self._options.starter_fallback:
                raise
            _log.warning("Using the small starter lexicon: %s", error)
            return self._open([_STARTER], lang)

    def _open(self, sources: Sequence[Source], lang: Lang) -> Lexicon:
        def build(writer: IndexWriter) -> None:
            compile_lexicon(map(self._entries, sources), lang, writer)

        def fetch() -> None:
            for source in sources:
                source.file(offline=self._options.offline)

        identity = [source.identity for source in (*sources, self._thesauri.wordnet_source)]
        version = [source.version for source in (*sources, self._thesauri.wordnet_source)]
        return Lexicon([source.name for source in sources], lang, identity, version, build, fetch)

    def _entries(self, source: Source) -> Iterator[Entry]:
        if source.name == "openhownet" and "openhownet" in self._options.kb:
            entries = read_openhownet(self._thesauri)
        else:
            from sfcw.lexicon.readers import read_entries

            entries = read_entries(source.file(offline=self._options.offline), self._thesauri)
        if (first := next(entries, None)) is None:
            raise InputError(f"{source.name} has no annotated row")
        yield first
        yield from entries


def _source(name: str) -> Source:
    if name == "openhownet":
        return Source(name, dictionary_file())
    return _STARTER if name == "starter" else Source.named(name, NAMES, "knowledge base")
