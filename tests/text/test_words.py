"""The language of each sentence and word, and where words begin and end."""

import json
from pathlib import Path

import pytest
from opencc import OpenCC

from sfcw import Tagger

MORE = """短视频,n,很短的视频,{image|图像}
发,n,头发,{part|部件}
门,n,出入口,{part|部件}
终于,r,到底,{time|时间}
T恤,n,短袖上衣,{clothing|衣物}
学生,n,读书的人,{human|人}
"""
CHINESE = (
    "这种药对心脏没有坏处。学生去咖啡馆写报告。随着经济的发展，农村的环境越来越干净。她把头发剪短了，看着很精神。"
    "软件工程师们正在会议室里讨论网络系统的设计问题。后来我们在面馆里吃了一碗面条，然后坐飞机回到了广东。"
)


@pytest.fixture
def tagger(spacy, folder):
    with (folder / "kb.csv").open("a", encoding="utf-8") as file:
        file.write(MORE)
    return Tagger()


def texts(words):
    return [word.text for word in words]


def test_each_sentence_and_each_borrowed_word_has_its_own_language(tagger):
    words = tagger.tag("The doctor ate. 医生说这个plan很好。")
    assert [(word.text, word.lang, word.kdml) for word in words if word.kdml] == [
        ("doctor", "en", "{human|人:domain={medical|医}}"),
        ("ate", "en", "{eat|吃}"),
        ("医生", "zh", "{human|人:domain={medical|医}}"),
        ("plan", "en", "{plans|规划}"),
    ]


def test_what_cannot_be_read_is_left_and_told_of(tagger, sfcw, folder):
    text = "שלום לכולם היום.\n\nChildren didn’t eat ¯\\_(ツ)_/¯\n"
    words = tagger.tag(text)
    assert texts(words) == ["Children", "eat"]
    assert [text[each.start : each.end] for each in words.untagged] == ["שלום לכולם היום.", "¯\\_(ツ)_/¯"]
    (folder / "a.txt").write_text(text, "utf-8")
    outcome = sfcw("tag", "a.txt")
    assert (outcome.status, outcome.err.count("Left untagged")) == (0, 2)


def test_traditional_characters_are_cut_and_read_as_simplified_ones(tagger):
    simple, traditional = (tagger.tag(text) for text in (CHINESE, OpenCC("s2tw").convert(CHINESE)))
    assert [(w.start, w.end, w.kdml) for w in traditional] == [(w.start, w.end, w.kdml) for w in simple]
    assert tagger.tag("她的髮很長。")[0].sense.startswith("zh:发:")


def test_listed_words_correct_the_segmenter(tagger):
    assert "短视频" in texts(tagger.tag("他每天晚上都在刷短视频。"))
    assert "T恤" in texts(tagger.tag("我买了iPhone和一件T恤。"))
    assert {"门", "终于"} <= set(texts(tagger.tag("她用力推了几下，那扇沉重的门终于动了。")))


def test_segmented_text_keeps_its_own_spaces(tagger):
    assert texts(tagger.tag("医生 喜欢 短 视频 和 杨枝甘露 。", segmented=True)) == [
        "医生",
        "喜欢",
        "短",
        "视频",
        "杨枝甘露",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "- ice\n- cream\n",
        "1. ice\n2. cream\n",
        "ice\ncream\n",
        "We like ice\tcream.",
        "A list of things for the long weekend trip:\nice\ncream\nAnd so on.",
    ],
)
def test_items_of_a_list_are_not_joined(tagger, text):
    assert {"ice", "cream"} <= set(texts(tagger.tag(text)))


def test_the_users_terms_win_whatever_they_are_made_of(spacy, sfcw, folder):
    terms = ["QZ-9", "Blue Sky计划", "5G基站", "go to market", "C++", "5G", "IT"]
    (folder / "mine.csv").write_text("word,pos,kdml\n" + "".join(f"{t},n,{{tool|用具}}\n" for t in terms), "utf-8")
    assert sfcw("lexicon", "import", "mine.csv", "--lexicon", "mine.jsonl").status == 0
    text = "他们为Blue Sky计划买了QZ-9和5G基站。\n\nOur go-to-market needs a QZ-9, and C++."
    text += " It works in IT, and it runs over 5G."
    found = [word.text for word in Tagger(lexicon="mine.jsonl").tag(text) if word.kdml == "{tool|用具}"]
    assert found == ["Blue Sky计划", "QZ-9", "5G基站", "go-to-market", "QZ-9", "C++", "IT", "5G."]


