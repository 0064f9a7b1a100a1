"""What look-ups read in one language: its lexicon, read both ways, its vectors and its glossaries."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from sfcw.languages import Lang, hownet_language_of, language, word_key
from sfcw.lexicon import Lexicon
from sfcw.lexicon.lexicon import Annotation
from sfcw.lookup.reverse import ReverseIndex, parsed_tree
from sfcw.lookup.usage import is_offensive
from sfcw.prediction import KnownSense
from sfcw.predictor import Predictor
from sfcw.scorers.centre import CentreFinder
from sfcw.sememes import Tree
from sfcw.senses.sense import Sense

if TYPE_CHECKING:
    from sfcw.lookup.glossary import Glossary
    from sfcw.lookup.space import Space

_DIGITS = 4
_REMEMBERED = 1 << 15


class Catalogue:
    def __init__(self, lexicon: Lexicon, predictor: Predictor) -> None:
        self.lexicon, self.reverse = lexicon, ReverseIndex(lexicon)
        self.predictor = predictor.with_options(ignore_known=False) if predictor.options.ignore_known else predictor
        self._similarity = CentreFinder(lexicon, predictor.options).similarity
        self._of_trees = lru_cache(_REMEMBERED)(lambda a, b: self._similarity(parsed_tree(a), parsed_tree(b)))

    def compare(self, first: KnownSense, second: KnownSense | Annotation) -> float:
        """As trees if both have one, and otherwise as sets."""
        if first.kdml and second.kdml:
            return round(self._of_trees(first.kdml, second.kdml), _DIGITS)
        return round(self._similarity(Tree.flat(first.sememes), Tree.flat(second.sememes)), _DIGITS)

    def is_shunned(self, word: str, sense: KnownSense | Sense) -> bool:
        """Whether its gloss calls it offensive, or WordNet labels it so, or as archaic."""
        labelled = self.space.wordnet.shunned(sense.synset) if sense.synset and self.space else ()
        return is_offensive(sense.definition or "") or word_key(word) in map(word_key, labelled)

    @cached_property
    def can_fit_trees(self) -> bool:
        """Whether the knowledge bases have any tree, from which a set could take its shape."""
        return next(self.lexicon.trees, None) is not None

    @cached_property
    def space(self) -> "Space | None":
        from sfcw.lookup.space import Space

        return Space.of(self.predictor.toolkit(self.lexicon.lang).ranker.reader)

    @cached_property
    def glossaries(self) -> "list[Glossary]":
        from sfcw.lookup.glossaries import open_glossaries

        return open_glossaries(self.predictor.toolkit(self.lexicon.lang).ranker.inventory, self.space)


class Catalogues:
    """One for each language. It is remade when the user's own senses change."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self._opened: dict[Lang, Catalogue] = {}

    def of(self, lang: str | None) -> Catalogue:
        knowledge = self._predictor.knowledge
        knowledge.refresh()
        lexicon = knowledge.lexicon(language(lang or self._predictor.options.lang or "en").hownet)
        found = self._opened.get(lexicon.lang)
        if found is None or found.lexicon is not lexicon:
            found = self._opened[lexicon.lang] = Catalogue(lexicon, self._predictor)
        return found

    def for_name(self, name: str) -> Catalogue:
        """In the language in which a sememe's name begins, or in the other if that one has no words."""
        catalogue = self.of(hownet_language_of(name.partition("|")[0]))
        return catalogue if len(catalogue.lexicon) else self.of(language(catalogue.lexicon.lang).other)
