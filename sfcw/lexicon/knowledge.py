"""Opens the knowledge bases that the options name, and the user's own senses, as one lexicon for each language."""

import logging
import time
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path
from threading import RLock

from sfcw.errors import InputError
from sfcw.languages import HOWNET, Lang
from sfcw.lexicon.changes import UserSense
from sfcw.lexicon.compiler import compile_lexicon
from sfcw.lexicon.lexicon import Layer, Lexicon
from sfcw.lexicon.openhownet import dictionary_file, read_openhownet
from sfcw.lexicon.sense import RankedSense
from sfcw.lexicon.stack import Stack
from sfcw.resources import Resource, Resources, catalogue, open_index
from sfcw.resources.sources import Source
from sfcw.settings.options import Options
from sfcw.storage.index import Index, IndexWriter
from sfcw.thesauri import Thesauri

NAMES = ("babelsememe", "babelsememe-sets", "hownet", "hownet-senses", "openhownet", "starter")

_LANGUAGE_OF = {"babelsememe": "en", "babelsememe-sets": "en", "starter": "en", "hownet": "zh", "hownet-senses": "zh"}
ONLY_SETS = ("hownet", "hownet-senses")
_REFINEMENT = "hownet-senses"
"""Unless the user named it, a run goes on if this cannot be fetched, since `hownet` has nearly all of its words."""
_ENOUGH_SENSES = 1000
_STARTER = Source("starter", Path(__file__).with_name("data") / "starter.tsv")
_log = logging.getLogger(__name__)


