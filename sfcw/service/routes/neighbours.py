from typing import Annotated

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.lookup import Comparison
from sfcw.service.engine import engine_of
from sfcw.service.messages import Parameters, PartOfSpeech, Top, json_response, read_query
from sfcw.service.openapi import described

router = APIRouter(tags=["look-up"])


class Subject(Parameters, frozen=True):
    word: Annotated[str, msgspec.Meta(description="A word, a synset id or KDML.", examples=["doctor"])]
    pos: PartOfSpeech = None
    top: Top = 10


class NearestWords(msgspec.Struct):
    neighbours: list[Comparison]


@router.get("/v1/neighbours", openapi_extra=described(query=Subject, result=NearestWords))
async def neighbours(request: Request) -> Response:
    """The annotated words that are most like this one. Each is the `second` of a comparison."""
    subject = read_query(request, Subject)
    found = await engine_of(request).look_up(lambda it: it.neighbours(subject.word, subject.top, pos=subject.pos))
    return json_response(NearestWords(found))
