"""The cache, recordings and replay."""

import io
import json
import subprocess
import sys
import threading

import diskcache
import pytest

from sfcw import Predictor
from sfcw.errors import BackendError, InputError, UsageError
from sfcw.llm.records import Record

PLAIN = {"kb": "starter", "scorer": "sfcw", "fallback": "none"}
# Format 1, as users have stored it. The key is the cache's for this record.
SAMPLE = (
    '{"format":1,"provider":"theirs","address":"http://localhost:1/v1","model":"m","settings":{"temperature":0},'
    '"task":"synonyms","word":"whacker","prompt":"synonyms of whacker","reply":"1. Saw","input_tokens":9}'
)
SAMPLE_KEY = "997b4fbfad8141ae9e25b04b6539bff677628d114b5c18e636c52254cf99ee35"


@pytest.fixture
def recording(sfcw, tmp_path):
    def export(*options):
        assert sfcw("cache", "export", tmp_path / "replies.jsonl", *options).status == 0
        return tmp_path / "replies.jsonl"

    return export


def test_a_stored_recording_replays_without_its_provider(tmp_path):
    (tmp_path / "sample.jsonl").write_text(f"{SAMPLE}\r\n\r\n", "utf-8-sig")
    (tmp_path / "prompt.txt").write_text("$relation of $word")
    result = Predictor(**PLAIN, replay=tmp_path / "sample.jsonl", prompt=tmp_path / "prompt.txt").predict("whacker")
    assert (result.backend, result.central.word) == ("theirs", "saw")


def test_a_stored_cache_entry_is_found(home, tmp_path):
    with diskcache.Cache(home / "replies") as store:
        store[SAMPLE_KEY] = SAMPLE
    (home / "settings.toml").write_text(
        '[backends.theirs]\nbase_url = "http://localhost:1/v1/"\nmodel = "m"\nsettings = {temperature = 0}'
    )
    (tmp_path / "prompt.txt").write_text("$relation of $word")
    made = Predictor(**PLAIN, backend="theirs", prompt=tmp_path / "prompt.txt", offline=True)
    assert made.predict("whacker").central.word == "saw"


def test_the_key_covers_all_that_decides_a_reply(predictor, server, home):
    predictor().predict("whacker")
    predictor().predict("whacker", "a tool")
    predictor(model="other").predict("whacker")
    predictor(base_url=f"{server.url}/other").predict("whacker")
    predictor(backend="deepseek").predict("whacker")
    predictor(timeout=5, concurrency=2, top=1, base_url=f"{server.url}/").predict("whacker")
    assert len(server.requests) == 5
    (home / "settings.toml").write_text("[backends.openai.settings]\nseed = 1")
    predictor().predict("whacker")
    assert server.requests[5].body["seed"] == 1


def test_replay_needs_no_backend_and_fails_only_the_rows_it_lacks(predictor, recording, server, tmp_path, monkeypatch):
    live = predictor().predict("whacker")
    file = recording()
    monkeypatch.setenv("SFCW_HOME", str(tmp_path / "empty"))
    monkeypatch.setitem(sys.modules, "openai", None)
    found, missing = Predictor(**PLAIN, replay=file, offline=True).predict_many(["whacker", "water meter"])
    assert found == live
    assert (missing.status, missing.kdml) == ("error", None)
    assert missing.error.startswith("replies.jsonl has no reply for the synonyms of 'water meter'")
    assert len(server.requests) == 1
    assert not (tmp_path / "empty" / "replies").exists()


def test_a_recording_of_several_models_needs_a_choice(predictor, recording, server):
    for backend, model, reply in [("openai", "a", "saw"), ("openai", "b", "apple"), ("ollama", "c", "dog")]:
        server.answer = lambda request, reply=reply: reply
        predictor(backend=backend, model=model).predict("whacker")

    def central(**choice):
        result = Predictor(**PLAIN, replay=recording(), **choice).predict("whacker")
        return result.error or result.central.word

    with pytest.raises(UsageError, match="choose one with --backend"):
        central()
    with pytest.raises(UsageError, match="choose one with --model"):
        central(backend="openai")
    assert [central(backend="openai", model="a"), central(model="b"), central(backend="ollama")] == [
        "saw",
        "apple",
        "dog",
    ]
    assert "it holds ollama c at" in central(backend="gemini")


