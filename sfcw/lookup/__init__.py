"""Questions about meanings: how alike two are, and which words are near one, fit a description or use a sememe."""

from collections.abc import Sequence
from itertools import islice, product
from typing import Any, get_args

from sfcw.errors import RowError, UsageError
from sfcw.languages import HOWNET, Lang, hownet_language_of, language, parse_language, parse_pos
from sfcw.lexicon import hownet_taxonomy
from sfcw.lexicon.checking import Problem, check_tree
from sfcw.lexicon.taxonomy import hownet_opposites
from sfcw.lookup.aids import Aids
from sfcw.lookup.catalogue import Catalogue, Catalogues
from sfcw.lookup.names import OFFERED, SememeNames
from sfcw.lookup.results import Comparison, Meaning, Measure, Offer, SememeEntry
from sfcw.lookup.subject import annotated_subject, read_subject, written_tree
from sfcw.predictor import Predictor, WordOrRow
from sfcw.query import MAX_DEFINITION_LENGTH, checked_text

__all__ = ["Comparison", "Lookup", "Meaning", "Offer", "SememeEntry"]

NEIGHBOURS = 10
WORDS_SHOWN = 30
FOUND = 10


class Lookup:
    """Made from a `Predictor`, or from the keywords of one: `Lookup(kb="starter")`."""

    def __init__(self, predictor: Predictor | None = None, /, **settings: Any) -> None:
        if predictor is None:
            predictor = Predictor(**settings)
        elif settings:
            predictor = predictor.with_options(**settings)
        # A cut tree would be unlike the same tree in the knowledge base.
        self.predictor = predictor.with_options(depth=None) if predictor.options.depth else predictor
        self._catalogues, self._aids = Catalogues(self.predictor), Aids(self.predictor)
        self._names = SememeNames(self._catalogues)

    @property
    def has_llm(self) -> bool:
        return self._aids.has_llm

    def similarity(
        self, first: WordOrRow, second: WordOrRow, *, pos: str | None = None, measure: Measure = "meaning"
    ) -> Comparison:
        """Each side is a word, a synset id, KDML or an input row. What the knowledge base lacks is predicted."""
        _check_measure(measure)
        ours, theirs = (read_subject(side, self.predictor, measure, pos) for side in (first, second))
        catalogue = self._catalogues.of(ours.lang or theirs.lang)
        self._names.check_written([*ours.meanings, *theirs.meanings], catalogue)
        if measure == "sememes":
            our, their = max(product(ours.meanings, theirs.meanings), key=lambda pair: catalogue.compare(*pair))
            return Comparison(similarity=catalogue.compare(our, their), first=our, second=their)
        from sfcw.lookup.likeness import Likeness

        likeness = Likeness(catalogue)
        return likeness.compare(likeness.profile(ours), likeness.profile(theirs))

    def neighbours(
        self,
        word: WordOrRow,
        top: int = NEIGHBOURS,
        *,
        pos: str | None = None,
        lang: str | None = None,
        measure: Measure = "meaning",
    ) -> list[Comparison]:
        """The most similar annotated words, in `lang` or else the word's language. Each is a comparison's `second`."""
        from sfcw.lookup.likeness import Likeness
        from sfcw.lookup.neighbours import nearest_by_meaning, nearest_by_sememes

        _check_top(top)
        _check_measure(measure)
        wanted = _hownet_language(lang) if lang else self.predictor.options.lang
        subject = read_subject(word, self.predictor, measure, pos)
        catalogue = self._catalogues.of(wanted or subject.lang)
        self._names.check_written(subject.meanings, catalogue)
        word_class = parse_pos(pos) if pos else None
        if measure == "sememes":
            return nearest_by_sememes(subject, catalogue, word_class, top)
        profile = Likeness(self._catalogues.of(subject.lang or catalogue.lexicon.lang)).profile(subject)
        return nearest_by_meaning(profile, catalogue, word_class, top)

    def find(
        self,
        text: str | None = None,
        top: int = FOUND,
        *,
        lang: str | None = None,
        tree: str | None = None,
        guesses: Sequence[str] | None = None,
    ) -> list[Meaning]:
        """The words that a description means, or the senses whose trees contain `tree`, or those that do both.

        `guesses` join the candidates of a description. By default they are the chosen LLM's, if there is one.
        """
        from sfcw.lookup.description import Description
        from sfcw.lookup.finder import Finder

        _check_top(top)
        text = checked_text(text or "", "text", MAX_DEFINITION_LENGTH)
        if not (text or tree):
            raise UsageError("give a description, or a pattern for the tree")
        catalogue = self._catalogues.of(self._wanted_language(text, lang))
        if tree:
            return self._find_by_tree(tree, text, top, catalogue)
        description = Description(text, catalogue)
        if guesses is None or isinstance(guesses, str):
            guesses = [guesses] if guesses else self.guesses(text, lang=lang)
        guesses = guesses or self._other_words_for(description.only_word, top, catalogue)
        return Finder(catalogue, self._aids.model).described(description, top, guesses)

    def prepare(self, lang: str = "en") -> None:
        """Builds and opens now the index that the first search or list of neighbours would."""
        _ = self._catalogues.of(lang).glossaries

    def guesses(self, text: str, *, lang: str | None = None) -> list[str]:
        """What the chosen LLM takes a description to mean, if one was chosen. Any thread may wait here."""
        if not self.has_llm or not (text := checked_text(text, "text", MAX_DEFINITION_LENGTH)):
            return []
        return self._aids.guesses(text, self._wanted_language(text, lang))

    def advice(self, text: str) -> list[str]:
        """What `find` has to do without for this description, and what would help."""
        return self._aids.advice(text)

    def sememe(self, name: str, top: int = WORDS_SHOWN, *, lang: str | None = None) -> list[SememeEntry]:
        """Each sememe with this name, or with it as either half. Without `lang`, the name's script picks the words."""
        _check_top(top)
        name, taxonomy = checked_text(name, "name"), hownet_taxonomy()
        lang = lang or self.predictor.options.lang
        catalogue = self._catalogues.of(lang) if lang else self._catalogues.for_name(name)
        return [
            SememeEntry(
                sememe=sememe,
                lineage=taxonomy.lineage(sememe)[1:],
                children=taxonomy.children(sememe),
                antonyms=list(hownet_opposites("antonym").get(sememe, ())),
                converses=list(hownet_opposites("converse").get(sememe, ())),
                words=list(islice(catalogue.reverse.words_using(sememe), top)),
                word_count=catalogue.reverse.count_using(sememe),
                kb=catalogue.lexicon.names.copy(),
            )
            for sememe in self._names.find(name, catalogue, lang)
        ]

    def offer(self, text: str, top: int = OFFERED) -> list[Offer]:
        """HowNet's sememes that may be meant by a word, or by part of a name. The best is first. It asks no LLM."""
        _check_top(top)
        return self._names.offers(checked_text(text, "text"), hownet_taxonomy(), self.predictor.options.lang)[:top]

    def _find_by_tree(self, kdml: str, text: str, top: int, catalogue: Catalogue) -> list[Meaning]:
        from sfcw.lookup.description import Description
        from sfcw.lookup.finder import Finder, Pattern

        tree = written_tree(checked_text(kdml, "tree", MAX_DEFINITION_LENGTH))
        meant = {name: self._names.find(name, catalogue) for name in tree.sememes}
        pattern = Pattern(tree, lambda label: meant.get(label, [label]))
        found = Finder(catalogue, None).with_pattern(pattern, top, Description(text, catalogue) if text else None)
        # A knowledge base may have roles of its own, so one that HowNet lacks is wrong only if nothing has it.
        if not found and (roles := [name for kind, name in check_tree(kdml).unknown if kind == "role"]):
            raise RowError(str(Problem.of("role", roles[0])))
        return found

    def _other_words_for(self, word: str | None, top: int, catalogue: Catalogue) -> list[str]:
        """A listed word's neighbours. Nothing is predicted for it, so no LLM is asked."""
        row = {"word": word, "lang": hownet_language_of(word or "en")}
        subject = word and catalogue.space and annotated_subject(word, None, self.predictor.rank_senses([row])[0])
        nearest = self.neighbours(row, top, lang=catalogue.lexicon.lang) if subject else []
        return [found.second.word or "" for found in nearest]

    def _wanted_language(self, text: str, lang: str | None) -> Lang:
        stated = lang or self.predictor.options.lang
        return _hownet_language(stated) if stated else hownet_language_of(text or "en")


def _check_top(top: int) -> None:
    if top < 1:
        raise UsageError(f"top must be at least 1, not {top}")


def _check_measure(measure: str) -> None:
    if measure not in get_args(Measure):
        raise UsageError(f"measure must be {' or '.join(get_args(Measure))}, not {measure!r}")


def _hownet_language(name: str) -> Lang:
    if (code := parse_language(name)) not in HOWNET:
        raise UsageError(f"words can be listed in English or Chinese, not in {language(code).name}")
    return language(code).hownet
