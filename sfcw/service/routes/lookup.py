"""Questions about meanings, as `Lookup` answers them."""

from typing import Annotated

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.languages import Lang, Pos
from sfcw.lookup import Comparison, SememeEntry
from sfcw.service.engine import engine_of
from sfcw.service.messages import Parameters, json_response, read_query
from sfcw.service.openapi import described

router = APIRouter(tags=["look-up"])

PartOfSpeech = Annotated[Pos | None, msgspec.Meta(description="Considers only the senses of this part of speech.")]
Top = Annotated[int, msgspec.Meta(ge=1, le=1_000, description="How many words to list.")]


class PairQuery(Parameters, frozen=True):
    first: Annotated[str, msgspec.Meta(description="A word, a synset id or KDML.", examples=["doctor"])]
    second: Annotated[str, msgspec.Meta(description="A word, a synset id or KDML.", examples=["nurse"])]
    pos: PartOfSpeech = None


@router.get("/v1/similarity", openapi_extra=described(query=PairQuery, result=Comparison))
async def similarity(request: Request) -> Response:
    """How alike two meanings are, from 0 to 1. An unknown word is predicted first, without an LLM."""
    pair = read_query(request, PairQuery)
    return json_response(
        await engine_of(request).look_up(lambda it: it.similarity(pair.first, pair.second, pos=pair.pos))
    )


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
