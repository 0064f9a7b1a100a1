"""What release 0.2.0 stored opens whole, and can be worked on."""

import shutil
from pathlib import Path

import pytest
from support.decisions import FISH, TOOL, Tab

from sfcw import Predictor, UserLexicon

RELEASED = Path(__file__).parents[2] / "data" / "8d3f7ec"


@pytest.fixture
def released(tmp_path):
    """A lexicon, its lists and an imported table, as that commit wrote them."""
    return UserLexicon(shutil.copytree(RELEASED, tmp_path / "released") / "mine.jsonl")


def test_a_released_lexicon_opens_with_the_same_ids_and_has_its_table_already(released):
    ids = (
        "44374ba892 900afde7e4 3d10c3e664 6acc230553 26efeca85e 60f8541524 684ca09099 03b56f7e76 c1bb4d5d82 5a9131d2d3"
    )
    assert [sense.id for sense in released.senses()] == ids.split()
    assert list(released.import_table(released.file.with_name("corrected.csv")).left) == ["already there"]
    released.remove("44374ba892")
    assert [sense.id for sense in released.senses()] == ids.split()[1:]
    assert released.file.read_bytes().startswith((RELEASED / "mine.jsonl").read_bytes())


def test_a_released_list_opens_whole_and_can_be_worked_on(serve, released):
    tab = Tab(serve({"lexicon": released.file}))
    outcomes = {int(number): decision["outcome"] for number, decision in tab.decisions.items()}
    assert outcomes == {1: "edited", 3: "edited", 4: "accepted", 5: "accepted", 6: "skipped"}
    assert tab.client.get(tab.path).json()["place"] == 2
    tab.rule("accept", TOOL).raise_for_status()
    tab.rule("undo", row=3).raise_for_status()
    tab.rule("accept", FISH, row=2, scope="word").raise_for_status()
    assert [(s.kdml, s.replaces) for s in released.senses("sofa")] == [(TOOL, "wn:04256520n")]
    assert (released.senses("qzxv"), released.senses("whale")[0].replaces) == ([], "wn:10129133n")


@pytest.mark.parametrize(
    ("word", "replaced"),
    [
        ("包袱", [{"tool|用具", "wrap|包扎"}]),
        ("打", [{"recreation|娱乐", "sport|体育"}]),
        ("水分", [{"Dampness|湿度", "physical|物质"}]),
        ("苹果", []),
    ],
)
def test_a_tree_of_the_old_splitter_replaces_only_the_sense_that_it_plainly_meant(real_data, released, word, replaced):
    before, after = (Predictor(scorer="sfcw", lexicon=file).predict(word).senses for file in (None, released.file))
    ids = {sense.sense for sense in after}
    assert [set(sense.sememes) for sense in before if sense.sense not in ids] == replaced
    assert [sense.kdml for sense in after if sense.origin == "checked"] == [released.senses(word)[0].kdml]
