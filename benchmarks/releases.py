"""This checkout and the last release side by side, each as a user would have it: a home of its own, and no extras."""

import compileall
import shutil
import subprocess
import sys
import tomllib
import zipfile
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import CHECKOUT, Argument, Cost, median_seconds, run
from benchmarks.workload import Workload
from sfcw.storage.folders import downloads_folder

EARLIER = "8d3f7ec"

# Libraries import these where they find them, which costs up to a second.
_EXTRAS = ("dask", "distributed", "langchain", "pandas", "sentence_transformers", "sklearn", "torch", "transformers")


class Release(NamedTuple):
    name: str
    home: Path
    path: str

    @property
    def variables(self) -> dict[str, str]:
        return {"SFCW_HOME": str(self.home), "PYTHONPATH": self.path}

    def run(self, *arguments: Argument) -> Cost:
        return run(sys.executable, "-Pm", "sfcw", *arguments, **self.variables)

    def median_seconds(self, repeats: int, *arguments: Argument) -> float:
        return median_seconds(repeats, sys.executable, "-Pm", "sfcw", *arguments, **self.variables)

    def empty_home(self) -> None:
        """Leaves only the downloads."""
        for entry in self.home.iterdir():
            if entry.name != "downloads":
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def releases(workload: Workload) -> tuple[Release, Release]:
    """The earlier one first. Their homes are kept between runs, with the indexes in them."""
    site = workload.folder / "no-extras"
    site.mkdir(exist_ok=True)
    for extra in _EXTRAS:
        (site / f"{extra}.py").write_text("raise ModuleNotFoundError(f'No module named {__name__!r}', name=__name__)")
    run(sys.executable, "-m", "sfcw", "data", "fetch")
    both = []
    for name, source in ((EARLIER, _unpacked(workload.folder / EARLIER)), ("now", CHECKOUT)):
        home = workload.folder / f"home-{name}"
        shutil.copytree(downloads_folder(), home / "downloads", dirs_exist_ok=True)
        compileall.compile_dir(source / "sfcw", quiet=1)
        both.append(Release(name, home, f"{site}:{source}"))
    return both[0], both[1]


def _unpacked(folder: Path) -> Path:
    """From the history, with the record of its entry points that installing it would write."""
    record = folder / "sfcw-0.dist-info"
    if not (record / "entry_points.txt").exists():
        archive = subprocess.check_output(["git", "archive", "--format=zip", EARLIER], cwd=CHECKOUT)
        zipfile.ZipFile(BytesIO(archive)).extractall(folder)
        groups = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
        sections = (f"[{group}]\n" + "".join(f"{n} = {at}\n" for n, at in groups[group].items()) for group in groups)
        record.mkdir(exist_ok=True)
        (record / "METADATA").write_text("Metadata-Version: 2.1\nName: sfcw\nVersion: 0\n")
        (record / "entry_points.txt").write_text("".join(sections))
    return folder
