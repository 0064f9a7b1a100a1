"""An LLM's guesses at a description."""

import json

from llm.loopback import failure


def test_one_call_gives_the_guesses_and_a_recording_replays_it(sfcw, flags, server, tmp_path):
    server.answer = lambda request: "nurse, army doctor"
    outcome = sfcw("find", "heals\nthe sick", "--json", *flags)
    assert [found["word"] for found in json.loads(outcome.out)[:2]] == ["nurse", "army doctor"]
    assert [request.prompt.splitlines()[-1] for request in server.requests] == ["Description: heals the sick"]
    sfcw("cache", "export", tmp_path / "replies.jsonl")
    replayed = sfcw("find", "heals the sick", "--json", *flags[:6], "--replay", tmp_path / "replies.jsonl")
    assert (json.loads(replayed.out)[0]["word"], len(server.requests)) == ("nurse", 1)


def test_a_pattern_and_a_dry_run_ask_nothing(sfcw, flags, server):
    assert "doctor" in sfcw("find", "--tree", "{human:{doctor}}", *flags).out
    assert (sfcw("find", "heals the sick", "--dry-run", *flags).status, server.requests) == (0, [])


def test_a_failed_call_is_reported(sfcw, flags, server):
    server.answer = lambda request: failure(500, "out of order")
    outcome = sfcw("find", "heals the sick", "--retries", 0, *flags)
    assert (outcome.status, "out of order" in outcome.err) == (1, True)
