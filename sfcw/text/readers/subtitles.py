"""The dialogue of SubRip, WebVTT and SubStation files."""

import re
from collections.abc import Iterator

from sfcw.errors import InputError
from sfcw.languages import HAN
from sfcw.text.readers.markup import html_pieces
from sfcw.text.readers.pieces import BREAK, Piece

_LINE = re.compile(r"(?:(?!\\[Nn]).)+|\\[Nn]")
# SubStation's overrides, which SubRip files borrow, and WebVTT's times within a cue.
_OVERRIDE = re.compile(r"(\{[^{}]*\}|<\d[\d:.]+>|\\h)")
_AFTER_CUE = re.compile(r"\\N\s*\\N")


def subtitle_pieces(source: str, name: str) -> Iterator[Piece]:
    """A sentence goes on into the next cue if that begins in lower case. Each line of Chinese stands alone."""
    if not source.strip():
        return
    before = ""
    for cue, start in _cues(source, name):
        for number, pieces in enumerate(_lines(cue, start)):
            if not (said := "".join(piece.text for piece in pieces).strip()):
                continue
            goes_on = said[0].islower() or (number > 0 and said[0].isalnum())
            is_chinese = HAN.search(before) or HAN.search(said)
            yield Piece(" ", pieces[0].start, pieces[0].start) if goes_on and not is_chinese else BREAK
            yield from pieces
            before = said


def _cues(source: str, name: str) -> Iterator[tuple[str, int]]:
    """Each cue's text as it is written, and its offset. The parser gives no offsets, so the text is searched for."""
    from pysubs2 import Pysubs2Error, SSAFile

    try:
        parsed = SSAFile.from_string(source, keep_html_tags=True)
    except (Pysubs2Error, ValueError, LookupError) as error:
        raise InputError(f"{name} cannot be read as subtitles ({error}); save it as SubRip, .srt") from None
    has_lines, done = parsed.format not in ("ass", "ssa"), 0
    for event in parsed:
        # After an empty line come the next cue's name, or a note.
        cue = _AFTER_CUE.split(event.text)[0].strip() if has_lines else event.text.strip()
        if not cue or event.is_comment or event.is_drawing:
            continue
        written = re.compile(r"(?:\n|\\N)".join(map(re.escape, cue.split(r"\N"))) + r"(?=[^\S\n]*(?:\n|\Z))")
        if not (found := written.search(source, done)):
            raise InputError(f"{name}: the cue {cue[:40]!r} cannot be placed; save the file as SubRip, .srt")
        yield found[0], found.start()
        done = found.end()


def _lines(cue: str, start: int) -> Iterator[list[Piece]]:
    for line in _LINE.finditer(cue):
        if line[0].lower() != r"\n":
            # Each override becomes an HTML tag of the same length, so that it is dropped and the offsets still hold.
            tagged = _OVERRIDE.sub(lambda found: _as_tag(len(found[0])), line[0])
            yield [piece for piece in html_pieces(tagged, start + line.start()) if piece is not BREAK]


def _as_tag(length: int) -> str:
    return "<i".ljust(length - 1) + ">" if length > 2 else " " * length
