"""Everything that a user can set, in one immutable value that can be compared and sent to a worker."""

import os
from collections.abc import Callable, Collection, Mapping
from typing import Any, Self, TypeVar

import msgspec

from sfcw.errors import RowError, UsageError
from sfcw.languages import parse_language
from sfcw.settings import registry
from sfcw.settings.groups import DEFAULT_SCORER, FILE_OPTIONS, LlmOptions
from sfcw.storage.folders import settings_file

T = TypeVar("T")

THESAURI = ("wordnet", "cilin")
THESAURI_OR_NONE = (*THESAURI, "none")
"""The built-in backends that call nobody."""
_OF_THE_MAIN_LLM = ("model", "base_url")


class Options(LlmOptions, frozen=True, kw_only=True):
    """Each name is also a keyword of `Predictor`, an option of the commands, and a key of the settings file.

    None means the default for the row's language.
    """

    def __post_init__(self) -> None:
        if self.lang:
            try:
                msgspec.structs.force_setattr(self, "lang", parse_language(self.lang))
            except RowError as error:
                raise UsageError(str(error)) from None

    @property
    def main_llm(self) -> str | None:
        """Whom `model` and `base_url` are for: the backend, or the reviewer if the backend calls nobody."""
        return _main_llm(self.backend, self.reviewer)

    @property
    def provider(self) -> str | None:
        """The backend, unless it is one that calls nobody."""
        return _main_llm(self.backend, None)

    @property
    def scorer_reads_only_fields(self) -> bool:
        """What the scorer's class says in `reads_only_fields`. The default does not, and is slow to import."""
        if self.scorer == DEFAULT_SCORER:
            return False
        return getattr(registry.load("scorers", self.scorer), "reads_only_fields", False)

    @property
    def scorer_is_bilingual(self) -> bool:
        """Whether the scorer reads the other language's lexicon and the dictionaries. Only the default does."""
        return self.scorer == DEFAULT_SCORER

    @property
    def has_default_scoring(self) -> bool:
        """Whether the scorer and its vectors are the default ones, whose needs are known before it is made."""
        return self.scorer == DEFAULT_SCORER and not self.vectors

    def for_scoring(self) -> Self:
        """For a process that only scores, and so needs no key, address, preset, recording or reply cache."""
        no_llm = {name: getattr(LlmOptions(), name) for name in LlmOptions.__annotations__ if name != "parts"}
        return msgspec.structs.replace(self, backend=None if self.provider else self.backend, **no_llm)

    def file_names(self, *, of: Collection[str] = FILE_OPTIONS, but: Collection[str] = ()) -> list[str]:
        """The values of the options that may name a file. Any of them may be a built-in name instead."""
        values = self._file_values(of, but).values()
        return [name for value in values for name in ([value] if isinstance(value, str) else value)]

    def with_files_renamed(self, rename: Callable[[str], str], *, but: Collection[str] = ()) -> Self:
        """With each of `file_names` replaced by what `rename` makes of it."""
        renamed = {
            option: rename(value) if isinstance(value, str) else tuple(map(rename, value))
            for option, value in self._file_values(FILE_OPTIONS, but).items()
        }
        return msgspec.structs.replace(self, **renamed)

    def _file_values(self, of: Collection[str], but: Collection[str]) -> dict[str, str | tuple[str, ...]]:
        return {option: value for option in of if option not in but and (value := getattr(self, option))}

    @classmethod
    def load(cls, **given: Any) -> Self:
        """What is `given` and not None overrides the user's settings file, which overrides the defaults."""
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
    if not file.exists():
        return {}
    import tomllib

    try:
        settings = tomllib.loads(file.read_text("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{file} is not UTF-8 TOML: {error}") from None
    for name, table in settings.items():
        if name not in ("defaults", "backends") or not isinstance(table, dict):
            raise UsageError(f"{file} has `{name}` at its top; put settings under [defaults] or [backends.NAME]")
    return settings


def _overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = {**base, **changes}
    before = _main_llm(base.get("backend"), base.get("reviewer"))
    after = _main_llm(merged.get("backend"), merged.get("reviewer"))
    # A model and an address belong to the LLM that they were set for; another's key must not go there.
    kept = _without(base, *_OF_THE_MAIN_LLM) if before and after and before != after else base
    return {**kept, **({"review": True} if changes.get("reviewer") else {}), **changes}


def _main_llm(backend: str | None, reviewer: str | None) -> str | None:
    return reviewer if backend is None or backend in THESAURI_OR_NONE else backend


def _without(values: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in values.items() if name not in names}


def _as_plain(values: Mapping[str, Any]) -> dict[str, Any]:
    """Lets a path stand for text, and one file for a list of them."""
    plain = {name: os.fspath(value) if isinstance(value, os.PathLike) else value for name, value in values.items()}
    for name in ("kb", "dictionary"):
        if isinstance(files := plain.get(name), str | list | tuple):
            plain[name] = [files] if isinstance(files, str) else [str(file) for file in files]
    return plain


def _convert(values: Mapping[str, Any], shape: type[T], what: str) -> T:
    try:
        return msgspec.convert(values, shape, strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"bad {what}: {str(error).replace('`$.', '`')}") from None
