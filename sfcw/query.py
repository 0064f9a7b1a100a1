"""One input row, checked."""

import math
import re
from collections.abc import Mapping
from typing import Any

import msgspec

from sfcw.errors import RowError
from sfcw.languages import Pos, language_of, parse_language, parse_pos
from sfcw.prediction import Prediction
from sfcw.thesauri.foreign import id_of_synset
from sfcw.thesauri.ids import looks_like_id, require_id

MAX_WORD_LENGTH = 200
MAX_DEFINITION_LENGTH = 4_000
MAX_FIELD_WORDS = 200

_LIMITS = dict.fromkeys(["word", "synset", "babelnet", "pos", "lang"], MAX_WORD_LENGTH)
_LIMITS |= dict.fromkeys(["definition", "context"], MAX_DEFINITION_LENGTH)
_LIMITS["sense"] = 2 * MAX_WORD_LENGTH
FIELD_COLUMNS = {"synonym": "synonyms", "taxonomic": "hypernyms", "translation": "translations"}
"""The kinds of field that a row can give, and the key that holds each."""
KEYS = frozenset({"id", *_LIMITS, *FIELD_COLUMNS.values()})
COLUMNS = KEYS | {"extra", "typed"}
SENSE_ID = re.compile(r"[a-z]{2}:.+:\+?[0-9a-z-]+", re.DOTALL)
_POS_LABEL = re.compile(r"(?<![A-Za-z.])(n|v|vt|vi|a|adj|ad|adv|prep|conj|pron|int)\.(?![a-z]\.)(?:\s*[&/])?")
_GLOSS_LABEL = re.compile(rf"^\s*(?:{_POS_LABEL.pattern}\s*)+(?=[^\x00-\x7f])")
_REMARK = re.compile(r"[(（\[【<〈][^()（）\[\]【】<>]*[)）\]】>〉]|^\s*(?:\d+[.)]\s|[①-⑳]|to (?=\w))")
_TILDE = re.compile(r"(?<![~～〜])[~～〜](?![~～〜]|\s*\d)")
_SEPARATOR = re.compile("[,，、;；\n]")


class Query(msgspec.Struct, frozen=True, kw_only=True):
    """A word or a synset. By the time that a backend sees it, a synset's word, gloss and ids have been filled in."""

    word: str
    lang: str = "en"
    definition: str | None = None
    pos: Pos | None = None
    synset: str | None = None
    babelnet: str | None = None
    sense: str | None = None
    synonyms: tuple[str, ...] | None = None
    hypernyms: tuple[str, ...] | None = None
    translations: tuple[str, ...] | None = None
    context: str | None = None
    id: str | int | None = None
    extra: dict[str, Any] = {}
    typed: dict[str, Any] = {}

    def given(self, kind: str) -> tuple[str, ...] | None:
        """The row's own words for this kind of field."""
        return getattr(self, FIELD_COLUMNS[kind]) if kind in FIELD_COLUMNS else None

    @classmethod
    def from_row(cls, row: Mapping[str, Any], lang: str | None = None) -> "Query":
        """`lang` serves a row that names no language; without either, the script decides."""
        cells = _cells(row)
        texts = {name: checked_text(cells[name], name, _LIMITS[name]) or None for name in cells if name in _LIMITS}
        word, sense, synset, babelnet = _subject(texts)
        pos, own_lang = texts.get("pos"), texts.get("lang") or (sense or "")[:2]
        # A result has its lists of words only under `typed`, so they are read from there if it is fed back in.
        lists, typed = _typed({}, row) | cells, _typed(cells, row)
        definition = texts.get("definition")
        labelled = _labelled_pos(lists.get("translations")) or _gloss_pos(typed.get("definition"))
        return cls(
            word=word,
            lang=language_of(word, parse_language(own_lang) if own_lang else lang),
            definition=_GLOSS_LABEL.sub("", definition) if definition and _gloss_pos(definition) else definition,
            pos=parse_pos(pos) if pos else labelled,
            synset=synset,
            babelnet=babelnet,
            sense=sense,
            context=_with_word(texts.get("context"), word),
            id=row_id(cells),
            extra=other_columns(row),
            typed=typed,
            **{name: _words(lists[name], name) for name in FIELD_COLUMNS.values() if not _is_empty(lists.get(name))},
        )


def as_row(item: Any) -> Any:
    """A word or a synset as a row. Anything else stays as it is."""
    return {"word": word} if isinstance(word := id_of_synset(item) or item, str) else item


def row_id(row: Mapping[str, Any]) -> str | int | None:
    value = row.get("id")
    if _is_empty(value):
        return None
    return value if type(value) in (str, int) else str(value)


def other_columns(row: Mapping[str, Any]) -> dict[str, Any]:
    others = {name: value for name, value in row.items() if name not in COLUMNS or _is_own_sense(name, value)}
    if (extra := row.get("extra")) is not None:
        others |= extra if isinstance(extra, dict) else {"extra": extra}
    if not (_is_empty(typed := row.get("typed")) or isinstance(typed, dict)):
        others["typed"] = typed
    return others


