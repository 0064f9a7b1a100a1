"""Every way in which a provider fails gives a clear message, and loses no reply."""

import pickle
import time
from email.utils import formatdate

import pytest
from llm.loopback import CUT, DRIP, Response, completion, failure

from sfcw.errors import BackendError
from sfcw.llm.connection import MAX_FAILURES_IN_A_ROW, Connection

KEY = "sk-very-secret"
WORDS = ["first", "broken one", "third"]
ROWS = [{"word": word, "definition": "a thing"} for word in WORDS]


def gemini_limit(quota):
    details = [{"violations": [{"quotaId": f"GenerateRequestsPer{quota}PerProjectPerModel"}]}, {"retryDelay": "37s"}]
    return Response(429, [{"error": {"code": 429, "message": "You exceeded your current quota", "details": details}}])


GEMINI_FILTER = Response(200, {"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]})
QWEN_FILTER = failure(400, "Input data may contain inappropriate content.", "data_inspection_failed")
AZURE_FILTER = failure(400, "The response was filtered", "content_filter")


@pytest.fixture
def waits(monkeypatch):
    """The seconds that each retry would have slept."""
    slept = []
    monkeypatch.setattr(Connection, "_sleep", lambda _, seconds: slept.append(seconds))
    return slept


def breaking(server, how):
    server.answer = lambda request: how() if request.word == WORDS[1] and request.task == "synonyms" else "hammer"


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (failure(401, f"Incorrect API key provided: {KEY}"), "did not accept the key"),
        (failure(400, "API key not valid. Please pass a valid API key."), "did not accept the key"),
        (failure(403), "did not accept the key"),
        (failure(404, "The model does not exist"), "not a known model or address"),
        (failure(429, "You exceeded your current quota", "insufficient_quota"), "no credit or quota"),
        (failure(402, "Insufficient Balance"), "no credit or quota"),
        (failure(429, "余额不足或无可用资源包,请充值。", "1113"), "no credit or quota.*余额不足"),
        (failure(400, "Access denied", "Arrearage"), "no credit or quota"),
        (gemini_limit("Day"), "no credit or quota"),
        (failure(400, "You have reached your specified API usage limits."), "no credit or quota"),
        (failure(400, "Unsupported parameter: 'max_tokens'"), "rejects a setting"),
        (failure(400, 'Invalid JSON payload received. Unknown name "seed": Cannot find field.'), "rejects a setting"),
        (failure(400, "User location is not supported for the API use."), "does not serve this country"),
        (failure(403, "Country, region, or territory not supported"), "does not serve this country"),
        (failure(403, "Forbidden", "unsupported_country_region_territory"), "does not serve this country"),
    ],
)
def test_errors_that_stop_the_run(predictor, server, client, monkeypatch, response, cause):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    breaking(server, lambda: response)
    with pytest.raises(BackendError, match=cause) as caught:
        predictor(concurrency=1).predict_many(ROWS)
    assert [request.word for request in server.requests] == WORDS[:2]
    assert KEY not in str(caught.value)
    assert caught.value.__context__ is None
    assert "\n" not in str(caught.value)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)

    server.answer = lambda request: "hammer"
    again = predictor()
    again.predict_many(ROWS)
    assert (again.usage.calls, again.usage.cache_hits) == (2, 1)


@pytest.mark.parametrize(
    ("response", "cause", "tries"),
    [
        (failure(429), "limiting the rate", 5),
        (failure(429, retry_after="86400"), "limiting the rate", 1),
        (failure(500), "had a server error (HTTP 500: went wrong)", 3),
        (Response(502, "<html>Bad gateway</html>"), "had a server error (HTTP 502: a web page)", 3),
        (failure(400, "This model's maximum context length is 8 tokens"), "rejected the request", 1),
        (CUT, "the connection to", 3),
        ("silence", "timed out", 3),
        (DRIP, "timed out", 3),
        (completion("ham", "insufficient_system_resource"), "was interrupted", 3),
        (completion(None, "aborted"), "was interrupted", 3),
        (completion(""), "a reply with no text", 1),
        (completion(" \n"), "a reply with no text", 1),
        (completion("<think>It is a tool.\nhammer, saw"), "only its reasoning", 1),
        (completion("<think>It is a tool.</think>"), "only its reasoning", 1),
        (completion("<think>It is a", "length"), "cut off before it answered", 1),
        (GEMINI_FILTER, "refused to answer", 1),
        (AZURE_FILTER, "refused to answer", 1),
        (Response(200, "<!DOCTYPE html><html>Sign in</html>"), "not a reply", 1),
        (Response(200, {"choices": []}), "not a reply", 1),
        (completion(None), "a reply with no text", 1),
        (completion(None, refusal="I can't help with that."), "refused to answer: I can't help", 1),
        (completion("", "content_filter"), "refused to answer", 1),
        (completion("", "length"), "cut off before it answered", 1),
    ],
)
def test_errors_that_fail_one_call(predictor, server, client, waits, response, cause, tries):
    breaking(server, lambda: str(server.closing.wait()) if response == "silence" else response)
    made = predictor(retries=2, timeout=0.5 if cause == "timed out" else 60, parameters={"sfcw.fields": "synonym"})
    first, broken, third = made.predict_many(ROWS)
    assert (first.status, broken.status, third.status) == ("predicted", "error", "predicted")
    assert broken.retry
    assert broken.warnings[0].startswith("provider failed")
    assert cause in broken.error
    assert sum(request.word == WORDS[1] for request in server.requests) == tries
    assert "3 calls (1 failed)" in str(made.usage)

    server.answer = lambda request: "hammer"
    again = predictor()
    assert again.predict_many(ROWS)[1].backend == client
    assert (again.usage.calls, again.usage.cache_hits) == (1, 2)


