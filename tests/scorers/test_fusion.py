"""What any well-fitted weights must give."""

import json

import pytest
from support.processes import finish, start

from sfcw import Predictor, parse_kdml
from sfcw.fields import Case, Query
from sfcw.languages import word_key
from sfcw.scorers.fusion.scorer import OPTIONAL

MEDIC = {"word": "paediatrician", "definition": "a doctor who treats sick children", "pos": "n"}
ROWS = [
    MEDIC,
    "qzxv",
    "dog",
    "fruit tree",
    {"word": "sprint", "definition": "to run very fast", "pos": "v"},
    {"word": "mutt", "synonyms": ["dog"], "hypernyms": ["animal"]},
    {"word": "moped", "definition": "a light vehicle with two wheels and an engine"},
]


def test_a_new_word_gets_a_tree_a_ranking_and_alternatives(starter, vectors):
    result = Predictor(**starter, vectors=vectors).predict(**MEDIC)
    assert (result.status, result.scorer, result.tree.root) == ("predicted", "fusion", "human|人")
    assert "doctor|医治" in result.sememes
    assert result.sememes == list(result.tree.sememes)
    chances = [ranked.score for ranked in result.ranking]
    assert len(chances) == 20
    assert chances == sorted(chances, reverse=True)
    trees = [result.kdml, *(other.kdml for other in result.alternatives)]
    assert len({str(parse_kdml(kdml)) for kdml in trees}) == len(trees) > 1
    confidences = [result.confidence, *(other.confidence for other in result.alternatives)]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 <= confidences[-1] < confidences[0] <= 1


@pytest.mark.parametrize("scorer", ["fusion", "sfcw", "aspsw"])
def test_nonsense_abstains(starter, vectors, scorer):
    results = Predictor(**starter, vectors=vectors, scorer=scorer).predict_many(["qzxv", "!!!", "😀", "a" * 200])
    assert [(result.status, result.sememes) for result in results] == [("abstained", [])] * 4


@pytest.mark.parametrize("definition", ["...", "the of and a"])
def test_a_definition_that_says_nothing_does_not_rescue_nonsense(starter, vectors, definition):
    assert Predictor(**starter, vectors=vectors).predict("qzxv", definition).status == "abstained"


def test_the_model_reads_a_bare_word(starter, minilm):
    assert "human|人" in Predictor(**starter, vectors=minilm).predict("psychiatrist").sememes


def test_agreeing_evidence_is_surer_than_scattered_evidence(starter, vectors):
    predictor = Predictor(**starter, vectors=vectors)
    sure = predictor.predict("medic", "a doctor who treats illness", synonyms=["doctor", "physician"], pos="n")
    assert sure.confidence > predictor.predict("blorp", "green music under a slow spoon").confidence


def test_min_confidence_abstains_only_below_it(starter, sfcw):
    def predict(*options):
        return json.loads(sfcw("predict", "eye doctor", "--kb", "starter", "--offline", "--json", *options).out)

    confidence = predict()["confidence"]
    assert predict("--min-confidence", confidence)["status"] == "predicted"
    held = predict("--min-confidence", confidence + 0.0001)
    assert (held["status"], held["kdml"], held["confidence"]) == ("abstained", None, confidence)


def test_explaining_names_the_words_that_decided_and_changes_nothing(starter):
    predictor = Predictor(**starter)
    plain, explained = predictor.predict(**MEDIC), predictor.predict(**MEDIC, explain=True)
    evidence = explained.explanation.evidence
    assert "doctor" in {word for source in evidence for word in source.words}
    assert all(0 < source.support <= 1 for source in evidence)
    assert explained.to_dict() | {"explanation": None} == plain.to_dict()


@pytest.mark.parametrize("scorer", ["fusion", "aspsw"])
def test_ignore_known_hides_the_words_own_entry(write, vectors, scorer):
    kb = write("kb.tsv", "word\tkdml", "dog\t{livestock|牲畜}", "guide dog\t{Secret|秘}")
    predictor = Predictor(kb=kb, backend="none", vectors=vectors, scorer=scorer, offline=True)
    assert predictor.predict("guide dog").sememes == ["Secret|秘"]
    hidden = predictor.with_options(ignore_known=True).predict("guide dog", explain=True)
    assert (hidden.status, hidden.kdml) == ("predicted", "{livestock|牲畜}")
    assert "guide dog" not in {word for source in hidden.explanation.evidence for word in source.words}


def test_a_hidden_entry_says_nothing_through_any_source(write, vectors):
    rows = [
        f"{word} dog\t{{livestock|牲畜:modifier={{{size}}}}}" for word, size in (("toy", "small|小"), ("war", "big|大"))
    ]
    answers = []
    for number, secret in enumerate(("{livestock|牲畜:modifier={small|小}}", "{livestock|牲畜:modifier={big|大}}")):
        kb = write(f"{number}.tsv", "word\tkdml", *rows, f"guide dog\t{secret}")
        result = Predictor(kb=kb, backend="none", vectors=vectors, ignore_known=True, offline=True).predict("guide dog")
        answers.append({ranked.sememe: ranked.score for ranked in result.ranking})
    assert answers[0] == pytest.approx(answers[1], abs=0.01)


