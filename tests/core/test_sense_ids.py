"""A sense's id, and a result given back as a row."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.wordnet import IDS

from sfcw.errors import RowError
from sfcw.tables import read_table, writer_for

TOOL, BEAST, DOCTOR = "{tool|用具}", "{beast|走兽}", "{human|人:{doctor|医治:agent={~}}}"
WORDS = ["dog", "dogs", "Dog", "game", "can", "he", "bank", "Banks", "mouse", "clamp", "widget", "a:b", "兼类", "医生"]
HINTS = {
    "pos": ["n", "v", "a"],
    "definition": ["a tame animal", "a metal device that grips timber", "a thing for work", "给人看病的人", "a car"],
    "context": ["The dog barked at the mouse.", "We met Dog at the bank.", "他请兼类给病人看病。"],
    "synonyms": ["clamp, tool", "hound", "医生"],
    "hypernyms": ["animal", "tool"],
    "translations": ["n. 医生", "dog"],
}
ROWS = st.fixed_dictionaries(
    {"word": st.sampled_from(WORDS)}, optional={name: st.sampled_from(values) for name, values in HINTS.items()}
)


@pytest.fixture
def predictor(plain, write, wordnet):
    trees = {"clamp.n": TOOL, "tool.n": TOOL, "animal.n": BEAST, "game.a": "{brave|勇}", "helium.n": "{gas|气}"}
    synsets = write("synsets.txt", *(f"{IDS[name]}\t\t{kdml}" for name, kdml in trees.items()))
    chinese = write("zh.tsv", "word\tkdml", f"医生\t{DOCTOR}", "车\t{LandVehicle|车}")
    dictionary = write("more.csv", "word,definition", "widget,a small tool", "a:b,a kind of animal", "dog,a bad tool")
    kb = [synsets, write("senses.txt", "兼类 2 2 人 医治 1 车"), chinese]
    return plain(kb=kb, thesaurus=wordnet, dictionary=[dictionary])


@pytest.mark.parametrize("ending", ["jsonl", "csv", "tsv", "xlsx", "parquet", "hownet"])
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=st.lists(ROWS, min_size=8, max_size=20))
def test_a_result_given_back_gets_the_same_sense_and_tree(predictor, tmp_path, ending, rows):
    results, file = predictor.predict_many(rows), tmp_path / f"results.{ending}"
    with file.open("wb") as stream:
        writer_for(file)(results, stream)
    again = predictor.predict_many(row.values for row in read_table(file))
    assert [(each.sense, each.kdml) for each in again] == [(each.sense, each.kdml) for each in results]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(row=ROWS)
def test_each_listed_id_gets_its_own_sense_with_or_without_the_word(predictor, row):
    (result,) = predictor.predict_many([row])
    (again,) = predictor.predict_many([json.loads(result.to_json())])
    assert (again.sense, again.kdml) == (result.sense, result.kdml)
    for sense in filter(lambda sense: sense.sense, result.senses):
        asked = predictor.predict_many([{"sense": sense.sense}, {"word": row["word"], "sense": sense.sense}])
        assert [each.sense for each in asked] == [sense.sense] * 2
        assert sense.origin == "predicted" or [each.kdml for each in asked] == [sense.kdml] * 2


def test_an_id_outweighs_a_sentence(predictor):
    clamp = predictor.predict("dog", "a metal device that grips timber").sense
    result = predictor.predict("dog", sense=clamp, context="The tame dog barks.")
    assert (result.synset, result.confidence) == (IDS["clamp.n"], 1)


def test_an_id_that_the_word_lacks_is_an_error(predictor):
    with pytest.raises(RowError, match="has no sense en:dog:ffffffff"):
        predictor.predict("dog", sense="en:dog:ffffffff")


def test_an_id_of_another_word_is_an_error(predictor):
    with pytest.raises(RowError, match="'mouse' has no sense"):
        predictor.predict("mouse", sense=predictor.predict("dog").sense)


def test_a_synsets_id_names_a_sense_and_one_tied_to_a_new_word_can_be_given_back(predictor):
    tied = predictor.predict("doggo", sense=IDS["dog.n"])
    assert (tied.synset, predictor.predict(tied.sense).synset) == (IDS["dog.n"], IDS["dog.n"])


def test_a_users_own_column_called_sense_is_kept(predictor):
    assert predictor.predict("dog", sense="2").extra == {"sense": "2"}
