from functools import partial

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.lexicon.changes import Change
from sfcw.lexicon.export import Export
from sfcw.prediction import Prediction
from sfcw.service.corrections import Edit, with_corrections
from sfcw.service.engine import engine_of
from sfcw.service.messages import FILE, json_response, read_json, read_query
from sfcw.service.openapi import described
from sfcw.service.routes.export import Format, file_response

router = APIRouter(tags=["lexicon"])

_described = partial(described, in_lexicon=True)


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
