import json
import re

import pytest
from llm.loopback import failure

from sfcw import Predictor
from sfcw.errors import UsageError
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.storage.folders import bundled_folder

KB = """word\tkdml
gauge\t{tool|用具:{measure|测量:instrument={~}}}
meter\t{tool|用具:{measure|测量:instrument={~}}}
dial\t{tool|用具:{measure|测量:instrument={~}}}
pipe\t{tool|用具:{transport|运送:instrument={~}}}
gizmo\t{gizmo|小玩意}
水表\t{tool|用具}
仪表\t{tool|用具:{measure|测量:instrument={~}}}
"""
MEASURE, TRANSPORT = (f"{{tool|用具:{{{event}:instrument={{~}}}}}}" for event in ("measure|测量", "transport|运送"))
ROW = {"word": "Dial", "definition": "a kind of meter", "pos": "n", "synonyms": "gauge, meter, pipe"}


@pytest.fixture(autouse=True)
def _only_review(settings, tmp_path):
    (tmp_path / "kb.tsv").write_text(KB, "utf-8")
    settings.update(kb=tmp_path / "kb.tsv", backend="none", reviewer="openai", ignore_known=True)


@pytest.fixture
def reviewed(predictor, server):
    def review(reply, **options):
        server.answer = lambda request: reply
        (result,) = predictor(**options).predict_many([ROW])
        if result.kdml:
            assert result.sememes == list(result.tree.sememes)
            assert {ranked.sememe for ranked in result.ranking[: len(result.sememes)]} == set(result.sememes)
            assert (scores := [ranked.score for ranked in result.ranking]) == sorted(scores, reverse=True)
            assert result.kdml not in [alternative.kdml for alternative in result.alternatives]
        return result

    return review


def test_the_reviewer_sees_the_sense_and_candidates_but_not_the_word_among_them(reviewed, server):
    result = reviewed("PICK: 1")
    assert (result.kdml, result.reviewed, result.central.word) == (MEASURE, True, "gauge")
    (request,) = server.requests
    assert "Word: Dial\nPart of speech: noun\nDefinition: a kind of meter" in request.prompt
    assert f"1. {MEASURE}\n   (meter, gauge)\n2. {TRANSPORT}\n   (pipe)\n" in request.prompt


def test_a_pick(reviewed):
    result = reviewed("PICK: 2")
    assert (result.kdml, result.reviewed, result.central) == (TRANSPORT, True, None)
    assert [alternative.kdml for alternative in result.alternatives] == [MEASURE]


@pytest.mark.parametrize(
    ("written", "kdml"),
    [
        ("{part|部件:whole={tool|用具}}", "{part|部件:whole={tool|用具}}"),
        ("{part|部件:whole={tool|工具},RelateTo={measure}}", "{part|部件:whole={tool|用具},RelateTo={measure|测量}}"),
        ('{gizmo|小玩意:belong="France|法国"}', '{gizmo|小玩意:belong="France|法国"}'),
    ],
)
def test_a_written_tree(reviewed, written, kdml):
    result = reviewed(f"PICK: 2\nTREE: {written}")
    assert (result.kdml, result.reviewed, result.warnings) == (kdml, True, [])
    assert [alternative.kdml for alternative in result.alternatives] == [MEASURE, TRANSPORT]


@pytest.mark.parametrize("written", ["{tool|用具:", "{widget|小部件}", "{~}", "{tool|用具:is a={part|部件}}"])
def test_the_pick_stands_when_the_written_tree_is_bad(reviewed, written):
    result = reviewed(f"PICK: 2\nTREE: {written}")
    assert (result.kdml, result.reviewed) == (TRANSPORT, True)
    assert result.warnings[0].startswith("the reviewer's own tree was not used")


@pytest.mark.parametrize("reply", ["PICK: 0", "PICK: 3", "No idea.", failure(500)])
def test_the_prediction_stands_without_a_usable_reply(reviewed, reply):
    result = reviewed(reply)
    assert (result.kdml, result.reviewed) == (MEASURE, False)
    assert result.warnings[0].startswith("not reviewed" if isinstance(reply, str) else "provider failed")


def test_depth_and_top_are_honoured(reviewed):
    result = reviewed("PICK: 1\nTREE: {part|部件:whole={tool|用具}}", depth=1, top=2)
    assert (result.kdml, len(result.ranking)) == ("{part|部件}", 2)


def test_the_reviewer_sees_neighbours_and_translations(predictor, server):
    predictor().predict_many([ROW | {"translations": "仪表, 表盘"}])
    prompt = server.requests[0].prompt
    assert f"Nearest annotated senses:\n- gauge: {MEASURE}\n" in prompt
    assert f"Translations:\n- 仪表: {MEASURE}" in prompt


@pytest.fixture
def fusion(predictor, server):
    def predict(reply, **options):
        server.answer = lambda request: reply
        return predictor(kb="starter", scorer="fusion", **options).predict("whacker", "a thing for hitting")

    return predict


