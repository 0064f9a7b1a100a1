"""Every test gets an empty home, no downloads, no keys, no notes and no embedding model, unless it asks for them."""

import os
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from sfcw.cli import main
from sfcw.errors import DataError
from sfcw.vectors import DEFAULT_MODEL, open_vectors

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    (folder / "settings.toml").write_text('[defaults]\nvectors = "none"\nnotes = "none"\n')
    monkeypatch.setenv("SFCW_HOME", str(folder))
    monkeypatch.setenv("SFCW_MIRROR", str(tmp_path_factory.mktemp("empty-mirror")))
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_BASE_URL"))]:
        monkeypatch.delenv(name)
    return folder


@pytest.fixture
def real_data(home, tmp_path_factory, monkeypatch):
    """The public data sets, with their indexes built once for all tests. Gives the folder above them."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    indexes = tmp_path_factory.getbasetemp() / "real-indexes"
    indexes.mkdir(exist_ok=True)
    (home / "indexes").symlink_to(indexes)
    monkeypatch.setenv("SFCW_MIRROR", str(SHARED / "data"))
    return SHARED


@pytest.fixture(scope="session")
def minilm():
    """The default embedding model's name, if it has been downloaded."""
    try:
        return open_vectors(DEFAULT_MODEL, offline=True).name
    except DataError as error:
        pytest.skip(str(error))


@pytest.fixture
def packaged_notes(home):
    (home / "settings.toml").write_text('[defaults]\nvectors = "none"\n')


@pytest.fixture
def sfcw(capsys):
    """Runs the command in this process."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit_:
            status = exit_.code
        return Outcome(status, *capsys.readouterr())

    return run
