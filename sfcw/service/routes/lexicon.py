"""The user's own senses, and the lists from which they are being checked."""

from functools import partial
from typing import Annotated

import msgspec
from fastapi import APIRouter, Path, Request, Response

from sfcw.errors import InputError
from sfcw.lexicon.changes import Change
from sfcw.lexicon.export import Export
from sfcw.prediction import Prediction
from sfcw.service.corrections import Corrections, Edit, Ruling, with_corrections
from sfcw.service.engine import engine_of
from sfcw.service.lists import Decision, KeptList, ListTitle, NewList, Number
from sfcw.service.messages import (
    FILE,
    JSON,
    decode,
    json_response,
    limits_of,
    read_body,
    read_json,
    read_query,
    refuse_over,
)
from sfcw.service.openapi import described
from sfcw.service.routes.files import Format, file_response

router = APIRouter(tags=["lexicon"])

_described = partial(described, in_lexicon=True)

Id = Annotated[int, Path(ge=1, le=1 << 31)]


class Correction(Edit, kw_only=True):
    """An edit to the sense that `result` describes."""

    result: Prediction


class Undoing(msgspec.Struct, forbid_unknown_fields=True):
    change: str


@router.post("/v1/lexicon/senses", openapi_extra=_described(body=Correction, result=Change))
async def add_sense(request: Request) -> Response:
    """Adds a sense to the user's lexicon. The next request is answered from it."""
    sent = await read_json(request, Correction)
    return json_response(await with_corrections(request, lambda corrections: corrections.keep(sent.result, sent)))


@router.post("/v1/lexicon/undo", openapi_extra=_described(body=Undoing, result=Change))
async def undo(request: Request) -> Response:
    """Undoes a change to the user's lexicon, by its id."""
    sent = await read_json(request, Undoing)
    return json_response(await with_corrections(request, lambda corrections: corrections.lexicon.undo(sent.change)))


@router.get(
    "/v1/lexicon/export", response_class=Response, openapi_extra=_described(query=Format, result=bytes, gives=FILE)
)
async def export_lexicon(request: Request) -> Response:
    """The file that `sfcw lexicon export` would write."""
    wanted, knowledge = read_query(request, Format), engine_of(request).variants.predictor.knowledge

    def write(_: object) -> Response:
        knowledge.refresh()
        return file_response(Export(knowledge.user_lexicons()), wanted)

    return await with_corrections(request, write)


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
