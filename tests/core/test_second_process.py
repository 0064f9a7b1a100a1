import subprocess
import sys

import pytest

from sfcw import Predictor


@pytest.mark.parametrize(("lang", "word"), [("en", "dog doctor"), ("zh", "狗医生")])
def test_the_second_process_builds_only_indexes_that_the_first_will_open(real_data, home, minilm, lang, word):
    (home / "settings.toml").unlink()
    assert Predictor(starter_fallback=False).predict(word).status == "predicted"
    built = set((home / "indexes").glob("*.index"))
    subprocess.run([sys.executable, "-m", "sfcw.bulk.indexing", lang, "senses", "scorer"], check=True)
    assert set((home / "indexes").glob("*.index")) == built
