"""What every client of a chat model shares. It knows nothing of what it will be asked."""

from typing import ClassVar, Literal, Protocol

from sfcw.errors import UsageError
from sfcw.llm.presets import Preset, find_preset, resolve
from sfcw.llm.provider import Provider
from sfcw.settings.options import Options


class ChosenBackend(Protocol):
    """The name by which a client was chosen, and the run's options."""

    @property
    def name(self) -> str: ...

    @property
    def options(self) -> Options: ...


class ChatBackend(Provider):
    """Subclass this and write `reply`. `self.endpoint` has the model, the address and the sampling settings."""

    required: ClassVar[tuple[Literal["model", "base_url"], ...]] = ()

    def __init__(self, context: ChosenBackend) -> None:
        self.options = context.options
        # --model and --base-url are for one LLM, though a run may have another that reviews.
        is_main = context.name == self.options.main_llm
        self.named_model, base_url = (self.options.model, self.options.base_url) if is_main else (None, None)
        preset = find_preset(context.name) or Preset()
        self.endpoint = resolve(context.name, self.complete(preset, base_url), self.named_model, base_url)
        self.identity, self.secrets = self.endpoint.identity, self.endpoint.secrets
        if preset.former_url and not base_url:
            self.former_identities = (self.endpoint._replace(base_url=preset.former_url).identity,)
        for name in self.required:
            if not getattr(self.endpoint, name):
                variable = f", set {preset.base_url_env}" if name == "base_url" and preset.base_url_env else ""
                option = f"pass --{name.replace('_', '-')}{variable}, or " if is_main else ""
                raise UsageError(f"{context.name} needs a {name}; {option}set it in [backends.{context.name}]")

    def complete(self, preset: Preset, base_url: str | None) -> Preset:
        """The preset with whatever this client can add to it."""
        return preset
