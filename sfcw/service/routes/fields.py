import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.errors import CallError
from sfcw.prediction import ExplainedField
from sfcw.service.engine import engine_of
from sfcw.service.messages import RequestRow, json_response, read_json, read_query
from sfcw.service.openapi import described
from sfcw.service.variants import BackendChoice

router = APIRouter(tags=["prediction"])


class Fields(msgspec.Struct):
    word: str | None
    fields: list[ExplainedField]
    warnings: list[str]


@router.post("/v1/fields", openapi_extra=described(query=BackendChoice, body=RequestRow, result=Fields))
async def fields(request: Request) -> Response:
    """A word's semantic fields, with their words' senses. A known word's own entry is left out."""
    engine = engine_of(request)
    variant = engine.variants.for_fields(read_query(request, BackendChoice))
    result = await engine.predict_one(variant, await read_json(request, RequestRow))
    if result.error:
        raise CallError(result.error)
    return json_response(Fields(result.word, result.explanation.fields if result.explanation else [], result.warnings))
