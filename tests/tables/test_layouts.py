"""Only lines that look like words are a list. Any other layout is refused with its cause."""

import io
import re
import time
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.tables import only, read

from sfcw.errors import InputError
from sfcw.tables import open_table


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
