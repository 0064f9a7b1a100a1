"""Each format of knowledge base, and how several combine."""

import csv
import json
from collections import Counter
from importlib.resources import files

import pytest
from support.wordnet import IDS

from sfcw import parse_kdml
from sfcw.lexicon import hownet_taxonomy

DOG, TOOL, FISH = "{livestock|牲畜}", "{tool|用具}", "{fish|鱼}"
DOCTOR = "{human|人:{doctor|医治:agent={~}}}"


def trees_of(result):
    assert result.status == "known"
    return [sense.kdml for sense in result.senses]


@pytest.mark.parametrize(
    "lines",
    [
        ["word,pos,definition,kdml", f'medic,n,"heals, mostly",{DOCTOR}'],
        ["My lexicon", "", "Gloss;Term;Tree;Part of speech", f"heals, mostly;medic;{DOCTOR};Noun", ";;;"],
        ["word\tpos\tdefinition\tkdml", "medic\tn\theals, mostly\t={人:{医治:agent={~}}}"],
        [json.dumps({"word": "medic", "pos": "n", "definition": "heals, mostly", "kdml": DOCTOR})],
        ["[", json.dumps({"word": "medic", "pos": "n", "definition": "heals, mostly", "kdml": DOCTOR}), "]"],
    ],
    ids=["csv", "spreadsheet", "half names", "json lines", "json"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_a_users_table(plain, write, lines, encoding):
    result = plain(kb=write("mine", *lines, encoding=encoding)).predict("Medic")
    assert (result.kdml, result.pos, result.definition, result.kb) == (DOCTOR, "n", "heals, mostly", ["mine"])


@pytest.mark.parametrize("above", [[], ["# Exported today", "# By me"]])
def test_a_table_of_sets_whose_words_are_sememes_too(plain, write, above):
    kb = write("sets.tsv", *above, "word\tsememes", "fish\tfish|鱼", "water\twater|水", "human\thuman|人 male|男")
    result = plain(kb=kb).predict("human")
    assert (result.status, result.kdml, result.sememes) == ("known", None, ["human|人", "male|男"])


@pytest.mark.parametrize("row", ["{}\t{}\t={}\t\r", "{},{},={}", '"{}";"{}";"={}";""'])
def test_babelsememes_trees_take_their_words_from_wordnet(plain, write, wordnet, row):
    rows = [row.format(IDS["clamp.n"], "bn:00000002n", TOOL), row.format(IDS["dog.n"], "bn:00000001n", DOG)]
    predictor = plain(kb=write("trees.txt", *rows), thesaurus=wordnet)
    assert trees_of(predictor.predict("dog")) == [DOG, TOOL]
    result = predictor.predict("bn:00000001n")
    assert (result.word, result.synset, result.definition) == ("dog", IDS["dog.n"], "a tame animal that barks")


@pytest.mark.parametrize(
    "cell", ['={place|地方:belong="China|中国""Asia|亚洲"}', '"={place|地方:belong=""China|中国""""Asia|亚洲""}"']
)
def test_a_proper_name_survives_a_spreadsheets_quoting(plain, write, wordnet, cell):
    kb = write("trees.txt", f"{IDS['China.n']}\tbn:00000001n\t{cell}")
    assert plain(kb=kb, thesaurus=wordnet).predict("China").kdml == '{place|地方:belong="China|中国""Asia|亚洲"}'


def test_babelsememes_sets_serve_an_id_that_has_no_word(plain, write, real_data):
    kb = write("sets.txt", "bn:00015267n\tlivestock|牲畜 North America|北美", "bn:99999999v\trun|跑")
    predictor = plain(kb=kb)
    assert predictor.predict("domestic dog").sememes == ["livestock|牲畜", "North America|北美"]
    result = predictor.predict("bn:99999999v")
    assert (result.status, result.word, result.pos, result.sememes) == ("known", None, "v", ["run|跑"])


def test_hownets_words_and_sets(plain, write):
    predictor = plain(kb=write("hownet.txt", "", "他 否", "医生", "人 医治 ", "灯光", "光"))
    assert (predictor.predict("医生").sememes, predictor.predict("医生").kdml) == (["human|人", "doctor|医治"], None)
    assert predictor.predict("灯光").sememes == ["光"], "two sememes have this half, so it stays as it is"


def test_hownets_records_give_both_languages_and_outlive_a_bad_one(sfcw, plain, write):
    kb = write(
        "HowNet.txt",
        *["NO.=1", "W_C=医生", "G_C=noun [yi1 sheng1]", "W_E=medic", "G_E=noun", f"DEF={DOCTOR}RMK=old", "RMK=", ""],
        *["NO.=2", "W_C=兽医", "G_C=noun", "W_E=", "DEF={human|人:{doctor|医治}", "RMK="],
    )
    outcome = sfcw("predict", "兽医", "--kb", kb, "--json")
    assert json.loads(outcome.out)["sememes"] == ["human|人", "doctor|医治"]
    assert "HowNet.txt, line 9: malformed KDML" in outcome.err
    assert [(r.kdml, r.pos) for r in plain(kb=kb).predict_many(["医生", "medic"])] == [(DOCTOR, "n")] * 2


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["word,kdml", f"a,{DOG}", "", "b,{oops"], "kb, line 4: malformed KDML at character 6"),
        (["word,kdml", f",{DOG}"], "kb, line 2: the row has neither a word nor a synset"),
        (["word,kdml", "a,{~}"], "kb, line 2: {~} has no sememe"),
        (["word,definition", "a,b"], "kb, line 2: the row has no annotation"),
        (["word,sememes", f"a,{DOCTOR}"], "kb, line 2: `sememes` holds KDML"),
        (["word,sense_rank,kdml", f"a,first,{DOG}"], "kb, line 2: sense_rank must be a whole number"),
        (['{"word": "a", "sememes": 3}'], "kb, line 1: Expected `array | null`, got `int` - at `sememes`"),
        ([f"a\tn\t{DOG}"], "begin a knowledge base with a header"),
        ([f"{IDS['dog.n']}\t\t{DOG}", f"wn:00000001n\t\t{DOG}"], "kb, line 2: wn:00000001n does not exist"),
        ([f"{IDS['dog.n']}\t\t{DOG}", "rubbish"], "kb, line 2: expected a WordNet id"),
        (["医生", "人 医治", "护士", "兽医", "人 医治"], "kb, line 3: '护士' has no line of HowNet's sememes"),
        (["word,kdml"], "kb has no annotated row"),
        ([], "kb has no annotated row"),
    ],
)
def test_a_bad_row_is_reported_by_line(sfcw, write, wordnet, lines, message):
    outcome = sfcw("predict", "a", "--kb", write("kb", *lines), "--thesaurus", wordnet)
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err.splitlines()[-1]


