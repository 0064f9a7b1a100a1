"""Answers prompts as cheaply as it can: from a recording, the cache, a call in flight, or else a new call."""

import threading
from collections.abc import Sequence
from concurrent import futures
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from sfcw.errors import BackendError, CallError, SfcwError
from sfcw.llm.failures import CallLimitError
from sfcw.llm.plan import Plan
from sfcw.llm.provider import Line, Provider
from sfcw.llm.records import Record, Reply
from sfcw.llm.replay import Recording
from sfcw.llm.tasks.prompts import Prompt
from sfcw.llm.usage import Usage
from sfcw.settings.options import Options

if TYPE_CHECKING:
    from sfcw.llm.cache import ReplyCache

Answer = Reply | CallError
_Flight = futures.Future[dict[str, Answer]]


class Broker:
    """One for a run. Its limits hold across all the threads and providers that use it."""

    OPTIONS = frozenset({"concurrency", "retries", "max_calls", "dry_run", "prompts_out", "replay", "offline"})

    def __init__(self, options: Options, usage: Usage | None = None) -> None:
        self._options, self.usage = options, usage or Usage()
        self.plan = Plan(self.usage, options)
        self._lock = threading.Lock()
        self._lines: dict[Provider, Line] = {}
        self._in_flight: dict[str, _Flight] = {}
        self._queued = 0

    def ask(self, provider: Provider, prompts: Sequence[Prompt]) -> list[Answer]:
        """Each prompt's reply, or why it has none. Before an error stops the run, all that was paid for is cached."""
        keys = [provider.identity.key(prompt.text) for prompt in prompts]
        answers: dict[str, Answer] = {}
        wanted: dict[str, Prompt] = {}
        with self._lock:
            for key, prompt in dict(zip(keys, prompts, strict=True)).items():
                if key not in self._in_flight:
                    if answer := self._without_a_call(provider, key, prompt):
                        answers[key] = answer
                    else:
                        wanted[key] = prompt
            sent = self._launch(provider, wanted)
            flights = dict.fromkeys(self._in_flight[key] for key in keys if key in self._in_flight)
        self._land(list(flights))
        for flight in flights:
            answers |= {} if flight.exception() else flight.result()
        with self._lock:
            replies = sum(isinstance(answers.get(key), Reply) for key in keys)
            self.usage.cache_hits += replies - sum(isinstance(answers.get(key), Reply) for key in sent)
        if error := next(filter(None, (flight.exception() for flight in flights)), None):
            raise error
        if len(sent) < len(wanted):
            raise CallLimitError(
                f"stopped at --max-calls {self._options.max_calls}; the replies so far are cached, "
                "so run again to go on, or raise the limit"
            )
        return [answers[key] for key in keys]

    def stop(self) -> None:
        """Drops the calls that are queued, and waits for those that have been sent, since they are paid for."""
        with self._lock:
            for line in self._lines.values():
                line.halt(BackendError("the run was stopped"))
            self._lines.clear()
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

    def _without_a_call(self, provider: Provider, key: str, prompt: Prompt) -> Answer | None:
        options, identity = self._options, provider.identity
        found = self.recording.find(identity, provider.named_model, prompt) if options.replay else self._cache.get(key)
        if options.dry_run:
            return self.plan.note(found if isinstance(found, Record) else identity.record(prompt, None))
        if isinstance(found, Record):
            return found.as_reply()
        if not found and options.offline and provider.needs_network:
            return CallError(f"the cache has no reply from {identity}, and sfcw is offline")
        return found

    def _launch(self, provider: Provider, wanted: dict[str, Prompt]) -> list[str]:
        """Queues as many of the prompts as the limit allows, and gives their keys."""
        limit = self._options.max_calls
        keys = list(wanted)[: None if limit is None else max(0, limit - self.usage.calls - self._queued)]
        if provider not in self._lines or self._lines[provider].has_expired:
            self._lines[provider] = Line(provider, self._options.retries)
        self._queued += len(keys)
        for start in range(0, len(keys), provider.batch_size):
            batch = {key: wanted[key] for key in keys[start : start + provider.batch_size]}
            self._in_flight |= dict.fromkeys(batch, self._pool.submit(self._fly, self._lines[provider], batch))
        return keys

    def _land(self, flights: list[_Flight]) -> None:
        try:
            futures.wait(flights)
        except KeyboardInterrupt:
            self.stop()
            raise

    def _fly(self, line: Line, batch: dict[str, Prompt]) -> dict[str, Answer]:
        try:
            return dict(zip(batch, self._call(line, list(batch.values())), strict=True))
        except CallError as error:
            return dict.fromkeys(batch, error)
        except SfcwError as error:
            line.halt(error)
            raise
        finally:
            with self._lock:
                for key in batch:
                    del self._in_flight[key]

    def _call(self, line: Line, prompts: list[Prompt]) -> list[Reply]:
        made = 0
        try:
            line.open()
            made = len(prompts)
        finally:
            with self._lock:
                self._queued -= len(prompts)
                self.usage.calls += made
        try:
            replies = line.send([prompt.text for prompt in prompts])
        except SfcwError:
            with self._lock:
                self.usage.failures += made
            raise
        with self._lock:
            self.usage.input_tokens += sum(reply.input_tokens for reply in replies)
            self.usage.output_tokens += sum(reply.output_tokens for reply in replies)
        self._cache.add(map(line.provider.identity.record, prompts, replies))
        return replies
