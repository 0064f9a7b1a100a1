"""The one test that tells sfcw's results from a user's own table."""

from pathlib import Path

import pytest

from sfcw.tables import open_table, read_table
from sfcw.tables.results import is_result

TESTS = Path(__file__).parents[1]
EARLIER = [
    *sorted(TESTS.glob("bulk/first-release/*")),
    TESTS / "data/8d3f7ec/corrected.csv",
    TESTS / "data/results-8cdef8a.jsonl",
]


@pytest.mark.parametrize("file", EARLIER, ids=lambda file: file.name)
def test_every_row_that_an_earlier_release_wrote_is_a_result(file):
    assert {is_result(row.values) for row in read_table(file)} == {True}


@pytest.mark.parametrize("status", ["draft", "known", "error", "predicted"])
def test_own_format_and_status_columns_make_no_result(status):
    text = f"word,definition,format,status,ranking,note\nreed ,a tall grass,1,{status},3,'=x\n"
    with open_table(text.encode()) as table:
        [row] = table.questions()
    assert not is_result(row.values)
    assert (row.values["definition"], row.values["status"], row.values["note"]) == ("a tall grass", status, "'=x")


def test_a_result_is_known_when_cut_down_and_restyled():
    assert is_result({"word": "reed", "kdml": "{plant|植物}", "Status": "Predicted"})
    assert is_result({"word": "reed", "Original KDML": ""})
    assert not is_result({"word": "reed", "kdml": "{plant|植物}", "status": "draft", "origin": "Old English"})
