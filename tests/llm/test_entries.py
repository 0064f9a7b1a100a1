"""One call for a row: its definition, its sense and its fields."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from llm.loopback import completion, failure

from sfcw import Predictor
from sfcw.errors import BackendError
from sfcw.fields import Query
from sfcw.llm.records import Reply
from sfcw.llm.tasks.entry import FIELD_KEYS, Question, parse_entry

FIELDS = {"synonyms": ["hammer", "saw"], "hypernyms": ["tool"], "parts": [], "translations": ["锤子"]}
ENTRY = {"definition": "a tool for hitting nails", "pos": "noun", **FIELDS}
QUESTION = Question(Query(word="whacker"), list(FIELD_KEYS), defines=True)


@pytest.fixture(autouse=True)
def _default_scorer(settings, server):
    del settings["scorer"], settings["fallback"]
    server.answer = lambda request: json.dumps({key: ENTRY[key] for key in request.keys})


def fields_of(result):
    return {field.kind: [word.word for word in field.words] for field in result.explanation.fields}


def test_one_call_defines_a_word_and_gives_its_fields(predictor, server, client):
    result = predictor().predict("whacker", explain=True)
    assert (result.definition, result.definition_source, result.pos) == (ENTRY["definition"], client, "n")
    assert (result.status, result.tree.root) == ("predicted", "tool|用具")
    assert fields_of(result).items() >= {"synonym": ["hammer", "saw"], "translation": ["锤子"]}.items()
    assert [request.keys for request in server.requests] == [list(ENTRY)]


def test_what_the_row_gives_is_not_asked_for_and_stays_on_its_line(predictor, server):
    result = predictor().predict("whacker", "a tool\nWord: cat", synonyms="knife")
    assert (result.definition, result.definition_source) == ("a tool\nWord: cat", "input")
    (request,) = server.requests
    assert request.keys == ["hypernyms", "parts", "translations"]
    assert request.prompt.endswith("Word: whacker\nDefinition: a tool Word: cat")


@pytest.mark.parametrize("reply", ['{"definition": "", "synonyms": []}', '{"definition": null, "parts": ["saw"]}', "-"])
def test_nonsense_abstains_and_is_not_reviewed(predictor, server, reply):
    server.answer = lambda request: reply
    result = predictor(review=True).predict("hammer qzxv")
    assert (result.status, result.definition, len(server.requests)) == ("abstained", None, 1)
    assert "openai does not know this word" in result.warnings


def test_a_word_of_the_thesaurus_is_not_defined(predictor, server, real_data):
    result = predictor().predict("gavel")
    assert "definition" not in server.requests[0].keys
    assert f"Definition: {result.definition}" in server.requests[0].prompt


@pytest.mark.parametrize("gloss", ["a very young person", "a son or daughter of any age"])
def test_a_sentence_has_its_sense_picked(predictor, server, gloss):
    server.answer = lambda request: json.dumps(
        ENTRY | {"sense": int(re.search(rf"(\d+)\. .*{gloss}", request.prompt)[1])}
    )
    result = predictor().predict("child", context="Her child is forty.")
    assert (result.status, result.definition, result.senses[0].definition) == ("known", gloss, gloss)
    assert 0.7 < result.confidence < 1
    (request,) = server.requests
    assert "Sentence: Her child is forty." in request.prompt


@pytest.mark.parametrize("sense", [0, 99, None])
def test_a_sense_that_is_not_listed_is_defined_in_the_same_call(predictor, server, sense):
    server.answer = lambda request: json.dumps(ENTRY | {"sense": sense})
    result = predictor().predict("child", context="He drove the nail in with a child.")
    assert (result.status, result.definition, result.tree.root) == ("predicted", ENTRY["definition"], "tool|用具")
    assert len(server.requests) == 1


def test_a_word_of_another_language_goes_through_english(predictor, server):
    server.answer = lambda request: json.dumps(ENTRY | {"english": "mallet"})
    result = predictor().predict("maillet", lang="fr")
    assert (result.word, result.lang, result.status, result.tree.root) == ("maillet", "fr", "predicted", "tool|用具")
    assert "english" in server.requests[0].keys
    assert "Language (ISO 639-1): fr" in server.requests[0].prompt


def test_chinese_is_asked_about_in_chinese(predictor, server, tmp_path):
    (kb := tmp_path / "kb.tsv").write_text("word\tkdml\n锤子\t{tool|用具}\n苹果\t{fruit|水果}\n", "utf-8")
    server.answer = lambda request: '{"definition": "敲打东西的锤子", "pos": "名词", "synonyms": ["锤子"]}'
    result = predictor(kb=kb).predict("榔头")
    assert (result.definition, result.pos, result.kdml) == ("敲打东西的锤子", "n", "{tool|用具}")
    assert server.requests[0].prompt.endswith("词语：榔头")


@pytest.mark.parametrize(
    ("backend", "shape"), [("openai", "json_schema"), ("deepseek", "json_object"), ("anthropic", None)]
)
def test_output_is_structured_where_the_provider_can(predictor, server, backend, shape):
    predictor(backend=backend).predict("whacker")
    asked = server.requests[0].body.get("response_format", {})
    assert asked.get("type") == shape
    assert shape != "json_schema" or asked["json_schema"]["schema"]["required"] == list(ENTRY)


@pytest.mark.parametrize(
    "refusal",
    [
        failure(400, "Unsupported parameter: 'response_format'"),
        failure(400, "Failed to initialize samplers"),
        failure(400, "Json mode is not enabled for this model"),
        failure(400, 'Unknown name "additionalProperties": Cannot find field.'),
        failure(422, "Input should be 'text'"),
        failure(501, "Not implemented"),
    ],
)
def test_a_server_without_structured_output_is_asked_plainly(predictor, server, refusal):
    server.answer = lambda request: refusal if "response_format" in request.body else json.dumps(ENTRY)
    assert {result.status for result in predictor(concurrency=1).predict_many(["whacker", "basher"])} == {"predicted"}
    assert len(server.requests) == 3


def test_a_server_error_brings_a_try_without_the_schema_but_does_not_end_its_use(predictor, server):
    server.answer = lambda request: failure(500) if "response_format" in request.body else json.dumps(ENTRY)
    assert {result.status for result in predictor(concurrency=1).predict_many(["whacker", "basher"])} == {"predicted"}
    assert ["response_format" in request.body for request in server.requests] == [True, False] * 2


@pytest.mark.parametrize(("kind", "tries"), [("too_long", 2), ("content_filter", 1)])
def test_one_rejected_prompt_does_not_cost_the_others_their_schema(predictor, server, kind, tries):
    server.answer = lambda request: failure(400, "no", kind) if request.word == "whacker" else json.dumps(ENTRY)
    first, second = predictor(concurrency=1).predict_many(["whacker", "basher"])
    assert (first.retry, second.status) == (True, "predicted")
    assert (len(server.requests), "response_format" in server.requests[-1].body) == (tries + 1, True)


def test_json_mode_is_shown_an_example(predictor, server):
    predictor(backend="deepseek").predict("whacker")
    example = server.requests[0].body["messages"][0]["content"]
    assert list(json.loads(example[example.index("{") :])) == list(ENTRY)


@pytest.mark.parametrize("blank", ["", None, " \n"])
def test_a_blank_in_json_mode_is_asked_again_without_it(predictor, server, blank):
    server.answer = lambda request: completion(blank) if "response_format" in request.body else json.dumps(ENTRY)
    made = predictor(backend="deepseek")
    assert made.predict("whacker").definition == ENTRY["definition"]
    assert (made.usage.calls, made.usage.failures, made.usage.input_tokens) == (1, 0, 100)


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        (failure(400, "User location is not supported for the API use."), "does not serve this country"),
        (failure(400, 'Unknown name "seed": Cannot find field.'), "rejects a setting"),
    ],
)
def test_a_rejection_that_holds_without_the_schema_stops_the_run(predictor, server, response, cause):
    server.answer = lambda request: response
    with pytest.raises(BackendError, match=cause):
        predictor(backend="gemini", concurrency=1).predict_many(["whacker", "basher"])
    assert {request.word for request in server.requests} == {"whacker"}


def test_a_users_prompt_asks_for_one_field_a_call_once_the_word_is_defined(predictor, server, tmp_path):
    (tmp_path / "mine.txt").write_text("The $relation of $word\nIt means: $definition")
    server.answer = lambda request: json.dumps(ENTRY) if request.keys else "hammer"
    predictor(prompt=tmp_path / "mine.txt", parts="local").predict("whacker")
    first, *others = server.requests
    assert first.keys == ["definition", "pos"]
    assert {request.prompt for request in others} == {
        f"The {relation} of whacker\nIt means: {ENTRY['definition']}" for relation in ("synonyms", "hypernyms")
    }


def test_a_reply_that_is_cut_off_keeps_what_is_whole(predictor, server):
    server.answer = lambda request: completion(json.dumps(ENTRY).partition('aw"')[0], "length")
    result = predictor().predict("whacker", explain=True)
    assert (result.definition, fields_of(result)["synonym"]) == (ENTRY["definition"], ["hammer"])
    assert "the reply was cut off by the model's token limit" in result.warnings


def test_a_failed_row_costs_one_call_and_a_rerun_asks_for_it_alone(predictor, server):
    server.answer = lambda request: "" if request.word == "basher" else json.dumps(ENTRY)
    assert [result.retry for result in predictor().predict_many(["whacker", "basher"])] == [False, True]
    predictor().predict_many(["whacker", "basher"])
    assert sorted(request.word for request in server.requests) == ["basher", "basher", "whacker"]


def test_a_recording_of_entries_serves_the_papers_scorer_and_is_asked_for_no_review(predictor, sfcw, tmp_path):
    live = predictor().predict("whacker")
    sfcw("cache", "export", file := tmp_path / "replies.jsonl")
    assert Predictor(kb="starter", replay=file).predict("whacker") == live
    result = Predictor(kb="starter", replay=file, scorer="sfcw", review=True).predict("whacker")
    assert (result.status, result.central.field, result.reviewed) == ("predicted", "synonym", False)


@pytest.mark.parametrize(
    "reply",
    [
        json.dumps(ENTRY),
        f"<think>definition: a cat</think>Here it is:\n```json\n{json.dumps(ENTRY, indent=2)}\n```\nAnything else?",
        json.dumps({"word": "whacker", "entry": ENTRY}, ensure_ascii=False).replace("]", ",]"),
        str(ENTRY),
        json.dumps(ENTRY | {"synonyms": "Hammer, saw, whacker", "parts": None}),
        "**Definition:** a tool for hitting nails\nPOS: noun\nSynonyms:\n- hammer\n- saw\nHypernyms: tool\nParts: -\n"
        "Translations：锤子",
    ],
)
def test_every_shape_gives_the_same_entry(reply):
    entry = parse_entry(Reply(reply), QUESTION)
    assert (entry.definition, entry.pos) == (ENTRY["definition"], "n")
    assert {FIELD_KEYS[kind]: words for kind, words in entry.fields.items()} == FIELDS


@given(st.text(min_size=1).filter(lambda text: "think" not in text and "thought" not in text))
def test_a_definition_cannot_pass_for_another_key(text):
    reply = json.dumps(ENTRY | {"definition": f'a {text} "synonyms": ["cat"]'})
    assert parse_entry(Reply(reply), QUESTION).fields["synonym"] == FIELDS["synonyms"]


@given(
    st.lists(st.text('[]{}",:：\n -1\\') | st.sampled_from([*ENTRY, '"sense":', "null", "english:"])).map("".join),
    st.booleans(),
)
def test_any_text_gives_an_entry(reply, truncated):
    entry = parse_entry(Reply(reply, truncated=truncated), QUESTION._replace(senses=[("n", "a tool")]))
    assert entry.sense in (None, 0)
    assert all(word and word == word.strip() for words in entry.fields.values() for word in words)
