"""The one layer of retries and deadlines around a provider."""

import threading
import time
from collections.abc import Sequence
from concurrent import futures
from typing import TYPE_CHECKING

from sfcw.errors import BackendError, CallError, PluginError, SfcwError
from sfcw.llm.failures import RefusalError, TransientError, timed_out, without_secrets
from sfcw.llm.provider import Provider
from sfcw.llm.records import Prompt, Reply
from sfcw.settings.options import Options

if TYPE_CHECKING:
    from tenacity import RetryCallState

LONGEST_WAIT = 120
"""A server that asks for a longer wait than this, in seconds, is not tried again for that prompt."""
MAX_FAILURES_IN_A_ROW = 50

_FIRST_WAIT = 0.5
_LONGEST_BACKOFF = 20
_HALT_SECONDS = 30


class Connection:
    """Sends prompts to one provider. After an error that stops a run, it is halted, and sends nothing more."""

    def __init__(self, provider: Provider, options: Options) -> None:
        self.provider = provider
        self._retries = options.retries
        self._timeout = options.timeout if provider.needs_network else None
        self._connecting = threading.Lock()
        self._connected = False
        self._halted = threading.Event()
        self._halted_at = 0.0
        self._cause: SfcwError | None = None
        self._failures_in_a_row = 0

    @property
    def has_expired(self) -> bool:
        """Whether a halt is over. It lasts long enough to stop a run, but a service must be able to try again."""
        return self._halted.is_set() and time.monotonic() - self._halted_at > _HALT_SECONDS

    def halt(self, cause: SfcwError) -> None:
        if not self._cause:
            self._cause = cause
            self._halted_at = time.monotonic()
            self._halted.set()

    def open(self) -> None:
        with self._connecting:
            self._raise_if_halted()
            if not self._connected:
                try:
                    self.provider.connect()
                except SfcwError:
                    raise
                except Exception as error:
                    raise BackendError(*self._explain(error).args) from None
                self._connected = True

    def send(self, prompts: Sequence[Prompt]) -> list[Reply | CallError]:
        import tenacity

        backoff = tenacity.wait_exponential(_FIRST_WAIT, _LONGEST_BACKOFF) + tenacity.wait_random(0, _FIRST_WAIT / 2)
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            wait=lambda state: backoff(state) if (asked := _failure(state).wait) is None else asked,
            stop=self._has_tried_enough,
            sleep=self._sleep,
            reraise=True,
        )
        try:
            answers = [self._answer_or_error(reply) for reply in retrying(self._attempt, prompts)]
        except CallError as error:
            answers = [error] * len(prompts)
        is_outage = all(isinstance(answer, CallError) and not isinstance(answer, RefusalError) for answer in answers)
        self._failures_in_a_row = self._failures_in_a_row + 1 if is_outage else 0
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            raise BackendError(f"{MAX_FAILURES_IN_A_ROW} calls in a row failed, the last because {answers[0]}")
        return answers

    def _attempt(self, prompts: Sequence[Prompt]) -> list[Reply]:
        self._raise_if_halted()
        # A client's own timeout restarts with each byte it gets, so the whole call is timed from another thread.
        call: futures.Future[Sequence[Reply | str]] = futures.Future()
        threading.Thread(target=self._call, args=(prompts, call), daemon=True).start()
        if not futures.wait([call], self._timeout).done:
            raise timed_out(self.provider.identity)
        if error := call.exception():
            raise self._explain(error) if isinstance(error, Exception) else error
        answers = call.result()
        if len(answers) != len(prompts) or not all(isinstance(answer, Reply | str) for answer in answers):
            raise PluginError(f"backend {self.provider.identity.provider} must give text or a Reply for each prompt")
        return [(Reply(answer) if isinstance(answer, str) else answer).storable() for answer in answers]

    def _call(self, prompts: Sequence[Prompt], call: "futures.Future[Sequence[Reply | str]]") -> None:
        try:
            call.set_result(self.provider.replies(prompts))
        except BaseException as error:
            call.set_exception(error)

    def _answer_or_error(self, reply: Reply) -> Reply | CallError:
        who = self.provider.identity
        if reply.has_answer:
            return reply
        if reply.truncated:
            return CallError(f"{who} was cut off before it answered; raise the token limit in its preset's settings")
        return RefusalError(f"{who} sent {'only its reasoning' if reply.text.strip() else 'a reply with no text'}")

    def _has_tried_enough(self, state: "RetryCallState") -> bool:
        failure = _failure(state)
        # Rate limits are set by the minute, so they deserve more patience than faults.
        allowed = self._retries * (2 if failure.throttled else 1)
        return state.attempt_number > allowed or (failure.wait or 0) > LONGEST_WAIT

    def _sleep(self, seconds: float) -> None:
        self._halted.wait(seconds)

    def _raise_if_halted(self) -> None:
        if self._cause:
            raise self._cause

    def _explain(self, error: Exception) -> SfcwError:
        failure = error if isinstance(error, SfcwError) else self.provider.failure(error)
        return without_secrets(failure, [self.provider.key or "", *self.provider.secrets])


def _failure(state: "RetryCallState") -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error
