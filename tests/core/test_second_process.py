import subprocess
import sys

from sfcw import Predictor


def test_the_second_process_builds_the_very_indexes_that_the_first_will_open(real_data, home):
    subprocess.run([sys.executable, "-m", "sfcw.pipeline.second_process"], check=True)
    built = set((home / "indexes").glob("*.index"))
    predictor = Predictor(starter_fallback=False)
    assert "狗" in predictor.knowledge.lexicon("zh")
    assert "狗" in predictor.thesauri.translations("dog", "en")
    assert set((home / "indexes").glob("*.index")) == built
