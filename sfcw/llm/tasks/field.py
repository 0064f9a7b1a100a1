"""The paper's task: one field of a word, as a list in whatever shape the model gives it."""

import json
import re
from collections.abc import Iterable, Iterator

from sfcw.fields import FieldKind, Query
from sfcw.languages import HAN, word_key
from sfcw.llm.records import Prompt, split_reasoning
from sfcw.llm.tasks.prompts import MAX_ANSWER_LENGTH, POS_NAMES, PromptTemplate, built_in_template
from sfcw.query import MAX_FIELD_WORDS, MAX_WORD_LENGTH

TASKS: dict[FieldKind, str] = {"synonym": "synonyms", "taxonomic": "hypernyms", "character": "parts"}

_RELATIONS = {("zh", "synonyms"): "同义词", ("zh", "hypernyms"): "上位词"}
_MOST_WORDS_IN_A_TERM = 8
_LONGEST_CHINESE_TERM = 12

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
# The prompt asks for lower case, so "None" says that there are no words, while "none" may be one of them.
_NO_ANSWER = re.compile(r"(?:None|NONE|Unknown|[Nn]/[Aa])\.?|(?:none|[Ss]orry)\.|null|[(\[]none[)\]]|无。")


def field_prompt(query: Query, kind: FieldKind, own: PromptTemplate | None = None) -> Prompt:
    """`own` is a user's template for synonyms and hypernyms."""
    task, lang = TASKS[kind], query.lang
    text = (own if own and task != "parts" else built_in_template(f"{task}.v1", lang)).render(
        relation=_RELATIONS.get((lang, task), task),
        word=query.word,
        pos=query.pos and POS_NAMES[lang][query.pos],
        definition=query.definition,
    )
    return Prompt(task, query.word, text)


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
    return distinct_terms(words, headword)


def distinct_terms(items: Iterable[str], headword: str) -> list[str]:
    distinct: dict[str, str] = {}
    for word in filter(_is_term, map(_cleaned, items)):
        distinct.setdefault(word_key(word), word)
    distinct.pop(word_key(headword), None)
    return list(distinct.values())[:MAX_FIELD_WORDS]


def _answer(reply: str, *, truncated: bool) -> str:
    answer, unclosed = split_reasoning(reply)
    if not truncated and not answer.strip():
        # A recorded model may never have closed its reasoning. Its last line is then the answer, if that is a list.
        thought, _, last = unclosed.strip().rpartition("\n")
        if thought and _SEPARATOR.search(last) and not re.search(r"[.。…]\s|[.。…,]$", last):
            answer = last
    return answer[:MAX_ANSWER_LENGTH]


def _json_items(answer: str) -> list[str] | None:
    if not (start := _JSON_START.search(answer)):
        return None
    try:
        value, _ = json.JSONDecoder().raw_decode(answer, start.start())
        return json_words(value)
    except (ValueError, RecursionError):
        return None


def json_words(value: object) -> list[str]:
    return [item for text in _strings(value) for item in _SEPARATOR.split(text)]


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
    is_short = len(word.split()) <= _MOST_WORDS_IN_A_TERM and len(HAN.findall(word)) <= _LONGEST_CHINESE_TERM
    return is_short and len(word) <= MAX_WORD_LENGTH


def _ends_in_mid_repeat(words: list[str]) -> bool:
    """Whether a looping reply stops inside a word, which not every server reports."""
    *earlier, last = words
    return len(set(earlier)) < len(earlier) and any(word.startswith(last) for word in earlier)
