"""Decides who is answered, before any route sees the request."""

import re
import socket
from collections.abc import Iterable
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from sfcw.errors import UsageError
from sfcw.service.failures import failure_response

TOKEN_VARIABLE = "SFCW_TOKEN"

_TOKEN = re.compile(r"[!-~]{16,}")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d+)?")


def is_private(path: str) -> bool:
    """The page, the API's description and the health check hold nothing of the user's, and cost nothing."""
    return path.startswith(("/v1/", "/metrics"))


class Access:
    """`host` is the address listened on, and `names` are further names by which callers know the service."""

    def __init__(self, host: str = "127.0.0.1", token: str | None = None, names: Iterable[str] = ()) -> None:
        self.token = token
        self._is_shared = not _is_loopback(host)
        self._allowed = {name.lower() for name in names}
        self._names = self._allowed | {host.lower()}
        if self._is_shared:
            self._names.add(socket.gethostname().lower())
        if token is None and (shared := [name for name in (host, *names) if not _is_loopback(name)]):
            raise UsageError(f"other machines could reach {shared[0]!r}; set {TOKEN_VARIABLE} to a long random secret")
        if token is not None and not _TOKEN.fullmatch(token):
            raise UsageError(f"{TOKEN_VARIABLE} must be at least 16 ASCII characters, with no space")

    def check(self, path: str, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            raise HTTPException(400, "unknown Host header; the operator can allow that name with --allow-host")
        if not is_private(path):
            return
        if self._is_from_another_site(headers, host):
            raise HTTPException(403, "other sites' pages may not call this service")
        if self.token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not compare_digest(given.strip().encode(), self.token.encode()):
                challenge = {"WWW-Authenticate": "Bearer"}
                raise HTTPException(401, "send the service's token as Authorization: Bearer TOKEN", challenge)

    def _is_ours(self, host: str) -> bool:
        """Guards against DNS rebinding: another site can point its own name at this machine, but not an IP address."""
        if not (name := _name_in(host)):
            return False
        return name in self._names or _is_loopback(name) or (self._is_shared and _is_ip_address(name))

    def _is_from_another_site(self, headers: Headers, host: str) -> bool:
        """Browsers say so in headers that a page cannot forge. Other clients send neither."""
        if site := headers.get("sec-fetch-site"):
            return site not in ("same-origin", "none")
        if "origin" not in headers:
            return False
        # Over plain HTTP there is only the origin, and a proxy may change the host or drop its port.
        origin = headers["origin"].lower().partition("://")[2]
        return origin != host and not (self.token and _name_in(origin) in self._allowed - {""})


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            try:
                self._access.check(scope["path"].removeprefix(scope.get("root_path", "")), Headers(scope=scope))
            except HTTPException as refusal:
                app = failure_response(refusal)
        await app(scope, receive, send)


def _name_in(host: str) -> str:
    """The name in a Host header, without its port. It is empty if the header is malformed."""
    return match[1] or match[2] if (match := _HOST.fullmatch(host)) else ""


def _is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_ip_address(name) and ip_address(name).is_loopback)


def _is_ip_address(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
