"""CoNLL-U, the format of Universal Dependencies, in and out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from sfcw.errors import InputError
from sfcw.text.words import Sentence, TaggedWord, Token

MOST_LINES = 10_000
"""The most that one sentence may have."""

_COLUMNS = 10
_ID = re.compile(r"(\d+)(?:([-.])(\d+))?", re.ASCII)
_UPOS = "ADJ ADP ADV AUX CCONJ CONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X _"
UNIVERSAL_TAGS = frozenset(_UPOS.split())
_SIGN = re.compile(r'(?m)^(?:"?# (?:sent_id|text) = |\d+(?:\t[^\t\n]*){2}\t[A-Z_$]+(?:\t[^\t\n]*){6}$)')
_TEXT = re.compile(r"#\s*text\s*=\s*(.*)")
_DOCUMENT = re.compile(r"#\s*newdoc(?:\s+id\s*=\s*(.*))?")
_OUR_ATTRIBUTE = re.compile("Sememe(?:s|Tree|Confidence|Synset|Entry|Of)=")
# As Universal Dependencies escapes SpacesAfter.
_ESCAPES = str.maketrans({"\\": r"\\", "|": r"\p", "\t": r"\t", "\n": r"\n", "\r": r"\r"})


class _Written(NamedTuple):
    """A token as it stands in the text. It may be several words, as French `au` is `à` and `le`."""

    form: str
    words: int
    space_after: bool


def looks_like_conllu(beginning: str) -> bool:
    """Also true of damaged CoNLL-U, which is then refused instead of being tagged as prose."""
    return bool(_SIGN.search(beginning))


def read_conllu(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    """Offsets count in the text that the sentences make when each is put on a line of its own.

    Each sentence's `lang` is left empty, for the caller to fill.
    """
    start, document = 0, None
    for is_blank, numbered in groupby(enumerate(lines, 1), lambda pair: pair[1].isspace()):
        if is_blank:
            continue
        block: dict[int, str] = {}
        for number, line in numbered:
            block[number] = line.rstrip()
            if len(block) > MOST_LINES:
                raise InputError(f"{name}, line {number}: a sentence has over {MOST_LINES:,} lines")
        text, tokens = _parse(block, name)
        document = next((found[1] for found in map(_DOCUMENT.fullmatch, block.values()) if found), document)
        yield Sentence(text, start, "", tokens, list(block.values()), document)
        start += len(text) + 1 if tokens else 0


def as_conllu(sentence: Sentence, words: Sequence[TaggedWord]) -> str:
    """The sentence's lines with the sememes in MISC, in place of any that were there. Nothing else changes."""
    added = {str(word.tokens[0]): _attributes(word) for word in words}
    added |= {str(later): [f"SememeOf={word.tokens[0]}"] for word in words for later in word.tokens[1:]}
    lines = []
    for line in sentence.lines or _lines(sentence):
        if not line.startswith("#"):
            line, _, misc = line.rpartition("\t")
            kept = [item for item in misc.split("|") if misc != "_" and not _OUR_ATTRIBUTE.match(item)]
            line += "\t" + ("|".join(kept + added.get(line.partition("\t")[0], [])) or "_")
        lines.append(f"{line}\n")
    return "".join(lines) + "\n"


def _parse(block: dict[int, str], name: str) -> tuple[str, list[Token]]:
    """The text and the tokens of a sentence, from its lines by their numbers in the file."""
    rows: list[list[str]] = []
    written: list[_Written] = []
    text, covered = "", 0
    for number, line in block.items():
        if line.startswith("#"):
            text = found[1] if (found := _TEXT.fullmatch(line)) else text
            continue
        cells = line.split("\t")
        if len(cells) != _COLUMNS or not (found := _ID.fullmatch(cells[0])):
            raise InputError(f"{name}, line {number}: not CoNLL-U, which has an id and 9 more columns, between tabs")
        first, separator, last = found.groups()
        if separator == ".":  # An empty node is not in the text.
            continue
        if cells[3] not in UNIVERSAL_TAGS or not cells[1]:
            raise InputError(f"{name}, line {number}: a word needs a FORM, and a UPOS such as NOUN, not {cells[3]!r}")
        if int(first) != len(rows) + 1:
            repair = "sentences are parted by an empty line"
            raise InputError(f"{name}, line {number}: word {first} stands where {len(rows) + 1} is due; {repair}")
        if len(rows) >= covered:
            covered = max(int(last or 0), len(rows) + 1)
            written.append(_Written(cells[1], covered - len(rows), "SpaceAfter=No" not in cells[9]))
        if not separator:
            rows.append(cells)
    if rows and all(cells[3] == "_" for cells in rows):
        raise InputError(f"{name}, line {min(block)}: the sentence has no UPOS tags; tag it, or give it as plain text")
    text, spans = _placed(written, text)
    return text.rstrip(), [_token(cells, *span) for cells, span in zip(rows, spans, strict=False)]


def _placed(written: Sequence[_Written], text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text, and each word's start and end in it. A text that lacks any of the forms is remade from them."""
    forms = [each.form for each in written]
    if not (starts := _starts(forms, text)):
        text = "".join(each.form + " " * each.space_after for each in written)
        starts = _starts(forms, text)
    placed = zip(starts, written, strict=True)
    return text, [(start, start + len(each.form)) for start, each in placed for _ in range(each.words)]


def _starts(forms: Sequence[str], text: str) -> list[int]:
    """Where each form begins. The list is empty unless the text has them all, in order."""
    starts, end = [], 0
    for form in forms:
        if (start := text.find(form, end)) < 0:
            return []
        starts.append(start)
        end = start + len(form)
    return starts


def _token(cells: Sequence[str], start: int, end: int) -> Token:
    _, form, lemma, tag, _, _, head, relation, *_ = cells
    return Token(
        form, form if lemma == "_" else lemma, tag, start, end, int(head) if head.isdecimal() else None, relation
    )


def _lines(sentence: Sentence) -> Iterator[str]:
    yield f"# text = {' '.join(sentence.text.split())}"
    touching = [token.end == after.start for token, after in pairwise(sentence.tokens)]
    touching.append(not sentence.space_after)
    for number, (token, touches) in enumerate(zip(sentence.tokens, touching, strict=True), 1):
        head = "_" if token.head is None else token.head
        cells = (number, token.text, token.lemma, token.tag or "_", "_", "_", head, token.relation or "_", "_")
        yield "\t".join(map(str, (*cells, "SpaceAfter=No" if touches else "_")))


def _attributes(word: TaggedWord) -> list[str]:
    values = {
        "SememeEntry": len(word.tokens) > 1 and word.lemma,
        "Sememes": ",".join(word.sememes),
        "SememeTree": word.kdml,
        "SememeSynset": word.synset,
        "SememeConfidence": word.sememes and word.confidence is not None and f"{word.confidence:g}",
    }
    return [f"{name}={str(value).translate(_ESCAPES)}" for name, value in values.items() if value]
