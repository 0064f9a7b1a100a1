"""A file of words in, and a file of results out."""

import asyncio
import io
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping, Sequence
from contextlib import aclosing
from itertools import islice
from typing import Annotated
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from sfcw.errors import InputError, SfcwError
from sfcw.prediction import FORMAT, Prediction
from sfcw.query import failed_row
from sfcw.service.batcher import BATCH_ROWS
from sfcw.service.engine import Engine, engine_of
from sfcw.service.messages import (
    FILE,
    JSON,
    JSON_LINES,
    Parameters,
    decode,
    download_response,
    limits_of,
    read_body,
    read_query,
    refuse_over,
)
from sfcw.service.openapi import described
from sfcw.service.routes.prediction import Results
from sfcw.service.variants import Variant, VariantChoice
from sfcw.tables import WRITERS, Row, open_table, writer_for
from sfcw.tables.columns import RECOGNISED

router = APIRouter(tags=["prediction"])

_FORMATS = [suffix.removeprefix(".") for suffix in WRITERS]
_MOST_NOTES, _NOTE_BYTES = 4, 250
_COLUMNS = "What `--column` sets, as `word=Entry, pos=Class` or as a JSON object."
_HEADER_BYTES = 3500  # A proxy may refuse 4 KB of headers.
_HEADERS = {
    "X-Rows": "How many results will follow.",
    "X-Notes": "The reader's warnings, percent-encoded.",
    "X-Columns": "Each heading with what it was read as, or null; percent-encoded JSON. A wide table's is cut short.",
}


class Upload(VariantChoice, frozen=True):
    columns: Annotated[str, msgspec.Meta(description=_COLUMNS)] = ""
    sheet: Annotated[str, msgspec.Meta(description="The sheet of a workbook to read.")] = ""
    encoding: Annotated[str, msgspec.Meta(description="The text's encoding, if it is misread.")] = ""


@router.post(
    "/v1/annotate",
    response_class=Response,
    openapi_extra=described(
        query=Upload, body=bytes, takes=FILE, result=Prediction, gives=JSON_LINES, headers=_HEADERS
    ),
)
async def annotate(request: Request) -> Response:
    """Takes any file that `sfcw batch` reads, and streams a line of JSON for each of its rows, in order."""
    engine, limits = engine_of(request), limits_of(request)
    upload = read_query(request, Upload)
    variant = engine.variants.chosen(upload)
    with engine.place_in_queue():
        content = await read_body(request, FILE, limits.upload_bytes)
        rows, about = await asyncio.to_thread(_read, bytes(content), upload, limits.upload_rows)
    lines = _lines(engine, variant, rows)
    # The first rows are done before the response begins, so that its status can report a full queue or a wrong key.
    first = await anext(lines)

    async def all_lines() -> AsyncIterator[bytes]:
        async with aclosing(lines):
            yield first
            async for more in lines:
                yield more

    headers = {"X-Rows": str(len(rows)), **about, "X-Accel-Buffering": "no"}
    return StreamingResponse(all_lines(), 200, headers, JSON_LINES)


def _headings(text: str) -> dict[str, str]:
    if text.startswith("{"):
        return decode(text.encode(), dict[str, str])
    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise InputError("write the columns as NAME=HEADING, such as word=Entry, pos=Class")
    return {name.strip(): heading.strip() for name, _, heading in pairs}


def _read(content: bytes, upload: Upload, limit: int) -> tuple[list[Row], dict[str, str]]:
    """The rows, and headers that say how the file was read, since its owner cannot see the log."""
    notes: list[str] = []
    columns = _headings(upload.columns)
    encoding, sheet = upload.encoding or None, upload.sheet or None
    with open_table(content, columns, "the file", encoding=encoding, sheet=sheet, note=notes.append) as table:
        rows = list(islice(table.questions(), limit + 1))
    refuse_over(limit, len(rows), "rows")
    if not rows:
        raise InputError("the file has no rows")
    said = _notes_header(notes)
    return rows, {"X-Notes": said, "X-Columns": _columns_header(table.columns.found, _HEADER_BYTES - len(said))}


def _columns_header(found: Mapping[str, str], room: int) -> str:
    pairs = (
        quote(msgspec.json.encode([heading, name if name in RECOGNISED else None]), safe='[]",')
        for name, heading in found.items()
    )
    return f"[{','.join(pair for pair in pairs if (room := room - len(pair) - 1) > 0)}]"


def _notes_header(notes: Sequence[str]) -> str:
    parts = [note.encode()[:_NOTE_BYTES].decode(errors="ignore") for note in notes[:_MOST_NOTES]]
    if len(notes) > _MOST_NOTES:
        parts.append(f"and {len(notes) - _MOST_NOTES:,} more")
    return quote("; ".join(parts))


async def _lines(engine: Engine, variant: Variant, rows: Sequence[Row]) -> AsyncGenerator[bytes, None]:
    encode = msgspec.json.Encoder().encode_lines
    with engine.place_in_queue(asks_provider=variant.asks_provider):
        for start in range(0, len(rows), BATCH_ROWS):
            part = [
                failed_row(row.values, row.problem) if row.problem else row.values
                for row in rows[start : start + BATCH_ROWS]
            ]
            try:
                yield encode(await engine.predict(variant, part))
            except SfcwError as error:
                if not start:
                    raise
                yield encode(failed_row(row.values, str(error)) for row in rows[start:])
                return


class Format(Parameters, frozen=True):
    format: Annotated[str, msgspec.Meta(description="The file's extension.", extra_json_schema={"enum": _FORMATS})]

    def __post_init__(self) -> None:
        if self.format not in _FORMATS:
            raise InputError(f"unknown format; choose from {', '.join(_FORMATS)}")


@router.post(
    "/v1/export", response_class=Response, openapi_extra=described(query=Format, body=Results, result=bytes, gives=FILE)
)
async def export(request: Request) -> Response:
    """The file that `sfcw batch` would write of these results."""
    wanted, limits = read_query(request, Format), limits_of(request)
    with engine_of(request).place_in_queue():
        body = await read_body(request, JSON, limits.export_bytes)
        return await asyncio.to_thread(lambda: file_response(_results(body, limits.upload_rows), wanted))


def file_response(results: Iterable[Prediction], wanted: Format) -> Response:
    name, file = f"sememes.{wanted.format}", io.BytesIO()
    writer_for(name)(results, file)
    return download_response(name, file.getvalue())


def _results(body: bytearray, limit: int) -> list[Prediction]:
    results = decode(body, Results).results
    refuse_over(limit, len(results), "rows")
    if any(result.format != FORMAT for result in results):
        raise InputError(f"only results of format {FORMAT} can be exported")
    return results