def test_only_uncertain_rows_are_sent(fusion, predictor, server):
    confidence = fusion("", review=False).confidence
    assert not fusion("PICK: 1", review_below=confidence).reviewed
    assert predictor(review_below=1, ignore_known=False).predict("gauge").status == "known"
    assert not server.requests
    assert fusion("PICK: 1", review_below=confidence + 0.001).reviewed


def test_a_reviewers_agreement_raises_the_confidence_and_can_save_a_row(fusion):
    before = fusion("", review=False).confidence
    options = {"review_below": 1, "min_confidence": before + 0.001}
    assert fusion("", review=False, **options).status == "abstained"
    after = fusion("PICK: 1", **options)
    assert after.status == "predicted"
    assert before < after.confidence < 1


@pytest.mark.parametrize(("reply", "kdml"), [("PICK: 0\nTREE: {part|部件}", "{part|部件}"), ("PICK: 0", None)])
def test_a_row_that_abstained_is_reviewed(predictor, server, reply, kdml):
    server.answer = lambda request: reply
    result = predictor().predict("qzxv")
    assert (result.status, result.kdml) == ("predicted" if kdml else "abstained", kdml)
    assert not kdml or (0 < result.confidence < 0.7 and result.origin == "predicted")


def test_the_backend_reviews_by_default_and_in_chinese(predictor, server):
    server.answer = lambda request: "PICK: 1\nTREE: {part|部件}" if request.task == "review" else "水表"
    result = predictor(backend="openai", reviewer=None, review=True).predict("流量计")
    assert (result.kdml, result.reviewed) == ("{part|部件}", True)
    assert "词语：流量计" in server.requests[-1].prompt


@pytest.mark.parametrize("backend", ["none", None])
def test_exported_prompts_replay_once_answered(predictor, settings, server, tmp_path, backend):
    file = tmp_path / "prompts.jsonl"
    predictor(backend=backend, dry_run=True, prompts_out=file).predict_many([ROW])
    (record,) = map(json.loads, file.read_text("utf-8").splitlines())
    file.write_text(json.dumps(record | {"reply": "PICK: 2"}))
    replaying = predictor(backend=backend, reviewer=None, model=None, base_url=None, review=True, replay=file)
    found, missing = replaying.predict_many([ROW, ROW | {"word": "other"}])
    assert (found.kdml, found.reviewed, server.requests) == (TRANSPORT, True, [])
    assert (missing.status, missing.word, missing.kdml) == ("error", "other", None)
    assert "no reply for the review of 'other'" in missing.error


def test_a_dry_run_counts_but_does_not_write_a_review_that_awaits_its_fields(predictor, tmp_path):
    dry = predictor(backend="openai", dry_run=True, prompts_out=tmp_path / "prompts.jsonl")
    dry.predict("water meter")
    assert dry.usage.planned_calls == 2
    assert json.loads((tmp_path / "prompts.jsonl").read_text("utf-8"))["task"] == "synonyms"


def test_review_needs_an_llm():
    with pytest.raises(UsageError, match="--review needs an LLM"):
        Predictor(review=True)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_primer_uses_real_sememes(lang):
    text = (bundled_folder("prompts") / lang / "review.v2.txt").read_text("utf-8")
    sememes = re.findall(r'[{"](\w+\|\w+)', text)
    assert len(sememes) > 10
    assert [sememe for sememe in sememes if sememe not in hownet_taxonomy()] == []


def test_the_reviewer_sees_the_same_neighbours_when_a_worker_scores(predictor, server):
    server.answer = lambda request: "PICK: 1"
    rows = [{"word": "whacker", "definition": "a thing for hitting"}]
    here = predictor(kb="starter", scorer="fusion", review_below=1)
    here.predict_many(rows, score=Predictor(here.options.for_scoring()).score)
    predictor(kb="starter", scorer="fusion", review_below=1, model="another").predict_many(rows)
    by_worker, in_process = server.requests
    assert by_worker.prompt == in_process.prompt


def test_a_remembered_sense_still_has_neighbours_for_its_reviewer(predictor, settings, tmp_path):
    (tmp_path / "words.tsv").write_text("word\tdefinition\nwhacker\ta thing for hitting\n", "utf-8")
    settings.update(kb="starter", scorer="fusion", ignore_known=False, dictionary=tmp_path / "words.tsv")
    assert predictor(reviewer=None, model=None, base_url=None).predict("whacker").sense
    reviewing = predictor()
    (draft,) = reviewing.score(reviewing.prefetch(["whacker"]))
    assert draft.neighbours


def test_neighbours_in_the_other_language_are_not_taken_for_the_words_own(predictor):
    reviewing = predictor(scorer="fusion", ignore_known=False)
    cases = reviewing.prefetch([{"word": "gizmo", "definition": "电表"}])
    (draft,) = reviewing.score(cases)
    assert cases[0].by_gloss
    assert draft.kdml
    assert not draft.neighbours
