"""Concurrency, sharing, caps and dry runs."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from sfcw.errors import BackendError, UsageError

WORDS = [f"whacker{n}" for n in range(24)]


def answer_slowly(server, seconds):
    """Gives an event that is set when the first request arrives."""
    arrived = threading.Event()

    def answer(request):
        arrived.set()
        server.closing.wait(seconds)
        return "hammer"

    server.answer = answer
    return arrived


def test_the_concurrency_limit_holds_across_threads(predictor, server):
    together, active, most = threading.Barrier(4, timeout=20), set(), []

    def answer(request):
        active.add(request.word)
        most.append(len(active))
        together.wait()
        active.remove(request.word)
        return "hammer"

    server.answer = answer
    made = predictor(concurrency=4)
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(made.prefetch, [WORDS[n::6] for n in range(6)]))
    assert (max(most), made.usage.calls, made.usage.failures) == (4, 24, 0)


def test_the_same_prompt_is_sent_once(predictor, server):
    made = predictor()
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(made.prefetch, [WORDS * 2] * 6))
    assert sorted(request.word for request in server.requests) == sorted(WORDS)
    assert (made.usage.calls, made.usage.cache_hits) == (24, 11 * 24)


def test_max_calls_stops_the_run_and_keeps_what_was_paid_for(predictor, server):
    made = predictor(max_calls=10)
    with ThreadPoolExecutor(2) as threads:
        runs = [threads.submit(made.prefetch, WORDS[n::2]) for n in range(2)]
    assert all("stopped at --max-calls 10" in str(run.exception()) for run in runs)
    assert len(server.requests) == 10
    assert {result.status for result in predictor(max_calls=14).predict_many(WORDS)} == {"predicted"}
    assert {result.status for result in predictor(max_calls=0).predict_many(WORDS)} == {"predicted"}


def test_the_limit_is_not_reported_before_another_threads_calls_are_made(predictor, server):
    made, arrived = predictor(max_calls=5, concurrency=1), answer_slowly(server, 0.05)
    with ThreadPoolExecutor(1) as threads:
        threads.submit(made.prefetch, WORDS)
        arrived.wait(20)
        with pytest.raises(BackendError, match="stopped at --max-calls 5"):
            made.predict("basher")
        made.stop()
    assert len(server.requests) == 5
    assert {result.status for result in predictor(max_calls=0).predict_many(WORDS[:5])} == {"predicted"}


def test_derived_predictors_share_the_limit_and_the_count(predictor):
    made = predictor(max_calls=1)
    made.with_options(kb="starter", top=3).predict("whacker")
    assert made.usage.calls == 1
    with pytest.raises(BackendError, match="stopped at --max-calls 1"):
        made.predict("basher")


def test_prefetched_rows_are_scored_without_a_call(predictor, server):
    prefetched = predictor().prefetch(WORDS)
    worker = predictor()
    assert worker.score(prefetched) == predictor().predict_many(WORDS)
    assert (worker.usage.calls, worker.usage.cache_hits) == (0, 0)


def test_stopping_drops_queued_calls_and_keeps_the_one_sent(predictor, server):
    made, arrived = predictor(concurrency=1), answer_slowly(server, 0.5)
    with ThreadPoolExecutor(1) as threads:
        run = threads.submit(made.prefetch, WORDS)
        arrived.wait(20)
        made.stop()
    assert "stopped" in str(run.exception())
    assert len(server.requests) == made.usage.calls < len(WORDS)
    assert predictor(max_calls=0).predict(WORDS[0]).status == "predicted"


def test_offline_answers_from_the_cache_alone(predictor, server):
    online = predictor().predict("whacker")
    cached, other = predictor(offline=True).predict_many(["whacker", "basher"])
    assert cached == online
    assert other.warnings[0].startswith("provider failed")
    assert "offline" in other.error
    assert len(server.requests) == 1


def test_a_dry_run_writes_a_recording_that_lacks_only_replies(sfcw, flags, server, tmp_path):
    file = tmp_path / "prompts.jsonl"
    status, out, err = sfcw("predict", "whacker", *flags, "--dry-run", "--prompts-out", file)
    assert (status, out, server.requests) == (0, "", [])
    assert err.splitlines()[-1].startswith("LLM dry run: would make up to 3 calls with about ")
    records = [json.loads(line) for line in file.read_text().splitlines()]
    assert [(r["task"], r["reply"]) for r in records] == [("synonyms", None), ("parts", None), ("hypernyms", None)]

    replay = ["predict", "whacker", "--kb", "starter", "--scorer", "sfcw", "--replay", file, "--json"]
    assert "has no reply for the synonyms of 'whacker'" in sfcw(*replay).err
    file.write_text("".join(json.dumps(record | {"reply": "saw"}) + "\n" for record in records))
    assert json.loads(sfcw(*replay).out)["central"]["word"] == "saw"


def test_a_dry_run_counts_neither_repeats_nor_what_is_cached(predictor):
    predictor().predict("whacker")
    dry = predictor(dry_run=True, parameters={"sfcw.fields": "synonym"})
    dry.predict_many(["whacker", "basher", "basher"])
    dry.predict("basher")
    assert (dry.usage.planned_calls, dry.usage.cache_hits, dry.usage.calls) == (1, 1, 0)


def test_prompts_out_needs_a_dry_run_and_spares_the_recording(predictor, tmp_path):
    file = tmp_path / "prompts.jsonl"
    with pytest.raises(UsageError, match="needs --dry-run"):
        predictor(prompts_out=file)
    with pytest.raises(UsageError, match="would overwrite"):
        predictor(prompts_out=file, replay=file, dry_run=True)


def test_prompts_out_replaces_only_unanswered_prompts(predictor, tmp_path):
    file = tmp_path / "prompts.jsonl"
    for word in ("whacker", "basher"):
        predictor(dry_run=True, prompts_out=file).predict(word)
    assert "whacker" not in file.read_text()
    for precious in (file.read_text().replace('"reply":null', '"reply":"saw"', 1), "word\nwhacker\n", '{"word": "a"}'):
        file.write_text(precious)
        with pytest.raises(UsageError, match="choose another name"):
            predictor(dry_run=True, prompts_out=file)
        assert file.read_text() == precious
