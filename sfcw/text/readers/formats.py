"""Tells what kind of file a text is, and names the kinds that cannot be tagged."""

import re
from pathlib import PurePath
from typing import Literal

from sfcw.errors import InputError
from sfcw.text.conllu import looks_like_conllu
from sfcw.text.readers.documents import is_usual_heading
from sfcw.text.readers.tagged import looks_tagged

Format = Literal["text", "conllu", "tagged", "semeval", "html", "markdown", "subtitles", "json", "table"]

_ENDINGS: dict[Format, str] = {
    "conllu": ".conllu",
    "html": ".html .htm .xhtml",
    "markdown": ".md .markdown",
    "subtitles": ".srt .vtt .ass .ssa",
    "json": ".jsonl .ndjson .json",
    "table": ".csv .tsv",
}
_SIGNS: dict[Format, str] = {
    "json": r'\A\s*(?:\[\s*)?\{\s*"|\A\s*\[\s*"(?:[^"\\\n]|\\.)*"\s*[,\]]',
    "semeval": r"\A\s*<(?s:.*?)<(?:wf|instance) [^<>]*\b(?:lemma|pos)=",
    "html": r"(?i)\A\s*(?:<\?xml[^>]*>\s*)?(?:<!--(?s:.*?)-->\s*)?<(?:!doctype html|(?:html|head|body|meta)[\s>])"
    r"|\A\s*<(p|div|h\d|article|section|ul|table)[\s>](?s:.*)</\1>",
    "subtitles": r"\A\s*(?:WEBVTT|\[Script Info\]|(?:\d+\s*\n)?\d+:\d\d:\d\d[,.]\d+ *-+> *\d)",
}
_MARKDOWN = (r"(?m)^#{1,6} \S", r"\]\((?:https?://|[\w./#-]+\))", r"(?m)^```", r"\*\*\w[^*\n]{0,80}\*\*")
_HEADER = re.compile(r'(?:"?\w[\w .:-]{0,29}"?)?(?:([,;\t|])"?\w[\w .:-]{0,29}(?<![.:])"?)+')

_OTHER_SIGNS = {
    "XML, but not SemEval's": r"\A\s*(?:<\?xml|<!DOCTYPE|<[A-Za-z][\w:.-]*\s+[\w:-]+=[^<>]*>(?s:.*)</[\w:]+>"
    r"|<([A-Za-z][\w:.-]*)>(?:\s*<|(?s:.*)</\1>))",
    "LaTeX": r"(?m)^\\(?:documentclass|usepackage|begin\{\w+\}|section\{)",
    "a treebank in brackets": r"\A\s*\( ?(?:\(|ROOT\b|TOP\b|S\b|IP\b)[^\n]*\s*\([A-Z]",
    "a word a line with its labels": r"(?m)(?:^\S+[ \t](?:\S+[ \t]){0,3}(?:O|[BIES]-[A-Z]+)\n+){6}"
    r"|\A(?:\S+\t(?:[A-Z$]{2,5}|[^\w\s]+)(?:\t\S+)?\n+){6}",
    "a program": r"\A#!/|\A<\?php",
}
_OTHER_ENDINGS = {
    "a program": ".py .js .ts .c .cpp .h .java .rs .go .sh .css .sql",
    "a file of settings": ".yaml .yml .toml .ini",
    "LaTeX": ".tex .bib",
}
_CODE = re.compile(r"(?m)^(?:#include [<\"]|from [\w.]+ import |def \w+\(.*\):$)")
_PROSE = re.compile(r"(?m)^\w.*[.!?。！？]$")
_CONTROL = re.compile(r"[\0-\x08\x0e-\x1a]")


def text_format(beginning: str, name: str, *, has_columns: bool) -> Format:
    """Unmistakable content decides first, then the name's ending, and last whatever the content resembles."""
    by_ending = format_by_ending(name)
    if by_ending == "conllu" or (by_ending != "markdown" and looks_like_conllu(beginning)):
        return "conllu"
    for kind, sign in _SIGNS.items():
        if re.search(sign, beginning) and not (kind == "html" and by_ending == "markdown"):
            return kind
    if by_ending or has_columns:
        return by_ending or "table"
    if looks_tagged(beginning):
        return "tagged"
    _refuse_by_ending(name)
    if sum(bool(re.search(sign, beginning)) for sign in _MARKDOWN) > 1:
        return "markdown"
    _refuse_by_content(beginning, name)
    return "table" if _looks_like_table(beginning) else "text"


def format_by_ending(name: str) -> Format | None:
    return next((kind for kind, endings in _ENDINGS.items() if _ending(name) in endings.split()), None)


def _ending(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _refuse_by_ending(name: str) -> None:
    for kind, endings in _OTHER_ENDINGS.items():
        if _ending(name) in endings.split():
            raise _refusal(name, kind)


def _refuse_by_content(beginning: str, name: str) -> None:
    if 20 * len(_CONTROL.findall(beginning)) > len(beginning) + 20:
        raise _refusal(name, "binary data")
    if len(_CODE.findall(beginning)) > len(_PROSE.findall(beginning)):
        raise _refusal(name, "a program")
    for kind, sign in _OTHER_SIGNS.items():
        if re.search(sign, beginning):
            raise _refusal(name, kind)


def _refusal(name: str, kind: str) -> InputError:
    return InputError(
        f"{name} seems to be {kind}; copy its prose into a text file, or tag it as it is with --format text"
    )


def _looks_like_table(beginning: str) -> bool:
    """Prose has a space after its commas, and a tab only before a paragraph."""
    lines = [line for line in beginning.split("\n", 30)[:30] if line.strip()]
    if len(lines) < 2:
        return False
    if header := _HEADER.fullmatch(lines[0].strip(" ")):
        # Chinese prose may have Western commas, and has no spaces.
        is_header = lines[0].isascii() or header[1] == "\t" or any(map(is_usual_heading, lines[0].split(header[1])))
        return is_header and header[1] in lines[1]
    return len(lines) > 2 and all("\t" in line.strip() for line in lines[:-1])
