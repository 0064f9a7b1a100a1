"""One input row, checked."""

import math
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from sfcw.errors import RowError
from sfcw.languages import Pos, language_of, parse_language, parse_pos
from sfcw.prediction import Prediction
from sfcw.thesauri.ids import looks_like_id, require_id

MAX_WORD_LENGTH = 200
MAX_DEFINITION_LENGTH = 4_000
MAX_FIELD_WORDS = 200

KEYS = (
    *("id", "word", "synset", "babelnet", "definition", "context", "pos", "lang"),
    *("synonyms", "hypernyms", "translations"),
)
COLUMNS = frozenset({*KEYS, "extra", "typed"})
_SEPARATOR = re.compile("[,，、;；\n]")


class Query(msgspec.Struct, frozen=True, kw_only=True):
    """A word or a synset. By the time that a backend sees it, a synset's word, gloss and ids have been filled in."""

    word: str
    lang: str = "en"
    definition: str | None = None
    pos: Pos | None = None
    synset: str | None = None
    babelnet: str | None = None
    synonyms: tuple[str, ...] | None = None
    hypernyms: tuple[str, ...] | None = None
    translations: tuple[str, ...] | None = None
    context: str | None = None
    id: str | int | None = None
    extra: dict[str, Any] = {}
    typed: dict[str, Any] = {}

    def given(self, kind: str) -> tuple[str, ...] | None:
        """The row's own words for this kind of field."""
        return {"synonym": self.synonyms, "taxonomic": self.hypernyms, "translation": self.translations}.get(kind)

    @classmethod
    def from_row(cls, row: Mapping[str, Any], lang: str | None = None) -> "Query":
        """`lang` serves a row that names no language; without either, the script decides."""
        word = _text(row, "word", MAX_WORD_LENGTH) or ""
        ids = [found for name in ("synset", "babelnet") if (found := _text(row, name, MAX_WORD_LENGTH))]
        if looks_like_id(word):
            word, ids = "", [*ids, word]
        if not word and not ids:
            raise RowError("the row has neither a word nor a synset")
        ids = [require_id(text) for text in ids]
        pos, own_lang = _text(row, "pos", MAX_WORD_LENGTH), _text(row, "lang", MAX_WORD_LENGTH)
        return cls(
            word=word,
            lang=language_of(word, parse_language(own_lang) if own_lang else lang),
            definition=_text(row, "definition", MAX_DEFINITION_LENGTH),
            pos=parse_pos(pos) if pos else None,
            synset=next((found for found in ids if not found.startswith("bn:")), None),
            babelnet=next((found for found in ids if found.startswith("bn:")), None),
            synonyms=_words(row, "synonyms"),
            hypernyms=_words(row, "hypernyms"),
            translations=_words(row, "translations"),
            context=_text(row, "context", MAX_DEFINITION_LENGTH),
            id=row_id(row),
            extra=other_columns(row),
            typed=typed_cells(row),
        )


def row_id(row: Mapping[str, Any]) -> str | int | None:
    value = _cell(row, "id")
    return value if value is None or type(value) in (str, int) else str(value)


def other_columns(row: Mapping[str, Any]) -> dict[str, Any]:
    others = {name: value for name, value in row.items() if name not in COLUMNS}
    if (extra := row.get("extra")) is not None:
        others |= extra if isinstance(extra, dict) else {"extra": extra}
    if not isinstance(typed := _cell(row, "typed"), dict | None):
        others["typed"] = typed
    return others


def typed_cells(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row's own keys as they were given. A table's reader passes, under `typed`, those that it has changed."""
    cells = {name: _plain(value) for name, value in row.items() if name in KEYS and _cell(row, name) is not None}
    return cells | typed if isinstance(typed := row.get("typed"), dict) else cells


def failed_row(row: Mapping[str, Any], error: str) -> Prediction:
    """The result of a row that could not be read, with all that it held."""
    typed = typed_cells(row)
    names = ("word", "definition", "synset", "babelnet")
    texts: dict[str, Any] = {name: _plain(row[name]) for name in names if isinstance(row.get(name), str)}
    return Prediction(id=row_id(row), extra=other_columns(row), typed=typed, status="error", error=error, **texts)


def _plain(value: object) -> object:
    """A value that JSON can hold."""
    if isinstance(value, str):
        return str(value) if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    try:
        return msgspec.to_builtins(value)
    except (TypeError, ValueError):
        return str(value)


def _cell(row: Mapping[str, Any], name: str) -> Any:
    """pandas gives NaN for an empty cell."""
    value = row.get(name)
    return None if isinstance(value, float) and math.isnan(value) else value


def _text(row: Mapping[str, Any], name: str, limit: int) -> str | None:
    value = _cell(row, name)
    return None if value is None else checked_text(value, name, limit) or None


def checked_text(value: object, name: str, limit: int = MAX_WORD_LENGTH) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise RowError(f"`{name}` must be text, not {type(value).__name__}")
    text = str(value).strip()
    if len(text) > limit:
        raise RowError(f"`{name}` has {len(text):,} characters; the limit is {limit:,}")
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise RowError(f"`{name}` is not valid Unicode")
    return text


def _words(row: Mapping[str, Any], name: str) -> tuple[str, ...] | None:
    value = _cell(row, name)
    if value is None:
        return None
    items = (
        value if isinstance(value, list | tuple) else _SEPARATOR.split(checked_text(value, name, MAX_DEFINITION_LENGTH))
    )
    if len(items) > MAX_FIELD_WORDS:
        raise RowError(f"`{name}` has {len(items):,} words; the limit is {MAX_FIELD_WORDS}")
    words = tuple(filter(None, (checked_text(item, name, MAX_WORD_LENGTH) for item in items)))
    # An empty cell says nothing; an empty list says that there are none.
    return words if words or isinstance(value, list | tuple) else None
