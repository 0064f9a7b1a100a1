"""The first stage: a row's language, its ids, its word's senses, and which of them it means."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, get_args

from msgspec.structs import replace

from sfcw.errors import CallError, DataError, RowError
from sfcw.fields import Case, FieldKind, Query
from sfcw.fields.query import MAX_WORD_LENGTH, failed_row
from sfcw.languages import HOWNET, language, word_key
from sfcw.lexicon import Lexicon
from sfcw.pipeline.resources import Pipeline
from sfcw.prediction import Notice, Prediction
from sfcw.sememes.sets import f1
from sfcw.senses.base import WordSense
from sfcw.senses.listing import annotated, ranked
from sfcw.thesauri import Thesauri
from sfcw.thesauri.ids import synset_id

_OWN_FIELDS = 8
"""A sense that agrees with a row's own synonyms by half is as likely as one 55 times as common that does not at all."""

WordOrRow = str | Mapping[str, Any]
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


def with_senses(case: Case, senses: Sequence[WordSense], thesauri: Thesauri) -> Case:
    """The case of a row that means the first of these senses."""
    row, first = case.row, senses[0]
    query = row if first.sememes else sense_query(row, first, thesauri)
    source = "sense" if first.definition and not row.definition else case.definition_source
    return replace(case, query=query, key=word_key(query.word), given=row, senses=(*senses,), definition_source=source)


def sense_query(row: Query, sense: WordSense, thesauri: Thesauri) -> Query:
    """What a scorer is asked about one sense of the row's word."""
    word, pos = sense.lemma or row.word, sense.pos or row.pos
    query = replace(row, word=word, definition=sense.definition, pos=pos, synset=sense.synset, context=None)
    if row.lang in HOWNET or not sense.synset:
        return query
    return in_english(query, thesauri.wordnet.require(sense.synset).words[0])


def in_english(query: Query, word: str) -> Query:
    """Words of a third language are no evidence to a scorer."""
    return replace(query, word=word, lang="en", context=None, synonyms=None, hypernyms=None)


