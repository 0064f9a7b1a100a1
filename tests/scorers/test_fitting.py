import gzip
import json

import pytest

from sfcw import Predictor
from sfcw.errors import InputError

FIT = ("fit", "--kb", "starter", "--offline", "--examples", 400)
PREDICT = ("predict", "eye doctor", "--kb", "starter", "--offline")


def test_fitted_weights_are_written_and_used(starter, sfcw, tmp_path, write):
    weights = write("mine.weights", "older")
    assert sfcw(*FIT, "-o", weights, "--force").status == 0
    assert json.loads(gzip.decompress(weights.read_bytes()))["fitted_on"] == ["starter"]
    assert list(tmp_path.iterdir()) == [weights]
    own, packaged = (json.loads(sfcw(*PREDICT, "--json", *more).out) for more in (["--weights", weights], []))
    assert (own["status"], own["scorer"]) == ("predicted", "fusion")
    assert "human|人" in [ranked["sememe"] for ranked in own["ranking"][:5]]
    assert own["ranking"] != packaged["ranking"]

    sets = write("sets.tsv", "word\tsememes", "dog\tlivestock|牲畜")
    assert Predictor(kb=sets, backend="none", weights=weights).predict("big dog").sememes == ["livestock|牲畜"]


def test_fitting_on_chinese_sets_is_repeatable(sfcw, write, tmp_path):
    starts, ends = "鸡鸭鹅牛羊猪马鱼虾兔鹿狗", "肉场贩皮毛骨血油头尾"
    kb = write("kb.tsv", "word\tsememes", *(f"{a}{b}\tOf|{a}类 As|{b}类" for a in starts for b in ends))
    first, second = tmp_path / "first", tmp_path / "second"
    for weights in (first, second):
        assert sfcw("fit", "--kb", kb, "--offline", "--examples", 200, "-o", weights).status == 0
    assert first.read_bytes() == second.read_bytes()
    assert Predictor(kb=kb, backend="none", weights=first).predict("驴肉").ranking[0].sememe == "As|肉类"


def test_fit_refuses_to_overwrite(sfcw, write):
    weights = write("mine.weights", "precious")
    outcome = sfcw(*FIT, "-o", weights)
    assert outcome.status != 0
    assert "--force" in outcome.err
    assert weights.read_text() == "precious\n"


def test_fit_refuses_a_missing_folder(sfcw, tmp_path):
    assert "a folder that exists" in sfcw(*FIT, "-o", tmp_path / "missing" / "mine.weights").err


def test_fit_refuses_a_tiny_lexicon(sfcw, chinese, tmp_path):
    assert "needs 100 senses, not 19" in sfcw("fit", "--kb", chinese["kb"], "--offline", "-o", tmp_path / "w").err
    assert not (tmp_path / "w").exists()


def test_fit_refuses_fields_with_no_answers(starter, sfcw, write, tmp_path):
    fields = write("fields.jsonl", json.dumps({"word": "blorp", "synonyms": ["dog"]}))
    assert "no row of --fields has an answer" in sfcw(*FIT, "--fields", fields, "-o", tmp_path / "w").err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a weights file"),
        (b"word\tkdml\n", "not a weights file"),
        (gzip.compress(b'{"format": 1}', mtime=0)[:-6], "not a weights file"),
        (gzip.compress(b"[1, 2]", mtime=0), "not a weights file"),
        (gzip.compress(b'{"format": 999}', mtime=0), "format 999.*run `sfcw fit` again"),
    ],
    ids=["empty", "a table", "cut short", "other JSON", "another format"],
)
def test_a_bad_weights_file_is_refused(starter, tmp_path, content, message):
    (tmp_path / "bad.weights").write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.weights.*{message}"):
        Predictor(**starter, weights=tmp_path / "bad.weights").predict("eye doctor")


def test_a_missing_weights_file_is_refused(starter, tmp_path):
    with pytest.raises(InputError, match=r"missing\.weights"):
        Predictor(**starter, weights=tmp_path / "missing.weights").predict("eye doctor")