class KnowledgeBases:
    """Each file is read once, for all its languages, and only when a language that it may serve is asked for."""

    def __init__(self, options: Options, thesauri: Thesauri) -> None:
        self._options, self._thesauri = options, thesauri
        self._sources = {name: _source(name) for name in options.kb}
        self.opened_at = time.time_ns()
        self._own = None
        if options.lexicon:
            from sfcw.lexicon.snapshot import Snapshot

            self._own = Snapshot(Path(options.lexicon).expanduser())
        self.follows_changes = True
        """Turned off by a job whose rows must all be answered from one state of the user's own lexicon."""
        self.opened: list[Source] = []
        self._indexes: dict[str, Index] = {}
        self._layers: dict[tuple[str, Lang], Layer] = {}
        self._lexicons: dict[tuple[Lang, bool], Lexicon] = {}
        self._resources = {lang: Resources(thesauri.resources) for lang in HOWNET}
        self._lock = RLock()
        self._warn_once = cache(partial(_log.warning, "%s"))

    @property
    def version(self) -> list[str]:
        """Changes with the content of any file in use, and needs no download."""
        sources = [source.version for lang in HOWNET for source in self.sources(lang)]
        return sources + ([self._own.version] if self._own else [])

    @property
    def own_version(self) -> str | None:
        """That of the user's own lexicon, which is all that `refresh` can change."""
        return self._own.version if self._own else None

    @property
    def has_failed(self) -> bool:
        """Whether any download has been done without."""
        return self._thesauri.resources.has_failed

    @property
    def own_senses(self) -> list[UserSense]:
        return self._own.senses if self._own else []

    def sources(self, lang: Lang) -> list[Source]:
        return list(self._sources.values()) or [_source(name) for name in HOWNET[lang].knowledge]

    def lexicon(self, lang: Lang, *, fall_back: bool = True) -> Lexicon:
        """The same object until `refresh` finds a change. Without `fall_back`, the starter lexicon never stands in."""
        with self._lock:
            if (found := self._lexicons.get((lang, False))) is not None:
                return found
            is_named = bool(self._sources) or not (fall_back and self._options.starter_fallback)
            open_it = partial(self._stack, lang)
            found = Resources(self._resources[lang]).optional(self.resource(lang), open_it, is_named=is_named)
            return self._stack(lang, is_starter=True) if found is None else found

    def resource(self, lang: Lang) -> Resource:
        return catalogue.LEXICON.of(f"the {HOWNET[lang].name} knowledge bases")

    def warnings(self, lang: Lang) -> list[str]:
        """What every answer from this language's lexicon should say."""
        return list(self._resources[lang].warnings)

    def refresh(self) -> None:
        """Takes in what has been written to the user's own lexicon since. It costs one look at the file."""
        with self._lock:
            if self._own and self.follows_changes and not self._own.is_current():
                self._own = self._own.renewed()
                self._lexicons.clear()

    def shortfall(self, lang: Lang) -> str | None:
        """A warning for a language that the choice of knowledge bases has left with nothing, or next to nothing."""
        lexicon = self.lexicon(lang)
        if len(lexicon) >= _ENOUGH_SENSES:
            return None
        chosen = {_LANGUAGE_OF[name] for name in self._sources if name in _LANGUAGE_OF}
        if len(lexicon) and (not chosen or lang in chosen):
            return None
        content = {0: "no words", 1: "only one sense"}.get(len(lexicon), f"only {len(lexicon)} senses")
        main = next(name for name in HOWNET[lang].knowledge if name != _REFINEMENT)
        repair = f"; add --kb {main}" if self._sources else ""
        verb = "have" if len(lexicon.names) > 1 else "has"
        warning = f"{' and '.join(lexicon.names)} {verb} {content} in this language ({lang}){repair}"
        self._warn_once(warning)
        return warning

    def _stack(self, lang: Lang, *, is_starter: bool = False) -> Lexicon:
        if (lang, is_starter) not in self._lexicons:
            if is_starter:
                self._warn_once("Using the small starter lexicon")
            sources = [_STARTER] if is_starter else self.sources(lang)
            # HowNet's sets have neither words nor trees for English, so an English run does not open them.
            serving = [s for s in sources if s.identity not in ONLY_SETS or _LANGUAGE_OF[s.identity] == lang]
            opened = {source.identity: self._opened(source, lang) for source in serving or sources}
            layers = [layer for layer in opened.values() if layer is not None]
            names = [source.name for source in sources if opened.get(source.identity, source) is not None]
            stack = self._own.over(layers, names, lang) if self._own else Stack(names, lang, layers)
            self._lexicons[lang, is_starter] = stack
        return self._lexicons[lang, is_starter]

    def _opened(self, source: Source, lang: Lang) -> Layer | None:
        if self._sources or source.identity != _REFINEMENT:
            return self._layer(source, lang)
        resource = catalogue.KNOWLEDGE_BASE.of(source.name)
        return self._resources[lang].optional(resource, lambda: self._layer(source, lang))

    def _layer(self, source: Source, lang: Lang) -> Layer:
        is_users = isinstance(source.location, Path) and source != _STARTER

        def build(writer: IndexWriter) -> None:
            compile_lexicon(self._entries(source), writer, grows=is_users)

        identity = (source.identity, self._thesauri.wordnet_source.version)
        if source.identity not in self._indexes:
            self._indexes[source.identity] = open_index(
                catalogue.KNOWLEDGE_BASE.of(source.name), identity, source.version, build, lambda: self._file(source)
            )
            self.opened.append(source)
        if (source.identity, lang) not in self._layers:
            index = self._indexes[source.identity]
            self._layers[source.identity, lang] = Layer(source.name, lang, index, identity, is_users=is_users)
        return self._layers[source.identity, lang]

    def _entries(self, source: Source) -> Iterable[RankedSense]:
        from sfcw.lexicon.readers import read_entries

        if source is self._sources.get("openhownet"):
            entries = read_openhownet(self._thesauri)
        else:
            entries = read_entries(self._file(source), self._thesauri)
        if not entries:
            raise InputError(f"{source.name} has no annotated row")
        return entries

    def _file(self, source: Source) -> Path:
        return source.file(offline=self._options.offline)


def _source(name: str) -> Source:
    if name == "openhownet":
        return Source(name, dictionary_file())
    return _STARTER if name == "starter" else Source.named(name, NAMES, "knowledge base")
