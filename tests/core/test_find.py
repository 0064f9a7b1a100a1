import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.wordnet import IDS

from sfcw import Lookup
from sfcw.corrections.user import UserLexicon
from sfcw.errors import KdmlError, RowError, UsageError
from sfcw.sememes import Node, Tree
from sfcw.sememes.pattern import contains

TEACHER = "{human|人:domain={education|教育},{teach|教:agent={~}}}"
PUPIL = "{human|人:{teach|教:target={~}}}"
SCHOOL = "{InstitutePlace|场所:owner={human|人:{teach|教:agent={~}}}}"
SETTINGS = {"scorer": "sfcw", "fallback": "none", "backend": "none"}


@pytest.fixture
def kb(write):
    rows = [
        ("preceptor", "one who gives lessons", TEACHER),
        ("teacher", "one who gives lessons in a school", TEACHER),
        ("pupil", "a child who takes lessons", PUPIL),
        ("academy", "a private school", SCHOOL),
        ("carp", "a fish of ponds", "{fish|鱼}"),
        ("老师", "在学校里给学生上课的人", TEACHER),
        ("鲤鱼", "池塘里的鱼", "{fish|鱼}"),
    ]
    return write("kb.tsv", "word\tdefinition\tkdml", *map("\t".join, rows))


@pytest.fixture
def lookup(kb):
    return Lookup(kb=kb, **SETTINGS)


def words(found):
    return [meaning.word for meaning in found]


def test_a_description_finds_a_sense_with_its_gloss_tree_and_id(lookup):
    (found,) = lookup.find("it swims in a pond")
    assert (found.word, found.definition, found.kdml) == ("carp", "a fish of ponds", "{fish|鱼}")
    assert lookup.predictor.predict("carp", sense=found.sense).kdml == found.kdml
    assert words(lookup.find("给学生上课", top=1)) == ["老师"]
    assert lookup.find("qzxv") == lookup.find("???") == []


def test_a_pattern_matches_anywhere_in_a_tree_and_common_words_come_first(lookup):
    assert words(lookup.find(tree="{human:{teach:agent={~}}}")) == ["teacher", "academy", "preceptor"]
    assert words(lookup.find(tree="{人:{教:Target={~}}}")) == ["pupil"]
    assert words(lookup.find(tree="{human:{education}}", lang="zh")) == ["老师"]
    assert words(lookup.find("a child", tree="{human:{teach}}", top=1)) == ["pupil"]
    assert lookup.find(tree="{teach:{human}}") == []


def test_what_cannot_be_sought_is_an_error(lookup):
    with pytest.raises(RowError, match="did you mean human"):
        lookup.find(tree="{humen}")
    with pytest.raises(RowError, match="did you mean agent"):
        lookup.find(tree="{human:{teach:agnet={~}}}")
    with pytest.raises(KdmlError):
        lookup.find(tree="{human")
    with pytest.raises(RowError, match="the limit is 4,000"):
        lookup.find("fish " * 1000)
    with pytest.raises(UsageError, match="give a description"):
        lookup.find(" ")
    with pytest.raises(UsageError, match="English or Chinese"):
        lookup.find("a fish", lang="fr")


def test_the_users_own_sense_is_found_at_once(kb, tmp_path):
    lookup = Lookup(kb=kb, lexicon=tmp_path / "mine.jsonl", **SETTINGS)
    assert lookup.find("ornamental") == []
    UserLexicon(tmp_path / "mine.jsonl").add("koi", "{fish|鱼}", definition="an ornamental carp")
    assert [(found.word, found.origin) for found in lookup.find("ornamental")] == [("koi", "checked")]


def test_guesses_join_the_candidates(lookup):
    found = lookup.find("gives lessons in a school", guesses=["head teacher", "Teacher"])
    assert words(found)[:3] == ["head teacher", "teacher", "preceptor"]
    assert (found[0].sense, found[0].source, found[0].sememes[0]) == (None, "predicted", "human|人")
    assert words(lookup.find("gives lessons", 1, guesses="pupil")) == ["pupil"]


