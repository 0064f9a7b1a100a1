"""Every failure is answered as `{"error": CAUSE}`."""

import logging

import msgspec
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from sfcw.errors import BackendError, CallError, ConflictError, InputError, SfcwError, UsageError
from sfcw.service.messages import json_response
from sfcw.tables import ColumnError

_log = logging.getLogger(__name__)


class Failure(msgspec.Struct, omit_defaults=True):
    """The cause and, where there is one, the repair. `headings` are those of a file whose columns must be named."""

    error: str
    headings: list[str] | None = None


def failure_response(error: Exception) -> Response:
    match error:
        case HTTPException():
            return json_response(Failure(error.detail), error.status_code, error.headers)
        case RequestValidationError():
            return json_response(Failure(f"bad path: {error.errors()[0]['msg']}"), 422)
        case ColumnError():
            return json_response(Failure(error.problem, error.headings), 422)
        case ConflictError():
            return json_response(Failure(str(error)), 409)
        case InputError() | UsageError():
            return json_response(Failure(str(error)), 422)
        case SfcwError():
            _log.warning("%s", error)
            return json_response(Failure(str(error)), 502 if isinstance(error, BackendError | CallError) else 503)
    # An unforeseen message may hold anything, so the caller does not get it. The server logs the traceback.
    return json_response(Failure(f"internal error ({type(error).__name__}); the server's log has the details"), 500)


async def answer_failure(_: Request, error: Exception) -> Response:
    return failure_response(error)
