"""What a machine has predicted once is remembered, and never outlives what it was predicted from."""

import msgspec
import pytest
from support.wordnet import IDS

from sfcw import Predictor, UserLexicon
from sfcw.resources.indexes import remove_indexes
from sfcw.scorers.fusion.scorer import Fusion

ANIMAL, TOOL = "{AnimalHuman|动物}", "{tool|用具}"
ROWS = ["dog", {"word": "dog", "pos": "v", "id": "7", "shelf": "B"}, "Dog", "animal", "zzz", {"word": ""}]


@pytest.fixture
def settings(write, wordnet):
    trees = {"animal.n": ANIMAL, "tool.n": TOOL, "chase.v": "{chase|追赶}"}
    kb = write("kb.tsv", "synset\tkdml", *(f"{IDS[name]}\t{kdml}" for name, kdml in trees.items()))
    return {"kb": kb, "thesaurus": wordnet}


@pytest.fixture
def scored(monkeypatch):
    """The words that have reached the scorer."""
    words, score = [], Fusion.score

    def noting(self, cases, **options):
        words.extend(case.query.word for case in cases)
        return score(self, cases, **options)

    monkeypatch.setattr(Fusion, "score", noting)
    return words


def memories(home):
    return list((home / "indexes").glob("*.answers"))


def test_a_later_run_gives_the_same_bytes_and_scores_nothing(settings, scored):
    first = Predictor(**settings).predict_many(ROWS)
    assert scored
    scored.clear()
    assert msgspec.json.encode(Predictor(**settings).predict_many(ROWS)) == msgspec.json.encode(first)
    assert Predictor(**settings).predict("dog", context="The dog barks.").kdml == first[0].kdml
    assert not scored


def test_a_remembered_answer_carries_the_cells_of_its_own_row(settings):
    Predictor(**settings).predict_many([{"word": "dog", "id": "1", "shelf": "A"}])
    plain, other = Predictor(**settings).predict_many(["dog", {"word": "dog", "id": "2", "colour": "red"}])
    assert (plain.id, plain.extra, other.id, other.extra) == (None, {}, "2", {"colour": "red"})


def test_a_changed_knowledge_base_is_seen_and_leaves_one_memory(settings, home):
    assert Predictor(**settings).predict("dog").kdml == ANIMAL
    settings["kb"].write_text(settings["kb"].read_text("utf-8").replace(ANIMAL, "{beast|走兽}"), "utf-8")
    assert Predictor(**settings).predict("dog").kdml == "{beast|走兽}"
    assert len(memories(home)) == 1


def test_a_correction_is_seen_at_once_and_so_is_its_undoing(settings, tmp_path):
    predictor = Predictor(**settings, lexicon=tmp_path / "mine.jsonl")
    lexicon, before = UserLexicon(tmp_path / "mine.jsonl", options=predictor.options), predictor.predict("dog")
    lexicon.add("dog", "{livestock|牲畜}", replaces=before.sense)
    assert predictor.predict("dog").kdml == "{livestock|牲畜}"
    lexicon.undo()
    assert predictor.predict("dog") == before


@pytest.mark.parametrize("shape", [{"depth": 1}, {"min_confidence": 1}, {"top": 1}])
def test_a_run_in_another_shape_shares_the_memory_and_gets_its_own_answers(settings, scored, home, shape):
    fresh = Predictor(**settings, **shape).predict_many(ROWS)
    remove_indexes()
    Predictor(**settings).predict_many(ROWS)
    scored.clear()
    assert Predictor(**settings, **shape).predict_many(ROWS) == fresh
    assert ("dog" in scored, len(memories(home))) == ("top" in shape, 1)


def test_other_settings_have_answers_of_their_own(settings):
    assert Predictor(**settings).predict("dog").status == "predicted"
    assert Predictor(**settings, min_confidence=1).predict("dog").status == "abstained"
    assert Predictor(**settings).predict("dog", explain=True).explanation


def test_a_damaged_memory_is_as_good_as_none(settings, home):
    first = Predictor(**settings).predict("dog")
    (file,) = memories(home)
    for part in file.parent.glob(f"{file.name}*"):
        part.unlink()
    file.write_bytes(b"not a database" * 500)
    assert Predictor(**settings).predict("dog") == first


def test_nothing_is_kept_of_a_run_that_lacked_a_download(table, home):
    assert Predictor(kb=table(("dog", "n", ANIMAL))).predict("hot dog").warnings
    assert not memories(home)


def test_nor_of_one_that_shares_knowledge_which_lacked_one(table, home):
    first = Predictor(kb=table(("dog", "n", ANIMAL)))
    assert first.predict("hot dog").warnings
    first.with_options(backend="none").predict("cold dog")
    assert not memories(home)


def test_a_file_that_is_edited_under_an_open_predictor_misleads_no_later_one(settings, write):
    settings["dictionary"] = write("terms.tsv", "word\tdefinition", "blorvik\ta tame animal")
    (running := Predictor(**settings)).prepare("en", contexts=False)
    write("terms.tsv", "word\tdefinition", "blorvik\ta tool")
    running.predict("blorvik")
    assert Predictor(**settings).predict("blorvik").definition == "a tool"


def test_no_definition_or_sentence_is_kept(settings, home):
    Predictor(**settings).predict_many(
        [
            "dog",
            {"word": "dog", "context": "A confidential dog."},
            {"word": "pup", "definition": "a confidential animal"},
        ]
    )
    kept = b"".join(file.read_bytes() for file in (home / "indexes").glob("*.answers*"))
    assert b"dog" in kept
    assert b"confidential" not in kept
