"""Something that answers prompts."""

from collections.abc import Sequence
from typing import ClassVar

from sfcw.errors import SfcwError
from sfcw.llm.failures import from_http_library
from sfcw.llm.records import Identity, Prompt, Reply


class Provider:
    """A subclass writes `reply`, and gets the cache, replay, retries and limits from the broker."""

    identity: Identity
    former_identities: tuple[Identity, ...] = ()
    """Those under which an earlier release cached this provider's replies."""
    key: str | None = None
    secrets: tuple[str, ...] = ()
    """What no message may hold, besides the key."""
    named_model: str | None = None
    """The model, if the user named it and did not leave it to the preset."""
    batch_size: ClassVar[int] = 1
    needs_network: ClassVar[bool] = True

    def connect(self) -> None:
        """Builds the client. Called once, and only when a prompt really has to be sent."""

    def reply(self, prompt: str) -> Reply | str:
        """Called from several threads at once. A client's own exceptions may be let through."""
        raise NotImplementedError

    def replies(self, prompts: Sequence[Prompt]) -> Sequence[Reply | str]:
        """For a model that can follow a prompt's schema, or answers up to `batch_size` prompts together."""
        return [self.reply(prompt.text) for prompt in prompts]

    def failure(self, error: Exception) -> SfcwError:
        """What an exception from the client means: try again, give up on this prompt, or stop the run."""
        return from_http_library(self.identity, error)
