"""The pinned public data sets. A file reaches the downloads folder only after its checksum has matched."""

import hashlib
import logging
import os
import shutil
import tomllib
import zipfile
import zlib
from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import msgspec

from sfcw.errors import DataError
from sfcw.resources.progress import fetching
from sfcw.resources.transfer import cause_of, download, minding_stalls
from sfcw.storage.folders import downloads_folder
from sfcw.storage.index import file_digest

_TIMEOUT_SECONDS = 10


class Dataset(msgspec.Struct, frozen=True):
    name: str
    description: str
    licence: str
    address: str
    checksums: dict[str, str]
    archive: str | None = None

    @property
    def files(self) -> list[Path]:
        return [downloads_folder() / name for name in ([self.archive] if self.archive else self.checksums)]

    def state(self) -> Literal["present", "missing", "corrupt"]:
        if not all(file.exists() for file in self.files):
            return "missing"
        return "present" if all(self._matches(file.name, file) for file in self.files) else "corrupt"

    def fetch(self, *, offline: bool = False) -> list[Path]:
        """The verified files, downloading those that are missing or corrupt."""
        for file in self.files:
            if not (file.exists() and self._matches(file.name, file)):
                self._download(file, offline)
        return self.files

    def remove(self) -> None:
        for file in self.files:
            file.unlink(missing_ok=True)

    def _download(self, file: Path, offline: bool) -> None:
        origin = os.environ.get("SFCW_MIRROR", "").removeprefix("file://") or self.address
        is_remote = origin.startswith(("http://", "https://"))
        source = f"{origin.rstrip('/')}/{quote(file.name)}" if is_remote else str(Path(origin).expanduser() / file.name)
        repair = f"run `sfcw data fetch {self.name}` with a connection, or set SFCW_MIRROR to a folder that has it"
        if offline and is_remote:
            raise DataError(f"{file.name} is not downloaded, and sfcw is offline; {repair}")
        import pooch

        def transfer(source: str, unfinished: str, _: object) -> None:
            if is_remote:
                with minding_stalls(source), fetching(file.name) as step, Path(unfinished).open("wb") as stream:
                    download(source, stream, step, _TIMEOUT_SECONDS)
            else:
                with fetching(file.name):
                    shutil.copyfile(source, unfinished)
            if not self._matches(file.name, Path(unfinished)):
                raise DataError(f"{file.name} arrived with the wrong checksum and was discarded; {repair}")

        pooch.get_logger().setLevel(logging.WARNING)
        file.parent.mkdir(parents=True, exist_ok=True)
        if file.exists() and not self._matches(file.name, file):
            file.unlink(missing_ok=True)
        try:
            pooch.retrieve(source, None, file.name, file.parent, downloader=transfer)
        except OSError as error:
            raise DataError(f"cannot fetch {file.name} ({cause_of(error)}); {repair}") from None

    def _matches(self, name: str, file: Path) -> bool:
        if not self.archive:
            return file_digest(file) == self.checksums[name]
        try:
            with zipfile.ZipFile(file) as archive:
                return all(hashlib.sha256(archive.read(m)).hexdigest() == sha for m, sha in self.checksums.items())
        except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, RuntimeError, ValueError, OSError):
            return False


@cache
def datasets() -> dict[str, Dataset]:
    pinned = tomllib.loads(Path(__file__).with_name("datasets.toml").read_text("utf-8"))
    return {name: Dataset(name, **details) for name, details in pinned.items()}
