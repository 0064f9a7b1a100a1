"""Reads what an LLM wrote. Nothing here does I/O, so a cached reply can always be read again by a better parser."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from sfcw.fields.query import MAX_FIELD_WORDS, MAX_WORD_LENGTH
from sfcw.languages import HAN, word_key

MAX_ANSWER_LENGTH = 10_000
"""How much of an answer is read, not counting the reasoning before it."""

_LONGEST_TERM = 8
_LONGEST_CHINESE_TERM = 12

_THINK_START = re.compile(r"<(?:think|thinking|thought)>", re.IGNORECASE)
_THINK_END = re.compile(r"</(?:think|thinking|thought)>", re.IGNORECASE)
_FENCED = re.compile(r"```(?:\w*\n|json\b)?(.*?)(?:```|\Z)", re.DOTALL)
_JSON_START = re.compile(r'\[\s*["{]|\{\s*"')
_NUMBER = r"[(（]?\d{1,3}(?:[.)）]\s+|[.)）、](?=\D))"
_MARKER = re.compile(rf"^(?:[-*+–—]\s+|[•·]\s*|{_NUMBER})")
_NEXT_NUMBER = re.compile(rf"(?<=[\s,，;；]){_NUMBER}")
_ASIDE = re.compile(r"(?<![\w-])\([^()]*\)|（[^（）]*）")
_GLOSS = re.compile(r"[:：]|\s[-–—]\s|—")
_LABEL = re.compile(r"synonym|hypernym|\b(?:parts|answer)\b|同义词|近义词|上位词|成分|答案", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"^.*(?:(?<!\d):|:(?!\d)|：|->|→)"
    r"|^[^,]*?\b(?:synonyms?|hypernyms?|parts)\b[^,]{0,200}?\b(?:are|is|includes?)\b"
    r"|^.*(?:同义词|近义词|上位词|成分)(?:有|是|为|包括)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?<=[。！？])")
_PROSE = re.compile(
    r"\b(?:i['’](?:m|d|ve|ll)|i (?:am|can|cannot|could|do|don|have|hope|apologi[sz]e|need|think|will|would)|as an ai"
    r"|(?:here|there|these|this|that|it|they) (?:are|is)|here['’]s|let me know|hope (?:this|that|these)"
    r"|please (?:note|provide|let)|would you|if you|no (?:\w+ )?(?:synonyms?|hypernyms?|parts))\b"
    r"|^(?:note\b|注意?)\s*[:：]|[!?！？]$|我(?:无法|不能|不知|不认识|不确定|没有)|无法(?:提供|回答|给出|拆分)"
    r"|以下是|希望.{0,12}帮助|没有.{0,8}(?:同义词|近义词|上位词)",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(rf"[,，、;；|]|\s[+/]\s|(?<={HAN.pattern})[\s+/]+(?={HAN.pattern})")
_WRAPPING = ' \t"“”「」『』《》[]{}#…'
_ABBREVIATION = re.compile(r"(?:\b\w\.\w|\b(?:jr|sr|st|inc|ltd))\.$")
# Asked for lower case, a model that writes "None" means that there are none.
_NO_ANSWER = re.compile(r"(?:None|NONE|Unknown|[Nn]/[Aa])\.?|(?:none|[Ss]orry)\.|null|[(\[]none[)\]]|无。")

_PICK = re.compile(r"\bpick\W{0,8}(?:candidate\W{0,3})?(\d{1,3})\b", re.IGNORECASE)
_BARE_PICK = re.compile(r"\W*(?:candidate|候选)?\W{0,3}(\d{1,3})\b", re.IGNORECASE)
_TREE = re.compile(r"\btree\W{0,8}?(?:kdml\s+)?(?=\{)|^\W{0,4}?(?=\{[^\"\s])", re.IGNORECASE | re.MULTILINE)


class Review(NamedTuple):
    pick: int | None
    """A candidate's number, from 1."""
    kdml: str | None
    """The reviewer's own tree, not yet checked."""


def parse_words(reply: str, headword: str = "", *, truncated: bool = False) -> list[str]:
    """The words that a reply lists: in lower case, each once, without the headword. An apology lists none."""
    answer = _answer(reply, truncated=truncated)
    if fenced := _FENCED.search(answer):
        answer = fenced[1]
    if _NO_ANSWER.fullmatch(answer.strip()):
        return []
    items = _json_items(answer)
    words = [_cleaned(item) for item in (_listed_items(answer, headword) if items is None else items)]
    ends_in_a_word = words and items is None and any(map(str.isalpha, answer.rpartition("\n")[2]))
    if ends_in_a_word and (truncated or _ends_in_mid_repeat(words)):
        words.pop()
    distinct: dict[str, str] = {}
    for word in filter(_is_term, words):
        distinct.setdefault(word_key(word), word)
    distinct.pop(word_key(headword), None)
    return list(distinct.values())[:MAX_FIELD_WORDS]