def test_export_is_sorted_and_import_restores_it(sfcw, predictor, recording, server):
    predictor().predict_many(["zapper", "basher", "whacker"])
    exported = (file := recording()).read_text()
    assert [json.loads(line)["word"] for line in exported.splitlines()] == ["basher", "whacker", "zapper"]
    assert "3 replies, 150 input and 15 output tokens" in sfcw("cache", "stats").out
    assert sfcw("cache", "clear", "--yes").status == 0
    assert "3 replies that this export lacks" in sfcw("cache", "export", file).err
    assert "Added 3 replies" in sfcw("cache", "import", file).err
    assert "Added 0 replies" in sfcw("cache", "import", file).err
    assert recording().read_text() == exported
    assert predictor(max_calls=0).predict("zapper").status == "predicted"


def test_an_export_that_fails_halfway_leaves_the_earlier_one(sfcw, predictor, recording, monkeypatch):
    predictor().predict("whacker")
    before = (file := recording()).read_bytes()
    predictor().predict("basher")

    def to_json(record):
        if record.word == "whacker":
            raise OSError("the disk is full")
        return "{}"

    monkeypatch.setattr(Record, "to_json", to_json)
    assert "the disk is full" in sfcw("cache", "export", file).err
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


def test_export_replaces_another_file_only_by_force(sfcw, tmp_path):
    (file := tmp_path / "words.txt").write_text("whacker\n")
    assert "is not a recording" in sfcw("cache", "export", file).err
    assert file.read_text() == "whacker\n"
    assert sfcw("cache", "export", file, "--force").status == 0


@pytest.mark.parametrize(("typed", "left"), [("", 1), ("n\n", 1), ("y\n", 0)])
def test_clear_asks_first(sfcw, predictor, monkeypatch, typed, left):
    predictor().predict("whacker")
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    assert sfcw("cache", "clear").status == left
    assert sfcw("cache", "stats").out.startswith(f"{left} replies")


@pytest.mark.parametrize(
    ("line", "cause"),
    [("{", "line 2 is not a recorded reply"), ('{"format":1}', "line 2 is not"), ('{"format":2}', "upgrade sfcw")],
)
def test_a_bad_recording_is_refused_whole(sfcw, tmp_path, line, cause):
    (file := tmp_path / "bad.jsonl").write_text(f"{SAMPLE}\n{line}\n")
    assert cause in sfcw("cache", "import", file).err
    assert sfcw("cache", "stats").out.startswith("0 replies")
    with pytest.raises(InputError, match=cause):
        Predictor(replay=file)


def test_a_pickle_in_the_cache_is_never_loaded(predictor, home):
    predictor().predict("whacker")
    with diskcache.Cache(home / "replies") as store:
        assert store.eviction_policy == "none"
        store[next(iter(store))] = {"stored": "as a pickle"}
    with pytest.raises(BackendError, match="an entry that sfcw did not write"):
        predictor().predict("whacker")


def test_replies_survive_kill_9_while_another_process_writes(predictor, settings, server):
    words, stuck = [f"whacker{n}" for n in range(20)], threading.Event()

    def answer(request):
        if request.word == words[10] and not stuck.is_set():
            stuck.set()
            server.closing.wait()
        return "hammer"

    server.answer = answer
    code = f"import sfcw; sfcw.Predictor(**{settings}, concurrency=1).predict_many({words})"
    with subprocess.Popen([sys.executable, "-c", code]) as child:
        assert stuck.wait(60)
        predictor().predict_many(words[15:])
        child.kill()
    again = predictor()
    again.predict_many(words)
    assert (again.usage.calls, again.usage.cache_hits) == (5, 15)
