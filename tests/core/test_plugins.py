"""Plug-ins in a package of their own, which pip installs into a temporary folder."""

import json
import zipfile
from importlib.util import find_spec

import pytest
from support.processes import finish, run_sfcw, start

pytestmark = pytest.mark.skipif(not find_spec("pip"), reason="needs pip")

WHEEL = {
    "toy.py": """
from sfcw.scorers import Verdict

class Fishy:
    def __init__(self, context):
        self.context = context

    def score(self, cases, *, explain):
        return [Verdict(sememes=["fish|鱼"]) if "fish" in case.query.word else None for case in cases]

def by_size(taxonomy, parameters):
    return lambda first, second: min(first.size, second.size) / max(first.size, second.size)

def last_word(words, parameters):
    return words[-1]
""",
    "toy_broken.py": "raise RuntimeError('no licence\\nserver')",
    "toy_quitter.py": "import sys; print('goodbye'); sys.exit(3)",
    "toy-1.0.dist-info/entry_points.txt": """
[sfcw.scorers]
fishy = toy:Fishy
broken = toy_broken:Scorer
quitter = toy_quitter:Scorer
sfcw = toy:Fishy
[sfcw.similarities]
size = toy:by_size
[sfcw.centers]
last = toy:last_word
""",
    "toy-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: toy\nVersion: 1.0\n",
    "toy-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "toy-1.0.dist-info/RECORD": "",
}


@pytest.fixture(scope="module")
def with_toy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    with zipfile.ZipFile(wheel := folder / "toy-1.0-py3-none-any.whl", "w") as archive:
        for name, text in WHEEL.items():
            archive.writestr(name, text)
    pip = ["-m", "pip", "install", "--no-index", "--disable-pip-version-check", "--target", folder / "site", wheel]
    installed = finish(start(*pip))
    assert installed.returncode == 0, installed.stderr
    return lambda *arguments: run_sfcw(*arguments, PYTHONPATH=folder / "site")


def predicted(with_toy, *arguments):
    return json.loads(with_toy("predict", *arguments, "--kb", "starter", "--backend", "none", "--json").stdout)


def test_a_scorer_works_by_name_and_falls_back(with_toy):
    result = predicted(with_toy, "selfish giant", "--scorer", "fishy", "--fallback", "sfcw")
    assert (result["scorer"], result["kdml"]) == ("fishy", "{fish|鱼}")
    result = predicted(with_toy, "tree doctor", "--scorer", "fishy", "--fallback", "sfcw")
    assert (result["scorer"], result["sememes"][0]) == ("sfcw", "human|人")


def test_stages_work_by_name(with_toy):
    stages = ("--set", "sfcw.similarity=size", "--set", "sfcw.center=last")
    result = predicted(with_toy, "x", "--synonyms", "man, fish", "--scorer", "sfcw", "--explain", *stages)
    assert result["central"]["word"] == "fish"
    assert with_toy("similarity", "{fish}", "{human:{teach}}", "--kb", "starter", *stages).stdout.startswith("0.5000\n")


def test_a_broken_plug_in_is_listed_as_broken_and_breaks_nothing_else(with_toy):
    listed = json.loads(with_toy("plugins", "--json").stdout)
    toys = {plugin["name"]: plugin["error"] for plugin in listed if plugin["source"] == "toy 1.0"}
    assert toys == {
        "broken": "cannot load 'broken' from toy_broken:Scorer: RuntimeError: no licence server",
        "quitter": "cannot load 'quitter' from toy_quitter:Scorer: SystemExit: 3",
        "sfcw": "its name is taken by sfcw.scorers.sfcw:Sfcw",
        **dict.fromkeys(["fishy", "size", "last"]),
    }
    assert "broken: cannot load 'quitter'" in with_toy("plugins").stdout


def test_choosing_a_broken_plug_in_is_one_line(with_toy):
    outcome = with_toy("predict", "tree doctor", "--kb", "starter", "--scorer", "broken")
    assert (outcome.returncode, "Traceback" in outcome.stderr) == (1, False)
    assert outcome.stderr.endswith("RuntimeError: no licence server\n")


def test_presets_are_listed_beside_the_backends(sfcw):
    listed = {(plugin["group"], plugin["name"]) for plugin in json.loads(sfcw("plugins", "--json").out)}
    assert {("backends", "wordnet"), ("presets", "ollama"), ("scorers", "sfcw"), ("filters", "threshold")} <= listed
