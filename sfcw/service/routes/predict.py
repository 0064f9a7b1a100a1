from fastapi import APIRouter, Request, Response

from sfcw.prediction import Prediction
from sfcw.service.engine import engine_of
from sfcw.service.messages import RequestRow, json_response, read_json, read_query
from sfcw.service.openapi import described
from sfcw.service.variants import VariantChoice

router = APIRouter(tags=["prediction"])


@router.post("/v1/predict", openapi_extra=described(query=VariantChoice, body=RequestRow, result=Prediction))
async def predict(request: Request) -> Response:
    """The sememes of one word or synset."""
    engine = engine_of(request)
    variant = engine.variants.chosen(read_query(request, VariantChoice))
    return json_response(await engine.predict_one(variant, await read_json(request, RequestRow)))
