"""Bytes to text, in the encodings that people save English and Chinese in."""

import re
from itertools import islice
from pathlib import Path
from typing import TextIO

from sfcw.errors import InputError, UsageError
from sfcw.tables.binary import refuse_binary
from sfcw.tables.header import mostly

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp1252")
_SAMPLE_LINES = 1000
_BLOCK = 1 << 20


def open_text(path: Path, name: str | None = None, encoding: str | None = None) -> TextIO:
    """The file as text whose lines end in `\\n`. All of it is known to decode. Messages call it `name`."""
    name = name or path.name
    chosen = encoding
    try:
        refuse_binary(path, name)
        encoding = chosen or _encoding_of(path)
        if encoding is None:
            known = "UTF-8, UTF-16, GB18030, Big5 or cp1252"
            raise InputError(f"{name} is not text in {known}, or is too short to tell; save it as UTF-8")
        with path.open(encoding=encoding) as text:
            while text.read(_BLOCK):
                pass
        text = path.open(encoding=encoding)
        start = 0
        while text.read(1) == "\ufeff":
            start = text.tell()
        text.seek(start)
        return text
    except LookupError:
        raise UsageError(f"no encoding {chosen!r}; some are utf-8, utf-16, gb18030, big5 and cp1252") from None
    except UnicodeError:
        if chosen:
            raise InputError(f"{name} is not text in {chosen}") from None
        raise InputError(f"{name} is damaged, or mixes {encoding} with another encoding; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def _encoding_of(path: Path) -> str | None:
    # Plain ASCII says nothing of the encoding, and may go on for longer than chardet looks.
    with path.open(encoding="latin-1", newline="") as stream:
        telling = (line.encode("latin-1") for line in stream if not line.isascii() or "\0" in line)
        lines = list(islice(telling, _SAMPLE_LINES))
    has_nul = b"\0" in (sample := b"".join(lines))
    # One pasted line in another encoding would make chardet take a UTF-8 file for that. As UTF-8, it will be refused.
    if not lines or (not has_nul and mostly("\ufffd" not in line.decode(errors="replace") for line in lines)):
        return "utf-8"
    import chardet

    # A few Chinese words among much English would pass for accented letters.
    if not has_nul:
        sample = b"".join(word + b"\n" for word in re.split(rb'[\s<>",;]+', sample) if not word.isascii())
    found = chardet.detect(sample, max_bytes=len(sample), include_encodings=_ENCODINGS, no_match_encoding=None)
    return found["encoding"]
