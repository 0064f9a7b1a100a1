"""`sfcw tag --send-text`, against the loopback server."""

import json
import random

import pytest
from llm.loopback import completion, failure

from sfcw.llm.records import Reply
from sfcw.llm.tasks.passage import Choice, Doubt, parse_passage

KNOWLEDGE = """word,pos,definition,kdml
crane,n,a wading bird,{bird|禽}
crane,n,a machine that lifts,{machine|机器}
fly,v,move through the air,{fly|飞}
robot,n,a machine that works by itself,{machine|机器:modifier={automatic|自动}}
"""


def conllu(*sentences):
    def line(number, token):
        word, tag = token.split("/")
        return f"{number}\t{word}\t{word}\t{tag}\t_\t_\t_\t_\t_\t_\n"

    return "".join("".join(line(*each) for each in enumerate(own.split(), 1)) + "\n" for own in sentences)


@pytest.fixture
def tag(sfcw, settings, server, tmp_path, monkeypatch):
    """Tags three passages, of which the second leaves no doubt."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kb.csv").write_text(KNOWLEDGE, "utf-8")
    text = conllu("secret/X crane/NOUN fly/VERB", "private/X fly/VERB", "qzxv/NOUN and/CCONJ crane/NOUN")
    (tmp_path / "in.conllu").write_text(text, "utf-8")
    server.answer = reply_for("a machine that lifts")
    named = settings | {"kb": "kb.csv"}
    flags = [part for name, value in named.items() for part in (f"--{name.replace('_', '-')}", value)]
    return lambda *more: sfcw("tag", "in.conllu", *flags, *more)


def reply_for(gloss):
    def answer(request):
        number = next(line[0] for line in request.prompt.splitlines() if gloss in line)
        return f"1|0|a machine that walks|robot\n2|{number}" if "qzxv" in request.prompt else f"1|{number}"

    return answer


def words(outcome, lemma):
    return [word for word in map(json.loads, outcome.out.splitlines()) if word["lemma"] == lemma]


@pytest.mark.parametrize(
    ("gloss", "kdml"), [("a wading bird", "{bird|禽}"), ("a machine that lifts", "{machine|机器}")]
)
def test_one_call_for_each_uncertain_passage_chooses_and_defines(tag, server, gloss, kdml):
    server.answer = reply_for(gloss)
    outcome = tag("--send-text")
    assert [word["kdml"] for word in words(outcome, "crane")] == [kdml, kdml]
    (new,) = words(outcome, "qzxv")
    assert (new["definition"], new["sense"], new["sememes"][0]) == ("a machine that walks", None, "machine|机器")
    prompts = "".join(request.prompt for request in server.requests)
    assert len(server.requests) == 2
    assert "secret crane⟦1⟧ fly\n" in prompts
    assert "private" not in prompts


def test_replies_that_choose_nothing_are_told_of(tag, server):
    server.answer = lambda request: "Sorry, no."
    assert tag("--send-text").err.count("The LLM chose no sense") == 1


def test_no_text_is_sent_without_the_option(tag, server):
    server.answer = lambda request: "robot"
    assert tag().status == 0
    assert server.requests
    assert not any("secret" in request.prompt or " and crane" in request.prompt for request in server.requests)


def test_the_cache_and_a_recording_answer_again(tag, sfcw, server):
    first = tag("--send-text").out
    assert sfcw("cache", "export", "replies.jsonl").status == 0
    assert tag("--send-text").out == tag("--send-text", "--replay", "replies.jsonl").out == first
    assert len(server.requests) == 2


def test_a_dry_run_writes_the_prompts_and_sends_nothing(tag, server, tmp_path):
    assert tag("--send-text", "--dry-run", "--prompts-out", "asked.jsonl").status == 0
    asked = map(json.loads, (tmp_path / "asked.jsonl").read_text("utf-8").splitlines())
    assert ([record["task"] for record in asked], server.requests) == (["passage"] * 2, [])


def test_max_calls_stops_a_run_that_can_go_on(tag, server):
    stopped = tag("--send-text", "--max-calls", "1", "-o", "out.jsonl")
    assert (bool(stopped.status), "--max-calls 1" in stopped.err, len(server.requests)) == (True, True, 1)
    assert (tag("--send-text", "-o", "out.jsonl").status, len(server.requests)) == (0, 2)


def test_a_failed_call_marks_its_words_to_be_tried_again(tag, server):
    server.answer = lambda request: failure(500)
    outcome = tag("--send-text", "--retries", "0")
    assert "will try those again" in outcome.err
    assert [word["retry"] for word in words(outcome, "crane")] == [True, True]
    assert [word["retry"] for word in words(outcome, "fly")] == [False, False]


def test_a_reply_that_says_nothing_leaves_the_rankers_choice(tag, server):
    server.answer = lambda request: completion("I cannot help with that.")
    outcome = tag("--send-text")
    assert (outcome.status, [word["status"] for word in words(outcome, "crane")]) == (0, ["known", "known"])


def test_the_option_needs_an_llm(tag, sfcw):
    assert "--send-text needs an LLM" in sfcw("tag", "in.conllu", "--kb", "kb.csv", "--send-text").err


DOUBTS = [Doubt(5, "crane", "n", ("a bird", "a machine")), Doubt(10, "qzxv", "n", ())]


@pytest.mark.parametrize(
    "text",
    [
        "1|2\n2|0|a robot|machine",
        "```\n⟦1⟧ | 2\n⟦2⟧ | 0 | a robot | machine\n```",
        "<think>1|1</think>Here you are:\n- 1: 2 (a machine)\n2｜0｜a robot｜machine\n3|1",
    ],
)
def test_replies_are_read_as_models_write_them(text):
    assert parse_passage(Reply(text), DOUBTS) == {0: Choice(1), 1: Choice(None, "a robot", ("machine",))}


def test_a_line_that_was_cut_short_is_passed_over():
    assert parse_passage(Reply("1|2\n2|0|a ro", truncated=True), DOUBTS) == {0: Choice(1)}


def test_no_reply_chooses_what_was_not_offered():
    chance = random.Random(0)
    for _ in range(2000):
        text = "".join(chance.choices("0123||||\n\n a⟦:²٣", k=20))
        for place, choice in parse_passage(Reply(text), DOUBTS).items():
            assert choice.definition if choice.sense is None else 0 <= choice.sense < len(DOUBTS[place].glosses)