@pytest.mark.parametrize(
    "secret",
    [
        "{tool|用具:modifier={sweet|甜},{eat|吃:instrument={~}}}",
        "{tool|用具:Secret={sweet|甜},Secret={eat|吃}}",
        "{sweet|甜:Secret={tool|用具},Secret={eat|吃}}",
    ],
)
def test_a_tree_or_edge_that_only_a_hidden_sense_has_does_not_help(write, secret):
    """The other entries have its sememes, as a set, but no tree that joins them."""
    rows = [f"{word}\t{{tool|用具:{{cut|切削:instrument={{~}}}}}}\t" for word in ("knife", "saw", "axe", "razor")]
    rows += ["cake\t{food|食品:modifier={sweet|甜}}\t", "diner\t{human|人:{eat|吃:agent={~}}}\t"]
    rows += ["spoon\t\ttool|用具 sweet|甜 eat|吃", "honey spoon\t\ttool|用具 sweet|甜 eat|吃"]

    def predict(name, kdml):
        kb = write(name, "word\tkdml\tsememes", *rows, f"sugar spoon\t{kdml}\t")
        result = Predictor(kb=kb, backend="none", ignore_known=True, offline=True).predict("sugar spoon")
        return result.kdml, result.confidence, result.alternatives

    assert predict("secret.tsv", secret) == predict("other.tsv", "{tool|用具:{cut|切削:instrument={~}}}")


@pytest.mark.parametrize("groups", [*OPTIONAL, ",".join(OPTIONAL)])
def test_any_evidence_can_be_left_out(starter, groups):
    result = Predictor(**starter, parameters={"fusion.without": groups}).predict(**MEDIC)
    assert "human|人" in result.sememes


def test_a_translation_is_evidence_from_the_other_language(starter, write):
    chinese = write("chinese.tsv", "word\tsememes", "蘑菇\tAlgaeFungi|低植 vegetable|蔬菜")
    predictor = Predictor(**starter | {"kb": ["starter", chinese]})
    result = predictor.predict("qzxv", translations=["蘑菇"], explain=True)
    assert "AlgaeFungi|低植" in result.sememes
    assert "蘑菇" in {word for source in result.explanation.evidence for word in source.words}


def test_a_neighbours_tree_is_adapted_to_the_word(starter, vectors):
    predictor = Predictor(**starter, vectors=vectors)
    assert "bird|禽" not in {sememe for sense in predictor.predict("head").senses for sememe in sense.sememes}
    result = predictor.predict("bird head", "the head of a bird", pos="n")
    trees = [result.tree, *(parse_kdml(other.kdml) for other in result.alternatives)]
    # No entry has both, so this tree cannot have been retrieved.
    assert any({("part|部件", "head|头"), ("part|部件", "bird|禽")} <= set(tree.paths) for tree in trees)


def test_a_chinese_compound_takes_sememes_from_both_its_parts(chinese):
    result = Predictor(**chinese).predict("鸭肉", explain=True)
    assert (result.scorer, result.lang, result.kdml) == ("fusion", "zh", None)
    assert {ranked.sememe for ranked in result.ranking[:3]} == {"food|食品", "flesh|肉", "bird|禽"}
    assert "food|食品" in result.sememes
    assert 0 < result.confidence <= 1
    assert "鸡肉" in {word for source in result.explanation.evidence for word in source.words}


def test_sets_take_their_tree_from_another_knowledge_base(chinese):
    result = Predictor(**chinese | {"kb": [chinese["kb"], "starter"]}).predict("鸭肉")
    assert set(result.tree.sememes) & {"food|食品", "flesh|肉", "bird|禽"}


@pytest.mark.parametrize("scorer", ["fusion", "aspsw"])
def test_results_do_not_depend_on_the_batch(starter, vectors, scorer):
    predictor = Predictor(**starter, vectors=vectors, scorer=scorer, explain=True)
    alone = [predictor.predict_many([row])[0] for row in ROWS]
    assert predictor.predict_many(ROWS) == alone
    assert predictor.predict_many(ROWS[::-1] * 40) == alone[::-1] * 40


def assert_prepared(predictor, lang, rows, home):
    scorer = predictor.toolkit(lang).scorer(predictor.options.scorer)
    scorer.prepare()
    indexes = set((home / "indexes").glob("*.index"))
    cases = [Case(query, word_key(query.word)) for query in (Query.from_row(row | {"lang": lang}) for row in rows)]
    assert all(scorer.score(cases, explain=True))
    assert set((home / "indexes").glob("*.index")) == indexes


@pytest.mark.parametrize("scorer", ["fusion", "aspsw"])
def test_scoring_builds_no_index_after_preparing(home, write, vectors, scorer):
    kb = write("kb.tsv", "word\tkdml", "doctor\t{human|人:{doctor|医治:agent={~}}}", "child\t{human|人}")
    predictor = Predictor(kb=kb, backend="none", vectors=vectors, scorer=scorer, offline=True)
    assert_prepared(predictor, "en", [MEDIC | {"synonyms": ["doctor"]}], home)


@pytest.mark.parametrize(("lang", "backend"), [("en", None), ("zh", "none")])
def test_preparing_opens_the_dictionaries(real_data, home, chinese, lang, backend):
    (home / "indexes").unlink()  # or another test may have built them
    rows = {"en": MEDIC, "zh": {"word": "鸭肉", "definition": "鸭的肉"}}
    assert_prepared(Predictor(kb=[chinese["kb"], "starter"], backend=backend), lang, [rows[lang]], home)


def test_results_do_not_depend_on_the_hash_seed(chinese, tmp_path):
    script = f"""
import sys, sfcw
for kb, rows in (("starter", {ROWS!a}), (sys.argv[1], {["鸭肉", "鹅场"]!a})):
    for result in sfcw.Predictor(kb=kb, backend="none", vectors="none", explain=True).predict_many(rows):
        print(ascii(result))
"""
    runs = [start("-c", script, chinese["kb"], PYTHONHASHSEED=seed, SFCW_HOME=tmp_path / seed) for seed in "12"]
    first, second = map(finish, runs)
    assert first.stdout.count("scorer='fusion'") == 7, first.stderr
    assert first.stdout == second.stdout
