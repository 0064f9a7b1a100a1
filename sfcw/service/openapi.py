"""The API's description, from the same msgspec types that the routes read and write."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec

from sfcw.service.failures import Failure
from sfcw.service.guard import is_private
from sfcw.service.messages import JSON, Parameters

_SCHEMAS = "x-schemas"
_FAILURES = {
    400: "The Host header is not one of the service's names",
    401: "The token is missing or wrong",
    403: "Another site's page sent the request",
    409: "The service keeps no lexicon, or what was to be replaced has since changed",
    413: "Too many bytes or rows",
    415: "The body has another media type",
    422: "The request is invalid, or a text in it is too long",
    429: "The queue is full",
    502: "The provider cannot go on, as with a wrong key",
    503: "Data or a plug-in is missing on the server",
}


def described(
    *,
    query: type[Parameters] = Parameters,
    body: Any = None,
    result: Any,
    takes: str = JSON,
    gives: str = JSON,
    headers: Mapping[str, str] | None = None,
    in_lexicon: bool = False,
) -> dict[str, Any]:
    """A route's `openapi_extra`. For JSON Lines, `result` is the type of one line."""
    (_, body_schema, result_schema, failure_schema), schemas = msgspec.json.schema_components(
        [query, body, result, Failure], ref_template="#/components/schemas/{name}"
    )
    parameters = schemas.pop(query.__name__)
    responses: dict[str, Any] = {
        str(status): {"description": cause, "content": {JSON: {"schema": failure_schema}}}
        for status, cause in _FAILURES.items()
        if (body or status not in (413, 415, 502)) and (in_lexicon or status != 409)
    }
    responses["200"] = {
        "content": _content(gives, result_schema),
        "headers": {
            name: {"description": text, "schema": {"type": "string"}} for name, text in (headers or {}).items()
        },
    }
    operation = {"parameters": list(_parameters(parameters)), "responses": responses, _SCHEMAS: schemas}
    return operation | ({"requestBody": {"required": True, "content": _content(takes, body_schema)}} if body else {})


def complete(document: dict[str, Any], choices: Mapping[str, Sequence[str]], *, needs_token: bool) -> None:
    """Gathers the routes' schemas into one place, and adds what depends on the operator."""
    components = document.setdefault("components", {})
    components["schemas"] = {}  # FastAPI's own describe a form of failure that is never sent.
    if needs_token:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path, operations in document["paths"].items():
        for operation in operations.values():
            components["schemas"].update(operation.pop(_SCHEMAS, {}))
            if needs_token and is_private(path):
                operation["security"] = [{"token": []}]
            for parameter in operation.get("parameters", ()):
                if enabled := choices.get(parameter["name"]):
                    parameter["schema"] |= {"enum": enabled, "default": enabled[0]}


def _content(media_type: str, schema: dict[str, Any]) -> dict[str, Any]:
    is_file = "contentEncoding" in schema
    return {media_type: {"schema": {"type": "string", "format": "binary"} if is_file else schema}}


def _parameters(query: Mapping[str, Any]) -> Iterable[dict[str, Any]]:
    for name, schema in query["properties"].items():
        description = schema.pop("description", "")
        # A query string has no null: the parameter is left out.
        schema = schema["anyOf"][0] if "anyOf" in schema else schema
        required = name in query["required"]
        yield {"name": name, "in": "query", "required": required, "description": description, "schema": schema}
