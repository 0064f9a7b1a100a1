"""A text goes to an LLM only if both the operator and the request say so."""

import pytest

TEXT = {"text": "The qzxv works."}


@pytest.fixture(autouse=True)
def spacy():
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's English model")


def test_a_service_that_was_not_started_for_it_refuses(serve, provider):
    client = serve(provider.options)
    refusal = client.post("/v1/tag", json=TEXT | {"send_text": True})
    assert client.get("/v1/about").json()["send_text"] is False
    assert (refusal.status_code, "--send-text" in refusal.json()["error"], provider.requests) == (422, True, [])


def test_only_a_request_that_asks_for_it_is_sent(serve, provider):
    provider.answer = lambda request: "1|0|one who heals|doctor"
    client = serve(provider.options, send_text=True)
    assert client.get("/v1/about").json()["send_text"] is True
    assert (client.post("/v1/tag", json=TEXT).status_code, provider.requests) == (200, [])
    word = client.post("/v1/tag", json=TEXT | {"send_text": True}).json()["words"][0]
    assert (word["definition"], word["sememes"][0], len(provider.requests)) == ("one who heals", "human|人", 1)


def test_a_words_other_senses_are_found_without_the_llm(serve, provider):
    client = serve(provider.options, send_text=True)
    (word,) = client.post("/v1/tag", json={"text": "The doctor."}).json()["words"]
    senses = client.post("/v1/tag/senses", json={"word": word, "sentence": "The doctor."}).json()["words"]
    assert (senses[0]["sense"], senses[0]["kdml"], provider.requests) == (word["sense"], word["kdml"], [])