def test_a_misspelt_sememe_is_kept_and_pointed_out(sfcw, table):
    outcome = sfcw("predict", "a", "--kb", table(("a", "n", "{humn}")))
    assert (outcome.status, "{humn}" in outcome.out) == (0, True)
    assert "kb.tsv, line 2: 'humn' is not among HowNet's sememes" in outcome.err


def test_a_misspelt_role_is_kept_and_pointed_out(sfcw, table):
    outcome = sfcw("predict", "a", "--kb", table(("a", "n", "{tool:domian={medical}}")))
    assert (outcome.status, "domian=" in outcome.out) == (0, True)
    assert "line 2: 'domian' is not among HowNet's roles (did you mean domain?)" in outcome.err


@pytest.mark.parametrize(
    "lines", [["word\tsememes", "牙医\thuman|人 cure|医治"], ["NO.=1", "W_C=牙医", "G_C=N", "DEF=human|人,*cure|医治"]]
)
def test_a_sememe_that_was_renamed_is_read_under_its_new_name(sfcw, write, lines):
    outcome = sfcw("predict", "牙医", "--kb", write("old.txt", *lines), "--json")
    assert json.loads(outcome.out)["sememes"] == ["human|人", "doctor|医治"]
    assert "'cure|医治' has since been renamed, and is read as 'doctor|医治'" in outcome.err


def test_a_file_may_have_the_name_of_a_built_in(plain, table):
    assert plain(kb=table(("a", "n", DOG), name="openhownet")).predict("a").kdml == DOG


