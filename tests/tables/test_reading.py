import datetime
import io
import json
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sfcw.errors import InputError, UsageError
from sfcw.tables import open_text, read_table

KDML = '{place|地方:belong="China|中国",modifier={big|大}};{city|市}'
CLEAN = 'word,pos,definition,note\nkettle,n,"a pot, for ""boiling""",x\ncafé,n,a small restaurant,\nnull,a,void,007\n'
ROWS = [
    {"word": "kettle", "pos": "n", "definition": 'a pot, for "boiling"', "note": "x"},
    {"word": "café", "pos": "n", "definition": "a small restaurant", "note": ""},
    {"word": "null", "pos": "a", "definition": "void", "note": "007"},
]


@pytest.fixture
def save(tmp_path):
    """Saves under a name that says nothing of the format."""

    def save(content, encoding="utf-8"):
        file = tmp_path / "words"
        file.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return file

    return save


def values(file, **columns):
    rows = list(read_table(file, columns))
    assert [row.problem for row in rows] == [None] * len(rows)
    return [{name: value for name, value in row.values.items() if name != "typed"} for row in rows]


def words(file):
    return [row["word"] for row in values(file)]


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "gb18030"])
def test_encodings(save, encoding):
    chinese = "" if encoding == "cp1252" else "水表,n,测量水的流量的仪表,\n"
    rows = values(save(CLEAN + chinese, encoding))
    assert rows[:3] == ROWS
    assert [row["word"] for row in rows[3:]] == ["水表"] * bool(chinese)


@pytest.mark.parametrize("encoding", ["gb18030", "big5"])
def test_a_little_chinese_among_much_english(save, encoding):
    text = "word,definition,translation\nseal,an animal that lives in the sea and eats fish,海豹\n"
    assert values(save(text, encoding))[0]["translations"] == "海豹"


@pytest.mark.parametrize(("encoding", "late"), [("utf-8", "水表"), ("cp1252", "café au lait"), ("gb18030", "测量仪表")])
def test_first_sign_of_the_encoding_may_come_late(save, encoding, late):
    with open_text(save("kettle\n" * 100_000 + late, encoding)) as text:
        assert text.readlines()[-1] == late


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.rstrip("\n"),
        CLEAN.replace("a small", "a\xa0small").replace("kettle", " kettle\u200b"),
        "New words, 2024\n\n" + CLEAN,
        "Words,,,\n" + CLEAN,
        "sep=,\n" + CLEAN,
        CLEAN.replace("word,pos,definition", "Term,Part of speech, GLOSS "),
        CLEAN.replace("word,pos,definition", "词语,词性,释义"),
        CLEAN.replace("null", "word,pos,definition,note\nnull"),
        CLEAN.replace(",", ";").replace("pot;", "pot,"),
        CLEAN.replace(",", ", ").replace("pot, ", "pot,"),
        CLEAN.replace(",", "\t").replace("pot\t", "pot,"),
        CLEAN.replace(",", "\t").replace('"a pot\t for ""boiling"""', 'a pot, for "boiling"'),
        "".join(json.dumps(row) + "\n\n" for row in ROWS),
        json.dumps(ROWS, indent=2),
    ],
)
def test_ways_of_saving_text(save, text):
    assert values(save(text)) == ROWS


def test_workbook_with_a_cover_sheet_and_a_title(save, caplog):
    table = [["Our list"], [], list(ROWS[0]), *(list(row.values()) for row in ROWS)]
    file = save(workbook([["Read me first"]], table))
    assert values(file) == ROWS
    assert next(read_table(file)).place == "words, row 4"
    assert "only the sheet 'Sheet1' is read, and not 'Sheet'" in caplog.text


def test_workbook_cells_read_as_they_show(save):
    file = save(workbook([["id", "word", "added"], [7, True, datetime.date(2024, 1, 2)], [8.0, "#NAME?", 0.1 + 0.2]]))
    assert values(file) == [
        {"id": 7, "word": "TRUE", "added": "2024-01-02"},
        {"id": 8, "word": "#NAME?", "added": 0.3},
    ]


