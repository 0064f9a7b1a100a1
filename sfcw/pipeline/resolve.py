"""The first stage: checks a row, and finds what its ids name."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from sfcw.errors import CallError, RowError
from sfcw.fields import Case, Query
from sfcw.languages import HOWNET, word_key
from sfcw.lexicon import Lexicon
from sfcw.lexicon.ids import SenseId, synset_tag
from sfcw.pipeline.choose import in_english, meaning, unlisted
from sfcw.pipeline.toolkit import Toolkit
from sfcw.prediction import Notice, Prediction
from sfcw.query import MAX_WORD_LENGTH, as_row, failed_row
from sfcw.resources import Resources, catalogue
from sfcw.senses.ranker import given
from sfcw.senses.sources.annotations import annotated_senses, with_tree
from sfcw.senses.sources.wordnets import synset_senses
from sfcw.thesauri.foreign import Synset
from sfcw.thesauri.ids import synset_id

WordOrRow = str | Synset | Mapping[str, Any]
Item = WordOrRow | Case | Prediction
"""A row at any point of its way."""


def own_senses(lexicon: Lexicon, key: str, synset: str | None = None, babelnet: str | None = None) -> Sequence[int]:
    """The senses that would give a row's answer away."""
    if not (synset or babelnet):
        return lexicon.senses_of(key)
    # A knowledge base without ids may still have this sense, under its word.
    return _by_id(lexicon, synset, babelnet) or [n for n in lexicon.senses_of(key) if not lexicon.senses[n].synset]


def may_name_babelnet(row: Item) -> bool:
    """Whether resolving it may need the network: a BabelNet id that is new to sfcw is looked up there."""
    if isinstance(row, str):
        row = {"word": row}
    if not isinstance(row, Mapping):
        return False
    texts = [text for name in ("word", "synset", "babelnet") if isinstance(text := row.get(name), str)]
    if "bn:" not in unicodedata.normalize("NFKC", "".join(texts)).lower():
        return False
    return all(found.startswith("bn:") for text in texts if (found := synset_id(text.strip()[:MAX_WORD_LENGTH])))


