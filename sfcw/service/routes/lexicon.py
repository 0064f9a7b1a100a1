"""The user's own senses, and the lists from which they are being checked."""

from functools import partial
from typing import Annotated

import msgspec
from fastapi import APIRouter, Path, Request, Response

from sfcw.errors import InputError
from sfcw.lexicon.changes import Change
from sfcw.lexicon.correcting import Edit
from sfcw.lexicon.export import own_row
from sfcw.prediction import Prediction
from sfcw.service.corrections import Corrections, with_corrections
from sfcw.service.decisions import News, Ruling, Visit
from sfcw.service.lists import Decision, KeptList, ListTitle, NewList
from sfcw.service.messages import (
    FILE,
    JSON,
    Parameters,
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


class Removal(msgspec.Struct, forbid_unknown_fields=True):
    result: Prediction


class Word(Parameters, frozen=True):
    word: str
    synset: str = ""


@router.post("/v1/lexicon/senses", openapi_extra=_described(body=Correction, result=Change))
async def add_sense(request: Request) -> Response:
    """Adds a sense to the user's lexicon. The next request is answered from it."""
    sent = await read_json(request, Correction)
    return json_response(await with_corrections(request, lambda corrections: corrections.keep(sent.result, sent)))


@router.post("/v1/lexicon/remove", openapi_extra=_described(body=Removal, result=Change))
async def remove_sense(request: Request) -> Response:
    """Removes the user's own sense that a result shows."""
    sent = await read_json(request, Removal)
    return json_response(await with_corrections(request, lambda corrections: corrections.remove(sent.result)))


@router.get("/v1/lexicon/latest", openapi_extra=_described(query=Word, result=Change | None))
async def latest_change(request: Request) -> Response:
    """The last change to a word or to its `synset`, if it can be undone without touching other words."""
    asked = read_query(request, Word)
    return json_response(
        await with_corrections(request, lambda corrections: corrections.latest(asked.word, asked.synset))
    )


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
    wanted = read_query(request, Format)

    def write(corrections: Corrections) -> Response:
        lexicon = corrections.lexicon
        return file_response([own_row(sense, lexicon.file.name) for sense in lexicon.senses()], wanted)

    return await with_corrections(request, write)


class Titles(msgspec.Struct):
    lists: list[ListTitle]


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
    return json_response(await with_corrections(request, lambda each: each.decisions.open_list(list_id)))


@router.get(
    "/v1/lists/{list_id}/export",
    response_class=Response,
    openapi_extra=_described(query=Format, result=bytes, gives=FILE),
)
async def export_list(request: Request, list_id: Id) -> Response:
    """A list's results as they stand, with a column for each row's decision."""
    wanted = read_query(request, Format)
    return await with_corrections(request, lambda each: file_response(each.decisions.results(list_id), wanted))


@router.delete("/v1/lists/{list_id}", openapi_extra=_described(result=None))
async def discard_list(request: Request, list_id: Id) -> Response:
    """Forgets a list. The senses that were saved from it stay."""
    await with_corrections(request, lambda corrections: corrections.lists.discard(list_id))
    return json_response(None)


@router.post("/v1/lists/{list_id}/place", openapi_extra=_described(body=Visit, result=News))
async def move(request: Request, list_id: Id) -> Response:
    """Notes which row a tab has open, and tells it what other tabs have decided."""
    visit = await read_json(request, Visit)
    return json_response(await with_corrections(request, lambda each: each.decisions.visit(list_id, visit)))


@router.post("/v1/lists/{list_id}/rows/{number}", openapi_extra=_described(body=Ruling, result=Decision | None))
async def decide(request: Request, list_id: Id, number: Id) -> Response:
    """Accepts a tree for a row, skips the row, or takes either back. It is on the disk when the answer comes."""
    ruling = await read_json(request, Ruling)
    return json_response(await with_corrections(request, lambda each: each.decisions.rule(list_id, number, ruling)))
