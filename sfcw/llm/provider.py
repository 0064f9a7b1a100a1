"""Something that answers prompts, and the one layer of retries around it."""

import threading
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from sfcw.errors import BackendError, CallError, PluginError, SfcwError
from sfcw.llm.failures import RefusalError, TransientError, explain
from sfcw.llm.records import Identity, Reply

if TYPE_CHECKING:
    from tenacity import RetryCallState

LONGEST_WAIT = 120
"""A server that asks for a longer wait than this, in seconds, is not tried again for that prompt."""
MAX_FAILURES_IN_A_ROW = 50

_FIRST_WAIT, _LONGEST_BACKOFF = 0.5, 20
_HALT_SECONDS = 30


class Provider:
    """A subclass writes `reply`, and gets the cache, replay, retries and limits from the broker."""

    identity: Identity
    key: str | None = None
    named_model: str | None = None
    """The model, if the user named it and did not leave it to the preset."""
    batch_size: ClassVar[int] = 1
    needs_network: ClassVar[bool] = True

    def connect(self) -> None:
        """Builds the client. Called once, and only when a prompt really has to be sent."""

    def reply(self, prompt: str) -> Reply | str:
        """Called from several threads at once. A client's own exceptions may be let through."""
        raise NotImplementedError

    def replies(self, prompts: Sequence[str]) -> Sequence[Reply | str]:
        """For a model that answers up to `batch_size` prompts together."""
        return [self.reply(prompt) for prompt in prompts]


class Line:
    """The connection to one provider. After an error that stops a run, it sends nothing more."""

    def __init__(self, provider: Provider, retries: int) -> None:
        self.provider, self._retries = provider, retries
        self._connecting, self._connected = threading.Lock(), False
        self._halted, self._halted_at = threading.Event(), 0.0
        self._cause: SfcwError | None = None
        self._failures_in_a_row = 0

    @property
    def has_expired(self) -> bool:
        """A service outlives an empty account, so a halt lasts only long enough to stop every thread of a run."""
        return self._halted.is_set() and time.monotonic() - self._halted_at > _HALT_SECONDS

    def halt(self, cause: SfcwError) -> None:
        if not self._cause:
            self._cause, self._halted_at = cause, time.monotonic()
            self._halted.set()

    def open(self) -> None:
        with self._connecting:
            self._check()
            if not self._connected:
                try:
                    self.provider.connect()
                except SfcwError:
                    raise
                except Exception as error:
                    raise BackendError(*self._explain(error).args) from None
                self._connected = True

    def send(self, prompts: Sequence[str]) -> list[Reply]:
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
            replies = retrying(self._attempt, prompts)
        except CallError as error:
            self._count_failure(error)
            raise
        self._failures_in_a_row = 0
        return replies

    def _attempt(self, prompts: Sequence[str]) -> list[Reply]:
        self._check()
        answers = self._replies(prompts)
        if len(answers) != len(prompts) or not all(isinstance(answer, Reply | str) for answer in answers):
            raise PluginError(f"backend {self.provider.identity.provider} must give text or a Reply for each prompt")
        replies = [Reply(answer) if isinstance(answer, str) else answer for answer in answers]
        # JSON can carry half of a surrogate pair, which could not be stored.
        return [reply._replace(text=reply.text.encode(errors="replace").decode()) for reply in replies]

    def _replies(self, prompts: Sequence[str]) -> Sequence[Reply | str]:
        try:
            return self.provider.replies(prompts)
        except Exception as error:
            failure = self._explain(error)
        # Raised out here, it does not carry the client's own error, whose request holds the key.
        raise failure

    def _has_tried_enough(self, state: "RetryCallState") -> bool:
        failure = _failure(state)
        # Rate limits are set by the minute, so they deserve more patience than faults.
        allowed = self._retries * (2 if failure.throttled else 1)
        return state.attempt_number > allowed or (failure.wait or 0) > LONGEST_WAIT

    def _count_failure(self, error: CallError) -> None:
        self._failures_in_a_row = 0 if isinstance(error, RefusalError) else self._failures_in_a_row + 1
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            raise BackendError(f"{MAX_FAILURES_IN_A_ROW} calls in a row failed, the last because {error}")

    def _sleep(self, seconds: float) -> None:
        self._halted.wait(seconds)

    def _check(self) -> None:
        if self._cause:
            raise self._cause

    def _explain(self, error: Exception) -> SfcwError:
        return explain(error, self.provider.identity, self.provider.key)


def _failure(state: "RetryCallState") -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error
