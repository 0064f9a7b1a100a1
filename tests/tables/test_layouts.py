"""A file is read as what it is, or refused with its cause. Only lines that look like words are a list."""

import gzip
import io
import json
import re
import time
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sfcw import Predictor
from sfcw.errors import InputError
from sfcw.tables import ColumnError, open_table

SAVINGS = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gb18030", "\r")]


def read(content, notes=None, **columns):
    content = content if isinstance(content, bytes) else content.encode()
    with open_table(content, columns, note=([] if notes is None else notes).append) as table:
        rows = list(table.questions())
    assert not any(row.problem for row in rows)
    return [{name: value for name, value in row.values.items() if name != "typed"} for row in rows]


def only(rows, *names):
    return [tuple(row.get(name) for name in names) for row in rows]


@pytest.fixture(params=SAVINGS, ids=lambda saving: saving[0])
def saved(request):
    encoding, line_end = request.param
    return lambda text: text.replace("\n", line_end).encode(encoding)


LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="z" language="cmn-Hans">
  <LexicalEntry id="a"><Lemma writtenForm="单车" partOfSpeech="n"/>
    <Sense id="a1" synset="bike"><Example>他骑单车上班。</Example></Sense></LexicalEntry>
  <LexicalEntry id="b"><Lemma writtenForm="脚踏车" partOfSpeech="n"/><Sense id="b1" synset="bike"/></LexicalEntry>
  <LexicalEntry id="c"><Lemma writtenForm="车" partOfSpeech="n"/><Sense id="c1" synset="vehicle"/></LexicalEntry>
  <Synset id="bike" ili="in"><Definition>两个轮子的车</Definition>
    <SynsetRelation relType="hypernym" target="vehicle"/></Synset>
  <Synset id="vehicle" ili="i60000"/>
