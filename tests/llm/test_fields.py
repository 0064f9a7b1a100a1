"""What is asked, and what becomes of the answers."""

import json
import os
import subprocess
import sys
import zlib

import pytest
from llm.loopback import failure
from llm.shapes import SHAPES

from sfcw import Predictor
from sfcw.errors import UsageError
from sfcw.storage.folders import bundled_folder


def asked(server):
    return [request.task for request in server.requests]


def test_one_field_is_asked_for_with_the_definition_as_typed(predictor, server, client):
    definition = 'a $word {x} "tool",  for\n100% of $$ nails'
    made = predictor()
    result = made.predict("whacker", definition, pos="n")
    assert (result.status, result.backend, result.tree.root) == ("predicted", client, "tool|用具")
    (request,) = server.requests
    assert definition in request.prompt
    assert "synonyms" in request.prompt
    assert "hypernyms" not in request.prompt
    assert {"temperature", "max_tokens"}.isdisjoint(request.body)
    assert str(made.usage) == "LLM: 1 call, 0 cache hits, 50 input and 5 output tokens"


def test_later_fields_are_asked_for_only_when_earlier_ones_fail(predictor, server):
    server.answer = lambda request: "tool" if request.task == "hypernyms" else "-"
    assert predictor().predict("whacker").central.field == "taxonomic"
    assert asked(server) == ["synonyms", "parts", "hypernyms"]
    assert "Definition" not in server.requests[0].prompt


def test_known_words_and_given_fields_cost_nothing(predictor, server):
    results = predictor().predict_many(["hammer", {"word": "whacker", "synonyms": "hammer"}])
    assert [result.status for result in results] == ["known", "predicted"]
    assert not server.requests


@pytest.mark.parametrize(
    ("word", "parts", "is_asked"),
    [
        ("water meter", "auto", False),
        ("watermeter", "auto", True),
        ("water meter", "llm", True),
        ("wm", "local", False),
    ],
)
def test_who_splits_a_word(predictor, server, word, parts, is_asked):
    server.answer = lambda request: "water, meter" if request.task == "parts" else "-"
    result = predictor(parts=parts).predict(word)
    assert ("parts" in asked(server)) == is_asked
    assert (result.central and result.central.word) == (None if parts == "local" else "meter")


def test_chinese(predictor, server, tmp_path):
    kb = tmp_path / "kb.tsv"
    kb.write_text("word\tkdml\n锤子\t{tool|用具}\n苹果\t{fruit|水果}\n", "utf-8")
    server.answer = lambda request: "同义词：铁锤、錘子。"
    result = predictor(kb=kb).predict("榔头", "敲打东西的工具", pos="n")
    assert (result.lang, result.kdml, result.backend) == ("zh", "{tool|用具}", "openai")
    assert "词语：榔头\n词性：名词\n释义：敲打东西的工具" in server.requests[0].prompt


@pytest.mark.parametrize(("word", "filler"), [("auto", "wordnet"), ("申雪", "cilin")])
@pytest.mark.parametrize("answer", ["I'm sorry, I can't help.", failure(500)])
def test_a_thesaurus_fills_what_the_llm_does_not(predictor, server, real_data, word, filler, answer):
    server.answer = lambda request: answer
    result = predictor(kb=[], ignore_known=True, retries=0).predict(word)
    assert (result.status, result.backend) == ("predicted", filler)
    assert f"the synonym field was filled from {filler}" in result.warnings


def test_a_users_own_prompt(predictor, server, tmp_path):
    template = tmp_path / "mine.txt"
    template.write_text("Give $relation of ${word}, for $$1.\r\nIt means: $definition\r\n", "utf-8-sig")
    predictor(prompt=template).predict("whacker")
    assert server.requests[0].prompt == "Give synonyms of whacker, for $1."


@pytest.mark.parametrize(
    "text", ["{relation} of {word}", "synonyms of $word", "$relation $word $other", "$word $relation $"]
)
def test_a_bad_prompt_is_refused(predictor, tmp_path, text):
    (tmp_path / "mine.txt").write_text(text)
    with pytest.raises(UsageError, match=r"mine.txt: a prompt must have \$word and \$relation"):
        predictor(prompt=tmp_path / "mine.txt")