def test_the_users_sense_of_a_known_term_wins_over_the_sentence(tagger, sfcw):
    assert sfcw("lexicon", "add", "医生", "{tool|用具}", "--pos", "n", "--lexicon", "mine.jsonl").status == 0
    assert Tagger(lexicon="mine.jsonl").tag("医生是治病的人。")[0].kdml == "{tool|用具}"


def test_a_term_with_a_capital_leaves_the_common_word_alone(tagger, sfcw):
    assert sfcw("lexicon", "add", "Cream", "{tool|用具}", "--pos", "n", "--lexicon", "mine.jsonl").status == 0
    words = Tagger(lexicon="mine.jsonl").tag("We opened Cream. Then we ate some cream.")
    assert [word.kdml for word in words if word.text.lower() == "cream"] == ["{tool|用具}", "{food|食品}"]


def test_an_entry_is_joined_across_a_multiword_token(sfcw, folder):
    rows = ["1\tmise\tmise\tNOUN", "2-3\tau\t_\t_", "2\tà\tà\tADP", "3\tle\tle\tDET", "4\tpoint\tpoint\tNOUN"]
    (folder / "fr.conllu").write_text("".join(row + "\t_" * 6 + "\n" for row in rows), "utf-8")
    add = ("lexicon", "add", "mise au point", "{adjust|调整}", "--pos", "n", "--lang", "fr")
    assert sfcw(*add, "--lexicon", "mine.jsonl").status == 0
    [word] = map(json.loads, sfcw("tag", "fr.conllu", "--lang", "fr", "--lexicon", "mine.jsonl").out.splitlines())
    assert (word["text"], word["tokens"], word["kdml"]) == ("mise au point", [1, 2, 3, 4], "{adjust|调整}")


def test_conllu_says_that_two_sentences_touch(spacy, sfcw, folder):
    (folder / "a.txt").write_text("医生来了。The doctor ate. 医生走了。", "utf-8")
    assert sfcw("tag", "a.txt", "-o", "a.conllu").status == 0
    sentences = Path("a.conllu").read_text("utf-8").strip().split("\n\n")
    assert [sentence.rpartition("\t")[2] for sentence in sentences] == ["SpaceAfter=No", "_", "_"]


def test_a_second_run_of_the_component_leaves_nothing_of_the_first(spacy):
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    component = nlp.add_pipe("sfcw", config={"options": {"depth": 1}})
    doc = nlp("A child ate.")
    assert doc[1]._.kdml == "{human|人}"
    doc[1].pos_ = "X"
    assert [token._.kdml for token in component(doc)] == [None, None, "{eat|吃}", None]


def test_a_word_that_is_broken_at_a_line_end_is_one_word(tagger):
    text = "The doc-\ntor ate ice-\ncream."
    found = [(text[word.start : word.end], word.sense.split(":")[1]) for word in tagger.tag(text)]
    assert found == [("doc-\ntor", "doctor"), ("ate", "eat"), ("ice-\ncream", "ice cream")]


def test_a_line_whose_model_is_missing_is_left(tagger, monkeypatch):
    monkeypatch.setattr("sfcw.text.parsing.is_installed", lambda model: model.startswith("en"))
    words = tagger.tag("The doctor ate.\n\n医生来了。")
    assert (texts(words), texts(words.untagged)) == (["doctor", "ate"], ["医生来了。"])


def test_a_stated_language_claims_no_third_script(tagger):
    assert [each.lang for each in tagger.tag("Спасибо большое.", "fr").untagged] == ["ru"]


def test_a_knowledge_base_is_not_read_again_for_each_text(tagger, folder):
    file = folder / "terms.csv"
    file.write_text("word,pos,kdml\nkettle,n,{tool|用具}\nladle,n,{tool|用具}\n", "utf-8")
    own = Tagger(kb=[str(file)])
    assert own.tag("It is a kettle.")[0].kdml == "{tool|用具}"
    file.unlink()
    assert own.tag("It is a ladle.")[0].kdml == "{tool|用具}"
