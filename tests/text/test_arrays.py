"""Results as a matrix, and as a DataFrame."""

import sys

import numpy as np
import pytest
from scipy.sparse import load_npz

from sfcw import Prediction, Predictor, SfcwError, Tagger, sememe_matrix, to_frame
from sfcw.prediction import KnownSense, RankedSememe

HUMAN, TOOL, WATER, FOOD = "human|人", "tool|用具", "water|水", "food|食品"


def cells(matrix, sememes):
    return [{sememes[at]: round(float(row[at]), 3) for at in row.nonzero()[0]} for row in matrix.toarray()]


def test_scipy_and_numpy_load_it_and_every_run_has_the_same_columns(sfcw, folder):
    for name, words in (("en", "eat\nqzxv\nice doctor\neat\n"), ("zh", "医生\n")):
        (folder / f"{name}.txt").write_text(words, "utf-8")
        assert sfcw("matrix", f"{name}.txt", "-o", f"{name}.npz").status == 0
    with np.load("en.npz", allow_pickle=False) as english, np.load("zh.npz", allow_pickle=False) as chinese:
        sememes = english["sememes"].tolist()
        assert (english["words"].tolist(), chinese["sememes"].tolist()) == (
            ["eat", "qzxv", "ice doctor", "eat"],
            sememes,
        )
    eat, unknown, compound, again = cells(load_npz("en.npz"), sememes)
    assert (eat, unknown, again) == ({"eat|吃": 1}, {}, eat)
    assert compound == dict.fromkeys(Predictor().predict("ice doctor").sememes, 1)
    assert cells(load_npz("zh.npz"), sememes) == [{HUMAN: 1, "medical|医": 1}]


@pytest.mark.parametrize(
    ("senses", "values", "expected"),
    [
        ("first", "membership", {HUMAN: 1}),
        ("all", "membership", {HUMAN: 1, TOOL: 1, FOOD: 1}),
        ("first", "scores", {HUMAN: 0.9, WATER: 0.1}),
        ("all", "scores", {HUMAN: 0.9, TOOL: 0.4, WATER: 0.1, FOOD: 0.7}),
    ],
)
def test_options_choose_the_senses_and_the_values(senses, values, expected):
    listed = [KnownSense(None, [name], None, None, None, confidence=0.7) for name in (HUMAN, TOOL, FOOD)]
    ranking = [RankedSememe(HUMAN, 0.9), RankedSememe(TOOL, 0.4), RankedSememe(WATER, 0.1)]
    result = Prediction(word="hand", status="predicted", sememes=[HUMAN], senses=listed, ranking=ranking)
    matrix, _, sememes = sememe_matrix([result], senses=senses, values=values)
    assert cells(matrix, sememes) == [expected]


def test_a_name_outside_the_taxonomy_moves_no_column():
    plain, odd = sememe_matrix([]), sememe_matrix([Prediction(word="a", status="known", sememes=["mine|我的", HUMAN])])
    assert odd.sememes == [*plain.sememes, "mine|我的"]
    assert cells(odd.matrix, odd.sememes) == [{HUMAN: 1, "mine|我的": 1}]
    with pytest.raises(SfcwError, match="first or all"):
        sememe_matrix([], senses="every")


def test_a_matrix_replaces_no_file_unasked(sfcw, folder):
    (folder / "out.npz").write_text("mine")
    assert "--force" in sfcw("matrix", "kb.csv", "-o", "out.npz").err
    assert "end its name with .npz" in sfcw("matrix", "kb.csv", "-o", "kb.csv", "--force").err
    assert sfcw("matrix", "kb.csv", "-o", "out.npz", "--force").status == 0


def test_predictions_become_a_data_frame_with_the_users_columns():
    pytest.importorskip("pandas")
    frame = to_frame(Predictor().predict_many([{"word": "eat", "count": 3}, {"word": "qzxv", "count": 5}]))
    assert frame[["word", "count", "status", "sememes"]].to_numpy().tolist() == [
        ["eat", 3, "known", ["eat|吃"]],
        ["qzxv", 5, "abstained", []],
    ]
    assert frame["ranking"][0] == [{"sememe": "eat|吃", "score": 1}]
    assert to_frame([]).empty


def test_tagged_words_become_a_data_frame(spacy):
    pytest.importorskip("pandas")
    assert to_frame(Tagger().tag("A child ate."))[["lemma", "start"]].to_numpy().tolist() == [["child", 2], ["eat", 8]]


def test_without_pandas_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(SfcwError, match=r"sfcw\[pandas\]"):
        to_frame([])
