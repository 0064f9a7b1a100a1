"""Swagger UI. FastAPI's own page has absolute addresses, which break behind a proxy that adds a path."""

from fastapi import APIRouter
from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import HTMLResponse

FILES = "static-offline-docs"

router = APIRouter()


@router.get("/docs", include_in_schema=False)
def docs() -> HTMLResponse:
    return get_swagger_ui_html(
        openapi_url="openapi.json",
        title="sfcw's API",
        swagger_js_url=f"{FILES}/swagger-ui-bundle.js",
        swagger_css_url=f"{FILES}/swagger-ui.css",
        swagger_favicon_url=f"{FILES}/favicon.png",
        # It would otherwise send the service's address to a validator on another site.
        swagger_ui_parameters={"validatorUrl": None},
    )
