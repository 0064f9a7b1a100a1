"""Each kind of hint chooses among a word's senses, with the default sources and the packaged notes."""

import json
import os
import subprocess
import sys

import pytest

from sfcw import Predictor
from sfcw.senses.sources.written import name_senses


@pytest.fixture
def real(real_data, packaged_notes):
    return Predictor()


@pytest.fixture
def with_model(real, minilm):
    return real.with_options(vectors=minilm)


def ask(predictor, row):
    return predictor.predict_many([row])[0]


@pytest.mark.parametrize(
    ("row", "sememe"),
    [
        ({"word": "银行", "definition": "bank"}, "InstitutePlace|场所"),
        ({"word": "苹果", "definition": "a round fruit"}, "fruit|水果"),
        ({"word": "Maus", "lang": "de", "definition": "a computer pointing device"}, "computer|电脑"),
        ({"word": "light", "definition": "not heavy"}, "NotHeavy|轻"),
        ({"word": "bank", "definition": "存钱和贷款的金融机构"}, "finance|金融"),
        ({"word": "mole", "translations": "鼹鼠"}, "beast|走兽"),
        ({"word": "seal", "translations": "n. 海豹"}, "beast|走兽"),
        ({"word": "watch", "translations": "n. 表"}, "time|时间"),
        ({"word": "nail", "definition": "钉子"}, "tool|用具"),
        ({"word": "crane", "hypernyms": "bird"}, "bird|禽"),
        ({"word": "bright", "synonyms": "clever, intelligent"}, "wise|智"),
        ({"word": "打", "context": "我给妈妈打了一个电话。"}, "communicate|交流"),
        ({"word": "跑", "context": "他每天早上绕着操场跑五圈。"}, "run|跑"),
        ({"word": "cookie", "context": "The site stores a cookie in your browser."}, "computer|电脑"),
    ],
)
def test_a_hint_gets_the_listed_sense_that_it_means(with_model, row, sememe):
    result = ask(with_model, row)
    assert (sememe in result.sememes, bool(result.sense), result.confidence < 1) == (True, True, True)
    assert result.senses[0].sense == result.sense


@pytest.mark.parametrize(
    ("word", "context", "root"),
    [
        ("Apple", "Apple announced record profits on Tuesday.", "InstitutePlace|场所"),
        ("apple", "She ate an apple with her lunch.", "fruit|水果"),
        ("apple", "I bought an apple at the market.", "fruit|水果"),
        ("Baker", "Mr. Baker said that he would resign.", "human|人"),
        ("Mark", "The market fell, and Mark smiled.", "human|人"),
        ("Tuesday", "The company announced on Tuesday that profits rose.", "time|时间"),
        ("Zorvex", "Zorvex announced that it would sell its shares.", "InstitutePlace|场所"),
        ("小米", "小米今天发布了新款手机，股价上涨。", "InstitutePlace|场所"),
    ],
)
def test_a_sentence_shows_a_name(with_model, word, context, root):
    assert with_model.predict(word, context=context).tree.root == root


@pytest.mark.parametrize(
    ("word", "root"),
    [("网红", "human|人"), ("马云", "human|人"), ("网约车", "LandVehicle|车"), ("bitcoin", "money|货币")],
)
def test_a_word_that_only_a_dictionary_or_a_note_defines_is_predicted_from_that(with_model, word, root):
    result = with_model.predict(word)
    assert (result.tree.root, result.origin) == (root, "predicted")
    assert result.definition_source not in (None, "sense", "input")


def test_the_papers_scorer_reads_the_same_senses(real):
    assert "LandVehicle|车" in real.with_options(scorer="sfcw").predict("网约车").sememes


def test_a_definition_that_fits_no_sense_is_predicted_and_the_known_ones_are_listed(real):
    result = real.predict("韭菜", "在股市中反复亏钱的散户投资者")
    assert result.origin == "predicted"
    assert any("vegetable|蔬菜" in sense.sememes for sense in result.senses[1:])


def test_a_hypernym_that_fits_no_sense_is_not_overruled_by_the_word(with_model):
    assert with_model.predict("dog", hypernyms="software").tree.root == "software|软件"


def test_a_short_english_gloss_defines_a_word_of_another_language(with_model):
    assert with_model.predict("Schnabeltasse", "sippy cup, beaker", lang="de").tree.root == "tool|用具"


def test_a_bare_word_gets_a_sense_with_a_high_share(real):
    words = ["running", "learning", "bleach", "college", "due", "link", "apple", "打", "花", "意思"]
    for senses in real.rank_senses(words):
        assert 5 * senses[0].share > max(sense.share or 0 for sense in senses if sense.lemma == senses[0].lemma)


@pytest.mark.parametrize(("word", "root"), [("WHO", "part|部件"), ("US", "place|地方"), ("us", "human|人")])
def test_capitals_tell_an_acronym_from_a_function_word(real, word, root):
    assert real.predict(word).tree.root == root


def test_a_users_note_changes_only_what_it_says(real, write):
    tree = next(sense for sense in real.predict("苹果").senses if sense.sememes[0] == "tree|树")
    notes = write("mine.csv", "word,sense,share", f"苹果,{tree.sense},90", "crane,en:crane:0201284n,90")
    reordered, mistyped = real.with_options(notes=str(notes)).predict_many(["苹果", "crane"])
    assert (reordered.kdml, reordered.definition) == (tree.kdml, tree.definition)
    assert "mine.csv has a note on :0201284n" in " ".join(mistyped.warnings)


