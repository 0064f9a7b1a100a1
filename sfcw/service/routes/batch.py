from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.prediction import Prediction
from sfcw.service.engine import engine_of
from sfcw.service.messages import ROW_SCHEMA, json_response, limits_of, read_json, read_query, refuse_over
from sfcw.service.openapi import described
from sfcw.service.variants import VariantChoice

router = APIRouter(tags=["prediction"])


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
