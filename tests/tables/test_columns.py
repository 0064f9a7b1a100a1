"""Which row of a table is its header, and what each column holds."""

import json

import pytest
from support.tables import only, read

from sfcw import Predictor
from sfcw.tables import ColumnError


def test_a_column_of_glosses_is_known_by_its_language_and_its_cells():
    assert only(read("单词,中文释义\nbat,n. 球棒\n"), "translations") == [("n. 球棒",)]
    text = "word,Meaning (English),中文,English\nbat,a club,球棒,UK\n"
    assert read(text) == [{"word": "bat", "definition": "a club", "translations": "球棒", "English": "UK"}]
    assert only(read(text, translations=""), "translations", "中文") == [(None, "球棒")]


def test_a_header_in_two_scripts_is_no_word_with_its_gloss():
    assert read("word\t释义\notter\t水獭\n") == [{"word": "otter", "definition": "水獭"}]
    assert read("词语\tcontext\n水獭\tan otter\n") == [{"word": "水獭", "context": "an otter"}]
    with pytest.raises(ColumnError, match="'English', '中文'"):
        read("English\t中文\notter\t水獭\n")


def test_a_header_wins_over_the_look_of_the_rows():
    assert only(read("单词 音标 释义\n" + "otter [ˈɒtə] n.水獭\n" * 2), "word") == [("otter",)] * 2
    rows = read("word,sound,gloss\n" + "otter,[ˈɒtə],n.水獭\n" * 3)
    assert rows == [{"word": "otter", "sound": "[ˈɒtə]", "definition": "n.水獭"}] * 3


@pytest.mark.parametrize("gap", ",;\t")
@pytest.mark.parametrize(
    ("text", "headings"),
    [
        (",Name,Sense\n0,word,a unit\n1,cat,a pet\n2,dog,a pet\n", ["column 1", "Name", "Sense"]),
        (",Name\n0,word\n1,cat\n2,dog\n", ["column 1", "Name"]),
        ("Name,Sense\nword,a unit,check\ncat,a pet\ndog,a pet\n", ["Name", "Sense"]),
        ("Pets,,\nName,Sense,\nword,a unit,\ncat,a pet,check\ndog,a pet,\n", ["Name", "Sense", "column 3"]),
        ("Pets,2024\n\nName,Sense,Page\nword,a unit,1\ncat,a pet,2\ndog,a pet,3\n", ["Name", "Sense", "Page"]),
    ],
)
def test_the_question_is_about_the_real_header_and_no_row_is_lost(text, headings, gap):
    text = text.replace(",", gap)
    with pytest.raises(ColumnError) as raised:
        read(text)
    assert raised.value.headings == headings
    for choice in ("Name", f"#{headings.index('Name') + 1}"):
        assert [row["word"] for row in read(text, word=choice)] == ["word", "cat", "dog"]


def test_a_row_of_words_that_could_be_headings_is_no_header():
    text = "Item,Kind\nkettle,tool\nword,language\nnurse,job\n"
    with pytest.raises(ColumnError, match="'Item', 'Kind'"):
        read(text)
    assert only(read(text, word="#1"), "word") == [("kettle",), ("word",), ("nurse",)]
    assert only(read("Author,Ann\nYear,2024\nword,pos\ncat,n\n"), "word") == [("cat",)]


def test_equal_headings_are_told_apart_by_place():
    text = "Pets\nword,gloss,gloss\ncat,猫,a pet\n"
    with pytest.raises(ColumnError, match="--column 'definition=#2'"):
        read(text)
    assert read(text, definition="#3") == [{"word": "cat", "gloss": "猫", "definition": "a pet"}]
    with pytest.raises(ColumnError, match="no column '#4'"):
        read(text, definition="#4")


def test_any_column_can_be_switched_off():
    assert read("Word,Language\nballet,French\n", lang="") == [{"word": "ballet", "Language": "French"}]
    assert read('{"word": "cat", "pos": "v"}', pos="") == [{"word": "cat", "pos (2)": "v"}]
    assert read("cat\ndog\n", lang="") == [{"word": "cat"}, {"word": "dog"}]
    assert read("cat,x\n", word="1", lang="") == [{"word": "cat", "2": "x"}]
    assert read("otter n. 水獭", pos="") == [{"word": "otter", "pos (2)": "n.", "translations": "水獭"}]


def test_a_column_of_origins_is_not_the_words_language():
    origins = "Word,Language\nballet, French\ntofu,Chinese\nvirus,Latin\n"
    rows = read(origins, notes := [])
    assert only(rows, "lang", "Language") == [(None, " French"), (None, "Chinese"), (None, "Latin")]
    assert "'Chinese' beside 'tofu'" in notes[0]
    for origin in ("Chinese", "Latin"):
        assert "lang" not in read(f"Word,Language\ntea,{origin}\n" + "cat,English\n" * 9)[0]
    assert read(origins, lang="Language")[1]["lang"] == "Chinese"
    assert only(read("Word,Language\nchien,French\n豆腐,Chinese\n"), "lang") == [("French",), ("Chinese",)]


def test_the_command_says_how_it_read_the_columns(sfcw, tmp_path):
    (file := tmp_path / "words.csv").write_text("Term,pos,Sinn,Page\ndog,n,an animal that people keep,7\n")
    said = sfcw("batch", file, "--kb=starter", "--backend=none").err
    assert said.count("Columns read: 'Term' as word, pos. Only copied: 'Sinn', 'Page'") == 1
    assert said.count("'Sinn' is not read, but looks like definitions") == 1
    done = sfcw("batch", file, "--kb=starter", "--backend=none", "--column=pos=", "--column=definition=Sinn")
    assert "'Term' as word, 'Sinn' as definition. Only copied: 'pos', 'Page'" in done.err
    assert json.loads(done.out)["extra"] == {"pos (2)": "n", "Page": "7"}


def test_an_explanation_is_the_definition_unless_there_is_another():
    assert read("word,Explanation\ncat,a pet\n") == [{"word": "cat", "definition": "a pet"}]
    assert read("word,Explanation,Gloss\ncat,why,a pet\n")[0]["definition"] == "a pet"


def test_a_label_before_a_gloss_is_its_part_of_speech():
    rows = [{"word": "bat", "definition": text} for text in ("n. 球棒", "a. a club; b. an animal")]
    labelled, lettered = Predictor(kb="starter", backend="none").predict_many(rows)
    assert (labelled.pos, labelled.definition, labelled.typed["definition"]) == ("n", "球棒", "n. 球棒")
    assert lettered.definition == rows[1]["definition"]


def test_a_person_who_scores_does_not_make_a_table_a_result():
    assert read("word,sememes,scorer\n'=x,tool,Ann\n")[0]["word"] == "'=x"


def test_a_tilde_in_a_sentence_stands_for_the_word():
    sentences = ["他的～很乖。", "这狗真乖～", "养了3~5年"]
    results = Predictor(kb="starter", backend="none").predict_many({"word": "狗", "context": s} for s in sentences)
    assert [result.context for result in results] == ["他的狗很乖。", *sentences[1:]]
    assert results[0].typed["context"] == sentences[0]
