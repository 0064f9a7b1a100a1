"""Finds one model's replies in a recording, which may hold several models'."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from sfcw.errors import MissingReplyError, UsageError
from sfcw.grouping import grouped
from sfcw.llm.provider import Provider
from sfcw.llm.records import Identity, Prompt, Record, read_recording
from sfcw.settings.options import THESAURI_OR_NONE, Options

_FIELD_TASKS = ("synonyms", "hypernyms", "parts", "translations", "definition", "sense", "notes", "passage", "find")
_NOBODY = "replay"
"""The name of an LLM that neither the user nor the recording names."""


def with_recorded_llms(options: Options, recording: Callable[[], "Recording"]) -> Options:
    """The options, with the backend and the reviewer that a replay left unnamed taken from its recording."""
    if not options.replay or options.main_llm:
        return options
    backend, reviewer = options.backend, None
    if backend is None:
        # With no replies at all, each row must fail, and not quietly take WordNet's fields.
        backend = recording().provider_of(_FIELD_TASKS, options.model, "--backend") if recording() else _NOBODY
    if options.review:
        reviewer = recording().provider_of(["review"], options.model, "--reviewer")
        reviewer = reviewer or (_NOBODY if backend in (None, *THESAURI_OR_NONE) else None)
    return options.replace(backend=backend, reviewer=reviewer)


class Recording:
    def __init__(self, file: Path) -> None:
        self._name = file.name
        by_identity = grouped((record.identity.key(), record) for record in read_recording(file))
        self._groups = list(map(_Replies, by_identity.values()))
        self._chosen: dict[tuple[Provider, bool], dict[str, Record]] = {}

    def __bool__(self) -> bool:
        return bool(self._groups)

    def provider_of(self, tasks: Collection[str], model: str | None, option: str) -> str | None:
        """The one provider that answered these tasks, if any did. `option` is how a user would choose among several."""
        groups = [group for group in self._groups if group.tasks.intersection(tasks)]
        groups = [group for group in groups if group.identity.model == model] or groups
        if len({group.identity.provider for group in groups}) > 1:
            raise self._ambiguous(groups, option)
        return groups[0].identity.provider if groups else None

    def of(self, provider: Provider, task: str) -> dict[str, Record]:
        """By prompt, the replies of the model that stands for `provider`, as a reviewer or as a source of fields.

        Only the provider's name, and a model that the user named, must match.
        """
        if (role := (provider, task == "review")) not in self._chosen:
            self._chosen[role] = self._choose(provider.identity, provider.named_model, is_review=role[1])
        return self._chosen[role]

    def lacks(self, provider: Provider, task: str, template: str) -> bool:
        """Whether the provider has replies here, but none to this template.

        With no replies from the provider at all, this is the wrong recording, which `missing` will report.
        """
        name = provider.identity.provider
        own = [group for group in self._groups if name in (group.identity.provider, _NOBODY)]
        has_provider = own if task == "review" else self.of(provider, task)
        return bool(has_provider) and not any(template in group.templates for group in own)

    def missing(self, provider: Provider, prompt: Prompt) -> MissingReplyError:
        held = "; ".join(str(group.identity) for group in self._groups) or "no replies"
        repair = (
            "record a run with the same input and options" if self.of(provider, prompt.task) else f"it holds {held}"
        )
        return MissingReplyError(f"{self._name} has no reply for the {prompt.task} of {prompt.word!r}; {repair}")

    def _choose(self, wanted: Identity, named_model: str | None, *, is_review: bool) -> dict[str, Record]:
        groups = [
            group
            for group in self._groups
            if group.identity.provider == wanted.provider
            and named_model in (None, group.identity.model)
            and any((task == "review") == is_review for task in group.tasks)
        ]
        for part in ("model", "address", "settings"):
            groups = [group for group in groups if getattr(group.identity, part) == getattr(wanted, part)] or groups
        merged = {prompt: record for group in groups for prompt, record in group.records.items()}
        # One model reached at two addresses is still one model, unless its replies differ.
        disagree = any(merged[text].reply != record.reply for group in groups for text, record in group.records.items())
        if disagree or len({group.identity.model for group in groups}) > 1:
            raise self._ambiguous(groups, "--model or --base-url")
        return merged

    def _ambiguous(self, groups: list["_Replies"], option: str) -> UsageError:
        held = "; ".join(str(group.identity) for group in groups)
        return UsageError(f"{self._name} has replies from several models ({held}); choose one with {option}")


class _Replies:
    """One identity's records, by prompt."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.identity = records[0].identity
        self.tasks = {record.task for record in records}
        self.templates = {record.wording for record in records}
        # Of two replies to one prompt, the first counts.
        self.records: dict[str, Record] = {}
        for record in records:
            self.records.setdefault(record.prompt, record)
