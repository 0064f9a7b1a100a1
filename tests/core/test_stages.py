"""From a word's senses to one answer, and what each stage may do."""

import pickle
from pathlib import Path

import msgspec
import pytest
from support.wordnet import IDS

from sfcw import Prediction, Predictor
from sfcw.languages import language_of, parse_language, parse_pos

ANIMAL, TOOL, CHASE = "{AnimalHuman|动物}", "{tool|用具}", "{chase|追赶}"
CLAMP = "{tool|用具:{fasten|拴连:instrument={~}}}"
RELEASED_RESULTS = Path(__file__).parents[1] / "data" / "results-8cdef8a.jsonl"


@pytest.fixture
def kb(write):
    """`dog` is annotated as a clamp and as a verb, but not in its commonest sense."""
    trees = {"animal.n": ANIMAL, "tool.n": TOOL, "clamp.n": CLAMP, "chase.v": CHASE}
    return write("kb.tsv", "synset\tkdml", *(f"{IDS[name]}\t{kdml}" for name, kdml in trees.items()))


@pytest.fixture
def predictor(plain, kb, wordnet):
    return plain(kb=kb, thesaurus=wordnet)


@pytest.fixture
def bilingual(predictor, kb, table):
    return predictor.with_options(kb=[kb, table(("夹钳", "n", CLAMP), ("追", "v", CHASE), name="zh.tsv")])


def test_a_first_sense_that_nobody_annotated_is_predicted_and_the_others_are_listed(predictor):
    result = predictor.predict("dog")
    assert (result.status, result.origin, result.kdml, result.synset) == (
        "predicted",
        "predicted",
        ANIMAL,
        IDS["dog.n"],
    )
    assert (result.definition, result.definition_source) == ("a tame animal that barks", "sense")
    assert (result.senses[0].kdml, result.senses[0].origin) == (ANIMAL, "predicted")
    assert {(sense.kdml, sense.origin) for sense in result.senses[1:]} == {(CLAMP, "annotated"), (CHASE, "annotated")}


def test_only_an_annotation_as_it_stands_is_certain(predictor, write):
    known = predictor.predict("dog", pos="v")
    assert (known.status, known.origin, known.confidence, known.synset) == ("known", "annotated", 1, IDS["chase.v"])
    sets = write("sets.tsv", "word\tsememes", "vice\ttool|用具 fasten|拴连")
    fitted = predictor.with_options(kb=[sets, *predictor.options.kb]).predict("vice")
    assert (fitted.status, fitted.origin, fitted.kdml, fitted.confidence) == ("known", "derived", CLAMP, 0.99)


def test_a_definition_gets_the_sense_that_it_means_or_none(predictor):
    old = predictor.predict("dog", "a tame animal that barks at people", pos="n")
    assert (old.synset, old.definition_source) == (IDS["dog.n"], "input")
    new = predictor.predict("dog", "a sausage served hot", pos="n", synonyms="beast")
    assert (new.kdml, new.synset, new.sense, new.definition_source) == (ANIMAL, None, None, "input")


def test_a_rows_own_words_choose_among_the_senses(predictor, bilingual):
    assert predictor.predict("dog", synonyms="clamp").synset == IDS["clamp.n"]
    assert bilingual.predict("dog", translations="追").synset == IDS["chase.v"]


def test_a_rows_own_words_outrank_a_synset_that_nobody_named(predictor):
    result = predictor.predict("puppy", hypernyms="tool")
    assert (result.kdml, result.synset, result.definition) == (TOOL, None, None)


def test_a_sentence_leaves_doubt_about_the_sense(predictor):
    row = {"word": "clamp", "context": "Tighten the clamp."}
    result = predictor.predict(**row)
    assert (result.kdml, result.context, result.senses[0].confidence) == (CLAMP, row["context"], 1)
    assert 0 < result.confidence < 1
    assert predictor.with_options(min_confidence=1).predict(**row).status == "abstained"


def test_the_translation_field_is_explained_from_the_other_lexicon(bilingual):
    result = bilingual.predict("vise", "a tool", translations="夹钳, 台钳", explain=True)
    (field,) = (field for field in result.explanation.fields if field.kind == "translation")
    assert (field.backend, field.central, field.words[0].senses[0].kdml) == ("input", "夹钳", CLAMP)
    assert [word.annotated for word in field.words] == [True, False]