def test_parquet_keeps_types_that_json_has(tmp_path):
    table = pa.table({"Lemma": ["cat", None], "id": [1, None], "added": [datetime.date(2024, 1, 2), None]})
    pq.write_table(table, tmp_path / "words")
    assert values(tmp_path / "words") == [{"word": "cat", "id": 1, "added": "2024-01-02"}]


@pytest.mark.parametrize(
    "listed",
    [
        ["null", "NA", "007", "nan", "#", "-ism", "=", "'tis"],
        ["apple", "word", "term", "definition"],
        ["ice cream", "word", "cat"],
        ["kettle", "Washington, D.C.", "a;b"],
        ['"unclosed', "kettle", 'disk 5"'],
        ["PAR1", "PAR2"],
        ["tree", "dog", "cat"],
        ["语言", "医生"],
        ["term", "school"],
        ["ice cream", "hot dog", "word", "school"],
        ["ash", "tree, oak", "term, definition", "elm", "yew"],
        ["tree, oak", "ash", "elm"],
        ["Apollo 11", "Windows 10", "vitamin a"],
    ],
)
def test_plain_list_loses_no_word(save, listed):
    assert words(save("\n".join(listed))) == listed


@pytest.mark.parametrize("top", ["word\n", "Word\n"])
def test_list_with_a_header(save, top):
    assert words(save(f'{top}cat\n"Washington, D.C."\nyes, sir\nword\n')) == [
        "cat",
        "Washington, D.C.",
        "yes, sir",
        "word",
    ]


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode("utf-16"))))
    rows = list(read_table("-"))
    assert [row.values for row in rows] == ROWS
    assert rows[0].place == "standard input, line 2"


def test_unquoted_tsv_keeps_its_quotes(save):
    glosses = ['"so" they say', '"unclosed', "plain", 'a disk of 5"']
    text = "word\tdefinition\tkdml\n" + "".join(f"w\t{gloss}\t{KDML}\n" for gloss in glosses)
    assert values(save(text)) == [{"word": "w", "definition": gloss, "kdml": KDML} for gloss in glosses]
    text = "word\tdefinition\n" + "".join(f"w\t{gloss}\n" for gloss in glosses)
    assert [row["definition"] for row in values(save(text))] == glosses


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('word,definition\ncat,"a pet\ndog,"a pet, too"\n', "quote is not closed"),
        ("word,sememes\ncat,beast, tame\ndog,livestock\n", "more cells"),
        ('\n{"word": "cat"\n{"word": "dog"}\n', "not a line of JSON"),
        ('\n17\n{"word": "dog"}\n', "not a JSON object"),
    ],
)
def test_bad_line_spoils_only_itself(save, text, cause):
    bad, good = read_table(save(text))
    assert bad.place == "words, line 2"
    assert cause in bad.problem
    assert (good.place, good.values["word"], good.problem) == ("words, line 3", "dog", None)


def test_ambiguous_columns_are_settled_by_the_user(save):
    file = save("Term,Lemma\ncats,cat\n")
    with pytest.raises(InputError, match=r"line 1: both 'Term' and 'Lemma'.*--column word=Term"):
        values(file)
    assert values(file, word="lemma") == [{"Term": "cats", "word": "cat"}]


def test_canonical_name_wins_unless_another_is_chosen(save):
    file = save("word,Lemma,x,x,,y\ncats,cat,1,2,3,4\n")
    others = {"x": "1", "x (2)": "2", "column 5": "3", "y": "4"}
    assert values(file) == [{"word": "cats", "Lemma": "cat", **others}]
    assert values(file, word="Lemma") == [{"word (2)": "cats", "word": "cat", **others}]


