"""Prompt templates: the versioned ones in prompts/, and a user's own."""

from functools import cache
from pathlib import Path
from string import Template
from typing import Literal, NamedTuple

from sfcw.errors import UsageError
from sfcw.languages import Lang, Pos
from sfcw.storage.folders import bundled_folder

Task = Literal["synonyms", "hypernyms", "parts", "review"]

# A changed template gets a new file, since cached and recorded replies belong to the old wording.
VERSIONS: dict[Task, int] = {"synonyms": 1, "hypernyms": 1, "parts": 1, "review": 1}
MAX_TEMPLATE_LENGTH = 100_000

_CHINESE_RELATIONS = {"synonyms": "同义词", "hypernyms": "上位词"}
_POS_NAMES: dict[Lang, dict[Pos, str]] = {
    "en": {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"},
    "zh": {"n": "名词", "v": "动词", "a": "形容词", "r": "副词"},
}


class Prompt(NamedTuple):
    """Only the text is sent. The task and the word label it in a recording."""

    task: str
    word: str
    text: str


class PromptTemplate:
    """Text with `$name` placeholders. A line is left out when all of its placeholders are empty."""

    def __init__(self, text: str) -> None:
        self._lines = [(line, line.get_identifiers()) for line in map(Template, text.strip().split("\n"))]

    def render(
        self, task: Task, lang: Lang, word: str, pos: Pos | None, definition: str | None, **others: str
    ) -> Prompt:
        values = others | {
            "relation": _CHINESE_RELATIONS.get(task, task) if lang == "zh" else task,
            "word": word,
            "pos": _POS_NAMES[lang][pos] if pos else "",
            "definition": definition or "",
        }
        lines = (line.substitute(values) for line, names in self._lines if not names or any(map(values.get, names)))
        return Prompt(task, word, "\n".join(lines))


@cache
def built_in_template(task: Task, lang: Lang) -> PromptTemplate:
    return PromptTemplate((bundled_folder("prompts") / lang / f"{task}.v{VERSIONS[task]}.txt").read_text("utf-8"))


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
