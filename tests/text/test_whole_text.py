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
