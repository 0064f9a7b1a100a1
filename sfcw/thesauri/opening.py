"""Opens the thesauri that the options name, each on first use."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from pathlib import Path

from sfcw.errors import DataError
from sfcw.languages import HOWNET, Pos, language, word_key
from sfcw.resources import Resource, Resources, catalogue, open_index
from sfcw.resources.downloads import datasets
from sfcw.resources.sources import Source
from sfcw.settings.options import THESAURI, Options
from sfcw.storage.index import Index, IndexWriter, digest
from sfcw.storage.keyed import Keyed, write_keyed
from sfcw.thesauri.base import Thesaurus
from sfcw.thesauri.cilin import Cilin, compile_cilin
from sfcw.thesauri.dictionaries import Cedict, compile_cedict, compile_definitions
from sfcw.thesauri.ids import offset_id
from sfcw.thesauri.multilingual import OtherWordnet, compile_other_wordnet, language_of_file
from sfcw.thesauri.translation import into_chinese, into_english
from sfcw.thesauri.wordnet import Synsets, WordNet
from sfcw.thesauri.wordnet_compiler import compile_names, compile_wordnet

_Compiler = Callable[..., None]
_PINNED = ("wordnet", "cilin", "new-cilin")
_DECLARED = {each.name: each for each in (catalogue.WORDNET, catalogue.CILIN, catalogue.CEDICT, catalogue.DEFINITIONS)}


class Thesauri:
    """The file of `--thesaurus` replaces WordNet, another language's wordnet or Cilin, whichever its format fits."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.resources = Resources()
        self.opened: list[Source] = []
        self._other_wordnets: dict[str, OtherWordnet] = {}
        chosen = Source.named(options.thesaurus, _PINNED, "thesaurus") if options.thesaurus else None
        self.wordnet_source, self.cilin_source = _pinned("wordnet"), _pinned("cilin")
        self._own_wordnet: tuple[Source, str] | None = None
        if chosen is None or chosen == self.wordnet_source:
            return
        if chosen.name.lower().endswith(".zip"):
            self.wordnet_source = chosen
        elif isinstance(chosen.location, Path) and (named := language_of_file(chosen.location)) is not None:
            self._own_wordnet = chosen, named
        else:
            self.cilin_source = chosen

    def backend_of(self, lang: str) -> str:
        """The backend that gives a language's fields, unless an LLM does. A user's own groups serve English too."""
        if self._options.backend in THESAURI:
            return self._options.backend
        is_own = isinstance(self.cilin_source.location, Path)
        return "cilin" if is_own and lang in HOWNET else language(lang).thesaurus

    def of(self, lang: str) -> Thesaurus:
        return self.cilin if lang in HOWNET and self.backend_of(lang) == "cilin" else self.synsets(lang)

    def synsets(self, lang: str) -> Synsets:
        """The wordnet of any language."""
        return self.wordnet if language(lang).in_wordnet else self.wordnet_in(lang)

    def resource_of(self, name: str) -> Resource:
        """How the catalogue declares a backend's thesaurus, a built-in dictionary, or the wordnet of a language."""
        if name in _DECLARED:
            return _DECLARED[name].of(name)
        if language(name).in_wordnet:
            return self.resource_of("wordnet")
        return catalogue.OTHER_WORDNET.of(f"the {language(name).name} wordnet")

    def translations(
        self, word: str, lang: str, pos: Pos | None = None, synset: str | None = None, definition: str | None = None
    ) -> list[str]:
        """English for a Chinese word, and otherwise Chinese, closest first."""
        sources = self.bilingual
        if language(language(lang).other).in_wordnet:
            return into_english(word, pos, *sources)
        match = self.wordnet.match(word, definition, pos, synset)
        if not match and self.wordnet.concepts_of(word_key(word)):
            return []  # The dictionaries know the spelling, but in another sense.
        return into_chinese(word, pos, match.concepts[0] if match else None, *sources)

    @property
    def bilingual(self) -> tuple[WordNet, OtherWordnet, Cedict]:
        return self.wordnet, self.wordnet_in("zh"), self.cedict

    @cached_property
    def wordnet(self) -> WordNet:
        return WordNet(
            *self._open(self.resource_of("wordnet"), [self.wordnet_source], compile_wordnet), self._translate_id
        )

    @cached_property
    def cilin(self) -> Cilin:
        return Cilin(*self._open(self.resource_of("cilin"), [self.cilin_source], compile_cilin))

    @cached_property
    def cedict(self) -> Cedict:
        return Cedict(*self._open(catalogue.CEDICT, [_pinned("cedict")], compile_cedict))

    @cached_property
    def definitions(self) -> Thesaurus:
        """Chinese words with Chinese glosses."""
        return Thesaurus(*self._open(catalogue.DEFINITIONS, [_pinned("definitions")], compile_definitions))

    def wordnet_in(self, code: str) -> OtherWordnet:
        """The wordnet of a language other than English, by its ISO 639-1 code."""
        if code not in self._other_wordnets:
            if not (sources := self._wordnet_sources(code)):
                raise DataError(
                    f"there is no wordnet for {code!r}; name a file of the Open Multilingual Wordnet with --thesaurus"
                )
            compile_files = partial(compile_other_wordnet, self.wordnet)
            opened = self._open(self.resource_of(code), sources, compile_files, self.wordnet.version)
            self._other_wordnets[code] = OtherWordnet(*opened, self.wordnet)
        return self._other_wordnets[code]

    def _wordnet_sources(self, code: str) -> list[Source]:
        names = [name for name in (f"wordnet-{code}", f"wiktionary-{code}") if name in datasets()]
        if self._own_wordnet:
            source, named = self._own_wordnet
            # A file names its language in three letters, as the names of the pinned files do.
            replaced = {name for name, pinned in datasets().items() if pinned.files[0].stem.endswith(f"-{named}")}
            if code == self._options.lang or replaced.intersection(names) or not (replaced or names):
                return [source]
        return [_pinned(name) for name in names]

    @cached_property
    def wordnet_ids(self) -> Keyed[str]:
        """The WordNet id of each BabelNet id in BabelSememe. None of its annotations is read."""
        return self._ids(catalogue.BABELNET_IDS, [_pinned("babelsememe")], _compile_ids)

    @cached_property
    def _names(self) -> Keyed[str]:
        return self._ids(catalogue.SENSE_KEYS, [self.wordnet_source], compile_names)

    @cached_property
    def _interlingual(self) -> Keyed[str]:
        return self._ids(catalogue.INTERLINGUAL_IDS, [_pinned("ili-30"), _pinned("ili-31")], _compile_interlingual)

    def _translate_id(self, synset_id: str) -> str | None:
        if synset_id.startswith("bn:"):
            return None
        return (self._interlingual if synset_id.startswith(("ili:", "wn31:")) else self._names).get(synset_id)

    def _ids(self, resource: Resource, sources: list[Source], compile_files: _Compiler) -> Keyed[str]:
        return Keyed(self._open(resource, sources, compile_files)[0], "ids", str)

    def _open(
        self, resource: Resource, sources: list[Source], compile_files: _Compiler, basis: str = ""
    ) -> tuple[Index, str, str]:
        """The index, its name and its version. `basis` is the version of anything else that it is made from."""
        version = digest(resource.version, basis, [source.version for source in sources])
        fetch = cache(lambda: [source.file(offline=self._options.offline) for source in sources])
        identity = [source.identity for source in sources]
        self.opened += [source for source in sources if source not in self.opened]
        open_it = partial(open_index, resource, identity, version, lambda to: compile_files(to, *fetch()), fetch)
        return self.resources.require(resource, open_it), " and ".join(source.name for source in sources), version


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
