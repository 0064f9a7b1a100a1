import io
import os
import re
import sys
import time

import pytest
from support.processes import finish, start

from sfcw.errors import InputError
from sfcw.resources import Resource, open_index


def test_an_index_is_built_once(sfcw):
    first, second = (sfcw("predict", "dog", "--kb", "starter") for _ in range(2))
    assert ("Indexing starter" in first.err, second.err, first.out) == (True, "", second.out)


def test_several_indexes_are_announced_once_and_share_a_bar(caplog, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    def build_until_shown(title):
        while f"left: {title}" not in screen.getvalue():
            time.sleep(0.01)

    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    caplog.set_level("INFO")
    for title in ("nouns", "verbs"):
        open_index(Resource(title, title), "identity", 1, lambda writer, title=title: build_until_shown(title))
    assert caplog.text.count("this happens once") == 1
    assert re.search(r"Preparing \|.{20}\| about \d\d:\d\d left: verbs", screen.getvalue())
    assert "\n" not in screen.getvalue()


def test_preparing_ahead_leaves_a_prediction_nothing_to_build(sfcw, home):
    options = ("--kb", "starter", "--backend", "none")
    assert sfcw("data", "prepare", *options).status == 0
    prepared = set(home.glob("indexes/*.index"))
    assert sfcw("predict", "dog doctor", "-d", "a doctor who treats animals", *options).status == 0
    assert set(home.glob("indexes/*.index")) == prepared


def test_an_index_is_rebuilt_on_a_change_that_keeps_the_size_and_date(plain, table, home):
    kb = table(("fido", "n", "{fish|鱼}"))
    assert plain(kb=kb).predict("fido").kdml == "{fish|鱼}"
    before = kb.stat()
    os.utime(table(("fido", "n", "{bird|禽}")), ns=(before.st_atime_ns, before.st_mtime_ns))
    assert plain(kb=kb).predict("fido").kdml == "{bird|禽}"
    assert len(list(home.glob("indexes/*.index"))) == 1


def test_vectors_are_read_again_on_a_change_that_keeps_the_size_and_date(plain, table, write):
    kb = table(("cod", "n", "{fish|鱼}"), ("wren", "n", "{bird|禽}"))
    for numbers, sememe in [("1 0", "fish|鱼"), ("0 1", "bird|禽")]:
        os.utime(vectors := write("vectors.txt", "cod 1 0", "wren 0 1", f"fido {numbers}"), (0, 0))
        assert plain(kb=kb, scorer="spwe", vectors=str(vectors)).predict("fido").sememes[0] == sememe


def test_an_open_index_outlives_its_replacement(plain, table):
    running = plain(kb=table(("fido", "n", "{fish|鱼}"), ("rex", "n", "{fish|鱼}")))
    running.predict("fido")
    plain(kb=table(("tweety", "n", "{bird|禽}"))).predict("tweety")
    assert running.predict("rex").kdml == "{fish|鱼}"


def test_an_index_cut_or_changed_anywhere_is_rebuilt(home):
    def opened():
        return open_index(Resource("words", "words"), "identity", 1, lambda writer: writer.records("words", ["a", "b"]))

    opened()
    (file,) = home.glob("indexes/*.index")
    whole = file.read_bytes()
    for length in range(len(whole)):
        for damaged in (whole[:length], whole[:length] + bytes([whole[length] ^ 1]) + whole[length + 1 :]):
            file.write_bytes(damaged)
            assert list(opened().records("words", str)) == ["a", "b"]


def test_removing_indexes_leaves_nothing_derived(sfcw, home):
    sfcw("predict", "dog", "--kb", "starter")
    for name in ("model.vectors", "model.vectors-journal", "crashed.part"):
        (home / "indexes" / name).touch()
    assert sfcw("data", "remove", "indexes").status == 0
    assert {file.suffix for file in (home / "indexes").iterdir()} <= {".lock"}


def test_a_failed_build_leaves_no_index(plain, table, home):
    with pytest.raises(InputError):
        plain(kb=table(("fido", "n", "{fish"))).predict("fido")
    assert {file.suffix for file in (home / "indexes").iterdir()} <= {".lock"}


def test_processes_that_start_together_build_it_once():
    processes = [start("-m", "sfcw", "predict", "dog", "--kb", "starter", "--json") for _ in range(3)]
    outcomes = list(map(finish, processes))
    assert [outcome.returncode for outcome in outcomes] == [0] * 3
    assert len({outcome.stdout for outcome in outcomes}) == 1
    assert sum(outcome.stderr.count("Indexing") for outcome in outcomes) == 1


def test_a_look_up_in_an_index_imports_nothing_slow(sfcw):
    sfcw("predict", "dog", "--kb", "starter")
    report = finish(start("-X", "importtime", "-m", "sfcw", "predict", "dog", "--kb", "starter")).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "sfcw.predictor" in imported
    assert imported.isdisjoint({"numpy", "nltk", "openai", "pooch", "pyarrow", "requests", "scipy", "torch"})
