"""One call for a whole dictionary entry: a word's definition, the sense that a sentence uses, and its fields."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from sfcw.fields import FieldKind, Query
from sfcw.languages import HOWNET, Pos, language
from sfcw.llm.records import Prompt, Reply, split_reasoning
from sfcw.llm.tasks.field import TASKS, distinct_terms, json_words, parse_words
from sfcw.llm.tasks.prompts import MAX_ANSWER_LENGTH, POS_NAMES, built_in_template, one_line, sense_placeholders
from sfcw.query import MAX_DEFINITION_LENGTH
from sfcw.senses.sense import Sense

TEMPLATE = "entry.v1"
FIELD_KEYS: dict[FieldKind, str] = {**TASKS, "translation": "translations"}
MAX_SENSES = 40
"""How many of a word's senses are offered."""
PICK_CHANCE = 0.6
"""What a pick adds to a sense's chance, as a share of the rest. One model's picks were right in 81% of 150 dev rows."""

_TEXT = {"type": "string"}
_SHAPES: dict[str, object] = {
    "definition": _TEXT,
    "pos": _TEXT,
    "sense": {"type": "integer"},
    "english": _TEXT,
    **{key: {"type": "array", "items": _TEXT} for key in FIELD_KEYS.values()},
}
_KEY = re.compile(rf"""["']?\b({"|".join(_SHAPES)})\b["'*]*\s*[:：][* \t]*(?:\n\s*(?=\[))?""", re.IGNORECASE)
_OFFERED = re.compile(r"\n\d+\. (.*)")
_POS: dict[str, Pos] = {name: pos for names in POS_NAMES.values() for pos, name in names.items()}


class Question(NamedTuple):
    query: Query
    kinds: Sequence[FieldKind]
    defines: bool = False
    senses: Sequence[tuple[Pos | None, str]] = ()
    """The glosses among which the query's sentence is to choose, likeliest first."""
    is_as_recorded: bool = False
    """Whether they are in the order in which a recording has them."""

    @property
    def offered(self) -> list[int]:
        """The senses' places, in the prompt's order. That is alphabetical, so a new ranking changes no prompt."""
        places = list(range(min(len(self.senses), MAX_SENSES)))
        if self.is_as_recorded:
            return places
        return sorted(places, key=lambda place: (self.senses[place][0] or "", self.senses[place][1]))

    @property
    def keys(self) -> list[str]:
        """The keys that the reply must have. The sense comes first, so that the model settles it before the words."""
        return [
            *(["definition", "pos"] if self.defines else []),
            *(["sense"] if self.senses else []),
            *([] if self.query.lang in HOWNET else ["english"]),
            *(FIELD_KEYS[kind] for kind in self.kinds),
        ]


class Entry(NamedTuple):
    """What an LLM says about one row."""

    fields: Mapping[FieldKind, Sequence[str]] = {}
    definition: str | None = None
    """Only for a row that had none, and whose sense is not among the question's."""
    pos: Pos | None = None
    sense: int | None = None
    """The place of the picked sense among the question's, from 0."""
    english: str | None = None
    """For a word that is neither English nor Chinese."""
    unknown: bool = False
    cut_short: bool = False


def entry_prompt(question: Question) -> Prompt:
    query, keys = question.query, question.keys
    lang = language(query.lang).hownet
    offered = (question.senses[place] for place in question.offered)
    glosses = (f"({POS_NAMES[lang][pos]}) {gloss}" if pos else gloss for pos, gloss in offered)
    text = built_in_template(TEMPLATE, lang).render(
        **{f"{key}_key": f'"{key}"' if key in keys else None for key in _SHAPES},
        **sense_placeholders(query, lang),
        language=None if lang == query.lang else query.lang,
        senses="".join(f"\n{number}. {one_line(gloss)}" for number, gloss in enumerate(glosses, 1)),
    )
    shapes = {key: _SHAPES[key] for key in keys}
    schema = {"type": "object", "properties": shapes, "required": keys, "additionalProperties": False}
    return Prompt(_task(question), query.word, text, TEMPLATE, schema)


def _task(question: Question) -> str:
    if question.senses:
        return "sense"
    return FIELD_KEYS[question.kinds[0]] if question.kinds else "definition"


def split_offer(prompt: str) -> tuple[str, list[str]]:
    """A prompt without the senses that it offers, and those senses as it shows them."""
    return _OFFERED.sub("", prompt), _OFFERED.findall(prompt)


def parse_entry(reply: Reply, question: Question) -> Entry:
    """A reply that is a plain list is taken for the first field, as a small model may ignore the rest of the prompt."""
    query, keys = question.query, question.keys
    values = _values(split_reasoning(reply.text)[0][:MAX_ANSWER_LENGTH], truncated=reply.truncated)
    if not values and question.kinds:
        values = {FIELD_KEYS[question.kinds[0]]: parse_words(reply.text, query.word, truncated=reply.truncated)}
    # A borrowed word may be spelt the same in English.
    headword = "" if "english" in keys else query.word
    fields = {kind: distinct_terms(json_words(values.get(FIELD_KEYS[kind])), headword) for kind in question.kinds}
    english = distinct_terms(json_words(values.get("english")), "") if "english" in keys else []
    entry = Entry(fields, english=next(iter(english), None), cut_short=reply.truncated)
    number = re.match(r"\d{1,3}\b", str(values.get("sense")))
    if number and 0 < int(number[0]) <= len(question.offered):
        return entry._replace(sense=question.offered[int(number[0]) - 1])
    if not question.defines:
        return entry
    if definition := _definition(values.get("definition")):
        return entry._replace(definition=definition, pos=_POS.get(str(values.get("pos")).strip().lower()))
    if "definition" in values or not (reply.truncated or any(fields.values())):
        return Entry({kind: [] for kind in fields}, unknown=True)
    return entry


def picked(senses: Sequence[Sense], meant: Sense) -> list[Sense]:
    """The senses once an LLM has picked one of them, which comes first."""
    others = [replace(sense, chance=sense.chance * (1 - PICK_CHANCE)) for sense in senses if sense is not meant]
    return [replace(meant, chance=PICK_CHANCE + meant.chance * (1 - PICK_CHANCE)), *others]


def _values(answer: str, *, truncated: bool) -> dict[str, Any]:
    """The reply's values, read key by key, so that cut or invalid JSON and `key: value` lines are read too."""
    values: dict[str, Any] = {}
    place = 0
    while found := _KEY.search(answer, place):
        key, place = found[1].lower(), found.end()
        with suppress(ValueError, RecursionError):
            if re.match(r'["\[]|null', answer[place : place + 4]):
                values[key], place = json.JSONDecoder(strict=False).raw_decode(answer, place)
                continue
        place = following.start() if (following := _KEY.search(answer, place)) else len(answer)
        text = answer[found.end() : place]
        is_cut = truncated and not following
        if key in FIELD_KEYS.values():
            values[key] = parse_words(text, truncated=is_cut)
        elif not is_cut:
            values[key] = text.strip().partition("\n")[0].strip(" ,'\"}")
    return values


def _definition(value: object) -> str | None:
    text = one_line(value)[:MAX_DEFINITION_LENGTH].encode(errors="ignore").decode() if isinstance(value, str) else ""
    return None if re.fullmatch(r"\W*(?:none|null|unknown|n/a|未知|无)?\W*", text, re.IGNORECASE) else text
