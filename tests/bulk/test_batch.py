import csv
import io
import json
import os
import pty
import sys
import termios
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from sfcw.bulk.vocabulary import open_vocabulary
from sfcw.errors import InputError
from sfcw.predictor import Predictor

TABLE = [
    ["id", "word", "pos", "note"],
    ["007", "man", "n", "=1+1"],
    ["2", "sky person", "n", "é, 水"],
    ["3", "qzxv", "v", ""],
    ["4", "", "verbish", "x"],
]


def save_csv(name="words.csv", encoding="utf-8", delimiter=",", above=()):
    with Path(name).open("w", encoding=encoding, newline="") as text:
        csv.writer(text, delimiter=delimiter).writerows([*above, *TABLE])
    return name


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]


def test_results_go_to_standard_output_and_the_summary_to_standard_error(sfcw, quick):
    status, out, err = sfcw("batch", save_csv(), *quick)
    results = parsed(out)
    assert [result["status"] for result in results] == ["known", "predicted", "abstained", "error"]
    assert [result["extra"]["note"] for result in results] == ["=1+1", "é, 水", "", "x"]
    assert "words.csv, line 5: the row has neither a word nor a synset" in err
    assert "4 rows: 1 known, 1 predicted, 1 abstained, 1 error" in err
    assert status == 1
    assert sfcw("batch", "words.csv", "-o", "-", *quick).out == out


def test_each_way_of_saving_a_list_gives_the_same_bytes(sfcw, quick, monkeypatch):
    objects = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]
    Path("words.jsonl").write_text("\n".join(map(json.dumps, objects)))
    pq.write_table(pa.Table.from_pylist(objects), "words.parquet")
    book = openpyxl.Workbook()
    for row in TABLE:
        book.active.append(row)
    book.active["D2"].data_type = "s"
    book.save("words.xlsx")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(Path(save_csv()).read_bytes())))
    saved = [save_csv("a", "utf-16", "\t"), save_csv("b", "utf-8-sig", ";", [["New words"], []]), save_csv("c", "gbk")]
    expected = sfcw("batch", "words.csv", *quick).out
    for name in [*saved, "words.jsonl", "words.parquet", "words.xlsx", "-"]:
        assert sfcw("batch", name, *quick).out == expected, name


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".parquet", ".hownet"])
def test_output_is_the_same_for_any_workers_and_serves_as_a_knowledge_base(sfcw, quick, compounds, suffix):
    words = compounds(100)
    for workers in (1, 2):
        assert sfcw("batch", words, "-o", f"{workers}{suffix}", "--workers", workers, *quick).status == 0
    assert Path(f"1{suffix}").read_bytes() == Path(f"2{suffix}").read_bytes()
    assert {file.name for file in Path().iterdir()} == {words, f"1{suffix}", f"2{suffix}"}
    first = parsed(sfcw("batch", words, *quick).out)
    again = parsed(sfcw("batch", words, "--kb", f"1{suffix}", *quick[2:]).out)
    answered = [(before, after) for before, after in zip(first, again, strict=True) if before["kdml"]]
    assert len(answered) > 90
    assert all(after["kdml"] == before["kdml"] for before, after in answered)


def test_unreadable_line_keeps_its_place_among_the_results(sfcw, quick):
    Path("words").write_text(
        '{"word": "man"}\n{"word":\n{"item": "cat"}\n{"word": "a", "x": ' + "[" * 99 + "]" * 99 + "}"
    )
    status, out, err = sfcw("batch", "words", *quick)
    assert (status, [result["status"] for result in parsed(out)]) == (1, ["known", "error", "error", "error"])
    assert "words, line 2: not a line of JSON" in err
    assert "--column word=NAME" in err
    assert "line 4: nested deeper" in err


def test_column_option(sfcw, quick):
    Path("words").write_text("Term,Lemma\nmen,man\n")
    status, _, err = sfcw("batch", "words", "-o", "out.csv", *quick)
    assert (status, list(Path().iterdir())) == (1, [Path("words")])
    assert "--column word=Term" in err
    [result] = parsed(sfcw("batch", "words", "--column", "word=Lemma", *quick).out)
    assert (result["word"], result["extra"]) == ("man", {"Term": "men"})


def test_empty_input(sfcw, quick):
    Path("words").touch()
    status, _, err = sfcw("batch", "words", "-o", "out.jsonl", *quick)
    assert (status, Path("out.jsonl").read_text()) == (0, "")
    assert "0 rows" in err


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["-o", "out.doc"], 2, ".parquet"),
        (["-o", "words.csv", "--force"], 2, "is the input"),
        (["--workers", "0"], 2, "at least 1"),
        (["--workers", "2", "--scheduler", "tcp://127.0.0.1:1"], 2, "not both"),
        (["-o", "absent/out.csv"], 1, "folder that exists"),
    ],
)
def test_wrong_calls(sfcw, quick, arguments, status, cause):
    outcome = sfcw("batch", save_csv(), *arguments, *quick)
    assert outcome.status == status
    assert cause in outcome.err


def test_never_falls_back_to_the_starter_lexicon(sfcw):
    status, _, err = sfcw("batch", save_csv(), "-o", "out.jsonl")
    assert status == 1
    assert "sfcw data fetch" in err
    assert [file.name for file in Path().iterdir()] == ["words.csv"]


def test_only_its_own_output_is_replaced_without_force(sfcw, quick, compounds):
    command, out = ["batch", compounds(5), "-o", "out.csv", *quick], Path("out.csv")
    out.write_text("precious")
    out.chmod(0o600)
    assert "--force" in sfcw(*command).err
    assert out.read_text() == "precious"
    assert sfcw(*command, "--force").status == 0
    assert out.stat().st_mode & 0o777 == 0o600
    written = out.read_bytes()
    status, _, err = sfcw(*command)
    assert status == 0
    assert "already complete" in err
    assert "5 rows" in err
    assert sfcw(*command, "--top", 1).status == 1
    assert out.read_bytes() == written
    out.write_bytes(written + b"edited")
    assert sfcw(*command).status == 1
    assert out.read_bytes().endswith(b"edited")


def test_input_written_to_while_it_is_read_is_noticed(compounds):
    with open_vocabulary(compounds(5), {}, Predictor()) as vocabulary:
        rows = vocabulary.rows()
        next(rows)
        os.utime("words.jsonl", (0, 0))
        with pytest.raises(InputError, match="changed while"):
            list(rows)


def test_terminal_shows_rate_and_time_left(launch, quick, compounds):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 100))
    assert launch("sfcw", "batch", compounds(50), "-o", "out.jsonl", *quick, stderr=terminal).wait() == 0
    shown = os.read(screen, 1 << 16).decode()
    os.close(screen)
    os.close(terminal)
    assert "0/50 [00:00<" in shown
    assert "rows/s" in shown


def test_all_of_wordnet(sfcw, real_data, quick):
    assert sfcw("batch", "wordnet", "-o", "all.jsonl", *quick).status == 0
    with Path("all.jsonl").open("rb") as lines:
        words = {result["synset"]: result["word"] for result in map(json.loads, lines)}
    assert len(words) == 117_659
    assert words["wn:02084071n"] == "dog"
