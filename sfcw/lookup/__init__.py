"""Questions about meanings: how alike two are, which words are nearest to one, and which use a sememe."""

from itertools import islice, product
from typing import Any, NamedTuple

from sfcw.errors import RowError, UsageError
from sfcw.languages import HAN, HOWNET, Lang, hownet_language_of, language, parse_pos, word_key
from sfcw.lexicon import hownet_taxonomy
from sfcw.lexicon.taxonomy import hownet_opposites
from sfcw.lookup.catalogue import Catalogue
from sfcw.lookup.results import Comparison, Meaning, Offer, SememeEntry
from sfcw.predictor import Predictor, WordOrRow
from sfcw.query import as_row, checked_text
from sfcw.sememes import Taxonomy, parse_kdml

__all__ = ["Comparison", "Lookup", "Meaning", "Offer", "SememeEntry"]

NEIGHBOURS = 10
WORDS_SHOWN = 30
OFFERED = 7


class _Subject(NamedTuple):
    meanings: list[Meaning]
    lang: str | None


class Lookup:
    """Made from a `Predictor`, or from the keywords of one: `Lookup(kb="starter")`."""

    def __init__(self, predictor: Predictor | None = None, /, **settings: Any) -> None:
        if predictor is None:
            predictor = Predictor(**settings)
        elif settings:
            predictor = predictor.with_options(**settings)
        # A cut tree would be unlike the same tree in the knowledge base.
        self.predictor = predictor.with_options(depth=None) if predictor.options.depth else predictor
        self._catalogues: dict[Lang, Catalogue] = {}

    def similarity(self, first: WordOrRow, second: WordOrRow, *, pos: str | None = None) -> Comparison:
        """Each side is a word, a synset id, KDML or an input row. What the knowledge base lacks is predicted."""
        ours, theirs = self._subject(first, pos), self._subject(second, pos)
        compare = self._catalogue(ours.lang or theirs.lang).compare
        our, their = max(product(ours.meanings, theirs.meanings), key=lambda pair: compare(*pair))
        return Comparison(similarity=compare(our, their), first=our, second=their)

    def neighbours(self, word: WordOrRow, top: int = NEIGHBOURS, *, pos: str | None = None) -> list[Comparison]:
        """The most similar of the annotated words that share a sememe with this one. Each is a `second`."""
        _check_top(top)
        meanings, lang = self._subject(word, pos)
        nearest, seen = [], {word_key(meanings[0].word or "")}
        for comparison in self._catalogue(lang).nearest_first(meanings, parse_pos(pos) if pos else None, top):
            if (key := word_key(comparison.second.word or "")) not in seen:
                seen.add(key)
                nearest.append(comparison)
                if len(nearest) == top:
                    break
        return nearest

    def sememe(self, name: str, top: int = WORDS_SHOWN, *, lang: str | None = None) -> list[SememeEntry]:
        """Each sememe with this name, or with it as either half. Without `lang`, the name's script picks the words."""
        _check_top(top)
        name, taxonomy = checked_text(name, "name"), hownet_taxonomy()
        lang = lang or self.predictor.options.lang
        catalogue = self._catalogue(lang) if lang else self._catalogue_for(name)
        if not (found := catalogue.sememes.find(name) or catalogue.sememes.find(word_key(name))):
            offers = self._offers(name, catalogue.sememes, lang)[:OFFERED]
            raise RowError(f"no sememe is called {name!r}; {_advice([offer.name for offer in offers])}")
        return [
            SememeEntry(
                sememe=sememe,
                lineage=taxonomy.lineage(sememe)[1:],
                children=taxonomy.children(sememe),
                antonyms=list(hownet_opposites("antonym").get(sememe, ())),
                converses=list(hownet_opposites("converse").get(sememe, ())),
                words=list(islice(catalogue.words_using(sememe), top)),
                word_count=catalogue.count_using(sememe),
                kb=catalogue.lexicon.names.copy(),
            )
            for sememe in found
        ]

    def offer(self, text: str, top: int = OFFERED) -> list[Offer]:
        """HowNet's sememes that may be meant by a word, or by part of a name. The best is first. It asks no LLM."""
        _check_top(top)
        return self._offers(checked_text(text, "text"), hownet_taxonomy(), self.predictor.options.lang)[:top]

    def _offers(self, text: str, sememes: Taxonomy, lang: str | None) -> list[Offer]:
        from sfcw.lookup.offers import offered_sememes

        catalogue = self._catalogue_for(text)
        lang = lang if lang and lang not in HOWNET and not HAN.search(text) else hownet_language_of(text)
        return offered_sememes(text, lang, sememes, catalogue.uses, catalogue.predictor)

    def _subject(self, given: WordOrRow, pos: str | None) -> _Subject:
        row = as_row(given)
        if isinstance(text := row.get("word"), str) and text.lstrip("= ").startswith(("{", "｛")):
            tree = parse_kdml(text).renamed(hownet_taxonomy().full_name)
            if not tree.sememes:
                raise RowError(f"{tree} has no sememe")
            written = Meaning(str(tree), list(tree.sememes), None, None, None, "checked", word=None, source="kdml")
            return _Subject([written], None)
        (result,) = self.predictor.predict_many([{"pos": pos, **row}], explain=False)
        if result.error or not result.lang:
            raise RowError(result.error)
        if result.status == "abstained":
            raise RowError(f"{result.word!r} is not in {' or '.join(result.kb)}, and there is too little to predict it")
        is_chosen = not result.typed.keys() <= {"word", "pos", "lang", "id"}
        senses = [] if is_chosen else [Meaning.of(result.word, sense) for sense in result.senses]
        return _Subject(senses or [Meaning.of(result.word, result)], result.lang)

    def _catalogue_for(self, name: str) -> Catalogue:
        """That of the name's script, unless it has no words."""
        catalogue = self._catalogue(hownet_language_of(name.partition("|")[0]))
        return catalogue if len(catalogue.lexicon) else self._catalogue(language(catalogue.lexicon.lang).other)

    def _catalogue(self, lang: str | None) -> Catalogue:
        self.predictor.knowledge.refresh()
        lexicon = self.predictor.knowledge.lexicon(language(lang or self.predictor.options.lang or "en").hownet)
        found = self._catalogues.get(lexicon.lang)
        if found is None or found.lexicon is not lexicon:
            found = self._catalogues[lexicon.lang] = Catalogue(lexicon, self.predictor)
        return found


def _check_top(top: int) -> None:
    if top < 1:
        raise UsageError(f"top must be at least 1, not {top}")


def _advice(names: list[str]) -> str:
    if not names:
        return "give either half of a name such as human|人"
    return f"did you mean {' or '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}?"
