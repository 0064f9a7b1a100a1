from typing import Annotated

from fastapi import APIRouter, Request, Response
from msgspec import Meta

from sfcw.lookup import Comparison
from sfcw.service.engine import engine_of
from sfcw.service.messages import Parameters, PartOfSpeech, json_response, read_query
from sfcw.service.openapi import described

router = APIRouter(tags=["look-up"])


class PairQuery(Parameters, frozen=True):
    first: Annotated[str, Meta(description="A word, a synset id or KDML.", examples=["doctor"])]
    second: Annotated[str, Meta(description="A word, a synset id or KDML.", examples=["nurse"])]
    pos: PartOfSpeech = None


@router.get("/v1/similarity", openapi_extra=described(query=PairQuery, result=Comparison))
async def similarity(request: Request) -> Response:
    """How alike two meanings are, from 0 to 1. An unknown word is predicted first, without an LLM."""
    pair = read_query(request, PairQuery)
    return json_response(
        await engine_of(request).look_up(lambda it: it.similarity(pair.first, pair.second, pos=pair.pos))
    )
