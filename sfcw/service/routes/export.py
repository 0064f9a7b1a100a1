import asyncio
import io
from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Meta

from sfcw.errors import InputError
from sfcw.prediction import FORMAT, Prediction
from sfcw.service.engine import engine_of
from sfcw.service.messages import FILE, JSON, Parameters, decode, limits_of, read_body, read_query, refuse_over
from sfcw.service.openapi import described
from sfcw.service.routes.batch import Results
from sfcw.tables import WRITERS, writer_for

router = APIRouter(tags=["prediction"])

_FORMATS = [suffix.removeprefix(".") for suffix in WRITERS]


class Format(Parameters, frozen=True):
    format: Annotated[str, Meta(description="The file's extension.", extra_json_schema={"enum": _FORMATS})]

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
    return Response(file.getvalue(), 200, {"Content-Disposition": f'attachment; filename="{name}"'}, FILE)


def _results(body: bytearray, limit: int) -> list[Prediction]:
    results = decode(body, Results).results
    refuse_over(limit, len(results), "rows")
    if any(result.format != FORMAT for result in results):
        raise InputError(f"only results of format {FORMAT} can be exported")
    return results
