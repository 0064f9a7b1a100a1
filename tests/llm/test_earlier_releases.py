"""The files in stored/ were written by the commit that names them, for `--backend ollama`, from made-up replies."""

import json
import shutil
from pathlib import Path

import pytest

from sfcw import Predictor

STORED = Path(__file__).with_name("stored")
WHACKER = {"word": "whacker", "definition": "a tool for hitting things", "pos": "n"}


@pytest.fixture
def cached(home):
    (home / "replies").mkdir()
    shutil.copy(STORED / "8cdef8a.db", home / "replies" / "cache.db")
    return {"kb": "starter", "backend": "ollama", "max_calls": 0}


@pytest.fixture
def recorded():
    return {"kb": "starter", "replay": STORED / "8cdef8a.jsonl"}


@pytest.fixture(params=["cached", "recorded"])
def stored(request):
    return request.getfixturevalue(request.param)


def fields_of(result):
    return {field.kind: [word.word for word in field.words] for field in result.explanation.fields}


@pytest.mark.parametrize("scorer", ["fusion", "sfcw"])
def test_old_fields_answer_with_no_call(stored, scorer):
    whacker, hangry = Predictor(**stored, scorer=scorer).predict_many([WHACKER, "hangry"], explain=True)
    assert fields_of(whacker).items() >= {"synonym": ["hammer", "knife", "saw"], "taxonomic": ["tool"]}.items()
    assert fields_of(hangry)["character"] == ["hungry", "angry"]
    assert [(result.status, result.backend, result.retry) for result in (whacker, hangry)] == [
        ("predicted", "ollama", False)
    ] * 2


def test_an_old_pick_means_the_candidate_that_it_was_shown(stored):
    made = Predictor(**stored, scorer="sfcw", review=True)
    (result,) = made.predict_many([WHACKER])
    assert (result.kdml, result.reviewed) == ("{tool|用具}", True)
    assert made.with_options(review=False).predict_many([WHACKER])[0].kdml != result.kdml


def test_a_recording_is_not_asked_for_what_it_never_had(recorded):
    rows = ["hangry", {"word": "basher", "definition": "a heavy hammer"}, {"word": "dog", "context": "The dog barked."}]
    *answered, absent = Predictor(**recorded, review=True, review_below=1).predict_many([*rows, "other"])
    assert [(result.status, result.reviewed) for result in answered] == [("predicted", False)] * 2 + [("known", False)]
    assert "has no reply for the synonyms of 'other'" in absent.error


@pytest.mark.parametrize(
    ("row", "asked", "spared"),
    [
        ({"word": "zapper", "definition": "a device that kills insects"}, "synonyms", "hypernyms"),
        ({"word": "basher", "definition": "a heavy hammer"}, "hypernyms", "synonyms"),
    ],
)
def test_only_a_field_that_is_empty_or_absent_is_asked_for(cached, tmp_path, row, asked, spared):
    Predictor(**cached, dry_run=True, prompts_out=tmp_path / "asked.jsonl").predict_many([row])
    records = map(json.loads, (tmp_path / "asked.jsonl").read_text("utf-8").splitlines())
    (prompt,) = (record["prompt"] for record in records if record["reply"] is None)
    assert f'"{asked}"' in prompt
    assert f'"{spared}"' not in prompt


def test_an_empty_reply_in_the_cache_gives_way_to_an_answer(cached, sfcw, tmp_path):
    (file := tmp_path / "better.jsonl").write_text(
        (STORED / "8cdef8a.jsonl").read_text("utf-8").replace('"reply":""', '"reply":"knife"'), "utf-8"
    )
    assert "Added 1 replies" in sfcw("cache", "import", file).err
    assert Predictor(**cached, scorer="sfcw").predict("zapper", "a device that kills insects").central.word == "knife"


def test_a_script_that_answers_each_task_with_a_list_still_runs(tmp_path):
    file = tmp_path / "asked.jsonl"
    Predictor(kb="starter", backend="openai", dry_run=True, prompts_out=file).predict("hangry")
    replies = {"synonyms": "angry, irritable", "hypernyms": "angry", "parts": "hungry, angry"}
    records = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    file.write_text("\n".join(json.dumps({**record, "reply": replies[record["task"]]}) for record in records))
    assert Predictor(kb="starter", replay=file).predict("hangry").tree.root == "angry|生气"


@pytest.mark.parametrize("scorer", ["fusion", "sfcw"])
def test_a_recorded_pick_means_the_sense_that_it_was_shown(tmp_path, scorer):
    then, now, recording = tmp_path / "then.tsv", tmp_path / "now.tsv", tmp_path / "asked.jsonl"
    then.write_text(
        "word\tdefinition\tkdml\n头\tchief\t{human|人}\n头\thead\t{part|部件:PartPosition={head|头}}\n", "utf-8"
    )
    now.write_text("word\tkdml\n头\t{time|时间}\n头\t{head|头:whole={part|部件}}\n头\t{human|人}\n", "utf-8")
    row = {"word": "头", "context": "他的头很疼。"}
    Predictor(kb=then, scorer=scorer, backend="ollama", dry_run=True, prompts_out=recording).predict_many([row])
    (asked,) = map(json.loads, recording.read_text("utf-8").splitlines())
    recording.write_text(json.dumps(asked | {"reply": '{"sense": 2}'}))
    assert Predictor(kb=now, scorer=scorer, replay=recording).predict_many([row])[0].tree.root == "head|头"


def test_replies_from_llama_cpps_former_port_still_answer(sfcw, settings, tmp_path):
    """Nothing is sent: the replies are written into a dry run's prompts."""
    file, options = tmp_path / "replies.jsonl", settings | {"backend": "llama.cpp", "base_url": None}
    Predictor(**options | {"base_url": "http://localhost:9931/v1"}, dry_run=True, prompts_out=file).predict("whacker")
    file.write_text(file.read_text().replace('"reply":null', '"reply":"saw"'))
    assert Predictor(**options, replay=file).predict("whacker").central.word == "saw"
    sfcw("cache", "import", file)
    assert Predictor(**options, offline=True).predict("whacker").central.word == "saw"
    assert "at http://localhost:8080/v1" in Predictor(**options, offline=True).predict("basher").error
    assert Predictor(**options | {"base_url": "http://localhost:1/v1"}, offline=True).predict("whacker").retry
