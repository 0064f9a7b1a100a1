"""Any provider that LangChain's `init_chat_model` knows, named as `provider:model`."""

import os
from typing import Any

import msgspec

from sfcw.errors import BackendError, SfcwError
from sfcw.llm.clients.base import ChatBackend
from sfcw.llm.clients.openai import NO_KEY
from sfcw.llm.failures import RefusalError, disconnected, finished_reply, not_a_reply, timed_out
from sfcw.llm.presets import Preset, find_preset
from sfcw.llm.records import Reply


class LangChainBackend(ChatBackend):
    required = ("model",)

    def complete(self, preset: Preset, base_url: str | None) -> Preset:
        """Names the variables that LangChain would read, so that the cache and the rule for keys can see them."""
        provider = self._provider(self.named_model or preset.model)
        variables = (f"{provider.upper()}_{ending}" for ending in ("API_BASE", "BASE_URL"))
        key_variable = None if preset.base_url or provider in ("", "ollama") else f"{provider.upper()}_API_KEY"
        own = find_preset(provider) if base_url else None
        return msgspec.structs.replace(
            preset,
            base_url=preset.base_url or (own.base_url if own else None),
            base_url_env=preset.base_url_env or (None if preset.base_url else next(filter(os.getenv, variables), None)),
            api_key_env=preset.api_key_env or key_variable,
        )

    def connect(self) -> None:
        try:
            from langchain.chat_models import init_chat_model
        except ImportError:
            raise BackendError("LangChain is not installed; install sfcw with its extra `langchain`") from None
        try:
            settings = self._arguments() | self.endpoint.extra_settings | self.endpoint.settings
            self._model = init_chat_model(self.endpoint.model, **settings)
        except ImportError as error:
            raise BackendError(f"cannot use {self.endpoint.model}: {error}") from None

    def reply(self, prompt: str) -> Reply:
        message = self._model.invoke(prompt)
        facts, usage = message.response_metadata, dict(message.usage_metadata or {})
        finish = facts.get("finish_reason") or facts.get("stop_reason") or facts.get("done_reason")
        tokens = usage.get("input_tokens"), usage.get("output_tokens")
        return finished_reply(
            self.identity, str(message.text), finish, message.additional_kwargs.get("refusal"), tokens
        )

    def failure(self, error: Exception) -> SfcwError:
        """Any other error is judged by its HTTP status and body, which tell a spent quota from a rate limit."""
        from langchain_core import exceptions

        match error:
            case exceptions.ModelTimeoutError():
                return timed_out(self.identity)
            case exceptions.ModelConnectionError() | exceptions.IncompleteStreamError():
                return disconnected(self.identity, error)
            case exceptions.ModelRefusalError():
                return RefusalError(f"{self.identity} refused to answer: {error}")
            case AttributeError(obj=None, name="get"):  # LangChain trips over a filtered choice, which has no message.
                return RefusalError(f"{self.identity} refused to answer")
            case IndexError():  # LangChain takes the first of no choices.
                return not_a_reply(self.identity)
        return super().failure(error)

    def _arguments(self) -> dict[str, Any]:
        timeout = self.options.timeout
        arguments: dict[str, Any] = {"timeout": timeout, "max_retries": 0}
        if self._provider(self.endpoint.model) == "ollama":
            arguments = {"client_kwargs": {"timeout": timeout}}
        if self.endpoint.base_url:
            self.key = self.endpoint.read_key()
            arguments |= {"base_url": self.endpoint.address, "api_key": self.key or NO_KEY}
            arguments |= {"default_query": self.endpoint.query} if self.endpoint.query else {}
        elif self.endpoint.key_variable and (key := self.endpoint.read_key()):
            self.key = arguments["api_key"] = key
        return arguments

    @staticmethod
    def _provider(model: str | None) -> str:
        """LangChain also guesses the provider from some bare names, of which these are the usual ones."""
        name, colon, _ = (model or "").partition(":")
        if name.startswith(("gpt-", "o1", "o3")):
            return "openai"
        if name.startswith("claude"):
            return "anthropic"
        return name if colon else ""
