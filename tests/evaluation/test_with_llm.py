"""Fields and review from an LLM: a dry run's prompts are answered here, and replayed."""

import json

import pytest

TOOL, HUMAN = "{tool|用具}", "{human|人}"
SFCW_ALONE = ("--scorer", "sfcw", "--fallback", "none", "--json")


@pytest.fixture
def record(sfcw, tmp_path):
    """Gives a recording of the command's prompts, each with `reply(prompt's record)`."""

    def run(command, reply):
        file = tmp_path / "recording.jsonl"
        outcome = sfcw(*command, "--dry-run", "--prompts-out", file)
        assert (outcome.status, outcome.out) == (0, "")
        assert "dry run" in outcome.err
        records = map(json.loads, file.read_text("utf-8").splitlines())
        file.write_text("".join(json.dumps(line | {"reply": reply(line)}) + "\n" for line in list(records)))
        return file

    return run


def test_review_gives_the_figures_before_and_after_and_the_share_sent(sfcw, record, tmp_path):
    (tmp_path / "kb.csv").write_text(f"word,kdml\nhammer,{TOOL}\ndoctor,{HUMAN}\n", "utf-8")
    rows = [f"gavel,hammer,{TOOL}", f"smith,hammer,{HUMAN}", f"vet,hammer,{HUMAN}", f"qzxv,,{TOOL}"]
    (tmp_path / "gold.csv").write_text("\n".join(["word,synonyms,kdml", *rows]), "utf-8")
    command = ["eval", "--gold", tmp_path / "gold.csv", "--kb", tmp_path / "kb.csv", "--backend", "none", *SFCW_ALONE]
    replies = {"gavel": "PICK: 1", "smith": f"PICK: 1\nTREE: {HUMAN}", "vet": "I cannot say.", "qzxv": "PICK: 0"}
    recording = record([*command, "--reviewer", "openai"], lambda line: replies[line["word"]])

    report = json.loads(sfcw(*command, "--review", "--replay", recording).out)
    stages = (report["review"]["before"], report["figures"], report["review"]["gain"])
    assert [figures["strict"]["value"] for figures in stages] == [25, 50, 25]
    assert report["review"]["sent"] == 100
    text = sfcw(*command[:-1], "--review", "--replay", recording).out
    assert all(part in text for part in ("before review", "after review", "gain", "100.0% of rows sent"))


def test_an_llms_fields_score_as_the_same_fields_from_a_file(sfcw, real_data, record, tmp_path):
    command = ["eval", "paper", "--split", "dev", "--limit", 3, *SFCW_ALONE]
    # The first row's synonyms stay empty, for WordNet must not fill them; the third row gets no reply at all.
    words = {("holonym", "hypernyms"): "word", ("holonym", "synonyms"): "-", ("pinnacle", "synonyms"): "summit, peak"}
    words["pinnacle", "hypernyms"] = "top"
    recording = record([*command, "--backend", "openai"], lambda line: words.get((line["word"], line["task"])))
    (tmp_path / "fields.tsv").write_text("id\tsynonyms\thypernyms\ndev0\t\tword\ndev1\tsummit, peak\ttop\n")

    outcome = sfcw(*command, "--replay", recording)
    asked, given = json.loads(outcome.out), json.loads(sfcw(*command, "--fields", tmp_path / "fields.tsv").out)
    assert asked["figures"] == given["figures"]
    assert asked["figures"]["abstained"]["value"] == 0
    assert (asked["rows"], asked["errors"], asked["overridden"], outcome.status) == (2, 1, [], 1)
    assert asked["options"]["backend"] == "none"


def test_a_reviewer_leaves_the_protocols_backend_alone(sfcw, real_data, record):
    command = ["eval", "synset", "--split", "dev", "--limit", 12, "--kb", "starter", *SFCW_ALONE]
    recording = record([*command, "--reviewer", "openai"], lambda line: "PICK: 1")
    plain, reviewed = (json.loads(sfcw(*command, *more).out) for more in ([], ["--review", "--replay", recording]))
    assert reviewed["review"]["before"] == reviewed["figures"] == plain["figures"]
    assert reviewed["review"]["gain"]["strict"] == {"value": 0, "margin": 0}
    assert reviewed["review"]["sent"] > 0


def test_a_field_at_a_time_an_llm_is_asked_for_the_protocols_fields_and_no_others(sfcw, real_data, record):
    command = ["eval", "fields", "--split", "dev", "--limit", 1, "--kb", "starter", "--backend", "openai", *SFCW_ALONE]
    recording = record(command, lambda line: "doctor").read_text("utf-8")
    assert sorted(json.loads(line)["task"] for line in recording.splitlines()) == ["hypernyms", "synonyms"]


def test_an_llm_gives_the_translations_of_the_translated_protocol(sfcw, real_data, record, tmp_path):
    (tmp_path / "kb.csv").write_text(f"word,kdml\nhammer,{TOOL}\n医生,{HUMAN}\n", "utf-8")
    command = ["eval", "translated", "--split", "dev", "--limit", 2, "--kb", tmp_path / "kb.csv", "--json"]
    replies = {"holonym": {"synonyms": ["word"], "translations": ["医生"]}, "pinnacle": {"synonyms": ["top"]}}
    recording = record([*command, "--backend", "openai"], lambda line: json.dumps(replies[line["word"]]))
    lines = json.loads(sfcw(*command, "--replay", recording).out)["studies"]["translation"]["lines"]
    assert [(line["label"], line["rows"]) for line in lines] == [("with", 1), ("without", 1)]
