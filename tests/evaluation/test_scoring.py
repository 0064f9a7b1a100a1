"""The metrics, on predictions from a file, against figures worked out by hand."""

import json
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfcw.evaluation.answers import Answer, Guess
from sfcw.evaluation.metrics import RowScores, gains, tree_scores

HUMAN, TOOL, WATER, MEASURE = "human|人", "tool|用具", "water|水", "measure|测量"
METER = f"{{{TOOL}:{{{MEASURE}:content={{{WATER}}},instrument={{~}}}}}}"


@pytest.fixture
def score(sfcw, tmp_path):
    def run(answers, predictions, *options):
        for name, rows in {"gold": answers, "out": predictions}.items():
            lines = (json.dumps({"id": number} | row) + "\n" for number, row in enumerate(rows))
            (tmp_path / f"{name}.jsonl").write_text("".join(lines))
        return sfcw("eval", "--gold", tmp_path / "gold.jsonl", "--predictions", tmp_path / "out.jsonl", *options)

    return run


def values(figures):
    return {name: round(figure["value"], 1) for name, figure in figures.items()}


def figures(outcome):
    return values(json.loads(outcome.out)["figures"])


def test_a_tree_is_scored_by_paths_edges_and_nodes(score):
    # Four nodes against three. Only the root's path is shared, but water hangs from measure in both.
    wrong_middle = f"{{{TOOL}:{{{HUMAN}:{{{MEASURE}:{{{WATER}}}}}}}}}"
    gold = f"{{{TOOL}:{{{MEASURE}:{{{WATER}}}}}}}"
    assert figures(score([{"kdml": gold}], [{"kdml": wrong_middle}], "--json")) == {
        "root": 100,
        "strict": 28.6,
        "edge": 57.1,
        "vertex": 85.7,
        "set_f1": 85.7,
        "exact": 0,
        "abstained": 0,
    }


def test_a_reference_is_a_node_but_not_a_sememe(score):
    found = figures(score([{"kdml": METER}], [{"kdml": f"{{{TOOL}:{{{MEASURE}:content={{{WATER}}}}}}}"}], "--json"))
    assert (found["vertex"], found["set_f1"]) == (85.7, 100)


def test_roles_count_only_for_exact_trees_and_order_never(score):
    reordered = f"{{{TOOL}:{{{MEASURE}:instrument={{~}},content={{{WATER}}}}}}}"
    predictions = [{"kdml": reordered}, {"kdml": METER.replace("content", "patient")}]
    found = figures(score([{"kdml": METER}] * 2, predictions, "--json"))
    assert (found["strict"], found["exact"]) == (100, 50)


def test_sets_are_ranked_and_matched_by_either_half_of_a_name(score):
    ranking = [{"sememe": name, "score": 1} for name in (TOOL, HUMAN, WATER)]
    found = figures(score([{"sememes": "用具, water, 测量"}], [{"sememes": [TOOL], "ranking": ranking}], "--json"))
    assert found == {"map": round(100 * (1 + 2 / 3) / 3, 1), "set_f1": 50, "abstained": 0}


def test_missing_abstained_and_failed_rows_score_zero(score):
    outcome = score([{"kdml": METER}] * 4, [{"kdml": METER}, {"kdml": None}, {"error": "no such synset"}], "--json")
    assert (figures(outcome)["strict"], figures(outcome)["abstained"]) == (25, 50)
    assert outcome.status == 1
    assert "lacks 1 of the rows" in outcome.err
    assert "no such synset" in outcome.out


def test_intervals_and_confidence(score):
    predictions = [{"kdml": METER, "confidence": 0.9}, {"kdml": f"{{{HUMAN}}}", "confidence": 0.3}] * 10
    found = json.loads(score([{"kdml": METER}] * 20, predictions, "--json").out)["figures"]
    assert found["strict"] == {"value": 50, "margin": pytest.approx(209.3 * (0.25 / 19) ** 0.5, abs=0.01)}
    assert found["set_f1_surest_half"]["value"] == 100
    assert found["calibration_error"]["value"] == pytest.approx(20)
    text = score([{"kdml": METER}] * 20, predictions).out
    assert "50.0 ±24.0" in text
    assert "calibration error 20.0" in text