</Lexicon></LexicalResource>
"""


def test_wn_lmf(saved):
    assert only(read(saved(LMF)), "id", "word", "definition", "synonyms", "hypernyms", "context", "synset") == [
        ("a1", "单车", "两个轮子的车", ["脚踏车"], ["车"], "他骑单车上班。", None),
        ("b1", "脚踏车", "两个轮子的车", ["单车"], ["车"], None, None),
        ("c1", "车", None, None, None, None, "ili:i60000"),
    ]
    assert Predictor(kb="starter", backend="none").predict_many(read(LMF)[:1])[0].lang == "zh"


def test_lift(saved):
    text = """<lift version="0.13"><entry dateDeleted="2020"><lexical-unit><form lang="en"><text>gone</text></form>
    </lexical-unit></entry><entry><lexical-unit><form lang="en-fonipa"><text>sil</text></form>
    <form lang="en-GB"><text>seal</text></form></lexical-unit>
    <sense id="1"><grammatical-info value="Noun"/><gloss lang="zh-CN"><text>海豹</text></gloss>
      <definition><form lang="en"><text>a <span>sea</span> animal</text></form></definition>
      <subsense id="1a"><gloss lang="en"><text>its fur</text></gloss></subsense></sense>
    <sense id="2"><grammatical-info value="Verb"/><example><form lang="en"><text>Seal it.</text></form></example>
    </sense></entry></lift>"""
    assert only(read(saved(text)), "id", "word", "lang", "pos", "definition", "translations", "context") == [
        ("1", "seal", "en", "Noun", "a sea animal", "海豹", None),
        ("2", "seal", "en", "Verb", None, None, "Seal it."),
        ("1a", "seal", "en", None, "its fur", None, None),
    ]


@pytest.mark.parametrize(
    "text",
    [
        """<martif type="TBX"><text><body><termEntry id="c"><descripGrp><descrip type="definition">a tap</descrip>
        </descripGrp><langSet xml:lang="en"><tig><term>valve</term><termNote type="partOfSpeech">noun</termNote></tig>
        <ntig><termGrp><term>cock</term></termGrp></ntig></langSet><langSet xml:lang="cs"><tig><term>ventil</term></tig>
        </langSet><langSet xml:lang="zh-CN"><descrip type="definition">控制流量的装置</descrip><tig><term>阀门</term>
        </tig></langSet></termEntry></body></text></martif>""",
        """<tbx xmlns="urn:iso:std:iso:30042:ed-2" xmlns:b="urn:b"><text><body><conceptEntry id="c">
        <langSec xml:lang="en"><b:definition>a tap</b:definition><termSec><term>valve</term>
        <b:partOfSpeech>noun</b:partOfSpeech></termSec><termSec><term>cock</term></termSec></langSec>
        <langSec xml:lang="zh"><termSec><term>阀门</term><b:definition>控制流量的装置</b:definition></termSec></langSec>
        </conceptEntry></body></text></tbx>""",
    ],
    ids=["2008", "2019"],
)
def test_tbx(saved, text):
    assert only(read(saved(text)), "word", "lang", "pos", "definition", "synonyms", "translations") == [
        ("valve", "en", "noun", "a tap", ["cock"], ["阀门"]),
        ("cock", "en", None, "a tap", ["valve"], ["阀门"]),
        ("阀门", "zh", None, "控制流量的装置", None, ["valve", "cock"]),
    ]


def test_xml_has_no_columns_to_choose():
    with pytest.raises(InputError, match="no columns to choose"):
        read(LMF, word="Lemma")


def test_xml_reads_no_other_file(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    entry = '<entry><lexical-unit><form lang="en"><text>&x;</text></form></lexical-unit></entry>'
    with pytest.raises(InputError, match="not well-formed"):
        read(f'<!DOCTYPE lift [<!ENTITY x SYSTEM "{other.as_uri()}">]><lift>{entry}</lift>')


@pytest.mark.parametrize(("named", "gap"), [("tab", "\t"), ("Semicolon", ";"), ("|", "|"), ("tab", ",")])
def test_anki(saved, named, gap):
    text = f"#separator:{named}\n#html:true\n#guid column:1\n#deck column:2\n"
    text += 'g1\tMine\t<i>otter</i>[sound:o.mp3]\t"a swimming&nbsp;animal<br>with fur"\ng2\tMine\tterm\ta period\n'
    assert read(saved(text.replace("\t", gap))) == [
        {"guid": "g1", "deck": "Mine", "word": "otter", "definition": "a swimming animal with fur"},
        {"guid": "g2", "deck": "Mine", "word": "term", "definition": "a period"},
    ]


def test_the_sides_of_an_anki_note():
    assert read("#html:false\notter\t水獭\n") == [{"word": "otter", "translations": "水獭"}]
    assert only(read("#html:true\notter\t[ˈɒtə]\t[sound:o.mp3]\t水獭\n"), "translations") == [("水獭",)]
    assert read("#columns:Gloss\tTerm\na pet\tcat\n") == [{"definition": "a pet", "word": "cat"}]
    questions = "#separator:tab\nWhich animal builds a dam?\tbeaver\n"
    with pytest.raises(ColumnError, match="'field 1', 'field 2'"):
        read(questions)
    assert only(read(questions, word="field 2"), "word") == only(read(questions, word="2"), "word") == [("beaver",)]


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("otter [ˈɒtə] n.水獭", {"pronunciation": "ˈɒtə", "pos": "n.", "translations": "水獭"}),
        ("otter\t[ˈɒtə]\tn.水獭", {"pronunciation": "ˈɒtə", "pos": "n.", "translations": "水獭"}),
        ('otter,/ˈɒtə/,n.,"水獭,獭"', {"pronunciation": "ˈɒtə", "pos": "n.", "translations": "水獭,獭"}),
        ("12. otter  n. 水獭 vt. 捕鱼", {"number": "12", "translations": "n. 水獭 vt. 捕鱼"}),
        ("otter vt. & vi. 捕鱼", {"pos": "vt. & vi.", "translations": "捕鱼"}),
        ("otter 水獭", {"translations": "水獭"}),
        ("otter 一种生活在水边的哺乳动物", {"definition": "一种生活在水边的哺乳动物"}),
        ("otter (noun) - an animal that swims", {"pos": "noun", "definition": "an animal that swims"}),
        ("otter: an animal that swims", {"definition": "an animal that swims"}),
        ("- otter", {}),
        ("  12 otter", {"number": "12"}),
        ("otter_NOUN", {"pos": "NOUN"}),
        ("otter n", {"pos": "n"}),
        ("- **otter**: an animal that swims", {"definition": "an animal that swims"}),
        ("otter n. B2", {"pos": "n.", "remarks": "B2"}),
        ("otter\nn. 水獭", {"pos": "n.", "translations": "水獭"}),
        ("otter [ˈɒtə] n.水獭\n  vt.捕鱼", {"pronunciation": "ˈɒtə", "translations": "n.水獭 vt.捕鱼"}),
        ("水獭（shuǐ tǎ）：一种动物", {"pronunciation": "shuǐ tǎ", "definition": "一种动物"}),
        ("水獭/a", {"pos": "a"}),
        ("otter/ˈɒtə/水獭", {"pronunciation": "ˈɒtə", "translations": "水獭"}),
        ("otter 英[ˈɒtə] 美[ˈɑtər] n.水獭", {"pronunciation": "ˈɒtə", "pos": "n.", "translations": "水獭"}),
        ("otter   an animal", {"definition": "an animal"}),
        ("水獭（otter）", {"translations": "otter"}),
        ("水獭 shuǐtǎ otter", {"pronunciation": "shuǐtǎ", "translations": "otter"}),
        ("水獭 shui3 ta3 otter", {"pronunciation": "shui3 ta3", "translations": "otter"}),
        ("水獭 shui ta", {"pronunciation": "shui ta"}),
        ("水獭：一种动物", {"definition": "一种动物"}),
        ("水獭 一种生活在水边的动物", {"definition": "一种生活在水边的动物"}),
        ("【水獭】一种动物", {"definition": "一种动物"}),
    ],
)
def test_a_word_with_its_sound_and_gloss(line, values):
    word = "水獭" if "水獭" in line[:3] else "otter"
    assert read(f"{line}\n{line}\nmink\n") == [{"word": word, **values}] * 2 + [{"word": "mink"}]


def test_the_whole_list_shows_what_one_line_cannot():
    assert only(read("1 otter\n2 mink\n"), "number", "word") == [("1", "otter"), ("2", "mink")]
    assert only(read("otter水獭\n" * 10), "word", "translations") == [("otter", "水獭")] * 10
    text = "otter n.水獭\ngo去\nlook after sb./sth. 照顾\ncolour/color [ˈkʌlə] n.颜色\n"
    rows = read(text, notes := [])
    assert [row["word"] for row in rows] == ["otter", "go", "look after sb./sth.", "colour/color"]
    assert "line 1 is read as word 'otter', pos 'n.', translations '水獭'" in notes[0]


def test_a_gloss_or_an_odd_line_is_found_anywhere_in_a_list():
    rows = read("cat\n" * 200 + "otter n.水獭\n<b>x</b>\n", notes := [])
    assert only(rows[-2:], "word", "translations") == [("otter", "水獭"), ("<b>x</b>", None)]
    assert "line 202: '<b>x</b>' looks like markup" in notes[1]


@pytest.mark.parametrize(
    "text",
    [
        "Unit 1\notter n.水獭\nUnit 2: Farms\nmink n.貂\n",
        "Animals, level 4\notter n.水獭\nmink n.貂\n",
        "第一课\notter\n第二课\nmink\n",
        "# Animals\n\n- otter\n- mink\n",
        "# for the pilot\n# 2026\notter\nmink\n",
        "No,word,pos\nLesson 7,,\n1,otter,n\n2,mink,n\n",
        'word,count\notter,3\nmink,1200\nTotal,"1,203"\n',
        "词语,备注\notter,\nmink,\n合计,2\n",
        "My deck\n\n#separator:tab\notter\t水獭\nmink\t貂\n",
    ],
)
def test_headings_and_totals_are_no_words_and_are_named(saved, text):
    assert only(read(saved(text), notes := []), "word") == [("otter",), ("mink",)]
    assert any(re.search("taken for a (heading|title|total)", note) for note in notes)


@pytest.mark.parametrize("text", ["word,count\ncat,9\ndog,8\ntotal,5\n", "id,word\n1,cat\n2,dog\n3,total\n"])
def test_total_is_a_word_where_it_adds_nothing_up(text):
    assert only(read(text), "word") == [("cat",), ("dog",), ("total",)]


def test_a_title_above_a_wordnet():
    assert only(read("My wordnet\n# Mine\tcmn\tnone\twordnet\n02084071-n\tcmn:lemma\t狗\n"), "synset") == [
        ("02084071-n",)
    ]
    assert len(read("cat\n02084071-n\n")) == 2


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


def test_the_lists_of_input_methods(saved):
    rime = "# Rime\n---\nname: own\n...\n\n# people\n护士\thu shi\t5\n水獭\t9\n地铁\n"
    assert read(saved(rime)) == [
        {"word": "护士", "code": "hu shi", "weight": "5"},
        {"word": "水獭", "weight": "9"},
        {"word": "地铁"},
    ]
    assert only(read(saved("'hu'shi 护士\n'di'tie 地铁\n")), "word") == [("护士",), ("地铁",)]


def test_a_table_in_markdown():
    assert read("| Word | Gloss |\n|---|:---:|\n| cat | a pet |\n") == [{"word": "cat", "definition": "a pet"}]
    for fenced in ("word,gloss\ncat,a pet", '[{"word": "cat", "gloss": "a pet"}]'):
        assert read(f"```text\n{fenced}\n```\n") == [{"word": "cat", "definition": "a pet"}]


def zipped(part):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr(part, "cat")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("%PDF-1.4\n1 0 obj\n", "a PDF.*copy its words"),
        (r"{\rtf1\ansi cat}", "RTF"),
        (zipped("word/document.xml"), "Word document"),
        (zipped("collection.anki2"), "Anki package.*Plain Text"),
        (zipped("words.txt"), "zip archive.*unpack"),
        ("<!doctype html>\n<html><p>cat<br>", "web page"),
        ("<?xml version='1.0'?>\n<TEI><entry/></TEI>", "<TEI>.*WN-LMF, LIFT or TBX"),
        ("<lift>\n<entry>", "not well-formed"),
        ('// mine\n[{"word": "cat"}]', "markup or code"),
        ("<lift/>", "no entry"),
        ("<ul>\n<li>cat</li>\n</ul>", "markup"),
        ('{\n  "cat": "a pet"\n}', "JSON, but no list"),
        ('{"front": "cat"}\n{"front": "dog"}', "no column of words.*'front'"),
        ("1\n00:00:01,000 --> 00:00:02,000\nWho let the cat in?\n", "subtitles.*sfcw tag"),
        ("The cat sat on the mat.\nThen it went to sleep.\n", "running text.*sfcw tag"),
        ("When the cat had eaten, it slept.\nAs the dog came in, it woke.\n", "running text"),
        ("猫在垫子上睡觉。\n", "running text"),
        ("name: mine\nsort: weight\n", "something beside it"),
        ("cat 0.12 0.50\ndog 0.31 0.07\n", "something beside it"),
        ("医生 大夫\n护士 看护\n", "something beside it"),
        ("猫、狗、水獭\n", "running text"),
        ("cat\nan animal that purrs\n\ndog\nan animal that barks\n", "definition of the line above"),
        ("cat/SM\ndog/SM\n", "something beside it"),
        ("\\lx cat\n\\ps n\n", "markup or code"),
    ],
    ids=range(24),
)
def test_anything_else_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "listed",
    [
        ["T恤", "卡拉OK", "X 射线", "维生素 C", "COVID-19", "QQ 空间"],
        ["a bird in the hand", "kill two birds with one stone", "C++", "TCP/IP", "and/or", "R&D", "1.5", "#hashtag"],
        ["Star Wars: Andor", "Dr. Who", "e.g.", "St. John's wort", "vitamin A.", "U.S.A.", "bank (river)"],
        ["20 questions"],
        ["24 hours", "7 Up", "401 plan"],
        ["wifi密码", "app软件", "iphone手机"],
        ["cat", "dog", "Chapter 11", "Unit 731", "total"],
        ["dog%1:05:00::", "cat%1:05:00::"],
        ["第一天性", "第三者"],
        ["channel 4", "channel 5"],
        ["三天打鱼，两天晒网", "中华人民共和国", "画蛇添足"],
    ],
)
def test_odd_words_are_still_a_list(listed):
    assert [row["word"] for row in read("\n".join(listed))] == listed


def test_a_stray_sentence_is_named_and_a_heading_settles_the_matter():
    sentence = "These are the words for Monday."
    assert len(read(f"{sentence}\ncat\ndog\n", notes := [])) == 3
    assert "line 1: 'These are" in notes[0]
    assert read(f"word\n{sentence}\n") == [{"word": sentence}]


def test_gzip_is_told_by_content_and_may_not_grow_without_end():
    assert read(gzip.compress(b"word\ncat\n")) == [{"word": "cat"}]
    with pytest.raises(InputError, match="over 100 MB"):
        read(gzip.compress(bytes(1 << 20)) * 101)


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


@pytest.mark.parametrize("line", ["{}/{} /{}", "{:<12}\t{:<5}\t{}", '"{}",{},"{}"'])
def test_the_word_list_of_hownet_2000_has_only_sets(tmp_path, line):
    entries = [("。", "PUNC", "{punc|标点}"), (",", "PUNC", "{punc|标点}"), ("未曾", "ADV", "{neg|否,past|昔}")]
    entries += [("某", "N", ""), ("船", "N", "ship|船")]
    (file := tmp_path / "glossary.dat").write_text("\n".join(line.format(*each) for each in entries), "gb18030")
    results = Predictor(kb=file, backend="none").predict_many(["。", "未曾", "船"])
    assert [(result.status, result.kdml) for result in results] == [("known", None)] * 3
    assert [result.sememes for result in results[1:]] == [["neg|否", "past|昔"], ["ship|船"]]


PIECES = [*"ab 水[]/:：-.,;\t\"'<>#\n1ā(【】", "n.", "#html:", "#columns:", "<lift>", "<entry>", "...\n", "name:"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.sampled_from([{}, {"word": "#2"}, {"pos": ""}]))
def test_any_layout_gives_rows_or_a_message(text, columns):
    try:
        with open_table(text.encode(), columns, note=len) as table:
            places = [row.place for row in table.questions()]
    except InputError as error:
        places = [str(error)]
    assert all(place.startswith("the file") for place in places)


@pytest.mark.parametrize("piece", [" ", "a ", "[", "水 ", "n.", "a1 ", "<a", "ā "])
def test_a_long_odd_line_is_read_quickly(piece):
    began = time.process_time()
    for top in ("", "#html:true\n", "水 "):
        try:
            read(f"{top}a{piece * 1900}b\n" * 5)
        except InputError:
            continue
    assert time.process_time() - began < 3