def test_a_prepared_home_has_the_index(sfcw, kb, home):
    assert (
        sfcw("data", "prepare", "--kb", kb, "--scorer", "sfcw", "--fallback", "none", "--backend", "none").status == 0
    )
    assert len([*(home / "indexes").glob("lexicon-glossary-*.index")]) == 2


def test_a_wordnets_glosses_find_the_sense_that_was_described(dogs):
    lookup = Lookup(scorer="sfcw", fallback="none", **dogs)
    for text, synset in {"it barks": "dog.n", "grips timber": "clamp.n"}.items():
        assert [found.synset for found in lookup.find(text) if found.word == "dog"] == [IDS[synset]]


def test_the_command(sfcw, kb):
    def find(*arguments):
        return sfcw(
            "find", *arguments, "--kb", kb, *(text for name in SETTINGS for text in (f"--{name}", SETTINGS[name]))
        )

    assert find("fish", "of", "ponds").out == " 1. carp “a fish of ponds”\n    {fish|鱼}\n"
    (found,) = json.loads(find("--tree", "{teach}", "--top", 1, "--lang", "zh", "--json").out)
    assert (found["word"], found["kdml"], found["sense"][:6]) == ("老师", TEACHER, "zh:老师:")
    assert "--backend" in find("池塘里的").err
    assert (find("qzxv").out, find().status, find("fish", "--top", 0).status) == ("no word was found\n", 2, 2)


_LABELS, _ROLES = st.sampled_from("abc"), st.sampled_from([None, "agent", "patient"])
_NODES = st.recursive(
    st.builds(Node, _LABELS, _ROLES),
    lambda below: st.builds(Node, _LABELS, _ROLES, st.lists(below, max_size=3).map(tuple)),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=60)
@given(_NODES, st.integers(1, 3))
def test_a_tree_contains_the_top_of_each_of_its_branches_and_nothing_foreign(root, depth):
    for _, node in root.walk():
        assert contains(Tree((root,)), Tree((node.cut(depth),)), lambda label: [label])
        assert not contains(Tree((root,)), Tree((node._replace(children=(Node("d"),)),)), lambda label: [label])


def test_on_the_real_data(real_data, packaged_notes, minilm):
    lookup = Lookup(vectors=minilm, scorer="sfcw", fallback="none")

    def alike(first, second):
        return lookup.similarity(first, second).similarity

    assert alike("car", "automobile") > 0.9 > alike("tiger", "lion") > alike("tiger", "mouse") > alike("hot", "cold")
    assert alike("coffee", "beer") > 0.3 > alike("coffee", "justice")
    assert alike("doctor", "医生") > 0.9 > alike("中午", "下午")
    assert alike("tiger", "lion") == alike("lion", "tiger")
    assert lookup.neighbours("doctor", lang="zh")[0].second.word == "医生"
    nearest = lookup.neighbours("中国", 30)
    assert "支那" not in [found.second.word for found in nearest]
    assert nearest[0] == lookup.similarity("中国", nearest[0].second.word)
    assert "library" in words(lookup.find("place where you borrow books", 3))
    assert "selfie" in words(lookup.find("a photo you take of yourself with a phone"))
    assert words(lookup.find("car", 3)) == words(found.second for found in lookup.neighbours("car", 3))
    assert "lenovo" not in words(lookup.find("a chinese person"))
    listed = [*lookup.find("a black person"), *(found.second for found in lookup.neighbours("black person"))]
    assert {"blackamoor", "Negress"}.isdisjoint(words(listed))
    assert "图书馆" in words(lookup.find("借书的地方"))
    assert "老师" in words(lookup.find("a person who teaches", lang="zh"))
    assert "老师" in words(lookup.find(tree="{human:{teach:agent={~}}}", lang="zh"))
