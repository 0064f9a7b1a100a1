"""Fields from a chat model."""

from sfcw.llm.backend import ChatBackend as LlmBackend

__all__ = ["LlmBackend"]
