"""Predicting: a word, some rows, or a word's fields."""

from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.errors import CallError
from sfcw.prediction import ExplainedField, Prediction
from sfcw.service.engine import engine_of
from sfcw.service.messages import (
    ROW_SCHEMA,
    RequestRow,
    json_response,
    limits_of,
    read_json,
    read_query,
    refuse_over,
)
from sfcw.service.openapi import described
from sfcw.service.variants import BackendChoice, VariantChoice

router = APIRouter(tags=["prediction"])


@router.post("/v1/predict", openapi_extra=described(query=VariantChoice, body=RequestRow, result=Prediction))
async def predict(request: Request) -> Response:
    """The sememes of one word or synset."""
    engine = engine_of(request)
    variant = engine.variants.chosen(read_query(request, VariantChoice))
    return json_response(await engine.predict_one(variant, await read_json(request, RequestRow)))


class Rows(msgspec.Struct, forbid_unknown_fields=True):
    rows: list[Annotated[Any, msgspec.Meta(extra_json_schema={"anyOf": [ROW_SCHEMA, {"type": "string"}]})]]


class Results(msgspec.Struct):
    results: list[Prediction]


@router.post("/v1/batch", openapi_extra=described(query=VariantChoice, body=Rows, result=Results))
async def batch(request: Request) -> Response:
    """A result for each row or bare word, in order. A bad row gets the status `error`, and the others go on."""
    engine = engine_of(request)
    variant = engine.variants.chosen(read_query(request, VariantChoice))
    rows = (await read_json(request, Rows)).rows
    refuse_over(limits_of(request).batch_rows, len(rows), "rows")
    with engine.place_in_queue(asks_provider=variant.asks_provider):
        return json_response(Results(await engine.predict(variant, rows)))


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