class Resolver:
    def __init__(
        self, pipeline: Callable[[str], Pipeline], lang: str | None, ask_babelnet: Callable[[Query], Query]
    ) -> None:
        self._pipeline, self._lang, self._ask_babelnet = pipeline, lang, ask_babelnet

    def resolve(self, items: Iterable[Item]) -> list[Case | Prediction]:
        """A case for each row, or the result of one that is at fault."""
        resolved: list[Case | Prediction] = []
        bare: dict[str, dict[int, Case]] = defaultdict(dict)
        for item in items:
            if not isinstance(item, (Case, Prediction)):
                item = self._read(item)
                if isinstance(item, Case) and self._leaves_sense_open(item):
                    bare[item.query.lang][len(resolved)] = item
            resolved.append(item)
        for lang, cases in bare.items():
            for place, case in zip(cases, self._choose_senses(lang, list(cases.values())), strict=True):
                resolved[place] = case
        return resolved

    def _read(self, row: WordOrRow) -> Case | Prediction:
        values = {"word": row} if isinstance(row, str) else row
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
        query, source = row, row.definition and "input"
        if row.synset or row.babelnet:
            # A synset is described by WordNet's lemmas and gloss.
            query = row = self._described(row if row.word else replace(row, lang="en"))
            source = source or (row.definition and "sense")
            if row.lang not in HOWNET and row.synset:
                query = in_english(row, self._pipeline("en").thesauri.wordnet.require(row.synset).words[0])
        pipeline, key = self._pipeline(query.lang), word_key(query.word)
        lexicon, given = pipeline.lexicon, None if query is row else row
        if pipeline.options.ignore_known:
            hidden = frozenset(own_senses(lexicon, key, query.synset, query.babelnet))
            return Case(query, key, hidden, given, definition_source=source)
        senses = tuple([annotated(lexicon, number, 1.0) for number in _named_senses(query, key, lexicon)])
        return Case(query, key, given=given, senses=senses, definition_source=source)

    def _described(self, query: Query) -> Query:
        """With the word, gloss, part of speech and other id of the synset that it names."""
        pipeline = self._pipeline(query.lang)
        if known := pipeline.lexicon.by_id.get(query.synset or query.babelnet or ""):
            sense = pipeline.lexicon.senses[known[0]]
            return replace(
                query,
                word=query.word or "".join(sense.words[:1]),
                definition=query.definition or sense.definition,
                pos=sense.pos or query.pos,
                synset=sense.synset,
                babelnet=query.babelnet or sense.babelnet,
            )
        synset = query.synset
        with suppress(DataError):  # Without BabelSememe's ids there is still BabelNet.
            synset = synset or pipeline.thesauri.wordnet_ids.get(query.babelnet or "")
        if not synset:
            return query if query.word and query.definition else self._ask_babelnet(query)
        found = pipeline.thesauri.wordnet.require(synset)
        word, definition = query.word or found.words[0], query.definition or found.gloss
        return replace(query, word=word, definition=definition, pos=found.pos, synset=found.id)

    def _leaves_sense_open(self, case: Case) -> bool:
        query = case.query
        if query.lang not in HOWNET:
            return True
        return not (
            query.definition or query.synset or query.babelnet or self._pipeline(query.lang).options.ignore_known
        )

    def _choose_senses(self, lang: str, cases: Sequence[Case]) -> list[Case]:
        pipeline = self._pipeline(lang)
        try:
            ranked = pipeline.finder(lang).rank([case.query for case in cases])
        except (RowError, DataError) as error:
            if lang in HOWNET:
                raise
            return [replace(case, abstains=True).noting(Notice(str(error))) for case in cases]
        return [self._meaning(case, senses, pipeline) for case, senses in zip(cases, ranked, strict=True)]

    def _meaning(self, case: Case, senses: Sequence[WordSense], pipeline: Pipeline) -> Case:
        lang = case.query.lang
        if not senses and lang not in HOWNET:
            lacking = f"no {language(lang).name} wordnet in use has this word; an LLM named by --backend can define it"
            return replace(case, abstains=True).noting(Notice(lacking))
        if senses and lang not in HOWNET and pipeline.options.ignore_known:
            case = replace(case, hidden=frozenset(_by_id(pipeline.lexicon, senses[0].synset, None)))
            senses = [replace(senses[0], kdml=None, sememes=())]
        row = case.query
        if senses and lang in HOWNET and (row.synonyms or row.hypernyms or row.translations):
            senses = _by_own_fields(case, senses, pipeline)
        return with_senses(case, senses, pipeline.thesauri) if senses else case


def _by_own_fields(case: Case, senses: Sequence[WordSense], pipeline: Pipeline) -> Sequence[WordSense]:
    """The senses, weighed by how well they agree with the words that the row gives. Those words, and not a synset that
    nobody has said is meant, describe a sense that would have to be predicted."""
    source, members = pipeline.context.fields, []
    for kind in get_args(FieldKind):
        if (words := case.query.given(kind)) and (lexicon := source.lexicon_of(kind)):
            found = source.field(case, kind, "input", words).members
            members += [[lexicon.senses[number].sememes for number in member.senses] for member in found]

    def weight(sense: WordSense) -> float:
        agreements = [max(f1(sense.sememes, theirs) for theirs in member) for member in members]
        return sense.chance * math.exp(_OWN_FIELDS * sum(agreements) / (len(agreements) or 1))

    weighed = ranked(replace(sense, chance=weight(sense)) for sense in senses)
    return weighed if weighed[0].sememes else ()


def _by_id(lexicon: Lexicon, synset: str | None, babelnet: str | None) -> Sequence[int]:
    return lexicon.by_id.get(synset or "") or lexicon.by_id.get(babelnet or "") or ()


def _named_senses(query: Query, key: str, lexicon: Lexicon) -> Sequence[int]:
    """Those that the row names outright: by an id, or by the very definition under which a user checked one."""
    if query.synset or query.babelnet:
        return _by_id(lexicon, query.synset, query.babelnet)
    if not query.definition or query.lang not in HOWNET:
        return ()
    senses = ((number, lexicon.senses[number]) for number in lexicon.senses_of(key, query.pos))
    return [number for number, sense in senses if sense.origin == "checked" and sense.definition == query.definition]
