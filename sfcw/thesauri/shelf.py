"""Opens the thesauri that the options name, each on first use."""

import gc
from collections.abc import Callable
from functools import cache, cached_property, partial
from pathlib import Path

from sfcw.errors import DataError
from sfcw.settings.options import Options
from sfcw.storage.downloads import datasets
from sfcw.storage.index import Index, IndexWriter, digest, open_index
from sfcw.storage.keyed import Keyed, write_keyed
from sfcw.storage.sources import Source
from sfcw.thesauri.cilin import Cilin, compile_cilin
from sfcw.thesauri.dictionaries import Cedict, compile_cedict, compile_definitions
from sfcw.thesauri.indexed import IndexedThesaurus
from sfcw.thesauri.multilingual import OtherWordnet, compile_other_wordnet
from sfcw.thesauri.wordnet import WordNet
from sfcw.thesauri.wordnet_compiler import compile_names, compile_wordnet

# Raise this whenever a thesaurus's index changes for the same sources.
_FORMAT = 1
_Compiler = Callable[..., None]
_PINNED = ("wordnet", "cilin", "new-cilin")


class Thesauri:
    """`--thesaurus` replaces WordNet if it is a zip archive, and Cilin otherwise."""

    def __init__(self, options: Options) -> None:
        self._offline = options.offline
        self._failures: dict[str, DataError] = {}
        self._other_wordnets: dict[str, OtherWordnet] = {}
        chosen = Source.named(options.thesaurus, _PINNED, "thesaurus") if options.thesaurus else None
        is_wordnet = chosen is not None and (chosen.name == "wordnet" or chosen.name.lower().endswith(".zip"))
        self.wordnet_source = chosen if chosen and is_wordnet else Source.named("wordnet", _PINNED, "thesaurus")
        self.cilin_source = chosen if chosen and not is_wordnet else Source.named("cilin", _PINNED, "thesaurus")

    @cached_property
    def wordnet(self) -> WordNet:
        return WordNet(*self._open([self.wordnet_source], compile_wordnet), self._translate_id)

    @cached_property
    def cilin(self) -> Cilin:
        return Cilin(*self._open([self.cilin_source], compile_cilin))

    @cached_property
    def cedict(self) -> Cedict:
        return Cedict(*self._open([_pinned("cedict")], compile_cedict))

    @cached_property
    def definitions(self) -> IndexedThesaurus:
        """Chinese words with Chinese glosses."""
        return IndexedThesaurus(*self._open([_pinned("definitions")], compile_definitions))

    def wordnet_in(self, code: str) -> OtherWordnet:
        """The wordnet of a language other than English, by its ISO 639-1 code."""
        if code not in self._other_wordnets:
            names = [name for name in (f"wordnet-{code}", f"wiktionary-{code}") if name in datasets()]
            if not names:
                raise DataError(f"sfcw has no wordnet for {code!r}; name a file of one with --thesaurus")
            opened = self._open(
                [*map(_pinned, names)], partial(compile_other_wordnet, self.wordnet), self.wordnet.version
            )
            self._other_wordnets[code] = OtherWordnet(*opened, self.wordnet)
        return self._other_wordnets[code]

    @cached_property
    def wordnet_ids(self) -> Keyed[str]:
        """The WordNet id of each BabelNet id in BabelSememe. None of its annotations is read."""
        return self._ids([_pinned("babelsememe")._replace(name="BabelNet ids")], _compile_ids)

    @cached_property
    def _names(self) -> Keyed[str]:
        return self._ids([self.wordnet_source._replace(name="WordNet's sense keys")], compile_names)

    def _translate_id(self, synset_id: str) -> str | None:
        return None if synset_id.startswith("bn:") else self._names.get(synset_id)

    def _ids(self, sources: list[Source], compile_files: _Compiler) -> Keyed[str]:
        return Keyed(self._open(sources, compile_files)[0], "ids", str)

    def _open(self, sources: list[Source], compile_files: _Compiler, basis: str = "") -> tuple[Index, str, str]:
        """The index, its name and its version. `basis` is the version of anything else that it is made from."""
        name = " and ".join(source.name for source in sources)
        version = digest(_FORMAT, basis, [source.version for source in sources])
        fetch = cache(lambda: [source.file(offline=self._offline) for source in sources])

        def build(writer: IndexWriter) -> None:
            # Nothing made here is cyclic, and the collector's passes over it would double the time.
            collecting = gc.isenabled()
            gc.disable()
            try:
                compile_files(writer, *fetch())
            finally:
                if collecting:
                    gc.enable()

        # A download that has failed is not tried again for every row.
        if failure := self._failures.get(name):
            raise DataError(*failure.args)
        try:
            identity = ("thesaurus", [source.identity for source in sources])
            return open_index(name, identity, version, build, fetch), name, version
        except DataError as error:
            self._failures[name] = error
            raise


def _pinned(name: str) -> Source:
    return Source(name, datasets()[name])


def _compile_ids(writer: IndexWriter, file: Path) -> None:
    rows = (line.split("\t") for line in file.read_text("utf-8").splitlines())
    write_keyed(writer, "ids", {babelnet: wordnet for wordnet, babelnet, *_ in rows})
