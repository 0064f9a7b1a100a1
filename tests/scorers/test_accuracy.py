"""Floors under the packaged weights, a few points below what they score, and words that people type first."""

import json
import subprocess
import sys

import pytest

from sfcw import Predictor

ROWS = 600
ENGLISH, CHINESE, NO_BACKEND = ["en-train.tsv"], ["zh-train.txt"], {"backend": "none"}
# The weights saw the dev rows, so these floors catch a fault and measure nothing.
PROTOCOLS = {
    "synset": ("dev-synset", "dev-gold", ENGLISH, {}, {"strict": 62}),
    "synset with Chinese": ("dev-synset", "dev-gold", [*ENGLISH, "hownet"], {}, {"strict": 71}),
    "word": ("dev-word", "dev-gold", ENGLISH, NO_BACKEND, {"strict": 57}),
    "first": ("dev-first", None, ENGLISH, {}, {"strict": 74}),
    "borrowed": ("dev-borrowed", None, ENGLISH, NO_BACKEND, {"strict": 47}),
    "zh": ("zh-dev-word", "zh-dev-gold", CHINESE, {"top": 100}, {"map": 73}),
    "zh-defined": ("dev-zh-defined", None, ["zh-rest.txt", "babelsememe"], NO_BACKEND, {"root": 57, "tree_f1": 55}),
    "zh-sense": ("dev-zh-sense", None, None, {}, {"tree_f1": 76}),
    "zh-glossed": ("dev-zh-glossed", None, None, {}, {"set_f1": 95}),
    "context-en": ("dev-context-en", None, None, {}, {"synset": 68}),
    "context-zh": ("dev-context-zh", None, None, {}, {"set_f1": 64}),
    "prose-en": ("dev-prose-en", None, None, {}, {"root": 82}),
    "prose-zh": ("dev-prose-zh", None, None, {}, {"root": 80}),
    "names-en": ("dev-names-en", None, None, {}, {"root": 75}),
    "names-zh": ("dev-names-zh", None, None, {}, {"root": 65}),
    "new English words": ("dev-recent-en-bare", None, None, {}, {"root": 55}),
    "new Chinese words": ("dev-recent-zh-bare", None, None, {}, {"root": 68}),
}


@pytest.fixture
def splits(real_data, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "splits"
    if not folder.exists():
        for script in ("prepare.py", "prepare_senses.py"):
            subprocess.run([sys.executable, "-B", real_data / "bench" / script, folder], check=True)
    return folder


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_packaged_weights_hold_their_floor(protocol, real_data, splits, packaged_notes, minilm, tmp_path):
    rows, answers, names, options, floors = PROTOCOLS[protocol]
    lines = (splits / f"{rows}.jsonl").read_text("utf-8").splitlines()
    lines, answers = lines[:: len(lines) // ROWS or 1], answers or f"{rows}-gold"
    kb = {"kb": [splits / name if "." in name else name for name in names]} if names else {}
    predictor = Predictor(vectors=minilm, **kb, **options)
    (tmp_path / "in").write_text("\n".join(lines), "utf-8")
    results = predictor.predict_many(map(json.loads, lines))
    (tmp_path / "out").write_text("\n".join(result.to_json() for result in results), "utf-8")
    scoring = [real_data / "bench" / "score.py", tmp_path / "in", splits / f"{answers}.jsonl", tmp_path / "out"]
    figures = json.loads(subprocess.check_output([sys.executable, "-B", *scoring]))
    assert all(figures[name] >= floor for name, floor in floors.items()), figures
    # On few rows, calibration is mostly noise.
    assert len(lines) < 500 or figures.get("calibration_error", 0) < 12


@pytest.mark.parametrize(
    ("word", "definition", "root"),
    [
        ("苹果", "一种水果", "fruit|水果"),
        ("韭菜", "在股市中反复亏钱的散户投资者", "human|人"),
        ("外卖员", "给顾客送外卖食品的人", "human|人"),
    ],
)
def test_a_chinese_definition_outranks_the_spelling(real_data, packaged_notes, word, definition, root):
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


def test_the_papers_protocol_is_predicted_and_not_looked_up(sfcw, real_data):
    fields = ["--fields", real_data / "bench" / "replies.tsv"]
    report = json.loads(sfcw("eval", "paper", *fields, "--split", "dev", "--limit", 200, "--json").out.splitlines()[0])
    assert 50 < report["figures"]["strict"]["value"] < 80
