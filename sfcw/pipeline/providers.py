"""A run's backends, its reviewer and BabelNet, which share one budget. Looking up a known word imports none of this."""

from functools import cached_property
from typing import TYPE_CHECKING

from sfcw.backends.chat import LlmBackend
from sfcw.backends.context import BackendContext, is_llm, load_backend
from sfcw.errors import UsageError
from sfcw.fields import Backend
from sfcw.llm.broker import Broker
from sfcw.llm.records import Identity
from sfcw.llm.replay import with_recorded_llms
from sfcw.llm.usage import Usage
from sfcw.settings import registry
from sfcw.settings.options import THESAURI_OR_NONE, Options
from sfcw.thesauri import Thesauri

if TYPE_CHECKING:
    from sfcw.backends.babelnet import BabelNet

_NO_REVIEWER = "--review needs an LLM; name one with --reviewer, or with --backend to take the fields from it too"


class Providers:
    """LLMs are made at once, though with no client yet, so that a wrong name or a missing model is found early."""

    def __init__(self, options: Options, thesauri: Thesauri, usage: Usage, earlier: "Providers | None" = None) -> None:
        is_same_run = earlier and all(getattr(options, n) == getattr(earlier.options, n) for n in Broker.OPTIONS)
        self.broker: Broker = earlier.broker if earlier and is_same_run else Broker(options, usage)
        if not earlier or options.replay != earlier.options.replay:
            options = with_recorded_llms(options, lambda: self.broker.recording)
        self.options: Options = options
        self._thesauri = thesauri
        self._backends: dict[str, Backend] = {}
        if options.prompts_out and not options.dry_run:
            raise UsageError("--prompts-out needs --dry-run")
        if (name := options.provider) and (is_llm(name) or name not in registry.installed("backends")):
            self.backend(name)
        if options.review:
            self.reviewer()

    @property
    def llms(self) -> list[Identity]:
        return [backend.identity for backend in self._backends.values() if isinstance(backend, LlmBackend)]

    def backend(self, name: str) -> Backend:
        if name not in self._backends:
            self._backends[name] = load_backend(name, BackendContext(self.options, self._thesauri, self.broker))
        return self._backends[name]

    def reviewer(self) -> LlmBackend:
        return self.llm(self.options.reviewer or self.options.backend, _NO_REVIEWER)

    def llm(self, name: str | None, if_none: str) -> LlmBackend:
        if not name or name in THESAURI_OR_NONE or not isinstance(llm := self.backend(name), LlmBackend):
            raise UsageError(if_none)
        return llm

    @cached_property
    def babelnet(self) -> "BabelNet":
        from sfcw.backends.babelnet import BabelNet

        return BabelNet(self.broker, self.options.timeout)
