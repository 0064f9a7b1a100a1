"""Notes on a word's senses: how common each is, what it means, and which words show that a sentence uses it."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from msgspec.structs import replace

from sfcw.languages import Pos, language
from sfcw.llm.records import Prompt, Reply, split_reasoning
from sfcw.llm.tasks.prompts import built_in_template, one_line
from sfcw.senses.note import Note, split_terms
from sfcw.senses.notebook import added_tag
from sfcw.senses.sense import Sense

TEMPLATE = "notes.v1"
_COLUMNS = {"en": ("cues", "phrases"), "zh": ("线索词", "短语")}
_POS: dict[str, Pos] = {pos: pos for pos in get_args(Pos)}
_LEMMAS_SHOWN = 4
_LINE = re.compile(r"[\s|*`-]*(\d{1,3}|\+)[.\s*]*\|(.*)")
_FORM = re.compile(
    r"\b(?:plural|past|tense|participle|singular|comparative|superlative)(?: form)? of\b|\bauxiliary verb"
)
_SHARE = re.compile(r"\s*<?(\d{1,3}(?:\.\d+)?)\s*%?\s*")


class NotesRequest(NamedTuple):
    word: str
    lang: str
    senses: Sequence[Sense]
    is_brief: bool = False
    """Without cues and phrases, which are most of a reply's cost."""

    @property
    def offered(self) -> list[Sense]:
        """The senses in the prompt's order, which is by tag, so that sfcw's ranking does not sway the shares."""
        return sorted(self.senses, key=lambda sense: sense.tag)


def notes_prompt(request: NotesRequest) -> Prompt:
    lang = language(request.lang).hownet
    cues, phrases = (None, None) if request.is_brief else _COLUMNS[lang]
    text = built_in_template(TEMPLATE, lang).render(
        word=one_line(request.word),
        language=None if lang == request.lang else request.lang,
        senses="".join(f"\n{number}. {_shown(sense)}" for number, sense in enumerate(request.offered, 1)) or "-",
        # A line whose placeholders are all empty is left out, and these lines must stay.
        full_columns=f"|{cues}|{phrases}" if cues else " ",
        cues_key=cues,
        phrases_key=phrases,
    )
    return Prompt("notes", request.word, text, TEMPLATE)


def parse_notes(reply: Reply, request: NotesRequest) -> list[Note]:
    """Each line that is a whole note on an offered sense, or that defines a new one. Any other is passed over."""
    answer = split_reasoning(reply.text)[0].replace("｜", "|")
    lines = [one_line(line).rstrip(" |`") for line in answer.splitlines()]
    offered = request.offered
    notes: dict[str, Note] = {}
    for found in filter(None, map(_LINE.fullmatch, lines[:-1] if reply.truncated else lines)):
        sense = offered[int(found[1]) - 1] if found[1].isdigit() and 0 < int(found[1]) <= len(offered) else None
        if (sense or found[1] == "+") and (note := _note(found[2].split("|"), sense, request)):
            notes.setdefault(note.sense, note)
    # The shares are scaled to add up to 100, since the prompt asks to leave out only rare senses.
    total = sum(note.share for note in notes.values()) or 100
    return [replace(note, share=round(100 * note.share / total)) for note in notes.values()]


def _note(cells: list[str], sense: Sense | None, request: NotesRequest) -> Note | None:
    if _SHARE.fullmatch(cells[0]):
        # A sense that has a definition gets a short line: its share, and then its cues and phrases.
        cells = ["", "", cells[0], "", "", *cells[1:]]
    pos, kind, share, gloss, translations, cues, phrases, *_ = map(one_line, [*cells, *[""] * 7])
    # No tree can be predicted for a new function word, nor for a form of another word.
    is_new_sense = gloss and pos.lower() in _POS and not _FORM.search(gloss)
    if not (counted := _SHARE.fullmatch(share)) or not (sense or is_new_sense):
        return None
    return Note(
        lang=request.lang,
        word=request.word,
        sense=sense.tag if sense else added_tag(gloss),
        pos=_POS.get(pos.lower()),
        kind=_root(kind, sense) if sense and sense.is_set else ", ".join(split_terms(kind)),
        share=round(100 * float(counted[1])),
        gloss=gloss,
        translations=split_terms(translations),
        cues=tuple(dict.fromkeys(re.findall(r"[^\s,，、;；]+", cues))),
        phrases=tuple(phrase for phrase in split_terms(phrases.replace("～", "~")) if "~" in phrase),
    )


def _root(name: str, sense: Sense) -> str:
    """The sense's sememe that the reply names by its English or its Chinese half, or an empty string."""
    halves = set(re.split(r"\s*[(（)）]\s*", name))
    return next((sememe for sememe in sense.sememes if halves.intersection(sememe.split("|"))), "")


def _shown(sense: Sense) -> str:
    pos = f"({sense.pos}) " if sense.pos and not sense.pos_is_guess else ""
    lemmas = f"{', '.join(sense.words[:_LEMMAS_SHOWN])}: " if sense.synset else ""
    if sense.definition and not sense.is_set:
        return one_line(f"{pos}{lemmas}{sense.definition}")
    sorted_names = sorted(sense.sememes, key=lambda name: name.rpartition("|")[2])
    # A bar inside a name would end a column of the reply.
    names = " ".join("{1}({0})".format(*name.split("|")) if "|" in name else name for name in sorted_names)
    return one_line(f"{pos}{names}" + (f": {sense.definition}" if sense.definition else ""))
