"""The rest of a text as evidence, with the default sources and the packaged notes."""

import pytest

from sfcw import Tagger

MANUAL = (
    "Connect the keyboard to the computer. Install the software from the disk. Click an icon on the screen. "
    "Save the file, and restart the operating system. Update the printer's settings in the browser. "
)
JOURNEY = "The bus left the station. Cars and lorries filled the road. Passengers paid their fares. Taxis waited. "


@pytest.fixture
def tagger(spacy, real_data, packaged_notes):
    return Tagger()


def roots(words, text):
    return [word.sememes[0] for word in words if word.text == text]


@pytest.mark.parametrize(
    ("word", "sentence", "texts"),
    [
        ("driver", "You need a driver.", {MANUAL: "software|软件", JOURNEY: "human|人"}),
        (
            "程序",
            "这个程序有问题。",
            {
                "请把鼠标和键盘连接到电脑上。安装软件以后，屏幕上会显示图标。文件保存在硬盘里。": "software|软件",
                "法院昨天开庭审理了这起案件。被告的律师提出了异议。法官没有同意。": "Sequence|次序",
            },
        ),
    ],
)
def test_the_other_sentences_choose_a_sense(tagger, word, sentence, texts):
    assert {text: roots(tagger.tag(text + sentence), word)[0] for text in texts} == texts


def test_a_word_is_read_at_each_of_its_places(tagger):
    words = tagger.tag("From the muddy river bank they walked for an hour, and then asked for a loan at the bank.")
    assert roots(words, "bank") == ["land|陆地", "InstitutePlace|场所"]


def test_chinese_names_are_names_only_where_they_are_used_so(tagger):
    words = tagger.tag("高峰先生昨天到了北京。王芳是我的同事。现在是上班高峰。")
    assert (roots(words, "高峰"), roots(words, "王芳")) == (["human|人", "Circumstances|境况"], ["human|人"])


def test_no_document_of_a_batch_is_evidence_for_another(spacy, tagger):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("sfcw")
    *_, together = nlp.pipe([MANUAL, "You need a driver."])
    alone = nlp("You need a driver.")
    assert [(t._.kdml, t._.sememe_confidence) for t in together] == [(t._.kdml, t._.sememe_confidence) for t in alone]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("We like hot weather and cold weather.", "like, hot, weather, cold, weather"),
        ("We had hot dogs, red wine and ice cream at high school.", "have, hot dog, red wine, ice cream, high school"),
        ("Pour hot water over the tea.", "pour, hot, water, tea"),
        ("His remarks landed him in hot water with the boss.", "remark, land, hot water, boss"),
        ("A ten-year-old boy smiled.", "year, old, boy, smile"),
        ("An α-particle and a γ-ray hit the vitamin C.", "alpha-particle, gamma-ray, hit, vitamin C"),
        ("B超室在二楼。", "B超, 室, 在, 二楼"),
        ("买个U盘和IC卡。", "买, U盘, IC卡"),
    ],
)
def test_words_are_joined_where_they_mean_the_entry(tagger, text, lemmas):
    assert ", ".join(word.lemma for word in tagger.tag(text)) == lemmas


def test_a_sense_has_the_tree_that_its_id_has(tagger):
    (word,) = (word for word in tagger.tag("我们在甘肃的白银住了一晚。") if word.text == "白银")
    (alone,) = tagger.predictor.predict_many([{"word": "白银", "sense": word.sense}])
    assert (word.kdml, word.sememes[0]) == (alone.kdml, "place|地方")


def test_the_users_sense_takes_the_place_of_one_that_it_restates(tagger, sfcw):
    add = ("lexicon", "add", "cloud", "{computer|电脑}", "-d", "servers rented over the internet", "--pos", "n")
    assert sfcw(*add, "--lexicon", "mine.jsonl").status == 0
    words = Tagger(lexicon="mine.jsonl").tag("We store our files in the cloud. A dark cloud brought rain.")
    assert roots(words, "cloud") == ["computer|电脑", "CloudMist|云雾"]


def test_the_users_sense_wins_where_the_sentence_says_little(tagger, sfcw):
    add = ("lexicon", "add", "cell", "{machine|机器}", "-d", "a group of machines that make one part", "--pos", "n")
    assert sfcw(*add, "--lexicon", "mine.jsonl").status == 0
    assert roots(Tagger(lexicon="mine.jsonl").tag("The cell is ready today."), "cell") == ["machine|机器"]


@pytest.mark.parametrize(
    "text",
    [
        "Bonjour tout le monde. Je suis content. Il fait beau. Elle mange du pain.",
        "Der Arzt kommt. Das ist gut. Er isst Brot.",
    ],
)
def test_short_sentences_have_the_language_of_their_passage(tagger, text):
    assert [word.text for word in tagger.tag(text) if word.lang == "en"] == []
