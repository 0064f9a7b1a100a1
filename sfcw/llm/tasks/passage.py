"""One call for a passage: the sense of each word that is marked in it, or a definition where none is listed."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from sfcw.languages import Pos, language
from sfcw.llm.records import Prompt, Reply, split_reasoning
from sfcw.llm.tasks.prompts import POS_NAMES, built_in_template, one_line
from sfcw.query import MAX_DEFINITION_LENGTH, MAX_WORD_LENGTH
from sfcw.senses.note import split_terms

TEMPLATE = "passage.v1"

_LONGEST_REPLY = 100_000
_LABEL_LENGTH = 40
"""How much of its passage names a prompt in a recording."""
_NO_MARKS = str.maketrans("⟦⟧", "[]")
_LINE = re.compile(r"[\s|*`\"⟦\[-]*(\d{1,4})[⟧\].\s*\"]*[|:：][\s*\"]*(\d{1,3})\b[^|]*(?:\|(.*))?")


class Doubt(NamedTuple):
    """One occurrence of a word whose sense the model is to choose."""

    end: int
    """Where it ends in the passage."""
    word: str
    pos: Pos | None
    glosses: tuple[str, ...]


class Choice(NamedTuple):
    sense: int | None
    """Its place among the doubt's glosses, from 0. None for one that is defined instead."""
    definition: str = ""
    hypernyms: tuple[str, ...] = ()


def passage_prompt(text: str, lang: str, doubts: Sequence[Doubt]) -> Prompt:
    """The doubts are in the order of the text. A word's senses are listed once, however often it is marked."""
    own = language(lang).hownet
    text = text.translate(_NO_MARKS)
    marked, start = "", 0
    words: dict[tuple[str, Pos | None, tuple[str, ...]], str] = defaultdict(str)
    for number, (end, word, pos, glosses) in enumerate(doubts, 1):
        marked += f"{text[start:end]}⟦{number}⟧"
        start = end
        words[word, pos, glosses] += f"⟦{number}⟧"
    lines = []
    for (word, pos, glosses), marks in words.items():
        word_class = f" ({POS_NAMES[own][pos]})" if pos else ""
        lines.append(f"\n{marks} {one_line(word).translate(_NO_MARKS)}{word_class}")
        lines += [f"{number}. {one_line(gloss)}" for number, gloss in enumerate(glosses, 1)]
    prompt = built_in_template(TEMPLATE, own).render(text=one_line(marked + text[start:]), words="\n".join(lines))
    return Prompt("passage", one_line(text)[:_LABEL_LENGTH], prompt, TEMPLATE)


def parse_passage(reply: Reply, doubts: Sequence[Doubt]) -> dict[int, Choice]:
    """By the doubt's place, from 0. A line that is not whole, or names nothing that was offered, is passed over."""
    lines = split_reasoning(reply.text)[0][:_LONGEST_REPLY].replace("｜", "|").split("\n")
    choices: dict[int, Choice] = {}
    for found in filter(None, map(_LINE.match, lines[:-1] if reply.truncated else lines)):
        place, sense = int(found[1]) - 1, int(found[2])
        definition, kinds, *_ = map(one_line, f"{found[3] or ''}|".split("|"))
        if not 0 <= place < len(doubts):
            continue
        if 0 < sense <= len(doubts[place].glosses):
            choices.setdefault(place, Choice(sense - 1))
        elif sense == 0 and any(map(str.isalpha, definition)):
            hypernyms = tuple(kind for kind in split_terms(kinds) if len(kind) <= MAX_WORD_LENGTH)
            choices.setdefault(place, Choice(None, definition[:MAX_DEFINITION_LENGTH], hypernyms))
    return choices
