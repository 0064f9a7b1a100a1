import json

import pytest

from sfcw import UserLexicon
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.doubts import tree_doubts

FRUITS = {"apple": "red", "pear": "green", "plum": "purple", "peach": "soft", "cherry": "small", "mango": "yellow"}
BIRDS = {"crow": "black", "gull": "white", "finch": "small", "owl": "nocturnal", "swan": "large", "wren": "brown"}
FRUIT, BIRD = "{fruit|水果}", "{bird|禽}"


@pytest.fixture
def mine(tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl")


@pytest.fixture
def kb(write):
    rows = [f"{word}\tn\ta sweet {how} fruit that grows on a tree\t{FRUIT}" for word, how in FRUITS.items()]
    rows += [f"{word}\tn\ta {how} bird with wings and feathers\t{BIRD}" for word, how in BIRDS.items()]
    wrong = f"quince\tn\ta sweet hard fruit that grows on a tree\t{BIRD}"
    return write("kb.tsv", "word\tpos\tdefinition\tkdml", *rows, wrong)


def findings(sfcw, *options):
    outcome = sfcw("lexicon", "check", "--json", *options)
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.mark.parametrize(
    ("kdml", "pos", "kinds"),
    [
        ("{human}", "v", ["root"]),
        ("{fruit}", "r", ["root"]),
        ("{human}", "n", []),
        ("{human}", None, []),
        ("{buy}", "n", []),
        ("{human:patient={fruit}}", "n", ["role"]),
        ("{eat:patient={fruit}}", "v", []),
        ("{human:{teach:agent={~}}}", "n", []),
        ("{MyOwn:patient={fruit}}", "v", []),
    ],
)
def test_roots_and_roles_are_held_against_hownets_habits(kdml, pos, kinds):
    assert [doubt.kind for doubt in tree_doubts(check_tree(kdml).kdml, pos)] == kinds


def test_add_mentions_a_doubt_and_still_adds(sfcw, mine):
    def add(*arguments):
        return sfcw("lexicon", "add", *arguments, "--lexicon", mine.file, "--kb", "starter").err

    assert "doubtful" not in add("blorp", "{fruit}", "-d", "A sweet thing.", "--pos", "n")
    assert "doubtful" not in add("blarp", "{fruit}", "-d", "a sweet thing")
    assert "a sense of 'blorp' has the same definition" in add("zib", "{bird}", "-d", "a sweet  thing")
    assert "human|人 is hardly ever the root of a verb" in add("glom", "{human}", "--pos", "v")
    assert "human|人 hardly ever takes the role patient" in add("frob", "{human:patient={fruit}}")
    assert len(mine.senses()) == 5


def test_a_knowledge_base_is_checked_against_itself(sfcw, kb):
    (found,) = findings(sfcw, "--kb", kb)
    assert (found["word"], found["kdml"], found["suggestion"], found["kinds"]) == (
        "quince",
        BIRD,
        FRUIT,
        ["neighbours"],
    )
    assert found["reason"].endswith("suggest fruit|水果, and give little support to bird|禽")
    assert json.loads(sfcw("predict", found["sense"], "--json", "--kb", kb).out)["kdml"] == BIRD
    assert sfcw("lexicon", "check", "--kb", kb).out.endswith("1 doubtful, of 13 checked\n")


def test_ones_own_lexicon_is_checked_worst_first_and_left_unchanged(sfcw, mine):
    mine.add(
        "medico", "{human:HostOf={Occupation},domain={medical},{doctor:agent={~}}}", "a doctor who treats the sick"
    )
    mine.add("physic", "{fish}", "a doctor who treats the sick")
    mine.add("scribble", "{fruit}", "to write words quickly", pos="v")
    before = mine.file.read_bytes()
    found = findings(sfcw, "--kb", "starter", "--lexicon", mine.file)
    kinds = {each["word"]: each["kinds"] for each in found}
    assert (kinds.keys(), kinds["scribble"][0], kinds["physic"][0]) == ({"scribble", "physic"}, "root", "definition")
    assert [each["doubt"] for each in found] == sorted((each["doubt"] for each in found), reverse=True)
    assert next(each for each in found if each["word"] == "physic")["suggestion"] == mine.senses("medico")[0].kdml
    assert mine.file.read_bytes() == before


def test_a_missing_lexicon_is_an_error(sfcw, mine):
    assert "no lexicon" in sfcw("lexicon", "check", "--lexicon", mine.file).err


def test_a_sound_sense_of_another_part_of_speech_excuses_nothing(sfcw, mine):
    mine.add("horse doctor", FRUIT, pos="n")
    mine.add("horse doctor", "{doctor}", pos="v")
    assert FRUIT in [found["kdml"] for found in findings(sfcw, "--lexicon", mine.file, "--kb", "starter")]


def test_a_twins_tree_is_suggested_only_if_it_is_not_doubted(sfcw, mine, kb):
    mine.add("zib", FRUIT, definition="a grey bird with wings and feathers", pos="n")
    mine.add("zob", "{human:patient={tool}}", definition="a grey bird with wings and feathers", pos="n")
    suggested = {found["word"]: found["suggestion"] for found in findings(sfcw, "--lexicon", mine.file, "--kb", kb)}
    assert suggested["zib"] == BIRD
    assert suggested["zob"] != FRUIT


def test_twins_are_found_behind_a_better_entry_of_another_part_of_speech(sfcw, mine, kb):
    mine.add("zib", BIRD, definition="a grey bird with wings and feathers", pos="n")
    mine.add("zob", "{fly}", definition="a grey bird with wings and feathers", pos="v")
    mine.add("zub", "{swim}", definition="a grey bird with wings and feathers", pos="v")
    assert sum("definition" in found["kinds"] for found in findings(sfcw, "--lexicon", mine.file, "--kb", kb)) == 1
