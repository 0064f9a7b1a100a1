"""Finding a sememe from a word, or from part of its name."""

import pytest

from sfcw import Lookup
from sfcw.corrections.user import UserLexicon
from sfcw.errors import InputError, RowError, UsageError

SETTINGS = {"scorer": "sfcw", "fallback": "none"}
WORDS = {
    "person": "{human|人}",
    "teacher": "{human|人:{teach|教:agent={~}}}",
    "car": "{LandVehicle|车}",
    "nurse": "{human|人:modifier={careful|细心}}",
    "汽车": "{LandVehicle|车}",
}


@pytest.fixture
def kb(table):
    return table(*((word, "n", kdml) for word, kdml in WORDS.items()))


@pytest.fixture
def lookup(kb):
    return Lookup(kb=kb, backend="none", **SETTINGS)


def names(lookup, text, top=7):
    return [offer.name for offer in lookup.offer(text, top)]


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("person", ["human|人", "PersonPro|人称"]),
        ("teachers", ["human|人", "teach|教"]),
        ("teach", ["teach|教"]),
        ("汽車", ["LandVehicle|车"]),
        ("land vehicle", ["LandVehicle|车"]),
        ("the pacif", ["the Pacific Ocean|太平洋"]),
        ("toool", ["tool|用具"]),
        ("persn", ["human|人"]),
        ("", ["human|人"]),
    ],
)
def test_a_sememe_is_found_by_its_name_or_by_a_words_meaning(lookup, text, first):
    assert names(lookup, text, len(first)) == first


def test_a_words_meaning_is_offered_with_the_names_that_it_begins_the_most_used_first(lookup):
    offers = {offer.name: offer.meaning for offer in lookup.offer("car", 20)}
    assert (offers["LandVehicle|车"], offers["cardinal|基数"]) == ("as in “car”", None)
    assert names(lookup, "care")[0] == "careful|细心"


@pytest.mark.parametrize("text", ["qzxv", "{", "|", "bn:00015267n", "wn:1n"])
def test_what_is_no_word_offers_nothing(lookup, text):
    assert names(lookup, text) == []


def test_bad_arguments_are_errors(lookup):
    with pytest.raises(RowError, match="the limit is"):
        lookup.offer("a" * 10_000)
    with pytest.raises(UsageError):
        lookup.offer("car", top=0)


def test_the_users_own_senses_count_at_once(kb, tmp_path):
    lookup = Lookup(kb=kb, lexicon=tmp_path / "mine.jsonl", backend="none", **SETTINGS)
    assert names(lookup, "qzxv") == []
    UserLexicon(tmp_path / "mine.jsonl").add("qzxv", "{fish|鱼}")
    assert names(lookup, "qzxv") == ["fish|鱼"]


def test_the_command_names_the_sememes_of_a_word(sfcw, kb):
    outcome = sfcw("sememe", "teacher", "--kb", kb)
    assert (outcome.status, "did you mean human|人 or teach|教?" in outcome.err) == (1, True)


def test_with_the_real_knowledge_bases(real_data):
    lookup = Lookup(**SETTINGS)
    firsts = {"car": "LandVehicle|车", "dogs": "livestock|牲畜", "bought": "buy|买"}
    firsts |= {"hum": "human|人", "pla": "place|地方", "汽车": "LandVehicle|车", "购买": "buy|买"}
    assert {text: names(lookup, text)[0] for text in firsts} == firsts
    assert names(lookup, "person").index("human|人") < names(lookup, "person").index("PersonPro|人称")
    assert "lend|借出" in names(lookup, "loan")


def test_a_word_that_nobody_annotated_is_predicted(real_data):
    assert "tool|用具" in names(Lookup(kb="starter"), "gadget", 3)


@pytest.mark.parametrize(("word", "first"), [("person", "human"), ("汽车", "LandVehicle"), ("toool", "tool")])
def test_a_refused_tree_is_offered_what_its_word_means(kb, tmp_path, word, first):
    with pytest.raises(InputError, match=f"did you mean {first}"):
        UserLexicon(tmp_path / "mine.jsonl", kb=kb, **SETTINGS).add("x", f"{{{word}}}")
