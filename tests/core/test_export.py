import json

import pytest
from support.wordnet import IDS


def contents(predictor):
    lexicons = list(map(predictor.knowledge.lexicon, ("en", "zh")))
    return [
        {name: [lexicon.senses[number] for number in numbers] for name, numbers in table.items()}
        for lexicon in lexicons
        for table in (lexicon.by_word, lexicon.by_id)
    ]


@pytest.mark.parametrize("ending", ["jsonl", "csv", "tsv", "xlsx", "parquet", "hownet"])
def test_an_export_reads_back_with_nothing_lost(sfcw, plain, write, wordnet, tmp_path, ending):
    own = write(
        "own.csv",
        "word,pos,lang,definition,kdml,sememes",
        'puppy,n,,"young, ""small"" dog",{livestock|牲畜},',
        "=1+1,,,-two,,cardinal|基数",
        "007,,,,{human|人},",
        "DNA,,zh,,,part|部件; 光",
        "医生,n,,治病的人,{human|人:{doctor|医治:agent={~}}},",
    )
    # The second row is dog's commoner sense, and the last has only a word that `own` has taken.
    trees = [
        ("clamp.n", "{tool|用具}"),
        ("dog.n", "{livestock|牲畜}"),
        ("dog.n", "{beast|走兽}"),
        ("puppy.n", "{young|幼}"),
    ]
    synsets = write("synsets.txt", *(f"{IDS[name]}\tbn{IDS[name][2:]}\t={kdml}" for name, kdml in trees))
    out = tmp_path / f"all.{ending}"
    assert sfcw("data", "export", own, "--kb", synsets, "--thesaurus", wordnet, "-o", out).status == 0
    assert contents(plain(kb=out)) == contents(plain(kb=[own, synsets], thesaurus=wordnet))


def test_babelsememe_reads_back_with_nothing_lost(sfcw, plain, real_data, tmp_path):
    assert sfcw("data", "export", "babelsememe", "-o", tmp_path / "all.jsonl").status == 0
    assert contents(plain(kb=tmp_path / "all.jsonl")) == contents(plain(kb="babelsememe"))


def test_sets_are_exported_as_hownets_records(sfcw, plain, write, tmp_path):
    kb, out = write("hownet.txt", "医生", "人 医治"), tmp_path / "out.hownet"
    assert sfcw("data", "export", kb, "-o", out).status == 0
    assert "DEF=human|人,doctor|医治\n" in out.read_text("utf-8")
    assert contents(plain(kb=out)) == contents(plain(kb=kb))


def test_an_export_replaces_a_file_only_by_force(sfcw, write, tmp_path):
    out = write("out.csv", "precious")
    outcome = sfcw("data", "export", "starter", "-o", out)
    assert (outcome.status, "--force" in outcome.err, out.read_text()) == (1, True, "precious\n")
    assert sfcw("data", "export", tmp_path / "absent", "-o", out, "--force").status == 1
    assert out.read_text() == "precious\n"
    assert sfcw("data", "export", "starter", "-o", out, "--force").status == 0
    assert ("{human|人}" in out.read_text("utf-8"), list(tmp_path.iterdir())) == (True, [out])


def test_one_language_on_standard_output(sfcw, table):
    kb = table(("fish", "n", "{fish|鱼}"), ("鱼", "n", "{fish|鱼}"))
    assert json.loads(sfcw("data", "export", kb, "--lang", "zh").out)["word"] == "鱼"
    assert sfcw("data", "export", "starter", "--lang", "zh").status == 1


def test_the_starter_lexicon_never_stands_in(sfcw):
    outcome = sfcw("data", "export")
    assert (outcome.status, outcome.out, "sfcw data fetch hownet" in outcome.err) == (1, "", True)


def test_records_have_both_languages_and_examples(sfcw, plain, write, real_data, tmp_path):
    own = write(
        "own.csv",
        "word,synset,kdml",
        ",wn:10020890n,{human|人:{doctor|医治:agent={~}}}",
        ",wn:02084071n,{livestock|牲畜}",
        "医生,,{human|人:{doctor|医治:agent={~}}}",
    )
    out = tmp_path / "out.hownet"
    assert sfcw("data", "export", own, "-o", out).status == 0
    texts = out.read_text("utf-8").strip().split("\n\n")
    records = [dict(line.split("=", 1) for line in text.splitlines()) for text in texts]
    assert [each["W_C"] for each in records if each["W_E"] == "doctor"] == ["医生", "医生"]
    (dog,) = (each for each in records if each["W_E"] == "dog")
    assert (dog["W_C"] in "狗犬", dog["G_C"], dog["E_E"]) == (True, "noun", "the ~ barked all night")
    assert contents(plain(kb=out)) == contents(plain(kb=own))
