"""A file that an index is built from: a pinned data set by name, or a user's own by path."""

from pathlib import Path
from typing import NamedTuple

from sfcw.errors import InputError
from sfcw.resources.downloads import Dataset, datasets
from sfcw.storage.index import digest, file_digest


class Source(NamedTuple):
    name: str
    """What results and messages call it. Never a whole path."""
    location: Dataset | Path

    @classmethod
    def named(cls, name: str, pinned: tuple[str, ...], what: str) -> "Source":
        """The data set if `name` is among `pinned`, and otherwise the file at that path."""
        if name in pinned:
            return cls(name, datasets()[name])
        file = Path(name).expanduser()
        if not file.is_file():
            raise InputError(f"no {what} {name!r}: give a file, or one of {', '.join(pinned)}")
        return cls(file.name, file.resolve())

    @property
    def identity(self) -> str:
        return str(self.location) if isinstance(self.location, Path) else self.name

    @property
    def version(self) -> str:
        """Changes with the content, and needs no download."""
        return file_digest(self.location) if isinstance(self.location, Path) else digest(self.location.checksums)

    def file(self, *, offline: bool) -> Path:
        return self.location if isinstance(self.location, Path) else self.location.fetch(offline=offline)[0]
