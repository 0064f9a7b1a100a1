"""One side of a comparison: a word in its senses, or a tree."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from sfcw.errors import RowError
from sfcw.languages import HOWNET, hownet_language_of, parse_pos, word_key
from sfcw.lexicon.checking import check_tree
from sfcw.lookup.results import Meaning, Measure
from sfcw.prediction import Prediction
from sfcw.predictor import Predictor, WordOrRow
from sfcw.query import MAX_WORD_LENGTH, as_row
from sfcw.sememes import Tree, parse_kdml
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.sense import Sense

_LONGEST_TERM = {"en": 4, "zh": 6}
"""An unlisted text with more words is taken for a sentence. A new Chinese term is cut into many short words."""
_BARE_KEYS = {"word", "pos", "lang", "id"}
_CLAUSE_WORDS = frozenset(["subject", "object", "be", "have", "aux", "pron", "pronoun", "aspect", "degree"])
_SENTENCE_END = re.compile(r"[.!?。！？]$")


class Subject(NamedTuple):
    meanings: list[Meaning]
    """Its senses that have sememes, the likeliest first."""
    chances: list[float]
    lang: str | None = None
    senses: Sequence[Sense] = ()
    """All that it may mean, with or without sememes. A tree has none."""
    is_bare: bool = False
    """Whether nothing but the word tells which sense is meant."""


def read_subject(given: WordOrRow, predictor: Predictor, measure: Measure, pos: str | None = None) -> Subject:
    """What the knowledge base lacks is predicted."""
    row = {"pos": pos, **as_row(given)}
    if isinstance(text := row.get("word"), str) and text.lstrip("= ").startswith(("{", "｛")):
        tree = written_tree(text)
        written = Meaning(str(tree), list(tree.sememes), None, None, None, "checked", word=None, source="kdml")
        return Subject([written], [1])
    if predictor.options.lang in HOWNET and isinstance(text, str):
        # The script tells English from Chinese, so that option names only the language of the words listed.
        row["lang"] = row.get("lang") or hownet_language_of(text)
    (senses,) = predictor.rank_senses([row])
    if not senses and isinstance(text, str) and not row.get("definition") and is_sentence(text, predictor):
        raise RowError(f"{text!r} is a sentence, not a word; define it if it is a term, or else use `sfcw find`")
    is_bare = row.keys() <= _BARE_KEYS and isinstance(text, str) and not predictor.options.ignore_known
    if measure == "meaning" and is_bare and (listed := annotated_subject(str(text).strip(), row.get("pos"), senses)):
        return listed
    (result,) = predictor.predict_many([row], explain=False)
    if result.error or not result.lang:
        raise RowError(result.error)
    if result.status == "abstained":
        raise RowError(f"{result.word!r} is not in {' or '.join(result.kb)}, and there is too little to predict it")
    return subject_of(result, senses)


def written_tree(kdml: str) -> Tree:
    """With its sememes and roles spelt as HowNet spells them."""
    if not (tree := parse_kdml(kdml)).sememes:
        raise RowError(f"{tree} has no sememe")
    return parse_kdml(check_tree(kdml).kdml)


def annotated_subject(word: str, pos: str | None, senses: Sequence[Sense]) -> Subject | None:
    """A bare word whose likeliest sense is annotated needs no prediction. Its other senses still have their vectors."""
    senses = [sense for sense in senses if can_be(sense, parse_pos(pos) if pos else None)]
    if not (senses and senses[0].sememes) or word_key(word) != word_key(senses[0].lemma):
        return None
    annotated = [sense for sense in senses if sense.sememes]
    meanings = [Meaning.of(word, sense) for sense in annotated]
    return Subject(meanings, [sense.chance for sense in annotated], senses[0].lang, senses, is_bare=True)


def subject_of(result: Prediction, senses: Sequence[Sense]) -> Subject:
    """From a row's answer, and the senses that are listed for it."""
    is_bare = result.typed.keys() <= _BARE_KEYS
    if is_bare and result.senses and senses:
        meanings = [Meaning.of(result.word, sense) for sense in result.senses]
        return Subject(meanings, [sense.chance or 0 for sense in result.senses], result.lang, senses, is_bare)
    word = result.word or ""
    unlisted = Sense(lang=result.lang or "", lemma=word, tag="", source="knowledge", words=(word,), pos=result.pos)
    meant = next((s for s in senses if s.id == result.sense), replace(unlisted, definition=result.definition))
    meant = replace(meant, chance=1, sememes=tuple(result.sememes))
    return Subject([Meaning.of(result.word, result)], [1], result.lang, [meant], is_bare)


def annotated_as(senses: Sequence[Sense], kdml: str | None, sememes: Sequence[str]) -> list[Sense]:
    """The senses that have this annotation. If it is only a set, their trees may be any."""
    return [sense for sense in senses if {*sense.sememes} == {*sememes} and kdml in (None, sense.kdml)]


def is_sentence(text: str, predictor: Predictor) -> bool:
    if len(text) > MAX_WORD_LENGTH or (text.isascii() and len(text.split()) < 2):
        return False
    lang = hownet_language_of(text)
    words = [word for word in predictor.toolkit(lang).ranker.reader.read(text, lang) if word.kind != "mark"]
    is_clause = "-" not in text and any(word.kind in _CLAUSE_WORDS for word in words)
    has_stop = len(words) > 1 and bool(_SENTENCE_END.search(text))
    return len(words) > _LONGEST_TERM[lang] or has_stop or (len(words) > 2 and is_clause)
