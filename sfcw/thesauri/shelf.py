"""Opens the thesauri that the options name, each on first use."""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

from sfcw.errors import DataError
from sfcw.settings.options import Options
from sfcw.storage.index import Index, IndexWriter, open_index
from sfcw.storage.sources import Source
from sfcw.thesauri.cilin import Cilin, compile_cilin
from sfcw.thesauri.wordnet import WordNet

_PINNED = ("wordnet", "cilin", "new-cilin")


class Thesauri:
    """`--thesaurus` replaces WordNet if it is a zip archive, and Cilin otherwise."""

    def __init__(self, options: Options) -> None:
        self._offline = options.offline
        self._failures: dict[str, DataError] = {}
        chosen = Source.named(options.thesaurus, _PINNED, "thesaurus") if options.thesaurus else None
        is_wordnet = chosen is not None and (chosen.name == "wordnet" or chosen.name.lower().endswith(".zip"))
        self.wordnet_source = chosen if chosen and is_wordnet else Source.named("wordnet", _PINNED, "thesaurus")
        self.cilin_source = chosen if chosen and not is_wordnet else Source.named("cilin", _PINNED, "thesaurus")

    @cached_property
    def wordnet(self) -> WordNet:
        return WordNet(self._open(self.wordnet_source, _compile_wordnet))

    @cached_property
    def cilin(self) -> Cilin:
        return Cilin(self._open(self.cilin_source, compile_cilin), self.cilin_source.version)

    @cached_property
    def wordnet_ids(self) -> dict[str, str]:
        """The WordNet id of each BabelNet id in BabelSememe. None of its annotations is read."""
        source = Source.named("babelsememe", ("babelsememe",), "data set")._replace(name="BabelNet ids")
        return self._open(source, _compile_ids).value("ids", dict[str, str])

    def _open(self, source: Source, compile_file: Callable[[Path, IndexWriter], None]) -> Index:
        fetch = cache(lambda: source.file(offline=self._offline))

        def build(writer: IndexWriter) -> None:
            compile_file(fetch(), writer)

        # A download that has failed is not tried again for every row.
        if failure := self._failures.get(source.name):
            raise DataError(*failure.args)
        try:
            return open_index(source.name, ("thesaurus", source.identity), source.version, build, fetch)
        except DataError as error:
            self._failures[source.name] = error
            raise


def _compile_wordnet(archive: Path, writer: IndexWriter) -> None:
    from sfcw.thesauri.wordnet_compiler import compile_wordnet

    compile_wordnet(archive, writer)


def _compile_ids(file: Path, writer: IndexWriter) -> None:
    rows = (line.split("\t") for line in file.read_text("utf-8").splitlines())
    writer.value("ids", {babelnet: wordnet for wordnet, babelnet, *_ in rows})
