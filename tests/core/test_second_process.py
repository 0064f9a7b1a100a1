import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from support.processes import finish, start

from sfcw import Predictor


@pytest.mark.parametrize(("lang", "word"), [("en", "dog doctor"), ("zh", "狗医生")])
def test_the_second_process_builds_only_indexes_that_the_first_will_open(real_data, home, minilm, lang, word):
    (home / "settings.toml").unlink()
    assert Predictor(starter_fallback=False).predict(word).status == "predicted"
    built = set((home / "indexes").glob("*.index"))
    command = [sys.executable, "-m", "sfcw.bulk.indexing", lang, "senses", "scorer"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as second:
        assert second.wait() == 0
    assert set((home / "indexes").glob("*.index")) == built


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot handle its termination there")
@pytest.mark.parametrize(("ending", "status", "files_left"), [("terminate", 143, 0), ("kill", -9, 1)])
def test_the_second_process_ends_with_the_first(real_data, tmp_path, ending, status, files_left):
    (folder := tmp_path / "out").mkdir()
    first = start("-m", "sfcw", "data", "export", "-o", folder / "senses.csv", SFCW_HOME=tmp_path / "empty")
    while not list(tmp_path.glob("empty/indexes/wordnet-*.lock")):  # The second process begins with WordNet.
        assert first.poll() is None
        time.sleep(0.02)
    [second] = psutil.Process(first.pid).children()
    getattr(first, ending)()
    assert (finish(first).returncode, len(list(folder.iterdir()))) == (status, files_left)
    with suppress(psutil.NoSuchProcess):
        while second.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.02)
    assert not list(tmp_path.glob("empty/indexes/notes-*")), "it went on to its last index"
