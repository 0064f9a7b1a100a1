"""What a provider's statuses and endings mean: try again, give up on this prompt, or stop the run."""

import os
import re
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote_plus

from sfcw.errors import BackendError, CallError, SfcwError
from sfcw.llm.records import Reply

_LONGEST_MESSAGE = 500
_SHORTEST_SECRET = 6

_WEB_PAGE = re.compile(r"<!doctype html|<html", re.IGNORECASE)
# Several providers report these with status 400, or like a passing rate limit.
_NO_CREDIT = re.compile(
    r"insufficient_quota|credit balance is too low|insufficient balance|api usage limits|spend(?:ing)? (?:limit|cap)"
    r"|quotaId\W+\w*PerDay|arrearage|余额不足|欠费",
    re.IGNORECASE,
)
_FILTERED = re.compile(
    r"content_filter|content_policy_violation|content exists risk|data_?inspection_?failed", re.IGNORECASE
)
_BAD_KEY = re.compile(r"api[ _]key[ _](?:not valid|invalid)|(?:valid|incorrect) api key", re.IGNORECASE)
_BAD_MODEL = re.compile(r"model_not_found|invalid model|model\b.{0,80}\bnot (?:exist|found)", re.IGNORECASE)
_BAD_SETTING = re.compile(
    r"(?:unsupported|unknown|unrecognized)[ _](?:parameter|value|request arg)|unknown name.*cannot find field",
    re.IGNORECASE,
)
_BAD_REGION = re.compile(
    r"(?:location|country|region|territory)(?: is)? not supported|unsupported_country", re.IGNORECASE
)
_MESSAGE = re.compile(r"""["']message["']: ?(["'])((?:\\.|[^\\])*?)\1""")
_ESCAPE = re.compile(r"\\u(?!00[0-9]|d[89a-f])([0-9a-f]{4})", re.IGNORECASE)
_RETRY_DELAY = re.compile(r"retryDelay\W+([\d.]+)s")
_PASSWORD_OR_QUERY = re.compile(r"(?<=://)[^/\s]*@|(?<=\S)\?[^\s=]+=[^\s'\")]*")

_REFUSALS = ("content_filter", "refusal", "safety", "recitation", "prohibited_content", "blocklist", "spii")
_INTERRUPTIONS = ("insufficient_system_resource", "abort", "error")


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


def timed_out(who: object) -> CallError:
    return TransientError(f"{who} timed out; check the address, or give a slow model a longer --timeout")


def disconnected(who: object, error: BaseException) -> CallError:
    return TransientError(f"the connection to {who} failed ({error.__cause__ or error}); check the address and server")


def not_a_reply(who: object) -> CallError:
    return CallError(f"{who} sent a web page or other text that is not a reply; check the address and any proxy")


def finished_reply(who: object, text: object, finish: object, refusal: object, tokens: tuple[Any, Any]) -> Reply:
    """The reply, or an error if it was refused or interrupted, which a client does not raise by itself."""
    ending = str(finish).lower()
    if refusal or ending.startswith(_REFUSALS):
        raise RefusalError(f"{who} refused to answer: {refusal or finish}")
    if ending.startswith(_INTERRUPTIONS):
        raise TransientError(f"{who} was interrupted ({finish}); run again later")
    if isinstance(text, list):
        # A reasoning model's content may be blocks, of which only some are the answer.
        blocks = (block for block in text if isinstance(block, dict) and block.get("type") == "text")
        text = "".join(str(block.get("text") or "") for block in blocks)
    return Reply(text if isinstance(text, str) else "", *tokens, truncated=ending in ("length", "max_tokens"))