def failed_row(row: Mapping[str, Any], error: str) -> Prediction:
    """The result of a row that could not be read, with all that it held."""
    typed = _typed(_cells(row), row)
    names = ("word", "definition", "synset", "babelnet")
    texts: dict[str, Any] = {name: _plain(row[name]) for name in names if isinstance(row.get(name), str)}
    return Prediction(id=row_id(row), extra=other_columns(row), typed=typed, status="error", error=error, **texts)


def _subject(texts: Mapping[str, str | None]) -> tuple[str, str | None, str | None, str | None]:
    """The row's word, sense id, WordNet id and BabelNet id. Any id may also stand in the place of the word."""
    word, sense = texts.get("word") or "", texts.get("sense")
    ids = [found for name in ("synset", "babelnet") if (found := texts.get(name))]
    if SENSE_ID.fullmatch(word):
        word, sense = "", word
    if sense and sense.startswith("wn:"):
        ids.append(sense)
        sense = None
    if word and looks_like_id(word):
        ids.append(word)
        word = ""
    if not (word or ids or sense):
        raise RowError("the row has neither a word nor a synset")
    synset = babelnet = None
    for found in map(require_id, reversed(ids)):  # The first of each kind wins.
        if found.startswith("bn:"):
            babelnet = found
        else:
            synset = found
    return word, sense, synset, babelnet


def _typed(cells: Mapping[str, Any], row: Mapping[str, Any]) -> dict[str, Any]:
    """The row's own keys as they were given. A table's reader passes, under `typed`, those that it has changed."""
    plain = {name: _plain(value) for name, value in cells.items()}
    return plain | typed if isinstance(typed := row.get("typed"), dict) else plain


def _plain(value: object) -> object:
    """A value that JSON can hold."""
    if isinstance(value, str):
        return str(value) if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    try:
        return msgspec.to_builtins(value)
    except (TypeError, ValueError):
        return id_of_synset(value) or str(value)


def _cells(row: Mapping[str, Any]) -> dict[str, Any]:
    cells = row.items()
    return {name: cell for name, cell in cells if name in KEYS and not (_is_empty(cell) or _is_own_sense(name, cell))}


def _is_own_sense(name: str, cell: object) -> bool:
    """Lexicographers have a column `sense` of their own, with a number or a label in it."""
    return name == "sense" and not _is_empty(cell) and cell != "" and not is_sense_id(str(cell).strip())


def is_sense_id(text: str) -> bool:
    """A synset's id names a sense too, in the form that results show."""
    return bool(SENSE_ID.fullmatch(text)) or text.startswith("wn:")


def _is_empty(value: object) -> bool:
    """pandas gives NaN for an empty cell."""
    return value is None or (isinstance(value, float) and math.isnan(value))


def checked_text(value: object, name: str, limit: int = MAX_WORD_LENGTH) -> str:
    if not isinstance(value, str) and name in ("word", "synset"):
        value = id_of_synset(value) or value
    if not isinstance(value, str) and (isinstance(value, bool) or not isinstance(value, int | float)):
        raise RowError(f"`{name}` must be text, not {type(value).__name__}")
    text = str(value).strip()
    if len(text) > limit:
        raise RowError(f"`{name}` has {len(text):,} characters; the limit is {limit:,}")
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise RowError(f"`{name}` is not valid Unicode")
    return text


def _with_word(sentence: str | None, word: str) -> str | None:
    """Puts the word back where a dictionary's example has a tilde for it."""
    if not (sentence and word) or word.lower() in sentence.lower():
        return sentence
    filled = _TILDE.sub(lambda _: word, sentence)
    return filled if len(filled) <= MAX_DEFINITION_LENGTH else sentence


def _labelled_pos(translations: object) -> Pos | None:
    """The one part of speech that a dictionary's labels give, as in `n. 海豹`."""
    labels = _POS_LABEL.findall(str(translations)[:MAX_DEFINITION_LENGTH]) if translations else ()
    classes = {parse_pos(label) for label in labels}
    return classes.pop() if len(classes) == 1 else None


def _gloss_pos(definition: object) -> Pos | None:
    """The same, from a label before a Chinese gloss. In English, `a.` may as well number the first sense."""
    return _labelled_pos(definition) if isinstance(definition, str) and _GLOSS_LABEL.match(definition) else None


def _words(value: object, name: str) -> tuple[str, ...] | None:
    if isinstance(value, list | tuple):
        items = value
    else:
        text = checked_text(value, name, MAX_DEFINITION_LENGTH).replace("\\n", "\n")
        items = _SEPARATOR.split(_REMARK.sub("", text) if name == "translations" else text)
    if len(items) > MAX_FIELD_WORDS:
        raise RowError(f"`{name}` has {len(items):,} words; the limit is {MAX_FIELD_WORDS}")
    words = tuple(filter(None, (checked_text(item, name, MAX_WORD_LENGTH) for item in items)))
    if name == "translations":
        # As dictionaries write them: `n. 海豹`, `[计] 鼠标`, `to seal`.
        pieces = (piece for word in words for piece in _POS_LABEL.split(word)[::2])
        words = tuple(filter(None, (_REMARK.sub("", piece).strip() for piece in pieces)))
    # An empty cell says nothing; an empty list says that there are none.
    return words if words or isinstance(value, list | tuple) else None
