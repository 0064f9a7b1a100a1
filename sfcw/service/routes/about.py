"""The service itself: what it offers, whether it is up, and how it is doing."""

import asyncio
from pathlib import Path

import msgspec
from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from sfcw.languages import LANGUAGES, Lang
from sfcw.service.engine import engine_of
from sfcw.service.limits import Limits
from sfcw.service.messages import json_response, limits_of
from sfcw.service.openapi import described
from sfcw.version import __version__

router = APIRouter(tags=["service"])


class Knowledge(msgspec.Struct):
    lang: Lang
    kb: list[str]
    senses: int


class About(msgspec.Struct, kw_only=True):
    """The first scorer and the first backend are the defaults. `providers` are the backends that may cost money.

    `languages` has the name of each code, and `lexicon` is the name of the file in which senses are kept.
    `send_text` says whether `/v1/tag` may be asked to send its text to an LLM.
    """

    version: str
    scorers: list[str]
    backends: list[str]
    providers: list[str]
    knowledge: list[Knowledge]
    languages: dict[str, str]
    lexicon: str | None
    limits: Limits
    send_text: bool


@router.get("/v1/about", openapi_extra=described(result=About))
async def about(request: Request) -> Response:
    """What a request may choose, the knowledge bases in use, and the limits."""
    variants = engine_of(request).variants
    own = variants.predictor.options.lexicon
    return json_response(
        About(
            version=__version__,
            scorers=variants.scorers,
            backends=variants.backends,
            providers=variants.providers,
            knowledge=[
                Knowledge(lexicon.lang, lexicon.names, len(lexicon))
                for lexicon in await asyncio.to_thread(variants.lexicons)
            ],
            languages={code: language.name for code, language in LANGUAGES.items()},
            lexicon=own and Path(own).name,
            limits=limits_of(request),
            send_text=variants.text_llm is not None,
        )
    )


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Answers once everything is loaded. It needs no token."""
    return {"status": "ok"}


@router.get("/metrics", response_class=Response, openapi_extra=described(result=str, gives="text/plain"))
async def metrics(request: Request) -> Response:
    """Counts and timings, for Prometheus."""
    return Response(generate_latest(engine_of(request).metrics.registry), media_type=CONTENT_TYPE_LATEST)
