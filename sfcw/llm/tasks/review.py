"""The review of an uncertain prediction: pick one of the top trees, or write a better one."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sfcw.fields import Query
from sfcw.lexicon.sense import AnnotatedSense
from sfcw.llm.records import Prompt, split_reasoning
from sfcw.llm.tasks.prompts import MAX_ANSWER_LENGTH, built_in_template, one_line, sense_placeholders

TEMPLATE = "review.v2"

_LONGEST_GLOSS = 100

# These two match the prompts of every version of the template.
_SECTIONS = re.compile(r"^((?:Word: |词语：).*)\n\n(?:Candidates, likeliest|候选树，)(.*)", re.MULTILINE | re.DOTALL)
_CANDIDATE = re.compile(r"^\d+\. (\{.*)", re.MULTILINE)

_PICK = re.compile(r"\bpick\W{0,8}(?:candidate\W{0,3})?(\d{1,3})\b", re.IGNORECASE)
_BARE_PICK = re.compile(r"\W*(?:candidate|候选)?\W{0,3}(\d{1,3})\b", re.IGNORECASE)
_TREE = re.compile(r"\btree\W{0,8}?(?:kdml\s+)?(?=\{)|^\W{0,4}?(?=\{[^\"\s])", re.IGNORECASE | re.MULTILINE)


class Submission(NamedTuple):
    """All that a reviewer is shown."""

    query: Query
    candidates: Mapping[str, Sequence[str]] = {}
    """Each tree, with words that carry it."""
    neighbours: Sequence[AnnotatedSense] = ()
    translations: Sequence[tuple[str, AnnotatedSense]] = ()
    sememes: Sequence[str] = ()


class Review(NamedTuple):
    pick: int | None
    """A candidate's number, from 1."""
    kdml: str | None
    """The reviewer's own tree, not yet checked."""


def review_prompt(submission: Submission) -> Prompt:
    query, candidates = submission.query, submission.candidates
    numbered = (
        f"{number}. {kdml}" + (f"\n   ({one_line(', '.join(words))})" if words else "")
        for number, (kdml, words) in enumerate(candidates.items(), 1)
    )
    text = built_in_template(TEMPLATE, query.lang).render(
        **sense_placeholders(query, query.lang),
        candidates="\n".join(numbered) or "-",
        neighbours="".join(_listed(", ".join(sense.words[:2]), sense) for sense in submission.neighbours),
        translations="".join(_listed(word, sense) for word, sense in submission.translations),
        sememes=", ".join(submission.sememes),
    )
    return Prompt("review", query.word, text, TEMPLATE)


def read_prompt(prompt: str) -> tuple[str, list[str]]:
    """The sense that a stored prompt was about, and its candidates, to which the stored reply refers."""
    found = _SECTIONS.search(prompt)
    return (one_line(found[1]), _CANDIDATE.findall(found[2])) if found else ("", [])


def parse_review(reply: str) -> Review:
    """The last `PICK: n` and `TREE: {...}` of a reply, or a bare number or tree."""
    answer = split_reasoning(reply)[0][:MAX_ANSWER_LENGTH].replace('\\"', '"')
    picks = _PICK.findall(answer) or [found[1] for found in [_BARE_PICK.match(answer)] if found]
    starts = [found.end() for found in _TREE.finditer(answer)]
    return Review(int(picks[-1]) if picks else None, _braced(answer[starts[-1] :]) if starts else None)


def _listed(word: str, sense: AnnotatedSense) -> str:
    gloss = f" ({sense.definition[:_LONGEST_GLOSS]})" if sense.definition else ""
    return "\n- " + one_line(f"{word}{gloss}: {sense.kdml or '[' + ', '.join(sense.sememes) + ']'}")


def _braced(text: str) -> str:
    """Up to the brace that closes the definition, or all of the text if none does."""
    depth = 0
    for place, character in enumerate(text):
        depth += (character == "{") - (character == "}")
        if not depth and character == "}" and not re.match(r"\s*;\s*\{", text[place + 1 : place + 9]):
            return text[: place + 1]
    return text
