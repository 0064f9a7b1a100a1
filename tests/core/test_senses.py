from importlib.resources import files

import pytest
from support.wordnet import IDS

from sfcw.sememes import parse_kdml
from sfcw.senses.sources.written import function_words

DOG, TOOL, BEAST, GAS = "{livestock|牲畜}", "{tool|用具}", "{beast|走兽}", "{gas|气}"
# The commonest sense of `dog` is left out.
TREES = {
    "clamp.n": TOOL,
    "animal.n": BEAST,
    "helium.n": GAS,
    "WHO.n": "{institution|机构}",
    "Banks.n": "{human|人}",
    "bank.n": "{land|陆地}",
    "can.n": TOOL,
    "game.n": "{recreation|娱乐}",
    "game.a": "{brave|勇}",
    "big.a": "{big|大}",
}


@pytest.fixture
def synsets(write):
    return write("synsets.txt", *(f"{IDS[name]}\t\t{kdml}" for name, kdml in TREES.items()))


@pytest.fixture
def english(plain, synsets, wordnet):
    return plain(kb=synsets, thesaurus=wordnet)


def test_a_bare_word_gets_its_commonest_sense_though_only_another_is_annotated(english):
    result = english.predict("dog")
    assert (result.synset, result.status, result.origin) == (IDS["dog.n"], "predicted", "predicted")
    assert [(sense.kdml, sense.origin) for sense in result.senses[1:]] == [(TOOL, "annotated")]


def test_without_a_backend_only_the_lexicon_is_asked(plain, synsets, wordnet):
    predictor = plain(kb=synsets, thesaurus=wordnet, backend="none")
    assert [predictor.predict(word).synset for word in ("dog", "clamps", "gamer")] == [IDS["clamp.n"]] * 2 + [None]


@pytest.mark.parametrize(
    ("word", "pos", "name"),
    [
        ("banks", None, "bank.n"),
        ("Banks", None, "Banks.n"),
        ("bigger", None, "big.a"),
        ("gamer", None, None),
        ("gamer", "n", None),
        ("gamer", "a", "game.a"),
        ("clamped", None, None),
        ("caned", None, None),
        ("WHO", None, "WHO.n"),
        ("he", "n", "helium.n"),
    ],
)
def test_an_ending_needs_its_part_of_speech_and_case_counts(english, word, pos, name):
    assert english.predict(word, pos=pos).synset == IDS.get(name)


@pytest.mark.parametrize("word", ["he", "He", "who"])
def test_a_function_word_is_not_the_symbol_spelt_like_it(english, word):
    result = english.predict(word)
    assert (result.sememes[0], result.synset, result.origin) == ("human|人", None, "predicted")
    assert result.confidence < 1
    assert [sense.origin for sense in result.senses] == ["predicted", "annotated"]


def test_a_knowledge_bases_own_function_word_stands(plain, table):
    result = plain(kb=table(("he", "", "{male|男}"))).predict("he")
    assert [sense.kdml for sense in result.senses] == ["{male|男}"]


def test_function_words_have_only_real_sememes():
    taxonomy = files("sfcw.lexicon").joinpath("data/taxonomy.tsv").read_text("utf-8").split()
    for name in {name for _, _, kdml in function_words("en").values() for name in parse_kdml(kdml).sememes}:
        assert name in taxonomy


def test_senses_without_ids_need_no_wordnet(plain, table):
    predictor = plain(kb=table(("hop", "v", "{jump|跳}"), ("hope", "v", "{expect|期望}"), ("hop", "n", "{crop|庄稼}")))
    words = ["hop", "hopping", "hoping", "hoper"]
    found = [[sense.kdml for sense in senses] for senses in predictor.rank_senses(words)]
    assert found == [["{jump|跳}", "{crop|庄稼}"], ["{jump|跳}"], ["{expect|期望}"], []]


@pytest.mark.parametrize(
    ("word", "context", "definition"),
    [
        ("dog", "The tame dog barked.", "a tame animal that barks"),
        ("game", "Facing danger, she was willing and game.", "willing to face danger"),
        ("dog", "They dogged him.", "go after in order to catch"),
        ("can", "Open a can of food.", "a metal container for food"),
        ("can", "We can eat the food.", "is able to"),
    ],
)
def test_a_sentence_chooses_the_sense(english, word, context, definition):
    assert english.rank_senses([{"word": word, "context": context}])[0][0].definition == definition


def test_a_sentence_chooses_among_a_users_own_senses(plain, write):
    rows = [
        "word\tdefinition\tkdml",
        f"mouse\ta small rodent\t{BEAST}",
        f"mouse\ta device to click on a screen\t{TOOL}",
    ]
    result = plain(kb=write("kb.tsv", *rows)).predict("mouse", context="Click the mouse anywhere on the screen.")
    assert [sense.kdml for sense in result.senses] == [TOOL, BEAST]
    assert 0.5 < result.confidence < 1


