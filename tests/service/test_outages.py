"""A provider that fails in the middle of an upload costs none of the rows that were done, and no reply."""

import json

import pytest
from llm.loopback import CUT, failure
from playwright.sync_api import expect

WORDS = [f"qz{number:03}x" for number in range(140)]
ANSWERED = 70
"""Partway into the second of the batches in which an upload is answered."""


def fail_partway(provider, how):
    provider.answer = lambda request: provider.reply if request.word in WORDS[:ANSWERED] else how


def annotate(client):
    response = client.post(
        "/v1/annotate", content="\n".join(WORDS), headers={"Content-Type": "application/octet-stream"}
    )
    results = list(map(json.loads, response.text.splitlines()))
    assert (response.status_code, [result["word"] for result in results]) == (200, WORDS)
    return results


@pytest.mark.parametrize(
    ("status", "cause"), [(401, "did not accept the key"), (402, "no credit"), (500, "server error"), (0, "connection")]
)
def test_every_row_comes_back_and_no_reply_is_paid_for_twice(serve, provider, status, cause):
    options = provider.options | {"retries": 0, "concurrency": 1, "parameters": {"sfcw.fields": "synonym"}}
    fail_partway(provider, failure(status, f"Sorry, {provider.key}") if status else CUT)
    client = serve(options)
    results = annotate(client)
    assert {result["status"] for result in results[:64]} == {"predicted"}
    assert all(result["status"] == "error" and cause in result["error"] for result in results[ANSWERED:])
    assert provider.key not in json.dumps(results)
    assert client.post("/v1/predict", json={"word": "dog"}).json()["status"] == "known"

    provider.answer, provider.requests = lambda request: provider.reply, []
    assert {result["status"] for result in annotate(serve(options))} == {"predicted"}
    assert [request.word for request in provider.requests] == WORDS[ANSWERED:]


def test_the_page_keeps_the_rows_that_were_done_and_shows_the_cause(visit, serve, provider):
    fail_partway(provider, failure(402, "Insufficient Balance"))
    page = visit(serve(provider.options), "/?view=list")
    expect(page.locator("#list .limits")).to_contain_text("up to")
    page.set_input_files("[type=file]", {"name": "words.txt", "mimeType": "", "buffer": "\n".join(WORDS).encode()})
    expect(page.locator(".results")).to_contain_text("140 rows: 64 predicted, 76 failed")
    expect(page.locator("tbody tr").first).to_contain_text("no credit or quota left")
