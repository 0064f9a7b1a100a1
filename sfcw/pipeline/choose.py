"""The second stage: which of its word's senses a row means, and what a scorer is to be asked if that has no tree."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from msgspec.structs import replace

from sfcw.fields import Case, Query
from sfcw.languages import HAN, HOWNET, language, word_key
from sfcw.pipeline.toolkit import Toolkit
from sfcw.prediction import Notice
from sfcw.query import FIELD_COLUMNS
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.ranker import Ranking
from sfcw.senses.sense import Sense
from sfcw.senses.suggestions import suggestion

_POS_NAMES = {"n": "a noun", "v": "a verb", "a": "an adjective", "r": "an adverb"}
_AROUND_AN_EQUIVALENT = re.compile(r"[(（][^()（）]*[)）]|[,;，；。].*|^\s*(?:to be|to|an?|the) ", re.DOTALL)
_LONGEST_EQUIVALENT = 4
"""In words, or in Chinese characters."""


def choose(cases: Sequence[Case], toolkit: Toolkit) -> list[Case]:
    rankings = toolkit.ranker.rank([case.row for case in cases])
    return [_chosen(case, ranking, toolkit) for case, ranking in zip(cases, rankings, strict=True)]


def _chosen(case: Case, ranking: Ranking, toolkit: Toolkit) -> Case:
    row, (senses, hints, warnings) = case.row, ranking
    fits_nothing = sum(sense.chance for sense in senses) < 0.5
    if fits_nothing and all(sense.source == "names" for sense in senses):
        senses, warnings = (), tuple(toolkit.ranker.senses_for(row).warnings)
    case = replace(case, notices=(*case.notices, *map(Notice, warnings)), is_in_doubt=bool(hints and senses))
    if not senses:
        return _new_word(case, toolkit)
    if senses[0].origin != "checked" and _goes_by_own_fields(row, toolkit):
        return unlisted(case, senses, toolkit)
    if row.pos and not row.sense and not can_be(senses[0], row.pos):
        is_possible = any(can_be(sense, row.pos) for sense in senses)
        which = "the likeliest sense is not" if is_possible else "no listed sense of this word is"
        case = case.noting(Notice(f"{which} {_POS_NAMES[row.pos]}"))
        if not is_possible and not row.definition and hints in ((), ("sentence",)):
            return _in_new_part_of_speech(case, senses, toolkit)
    if fits_nothing:
        case = case.noting(Notice(f"no listed sense of this word fits the {' and the '.join(hints)}"))
        # A sentence does not say what a new sense means, so the likeliest listed one is the best guess.
        if hints != ("sentence",) and _can_be_scored(row, toolkit):
            return unlisted(case, senses, toolkit)
    return meaning(case, senses, toolkit)


def _new_word(case: Case, toolkit: Toolkit) -> Case:
    row = case.row
    is_described = row.definition or row.synonyms or row.translations
    if not is_described and (advice := suggestion(row, toolkit.ranker.inventory)):
        case = case.noting(Notice(advice))
    return unlisted(case, (), toolkit)


def _goes_by_own_fields(row: Query, toolkit: Toolkit) -> bool:
    """Whether the row has all that a scorer of fields needs, so that the word's listed senses are passed over."""
    has_fields = bool(row.definition and (row.synonyms or row.hypernyms))
    return has_fields and toolkit.options.scorer_reads_only_fields and _can_be_scored(row, toolkit)


def _in_new_part_of_speech(case: Case, senses: Sequence[Sense], toolkit: Toolkit) -> Case:
    """English makes a verb of any noun, so the sense is taken for a new one.

    A Chinese word's parts of speech are only guessed, and its listed senses already cover those that it can have.
    """
    halved = [replace(sense, chance=sense.chance / 2) for sense in senses]
    if any(sense.pos_is_guess for sense in senses if sense.source != "names"):
        return meaning(replace(case, is_in_doubt=True), halved, toolkit)
    return unlisted(replace(case, is_in_doubt=False), halved, toolkit)


