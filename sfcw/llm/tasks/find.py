"""A reverse dictionary: the words that a description may mean."""

from sfcw.languages import language
from sfcw.llm.records import Prompt, Reply
from sfcw.llm.tasks.field import parse_words
from sfcw.llm.tasks.prompts import built_in_template, one_line

TEMPLATE = "find.v1"


def find_prompt(description: str, lang: str) -> Prompt:
    """`lang` is that of the words wanted."""
    wanted, description = language(lang), one_line(description)
    text = built_in_template(TEMPLATE, wanted.hownet).render(description=description, language=wanted.name)
    return Prompt("find", description, text, TEMPLATE)


def parse_guesses(reply: Reply) -> list[str]:
    """The likeliest first, in lower case."""
    return parse_words(reply.text, truncated=reply.truncated)
