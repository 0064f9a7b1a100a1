import csv
import io

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sfcw.errors import UsageError
from sfcw.prediction import Central, Prediction, RankedSememe
from sfcw.tables import read_table, writer_for

FORMATS = [".jsonl", ".csv", ".tsv", ".xlsx", ".parquet", ".hownet"]
KEPT = ["word", "synset", "babelnet", "id", "definition", "pos", "lang", "kdml", "sememes", "status"]
RESULTS = [
    Prediction(
        id="007",
        word="Colombo",
        definition='a city;\n"the capital",\tonce',
        pos="n",
        lang="en",
        synset="wn:08836329n",
        babelnet="bn:00020735n",
        extra={"note": "=1+1", "status": "draft", "count": 3},
        status="predicted",
        kdml='{place|地方:belong="Sri Lanka|斯里兰卡",modifier={big|大}};{city|市}',
        sememes=["place|地方", "Sri Lanka|斯里兰卡", "big|大", "city|市"],
        ranking=[RankedSememe("place|地方", 0.9)],
        confidence=0.5,
        central=Central("city", "synonym"),
    ),
    Prediction(word="水表", lang="zh", status="known", sememes=["South Africa"], extra={"@late": "-5"}),
    *(Prediction(word=word, lang="en", status="abstained") for word in ["-ism", "=", "'=", "+1", "@", "<r><t>&</r>"]),
    Prediction(synset="wn:99999999n", status="error", error="no such synset"),
]


def written(results, suffix):
    writer_for(f"out{suffix}")(results, stream := io.BytesIO())
    return stream.getvalue()


def assert_reads_back(results, file):
    file.write_bytes(written(results, file.suffix))
    rows = list(read_table(file))
    assert not any(row.problem for row in rows)
    read = [{key: row.values.get(key) for key in KEPT} for row in rows]
    spelt = {"n": "noun"} if file.suffix == ".hownet" else {}
    assert read == [{key: getattr(r, key) or None for key in KEPT} | {"pos": spelt.get(r.pos, r.pos)} for r in results]


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("results", [RESULTS, []], ids=["some", "none"])
def test_every_format_reads_back(tmp_path, suffix, results):
    assert_reads_back(results, tmp_path / f"out{suffix}")


PIECES = st.sampled_from([*"ab水=-+@'\",;|{}\t\n _1", "_x000A_", "\x01", "😀"])
TEXT = st.lists(PIECES, max_size=8).map("".join).map(str.strip).filter(bool)


@pytest.mark.parametrize("suffix", FORMATS)
@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(TEXT.filter(lambda word: "\n" not in word), TEXT, st.lists(TEXT, max_size=3)), max_size=5))
def test_any_text_reads_back(tmp_path, suffix, rows):
    results = [
        Prediction(id=gloss, word=word, lang="en", definition=gloss, sememes=sememes, status="predicted")
        for word, gloss, sememes in rows
    ]
    assert_reads_back(results, tmp_path / f"out{suffix}")


def test_csv_has_the_users_columns_and_no_formula():
    rows = list(csv.DictReader(io.StringIO(written(RESULTS, ".csv").decode("utf-8-sig"))))
    assert [rows[0][name] for name in ("note", "status (2)", "count", "status")] == ["'=1+1", "draft", "3", "predicted"]
    assert rows[1]["'@late"] == "-5"
    assert [row["word"] for row in rows[2:4]] == ["'-ism", "'="]


def test_workbook_has_no_formula_and_no_date_of_writing():
    book = openpyxl.load_workbook(io.BytesIO(written(RESULTS, ".xlsx")))
    cells = [cell for row in book.active for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n", "b"}
    assert "=1+1" in [cell.value for cell in cells]
    assert book.properties.created.year == book.properties.modified.year == 2000


def test_overlong_cell_is_reported(caplog):
    written([Prediction(word="a", status="abstained", extra={"note": "x" * 40_000})], ".xlsx")
    assert "1 cells were cut" in caplog.text


def test_parquet_is_typed():
    first = pq.read_table(io.BytesIO(written(RESULTS, ".parquet"))).to_pylist()[0]
    assert (first["count"], first["confidence"]) == (3, 0.5)
    assert first["ranking"] == [{"sememe": "place|地方", "score": 0.9}]


@pytest.mark.parametrize(
    "stored",
    [
        'NO.=000000000001\nW_C=\nW_E=kettle\nG_E=n\nDEF={tool|用具}\nRMK={"format":1,"id":"7","status":"known"}\n',
        "\ufeffformat,id,word,pos,lang,status,kdml\r\n1,7,kettle,n,en,known,{tool|用具}\r\n",
        '{"format":1,"id":"7","word":"kettle","pos":"n","lang":"en","status":"known","kdml":"{tool|用具}"}\n',
    ],
)
def test_results_of_format_1_stay_readable(tmp_path, stored):
    (tmp_path / "old").write_bytes(stored.encode())
    [row] = read_table(tmp_path / "old")
    expected = {"id": "7", "word": "kettle", "pos": "n", "lang": "en", "status": "known", "kdml": "{tool|用具}"}
    assert row.values.items() >= expected.items()


def test_unknown_extension_lists_the_known():
    with pytest.raises(UsageError, match=r"out\.doc.*\.parquet"):
        writer_for("out.doc")
