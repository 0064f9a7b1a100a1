from typing import Annotated

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.languages import Lang
from sfcw.query import MAX_WORD_LENGTH
from sfcw.service.completion import Completion, Kind
from sfcw.service.engine import engine_of
from sfcw.service.messages import Parameters, json_response, read_query
from sfcw.service.openapi import described

router = APIRouter(tags=["lexicon"])


class Beginning(Parameters, frozen=True):
    text: Annotated[str, msgspec.Meta(max_length=MAX_WORD_LENGTH, description="What has been typed.", examples=["hum"])]
    kind: Kind = "sememe"
    lang: Annotated[Lang, msgspec.Meta(description="The language of the examples.")] = "en"


class Completions(msgspec.Struct):
    completions: list[Completion]


@router.get("/v1/completions", openapi_extra=described(query=Beginning, result=Completions))
async def completions(request: Request) -> Response:
    """The sememes or roles that may be meant, each with words that use it."""
    typed, engine = read_query(request, Beginning), engine_of(request)
    found = await engine.run(lambda: engine.variants.completer(typed.kind, typed.lang).complete(typed.kind, typed.text))
    return json_response(Completions(found))