class Resolver:
    def __init__(
        self, toolkit: Callable[[str], Toolkit], lang: str | None, ask_babelnet: Callable[[Query], Query]
    ) -> None:
        self._toolkit, self._lang, self._ask_babelnet = toolkit, lang, ask_babelnet

    def resolve(self, row: WordOrRow) -> Case | Prediction:
        """A case, which has no `given` if its sense is still to be chosen; or the result of a row that is at fault."""
        values = as_row(row)
        if not isinstance(values, Mapping):
            return Prediction(status="error", error=f"a row is a word or a mapping, not {type(values).__name__}")
        try:
            return self._case(Query.from_row(values, self._lang))
        except RowError as error:
            return failed_row(values, str(error))
        except CallError as error:
            notice = Notice.of(error, "the synset")
            return failed_row(values, notice.text).noting(notice)

    def _case(self, row: Query) -> Case:
        case = Case(row, word_key(row.word), definition_source=row.definition and "input")
        toolkit = self._toolkit(row.lang)
        if row.sense and not toolkit.options.ignore_known:
            return self._of_sense(case)
        if row.synset or row.babelnet:
            return self._of_synset(case)
        if not row.word:
            raise RowError("under --ignore-known, a row needs a word or a synset")
        if toolkit.options.ignore_known and row.lang in HOWNET:
            return unlisted(replace(case, hidden=frozenset(own_senses(toolkit.lexicon, case.key))), (), toolkit)
        return case

    def _of_sense(self, case: Case) -> Case:
        row = case.row
        lang, lemma, tag = SenseId.parse(row.sense or "")
        toolkit = self._toolkit(lang)
        is_its_word = case.key in ("", word_key(lemma))
        # Notes may give `Apple` a sense that `apple` lacks.
        for word in filter(None, (row.word, lemma if is_its_word else None)):
            if found := toolkit.ranker.by_id(replace(row, word=word, lang=lang)):
                row = replace(row, word=row.word or [*found.senses[0].spellings, lemma][0], lang=lang)
                return meaning(replace(case, query=row, notices=(*map(Notice, found.warnings),)), found.senses, toolkit)
        # A row may have tied a synset to a word that does not list it.
        tied = synset_id(f"wn:{tag}") if is_its_word else None
        row = replace(row, word=row.word or lemma, synset=row.synset or tied)
        if row.synset or row.babelnet:
            return self._of_synset(replace(case, query=row))
        raise RowError(f"{row.word!r} has no sense {row.sense} in the sources in use; its result lists those it has")

    def _of_synset(self, case: Case) -> Case:
        has_word = bool(case.row.word)
        row = self._described(case.row if has_word else replace(case.row, lang="en"))
        toolkit = self._toolkit("en" if row.synset else row.lang)
        key = word_key(row.word)
        case = Case(row, key, given=row, definition_source=case.definition_source or (row.definition and "sense"))
        if toolkit.options.ignore_known:
            return self._with_synset_hidden(case, toolkit)
        if has_word and row.synset and toolkit.options.lexicon:
            # The user may have corrected the synset for this word alone.
            own = self._toolkit(row.lang)
            found = own.ranker.by_id(replace(row, sense=f"{row.lang}:{key}:{synset_tag(row.synset)}"))
            if found and found.senses[0].own:
                return meaning(case, found.senses[:1], own)
        for own in dict.fromkeys([self._toolkit(row.lang), toolkit]):
            if numbers := _by_id(own.lexicon, row.synset, row.babelnet):
                annotated = annotated_senses(own.lexicon, numbers, row.lang, key)
                senses = [with_tree(sense, own.lexicon) for sense in annotated]
                return meaning(case, given(senses, senses[0]), own)
        if not row.synset:
            return case
        return meaning(case, synset_senses(toolkit.thesauri.wordnet.require(row.synset), None, row.lang, key), toolkit)

    def _with_synset_hidden(self, case: Case, toolkit: Toolkit) -> Case:
        row = case.row
        if row.lang not in HOWNET and row.synset:
            query = in_english(row, toolkit.thesauri.wordnet.require(row.synset).words[0])
            case = replace(case, query=query, key=word_key(query.word))
        lexicon = self._toolkit(case.query.lang).lexicon
        return replace(case, hidden=frozenset(own_senses(lexicon, case.key, row.synset, row.babelnet)))

    def _described(self, query: Query) -> Query:
        """The query with the word, gloss, part of speech and other id of the synset that it names."""
        toolkit = self._toolkit(query.lang)
        if known := toolkit.lexicon.by_id.get(query.synset or query.babelnet or ""):
            sense = toolkit.lexicon.senses[known[0]]
            return replace(
                query,
                word=query.word or "".join(sense.words[:1]),
                definition=query.definition or sense.definition,
                pos=sense.pos or query.pos,
                synset=sense.synset,
                babelnet=query.babelnet or sense.babelnet,
            )
        thesauri, synset = toolkit.thesauri, query.synset
        if not synset:
            ids = Resources(thesauri.resources).optional(catalogue.BABELNET_IDS, lambda: thesauri.wordnet_ids)
            synset = ids.get(query.babelnet or "") if ids else None
        if not synset:
            return query if query.word and query.definition else self._ask_babelnet(query)
        found = thesauri.wordnet.require(synset)
        word, definition = query.word or found.words[0], query.definition or found.gloss
        return replace(query, word=word, definition=definition, pos=found.pos, synset=found.id)


def _by_id(lexicon: Lexicon, synset: str | None, babelnet: str | None) -> Sequence[int]:
    return lexicon.by_id.get(synset or "") or lexicon.by_id.get(babelnet or "") or ()
