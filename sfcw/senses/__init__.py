"""The senses of a word, and which of them a row means."""

from typing import TYPE_CHECKING

from sfcw.senses.base import SenseFinder, WordSense

if TYPE_CHECKING:
    from sfcw.lexicon import KnowledgeBases
    from sfcw.settings.options import Options
    from sfcw.thesauri import Thesauri

__all__ = ["SenseFinder", "WordSense", "finder_for"]


def finder_for(lang: str, knowledge: "KnowledgeBases", thesauri: "Thesauri", options: "Options") -> SenseFinder:
    if lang == "zh":
        from sfcw.senses.chinese import ChineseSenses

        return ChineseSenses(knowledge, thesauri, options, lang)
    if lang == "en":
        from sfcw.senses.english import EnglishSenses

        return EnglishSenses(knowledge, thesauri, options)
    from sfcw.senses.multilingual import MultilingualSenses

    return MultilingualSenses(knowledge, thesauri, options, lang)
