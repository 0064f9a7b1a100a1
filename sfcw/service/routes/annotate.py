import asyncio
import logging
import tempfile
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from itertools import islice
from typing import Annotated
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from sfcw.errors import InputError, SfcwError
from sfcw.fields.query import failed_row
from sfcw.prediction import Prediction
from sfcw.service.batcher import BATCH_ROWS
from sfcw.service.engine import Engine, engine_of
from sfcw.service.messages import FILE, JSON_LINES, limits_of, read_body, read_query, refuse_over
from sfcw.service.openapi import described
from sfcw.service.variants import Choice, Variant
from sfcw.tables import Row, read_table

router = APIRouter(tags=["prediction"])

_HEADERS = {"X-Rows": "How many results will follow.", "X-Notes": "The reader's warnings, percent-encoded."}


class Upload(Choice, frozen=True):
    columns: Annotated[str, msgspec.Meta(description="What `--column` sets, such as `word=Entry, pos=Class`.")] = ""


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
    variant, columns = engine.variants.chosen(upload), _headings(upload.columns)
    with engine.place_in_queue():
        content = await read_body(request, FILE, limits.upload_bytes)
        rows, notes = await asyncio.to_thread(_read, content, columns, limits.upload_rows)
    lines = _lines(engine, variant, rows)
    # The status can still tell of a full queue or a wrong key while the first rows are done.
    first = await anext(lines)

    async def all_lines() -> AsyncIterator[bytes]:
        async with aclosing(lines):
            yield first
            async for more in lines:
                yield more

    return StreamingResponse(all_lines(), 200, {"X-Rows": str(len(rows)), "X-Notes": quote(notes)}, JSON_LINES)


def _headings(text: str) -> dict[str, str]:
    pairs = [part.partition("=") for part in text.split(",") if part.strip()]
    if not all(heading.strip() for _, _, heading in pairs):
        raise InputError("write the columns as NAME=HEADING, such as word=Entry, pos=Class")
    return {name.strip(): heading.strip() for name, _, heading in pairs}


def _read(content: bytearray, columns: dict[str, str], limit: int) -> tuple[list[Row], str]:
    with tempfile.NamedTemporaryFile(prefix="sfcw-") as file, _warnings_of_reader() as notes:
        file.write(content)
        file.flush()
        rows = list(islice(read_table(file.name, columns, "the file"), limit + 1))
    refuse_over(limit, len(rows), "rows")
    if not rows:
        raise InputError("the file has no rows")
    return rows, "; ".join(notes)[:300]


@contextmanager
def _warnings_of_reader() -> Iterator[list[str]]:
    """Such as that only one sheet was read. They are for the file's owner, who cannot see the log."""
    notes, thread = [], threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                notes.append(record.getMessage())

    log, collector = logging.getLogger("sfcw.tables"), Collector(logging.WARNING)
    log.addHandler(collector)
    try:
        yield notes
    finally:
        log.removeHandler(collector)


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
