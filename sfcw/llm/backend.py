"""The backend that any chat model becomes by answering one prompt."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Literal

from sfcw.backends.context import BackendContext
from sfcw.errors import CallError, UsageError
from sfcw.fields import FieldKind, Query
from sfcw.fields.source import CutShort
from sfcw.llm.broker import Answer
from sfcw.llm.presets import Preset, find_preset, resolve
from sfcw.llm.provider import Provider
from sfcw.llm.tasks.prompts import Prompt, Task, built_in_template, read_template
from sfcw.llm.tasks.replies import parse_words

_TASKS: dict[FieldKind, Task] = {"synonym": "synonyms", "taxonomic": "hypernyms", "character": "parts"}


class ChatBackend(Provider):
    """Subclass this and write `reply`. `self.endpoint` has the model, the address and the sampling settings."""

    kinds = tuple(_TASKS)
    required: ClassVar[tuple[Literal["model", "base_url"], ...]] = ()

    def __init__(self, context: BackendContext) -> None:
        self.options, self.broker = context.options, context.broker
        # --model and --base-url are for one LLM, though a run may have another that reviews.
        is_main = context.name == self.options.main_llm
        self.named_model, base_url = (self.options.model, self.options.base_url) if is_main else (None, None)
        preset = find_preset(context.name) or Preset()
        self.endpoint = resolve(context.name, self.complete(preset, base_url), self.named_model, base_url)
        self.identity = self.endpoint.identity
        for name in self.required:
            if not getattr(self.endpoint, name):
                variable = f", set {preset.base_url_env}" if name == "base_url" and preset.base_url_env else ""
                option = f"pass --{name.replace('_', '-')}{variable}, or " if is_main else ""
                raise UsageError(f"{context.name} needs a {name}; {option}set it in [backends.{context.name}]")
        self._own_template = read_template(Path(self.options.prompt).expanduser()) if self.options.prompt else None

    def complete(self, preset: Preset, base_url: str | None) -> Preset:
        """The preset with whatever this client can add to it."""
        return preset

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> list[Sequence[str] | CallError]:
        answers = self.broker.ask(self, [self._prompt(query, _TASKS[kind]) for query in queries])
        return [_words(answer, query.word) for query, answer in zip(queries, answers, strict=True)]

    def _prompt(self, query: Query, task: Task) -> Prompt:
        template = self._own_template if self._own_template and task != "parts" else built_in_template(task, query.lang)
        return template.render(task, query.lang, query.word, query.pos, query.definition)


def _words(answer: Answer, headword: str) -> Sequence[str] | CallError:
    if isinstance(answer, CallError):
        return answer
    words = parse_words(answer.text, headword, truncated=answer.truncated)
    return CutShort(words) if answer.truncated else words
