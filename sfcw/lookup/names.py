"""Finds the sememes that a user names, and says which they may have meant by a name that none has."""

from collections.abc import Iterable

from sfcw.errors import RowError
from sfcw.languages import HAN, HOWNET, hownet_language_of
from sfcw.lexicon.checking import Problem, check_tree
from sfcw.lookup.catalogue import Catalogue, Catalogues
from sfcw.lookup.results import Meaning, Offer
from sfcw.lookup.reverse import sememes_named
from sfcw.sememes import Taxonomy

OFFERED = 7


class SememeNames:
    def __init__(self, catalogues: Catalogues) -> None:
        self._catalogues = catalogues

    def find(self, name: str, catalogue: Catalogue, lang: str | None = None) -> list[str]:
        """The sememes with this name, or with it as either half. If there are none, the error offers some."""
        sememes = catalogue.reverse.sememes
        if not (found := sememes_named(name, sememes)):
            offers = self.offers(name, sememes, lang)[:OFFERED]
            raise RowError(f"no sememe is called {name!r}; {_advice([offer.name for offer in offers])}")
        return found

    def offers(self, text: str, sememes: Taxonomy, lang: str | None) -> list[Offer]:
        """`lang` counts only for a third language, since the script tells English from Chinese."""
        from sfcw.lookup.offers import offered_sememes

        catalogue = self._catalogues.for_name(text)
        lang = lang if lang and lang not in HOWNET and not HAN.search(text) else hownet_language_of(text)
        return offered_sememes(text, lang, sememes, catalogue.reverse.uses, catalogue.predictor)

    def check_written(self, meanings: Iterable[Meaning], catalogue: Catalogue) -> None:
        """Refuses a tree with a misspelt or ambiguous sememe, which would pass for a meaning unlike every other."""
        for kdml in (meaning.kdml for meaning in meanings if meaning.source == "kdml"):
            for kind, name in check_tree(kdml or "").unknown:
                if kind == "sememe" and len(self.find(name, catalogue)) > 1:
                    raise RowError(str(Problem.of(kind, name)))


def _advice(names: list[str]) -> str:
    if not names:
        return "give either half of a name such as human|人"
    return f"did you mean {' or '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}?"
