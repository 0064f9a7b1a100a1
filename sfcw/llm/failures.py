"""Tells what a client's exception means: try again, give up on this prompt, or stop the run."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote_plus

from sfcw.errors import BackendError, CallError, SfcwError
from sfcw.llm.records import Reply

_LONGEST_DETAIL = 240
_SHORTEST_SECRET = 6

_WEB_PAGE = re.compile(r"<!doctype html|<html", re.IGNORECASE)
# Several providers report these with status 400, or like a passing rate limit.
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance is too low|insufficient balance", re.IGNORECASE)
_BAD_KEY = re.compile(r"api[ _]key[ _](?:not valid|invalid)|(?:valid|incorrect) api key", re.IGNORECASE)
_BAD_MODEL = re.compile(r"model_not_found|invalid model|model\b.{0,80}\bnot (?:exist|found)", re.IGNORECASE)
_BAD_SETTING = re.compile(r"(?:unsupported|unknown|unrecognized)[ _](?:parameter|value|request arg)", re.IGNORECASE)


class TransientError(CallError):
    """A failure that is worth another try, after `wait` seconds if the server said how long."""

    def __init__(self, message: str, wait: float | None = None, *, throttled: bool = False) -> None:
        super().__init__(message)
        self.wait, self.throttled = wait, throttled


class RefusalError(CallError):
    """The provider works, but gave nothing for this prompt."""


class NoKeyError(CallError):
    """A provider that only some rows need has no key."""


class CallLimitError(BackendError):
    """The run needs more calls than `max_calls` allows."""


def explain(error: Exception, who: object, key: str | None = None) -> SfcwError:
    """One line that holds no key, in an error that holds nothing of the client's, and so can be pickled.

    The clients of all the providers put a status and headers in the same few places, so none is imported.
    """
    if isinstance(error, SfcwError):
        error.args = tuple(_one_line(part, key) if isinstance(part, str) else part for part in error.args)
        return error
    chain = list(_causes(error))
    # OpenAI's client keeps what the server said out of the error's own text.
    body = getattr(error, "body", None)
    text = _one_line(f"{error} {body or ''}", key)
    if status := next(filter(None, map(_status, chain)), None):
        said = body.get("message") if isinstance(body, dict) else body
        detail = "a web page" if _WEB_PAGE.search(text) else _one_line(said or error, key)[:_LONGEST_DETAIL]
        return _from_status(status, text, who, f"HTTP {status}: {detail}", _retry_after(chain))
    kinds = " ".join(kind.__name__ for cause in chain for kind in type(cause).__mro__)
    if "Timeout" in kinds:
        return TransientError(f"{who} timed out; check the address, or give a slow model a longer --timeout")
    if re.search("Connect|URLError|RemoteProtocol|IncompleteRead", kinds):
        cause = _one_line(chain[-1], key)[:_LONGEST_DETAIL]
        return TransientError(f"the connection to {who} failed ({cause}); check the address and the server")
    if _WEB_PAGE.search(text) or "JSONDecodeError" in kinds:
        return not_a_reply(who)
    return CallError(f"{who} failed: {type(error).__name__}: {text[:_LONGEST_DETAIL]}")


def not_a_reply(who: object) -> CallError:
    return CallError(f"{who} sent a web page or other text that is not a reply; check the address and any proxy")


def checked_reply(
    who: object, text: object, *, finish: object, refusal: object, input_tokens: int | None, output_tokens: int | None
) -> Reply:
    """Clients raise nothing for a refusal or a missing text, and neither may be cached as an answer."""
    ending = str(finish).lower()
    truncated = ending in ("length", "max_tokens")
    if refusal or ending in ("content_filter", "refusal", "safety"):
        raise RefusalError(f"{who} refused to answer: {' '.join(str(refusal or ending).split())[:_LONGEST_DETAIL]}")
    if truncated and not text:
        raise CallError(f"{who} was cut off before it answered; raise the token limit in its preset's settings")
    if not isinstance(text, str):
        raise CallError(f"{who} sent a reply with no text")
    return Reply(text, input_tokens or 0, output_tokens or 0, truncated)


def _from_status(status: int, text: str, who: object, detail: str, wait: float | None) -> SfcwError:
    if status == 402 or _NO_CREDIT.search(text):
        return BackendError(f"the account for {who} has no credit or quota left ({detail}); add some and run again")
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(text)):
        return BackendError(f"{who} did not accept the key ({detail}); check the key and what it may use")
    if status in (404, 405) or (status == 400 and _BAD_MODEL.search(text)):
        return BackendError(f"{who} is not a known model or address ({detail}); check --model and --base-url")
    if status == 400 and _BAD_SETTING.search(text):
        return BackendError(f"{who} rejects a setting ({detail}); remove it from the preset")
    if status == 429:
        return TransientError(f"{who} is limiting the rate ({detail}); lower --concurrency", wait, throttled=True)
    if status >= 500 or status in (408, 409):
        return TransientError(f"{who} had a server error ({detail}); run again later", wait)
    return CallError(f"{who} rejected the request ({detail})")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _status(error: BaseException) -> int | None:
    places = ((error, "status_code"), (getattr(error, "response", None), "status_code"), (error, "code"))
    found = (getattr(holder, name, None) for holder, name in places)
    return next((status for status in found if isinstance(status, int) and 300 <= status < 600), None)


def _retry_after(chain: list[BaseException]) -> float | None:
    """The header is a number of seconds or a date."""
    from email.utils import parsedate_to_datetime

    holders: list[Any] = [holder for error in chain for holder in (getattr(error, "response", None), error)]
    value = next((holder.headers.get("retry-after") for holder in holders if getattr(holder, "headers", None)), None)
    with suppress(TypeError, ValueError):
        return max(0.0, float(value or ""))
    with suppress(TypeError, ValueError):
        return max(0.0, parsedate_to_datetime(value or "").timestamp() - time.time())
    return None


def _one_line(said: object, key: str | None) -> str:
    """Without keys: a server may echo one, and a client may have found one in the environment by itself."""
    text = " ".join(str(said).split())
    ambient = (value.strip() for name, value in os.environ.items() if name.endswith(("_KEY", "_TOKEN")))
    for secret in sorted({key or "", *ambient}, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[key]").replace(quote_plus(secret), "[key]")
    return text