def test_an_annotated_word_that_was_not_compared_is_not_called_unannotated(predictor):
    few = predictor.with_options(parameters={"sfcw.words": 1})
    words = few.predict("vise", synonyms="clamp, tool, qzxv", explain=True).explanation.fields[0].words
    assert [(word.annotated, bool(word.senses)) for word in words] == [(True, True), (True, False), (False, False)]


def test_english_goes_on_without_chinese_and_says_so_on_every_row(real_data, tmp_path, monkeypatch, home):
    (mirror := tmp_path / "mirror").mkdir()
    for name in ("synsetStructed.txt", "wordnet.zip"):
        (mirror / name).symlink_to(real_data / "data" / name)
    (home / "indexes").unlink()
    monkeypatch.setenv("SFCW_MIRROR", str(mirror))
    result = Predictor().predict("dog doctor", "a doctor who treats animals")
    assert (result.status, result.kb) == ("predicted", ["babelsememe"])
    assert "predicted without the Chinese knowledge bases, which could not be fetched" in result.warnings


def test_a_third_language_lists_each_synset_with_an_annotated_or_predicted_tree(plain, real_data, write):
    synsets = ("02084071-n", "05564590-n")  # dog, which is annotated, and hand, which is not
    own = write("fin.tab", "# Finnish\tfin", *(f"{synset}\tfin:lemma\tkoira" for synset in synsets))
    found, lacking = plain(thesaurus=own, lang="fi").predict_many(["koira", "kissa"])
    assert (found.word, found.lang, found.kdml) == ("koira", "fi", found.senses[0].kdml)
    assert {(s.synset, s.origin) for s in found.senses} == {
        ("wn:02084071n", "annotated"),
        ("wn:05564590n", "predicted"),
    }
    assert (lacking.status, "wordnet" in lacking.warnings[0]) == ("abstained", True)


@pytest.mark.parametrize("word", ["ねこ", "고양이", "кошка", "قطة"])
def test_a_third_script_is_never_read_as_english_or_chinese(predictor, word):
    for result in predictor.predict_many([word, {"word": word, "lang": "en"}, {"word": word, "lang": "zh"}]):
        assert (result.status, result.lang in ("en", "zh"), len(result.warnings)) == ("abstained", False, 1)


def test_languages_and_parts_of_speech_as_people_write_them():
    names = ["English (US)", "zh_TW", "繁體中文", "Français", "deu", "日本語", "fi"]
    assert list(map(parse_language, names)) == ["en", "zh", "zh", "fr", "de", "ja", "fi"]
    assert list(map(language_of, ["café", "α粒子", "食べる", "ｶﾅ"])) == ["en", "zh", "ja", "ja"]
    tags = ["phrasal verb", "vt. & vi.", "n. (pl.)", "(adj)", "n./v.", "prep."]
    assert list(map(parse_pos, tags)) == ["v", "v", "n", "a", None, None]


def test_a_row_comes_back_as_typed_even_if_it_fails(predictor):
    row = {"word": " Dog ", "pos": "Verb", "synonyms": "chase;track", "context": "They dog him."}
    good, bad = predictor.predict_many([row, row | {"lang": "Klingon"}])
    assert (good.typed, good.extra, good.pos) == (row, {}, "v")
    assert (bad.status, bad.typed) == ("error", row | {"lang": "Klingon"})


def test_scoring_can_run_elsewhere_and_changes_nothing_that_it_is_given(predictor):
    rows = ["dog", "clamp", {"word": "vise", "definition": "a tool"}, {"word": ""}]
    cases = predictor.prefetch(rows)
    sent = pickle.dumps(cases)
    worker = Predictor(predictor.options.for_scoring())
    assert (
        worker.score(pickle.loads(sent)) == predictor.score(cases) == predictor.predict_many(rows, score=worker.score)
    )
    assert cases == pickle.loads(sent)


@pytest.mark.parametrize(
    ("row", "waits"),
    [("dog", False), ("bn:00015267n", True), ({"synset": "dog.n.01", "babelnet": "bn:00015267n"}, False), (7, False)],
)
def test_without_a_provider_only_a_babelnet_id_may_wait(predictor, row, waits):
    assert predictor.may_wait([row]) == waits


def test_results_that_the_last_release_wrote_still_open(plain):
    results = msgspec.json.Decoder(Prediction).decode_lines(RELEASED_RESULTS.read_bytes())
    assert [result.status for result in results] == ["known", "predicted", "abstained", "error"]
    again = plain(kb=RELEASED_RESULTS, backend="none").predict("dog doctor")
    assert (again.kdml, again.origin, again.confidence) == (results[1].kdml, "predicted", results[1].confidence)
