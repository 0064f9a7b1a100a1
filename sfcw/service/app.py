"""Puts the service together."""

from collections.abc import Iterable

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from sfcw.corrections.user import UserLexicon
from sfcw.errors import SfcwError
from sfcw.predictor import Predictor
from sfcw.service import openapi
from sfcw.service.corrections import Corrections
from sfcw.service.engine import Engine
from sfcw.service.failures import answer_failure
from sfcw.service.guard import Access, Guard
from sfcw.service.limits import Limits
from sfcw.service.monitoring import Metrics, Monitor
from sfcw.service.routes import about, docs, explorer, files, findings, lexicon, lookup, prediction, texts, trees
from sfcw.service.variants import Variants
from sfcw.version import __version__


def create_app(
    predictor: Predictor,
    *,
    scorers: Iterable[str] | None = None,
    backends: Iterable[str] = (),
    access: Access | None = None,
    limits: Limits | None = None,
    send_text: bool = False,
) -> FastAPI:
    """An ASGI application, with everything loaded. Requests may also choose among `scorers` and `backends`."""
    access, limits, metrics = access or Access(), limits or Limits(), Metrics()
    variants, options = Variants(predictor, scorers, backends, send_text=send_text), predictor.options
    app = FastAPIOffline(
        title="sfcw",
        summary="HowNet sememes for any word.",
        version=__version__,
        docs_url=None,
        redoc_url=None,
        servers=[{"url": "."}],  # A proxy may serve it under any path.
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers=dict.fromkeys([HTTPException, RequestValidationError, SfcwError, Exception], answer_failure),
        static_url=f"/{docs.FILES}",
    )
    app.state.engine, app.state.limits = Engine(variants, limits.queue_depth, metrics), limits
    app.state.corrections = Corrections(UserLexicon(options.lexicon, options=options)) if options.lexicon else None
    for routes in (prediction, texts, files, lookup, lexicon, findings, trees, about, docs, explorer):
        app.include_router(routes.router)
    app.mount("/static", explorer.PageFiles())
    app.add_middleware(Guard, access=access)
    app.add_middleware(Monitor, metrics=metrics)
    choices = {"scorer": variants.scorers, "backend": variants.backends}
    openapi.complete(app.openapi(), choices, needs_token=access.token is not None)
    return app