def test_table_without_a_header(save):
    file = save("cat\ta pet\nword\ta unit of language\n")
    with pytest.raises(InputError, match="--column word=1"):
        values(file)
    assert values(file, word="1", definition="2")[1] == {"word": "word", "definition": "a unit of language"}


def test_wrong_choices_of_column(save):
    file = save("Item,gloss\ncat,a pet\n")
    with pytest.raises(InputError, match=r"no column of words.*'Item'.*--column word=NAME"):
        values(file)
    with pytest.raises(InputError, match="no column 'Iten'"):
        values(file, word="Iten")
    with pytest.raises(UsageError, match="cannot set 'wort'"):
        values(file, wort="Item")


@pytest.mark.parametrize(
    ("cell", "sememes"),
    [
        ("Sri Lanka|斯里兰卡", ["Sri Lanka|斯里兰卡"]),
        ("place|地方 Sri Lanka|斯里兰卡", ["place|地方", "Sri Lanka|斯里兰卡"]),
        ("place|地方; Sri Lanka|斯里兰卡", ["place|地方", "Sri Lanka|斯里兰卡"]),
        ("['a|甲', 'b|乙']", ["a|甲", "b|乙"]),
        ("人 职位", ["人", "职位"]),
        ("人、职位", ["人", "职位"]),
    ],
)
def test_sememes_become_a_list(save, cell, sememes):
    assert values(save(f"id\tsememes\n1\t{cell}\n")) == [{"id": "1", "sememes": sememes}]


def test_hownet_records(save):
    text = (
        f"NO.=000001\nW_C=北京\nG_C=noun [bei3 jing1]\nE_C=\nW_E=Beijing\nG_E=noun\nDEF={KDML}\nRMK=\n\n"
        "NO.=000002\nW_C=的\nG_C=stru [de5]\nW_E=\nG_E=\nDEF={FuncWord|功能词}\n"
    )
    assert values(save(text, "gb18030")) == [
        {"word": "北京", "lang": "zh", "pos": "noun", "kdml": KDML, "id": "000001"},
        {"word": "Beijing", "lang": "en", "pos": "noun", "kdml": KDML, "id": "000001"},
        {"word": "的", "lang": "zh", "kdml": "{FuncWord|功能词}", "id": "000002"},
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"PK\x03\x04 cut short", "workbook"),
        (b"PAR1\x15 cut short", "Parquet"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not text"),
        ("水表\n".encode() * 2000 + b"caf\xe9\n", "mixes"),
        ("水表\n电脑\n".encode() * 9 + "仪器\n".encode("gbk"), "mixes"),
        ("café\nnaïve\n".encode() + b"caf\xe9\n", "mixes"),
        (b'[{"word": "cat"},', "JSON list"),
    ],
    ids=range(7),
)
def test_unreadable_files_name_the_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        values(save(content))


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        values(tmp_path / "absent.csv")


def test_small_workbook_may_not_unpack_to_a_huge_one(tmp_path):
    with zipfile.ZipFile(tmp_path / "words", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(101 << 20))
    with pytest.raises(InputError, match="unpacks"):
        values(tmp_path / "words")


PIECES = ["word", "pos", "id", "kdml", "DEF=", "NO.=", "RMK=", "cat", "水", *'\n\n\r\t,;"{}[]: \0']


@settings(derandomize=True, max_examples=400, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from(PIECES)).map("".join) | st.binary(), st.sampled_from([{}, {"word": "cat"}, {"word": "2"}])
)
def test_any_content_gives_rows_or_a_message(save, content, columns):
    try:
        rows = list(read_table(save(content), columns))
    except InputError as error:
        rows, message = [], str(error)
        assert message.startswith("words")
    assert all(row.place.startswith("words, ") for row in rows)


def test_not_a_number_is_an_empty_cell(tmp_path):
    pq.write_table(pa.table({"word": ["nan"], "pos": [float("nan")]}), tmp_path / "words")
    assert values(tmp_path / "words") == [{"word": "nan"}]
