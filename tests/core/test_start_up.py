"""What a run leaves unread, so that it starts quickly, is still there when it is wanted."""

from sfcw import Predictor, UserLexicon
from sfcw.settings import registry


def test_the_defaults_are_the_entry_points_that_are_installed():
    assert {default: registry.require(*default).value for default in registry.DEFAULTS} == registry.DEFAULTS


def test_a_small_lexicon_of_ones_own_adds_little_to_the_indexes(real_data, home, tmp_path):
    def stored():
        return sum(file.stat().st_size for file in (home / "indexes").glob("*.index"))

    assert Predictor(starter_fallback=False).predict("dog doctor").status == "predicted"
    before, mine = stored(), UserLexicon(tmp_path / "mine.jsonl")
    mine.add("zork", "{tool|用具}")
    assert Predictor(lexicon=mine.file).predict("dog doctor").status == "predicted"
    assert stored() - before < 5_000_000
