from functools import partial
from typing import Annotated

import msgspec
from fastapi import APIRouter, Path, Request, Response

from sfcw.errors import InputError
from sfcw.prediction import Prediction
from sfcw.service.corrections import Corrections, Ruling, with_corrections
from sfcw.service.lists import Decision, KeptList, ListTitle, NewList, Number
from sfcw.service.messages import JSON, decode, json_response, limits_of, read_body, read_json, refuse_over
from sfcw.service.openapi import described

router = APIRouter(tags=["lexicon"])

_described = partial(described, in_lexicon=True)

Id = Annotated[int, Path(ge=1, le=1 << 31)]


class Titles(msgspec.Struct):
    lists: list[ListTitle]


class Place(msgspec.Struct, forbid_unknown_fields=True):
    number: Number


@router.get("/v1/lists", openapi_extra=_described(result=Titles))
async def lists(request: Request) -> Response:
    """The lists that are being checked, the one last worked on first."""
    return json_response(Titles(await with_corrections(request, lambda corrections: corrections.lists.titles())))


@router.post("/v1/lists", openapi_extra=_described(body=NewList, result=ListTitle))
async def add_list(request: Request) -> Response:
    """Keeps the results of `/v1/annotate`, to be checked."""
    limits = limits_of(request)
    body = await read_body(request, JSON, limits.export_bytes)

    def add(corrections: Corrections) -> ListTitle:
        new = decode(body, NewList)
        refuse_over(limits.upload_rows, len(new.lines), "rows")
        if not [decode(line.encode(), Prediction) for line in new.lines]:
            raise InputError("the list has no rows")
        return corrections.lists.add(new)

    return json_response(await with_corrections(request, add))


@router.get("/v1/lists/{list_id}", openapi_extra=_described(result=KeptList))
async def open_list(request: Request, list_id: Id) -> Response:
    """A list's results, the decisions on them, and the place reached."""
    return json_response(await with_corrections(request, lambda corrections: corrections.open_list(list_id)))


@router.delete("/v1/lists/{list_id}", openapi_extra=_described(result=None))
async def discard_list(request: Request, list_id: Id) -> Response:
    """Forgets a list. The senses that were saved from it stay."""
    await with_corrections(request, lambda corrections: corrections.lists.discard(list_id))
    return json_response(None)


@router.post("/v1/lists/{list_id}/place", openapi_extra=_described(body=Place, result=None))
async def move(request: Request, list_id: Id) -> Response:
    """Notes which row is open."""
    place = await read_json(request, Place)
    await with_corrections(request, lambda corrections: corrections.lists.move(list_id, place.number))
    return json_response(None)


@router.post("/v1/lists/{list_id}/rows/{number}", openapi_extra=_described(body=Ruling, result=Decision | None))
async def decide(request: Request, list_id: Id, number: Id) -> Response:
    """Accepts a tree for a row, skips the row, or takes either back. It is on the disk when the answer comes."""
    ruling = await read_json(request, Ruling)
    return json_response(await with_corrections(request, lambda corrections: corrections.rule(list_id, number, ruling)))
