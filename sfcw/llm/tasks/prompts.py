"""Prompt templates: the versioned ones in prompts/, and a user's own."""

from functools import cache
from pathlib import Path
from string import Template

from sfcw.errors import UsageError
from sfcw.fields import Query
from sfcw.languages import Pos
from sfcw.storage.folders import bundled_folder

MAX_ANSWER_LENGTH = 10_000
"""How much of an answer is read, not counting the reasoning before it."""
MAX_TEMPLATE_LENGTH = 100_000

POS_NAMES: dict[str, dict[Pos, str]] = {
    "en": {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"},
    "zh": {"n": "名词", "v": "动词", "a": "形容词", "r": "副词"},
}


class PromptTemplate:
    """Text with `$name` placeholders. A line is left out when all of its placeholders are empty."""

    def __init__(self, text: str) -> None:
        self._lines = [(line, line.get_identifiers()) for line in map(Template, text.strip().split("\n"))]

    def render(self, **values: str | None) -> str:
        texts = {name: value or "" for name, value in values.items()}
        return "\n".join(
            line.substitute(texts) for line, names in self._lines if not names or any(map(texts.get, names))
        )


@cache
def built_in_template(name: str, lang: str) -> PromptTemplate:
    """A changed template gets a new version in its name, since stored replies belong to the old wording."""
    return PromptTemplate((bundled_folder("prompts") / lang / f"{name}.txt").read_text("utf-8"))


def sense_placeholders(query: Query, lang: str) -> dict[str, str | None]:
    """The placeholders that say which sense is meant. A definition outranks a sentence."""
    return {
        "word": one_line(query.word),
        "pos": query.pos and POS_NAMES[lang][query.pos],
        "definition": one_line(query.definition),
        "context": None if query.definition else one_line(query.context),
    }


def one_line(text: str | None) -> str:
    """The text without line breaks, so that a user's text cannot pass for another line of a prompt."""
    return " ".join((text or "").split())


def read_template(file: Path) -> PromptTemplate:
    """A user's template for synonyms and hypernyms."""
    from sfcw.tables import open_text

    with open_text(file) as stream:
        text = stream.read(MAX_TEMPLATE_LENGTH + 1)
    if len(text) > MAX_TEMPLATE_LENGTH:
        raise UsageError(f"{file.name} is longer than the limit of {MAX_TEMPLATE_LENGTH:,} characters for a prompt")
    names = set(Template(text).get_identifiers())
    if not (Template(text).is_valid() and {"word", "relation"} <= names <= {"word", "relation", "definition", "pos"}):
        raise UsageError(
            f"{file.name}: a prompt must have $word and $relation, and may have $definition and $pos; "
            "write any other dollar sign as $$"
        )
    return PromptTemplate(text)
