"""A text tagged, the other senses of its words, and its words as a file."""

import asyncio
import io
from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Request, Response

from sfcw.service.engine import engine_of
from sfcw.service.messages import (
    FILE,
    JSON,
    Parameters,
    decode,
    download_response,
    json_response,
    limits_of,
    read_body,
    read_json,
    read_query,
    refuse_over,
)
from sfcw.service.openapi import described
from sfcw.text.alternatives import in_each_sense
from sfcw.text.words import TaggedWord, Untagged
from sfcw.text.writing import write_words

router = APIRouter(tags=["texts"])


class Text(msgspec.Struct, forbid_unknown_fields=True):
    """Without `lang`, each sentence's is detected. `send_text` lets an LLM choose senses, if `/v1/about` offers it."""

    text: Annotated[str, msgspec.Meta(examples=["The bank raised its interest rate."])]
    lang: str | None = None
    send_text: bool = False


class Words(msgspec.Struct):
    words: list[TaggedWord]


class TaggedText(Words):
    """Offsets count Unicode code points."""

    untagged: Sequence[Untagged]


@router.post("/v1/tag", openapi_extra=described(body=Text, result=TaggedText))
async def tag(request: Request) -> Response:
    """The sense and the tree of each content word of a text. No LLM is called without `send_text`."""
    read_query(request, Parameters)
    engine, sent = engine_of(request), await read_json(request, Text)
    refuse_over(limits_of(request).text_characters, len(sent.text), "characters", "sfcw tag")
    words = await engine.tag(sent.text, sent.lang, send_text=sent.send_text)
    return json_response(TaggedText(words, words.untagged))


class WordInSentence(msgspec.Struct, forbid_unknown_fields=True):
    word: TaggedWord
    sentence: str = ""


@router.post("/v1/tag/senses", openapi_extra=described(body=WordInSentence, result=Words))
async def word_senses(request: Request) -> Response:
    """A tagged word in each of its senses, the likeliest first. No LLM is called."""
    read_query(request, Parameters)
    engine, sent = engine_of(request), await read_json(request, WordInSentence)
    predictor = engine.variants.tagger.predictor
    return json_response(Words(await engine.run(partial(in_each_sense, predictor, sent.word, sent.sentence))))


class WordsFormat(Parameters, frozen=True):
    format: Literal["jsonl", "csv", "tsv", "xlsx"]


@router.post(
    "/v1/tag/export",
    response_class=Response,
    openapi_extra=described(query=WordsFormat, body=Words, result=bytes, gives=FILE),
)
async def export_words(request: Request) -> Response:
    """The file that `sfcw tag` would write of these words."""
    suffix, limits = f".{read_query(request, WordsFormat).format}", limits_of(request)

    def written(body: bytearray) -> Response:
        words, file = decode(body, Words).words, io.BytesIO()
        refuse_over(limits.text_characters, len(words), "words", "sfcw tag")
        write_words(suffix, words, file)
        return download_response(f"words{suffix}", file.getvalue())

    with engine_of(request).place_in_queue():
        return await asyncio.to_thread(written, await read_body(request, JSON, limits.export_bytes))