def from_status(who: object, status: int, body: str, headers: Mapping[str, str]) -> SfcwError:
    # Some servers write a message in Chinese as JSON's escapes.
    body = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), body)
    detail = f"HTTP {status}: {_message_in(body)}"
    if status == 402 or _NO_CREDIT.search(body):
        return BackendError(f"{who} has no credit or quota left; add some, or wait for it to renew ({detail})")
    if status < 429 and _FILTERED.search(body):
        return RefusalError(f"{who} refused to answer ({detail})")
    if status < 429 and _BAD_REGION.search(body):
        return BackendError(f"{who} does not serve this country or region; choose another --backend ({detail})")
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(body)):
        return BackendError(f"{who} did not accept the key; check the key and what it may use ({detail})")
    if status in (404, 405) or (status == 400 and _BAD_MODEL.search(body)):
        return BackendError(f"{who} is not a known model or address; check --model and --base-url ({detail})")
    if status == 400 and _BAD_SETTING.search(body):
        return BackendError(f"{who} rejects a setting; remove it from the preset ({detail})")
    wait = _wait(delay[1] if (delay := _RETRY_DELAY.search(body)) else headers.get("retry-after", ""))
    if status == 429:
        return TransientError(f"{who} is limiting the rate; lower --concurrency ({detail})", wait, throttled=True)
    if status >= 500 or status in (408, 409):
        return TransientError(f"{who} had a server error ({detail}); run again later", wait)
    return CallError(f"{who} rejected the request ({detail})")


def from_http_library(who: object, error: BaseException) -> SfcwError:
    """For urllib, requests and httpx, and for an SDK's error that was raised from one of theirs."""
    from http.client import HTTPException
    from json import JSONDecodeError
    from urllib.error import URLError

    cause: BaseException | None = error
    while cause:
        response = getattr(cause, "response", None)
        statuses = (getattr(response, "status_code", None), *(getattr(cause, n, None) for n in ("status_code", "code")))
        if status := next((found for found in statuses if isinstance(found, int) and 300 <= found < 600), None):
            headers = getattr(response, "headers", None) or getattr(cause, "headers", None) or {}
            return from_status(who, status, getattr(response, "text", None) or str(cause), headers)
        if isinstance(cause, (TimeoutError, *_imported("requests.Timeout", "httpx.TimeoutException"))):
            return timed_out(who)
        broken = _imported("requests.ConnectionError", "httpx.TransportError", "httpx2.TransportError")
        if isinstance(cause, (ConnectionError, URLError, HTTPException, *broken)):
            return disconnected(who, cause)
        if isinstance(cause, JSONDecodeError) or _WEB_PAGE.search(str(cause)):
            return not_a_reply(who)
        cause = cause.__cause__ or cause.__context__
    return CallError(f"{who} failed: {type(error).__name__}: {error}")


def without_secrets(error: SfcwError, secrets: Iterable[str]) -> SfcwError:
    """The error, with its message on one line and free of keys and passwords, which a server may have echoed.

    Keys in the environment are hidden too, since a client may have found one there by itself.
    """
    text = _PASSWORD_OR_QUERY.sub("", " ".join(str(error).split())[: 10 * _LONGEST_MESSAGE])
    ambient = (value.strip() for name, value in os.environ.items() if name.endswith(("_KEY", "_TOKEN")))
    for secret in sorted({*secrets, *ambient}, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, "[key]").replace(quote_plus(secret), "[key]")
    # The client's own error holds its request, and so the key.
    error.args, error.__cause__, error.__context__ = (text[:_LONGEST_MESSAGE],), None, None
    return error


def _message_in(body: str) -> str:
    if _WEB_PAGE.search(body):
        return "a web page"
    found = _MESSAGE.search(body)
    return found[2] if found else body


def _imported(*names: str) -> list[type]:
    """The named classes of those libraries that are loaded. No other library can have raised the error."""
    places = (name.split(".") for name in names)
    return [getattr(sys.modules[module], name) for module, name in places if module in sys.modules]


def _wait(value: str) -> float | None:
    """The seconds to wait, from a `Retry-After` that is a number or a date."""
    from email.utils import parsedate_to_datetime

    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