def test_a_truncated_reply_is_kept_without_its_last_word(predictor, server, client):
    server.answer = lambda request: completion("hammer, saw, cat", "length")
    for _ in range(2):
        result = predictor().predict("whacker", explain=True)
        assert [word.word for word in result.explanation.fields[0].words] == ["hammer", "saw"]
        assert "the reply for the synonym field was cut off by the model's token limit" in result.warnings
    assert [request.task for request in server.requests].count("synonyms") == 1


def test_retry_after_is_honoured(predictor, server, client, waits):
    answers = iter([failure(429, retry_after="7"), failure(503, retry_after=formatdate(time.time() + 100)), CUT, "saw"])
    server.answer = lambda request: next(answers)
    assert predictor().predict("whacker").central.word == "saw"
    assert waits == [7, pytest.approx(80, abs=20), pytest.approx(2, abs=0.25)]


def test_the_wait_in_geminis_body_is_honoured(predictor, server, client, waits):
    answers = iter([gemini_limit("Minute"), "saw"])
    server.answer = lambda request: next(answers)
    assert (predictor().predict("whacker").central.word, waits) == ("saw", [37])


def test_a_late_reply_is_hung_up_on(predictor, server):
    server.answer = lambda request: DRIP
    predictor(timeout=0.2, retries=0, parameters={"sfcw.fields": "synonym"}).predict("whacker")
    assert server.hung_up.wait(20)


@pytest.mark.parametrize("response", [GEMINI_FILTER, AZURE_FILTER, QWEN_FILTER, completion("")])
def test_many_refusals_in_a_row_are_no_outage(predictor, server, response):
    server.answer = lambda request: response
    made = predictor(concurrency=1, parameters={"sfcw.fields": "synonym"})
    assert all(result.retry for result in made.predict_many([f"word{n}" for n in range(MAX_FAILURES_IN_A_ROW + 10)]))


@pytest.mark.parametrize("tokens", ["many", "50", 1.5, None, -1, {"text": 3}, float("nan")])
def test_token_counts_that_are_not_numbers(predictor, server, client, sfcw, tokens):
    server.answer = lambda request: completion("saw", tokens=tokens)
    made = predictor()
    assert [made.predict("whacker").central.word for _ in range(2)] == ["saw", "saw"]
    assert made.usage.calls == 1
    assert sfcw("cache", "stats").status == 0


def test_an_address_with_a_query_works_and_its_secrets_reach_nothing(sfcw, predictor, server, client, home):
    address = server.url.replace("//", "//me:pass-word@") + "?api-version=1&code=top-secret&pin=x9z"
    assert predictor(base_url=address).predict("whacker").status == "predicted"
    assert server.requests[0].path == "/v1/chat/completions?api-version=1&code=top-secret&pin=x9z"
    server.answer = lambda request: failure(400, f"no route for {request.path}, or for top-secret with pass-word")
    failed = predictor(base_url=address).predict("basher")
    assert "no route for /v1/chat/completions" in failed.error
    sfcw("cache", "export", home / "replies.jsonl")
    told = failed.to_json() + (home / "replies.jsonl").read_text()
    assert [secret for secret in ("top-secret", "pass-word", "x9z") if secret in told] == []


def test_an_error_sent_with_status_200_is_read(predictor, server):
    server.answer = lambda request: Response(200, {"error": {"code": 401, "message": "No auth"}})
    with pytest.raises(BackendError, match=r"did not accept the key.*No auth"):
        predictor().predict_many(ROWS)


def test_content_may_be_blocks(predictor, server):
    server.answer = lambda request: completion(
        [{"type": "thinking", "text": "dog"}, {"type": "text", "text": "hammer"}]
    )
    assert predictor().predict_many(ROWS)[0].central.word == "hammer"


def test_ollama_is_told_not_to_think(predictor, server):
    predictor(backend="ollama").predict("whacker")
    assert server.requests[0].body["reasoning_effort"] == "none"


def test_a_provider_that_always_fails_stops_the_run(predictor, server):
    server.answer = lambda request: failure(500)
    with pytest.raises(BackendError, match="calls in a row failed"):
        predictor(retries=0, concurrency=1).predict_many([f"word{n}" for n in range(200)])
    assert len(server.requests) == MAX_FAILURES_IN_A_ROW


def test_the_command_ends_with_its_usage_even_after_an_error(sfcw, flags, server):
    server.answer = lambda request: failure(401)
    status, out, err = sfcw("predict", "whacker", *flags)
    cause, usage = err.splitlines()[-2:]
    assert (status, out) == (1, "")
    assert cause.startswith("sfcw: openai test-model at http://127.0.0.1")
    assert usage == "LLM: 1 call (1 failed), 0 cache hits, 0 input and 0 output tokens"


def test_a_long_lived_predictor_tries_again_after_a_while(predictor, server, monkeypatch):
    made, answers = predictor(), iter([failure(402), "saw"])
    server.answer = lambda request: next(answers)
    for _ in range(2):
        with pytest.raises(BackendError, match="no credit"):
            made.predict("whacker")
    assert len(server.requests) == 1
    monkeypatch.setattr("sfcw.llm.connection._HALT_SECONDS", -1)
    assert made.predict("whacker").central.word == "saw"


def test_a_missing_langchain_provider_is_named(predictor):
    pytest.importorskip("langchain", reason="needs the extra `langchain`")
    with pytest.raises(BackendError, match="langchain-upstage"):
        predictor(backend="langchain", model="upstage:solar").predict("whacker")
