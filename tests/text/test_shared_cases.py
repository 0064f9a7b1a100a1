"""The texts in ../shared/cases, with the default knowledge."""

import json

import pytest


@pytest.fixture
def tag(spacy, real_data, packaged_notes, sfcw):
    if not (folder := real_data / "cases" / "texts").is_dir():
        pytest.skip("needs ../shared/cases/texts")

    def run(name, *options):
        outcome = sfcw("tag", folder / name, *options)
        assert outcome.status == 0, outcome.err
        run.warnings = outcome.err
        return [json.loads(line) for line in outcome.out.splitlines()]

    run.folder = folder
    return run


def values(words, *keys):
    return [word[keys[0]] if len(keys) == 1 else tuple(word[key] for key in keys) for word in words]


def test_corpora(tag):
    assert {("nurse", "r1"), ("lunch", "r1"), ("医生", "r2")} < set(values(tag("corpus.jsonl"), "text", "document"))
    assert {("房间", "1"), ("空调", "2"), ("位置", "3")} < set(values(tag("reviews.csv"), "text", "document"))
    assert values(tag("word-tag.txt"), "text", "pos") == [
        *zip(["护士", "市", "医院", "照顾", "病人", "题", "很", "难"], "nnnvnnra", strict=True)
    ]
    assert values(tag("wsd.xml"), "lemma", "id") == [
        (lemma, f"d000.s000.t00{number}") for number, lemma in enumerate(["nurse", "eat", "bread"])
    ]
    dialogue = values(tag("film.srt"), "lemma")
    assert [lemma for lemma in dialogue if lemma.isascii()] == [
        *("doctor", "order", "ice cream", "child", "teacher", "wait", "school")
    ]
    assert {"老师", "学校"} < set(dialogue)
    assert {"区块链", "奶茶店", "杨枝甘露"} < set(values(tag("spaced.txt", "--segmented"), "text"))


def test_languages(tag):
    traditional = {word["text"]: word for word in tag("traditional.txt")}
    assert {"藥", "心臟", "壞處", "學生", "咖啡館", "寫", "報告"} < traditional.keys()
    assert traditional["學生"]["sememes"][0] == "human|人"
    borrowed = {word["text"]: word["sememes"][0] for word in tag("latin-in-chinese.txt") if word["lang"] == "en"}
    assert (borrowed["deadline"], borrowed["meeting"], "email" in borrowed) == ("time|时间", "fact|事情", True)
    mixed = tag("mixed.txt")
    assert " ".join(values(mixed, "lemma")) == "doctor eat apple 医生 医院 吃 苹果 like soup ice cream"
    assert (mixed[0]["sememes"][0], "Russian" in tag.warnings) == ("human|人", True)


def test_own_terms(tag, sfcw):
    assert sfcw("lexicon", "import", tag.folder / "own-terms.csv", "--lexicon", "mine.jsonl").status == 0
    assert {("XR-7", "{tool|用具}"), ("Green Leaf认证", "{document|文书}"), ("区块链", "{knowledge|知识}")} < set(
        values(tag("own-terms.txt", "--lexicon", "mine.jsonl"), "text", "kdml")
    )