def meaning(case: Case, senses: Sequence[Sense], toolkit: Toolkit) -> Case:
    """The case of a row that means the first of these senses."""
    row, first, lexicon = case.row, senses[0], toolkit.lexicon
    if toolkit.options.ignore_known and first.synset and row.lang not in HOWNET:
        case = replace(case, hidden=frozenset(lexicon.by_id.get(first.synset, ())))
        first = replace(first, kdml=None, sememes=())
        senses = [first]
    is_own_definition = row.definition and case.definition_source == "input"
    source = "input" if is_own_definition else first.definition and first.defined_by
    case = replace(case, given=row, senses=(*senses,), is_listed=True, definition_source=source or None)
    if first.sememes:
        return replace(case, query=replace(row, lang=lexicon.lang) if row.lang not in HOWNET else row, by_gloss=None)
    if first.synset:
        synset = toolkit.thesauri.wordnet.require(first.synset)
        # A query's own word is left out of its fields. So a word that is annotated without an id is not the one
        # asked about, and its annotation counts as a synonym's.
        word = next(filterfalse(lexicon.has_sense_without_id, synset.words), synset.words[0])
        query = Query(word=word, definition=synset.gloss, pos=synset.pos, synset=synset.id)
        return _asking(case, _with_fields_of(row, query))
    return _defined(case, _with_fields_of(row, _query_for(first)), toolkit)


def _query_for(sense: Sense) -> Query:
    """A note's gloss is preferred, being in the word's language. Notes have no synonyms, so a hypernym stands in."""
    note = sense.note if sense.note and sense.note.gloss else None
    return Query(
        word=[*sense.spellings, sense.lemma][0],
        lang=sense.lang,
        definition=note.gloss if note else sense.definition,
        pos=sense.pos,
        synonyms=(sense.hypernyms[:1] if note else sense.words[1:]) or None,
        hypernyms=sense.hypernyms or None,
        translations=sense.translations or None,
    )


def unlisted(case: Case, senses: Sequence[Sense], toolkit: Toolkit) -> Case:
    """The case of a row that means none of these senses."""
    row = query = case.row
    if senses and not row.definition and (words := row.synonyms or row.hypernyms or row.translations):
        # With no definition, a scorer would take the word in its usual sense, which is the one ruled out.
        query = replace(row, definition=", ".join(words))
    return _defined(replace(case, given=row, senses=(*senses,), is_listed=False), query, toolkit)


def in_english(query: Query, word: str) -> Query:
    """The query under an English word, without the sentence and fields that an English scorer cannot read."""
    return replace(query, word=word, lang="en", context=None, synonyms=None, hypernyms=None, translations=None)


def _defined(case: Case, query: Query, toolkit: Toolkit) -> Case:
    """A scorer reads one language, so a definition in another is put to that language's scorer as well."""
    lang = _definitions_language(query, toolkit)
    if lang == query.lang and lang in HOWNET:
        return _asking(case, query)
    if lang not in HOWNET:
        name = language(lang).name
        advice = "define it in English, or name a wordnet with --thesaurus or an LLM with --backend"
        lacking = f"no {name} wordnet in use has this {'sense' if case.senses else 'word'}; {advice}"
        return replace(case, abstains=True, notices=(Notice("; ".join([*(n.text for n in case.notices), lacking])),))
    word = _equivalent(query.definition or "") or query.word
    # Translated back, the gloss would lead to the very entry that is hidden.
    by_gloss = replace(in_english(query, word), lang=lang, translations=() if case.hidden else (query.word,))
    if query.lang not in HOWNET:
        return _asking(case, replace(by_gloss, translations=None))
    return replace(_asking(case, replace(query, definition=None)), by_gloss=by_gloss)


def _definitions_language(query: Query, toolkit: Toolkit) -> str:
    if not query.definition or (query.definition.isascii() and language(query.lang).in_wordnet):
        return query.lang
    return toolkit.ranker.reader.language_of(query.definition, query.lang)


def _can_be_scored(row: Query, toolkit: Toolkit) -> bool:
    return _definitions_language(row, toolkit) in HOWNET


def _equivalent(definition: str) -> str | None:
    """The word or short phrase with which a bilingual dictionary's gloss mostly begins."""
    phrase = _AROUND_AN_EQUIVALENT.sub("", _AROUND_AN_EQUIVALENT.sub("", definition)).strip()
    return phrase if len(HAN.findall(phrase) or phrase.split()) <= _LONGEST_EQUIVALENT else None


def _with_fields_of(row: Query, query: Query) -> Query:
    if row.lang != query.lang:
        return query
    own = {name: getattr(row, name) for name in FIELD_COLUMNS.values()}
    return replace(query, **{name: words for name, words in own.items() if words is not None})


def _asking(case: Case, query: Query) -> Case:
    return replace(case, query=query, key=word_key(query.word), by_gloss=None, abstains=False)
