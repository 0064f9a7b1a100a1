"""`sfcw lexicon check`, as a list to work through on the page."""

import asyncio
from collections.abc import Callable
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.lookup.audit import Audit
from sfcw.service.corrections import with_corrections
from sfcw.service.engine import engine_of
from sfcw.service.lists import ListTitle, NewList
from sfcw.service.messages import json_response, limits_of, read_json, refuse_over
from sfcw.service.openapi import described

router = APIRouter(tags=["lexicon"])


class Check(msgspec.Struct, forbid_unknown_fields=True):
    """It has no options. Asking for JSON keeps other sites' forms from starting one."""


@router.post("/v1/lexicon/check", openapi_extra=described(body=Check, result=ListTitle | None, in_lexicon=True))
async def check_lexicon(request: Request) -> Response:
    """Keeps the doubtful senses of the user's lexicon as a list, the worst first. Null if none is doubtful."""
    await read_json(request, Check)
    engine, loop = engine_of(request), asyncio.get_running_loop()
    name = await with_corrections(request, lambda corrections: corrections.lexicon.file.name)

    def take_turn(work: Callable[[], Any]) -> Any:
        return asyncio.run_coroutine_threadsafe(engine.take_turn(work), loop).result()

    def doubtful() -> list[str]:
        audit = Audit(engine.variants.lookup.predictor, take_turn)
        entries = take_turn(audit.entries)
        refuse_over(limits_of(request).upload_rows, len(entries), "senses")
        return [result.to_json() for result in audit.to_check(audit.findings(entries))]

    with engine.place_in_queue():
        lines = await asyncio.to_thread(doubtful)
    new = NewList(name=f"Doubts in {name}", lines=lines)
    return json_response(await with_corrections(request, lambda each: each.lists.add(new)) if lines else None)
