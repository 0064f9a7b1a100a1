"""The files of other tools: dictionaries in XML, Anki's notes, input methods' lists, Markdown and gzip."""

import gzip

import pytest
from support.tables import only, read

from sfcw import Predictor
from sfcw.errors import InputError
from sfcw.tables import ColumnError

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


def test_a_title_above_a_wordnet():
    assert only(read("My wordnet\n# Mine\tcmn\tnone\twordnet\n02084071-n\tcmn:lemma\t狗\n"), "synset") == [
        ("02084071-n",)
    ]
    assert len(read("cat\n02084071-n\n")) == 2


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


def test_gzip_is_told_by_content_and_may_not_grow_without_end():
    assert read(gzip.compress(b"word\ncat\n")) == [{"word": "cat"}]
    with pytest.raises(InputError, match="over 100 MB"):
        read(gzip.compress(bytes(1 << 20)) * 101)


@pytest.mark.parametrize("line", ["{}/{} /{}", "{:<12}\t{:<5}\t{}", '"{}",{},"{}"'])
def test_the_word_list_of_hownet_2000_has_only_sets(tmp_path, line):
    entries = [("。", "PUNC", "{punc|标点}"), (",", "PUNC", "{punc|标点}"), ("未曾", "ADV", "{neg|否,past|昔}")]
    entries += [("某", "N", ""), ("船", "N", "ship|船")]
    (file := tmp_path / "glossary.dat").write_text("\n".join(line.format(*each) for each in entries), "gb18030")
    results = Predictor(kb=file, backend="none").predict_many(["。", "未曾", "船"])
    assert [(result.status, result.kdml) for result in results] == [("known", None)] * 3
    assert [result.sememes for result in results[1:]] == [["neg|否", "past|昔"], ["ship|船"]]
