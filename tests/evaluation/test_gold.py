"""A user's own answers, predicted from a small knowledge base."""

import json

import pytest

from sfcw.scorers.fusion.scorer import OPTIONAL

TOOL, HUMAN, WATER = "{tool|用具}", "{human|人}", "{water|水}"
KNOWLEDGE = f"word,pos,kdml\nhammer,n,{TOOL}\nmallet,n,{TOOL}\ndoctor,n,{HUMAN}\nrain,n,{WATER}\n"
SFCW_ALONE = ("--scorer", "sfcw", "--fallback", "none", "--backend", "none")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "kb.csv").write_text(KNOWLEDGE, "utf-8")
    return tmp_path


@pytest.fixture
def evaluate(sfcw, folder):
    def run(gold, *options, scorer=SFCW_ALONE):
        (folder / "gold.csv").write_text(gold, "utf-8")
        return sfcw("eval", "--gold", "gold.csv", "--kb", "kb.csv", "--json", *scorer, *options)

    return run


def strict(figures):
    return figures["strict"]["value"]


def test_a_rows_own_entry_is_hidden_unless_it_is_kept(evaluate):
    gold = f"word,synonyms,kdml\nhammer,mallet,{TOOL}\ndoctor,,{HUMAN}\n"
    hidden, kept = (json.loads(evaluate(gold, *options).out) for options in ([], ["--keep-known"]))
    assert (strict(hidden["figures"]), hidden["figures"]["abstained"]["value"], hidden["leaks"]) == (50, 50, False)
    assert "hidden" in hidden["notes"][0]
    assert (strict(kept["figures"]), kept["leaks"]) == (100, True)
    assert "entry for 2 of these rows" in kept["notes"][0]


def test_columns_can_be_named_and_rows_limited(evaluate):
    gold = f"Thing;Answer\nrain hammer;{TOOL}\nrain doctor;{TOOL}\n"
    report = json.loads(evaluate(gold, "--column", "word=Thing", "--column", "kdml=Answer", "--limit", 1).out)
    assert (report["rows"], strict(report["figures"])) == (1, 100)


@pytest.mark.parametrize("key", ["id", "synset"])
def test_only_the_rows_that_have_fields_are_scored(evaluate, folder, key):
    (folder / "fields.tsv").write_text(f"{key}\tsynonyms\thypernyms\na\tmallet, hammer\t\nb\t\tdoctor\nc\t\t\n")
    gold = f"id,word,kdml\na,gavel,{TOOL}\nb,vet,{HUMAN}\nc,dew,{WATER}\nd,hail,{WATER}\n"
    report = json.loads(evaluate(gold, "--fields", "fields.tsv").out)
    assert (report["rows"], strict(report["figures"])) == (2, 100)


@pytest.mark.parametrize(
    ("fields", "message"),
    [("id,synonyms\nz,mallet\n", "fields for none of these rows"), ("id,word\na,gavel\n", "no `synonyms`, ")],
)
def test_fields_that_fit_no_row_are_refused(evaluate, folder, fields, message):
    (folder / "fields.csv").write_text(fields)
    assert message in evaluate(f"id,word,kdml\na,gavel,{TOOL}\n", "--fields", "fields.csv").err


@pytest.mark.parametrize("output", ["out.jsonl", "out.csv", "out.xlsx", "out.parquet"])
@pytest.mark.parametrize("answers", [f"kdml\n{TOOL}\n{HUMAN}\n{WATER}", "sememes\n用具\n人\n水"])
def test_a_batchs_output_scores_as_the_same_rows_do_here(sfcw, evaluate, folder, answers, output):
    words = ["word", "rain hammer", "doctor rain", "qzxv"]
    (folder / "in.csv").write_text("\n".join(words))
    gold = "\n".join(map(",".join, zip(words, answers.splitlines(), strict=True)))
    assert sfcw("batch", "in.csv", "-o", output, "--kb", "kb.csv", *SFCW_ALONE).status == 0
    here, from_file = (json.loads(evaluate(gold, *more).out)["figures"] for more in ([], ["--predictions", output]))
    assert here == from_file
    assert 0 < here["set_f1"]["value"] < 100