def test_a_note_may_name_a_synset_as_results_show_it(real, write):
    notes = write("mine.csv", "word,sense,share", "bank,wn:09213565n,99")
    assert real.with_options(notes=str(notes)).predict("bank").synset == "wn:09213565n"


def test_a_hidden_word_is_not_found_again_through_its_gloss(real):
    result = real.with_options(ignore_known=True).predict("企鹅", "penguin", explain=True)
    assert all("企鹅" not in evidence.words for evidence in result.explanation.evidence)


def test_every_kind_of_name_can_be_asked_for_by_its_id(real):
    for sense in name_senses("en", "Zorblax") + name_senses("zh", "佐布"):
        assert real.predict(sense.id).kdml == sense.kdml


@pytest.mark.parametrize("word", ["苹果", "马云"])
def test_a_part_of_speech_that_no_sense_has_is_said_and_not_claimed(real, word):
    result = real.predict(word, pos="v")
    assert (result.pos, result.confidence < 0.6) == ("n", True)
    assert "no listed sense of this word is a verb" in result.warnings


def test_a_sentence_chooses_without_the_model(real):
    result = real.predict("bank", context="She paid the cheque into the bank on Monday.")
    assert "finance|金融" in result.sememes


def test_a_missing_model_is_said(real, home, tmp_path):
    command = [sys.executable, "-m", "sfcw", "predict", "bank", "--context", "She paid the cheque into the bank."]
    (home / "settings.toml").unlink()
    settings = ["--json", "--offline"]
    result = json.loads(
        subprocess.check_output([*command, *settings], env=os.environ | {"HF_HUB_CACHE": str(tmp_path)})
    )
    assert ("finance|金融" in result["sememes"], "without embeddings" in " ".join(result["warnings"])) == (True, True)


@pytest.mark.parametrize(("word", "advice"), [("recieve", "did you mean receive"), ("perro", "--lang es")])
def test_an_unknown_word_gets_its_nearest_spelling_or_its_language(real, word, advice):
    assert advice in " ".join(real.predict(word).warnings)


def test_bing_is_no_form_of_be(real):
    assert all(sense.lemma != "be" for sense in real.rank_senses(["bing"])[0])


def test_the_tagged_words_of_a_text_keep_their_senses_when_given_back(sfcw, real, write, tmp_path):
    pytest.importorskip("zh_core_web_sm", reason="needs spaCy's Chinese model")
    text, tagged, again = (
        write("text.txt", "他打完电话就去银行取钱，然后买了苹果和花。"),
        tmp_path / "a.jsonl",
        tmp_path / "b.jsonl",
    )
    assert (sfcw("tag", text, "-o", tagged).status, sfcw("batch", tagged, "-o", again).status) == (0, 0)
    before, after = ([json.loads(line) for line in file.read_text("utf-8").splitlines()] for file in (tagged, again))
    assert [(row["sense"], row["kdml"]) for row in before] == [(row["sense"], row["kdml"]) for row in after]


@pytest.mark.parametrize("word", ["医生", "電腦", "韭菜", "苹果", "emoji"])
def test_a_correction_changes_only_the_tree(sfcw, real, tmp_path, word):
    assert sfcw("lexicon", "add", word, "{fish}", "--replaces", 1, "--lexicon", tmp_path / "mine.jsonl").status == 0
    before, after = (each.predict(word).senses for each in (real, real.with_options(lexicon=tmp_path / "mine.jsonl")))
    assert [(sense.pos, sense.definition) for sense in after] == [(sense.pos, sense.definition) for sense in before]
    assert after[0].kdml == "{fish|鱼}"


@pytest.mark.parametrize(("own", "other", "lang"), [("côte", "côté", "fr"), ("US", "us", "en")])
def test_an_added_sense_does_not_lead_a_word_that_is_spelt_otherwise(sfcw, real, tmp_path, own, other, lang):
    assert sfcw("lexicon", "add", own, "{fish}", "--lang", lang, "--lexicon", tmp_path / "mine.jsonl").status == 0
    results = real.with_options(lexicon=tmp_path / "mine.jsonl", lang=lang).predict_many([own, other])
    assert [result.origin == "checked" for result in results] == [True, False]


def test_hints_are_read_alike_in_a_batch_and_alone(with_model):
    rows = [
        {"word": "bank", "context": "We sat on the bank and watched the river."},
        {"word": "Apple", "context": "Shares in Apple fell after the launch."},
        {"word": "Zorblat", "context": "Yesterday we met Mr. Zorblat at the bank."},
        {"word": "mole", "definition": "a spy", "context": "They found a mole in the ministry."},
        {"word": "小米", "context": "他新买了一部小米手机。"},
        {"word": "高峰", "context": "高峰先生今天没有来上班。"},
    ]
    together = with_model.predict_many(rows)
    assert [ask(with_model, row) for row in reversed(rows)] == together[::-1]
    assert all(answer.senses for answer in together)


def test_doubt_about_the_sense_lowers_the_alternatives_with_the_answer(with_model):
    result = ask(with_model, {"word": "苹果", "context": "苹果发布了新手机。"})
    assert result.confidence < result.senses[0].confidence
    assert 0 < max(other.confidence for other in result.alternatives) <= result.confidence
