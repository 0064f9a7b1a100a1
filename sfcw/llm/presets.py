"""Presets, from backends/*.toml and the user's settings, and the rule for where a key may go."""

import os
import tomllib
from functools import cache
from typing import Any, Literal, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

import msgspec

from sfcw.errors import BackendError, UsageError
from sfcw.llm.records import Identity
from sfcw.settings.options import THESAURI_OR_NONE, read_settings
from sfcw.storage.folders import bundled_folder, settings_file

GENERAL_KEY = "SFCW_API_KEY"
"""The variable with the key for an address that is not the preset's own."""

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")

Structured = Literal["json_schema", "json_object", "none"]


class Preset(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    client: str = "openai"
    """The entry point in `sfcw.backends` that makes the calls."""
    model: str | None = None
    base_url: str | None = None
    base_url_env: str | None = None
    """A variable that, when set, replaces `base_url`."""
    former_url: str | None = None
    """The `base_url` of an earlier release. Replies that were cached from it still answer."""
    path: str = ""
    """Added to an address that has no path."""
    api_key_env: str | None = None
    domains: tuple[str, ...] = ()
    """Where else the key may go, for a provider that gives each customer a host."""
    settings: dict[str, Any] = {}
    """Sampling settings, given to the client as they are."""
    extra_settings: dict[str, Any] = {}
    """Given too, but no part of the cache's key, so that changing one costs no reply that has been paid for."""
    structured: Structured = "none"
    """The `response_format` that the server has for replies in JSON."""

    @property
    def own_address(self) -> str | None:
        return os.environ.get(self.base_url_env or "") or self.base_url


class Endpoint(NamedTuple):
    """A preset, under the options that override it."""

    name: str
    model: str | None
    base_url: str | None
    settings: dict[str, Any]
    extra_settings: dict[str, Any]
    structured: Structured
    key_variable: str | None
    needs_key: bool

    @property
    def address(self) -> str:
        """`base_url` without its query, so that a path can follow it."""
        return urlsplit(self.base_url or "")._replace(query="", fragment="").geturl()

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.base_url or "").query, keep_blank_values=True))

    @property
    def secrets(self) -> tuple[str, ...]:
        parts = urlsplit(self.base_url or "")
        return (unquote(parts.password or parts.username or ""), *self.query.values())

    @property
    def identity(self) -> Identity:
        return Identity(self.name, self.base_url and public_address(self.base_url), self.model, self.settings)

    def read_key(self) -> str | None:
        key = os.environ.get(self.key_variable or "", "").strip()
        if self.needs_key and not key:
            raise BackendError(f"{self.name} needs a key; set {self.key_variable}")
        if not (key.isascii() and key.isprintable()):
            raise BackendError(f"{self.key_variable} has a character that no key has; set it again")
        return key or None


def preset_names() -> list[str]:
    """The built-in presets and the user's own."""
    return sorted({*_built_in(), *_users()})


def find_preset(name: str) -> Preset | None:
    """A user's table with a built-in preset's name changes only the keys that it has."""
    built_in, users = _built_in().get(name), _users().get(name)
    if built_in is None and users is None:
        return None
    try:
        preset = msgspec.convert((built_in or {}) | (users or {}), Preset)
    except (msgspec.ValidationError, TypeError) as error:
        raise UsageError(f"bad [backends.{name}] in {settings_file()}: {str(error).replace('`$.', '`')}") from None
    if built_in and users and "base_url" in users:
        variable = users.get("api_key_env") or _key_variable(name, msgspec.convert(built_in, Preset), users["base_url"])
        own = {key: users.get(key) for key in ("base_url_env", "former_url")}
        return msgspec.structs.replace(preset, **own, api_key_env=variable)
    return preset


def resolve(name: str, preset: Preset, model: str | None, base_url: str | None) -> Endpoint:
    address = base_url or preset.own_address
    if address and not urlsplit(public_address(address)).path:
        address = urlsplit(address)._replace(path=preset.path).geturl()
    variable = _key_variable(name, preset, base_url) if base_url else preset.api_key_env
    is_hosted = bool(address) and _server(address or "")[0] not in _THIS_MACHINE
    needs_key = is_hosted and variable not in (None, GENERAL_KEY) and not _is_self_hosted(preset)
    settings = preset.settings, preset.extra_settings, preset.structured
    return Endpoint(name, model or preset.model, address, *settings, variable, needs_key)


def public_address(url: str) -> str:
    """Without a password or a query, either of which may be a secret."""
    _server(url)
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}{parts.path.rstrip('/')}"


def _key_variable(name: str, preset: Preset, address: str) -> str | None:
    """A provider's key goes to its own server, or to a proxy on this machine, and never to another's."""
    server, own = _server(address), preset.own_address
    if (own and server == _server(own)) or server[0].endswith(tuple(f".{domain}" for domain in preset.domains)):
        return preset.api_key_env
    others = (
        other["base_url"] for other_name, other in _built_in().items() if other_name != name and "base_url" in other
    )
    if os.environ.get(GENERAL_KEY) or server in map(_server, others):
        return GENERAL_KEY
    may_go = server[0] in _THIS_MACHINE or _is_self_hosted(preset)
    return preset.api_key_env if may_go else GENERAL_KEY


def _is_self_hosted(preset: Preset) -> bool:
    """Whether the preset is for a server that the user runs. Its key may go to any address that the user gives."""
    return bool(preset.base_url) and _server(preset.base_url or "")[0] in _THIS_MACHINE


def _server(url: str) -> tuple[str, int]:
    try:
        parts = urlsplit(url)
        port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        if parts.hostname and parts.scheme in ("http", "https"):
            return "localhost" if parts.hostname in _THIS_MACHINE else parts.hostname, port
    except (ValueError, KeyError):
        pass
    raise UsageError("a server's address must be a URL such as http://localhost:8000/v1")


@cache
def _built_in() -> dict[str, dict[str, Any]]:
    return {file.stem: tomllib.loads(file.read_text("utf-8")) for file in bundled_folder("backends").glob("*.toml")}


def _users() -> dict[str, dict[str, Any]]:
    presets = read_settings().get("backends", {})
    if reserved := set(presets).intersection(THESAURI_OR_NONE):
        raise UsageError(f"[backends.{min(reserved)}] in {settings_file()} needs another name; that one is taken")
    return dict(presets)
