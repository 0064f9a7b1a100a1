"""The page, put together from its parts, and its scripts and styles."""

import re
from pathlib import Path

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

_FILES = Path(__file__).parents[1] / "static"

router = APIRouter()

# The page is not among the static files, which are served without the headers that forbid framing it.
_PAGE = _FILES.with_name("page")
_PART = re.compile(r"<!-- (\w+\.html) -->")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PageFiles(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=_FILES)

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # After an upgrade, a browser must not mix the scripts that it kept with new ones.
        response.headers["Cache-Control"] = "no-cache"
        return response


@router.get("/", include_in_schema=False)
def explorer() -> HTMLResponse:
    # A browser would otherwise learn of each script only from the one that imports it.
    links = "".join(f'<link rel="modulepreload" href="static/{file.name}">' for file in sorted(_FILES.glob("*.js")))
    page = _PART.sub(lambda part: (_PAGE / part[1]).read_text("utf-8"), (_PAGE / "frame.html").read_text("utf-8"))
    return HTMLResponse(page.replace("<!-- modules -->", links), headers=_HEADERS)