def parse_review(reply: str) -> Review:
    """The last `PICK: n` and `TREE: {...}` of a reply, or a bare number or tree."""
    answer = _answer(reply, truncated=False).replace('\\"', '"')
    picks = _PICK.findall(answer) or [found[1] for found in [_BARE_PICK.match(answer)] if found]
    starts = [found.end() for found in _TREE.finditer(answer)]
    return Review(int(picks[-1]) if picks else None, _braced(answer[starts[-1] :]) if starts else None)


def _answer(reply: str, *, truncated: bool) -> str:
    """The reply without its reasoning, whose opening or closing tag may be missing."""
    answer, *unclosed = _THINK_START.split(_THINK_END.split(reply)[-1], maxsplit=1)
    if unclosed and not truncated and not answer.strip():
        # The model finished without closing the tag, so a last line that is no sentence is its answer.
        thought, _, last = unclosed[0].strip().rpartition("\n")
        if thought and _SEPARATOR.search(last) and not re.search(r"[.。…]\s|[.。…,]$", last):
            answer = last
    return answer[:MAX_ANSWER_LENGTH]


def _json_items(answer: str) -> list[str] | None:
    if not (start := _JSON_START.search(answer)):
        return None
    try:
        value, _ = json.JSONDecoder().raw_decode(answer, start.start())
        return [item for text in _strings(value) for item in _SEPARATOR.split(text)]
    except (ValueError, RecursionError):
        return None


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _strings(item)
    elif isinstance(value, dict):
        # An object may also repeat the word and its definition.
        named = [item for name, item in value.items() if _LABEL.search(name)]
        lists = [item for item in value.values() if isinstance(item, list)]
        yield from _strings((named or lists or list(value.values()))[:1])


def _listed_items(answer: str, headword: str) -> list[str]:
    lines = [" ".join(re.sub(r"\*\*|__|`", "", line).split()) for line in answer.splitlines()]
    entries = [_bullet_entry(line, headword) for line in lines if _MARKER.match(line)]
    if not entries:
        entries = [entry for line in lines if (entry := _plain_entry(line))]
        # Beside a line that lists several words, one that has no separator is a heading or a remark.
        entries = [entry for entry in entries if _SEPARATOR.search(entry)] or entries
    return [item for entry in entries for item in _split(entry)]


def _bullet_entry(line: str, headword: str) -> str:
    entry = _ASIDE.sub("", _NEXT_NUMBER.sub(",", _MARKER.sub("", line)))
    head, *rest = _GLOSS.split(entry, maxsplit=1)
    is_label = _LABEL.search(head) or word_key(head) == word_key(headword)
    return rest[0] if rest and is_label else head


def _plain_entry(line: str) -> str:
    if re.match(r"(?:note|definition|word|part of speech|注意?|释义|词语|词性)\s*[:：].", line, re.IGNORECASE):
        return ""
    entry = _LEAD_IN.sub("", _ASIDE.sub("", line), count=1).strip()
    if _MARKER.match(entry):
        entry = _NEXT_NUMBER.sub(",", _MARKER.sub("", entry))
    return "".join(sentence for sentence in _SENTENCE_END.split(entry) if not _PROSE.search(sentence))


def _split(entry: str) -> list[str]:
    first, *others = _SEPARATOR.split(entry)
    return [first, *(re.sub(r"^\s*(?:and|or) (?!so on)", "", item) for item in others)]


def _cleaned(item: str) -> str:
    word = " ".join(item.lower().split()).strip(_WRAPPING)
    if not _ABBREVIATION.search(word):
        word = word.rstrip(".。" + _WRAPPING)
    quoted = re.fullmatch(r"['‘*_](.+)['’*_]", word)
    return (quoted[1] if quoted else word).encode(errors="ignore").decode()


def _is_term(word: str) -> bool:
    if word in ("etc", "and so on", "等等") or not any(map(str.isalnum, word)):
        return False
    is_short = len(word.split()) <= _LONGEST_TERM and len(HAN.findall(word)) <= _LONGEST_CHINESE_TERM
    return is_short and len(word) <= MAX_WORD_LENGTH


def _ends_in_mid_repeat(words: list[str]) -> bool:
    """Whether a looping reply stops inside a word, which not every server reports."""
    *earlier, last = words
    return len(set(earlier)) < len(earlier) and any(word.startswith(last) for word in earlier)


def _braced(text: str) -> str:
    """Up to the brace that closes the definition, or all of the text if none does."""
    depth = 0
    for place, character in enumerate(text):
        depth += (character == "{") - (character == "}")
        if not depth and character == "}" and not re.match(r"\s*;\s*\{", text[place + 1 : place + 9]):
            return text[: place + 1]
    return text
