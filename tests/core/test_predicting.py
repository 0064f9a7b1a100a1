"""The `sfcw` scorer, and what surrounds any scorer: rows, statuses and exit codes."""

import json

import pytest
from support.processes import run_sfcw

from sfcw import Predictor
from sfcw.errors import DataError, RowError, UsageError

PAPER = ("--scorer", "sfcw", "--fallback", "none")
METER = "{tool|用具:{measure|测量:instrument={~}}}"
GAUGE = "{tool|用具:{measure|测量:content={water|水},instrument={~}}}"
LENGTH, WATER, TOOL = "{Unit|单位}", "{water|水}", "{tool|用具}"
SYNONYMS = "banana, meter, gauge, qzxv"


@pytest.fixture
def kb(table):
    words = [("meter", LENGTH), ("meter", METER), ("gauge", GAUGE), ("water", WATER), ("device", TOOL)]
    return table(
        *((word, "n", kdml) for word, kdml in words), ("banana", "n", "{fruit|水果}"), ("run", "v", "{run|跑}")
    )


@pytest.fixture
def predictor(plain, kb):
    return plain(kb=kb, backend="none")


def synonym_field(result):
    return {word.word: word for field in result.explanation.fields if field.kind == "synonym" for word in field.words}


@pytest.mark.parametrize(
    ("word", "synonyms", "hypernyms", "field", "kdml"),
    [
        ("water thing", "gauge", "device", "synonym", GAUGE),
        ("water thing", "qzxv", "device", "character", WATER),
        ("thing", "qzxv", "device", "taxonomic", TOOL),
        ("thing", "qzxv", "qzxv", "definition", "{fruit|水果}"),
    ],
)
def test_the_first_field_with_an_annotated_word_answers(predictor, word, synonyms, hypernyms, field, kdml):
    result = predictor.predict(word, "a kind of banana", synonyms=synonyms, hypernyms=hypernyms)
    assert (result.status, result.scorer, result.central.field, result.kdml) == ("predicted", "sfcw", field, kdml)


def test_the_filter_drops_an_outlier_and_the_central_word_takes_its_closest_sense(predictor):
    result = predictor.predict("dial", synonyms=SYNONYMS, explain=True)
    words = synonym_field(result)
    assert (result.central.word, result.kdml) == ("meter", METER)
    assert [word for word in words if words[word].dropped] == ["banana"]
    assert ([sense.kdml for sense in words["meter"].senses], words["qzxv"].senses) == ([METER, LENGTH], [])
    assert [ranked.sememe for ranked in result.ranking] == ["tool|用具", "measure|测量", "water|水"]


@pytest.mark.parametrize("threshold", [0, 1])
def test_a_filter_that_would_drop_none_or_all_drops_none(predictor, threshold):
    result = predictor.with_options(parameters={"sfcw.threshold": threshold}).predict(
        "x", synonyms=SYNONYMS, explain=True
    )
    assert [word.dropped for word in synonym_field(result).values()] == [False] * 4


def test_the_fields_and_their_selection_can_be_set(predictor):
    def central(**parameters):
        changed = predictor.with_options(parameters={f"sfcw.{name}": value for name, value in parameters.items()})
        return changed.predict("dial", synonyms="banana", hypernyms="gauge, meter").central.word

    assert [central(), central(fields="taxonomic"), central(selection="union")] == ["banana", "gauge", "gauge"]


def test_only_senses_of_the_words_class_count(predictor):
    assert predictor.predict("dash", pos="v", synonyms=["water", "run"]).kdml == "{run|跑}"
    assert predictor.predict("dash", pos="a", synonyms=["water", "run"]).status == "abstained"


def test_a_known_word_lists_its_senses_with_or_without_a_definition(predictor):
    known = predictor.predict("meter")
    assert (known.status, known.kdml, [sense.kdml for sense in known.senses]) == ("known", LENGTH, [LENGTH, METER])
    defined = predictor.predict("meter", "a meter is a device")
    assert (defined.status, [sense.kdml for sense in defined.senses]) == ("known", [METER, LENGTH])


def test_ignore_known_hides_the_words_own_entry(predictor):
    hiding = predictor.with_options(ignore_known=True)
    assert hiding.predict("gauge", synonyms="Gauge, device").kdml == TOOL
    assert hiding.predict("gauge").status == "abstained"


def test_depth_and_top_cut_the_answer(sfcw, kb):
    for arguments in (["gauge"], ["dial", "--synonyms", "gauge"]):
        result = json.loads(sfcw("predict", *arguments, "--kb", kb, "--depth", 2, "--top", 1, "--json", *PAPER).out)
        assert (result["kdml"], result["sememes"]) == ("{tool|用具:{measure|测量}}", ["tool|用具", "measure|测量"])
        assert len(result["ranking"]) == 1


def test_explain_draws_the_tree_and_the_working(sfcw, kb):
    out = sfcw("predict", "dial", "--synonyms", SYNONYMS, "--kb", kb, "--explain", *PAPER).out
    assert "  tool|用具\n  └─ measure|测量\n     └─ instrument: ~\n" in out
    for shown in ("synonym field, from input", "meter (central)", "banana (dropped", "not annotated: qzxv"):
        assert shown in out