def test_a_sentence_that_fits_no_sense_leaves_room_for_a_new_one(english):
    uses = [
        ("bank", "The bank is at the river's edge."),
        ("bank", "Pay it into the bank."),
        ("Bank", "We use Bank daily."),
    ]
    fitting, unfitting, name = (
        senses[0].chance for senses in english.rank_senses([{"word": w, "context": c} for w, c in uses])
    )
    assert 1 > fitting > unfitting > 0.6 > name


@pytest.mark.parametrize("context", ["…", "no such word here", "x " * 1900 + "dog"], ids=["marks", "absent", "long"])
def test_an_odd_sentence_leaves_the_commonest_sense(english, context):
    assert english.predict("dog", context=context).synset == IDS["dog.n"]


@pytest.mark.parametrize(("separator", "encoding"), [("\t", "utf-8"), (";", "utf-16")])
def test_any_wordnet_file_adds_a_language(plain, real_data, write, separator, encoding):
    lemmas = [("10114209-n", "koira"), ("02084071-n", "koira"), ("02121620-n", "kissa"), ("02084071-n", "rakki")]
    lines = [separator.join([synset, "fin:lemma", word]) for synset, word in lemmas]
    predictor = plain(thesaurus=write("suomi.txt", "# Suomi\tfin\t-\t-", *lines, encoding=encoding))
    dog, unknown, german = predictor.predict_many(
        {"word": w, "lang": c} for w, c in [("koira", "fi"), ("talo", "fi"), ("Hund", "de")]
    )
    assert (dog.lang, dog.synset, german.synset) == ("fi", "wn:02084071n", "wn:02084071n")
    assert (unknown.status, "wordnet" in unknown.warnings[0]) == ("abstained", True)


@pytest.mark.parametrize("line", ["{}\tfin:lemma\t{}", '{},fin:lemma,"{}",'])
def test_a_lemma_keeps_its_commas_and_a_lexical_gap_is_no_word(plain, real_data, write, line):
    lemmas = [("04442143-n", "2,4,6-trotyyli"), ("02084071-n", "GAP!"), ("02121620-n", "PSEUDOGAP!")]
    predictor = plain(thesaurus=write("suomi.txt", *(line.format(*each) for each in lemmas)))
    results = predictor.predict_many({"word": word, "lang": "fi"} for word in ["2", *(word for _, word in lemmas)])
    assert [result.synset for result in results] == [None, "wn:04442143n", None, None]


def test_a_language_without_a_wordnet_abstains_and_says_why(english):
    result = english.predict("talo", lang="fi")
    assert (result.status, "--thesaurus" in result.warnings[0]) == ("abstained", True)


def test_real_words_in_other_languages(plain, real_data):
    rows = [
        ("chien", "fr"),
        ("Hund", "de"),
        ("犬", "ja"),
        ("كلب", "ar"),
        ("手紙", "ja"),
        ("Essen", "de"),
        ("essen", "de"),
    ]
    results = plain().predict_many([{"word": word, "lang": lang} for word, lang in rows])
    assert [result.sememes[0] for result in results[:5]] == ["livestock|牲畜"] * 4 + ["letter|信件"]
    assert [result.pos for result in results[5:]] == ["n", "v"]
    assert "fruit" in plain().rank_senses([{"word": "avocat", "lang": "fr", "definition": "un fruit"}])[0][0].definition


def test_real_english_words(plain, real_data):
    words = ["hand", "goose", "does", "banks", "years", "rose", "Wolf", "China", "gamer", "influencer"]
    found = plain().rank_senses(words)
    wordnet = plain().thesauri.wordnet
    names = ["hand.n.01", "goose.n.01", "do.v.01", "bank.n.01", "year.n.01", "rose.n.01", "wolf.n.01", "china.n.01"]
    assert [senses[0].synset for senses in found if senses] == [wordnet.require(name).id for name in names]


def test_an_added_sense_leads_but_leaves_wordnets_to_a_sentence(sfcw, plain, synsets, wordnet, tmp_path):
    settings = ["--lexicon", tmp_path / "mine.jsonl", "--kb", synsets, "--thesaurus", wordnet]
    for word in ("mouse", "dogs"):
        assert sfcw("lexicon", "add", word, TOOL, "-d", "a pointing device", *settings).status == 0
    predictor = plain(kb=synsets, thesaurus=wordnet, lexicon=tmp_path / "mine.jsonl")
    assert [result.origin for result in predictor.predict_many(["mouse", "dogs"])] == ["checked"] * 2
    assert predictor.predict("mouse", context="The mouse is a small rodent.").synset == IDS["mouse.n"]


def test_the_papers_scorer_predicts_from_the_fields_that_it_is_given(english):
    row = {"word": "clamp", "definition": "a metal device that grips timber"}
    known, predicted = english.predict_many([row, row | {"synonyms": "beast"}])
    assert [(each.status, each.kdml) for each in (known, predicted)] == [("known", TOOL), ("predicted", BEAST)]