@pytest.mark.parametrize("module", ["llm.clients.openai", "llm.tasks.entry", "llm.broker", "backends.babelnet"])
def test_a_module_can_be_imported_first(module):
    subprocess.run([sys.executable, "-c", f"import sfcw.{module}"], check=True)


def test_importing_the_predictor_imports_nothing_slow():
    slow = {"openai", "langchain", "torch", "diskcache", "numpy", "tenacity"}
    code = f"import sys, sfcw; sfcw.Predictor(backend='ollama'); print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize("scorer", ["sfcw", None])
@pytest.mark.parametrize("kb", ["starter", "babelsememe"])
def test_the_demo_replays(request, kb, scorer):
    if kb != "starter":
        request.getfixturevalue("real_data")
    folder = bundled_folder("cache")
    rows = [line.split("\t") for line in (folder / "demo-words.tsv").read_text("utf-8").splitlines()[1:]]
    replaying = Predictor(kb=kb, scorer=scorer, replay=folder / "demo.jsonl", explain=True, parts="llm")
    results = replaying.predict_many([{"word": word, "definition": definition} for word, definition in rows])
    assert {(result.status, result.backend) for result in results} == {("predicted", "demo")}
    assert (replaying.usage.calls, replaying.usage.cache_hits) == (0, (3 if scorer else 1) * len(rows))


def test_untidy_throttled_replies_give_the_trees_of_clean_fields(
    real_data, client, settings, server, sfcw, tmp_path, monkeypatch
):
    """On every 20th of the benchmark's replies. SFCW_TEST_EVERY=1 takes them all."""
    every = int(os.environ.get("SFCW_TEST_EVERY", 20))
    lines = (real_data / "bench" / "replies.tsv").read_text("utf-8").splitlines()[1::every]
    settings.update(kb="babelsememe", parts="local", ignore_known=True)
    asking = Predictor(**settings)
    rows, fields = [], {}
    for offset, synonyms, hypernyms in (line.split("\t") for line in lines):
        synset = asking.thesauri.wordnet.require(f"wn:{offset}")
        rows.append({"word": synset.words[0], "definition": synset.gloss, "pos": synset.pos})
        fields[synset.words[0], synset.gloss] = {"synonyms": synonyms.split(", "), "hypernyms": hypernyms.split(", ")}
    throttled = set()

    def answer(request):
        chance = zlib.crc32(request.prompt.encode())
        if chance % 7 == 0 and request.prompt not in throttled:
            throttled.add(request.prompt)
            return failure(429)
        definition = request.prompt.partition("Definition: ")[2].partition("\n")[0]
        shape = list(SHAPES.values())[chance % len(SHAPES)]
        return shape(request.word, fields[request.word, definition][request.task])

    def trees(predictor, rows):
        return [(result.status, result.kdml) for result in predictor.predict_many(rows)]

    server.answer = answer
    given = [row | fields[row["word"], row["definition"]] for row in rows]
    clean = trees(Predictor(**settings | {"backend": "none"}), given)
    assert trees(asking, rows) == clean
    assert throttled
    assert len(server.requests) == asking.usage.calls + len(throttled)

    again = Predictor(**settings)
    assert trees(again, rows) == clean
    assert again.usage.calls == 0

    recording = tmp_path / "replies.jsonl"
    assert sfcw("cache", "export", recording).status == 0
    assert len([json.loads(line) for line in recording.read_text("utf-8").splitlines()]) == asking.usage.calls
    (empty := tmp_path / "empty-home").mkdir()
    (empty / "indexes").symlink_to(tmp_path.parent / "real-indexes")
    monkeypatch.setenv("SFCW_HOME", str(empty))
    settings.update(backend=None, model=None, base_url=None, replay=recording, offline=True)
    assert trees(Predictor(**settings), rows) == clean
    assert len(server.requests) == asking.usage.calls + len(throttled)
    print(f"{client}: {len(rows)} rows, {len(throttled)} throttled; {asking.usage}")
