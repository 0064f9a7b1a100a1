"""`--dictionary`: further senses, with definitions and no trees."""

import json

import pytest

TOOL, BEAST = "{tool|用具}", "{beast|走兽}"
SENSES = [("zib", "noun", "A small animal."), ("zib", "noun", "A tool for gripping."), ("clamp", "noun", "An animal.")]


@pytest.fixture
def kb(table):
    return table(("animal", "n", BEAST), ("tool", "n", TOOL), ("clamp", "n", TOOL))


@pytest.fixture(params=["csv", "wiktionary"])
def dictionary(request, write):
    if request.param == "csv":
        return write("more.csv", "Word;POS;Definition", *map(";".join, SENSES), encoding="utf-16")
    entries = [
        {"word": word, "pos": pos, "lang": "English", "lang_code": "en", "senses": [{"glosses": [gloss]}]}
        for word, pos, gloss in SENSES
    ]
    return write("more.jsonl", *map(json.dumps, entries))


def test_a_dictionarys_senses_are_listed_and_predicted_from_their_glosses(plain, kb, dictionary):
    result = plain(kb=kb, dictionary=[dictionary]).predict("zib")
    assert [(sense.kdml, sense.origin) for sense in result.senses] == [(BEAST, "predicted"), (TOOL, "predicted")]
    assert (result.definition, result.definition_source) == ("A small animal.", dictionary.name)


def test_an_annotated_sense_stays_first(plain, kb, dictionary):
    assert [sense.kdml for sense in plain(kb=kb, dictionary=[dictionary]).predict("clamp").senses] == [TOOL, BEAST]


def test_a_sentence_chooses_among_them(plain, kb, dictionary):
    assert plain(kb=kb, dictionary=[dictionary]).predict("zib", context="Use the zib for gripping.").kdml == TOOL


def test_a_changed_dictionary_is_indexed_again(plain, kb, write):
    for gloss, kdml in (("an animal", BEAST), ("a useful tool", TOOL)):
        assert (
            plain(kb=kb, dictionary=[write("more.csv", "word,definition", f"zib,{gloss}")]).predict("zib").kdml == kdml
        )


@pytest.mark.parametrize(
    ("name", "fault"), [("words.txt", "no row with a word and a definition"), ("no.csv", "no file")]
)
def test_a_file_that_defines_nothing_is_refused(sfcw, kb, write, tmp_path, name, fault):
    write("words.txt", "zib", "zab")
    outcome = sfcw("predict", "zib", "--kb", kb, "--dictionary", tmp_path / name)
    assert (outcome.status, fault in outcome.err, name in outcome.err) == (1, True, True)
