"""OpenAI, and every server that speaks its chat API."""

import os
from typing import Any

from sfcw.llm.backend import ChatBackend
from sfcw.llm.failures import checked_reply, not_a_reply
from sfcw.llm.presets import Endpoint
from sfcw.llm.records import Reply

NO_KEY = "none"
"""Clients insist on a key, even for a server that ignores it."""


class OpenAIBackend(ChatBackend):
    required = ("model", "base_url")

    def connect(self) -> None:
        import openai

        self.key = self.endpoint.read_key()
        self._completions = openai.OpenAI(
            api_key=self.key or NO_KEY,
            base_url=self.endpoint.base_url,
            timeout=self.options.timeout,
            max_retries=0,
            default_headers=_without_openai_headers(self.endpoint, self.key),
        ).chat.completions

    def reply(self, prompt: str) -> Reply:
        completion = self._completions.create(
            model=self.endpoint.model or "",
            messages=[{"role": "user", "content": prompt}],
            extra_body=self.endpoint.settings,
        )
        # The client checks nothing: a web page comes back as a string, and any part may be missing.
        if not getattr(completion, "choices", None) or not (message := completion.choices[0].message):
            raise not_a_reply(self.identity)
        return checked_reply(
            self.identity,
            message.content,
            finish=completion.choices[0].finish_reason,
            refusal=message.refusal,
            input_tokens=completion.usage.prompt_tokens if completion.usage else 0,
            output_tokens=completion.usage.completion_tokens if completion.usage else 0,
        )


def _without_openai_headers(endpoint: Endpoint, key: str | None) -> dict[str, Any]:
    """The client adds headers from OPENAI_* variables, which belong only where OpenAI's key may go."""
    import openai

    if endpoint.key_variable == "OPENAI_API_KEY":
        return {}
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    names = [name for name in ("OpenAI-Organization", "OpenAI-Project", *custom) if name.lower() != "authorization"]
    return {**dict.fromkeys(filter(None, names), openai.omit), "Authorization": f"Bearer {key or NO_KEY}"}
