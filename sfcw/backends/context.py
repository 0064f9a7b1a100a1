"""What a backend is made from, and how one is found by name."""

from dataclasses import dataclass, field, replace

from sfcw.backends.chat import LlmBackend
from sfcw.errors import UsageError
from sfcw.fields import Backend
from sfcw.llm.broker import Broker
from sfcw.llm.clients.base import ChatBackend
from sfcw.llm.presets import find_preset, preset_names
from sfcw.settings import registry
from sfcw.settings.options import THESAURI_OR_NONE, Options
from sfcw.thesauri import Thesauri


@dataclass(frozen=True)
class BackendContext:
    options: Options
    thesauri: Thesauri
    broker: Broker = field(default_factory=lambda: Broker(Options()))
    name: str = ""
    """The name by which the backend was chosen: a preset's, or its entry point's."""


def backend_names() -> list[str]:
    return sorted({*registry.installed("backends"), *preset_names()})


def is_llm(name: str | None) -> bool:
    """Whether this preset or entry point is a chat model."""
    if name is None or name in THESAURI_OR_NONE or name not in backend_names():
        return False
    factory = registry.load("backends", _client_of(name))
    return isinstance(factory, type) and issubclass(factory, ChatBackend)


def load_backend(name: str, context: BackendContext) -> Backend:
    context = replace(context, name=name)
    # A replay needs neither the preset nor the plug-in that made the recording.
    is_replayed = context.options.replay and (is_llm(name) or name not in backend_names())
    factory = ChatBackend if is_replayed else registry.load("backends", _client_of(name))
    made: Backend | ChatBackend = factory(context)
    return LlmBackend(made, context.broker) if isinstance(made, ChatBackend) else made


def _client_of(name: str) -> str:
    if name in THESAURI_OR_NONE:
        return name
    if preset := find_preset(name):
        return preset.client
    if name not in registry.installed("backends"):
        raise UsageError(f"{name!r} is not among the backends: {', '.join(backend_names())}")
    return name