def test_rows_without_ids_must_be_in_the_same_order(evaluate, folder):
    (folder / "out.csv").write_text(f"word,kdml\nvet,{HUMAN}\ngavel,{TOOL}\n", "utf-8")
    outcome = evaluate(f"word,kdml\ngavel,{TOOL}\nvet,{HUMAN}\n", "--predictions", "out.csv")
    assert "row 1 of out.csv is 'vet', but its answer is for 'gavel'" in outcome.err


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        (f"word,kdml\ngavel,{TOOL}\nvet,\n", "gold.csv, line 3: the row has no answer"),
        ("word,kdml\ngavel,{~}\n", "gold.csv, line 2: the row has no answer"),
        ("word,kdml\ngavel,{tool\n", "gold.csv, line 2: malformed KDML"),
        (f"id,kdml\n1,{TOOL}\n", "gold.csv, line 2: the row has neither a word nor a synset"),
        ("word,kdml\n", "gold.csv has no rows"),
    ],
)
def test_a_bad_row_is_named_by_its_line(evaluate, gold, message):
    outcome = evaluate(gold)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err


def test_a_name_that_can_match_nothing_is_pointed_out(evaluate):
    assert "'toool'" in evaluate("word,sememes\nrain hammer,toool\n").err


def test_it_never_falls_back_to_the_starter_lexicon(sfcw, folder):
    (folder / "gold.csv").write_text(f"word,kdml\ngavel,{TOOL}\n", "utf-8")
    outcome = sfcw("eval", "--gold", "gold.csv")
    assert outcome.status == 1
    assert "sfcw data fetch" in outcome.err


def study_lines(outcome, name):
    return {line["label"]: line["figures"] for line in json.loads(outcome.out)["studies"][name]["lines"]}


def test_the_field_study_tries_each_field_and_their_unions(evaluate):
    gold = f'word,synonyms,hypernyms,kdml\nrain gavel,"hammer, mallet",doctor,{TOOL}\n'
    lines = study_lines(evaluate(gold, "--study", "fields"), "fields")
    assert [label for label, figures in lines.items() if not strict(figures)] == [
        *("character", "taxonomic", "character + taxonomic")
    ]
    assert len(lines) == 8


def test_the_threshold_study_keeps_the_users_other_parameters(evaluate):
    gold = f"word,synonyms,hypernyms,kdml\nvet,hammer,doctor,{HUMAN}\n"
    for options, expected in ([], 0), (["--set", "sfcw.fields=taxonomic"], 100):
        lines = study_lines(evaluate(gold, "--study", "threshold", *options), "threshold")
        assert {label: strict(figures) for label, figures in lines.items()} == {f"0.{n}": expected for n in range(10)}


def test_the_evidence_study_leaves_out_each_group_in_turn(evaluate):
    lines = study_lines(
        evaluate(f"word,synonyms,kdml\ngavel,hammer,{TOOL}\n", "--study", "evidence", scorer=()), "evidence"
    )
    assert list(lines) == ["all", *(f"without {group}" for group in OPTIONAL)]
    assert strict(lines["all"]) == 100


def test_a_report_states_dictionaries_by_their_names(sfcw, folder):
    (folder / "gold.csv").write_text(f"word,kdml\nhammer,{TOOL}\n", "utf-8")
    (folder / "more.csv").write_text("word,definition\ngavel,a small hammer\n", "utf-8")
    outcome = sfcw("eval", "--gold", "gold.csv", "--kb", "kb.csv", "--dictionary", folder / "more.csv", *SFCW_ALONE)
    assert " --dictionary more.csv " in outcome.out
