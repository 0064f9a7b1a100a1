"""Files as lexicographers and NLP researchers have them."""

import gzip
import json
import zipfile

import openpyxl
import pytest

from sfcw import Predictor
from sfcw.errors import InputError, UsageError
from sfcw.tables import ColumnError, open_table, read_table

SAVINGS = [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gb18030", "\r")]


@pytest.fixture(params=SAVINGS, ids=lambda saving: saving[0])
def saved(request, tmp_path):
    encoding, line_end = request.param

    def save(*lines):
        (tmp_path / "file").write_bytes("".join(line + line_end for line in lines).encode(encoding))
        return tmp_path / "file"

    return save


def read(source, *names, **options):
    rows = list(read_table(source, **options))
    assert not any(row.problem for row in rows)
    return [tuple(row.values.get(name) for name in names) for row in rows]


def workbook(file, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return book


def test_cedict_gives_a_row_for_each_sense(saved):
    file = saved(
        "# CC-CEDICT",
        "#! version=1",
        "滑鼠 滑鼠 [hua2 shu3] /(computer) mouse/CL:個|个[ge4]/",
        "學習 学习 [xue2 xi2] /to learn; to study/the work of someone who is at school/",
        "週 周 [zhou1] /variant of 周[zhou1]/",
    )
    assert read(file, "word", "definition", "translations", "traditional", "remarks") == [
        ("滑鼠", "(computer) mouse", "mouse", "滑鼠", "CL:個|个[ge4]"),
        ("学习", "to learn; to study", "learn, study", "學習", None),
        ("学习", "the work of someone who is at school", None, "學習", None),
        ("周", None, None, "週", "variant of 周[zhou1]"),
    ]


def test_wiktionary_gives_a_row_for_each_sense(saved):
    english = {"lang": "English", "lang_code": "en"}
    senses = [
        {"glosses": ["A bird."], "hypernyms": [{"word": "wader"}]},
        {"glosses": ["A machine.", "One that lifts loads."], "id": "crane-2"},
    ]
    translations = [{"code": "cmn", "word": "電腦 /电脑"}, {"code": "fr", "word": "ordinateur"}]
    entries = [
        {"word": "crane", "pos": "noun", "senses": senses, "synonyms": [{"word": "hoist"}], **english},
        {"word": "PC", "pos": "abbrev", "senses": [{"glosses": ["A computer."]}], "translations": translations}
        | english,
        {"word": "oxen", "senses": [{"glosses": ["plural of ox"], "form_of": [{"word": "ox"}]}], **english},
        {"word": "水表", "lang": "Mandarin", "lang_code": "cmn", "senses": [{"tags": ["no-gloss"]}]},
        {"title": "crain", "redirect": "crane", "pos": "hard-redirect"},
    ]
    rows = read(saved(*map(json.dumps, entries)), "word", "lang", "definition", "hypernyms", "synonyms", "translations")
    assert rows == [
        ("crane", "en", "A bird.", ["wader"], None, None),
        ("crane", "en", "One that lifts loads.", None, None, None),
        ("PC", "en", "A computer.", None, None, ["电脑"]),
        ("oxen", "en", None, None, None, None),
        ("水表", "zh", None, None, None, None),
        ("crain", None, None, None, None, None),
    ]


@pytest.mark.parametrize("gap", " \t,;")
def test_jieba_dictionary(saved, gap):
    lines = ["共享单车 40 n", "咱们 7 r", "刷屏 v", "打卡 3", "弹幕"]
    assert read(saved(*(line.replace(" ", gap) for line in lines)), "word", "frequency", "pos") == [
        ("共享单车", 40, "n"),
        ("咱们", 7, None),
        ("刷屏", None, "v"),
        ("打卡", 3, None),
        ("弹幕", None, None),
    ]


def test_a_header_in_chinese_is_not_a_counted_word(saved):
    assert read(saved("词语,词频" + "," * 999, "医生,300", "护士,20"), "word", "词频") == [
        ("医生", "300"),
        ("护士", "20"),
    ]


def test_english_words_with_counts(saved):
    rows = read(saved(*(f"ice cream {count}" for count in range(1, 12))), "word", "frequency")
    assert rows == [("ice cream", count) for count in range(1, 12)]


@pytest.mark.parametrize("gap", " \t,;")
def test_lists_of_synsets(saved, gap):
    imagenet = saved(f"n01440764{gap}tench, Tinca tinca", "n01443537")
    assert read(imagenet, "synset", "label") == [("n01440764", "tench, Tinca tinca"), ("n01443537", None)]
    wordnet = saved(f"# A wordnet{gap}cmn", f"01443537-n{gap}cmn:lemma{gap}金鱼")
    assert read(wordnet, "synset", "kind", "label") == [("01443537-n", "cmn:lemma", "金鱼")]


def test_a_tag_set_is_read_as_a_whole(saved):
    ambiguous = ["word,pos", "这里,r", "门口,s", *["医生,n"] * 200]
    assert read(saved(*ambiguous), "pos")[:2] == [("r",), ("s",)]
    rows = read(saved(*ambiguous, "明天,t"), "pos", "typed")
    assert [*rows[:2], rows[-1]] == [(None, {"pos": "r"}), ("n", {"pos": "s"}), ("n", {"pos": "t"})]


@pytest.mark.parametrize("gap", "\t,;")
def test_unknown_headings_are_asked_about(saved, gap):
    file = saved(f"Thing{gap}Remark", f"affix{gap}", f"clitic{gap}rare", f"stem{gap}")
    with pytest.raises(ColumnError, match="--column word=NAME") as raised:
        read(file)
    assert (raised.value.headings, "--" in raised.value.problem) == (["Thing", "Remark"], False)
    assert read(file, "word", columns={"word": "Thing"}) == [("affix",), ("clitic",), ("stem",)]


def test_a_first_row_that_might_be_a_header_is_never_dropped_in_silence(saved, caplog):
    with pytest.raises(ColumnError, match="--column word=1"):
        read(saved("term\ta fixed period of time", "cat\ta pet"))
    assert read(saved("Term\tSource", "cat\tp. 7"), "word") == [("cat",)]
    assert "line 1 is taken for the header" in caplog.text


def test_a_column_chosen_by_number_is_no_heading(saved):
    assert read(saved("cat\t1", "dog\t2"), "word", columns={"word": "1"}) == [("cat",), ("dog",)]


@pytest.mark.parametrize("lines", [["cat;dog;7,5", "hen;fox;2,5"], ["cat,dog,a; b", "hen,fox,a; b; c"]])
def test_without_a_header_the_steadiest_separator_counts(saved, lines):
    assert read(saved(*lines), "word", columns={"word": "2"}) == [("dog",), ("fox",)]


def test_sentences_and_translations_have_other_headings(saved):
    file = saved("词语,例句,Citation,Translation", "银行,他去银行了。,p. 7,bank")
    assert read(file, "context", "Citation", "translations") == [("他去银行了。", "p. 7", "bank")]


def test_big5_is_told_and_an_encoding_can_be_named():
    assert read("護士,照顧病人的人\n".join(["word,definition\n", ""]).encode("big5"), "word") == [("護士",)]
    assert read("聯通".encode("big5"), "word", encoding="big5") == [("聯通",)]
    assert read("word\ncat".encode("utf-8-sig"), "word", encoding="utf-8") == [("cat",)]
    assert read("\ufeffcat\ndog".encode("utf-8-sig"), "word") == [("cat",), ("dog",)]
    with pytest.raises(InputError, match="not text in ascii"):
        read("é".encode(), encoding="ascii")
    with pytest.raises(UsageError, match="no encoding 'big6'"):
        read(b"cat", encoding="big6")


def test_gzip(tmp_path):
    (file := tmp_path / "words.txt.gz").write_bytes(gzip.compress(b"cat\ndog\n"))
    assert read(file, "word") == [("cat",), ("dog",)]
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(InputError, match="cannot be unpacked"):
        read(file)


def test_the_sheet_with_words_is_read_unless_another_is_chosen(tmp_path):
    legend = [["Column", "Description"], ["word", "a headword"], ["pos", "its class"]]
    file = tmp_path / "book.xlsx"
    workbook(file, Key=legend, Nouns=[["word", "note"], ["cat", "x"]], Verbs=[["run"], ["walk"]])
    notes = []
    with open_table(file, note=notes.append) as table:
        assert [row.values["word"] for _ in range(2) for row in table.rows()] == ["cat", "cat"]
    assert notes == ["book.xlsx: only the sheet 'Nouns' is read, and not 'Key', 'Verbs'"]
    assert read(file, "word", sheet="verbs") == [("run",), ("walk",)]
    with pytest.raises(InputError, match=r"no sheet 'Other'.*'Key', 'Nouns', 'Verbs'"):
        read(file, sheet="Other")


def test_an_unread_sheet_is_mentioned_on_every_run(sfcw, tmp_path):
    file = tmp_path / "book.xlsx"
    workbook(file, First=[["word", "kdml"], ["dog", "{livestock|牲畜}"]], Second=[["word"], ["cat"]])
    batch = ["batch", file, "-o", tmp_path / "out.csv", "--kb", "starter", "--backend", "none"]
    for command in [batch, batch, ["predict", "dog", "--kb", file], ["predict", "dog", "--kb", file]]:
        assert "not 'Second'" in sfcw(*command).err


@pytest.mark.parametrize("indent", [0, 2])
def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path, indent):
    rows = [[], ["New words"], ["word", "definition"], ["bat", "an animal"], [None, "a club"], [None, "nameless"]]
    book = workbook(file := tmp_path / "book.xlsx", Words=[[None] * indent + row for row in rows])
    book.active.merge_cells(start_row=2, end_row=2, start_column=indent + 1, end_column=indent + 2)
    book.active.merge_cells(start_row=4, end_row=5, start_column=indent + 1, end_column=indent + 1)
    book.save(file)
    assert read(file, "word", "definition") == [("bat", "an animal"), ("bat", "a club"), (None, "nameless")]


def test_a_far_cell_costs_no_memory(tmp_path):
    """Held as a rectangle, this sheet would take 550 GB."""
    book = workbook(file := tmp_path / "book.xlsx", Words=[["word"], ["cat"]])
    book.active["XFD1048576"], book.active["A900000"] = " ", "dog"
    book.save(file)
    assert read(file, "word") == [("cat",), ("dog",)]
    for row in range(3, 1000):
        book.active.cell(row, 1, "cat")
    book.save(file)
    with pytest.raises(InputError, match="far from its table, in column XFD"):
        read(file)


def test_an_archive_is_no_workbook(tmp_path):
    with zipfile.ZipFile(tmp_path / "words.zip", "w") as archive:
        archive.writestr("words.txt", "cat")
    with pytest.raises(InputError, match="workbook"):
        read(tmp_path / "words.zip")


@pytest.mark.parametrize(
    "lines",
    [
        ["护士\t人 职位 照料"],
        ["护士,人 职位 照料"],
        ["护士;人;职位;照料"],
        ["护士/N/human|人,#occupation|职位,*TakeCare|照料"],
        ['护士,N,"human|人,#occupation|职位,*TakeCare|照料"'],
        ["NO.=000009", "W_C=护士", "G_C=N", "W_E=", "DEF=human|人,#occupation|职位,agent=(TakeCare|照料)"],
    ],
)
def test_older_knowledge_bases_give_sets(saved, lines):
    result = Predictor(kb=saved(*lines), backend="none").predict("护士")
    assert result.sememes == ["human|人", "Occupation|职位", "TakeCare|照料"]
