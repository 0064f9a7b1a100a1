"""Recovers what sfcw wrote in a result whose columns were deleted or typed over, by predicting its rows again."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import ceil
from typing import TYPE_CHECKING, Any, NamedTuple

from sfcw.corrections.answers import Answers
from sfcw.corrections.rows import has_input, replaced_in
from sfcw.errors import DataError, InputError
from sfcw.languages import word_key
from sfcw.lexicon.changes import HINTS
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.ids import SenseId
from sfcw.lexicon.results import cell, is_same_tree
from sfcw.prediction import Prediction
from sfcw.tables import Row

if TYPE_CHECKING:
    from sfcw.senses.sense import Sense

Cells = dict[str, Any]

_SAMPLE = 100
_BEYOND_CHANCE = 3
"""Fewer trees than this that equal sfcw's do not show that a table is a result: a person may write the same ones."""
_log = logging.getLogger(__name__)


class _Offer(NamedTuple):
    kdml: str
    is_kept: bool
    """Whether the row has this very tree."""
    has_gloss: bool
    """Whether the row's definition is a listed sense's gloss."""


def with_offers(
    rows: Sequence[Row], results: Sequence[Cells | None], answers: Answers, *, was_result: bool
) -> list[Cells | None]:
    """`results`, with the column `original_kdml` restored where it seems to have been deleted.

    If half of a sample of the trees are sfcw's answers, the table is a result, and every row gets it. In any other
    table, only those rows get it that are marked as accepted, or have sfcw's answer to the letter.
    """
    restored = list(results)
    cut = {n: cells for n, row in enumerate(rows) if _lacks_offer(cells := results[n] or row.values)}
    if not cut:
        return restored
    with suppress(DataError):
        sample = _offers(list(cut.values())[:: ceil(len(cut) / _SAMPLE)], answers)
        kept = [offer for offer in sample if offer.is_kept]
        has_gloss = any(offer.has_gloss for offer in kept)
        is_result = was_result or (2 * len(kept) >= len(sample) and (has_gloss or len(kept) >= _BEYOND_CHANCE))
        due = {
            n: cells
            for n, cells in cut.items()
            if is_result or cell(cells, "accept") or (kept and _is_spelt_out(cells["kdml"]))
        }
        for (n, cells), offer in zip(due.items(), _offers(list(due.values()), answers), strict=True):
            if is_result or offer.is_kept or cell(cells, "accept"):
                restored[n] = {**cells, "original_kdml": offer.kdml}
    if taken := sum(restored[n] is None and _is_spelt_out(cells["kdml"]) for n, cells in cut.items()):
        _log.info("The table has no `original_kdml`, so trees that sfcw does not give count as yours: %s", taken)
    return restored


def _is_spelt_out(kdml: object) -> bool:
    """Whether the tree is spelt as sfcw writes one, with both halves of each name."""
    with suppress(InputError):
        return check_tree(str(kdml)).kdml == kdml
    return False


def with_filled(row: Cells, answers: Answers) -> Cells:
    """Restores the column `filled`, which lists the cells that sfcw filled in.

    A definition is sfcw's if it is a listed sense's gloss, word for word. Any other is the user's.
    """
    is_said = has_input(row) or any(cell(row, name) for name in ("filled", "definition_source", "senses"))
    if is_said or not row.get("definition"):
        return row
    with suppress(DataError):
        (senses,) = answers.with_own.rank_senses([_asked(row, "word", "lang", "sense", "synset")])
        if sense := _glossed(row, senses):
            filled = ["definition", "sense", "synset", "babelnet"]
            if row.get("pos") == sense.pos:
                filled.append("pos")
            ids = {"sense": row.get("sense") or sense.id, "synset": row.get("synset") or sense.synset}
            return row | ids | {"filled": "; ".join(filled)} if row.get("word") else row
        if senses:
            return row | {"definition_source": "input"}
    return row


def is_reworded(answer: Prediction, answers: Answers) -> bool:
    """Whether the row's word was typed over, so that its sense is of neither that word nor its base form."""
    lemma = word_key(SenseId.parse(answer.sense or "").lemma)
    if lemma in ("", word_key(answer.word or "")) or "sense" in answer.typed:
        return False
    with suppress(DataError):
        row = {"word": answer.word, "lang": answer.lang}
        listed = answers.with_own.rank_senses([row, row | _asked(answer.typed, "pos", "synset", "definition", *HINTS)])
        return all(word_key(SenseId.parse(sense.id).lemma) != lemma for senses in listed for sense in senses)
    return False


def _lacks_offer(row: Mapping[str, Any]) -> bool:
    says_more = "original_kdml" in row or cell(row, "senses") or cell(row, "sememes") or replaced_in(row)
    return bool(row.get("kdml")) and not says_more and row.get("origin") != "checked"


def _offers(rows: Sequence[Mapping[str, Any]], answers: Answers) -> list[_Offer]:
    """sfcw's tree for each row. The first run may or may not have had the lexicon and `pos`, so all are tried."""
    listed = answers.without_own.rank_senses(_asked(row, "word", "lang") for row in rows)
    glossed = list(map(_glossed, rows, listed))
    asked = [
        _asked(row, "word", "lang", "synset", *HINTS) | ({"sense": sense.id} if sense else _asked(row, "definition"))
        for row, sense in zip(rows, glossed, strict=True)
    ]
    with_pos = [each | _asked(row, "pos") for each, row in zip(asked, rows, strict=True)]
    predictors = dict.fromkeys([answers.without_own, answers.with_own])
    runs = [predictor.predict_many(each, explain=False) for predictor in predictors for each in (asked, with_pos)]
    offers = []
    for row, sense, results in zip(rows, glossed, zip(*runs, strict=True), strict=True):
        is_kept = any(each.origin != "checked" and is_same_tree(each.kdml, row["kdml"]) for each in results)
        offers.append(_Offer(row["kdml"] if is_kept else results[0].kdml or "", is_kept, sense is not None))
    return offers


def _glossed(row: Mapping[str, Any], senses: Sequence["Sense"]) -> "Sense | None":
    text = str(row.get("definition") or "").strip()
    return next((each for each in senses if text and text in (each.definition, *each.glosses)), None)


def _asked(row: Mapping[str, Any], *names: str) -> Cells:
    return {name: row[name] for name in names if row.get(name)}
