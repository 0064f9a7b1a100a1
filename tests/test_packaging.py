"""The wheel holds the data that the checkout has, and works far from it."""

import json
import re
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest
from support.processes import finish, start

ROOT = Path(__file__).resolve().parents[1]

pytestmark = pytest.mark.skipif(not find_spec("hatchling"), reason="needs hatchling to build the wheel offline")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        built = finish(start("-m", "hatchling", "build", "--target", "wheel", "--directory", folder))
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall(folder / "site")
    return folder / "site"


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(folder): file.read_bytes() for file in files}


@pytest.mark.parametrize("name", ["prompts", "backends", "cache"])
def test_the_top_level_data_is_in_the_wheel(unpacked, name):
    assert contents(unpacked / "sfcw/bundled" / name) == contents(ROOT / name) != {}


def test_every_file_of_the_package_is_in_the_wheel(unpacked):
    packaged = contents(unpacked / "sfcw").keys()
    assert contents(ROOT / "sfcw").keys() <= packaged
    assert {Path("lexicon/data/starter.tsv"), Path("service/static/main.js"), Path("py.typed")} <= packaged


def test_the_wheel_has_the_notices_that_its_data_requires(unpacked):
    (licences,) = unpacked.glob("sfcw-*.dist-info/licenses")
    notice = (licences / "NOTICE").read_text("utf-8")
    assert (licences / "LICENSE").is_file()
    assert "Copyright (c) 2019 THUNLP" in notice
    assert "WordNet 3.0 Copyright 2006 by Princeton University" in notice
    named = re.findall(r"sfcw/\w+/[\w/.]*\w", notice)
    assert {(unpacked / name).exists() for name in named} == {True}


def test_the_wheel_works_without_the_checkout(unpacked, tmp_path, monkeypatch):
    def run(*arguments):
        return finish(start(*arguments, PYTHONPATH=unpacked)).stdout

    monkeypatch.chdir(tmp_path)
    assert run("-c", "import sfcw; print(sfcw.__file__)").startswith(str(unpacked))
    predict = ("predict", "dog doctor", "-d", "a doctor who treats animals", "--kb", "starter", "--json")
    assert json.loads(run("-m", "sfcw", *predict))["kdml"].startswith("{human|人")
    assert "ollama" in run("-m", "sfcw", "plugins")
