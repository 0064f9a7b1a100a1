"""Every failure that sfcw expects. A message gives the cause and, where there is one, the repair."""


class SfcwError(Exception):
    """The base of all of sfcw's errors."""


class UsageError(SfcwError):
    """An option or a setting is wrong."""


class InputError(SfcwError):
    """A row, or a user's file, cannot be used."""


class RowError(InputError):
    """One row's own fault, such as an id that does not exist. The other rows go on."""


class ConflictError(InputError):
    """What a change was to replace has been changed by someone else. Nothing was written."""


class KdmlError(InputError):
    """A definition is not KDML. `position` counts characters from 1."""

    def __init__(self, problem: str, position: int) -> None:
        super().__init__(problem, position)
        self.problem = problem
        self.position = position

    def __str__(self) -> str:
        return f"malformed KDML at character {self.position}: {self.problem}"


class DataError(SfcwError):
    """A download or a model is missing or corrupt."""


class PluginError(SfcwError):
    """A plug-in cannot be loaded."""


class BackendError(SfcwError):
    """A backend cannot go on, as with a wrong key. It stops the run."""


class CallError(SfcwError):
    """One call to a provider failed, and may succeed in a later run. The other rows go on."""


class MissingReplyError(CallError):
    """The recording being replayed lacks a reply. The row fails, and does not fall back on a thesaurus."""


class NotAskedError(CallError):
    """What a dry run gets in place of a reply. No fallback is used, so every call of a real run is counted."""

    def __str__(self) -> str:
        return "not asked, in a dry run"