def test_a_gain_has_the_interval_of_the_paired_differences():
    before = [RowScores({"strict": row % 2 * 0.5}, 0) for row in range(20)]
    after = [RowScores({"strict": row.scores["strict"] + 0.25}, 0) for row in before]
    gain = gains(before, after)["strict"]
    assert (gain.value, gain.margin) == (25, 0)


def test_breakdowns_group_rows_by_their_answers(score):
    answers = [{"kdml": METER, "pos": "Noun"}, {"kdml": f"{{{MEASURE}}}", "pos": "v"}, {"kdml": f"{{{HUMAN}}}"}]
    predictions = [{"kdml": f"{{{TOOL}}}"}, {"kdml": f"{{{MEASURE}}}"}, {"kdml": f"{{{WATER}}}"}]
    options = [f"--study={name}" for name in ("pos", "depth", "size", "layers")]
    found = {
        name: {line["label"]: (line["rows"], values(line["figures"])["strict"]) for line in table["lines"]}
        for name, table in json.loads(score(answers, predictions, "--json", *options).out)["studies"].items()
    }
    assert found["pos"] == {"noun": (1, 40), "verb": (1, 100), "not given": (1, 0)}
    assert found["depth"] == found["size"] == {"1": (2, 50), "3": (1, 40)}
    assert [found["layers"][depth][1] for depth in "123"] == [66.7, 55.6, 46.7]


@pytest.mark.parametrize(
    ("answers", "predictions"),
    [
        ([{"kdml": METER}, {"sememes": [HUMAN]}], [{"kdml": METER}, {"kdml": f"{{{HUMAN}}}"}]),
        ([{"kdml": METER}], [{"sememes": [TOOL, MEASURE, WATER]}]),
    ],
)
def test_trees_are_scored_as_sets_where_one_side_lacks_them(score, answers, predictions):
    outcome = score(answers, predictions, "--json")
    assert figures(outcome)["set_f1"] == 100
    assert "Scored as sets" in outcome.out


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ([{"kdml": METER, "confidence": 71}], "line 1: the `ranking` or the `confidence`"),
        ([{"kdml": METER, "ranking": "first"}], "line 1: the `ranking` or the `confidence`"),
        ([{"sememes": [3]}], "`sememes` must be text"),
        ([{"id": "other", "kdml": METER}], "none of the rows' ids"),
        ([{"kdml": METER}, {"id": 0, "kdml": f"{{{HUMAN}}}"}], "different predictions with the id '0'"),
        ([], "out.jsonl has no rows"),
    ],
)
def test_bad_predictions_are_refused(score, predictions, message):
    outcome = score([{"kdml": METER}], predictions)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err


def test_the_plot_is_drawn_only_from_confidence(score, tmp_path):
    pytest.importorskip("matplotlib")
    picture = tmp_path / "plot.png"
    outcome = score([{"kdml": METER}], [{"kdml": METER}], "--plot", picture)
    assert "no confidence" in outcome.err
    assert "Strict" in outcome.out
    assert not picture.exists()
    assert score([{"kdml": METER}], [{"kdml": METER, "confidence": 0.5}], "--plot", picture).status == 0
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert "--force" in score([{"kdml": METER}], [{"kdml": METER, "confidence": 0.5}], "--plot", picture).err


def test_without_matplotlib_the_extra_is_named_before_any_work(score, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = score([{"kdml": METER}], [{"kdml": METER, "confidence": 0.5}], "--plot", tmp_path / "plot.png")
    assert (outcome.status, outcome.out) == (2, "")
    assert "install sfcw[plot]" in outcome.err


names = st.sampled_from([HUMAN, TOOL, WATER])
trees = st.recursive(
    names.map("{{{}}}".format),
    lambda below: st.builds(lambda name, nodes: f"{{{name}:{','.join(nodes)}}}", names, st.lists(below, min_size=1)),
    max_leaves=8,
).map(Answer.read)


@given(trees, trees)
def test_tree_scores_are_symmetric_ordered_and_perfect_on_equal_trees(first, second):
    scores = tree_scores(Guess(first), second)
    assert scores == tree_scores(Guess(second), first)
    assert 0 <= scores["exact"] <= scores["strict"] <= scores["edge"] <= scores["vertex"] <= 1
    assert set(tree_scores(Guess(first), first).values()) == {1}
