"""Everything that a user can set, in one immutable value that can be compared and sent to a worker."""

import os
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

import msgspec

from sfcw.errors import UsageError
from sfcw.languages import Lang
from sfcw.storage.folders import settings_file

Positive = Annotated[int, msgspec.Meta(ge=1)]
Probability = Annotated[float, msgspec.Meta(ge=0, le=1)]
T = TypeVar("T")

THESAURI_OR_NONE = ("wordnet", "cilin", "none")
"""The built-in backends that call nobody."""
_OF_THE_MAIN_LLM = ("model", "base_url")


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each name is also a keyword of `Predictor`, an option of the commands, and a key of the settings file.

    None means the default for the row's language.
    """

    kb: tuple[str, ...] = ()
    lexicon: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    backend: str | None = None
    thesaurus: str | None = None
    scorer: str = "fusion"
    fallback: str = "aspsw"
    vectors: str | None = None
    weights: str | None = None
    parameters: dict[str, str | int | float | bool] = {}
    """Scorers' parameters, under names such as `sfcw.threshold`."""

    lang: Lang | None = None
    ignore_known: bool = False
    top: Positive = 20
    depth: Positive | None = None
    min_confidence: Probability = 0.0
    explain: bool = False
    offline: bool = False
    starter_fallback: bool = True
    """Whether to go on with the starter lexicon when the default knowledge bases cannot be fetched."""

    model: str | None = None
    base_url: str | None = None
    prompt: str | None = None
    parts: Literal["auto", "local", "llm"] = "auto"
    concurrency: Annotated[int, msgspec.Meta(ge=1, le=1024)] = 8
    timeout: Annotated[float, msgspec.Meta(gt=0)] = 60.0
    retries: Annotated[int, msgspec.Meta(ge=0, le=100)] = 4
    max_calls: Annotated[int, msgspec.Meta(ge=0)] | None = None
    dry_run: bool = False
    prompts_out: str | None = None
    replay: str | None = None
    review: bool = False
    reviewer: str | None = None
    """The LLM that reviews, if not the backend."""
    review_below: Probability = 0.7

    @property
    def main_llm(self) -> str | None:
        """Whom `model` and `base_url` are for: the backend, or the reviewer if the backend calls nobody."""
        return _main_llm(self.backend, self.reviewer)

    @classmethod
    def load(cls, **given: Any) -> Self:
        """The defaults, under the user's settings file, under what is `given` and not None."""
        defaults = read_settings().get("defaults", {})
        _convert(_as_plain(defaults), cls, f"[defaults] in {settings_file()}")
        given = {name: value for name, value in given.items() if value is not None}
        if "replay" in given and "backend" not in given:
            # The recording says who answered.
            defaults = _without(defaults, "backend", "reviewer")
        if not _main_llm(defaults.get("backend"), defaults.get("reviewer")):
            defaults = _without(defaults, *_OF_THE_MAIN_LLM)
        parameters = {**defaults.get("parameters", {}), **given.get("parameters", {})}
        return _convert(_as_plain(_overlay(defaults, given | {"parameters": parameters})), cls, "option")

    def replace(self, **changes: Any) -> Self:
        return _convert(_as_plain(_overlay(msgspec.structs.asdict(self), changes)), type(self), "option")

    def section(self, name: str, shape: type[T]) -> T:
        """The parameters named `name.KEY`, as a dataclass or a msgspec struct."""
        prefix = f"{name}."
        values = {key.removeprefix(prefix): value for key, value in self.parameters.items() if key.startswith(prefix)}
        return _convert(values, shape, f"parameter of {name}")


def read_settings() -> dict[str, Any]:
    """The user's settings file, which need not exist."""
    file = settings_file()
    try:
        settings = tomllib.loads(file.read_text("utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{file} is not UTF-8 TOML: {error}") from None
    for name, table in settings.items():
        if name not in ("defaults", "backends") or not isinstance(table, dict):
            raise UsageError(f"{file} has `{name}` at its top; put settings under [defaults] or [backends.NAME]")
    return settings


def _overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    before, after = (_main_llm(each.get("backend"), each.get("reviewer")) for each in (base, {**base, **changes}))
    # A model and an address belong to the LLM that they were set for; another's key must not go there.
    kept = _without(base, *_OF_THE_MAIN_LLM) if before and after and before != after else base
    return {**kept, **({"review": True} if changes.get("reviewer") else {}), **changes}


def _main_llm(backend: str | None, reviewer: str | None) -> str | None:
    return reviewer if backend is None or backend in THESAURI_OR_NONE else backend


def _without(values: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in names}


def _as_plain(values: Mapping[str, Any]) -> dict[str, Any]:
    """Lets a path stand for text, and one knowledge base for a list of them."""
    plain = {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in values.items()}
    if isinstance(kb := plain.get("kb"), str | list | tuple):
        plain["kb"] = [kb] if isinstance(kb, str) else [str(name) for name in kb]
    return plain


def _convert(values: Mapping[str, Any], shape: type[T], what: str) -> T:
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad {what}: {str(error).replace('`$.', '`')}") from None
