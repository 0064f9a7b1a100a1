"""The second process's share of a first run's indexes: those that the first process will want last."""

import sys

from sfcw.lexicon import KnowledgeBases
from sfcw.predictor import Predictor
from sfcw.senses.notebook import packaged_notebooks
from sfcw.settings.options import Options
from sfcw.thesauri import Thesauri


def for_senses(lang: str, options: Options) -> None:
    if lang == "zh":
        thesauri = Thesauri(options)
        _ = thesauri.wordnet, thesauri.cedict, thesauri.definitions
    packaged_notebooks(lang)


def for_scorer(lang: str, options: Options) -> None:
    """For Chinese, the channels that look words up, which are half of the work. For English, the Chinese lexicon."""
    if lang == "zh":
        from sfcw.scorers.search import Search

        search = Search(Predictor(options).toolkit(lang).context)
        search.open_channels([channel for channel in search.channels if not channel.is_spelling])
    else:
        thesauri = Thesauri(options)
        KnowledgeBases(options, thesauri).lexicon("zh", fall_back=False)
        _ = thesauri.bilingual


if __name__ == "__main__":
    job, code, *flags = sys.argv[1:]
    {"senses": for_senses, "scorer": for_scorer}[job](code, Options(offline="--offline" in flags))
