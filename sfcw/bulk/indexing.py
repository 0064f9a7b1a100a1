"""The second process's share of a first run's indexes: those that the first process will want last.

Its arguments are a language, the jobs (`senses`, `scorer`) and perhaps `--offline`. It ends early if its standard input
is closed, which happens when the first process ends.
"""

import os
import sys

from sfcw.bulk.work import exit_with_parent
from sfcw.predictor import Predictor
from sfcw.scorers import ScorerContext
from sfcw.senses.notebook import packaged_notebooks
from sfcw.settings.options import Options
from sfcw.storage.garbage import collect_garbage_rarely
from sfcw.thesauri import Thesauri


def for_senses(lang: str, options: Options) -> None:
    if lang == "zh":
        thesauri = Thesauri(options)
        _ = thesauri.wordnet, thesauri.cedict, thesauri.definitions
    packaged_notebooks(lang)


def for_scorer(lang: str, options: Options) -> None:
    """Raises `DataError` if a source cannot be had, since any index made without it would be of no use."""
    predictor = Predictor(options, starter_fallback=False)
    thesauri = predictor.thesauri
    if lang == "zh":
        _ = thesauri.cilin, thesauri.cedict, thesauri.definitions
        _build_looked_up_channels(predictor.toolkit(lang).context)
    else:
        # The first process begins with WordNet, which CC-CEDICT and HowNet's own files do not need.
        _ = thesauri.cedict, predictor.knowledge.lexicon("zh"), thesauri.bilingual
        _build_evidence(predictor.toolkit(lang).context)


def _build_looked_up_channels(context: ScorerContext) -> None:
    """Meanwhile the first process builds the channels that read only spellings, which take as long."""
    from sfcw.scorers.search import Search

    search = Search(context)
    search.open_channels([channel for channel in search.channels if not channel.is_spelling])


def _build_evidence(context: ScorerContext) -> None:
    """Meanwhile the first process builds the channels, which the associations need in the end."""
    from sfcw.scorers.fusion.batch import FusionData
    from sfcw.scorers.fusion.evidence import GROUPS

    data = FusionData.of(context, context.other_lexicon)
    for name in ("names", "associations"):
        GROUPS[name](data).prepare()


def main(lang: str, *arguments: str) -> None:
    is_offline = "--offline" in arguments
    if "senses" in arguments:
        for_senses(lang, Options(offline=is_offline))
    if "scorer" in arguments:
        # Until the senses are listed, nobody knows whether the scorer is needed. Nothing is downloaded on a guess.
        for_scorer(lang, Options(offline=is_offline or "senses" in arguments))


if __name__ == "__main__":
    if sys.platform != "win32":  # There, a pending read of the standard input blocks the import of NumPy.
        exit_with_parent(lambda: os.read(sys.stdin.fileno(), 1))
    collect_garbage_rarely()
    main(*sys.argv[1:])
