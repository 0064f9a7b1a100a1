"""OpenAI, and every server that speaks its chat API."""

import json
import os
import time
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import msgspec

from sfcw.errors import SfcwError
from sfcw.llm.clients.base import ChatBackend
from sfcw.llm.failures import RefusalError, disconnected, finished_reply, from_status, not_a_reply, timed_out
from sfcw.llm.presets import Endpoint, Structured
from sfcw.llm.records import Prompt, Reply

NO_KEY = "none"
"""Clients insist on a key, even for a server that ignores it."""
_MAY_REJECT_A_SCHEMA = (400, 422, 500, 501)


class _Message(msgspec.Struct):
    content: Any = None
    refusal: Any = None


class _Choice(msgspec.Struct):
    message: _Message | None = None
    finish_reason: Any = None


class _Completion(msgspec.Struct):
    """The client checks nothing, and any part may be missing."""

    choices: list[_Choice] | None = None
    error: Any = None
    usage: Any = None


class OpenAIBackend(ChatBackend):
    required = ("model", "base_url")

    def connect(self) -> None:
        import openai

        self.key = self.endpoint.read_key()
        self._structured = self.endpoint.structured
        self._completions = openai.OpenAI(
            api_key=self.key or NO_KEY,
            base_url=self.endpoint.address,
            default_query=self.endpoint.query,
            timeout=self.options.timeout,
            max_retries=0,
            default_headers=_without_openai_headers(self.endpoint, self.key),
        ).chat.completions.with_streaming_response

    def replies(self, prompts: Sequence[Prompt]) -> list[Reply]:
        (prompt,) = prompts
        return [self._as_json(prompt) if prompt.schema and self._structured != "none" else self._complete(prompt.text)]

    def failure(self, error: Exception) -> SfcwError:
        import openai

        match error:
            case openai.APIStatusError(status_code=status, response=response):
                return from_status(self.identity, status, response.text, response.headers)
            case openai.APITimeoutError():
                return timed_out(self.identity)
            case openai.APIConnectionError():
                return disconnected(self.identity, error)
            case msgspec.DecodeError():
                return not_a_reply(self.identity)
        return super().failure(error)

    def _as_json(self, prompt: Prompt) -> Reply:
        """The prompt alone also asks for JSON, so it can be sent as it is where the server's own mode fails."""
        import openai

        try:
            reply = self._complete(prompt.text, **_json_request(prompt, self._structured))
        except openai.APIStatusError as error:
            if error.status_code not in _MAY_REJECT_A_SCHEMA or isinstance(self.failure(error), RefusalError):
                raise
            # Each server words its rejection differently, so only a try without the schema shows the cause.
            reply = self._complete(prompt.text)
            # Status 500 may have been a passing fault, so the schema is tried again next time.
            if error.status_code != 500:
                self._structured = "none"
            return reply
        if reply.text.strip() or reply.truncated or self._structured != "json_object":
            return reply
        # DeepSeek's JSON mode sometimes gives an empty reply, which is no refusal.
        return self._complete(prompt.text).after(reply)

    def _complete(self, prompt: str, **request: object) -> Reply:
        deadline = time.monotonic() + self.options.timeout
        with self._completions.create(
            model=self.endpoint.model or "",
            messages=[{"role": "user", "content": prompt}],
            extra_body=request | self.endpoint.extra_settings | self.endpoint.settings,
        ) as response:
            # Hanging up on a late reply stops the server from writing, and billing, the rest.
            body = b"".join(takewhile(lambda _: time.monotonic() < deadline, response.iter_bytes()))
        if time.monotonic() >= deadline:
            raise timed_out(self.identity)
        # Unlike msgspec, json takes NaN and half of a surrogate pair.
        completion = msgspec.convert(json.loads(body.decode(errors="replace")), _Completion)
        if completion.error and not completion.choices:
            # A gateway that has already sent status 200 puts the real one in the body.
            code = completion.error.get("code") if isinstance(completion.error, dict) else None
            status = code if isinstance(code, int) and 400 <= code < 600 else 400
            raise from_status(self.identity, status, body.decode(errors="replace"), {})
        if not completion.choices:
            raise not_a_reply(self.identity)
        choice = completion.choices[0]
        message = choice.message or _Message()
        usage = completion.usage if isinstance(completion.usage, dict) else {}
        tokens = usage.get("prompt_tokens"), usage.get("completion_tokens")
        return finished_reply(self.identity, message.content, choice.finish_reason, message.refusal, tokens)


def _json_request(prompt: Prompt, mode: Structured) -> dict[str, object]:
    if mode == "json_schema":
        schema = {"name": prompt.task, "strict": True, "schema": prompt.schema}
        return {"response_format": {"type": mode, "json_schema": schema}}
    # This mode takes no schema, and DeepSeek's guide asks for an example in its place.
    example = {"role": "system", "content": f"The form of your JSON: {json.dumps(_example(prompt.schema))}"}
    return {"response_format": {"type": mode}, "messages": [example, {"role": "user", "content": prompt.text}]}


def _example(schema: Any) -> object:
    match schema:
        case {"properties": properties}:
            return {name: _example(shape) for name, shape in properties.items()}
        case {"items": shape}:
            return [_example(shape)]
        case {"type": "integer" | "number"}:
            return 1
    return "..."


def _without_openai_headers(endpoint: Endpoint, key: str | None) -> dict[str, Any]:
    """The client adds headers from OPENAI_* variables, which belong only where OpenAI's key may go."""
    import openai

    if endpoint.key_variable == "OPENAI_API_KEY":
        return {}
    custom = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    names = [name for name in ("OpenAI-Organization", "OpenAI-Project", *custom) if name.lower() != "authorization"]
    return {**dict.fromkeys(filter(None, names), openai.omit), "Authorization": f"Bearer {key or NO_KEY}"}