def test_a_result_has_the_documented_keys(sfcw, kb):
    result = json.loads(sfcw("predict", "qzxv", "--kb", kb, "--json", *PAPER).out)
    assert " ".join(result) == (
        "format id word definition definition_source context pos lang synset babelnet sense extra typed status origin "
        "kdml sememes ranking confidence central alternatives senses scorer backend kb reviewed explanation warnings "
        "error retry"
    )
    assert (result["format"], result["status"], result["kdml"], result["sememes"]) == (1, "abstained", None, [])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"word": " "}, "neither a word nor a synset"),
        ({"word": ["a"]}, "`word` must be text"),
        ({"word": "a" * 201}, "the limit is 200"),
        ({"word": "a\ud800"}, "not valid Unicode"),
        ({"word": "a", "definition": "b" * 4001}, "the limit is 4,000"),
        ({"word": "a", "synonyms": ["b"] * 201}, "the limit is 200"),
        ({"word": "a", "pos": "thing"}, "unknown part of speech"),
        ({"word": "a", "lang": "Klingon"}, "unknown language"),
    ],
)
def test_a_bad_row_is_an_error_and_the_others_go_on(predictor, row, cause):
    bad, good = predictor.predict_many([row | {"id": 7, "note": "mine"}, "water"])
    assert (bad.status, bad.id, bad.extra, good.status) == ("error", 7, {"note": "mine"}, "known")
    assert cause in json.loads(bad.to_json())["error"]
    with pytest.raises(RowError):
        predictor.predict(**row)


def test_a_data_frames_empty_cells_are_empty(predictor):
    (result,) = predictor.predict_many(
        [dict.fromkeys(["id", "definition", "pos", "synonyms"], float("nan")) | {"word": "water"}]
    )
    assert (result.status, result.id, result.definition) == ("known", None, None)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["wn:oops"], 1, "not a synset id"),
        (["x", "--kb", "absent.csv"], 1, "no knowledge base 'absent.csv'"),
        (["x", "--backend", "wordnet"], 1, "sfcw data fetch wordnet"),
        (["x", "--scorer", "best"], 2, "'best' is not among the installed scorers"),
        (["x", "--depth", "0"], 2, "depth"),
        (["x", "--set", "threshold=1"], 2, "unknown parameter"),
        (["x", "--set", "sfcw.threshold=2"], 2, "threshold"),
        (["x", "--set", "sfcw.treshold=0"], 2, "treshold"),
        (["dog", "--set", "sfcw.bogus=1"], 2, "bogus"),
        (["dog", "--lang", "Klingon"], 2, "unknown language"),
        (["x", "--set", "sfcw.similarity=best"], 2, "'best' is not among the installed similarities"),
        ([], 2, "required"),
    ],
)
def test_a_failure_is_one_line_and_an_exit_status(sfcw, arguments, status, cause):
    outcome = sfcw("predict", "--kb", "starter", *PAPER, *arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert cause in outcome.err.splitlines()[-1]


def test_an_unknown_keyword_is_refused():
    with pytest.raises(UsageError, match="knowledge_base"):
        Predictor(knowledge_base="starter")


def test_without_downloads_the_starter_lexicon_stands_in_and_says_so(sfcw):
    outcome = sfcw("predict", "dog doctor", "-d", "a doctor who treats animals", "--json", *PAPER)
    result = json.loads(outcome.out)
    assert (outcome.status, result["kb"], result["sememes"][0]) == (0, ["starter"], "human|人")
    assert "Using the small starter lexicon" in outcome.err


def test_it_never_stands_in_for_a_named_knowledge_base_or_in_a_batch(sfcw, plain, write):
    with pytest.raises(DataError, match="sfcw data fetch babelsememe"):
        plain(kb="babelsememe").predict("dog")
    outcome = sfcw("batch", write("words.txt", "dog"), *PAPER)
    assert (outcome.status, outcome.out, "sfcw data fetch babelsememe" in outcome.err) == (1, "", True)


@pytest.fixture
def rows(plain):
    """Compounds of the starter lexicon's words, with synonyms that leave many ties to break."""
    words = list(plain(kb="starter").knowledge.lexicon("en").by_word)
    return [{"word": f"{words[n]} {words[n + 9]}", "synonyms": words[n : n + n % 7]} for n in range(0, 900, 11)]


def test_answers_do_not_depend_on_the_batch(plain, rows):
    together = plain(kb="starter", explain=True).predict_many(rows)
    alone = plain(kb="starter", explain=True)
    assert [alone.predict(**row) for row in reversed(rows)] == together[::-1]
    assert sum(result.status == "predicted" for result in together) > 70


def test_answers_do_not_depend_on_the_hash_seed(write, rows):
    file = write("rows.jsonl", *map(json.dumps, rows))
    first, second = (
        run_sfcw(
            "batch", file, "--kb", "starter", "--explain", *PAPER, PYTHONHASHSEED=seed, SFCW_HOME=file.parent / seed
        )
        for seed in "12"
    )
    assert (first.stdout, first.stdout.count("\n")) == (second.stdout, len(rows))