def test_the_earlier_takes_precedence_for_a_word_in_a_part_of_speech(plain, table):
    first = table(("dog", "n", FISH), name="first.tsv")
    second = table(("dog", "n", DOG), ("dog", "v", "{chase|追赶}"), ("cat", "n", DOG), name="second.tsv")
    predictor = plain(kb=[first, second])
    assert trees_of(predictor.predict("dog")) == [FISH, "{chase|追赶}"]
    assert (trees_of(predictor.predict("cat")), predictor.predict("cat").kb) == ([DOG], ["first.tsv", "second.tsv"])
    assert trees_of(plain(kb=[second, first]).predict("dog", pos="n")) == [DOG]


def test_a_corrected_synset_keeps_its_other_words_and_ids(plain, write, wordnet):
    mine = write("mine.csv", "word,synset,kdml", f"dog,{IDS['dog.n']},{FISH}")
    theirs = write("theirs.txt", f"{IDS['dog.n']}\tbn:00000001n\t={DOG}")
    predictor = plain(kb=[mine, theirs], thesaurus=wordnet)
    assert list(map(trees_of, predictor.predict_many(["dog", "hound", "bn:00000001n"]))) == [[FISH]] * 3


def test_a_set_takes_its_structure_from_another_knowledge_base(plain, write, table):
    kb = [write("sets.txt", "医生", "医治 人"), table(("medic", "n", DOCTOR), ("cure", "v", "{doctor|医治}"))]
    assert plain(kb=kb).predict("医生").kdml == DOCTOR


def test_senses_are_in_file_order_unless_ranked(plain, write):
    assert trees_of(plain(kb=write("a", "word,kdml", f"x,{DOG}", f"x,{FISH}", f"x,{DOG}")).predict("x")) == [DOG, FISH]
    assert trees_of(plain(kb=write("b", "word,sense_rank,kdml", f"x,2,{DOG}", f"x,1,{FISH}")).predict("x")) == [
        FISH,
        DOG,
    ]


@pytest.mark.parametrize("ending", ["jsonl", "csv", "tsv", "xlsx", "parquet", "hownet"])
def test_results_serve_as_a_knowledge_base(sfcw, plain, write, table, tmp_path, ending):
    kb = table(("dog", "n", DOG), ("dog", "n", TOOL), ("doctor", "n", DOCTOR))
    words, results = write("words.txt", "dog", "tree doctor", "qzxv", "wn:oops"), tmp_path / f"out.{ending}"
    assert sfcw("batch", words, "-o", results, "--kb", kb, "--scorer", "sfcw", "--fallback", "none").status == 1
    dog, tree_doctor, nonsense = plain(kb=results).predict_many(["dog", "tree doctor", "qzxv"])
    # A HowNet record has room for one sense.
    assert trees_of(dog) == ([DOG] if ending == "hownet" else [DOG, TOOL])
    assert (tree_doctor.kdml, tree_doctor.origin, nonsense.status) == (DOCTOR, "predicted", "abstained")


def test_the_starter_lexicon_is_valid():
    text = (files("sfcw.lexicon") / "data/starter.tsv").read_text("utf-8")
    rows = list(csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    assert len({(row["word"], row["pos"], row["definition"]) for row in rows}) == len(rows) >= 1000
    classes = Counter(row["pos"] for row in rows)
    assert (set(classes), min(classes.values()) >= 40) == (set("nvar"), True)
    assert [row for row in rows if not row["definition"] or str(parse_kdml(row["kdml"])) != row["kdml"]] == []
    assert {s for row in rows for s in parse_kdml(row["kdml"]).sememes if s not in hownet_taxonomy()} == set()


def test_the_real_knowledge_bases(plain, real_data):
    predictor = plain()
    assert predictor.predict("dog").synset == "wn:02084071n"
    doctor = predictor.predict("醫生")
    assert (doctor.kb, parse_kdml(doctor.kdml).root) == (["hownet-senses", "hownet", "babelsememe"], "human|人")
    assert len(plain(kb="hownet-senses").knowledge.lexicon("zh")) == 23_753
    assert predictor.predict("Twitter", lang="zh").status == "known"
    assert len(plain(kb="babelsememe-sets").knowledge.lexicon("en")) == 15_756
