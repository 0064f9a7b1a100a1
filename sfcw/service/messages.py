"""Reads requests and writes responses, with msgspec and within the limits."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import HTTPException, Request, Response

from sfcw.errors import InputError
from sfcw.query import MAX_DEFINITION_LENGTH, MAX_FIELD_WORDS, MAX_WORD_LENGTH
from sfcw.service.limits import Limits
from sfcw.tables.objects import MAX_DEPTH, is_deeper

JSON = "application/json"
JSON_LINES = "application/x-ndjson"
FILE = "application/octet-stream"

T = TypeVar("T")

_WORD = {"type": ["string", "null"], "maxLength": MAX_WORD_LENGTH}
_WORDS = {
    "type": ["string", "array", "null"],
    "items": {"type": "string", "maxLength": MAX_WORD_LENGTH},
    "maxItems": MAX_FIELD_WORDS,
    "description": "Comma-separated or a list, in place of the backend's field.",
}
ROW_SCHEMA = {
    "type": "object",
    "title": "Row",
    "description": "Needs `word` or `synset`. Any other key comes back under `extra`.",
    "properties": {
        "word": _WORD,
        "synset": _WORD | {"description": "Such as wn:02084071n, bn:00015267n or dog.n.01."},
        "sense": _WORD | {"description": "One of the word's senses, by the id that a result gives."},
        "definition": _WORD | {"maxLength": MAX_DEFINITION_LENGTH},
        "pos": _WORD | {"description": "n, v, a or r, or a usual name such as noun."},
        "lang": _WORD | {"description": "A code such as en, zh or fr. Without it, the script decides."},
        "context": _WORD | {"maxLength": MAX_DEFINITION_LENGTH, "description": "A sentence that uses the word."},
        "synonyms": _WORDS,
        "hypernyms": _WORDS,
        "translations": _WORDS,
        "id": {"type": ["string", "integer", "null"]},
    },
    "examples": [{"word": "water meter", "definition": "meter for measuring the flow of water", "pos": "n"}],
}
# The predictor checks rows, as it does for every caller; the schema only describes them.
RequestRow = Annotated[dict[str, Any], msgspec.Meta(extra_json_schema=ROW_SCHEMA)]


class Parameters(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A query string. An option that a request may not set, such as `base_url`, is refused and not ignored."""


def limits_of(request: Request) -> Limits:
    limits: Limits = request.app.state.limits
    return limits


def read_query(request: Request, shape: type[T]) -> T:
    try:
        return msgspec.convert(dict(request.query_params), shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"bad query string: {error}") from None


async def read_body(request: Request, media_type: str, limit: int) -> bytearray:
    # A browser lets another site's page send our media types only after a CORS request, which is never granted.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != media_type:
        raise HTTPException(415, f"send the header Content-Type: {media_type}")
    body = bytearray()
    refuse_over(limit, int(request.headers.get("content-length", 0)), "bytes")
    async for chunk in request.stream():
        body += chunk
        refuse_over(limit, len(body), "bytes")
    return body


async def read_json(request: Request, shape: type[T]) -> T:
    return decode(await read_body(request, JSON, limits_of(request).body_bytes), shape)


def decode(text: bytes | bytearray, shape: type[T]) -> T:
    try:
        value = msgspec.json.decode(text.removeprefix(b"\xef\xbb\xbf"))
        if is_deeper([value], MAX_DEPTH + 4):  # a row's own depth, at most inside {"results": [{"extra": ...}]}
            raise RecursionError
        return msgspec.convert(value, shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"bad request body: {error}") from None
    except RecursionError:
        raise InputError(f"bad request body: nested deeper than the limit of {MAX_DEPTH}") from None


def refuse_over(limit: int, count: int, unit: str, command: str = "sfcw batch") -> None:
    if count > limit:
        raise HTTPException(413, f"the request has over {limit:,} {unit}; send it in parts, or use `{command}`")


def json_response(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, JSON)


def download_response(name: str, content: bytes) -> Response:
    return Response(content, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, FILE)
