"""Opens the thesauri that the options name, each on first use."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from pathlib import Path

from sfcw.errors import DataError
from sfcw.languages import Pos, word_key
from sfcw.settings.options import Options
from sfcw.storage.downloads import datasets
from sfcw.storage.index import Index, IndexWriter, digest, open_index
from sfcw.storage.keyed import Keyed, write_keyed
from sfcw.storage.sources import Source
from sfcw.thesauri.base import Thesaurus
from sfcw.thesauri.cilin import Cilin, compile_cilin
from sfcw.thesauri.dictionaries import Cedict, compile_cedict, compile_definitions
from sfcw.thesauri.ids import offset_id
from sfcw.thesauri.indexed import IndexedThesaurus
from sfcw.thesauri.multilingual import OtherWordnet, compile_other_wordnet, language_of_file
from sfcw.thesauri.translation import into_chinese, into_english
from sfcw.thesauri.wordnet import WordNet
from sfcw.thesauri.wordnet_compiler import compile_names, compile_wordnet

# Raise this whenever a thesaurus's index changes for the same sources.
_FORMAT = 2
_Compiler = Callable[..., None]
_PINNED = ("wordnet", "cilin", "new-cilin")


class Thesauri:
    """By its content, `--thesaurus` replaces WordNet, another language's wordnet, or Cilin."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._failures: dict[str, DataError] = {}
        self._other_wordnets: dict[str, OtherWordnet] = {}
        chosen = Source.named(options.thesaurus, _PINNED, "thesaurus") if options.thesaurus else None
        self.wordnet_source, self.cilin_source = _pinned("wordnet"), _pinned("cilin")
        self._own_wordnet: tuple[Source, str] | None = None
        if chosen is None or chosen == self.wordnet_source:
            return
        if chosen.name.lower().endswith(".zip"):
            self.wordnet_source = chosen
        elif isinstance(chosen.location, Path) and (language := language_of_file(chosen.location)) is not None:
            self._own_wordnet = chosen, language
        else:
            self.cilin_source = chosen

    def backend_of(self, lang: str) -> str:
        """The backend that gives a language's fields, unless an LLM does. A user's own groups serve English too."""
        if self._options.backend in ("wordnet", "cilin"):
            return self._options.backend
        is_own = isinstance(self.cilin_source.location, Path)
        return "cilin" if lang == "zh" or (lang == "en" and is_own) else "wordnet"

    def of(self, lang: str) -> Thesaurus:
        if lang not in ("en", "zh"):
            return self.wordnet_in(lang)
        return self.cilin if self.backend_of(lang) == "cilin" else self.wordnet

    def translations(
        self, word: str, lang: str, pos: Pos | None = None, synset: str | None = None, definition: str | None = None
    ) -> list[str]:
        """English for a Chinese word, and otherwise Chinese, closest first."""
        sources = self.wordnet, self.wordnet_in("zh"), self.cedict
        if lang == "zh":
            return into_english(word, pos, *sources)
        match = self.wordnet.match(word, definition, pos, synset)
        if not match and self.wordnet.concepts_of(word_key(word)):
            return []  # The dictionaries know the spelling, but in another sense.
        return into_chinese(word, pos, match.concepts[0] if match else None, *sources)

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
            if not (sources := self._wordnet_sources(code)):
                raise DataError(
                    f"there is no wordnet for {code!r}; name a file of the Open Multilingual Wordnet with --thesaurus"
                )
            opened = self._open(sources, partial(compile_other_wordnet, self.wordnet), self.wordnet.version)
            self._other_wordnets[code] = OtherWordnet(*opened, self.wordnet)
        return self._other_wordnets[code]

    def _wordnet_sources(self, code: str) -> list[Source]:
        names = [name for name in (f"wordnet-{code}", f"wiktionary-{code}") if name in datasets()]
        if self._own_wordnet:
            source, language = self._own_wordnet
            # A file names its language in three letters, as the names of the pinned files do.
            replaced = {name for name, pinned in datasets().items() if pinned.files[0].stem.endswith(f"-{language}")}
            if code == self._options.lang or replaced.intersection(names) or not (replaced or names):
                return [source]
        return [_pinned(name) for name in names]

    @cached_property
    def wordnet_ids(self) -> Keyed[str]:
        """The WordNet id of each BabelNet id in BabelSememe. None of its annotations is read."""
        return self._ids([_pinned("babelsememe")._replace(name="BabelNet ids")], _compile_ids)

    @cached_property
    def _names(self) -> Keyed[str]:
        return self._ids([self.wordnet_source._replace(name="WordNet's sense keys")], compile_names)

    @cached_property
    def _interlingual(self) -> Keyed[str]:
        return self._ids([_pinned("ili-30"), _pinned("ili-31")], _compile_interlingual)

    def _translate_id(self, synset_id: str) -> str | None:
        if synset_id.startswith("bn:"):
            return None
        return (self._interlingual if synset_id.startswith(("ili:", "wn31:")) else self._names).get(synset_id)

    def _ids(self, sources: list[Source], compile_files: _Compiler) -> Keyed[str]:
        return Keyed(self._open(sources, compile_files)[0], "ids", str)

    def _open(self, sources: list[Source], compile_files: _Compiler, basis: str = "") -> tuple[Index, str, str]:
        """The index, its name and its version. `basis` is the version of anything else that it is made from."""
        name = " and ".join(source.name for source in sources)
        version = digest(_FORMAT, basis, [source.version for source in sources])
        fetch = cache(lambda: [source.file(offline=self._options.offline) for source in sources])
        # A download that has failed is not tried again for every row.
        if failure := self._failures.get(name):
            raise DataError(*failure.args)
        try:
            identity = ("thesaurus", [source.identity for source in sources])
            return open_index(name, identity, version, lambda to: compile_files(to, *fetch()), fetch), name, version
        except DataError as error:
            self._failures[name] = error
            raise


def _pinned(name: str) -> Source:
    return Source(name, datasets()[name])


def _compile_ids(writer: IndexWriter, file: Path) -> None:
    rows = (line.split("\t") for line in file.read_text("utf-8").splitlines())
    write_keyed(writer, "ids", {babelnet: wordnet for wordnet, babelnet, *_ in rows})


def _compile_interlingual(writer: IndexWriter, *files: Path) -> None:
    """The WordNet 3.0 id of each id in the interlingual index, and through that of each id of WordNet 3.1."""
    older, newer = (dict(map(str.split, file.read_text("utf-8").splitlines())) for file in files)
    ids = {f"ili:{shared}": offset_id(int(own[:8]), own[-1]) for shared, own in older.items()}
    ids |= {
        offset_id(int(own[:8]), own[-1], "wn31"): ids[f"ili:{shared}"]
        for shared, own in newer.items()
        if shared in older
    }
    write_keyed(writer, "ids", ids)
