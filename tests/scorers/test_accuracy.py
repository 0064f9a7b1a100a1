"""Floors under the packaged weights, a few points below what they score, and words that people type first."""

import json
import subprocess
import sys

import pytest

from sfcw import Predictor

ROWS = 600
ENGLISH, CHINESE = ["en-train.tsv"], ["zh-train.txt"]
PROTOCOLS = {
    "synset": ("test-synset", "test-gold", ENGLISH, {}, {"strict": 58}),
    "synset with Chinese": ("test-synset", "test-gold", [*ENGLISH, "hownet"], {}, {"strict": 66}),
    "word": ("test-word", "test-gold", ENGLISH, {"backend": "none"}, {"strict": 53}),
    "borrowed": ("test-borrowed", "test-borrowed-gold", ENGLISH, {"backend": "none"}, {"strict": 43}),
    "zh": ("zh-test-word", "zh-test-gold", CHINESE, {"top": 100}, {"map": 73}),
    "zh-defined": (
        "test-zh-defined",
        "test-zh-defined-gold",
        ["zh-rest.txt", "babelsememe"],
        {"backend": "none"},
        {"root": 57, "tree_f1": 55},
    ),
}


@pytest.fixture
def splits(real_data, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "splits"
    if not folder.exists():
        for script in ("prepare.py", "prepare_senses.py"):
            subprocess.run([sys.executable, "-B", real_data / "bench" / script, folder], check=True)
    return folder


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_packaged_weights_hold_their_floor(protocol, real_data, splits, minilm, tmp_path):
    rows, answers, names, options, floors = PROTOCOLS[protocol]
    lines = (splits / f"{rows}.jsonl").read_text("utf-8").splitlines()
    lines = lines[:: len(lines) // ROWS]
    kb = [splits / name if "." in name else name for name in names]
    predictor = Predictor(kb=kb, vectors="none" if protocol.startswith("zh") else minilm, **options)
    (tmp_path / "in").write_text("\n".join(lines), "utf-8")
    results = predictor.predict_many(map(json.loads, lines))
    (tmp_path / "out").write_text("\n".join(result.to_json() for result in results), "utf-8")
    scoring = [real_data / "bench" / "score.py", tmp_path / "in", splits / f"{answers}.jsonl", tmp_path / "out"]
    figures = json.loads(subprocess.check_output([sys.executable, "-B", *scoring]))
    assert all(figures[name] >= floor for name, floor in floors.items()), figures
    assert figures["calibration_error"] < 8


@pytest.mark.parametrize(
    ("word", "definition", "root"),
    [
        ("苹果", "一种水果", "fruit|水果"),
        ("韭菜", "在股市中反复亏钱的散户投资者", "human|人"),
        ("外卖员", "给顾客送外卖食品的人", "human|人"),
    ],
)
def test_a_chinese_definition_outranks_the_spelling(real_data, word, definition, root):
    assert Predictor().predict(word, definition).tree.root == root


@pytest.mark.parametrize(
    ("word", "definition", "own", "neighbours"),
    [
        ("South Sudan", "a country in east central Africa, independent since 2011", "Africa|非洲", "Sudan|苏丹"),
        ("Zorbia", "a city in northern France", "France|法国", "US|美国"),
    ],
)
def test_a_name_takes_its_own_place_and_never_a_neighbours(real_data, minilm, word, definition, own, neighbours):
    result = Predictor(vectors=minilm).predict(word, definition)
    assert own in result.sememes
    assert not any(neighbours in kdml for kdml in (result.kdml, *(other.kdml for other in result.alternatives)))
