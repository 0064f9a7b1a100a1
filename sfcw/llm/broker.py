"""Answers prompts as cheaply as it can: from a recording, the cache, a call in flight, or else a new call."""

import threading
from collections.abc import Iterable, Sequence
from concurrent import futures
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from sfcw.errors import BackendError, CallError, SfcwError
from sfcw.llm.connection import Connection
from sfcw.llm.failures import CallLimitError
from sfcw.llm.plan import Plan
from sfcw.llm.provider import Provider
from sfcw.llm.records import Prompt, Record, Reply
from sfcw.llm.replay import Recording
from sfcw.llm.usage import Usage
from sfcw.settings.options import Options

if TYPE_CHECKING:
    from sfcw.llm.cache import ReplyCache

Answer = Reply | CallError
_Flight = futures.Future[dict[str, Answer]]
"""A call that is queued or under way. It gives an answer under each of its prompts' keys."""


class Broker:
    """One for a run. Its limits hold across all the threads and providers that use it."""

    OPTIONS = ("concurrency", "retries", "timeout", "max_calls", "dry_run", "prompts_out", "replay", "offline")

    def __init__(self, options: Options, usage: Usage | None = None) -> None:
        self._options = options
        self.usage = usage or Usage()
        self.plan = Plan(self.usage, options)
        self._lock = threading.Lock()
        self._connections: dict[Provider, Connection] = {}
        self._in_flight: dict[str, _Flight] = {}
        self._queued = 0

    def ask(self, provider: Provider, prompts: Sequence[Prompt]) -> list[Answer]:
        """Each prompt's reply, or why it has none. Before an error stops the run, all that was paid for is cached."""
        keys = [provider.identity.key(prompt.text) for prompt in prompts]
        with self._lock:
            answers, wanted = self._answered_and_wanted(provider, dict(zip(keys, prompts, strict=True)))
            sent = self._launch(provider, wanted)
            flights = dict.fromkeys(self._in_flight[key] for key in keys if key in self._in_flight)
        self._wait(flights)
        for flight in flights:
            if not flight.exception():
                answers |= flight.result()
        with self._lock:
            replies = sum(isinstance(answers.get(key), Reply) for key in keys)
            self.usage.cache_hits += replies - sum(isinstance(answers.get(key), Reply) for key in sent)
        _raise_any(flights)
        if len(sent) < len(wanted):
            self._stop_at_limit()
        return [answers[key] for key in keys]

    def stored(self, provider: Provider, prompt: Prompt) -> Record | None:
        """The reply that the recording, or else the cache, has. Nothing is asked or counted."""
        if self._options.replay:
            return self.recording.of(provider, prompt.task).get(prompt.text)
        found = (self._cache.get(who.key(prompt.text)) for who in (provider.identity, *provider.former_identities))
        return next(filter(None, found), None)

    def earlier_reviews(self, provider: Provider) -> list[Record]:
        """Stored reviews that may answer although the prompt's wording has changed since they were written."""
        if self._options.replay:
            return list(self.recording.of(provider, "review").values())
        identities = provider.identity, *provider.former_identities
        return [record for record in self._cache.in_first_wording("review") if record.identity in identities]

    def never_recorded(self, provider: Provider, task: str, template: str) -> bool:
        """Whether the run is a replay, and its recording has no reply at all to this template."""
        is_replay = bool(self._options.replay) and not self._options.dry_run
        return is_replay and self.recording.lacks(provider, task, template)

    def stop(self) -> None:
        """Drops the calls that are queued, and waits for those that have been sent, since they are paid for."""
        with self._lock:
            for connection in self._connections.values():
                connection.halt(BackendError("the run was stopped"))
            self._connections.clear()
            flights = set(self._in_flight.values())
        futures.wait(flights)

    @cached_property
    def recording(self) -> Recording:
        return Recording(Path(self._options.replay or "").expanduser())

    @cached_property
    def _cache(self) -> "ReplyCache":
        from sfcw.llm.cache import ReplyCache

        return ReplyCache()

    @cached_property
    def _pool(self) -> "futures.ThreadPoolExecutor":
        return futures.ThreadPoolExecutor(self._options.concurrency, "sfcw-call")

    def _wait(self, flights: "Iterable[_Flight]") -> None:
        try:
            futures.wait(flights)
        except KeyboardInterrupt:
            self.stop()
            raise

    def _stop_at_limit(self) -> NoReturn:
        # The last calls that were allowed may be another thread's, and ending the run now would drop them.
        with self._lock:
            others = set(self._in_flight.values())
        self._wait(others)
        _raise_any(others)  # Their errors come first, since running again would not mend a wrong key.
        raise CallLimitError(
            f"stopped at --max-calls {self._options.max_calls}; the replies so far are cached, "
            "so run again to go on, or raise the limit"
        )

    def _answered_and_wanted(
        self, provider: Provider, prompts: dict[str, Prompt]
    ) -> tuple[dict[str, Answer], dict[str, Prompt]]:
        """The answers that need no call, and the prompts that need a new one. A prompt in flight is in neither."""
        answers: dict[str, Answer] = {}
        wanted: dict[str, Prompt] = {}
        for key, prompt in prompts.items():
            if key in self._in_flight:
                continue
            if answer := self._without_a_call(provider, prompt):
                answers[key] = answer
            else:
                wanted[key] = prompt
        return answers, wanted

    def _without_a_call(self, provider: Provider, prompt: Prompt) -> Answer | None:
        options, identity = self._options, provider.identity
        found = self.stored(provider, prompt)
        if options.dry_run:
            return self.plan.note(found or identity.record(prompt, None))
        if found:
            return found.as_reply()
        if options.replay:
            return self.recording.missing(provider, prompt)
        if options.offline and provider.needs_network:
            return CallError(f"the cache has no reply from {identity}, and sfcw is offline")
        return None

    def _launch(self, provider: Provider, wanted: dict[str, Prompt]) -> list[str]:
        """Queues as many of the prompts as the limit allows, and gives their keys."""
        limit = self._options.max_calls
        keys = list(wanted)[: None if limit is None else max(0, limit - self.usage.calls - self._queued)]
        if provider not in self._connections or self._connections[provider].has_expired:
            self._connections[provider] = Connection(provider, self._options)
        self._queued += len(keys)
        for start in range(0, len(keys), provider.batch_size):
            batch = {key: wanted[key] for key in keys[start : start + provider.batch_size]}
            self._in_flight |= dict.fromkeys(
                batch, self._pool.submit(self._answer_batch, self._connections[provider], batch)
            )
        return keys

    def _answer_batch(self, connection: Connection, batch: dict[str, Prompt]) -> dict[str, Answer]:
        try:
            return dict(zip(batch, self._call(connection, list(batch.values())), strict=True))
        except CallError as error:
            return dict.fromkeys(batch, error)
        except SfcwError as error:
            connection.halt(error)
            raise
        finally:
            with self._lock:
                for key in batch:
                    del self._in_flight[key]

    def _call(self, connection: Connection, prompts: list[Prompt]) -> list[Answer]:
        made = 0
        try:
            connection.open()
            made = len(prompts)
        finally:
            with self._lock:
                self._queued -= len(prompts)
                self.usage.calls += made
        replies: list[tuple[Prompt, Reply]] = []
        try:
            answers = connection.send(prompts)
            replies = [(prompt, got) for prompt, got in zip(prompts, answers, strict=True) if isinstance(got, Reply)]
        finally:
            with self._lock:
                self.usage.failures += made - len(replies)
                self.usage.input_tokens += sum(reply.input_tokens for _, reply in replies)
                self.usage.output_tokens += sum(reply.output_tokens for _, reply in replies)
        self._cache.add(connection.provider.identity.record(*pair) for pair in replies)
        return answers


def _raise_any(flights: "Iterable[_Flight]") -> None:
    if error := next(filter(None, (flight.exception() for flight in flights)), None):
        raise error
