from typing import Annotated

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.languages import Lang
from sfcw.lookup import SememeEntry
from sfcw.service.engine import engine_of
from sfcw.service.messages import Parameters, Top, json_response, read_query
from sfcw.service.openapi import described

router = APIRouter(tags=["look-up"])


class SememeQuery(Parameters, frozen=True):
    name: Annotated[str, msgspec.Meta(description="A sememe, or either half of one.", examples=["tool"])]
    lang: Annotated[Lang | None, msgspec.Meta(description="The language of the words listed.")] = None
    top: Top = 30
    skip: Annotated[int, msgspec.Meta(ge=0, le=1 << 31, description="How many words to pass over first.")] = 0


class Sememes(msgspec.Struct):
    sememes: list[SememeEntry]


@router.get("/v1/sememes", openapi_extra=described(query=SememeQuery, result=Sememes))
async def sememes(request: Request) -> Response:
    """Each sememe of this name: its place in the taxonomy, and the words that use it."""
    search = read_query(request, SememeQuery)
    found = await engine_of(request).look_up(
        lambda it: it.sememe(search.name, search.skip + search.top, lang=search.lang)
    )
    return json_response(Sememes([msgspec.structs.replace(it, words=it.words[search.skip :]) for it in found]))
