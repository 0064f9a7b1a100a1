"""Questions about meanings: how alike two are, and which words are near one, fit a description or use a sememe."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice, product
from typing import TYPE_CHECKING, Any, get_args

from sfcw.errors import CallError, NotAskedError, RowError, UsageError
from sfcw.languages import HAN, HOWNET, Lang, hownet_language_of, language, parse_language, parse_pos, word_key
from sfcw.lexicon import hownet_taxonomy
from sfcw.lexicon.checking import Problem, check_tree
from sfcw.lexicon.taxonomy import hownet_opposites
from sfcw.lookup.catalogue import Catalogue
from sfcw.lookup.results import Comparison, Meaning, Measure, Offer, SememeEntry
from sfcw.lookup.subject import Subject, annotated_subject, read_subject, written_tree
from sfcw.predictor import Predictor, WordOrRow
from sfcw.query import MAX_DEFINITION_LENGTH, checked_text
from sfcw.sememes import Taxonomy

if TYPE_CHECKING:
    from sfcw.lookup.finder import Pattern
    from sfcw.vectors import Vectors

__all__ = ["Comparison", "Lookup", "Meaning", "Offer", "SememeEntry"]

NEIGHBOURS = 10
WORDS_SHOWN = 30
OFFERED = 7
FOUND = 10
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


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

    def similarity(
        self, first: WordOrRow, second: WordOrRow, *, pos: str | None = None, measure: Measure = "meaning"
    ) -> Comparison:
        """Each side is a word, a synset id, KDML or an input row. What the knowledge base lacks is predicted."""
        _check_measure(measure)
        ours, theirs = (read_subject(side, self.predictor, measure, pos) for side in (first, second))
        catalogue = self._catalogue(ours.lang or theirs.lang)
        self._check_names(catalogue, ours, theirs)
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
        """The most similar annotated words, of `lang` or else of this one's language. Each is a `second`."""
        from sfcw.lookup.likeness import Likeness
        from sfcw.lookup.neighbours import nearest_by_meaning, nearest_by_sememes

        _check_top(top)
        _check_measure(measure)
        wanted = _hownet_language(lang) if lang else self.predictor.options.lang
        subject = read_subject(word, self.predictor, measure, pos)
        catalogue = self._catalogue(wanted or subject.lang)
        self._check_names(catalogue, subject)
        if measure == "sememes":
            return nearest_by_sememes(subject, catalogue, parse_pos(pos) if pos else None, top)
        profile = Likeness(self._catalogue(subject.lang or catalogue.lexicon.lang)).profile(subject)
        return nearest_by_meaning(profile, catalogue, parse_pos(pos) if pos else None, top)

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
        catalogue = self._catalogue(self._wanted_language(text, lang))
        if tree:
            pattern = self._pattern(tree, catalogue)
            found = Finder(catalogue, None).with_pattern(pattern, top, Description(text, catalogue) if text else None)
            # A knowledge base may have roles of its own, so one that HowNet lacks is wrong only if nothing has it.
            for kind, name in () if found else check_tree(tree).unknown:
                if kind == "role":
                    raise RowError(str(Problem.of(kind, name)))
            return found
        description = Description(text, catalogue)
        if guesses is None or isinstance(guesses, str):
            guesses = [guesses] if guesses else self.guesses(text, lang=lang)
        guesses = guesses or self._other_words_for(description.only_word, top, catalogue)
        return Finder(catalogue, self._own_model).described(description, top, guesses)

    def prepare(self, lang: str = "en") -> None:
        """Builds and opens now the index that the first search or list of neighbours would."""
        _ = self._catalogue(lang).glossaries

    def guesses(self, text: str, *, lang: str | None = None) -> list[str]:
        """What the chosen LLM takes a description to mean, if one was chosen. Any thread may wait here."""
        if not self.has_llm or not (text := checked_text(text, "text", MAX_DEFINITION_LENGTH)):
            return []
        from sfcw.llm.tasks.find import find_prompt, parse_guesses

        llm = self.predictor.llm()
        (answer,) = llm.broker.ask(llm.client, [find_prompt(text, self._wanted_language(text, lang))])
        if isinstance(answer, NotAskedError):
            return []
        if isinstance(answer, CallError):
            raise answer
        return parse_guesses(answer)

    def advice(self, text: str) -> list[str]:
        """What `find` has to do without for this description, and what would help."""
        if not text or self.has_llm or self._own_model:
            return []
        if HAN.search(text):
            return [
                "Chinese is read word by word, since the default model reads only English; "
                f"an LLM (--backend) would find more, and so would --vectors {MULTILINGUAL_MODEL}"
            ]
        reader = self.predictor.toolkit("en").ranker.reader
        return [*reader.warnings("topics"), *reader.warnings("model")]

    def sememe(self, name: str, top: int = WORDS_SHOWN, *, lang: str | None = None) -> list[SememeEntry]:
        """Each sememe with this name, or with it as either half. Without `lang`, the name's script picks the words."""
        _check_top(top)
        name, taxonomy = checked_text(name, "name"), hownet_taxonomy()
        lang = lang or self.predictor.options.lang
        catalogue = self._catalogue(lang) if lang else self._catalogue_for(name)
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
            for sememe in self._named(name, catalogue, lang)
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

    def _other_words_for(self, word: str | None, top: int, catalogue: Catalogue) -> list[str]:
        """Its neighbours, if it is listed. Nothing is predicted for it, so no LLM is asked."""
        row = {"word": word, "lang": hownet_language_of(word or "en")}
        subject = word and catalogue.space and annotated_subject(word, None, self.predictor.rank_senses([row])[0])
        nearest = self.neighbours(row, top, lang=catalogue.lexicon.lang) if subject else []
        return [found.second.word or "" for found in nearest]

    def _check_names(self, catalogue: Catalogue, *subjects: Subject) -> None:
        """A misspelt sememe in a written tree would pass for a meaning that is unlike every other."""
        for kdml in (meaning.kdml for each in subjects for meaning in each.meanings if meaning.source == "kdml"):
            for kind, name in check_tree(kdml or "").unknown:
                if kind == "sememe" and len(self._named(name, catalogue, None)) > 1:
                    raise RowError(str(Problem.of(kind, name)))

    def _wanted_language(self, text: str, lang: str | None) -> Lang:
        stated = lang or self.predictor.options.lang
        return _hownet_language(stated) if stated else hownet_language_of(text or "en")

    def _pattern(self, kdml: str, catalogue: Catalogue) -> "Pattern":
        from sfcw.lookup.finder import Pattern

        tree = written_tree(checked_text(kdml, "tree", MAX_DEFINITION_LENGTH))
        meant = {name: self._named(name, catalogue, None) for name in tree.sememes}
        return Pattern(tree, lambda label: meant.get(label, [label]))

    def _named(self, name: str, catalogue: Catalogue, lang: str | None) -> list[str]:
        if not (found := catalogue.sememes.find(name) or catalogue.sememes.find(word_key(name))):
            offers = self._offers(name, catalogue.sememes, lang)[:OFFERED]
            raise RowError(f"no sememe is called {name!r}; {_advice([offer.name for offer in offers])}")
        return found

    @property
    def has_llm(self) -> bool:
        from sfcw.backends.context import is_llm

        return bool((name := self.predictor.options.provider) and is_llm(name))

    @cached_property
    def _own_model(self) -> "Vectors | None":
        """That of `--vectors`, if it reads sentences and is not the one that the glossaries were made with."""
        from sfcw.vectors import DEFAULT_MODEL, open_vectors

        options = self.predictor.options
        if not options.vectors or options.vectors in ("none", DEFAULT_MODEL):
            return None
        model = open_vectors(options.vectors, offline=options.offline)
        return model if model.reads_sentences else None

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


def _check_measure(measure: str) -> None:
    if measure not in get_args(Measure):
        raise UsageError(f"measure must be {' or '.join(get_args(Measure))}, not {measure!r}")


def _hownet_language(name: str) -> Lang:
    if (code := parse_language(name)) not in HOWNET:
        raise UsageError(f"words can be listed in English or Chinese, not in {language(code).name}")
    return language(code).hownet


def _advice(names: list[str]) -> str:
    if not names:
        return "give either half of a name such as human|人"
    return f"did you mean {' or '.join(filter(None, [', '.join(names[:-1]), names[-1]]))}?"
