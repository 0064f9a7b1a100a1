import asyncio
from typing import Annotated, Self

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.sememes import Tree, parse_kdml
from sfcw.sememes.drawing import tree_svg
from sfcw.sememes.paraphrase import glossary, paraphrase
from sfcw.service.engine import engine_of
from sfcw.service.messages import Parameters, json_response, read_json, read_query
from sfcw.service.openapi import described

router = APIRouter(tags=["prediction"])


class Trees(msgspec.Struct, forbid_unknown_fields=True):
    kdml: Annotated[list[str], msgspec.Meta(max_length=100, examples=[["{tool|用具:{measure|测量:instrument={~}}}"]])]


class Reading(msgspec.Struct):
    """A tree as an English sentence, and what each of its roles and references means."""

    sentence: str
    glossary: dict[str, str]

    @classmethod
    def of(cls, tree: Tree) -> Self:
        return cls(paraphrase(tree), glossary(tree))


class Drawings(msgspec.Struct):
    svg: list[str]
    readings: list[Reading]


@router.post("/v1/drawings", openapi_extra=described(body=Trees, result=Drawings))
async def drawings(request: Request) -> Response:
    """Each tree as SVG, just as a notebook shows it, and in words."""
    read_query(request, Parameters)
    trees = await read_json(request, Trees)
    with engine_of(request).place_in_queue():
        return json_response(await asyncio.to_thread(_draw, trees.kdml))


def _draw(definitions: list[str]) -> Drawings:
    trees = list(map(parse_kdml, definitions))
    return Drawings(list(map(tree_svg, trees)), list(map(Reading.of, trees)))
