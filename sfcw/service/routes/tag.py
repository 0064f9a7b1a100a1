from typing import Annotated

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.service.engine import engine_of
from sfcw.service.messages import Parameters, json_response, limits_of, read_json, read_query, refuse_over
from sfcw.service.openapi import described
from sfcw.text.words import TaggedWord

router = APIRouter(tags=["prediction"])


class Text(msgspec.Struct, forbid_unknown_fields=True):
    """Without `lang`, the script decides."""

    text: Annotated[str, msgspec.Meta(examples=["The bank raised its interest rate."])]
    lang: str | None = None


class TaggedText(msgspec.Struct):
    """Offsets count Unicode code points."""

    words: list[TaggedWord]


@router.post("/v1/tag", openapi_extra=described(body=Text, result=TaggedText))
async def tag(request: Request) -> Response:
    """The sense and the tree of each content word of a text. No LLM is called."""
    read_query(request, Parameters)
    engine, sent = engine_of(request), await read_json(request, Text)
    refuse_over(limits_of(request).text_characters, len(sent.text), "characters", "sfcw tag")
    return json_response(TaggedText(await engine.run(lambda: engine.variants.tagger.tag(sent.text, sent.lang))))
