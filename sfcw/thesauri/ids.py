"""The ways in which people spell a synset."""

import re
import unicodedata

from sfcw.errors import RowError

# The Open Multilingual Wordnet keeps WordNet 3.0's offsets, and the Open English WordNet those of 3.1.
_VERSION_30 = r"(?:p?wn(?:-?3\.?0)?|[a-z]{3}-30|omw-[a-z]{2,3}(?:30)?)[-:]"
_VERSION_31 = r"(?:p?wn-?3\.?1|[a-z]{3}-31|omw-en31|o?ewn)[-:]"
_OFFSET = re.compile(rf"(?:{_VERSION_30}|({_VERSION_31}))?(\d{{5,8}}|(?<=:)\d{{1,4}})[-_.#: ]?([nvasr])")
_POS_FIRST = re.compile(r"(?:wn:)?([nvasr])[-.#: ]?(\d{8})")
_NAME = re.compile(r"(?:wn:)?(?:synset\(')?(.+)[.#]([nvasr])[.#](\d{1,2})(?:'\))?")
_SENSE_KEY = re.compile(r"(?:wn:)?([^%]+%[1-5]:\d\d:\d\d)(?::{0,2}|(:[^:]+:\d\d))")
# With fewer digits and no prefix, it is a word such as `i386`.
_INTERLINGUAL = re.compile(r"(?:c?ili[-:]|(?=i\d{4}))i(\d{1,6})")
_USUAL = re.compile(r"[wb]n:\d{8}[nvar]")
# These include misspelt ids and other versions' ids, which must be refused and not predicted as words.
_MEANT_AS_ID = re.compile(
    r"p?wn[\d.]*:|bn:|c?ili[-:]i?\d|\S+%\d:\d|\S*(?<!\d)\d{8}[-_.#:]?[nvasr]$|[a-z][\w.-]*[-:]\d{8}"
)


def synset_id(text: str) -> str | None:
    """The plain spelling of a synset's id, or None for other text.

    That is one of `wn:02084071n`, `wn31:02086723n`, `bn:00015267n`, `ili:i46360`, `dog.n.01` and `dog%1:05:00::`.
    """
    if _USUAL.fullmatch(text):
        return text
    text = _plain(text)
    if found := _OFFSET.fullmatch(text):
        return offset_id(int(found[2]), found[3], "wn31" if found[1] else "wn")
    if found := _POS_FIRST.fullmatch(text):
        return offset_id(int(found[2]), found[1])
    if found := _NAME.fullmatch(text):
        return f"{found[1]}.{found[2]}.{int(found[3]):02}".replace(" ", "_")
    if found := _SENSE_KEY.fullmatch(text):
        return f"{found[1]}{found[2] or '::'}".replace(" ", "_")
    if found := _INTERLINGUAL.fullmatch(text):
        return f"ili:i{int(found[1])}"
    return text if _USUAL.fullmatch(text) else None


def require_id(text: str) -> str:
    if found := synset_id(text.strip()) or synset_id(f"ili:{text.strip()}" if text[1:].isdigit() else ""):
        return found
    raise RowError(f"{text!r} is not a synset id; write it as wn:02084071n (WordNet 3.0), bn:00015267n or dog.n.01")


def offset_id(offset: int, pos: str, version: str = "wn") -> str:
    # Satellite adjectives are plain adjectives in BabelSememe's ids.
    return f"{version}:{offset:08}{pos.replace('s', 'a')}"


def looks_like_id(text: str) -> bool:
    """Whether text given as a word was meant as a synset."""
    return not text.isalpha() and bool(_MEANT_AS_ID.match(_plain(text)) or synset_id(text))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
