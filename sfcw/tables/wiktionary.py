"""Wiktionary's entries as Wiktextract writes them, and kaikki.org publishes them."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from sfcw.languages import language
from sfcw.tables.rows import MOST_LINKED_WORDS, Values

_CODES = {"cmn": "zh"}


class _Word(msgspec.Struct):
    word: str = ""
    code: str = ""
    lang_code: str = ""

    @property
    def language(self) -> str:
        return _CODES.get(code := self.code or self.lang_code, code)


class _Linked(msgspec.Struct):
    synonyms: list[_Word] = []
    hypernyms: list[_Word] = []
    translations: list[_Word] = []


class _Sense(_Linked):
    id: str | None = None
    glosses: list[str] = []
    """From the general to the particular, for a sense that is nested in another."""
    tags: list[str] = []
    form_of: list[_Word] = []
    alt_of: list[_Word] = []


class _Entry(_Linked):
    word: str = ""
    title: str = ""
    redirect: str | None = None
    pos: str | None = None
    lang: str | None = None
    lang_code: str | None = None
    senses: list[_Sense] = []


def is_entry(value: dict[str, Any]) -> bool:
    if "senses" in value:
        senses = value["senses"]
        has_glosses = isinstance(senses, list) and any(isinstance(s, dict) and "glosses" in s for s in senses)
        return has_glosses or "lang_code" in value
    return "redirect" in value and "title" in value


def senses_of(value: dict[str, Any]) -> Iterator[Values]:
    """A row's values for each sense. Raises `msgspec.ValidationError` for an entry of another shape."""
    entry = msgspec.convert(value, _Entry)
    lang = _CODES.get(entry.lang_code or "") or entry.lang_code or entry.lang
    for sense in entry.senses or [_Sense()]:
        # An entry's own lists mix the words of all its senses.
        linked: list[_Linked] = [sense, entry] if len(entry.senses) == 1 else [sense]
        gloss = sense.glosses[-1] if sense.glosses else ""
        other = "zh" if language(lang or "").in_wordnet else "en"
        translations = [word for each in linked for word in each.translations if word.language == other]
        # A gloss such as "plural of mouse" only points to another word, so it is no definition.
        refers = sense.form_of or sense.alt_of
        yield {
            "id": sense.id,
            "word": entry.word or entry.title,
            "pos": entry.pos,
            "lang": lang,
            "definition": None if refers else gloss,
            "synonyms": _spellings([word for each in linked for word in each.synonyms]),
            "hypernyms": _spellings([word for each in linked for word in each.hypernyms]),
            "translations": _spellings(translations),
            "tags": ", ".join(sense.tags),
            "remarks": gloss if refers else entry.redirect,
        }


def _spellings(words: Sequence[_Word]) -> list[str]:
    """A Chinese word may come in both scripts, as `電腦 /电脑`."""
    return list(dict.fromkeys(filter(None, (word.word.split("/")[-1].strip() for word in words))))[:MOST_LINKED_WORDS]
