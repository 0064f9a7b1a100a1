"""Where fields come from: WordNet, Cilin, an LLM, or a plug-in."""

from sfcw.backends.context import BackendContext, backend_names, is_llm
from sfcw.llm.clients.base import ChatBackend
from sfcw.llm.presets import preset_names
from sfcw.llm.records import Reply

__all__ = ["BackendContext", "ChatBackend", "Reply", "backend_names", "is_llm", "preset_names"]
