"""A user's cells come back as typed, and an output given back asks the same questions."""

import csv
import datetime
import json
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sfcw import Predictor
from sfcw.bulk import annotate
from sfcw.tables import read_table

FORMATS = [".jsonl", ".csv", ".tsv", ".xlsx", ".parquet", ".hownet"]
RECOGNISED = {
    "Headword": "word",
    "id": "id",
    "POS": "pos",
    "Gloss": "definition",
    "Language": "lang",
    "synset": "synset",
    "Synonyms": "synonyms",
    "上位词": "hypernyms",
    "translations": "translations",
    "Example": "context",
}
# Where a table puts the columns whose names a result has taken.
OWN = {"note": "note", "status": "status (2)", "kdml": "kdml (2)", "sememes": "sememes (2)", "=x": "=x"}
PIECES = ["man", "dog", "sky", "水", "n", "prep.", "vt. & vi.", "English", "007", "1e5", "[]", *" \xa0=-@'\",;|{\t\n"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)


@pytest.fixture
def predictor():
    return Predictor(kb="starter", backend="none", scorer="sfcw", fallback="none")


def save(rows, name="in.csv"):
    with Path(name).open("w", encoding="utf-8", newline="") as text:
        csv.writer(text).writerows(rows)
    return name


def cells_of(file):
    """Each row's cells under the names that they came with, read with none of sfcw's code."""
    if file.suffix in (".jsonl", ".hownet"):
        lines = [line.removeprefix("RMK=") for line in file.read_text("utf-8").split("\n")]
        results = [json.loads(line) for line in lines if line.startswith("{")]
        return [result.get("extra", {}) | result.get("typed", {}) for result in results]
    if file.suffix == ".parquet":
        rows = pq.read_table(file).to_pylist()
    else:
        if file.suffix == ".xlsx":
            grid = list(openpyxl.load_workbook(file).active.values)
        else:
            with file.open(encoding="utf-8-sig", newline="") as text:
                grid = list(csv.reader(text, delimiter="," if file.suffix == ".csv" else "\t"))
            grid = [[cell[1:] if is_guarded(cell) else cell for cell in row] for row in grid]
        rows = [dict(zip(grid[0], row, strict=True)) for row in grid[1:]]
    return [
        row
        | {name: row.get(heading) for name, heading in OWN.items()}
        | dict.fromkeys((row["filled"] or "").split("; "))
        | {name.removesuffix(" (typed)"): cell for name, cell in row.items() if name.endswith(" (typed)")}
        for row in rows
    ]


def is_guarded(cell):
    return cell.startswith("'") and cell.lstrip("'").lstrip().startswith(("=", "+", "-", "@"))


@pytest.mark.parametrize("suffix", FORMATS)
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_any_table_survives(predictor, suffix, data):
    others = data.draw(st.lists(st.sampled_from([*RECOGNISED, *OWN][1:]), min_size=1, unique=True))
    headings = data.draw(st.permutations(["Headword", *others]))
    row = st.lists(CELLS, min_size=len(headings), max_size=len(headings)).filter(lambda cells: "".join(cells).strip())
    rows = data.draw(st.lists(row, min_size=1, max_size=6))
    annotate(predictor, save([headings, *rows]), output := Path(f"out{suffix}"), force=True)
    names = [RECOGNISED.get(heading, heading) for heading in headings]
    # A `Language` that does not fit the words comes back as a column of the user's own.
    results = [cells | {"lang": cells["Language"]} if cells.get("Language") else cells for cells in cells_of(output)]
    assert [[cells.get(name) or "" for name in names] for cells in results] == rows


@pytest.mark.parametrize("suffix", [".xlsx", ".parquet"])
def test_numbers_and_dates_stay_so(predictor, suffix):
    when = datetime.datetime(2024, 1, 2, 3, 4, 5)
    own = {"id": 7, "count": 3, "share": 0.25, "sure": True, "when": when, "at": when.time(), "code": "2024-01-02"}
    own["took"] = datetime.timedelta(hours=30)
    book = openpyxl.Workbook()
    for row in (["word", "day", *own], ["man", when.date(), *own.values()], [None, when.date(), *own.values()]):
        book.active.append(row)
    book.save("in.xlsx")
    output = Path(f"out{suffix}")
    assert annotate(predictor, "in.xlsx", output).statuses["error"] == 1
    for cells in cells_of(output):
        assert [(cells[name], type(cells[name])) for name in own] == [(cell, type(cell)) for cell in own.values()]
        assert cells["day"].timetuple()[:3] == (2024, 1, 2)


def test_odd_cells_fail_no_row(predictor, caplog):
    rows = [["man", "thing", "English"], ["dog", "n./v.", "英语", "stray"], ["水", "名词", "简体中文"]]
    tally = annotate(predictor, save([["word", "pos", "lang"], *rows]), "out.csv")
    assert tally.statuses["error"] == 0
    assert [cells["column 4"] for cells in cells_of(Path("out.csv"))] == ["", "stray", ""]
    assert "line 3 has more cells" in caplog.text


def answers(file):
    keys = ("word", "definition", "pos", "status", "kdml", "sememes", "senses", "error")
    return [[row[key] for key in keys] for row in map(json.loads, Path(file).read_text("utf-8").splitlines())]


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_output_given_back_gives_the_same_answers(predictor, suffix):
    rows = [
        {"word": "dog"},
        {"word": "record", "pos": "prep."},
        {"word": "qzxv", "synonyms": "man, woman"},
        {"word": "qzxw", "hypernyms": ["dog"], "synonyms": []},
        {"word": "man", "definition": "a tool"},
        {"word": "man", "lang": "Klingon"},
    ]
    Path("in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    annotate(predictor, "in.jsonl", "first.jsonl")
    annotate(predictor, "in.jsonl", f"out{suffix}")
    annotate(predictor, f"out{suffix}", "again.jsonl")
    assert answers("again.jsonl") == answers("first.jsonl")


def test_a_definition_typed_into_an_output_counts(predictor):
    annotate(predictor, save([["dog"], ["qzxv"]]), "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig") as text:
        rows = [row | {"definition": "a tool"} for row in csv.DictReader(text)]
    annotate(predictor, save([list(rows[0]), *(row.values() for row in rows)]), "again.jsonl")
    assert [(row[1], row[3]) for row in answers("again.jsonl")] == [("a tool", "predicted")] * 2


@pytest.mark.parametrize("suffix", [suffix for suffix in FORMATS if suffix != ".tsv"])
def test_results_of_the_first_release_open(predictor, suffix):
    file = Path(__file__).with_name("first-release") / f"results{suffix}"
    rows = [row.values for row in read_table(file)]
    assert [(row["id"], row["word"], row["status"]) for row in rows] == [
        ("007", "dog doctor", "predicted"),
        ("2", "dog", "known"),
        ("3", "qzxv", "abstained"),
    ]
    assert rows[0].get("extra", rows[0])["note"] == "=1+1"
    assert Predictor(kb=file, backend="none").predict("dog doctor").kdml == rows[0]["kdml"]
    assert annotate(predictor, file, "again.csv").statuses["error"] == 0
