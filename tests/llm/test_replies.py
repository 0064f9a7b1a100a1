import pytest
from hypothesis import given
from hypothesis import strategies as st
from llm.shapes import SHAPES

from sfcw.llm.tasks.field import parse_words
from sfcw.llm.tasks.review import parse_review

AWKWARD = ["pancake", "3-d film", "2.5d", "24/7", "4x4", "none", "sorry", "o'clock", "u.s. senate", "not guilty"]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("words", [AWKWARD, AWKWARD[1:], ["雪耻", "洗雪", "昭雪"], ["sorry", "regretful"], ["sure"]])
def test_every_shape_gives_the_same_list(shape, words):
    assert parse_words(SHAPES[shape]("waffle", words), "waffle") == words


@given(
    st.sampled_from(list(SHAPES)),
    st.lists(st.from_regex(r"[b-g]{3,8}([ -][b-g]{2,5})?", fullmatch=True), min_size=1, unique_by=lambda w: w[:3]),
)
def test_any_words_survive_any_shape(shape, words):
    assert parse_words(SHAPES[shape]("waffle", words), "waffle") == words


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("none", ["none"]),
        ("sorry", ["sorry"]),
        ("The synonyms of waffle are pancake, crepe, and hotcake.", ["pancake", "crepe", "hotcake"]),
        ("pancake, crepe, etc. I hope this helps!", ["pancake", "crepe"]),
        ("Certainly.\npancake (thin, flat), crepe\nNote: these differ, a little", ["pancake", "crepe"]),
        ("- Synonyms: pancake, crepe", ["pancake", "crepe"]),
        ("1. pancake: a flat, round cake\n2. crepe: a thin one", ["pancake", "crepe"]),
        ("waffle = x: breakfast + lunch", ["breakfast", "lunch"]),
        ("['pancake', 'crepe']", ["pancake", "crepe"]),
        ('[{"word": "pancake", "note": "flat"}, {"word": "crepe"}]', ["pancake", "crepe"]),
        ("<think>\nIt is a food, I think.\n\npancake, crepe", ["pancake", "crepe"]),
        ("“申雪”的同义词有：雪耻、洗雪。", ["雪耻", "洗雪"]),
        ("以下是同义词：\n1、雪耻\n2、洗雪（书面语）", ["雪耻", "洗雪"]),
        ("雪耻 洗雪", ["雪耻", "洗雪"]),
        ("抱歉，对不起", ["抱歉", "对不起"]),
    ],
)
def test_other_replies(reply, words):
    assert parse_words(reply, "waffle") == words


@pytest.mark.parametrize(
    "reply",
    [
        *("", " \n", "-", "None.", "N/A", "[]", '{"synonyms": []}'),
        "I'm sorry, but I can't help with that.",
        "Sorry, I don't know this word.",
        "I apologize. There are no synonyms for this word.",
        "As an AI, I cannot answer. Please provide more context.",
        "抱歉，我无法回答这个问题。",
        "<think>Perhaps pancake, crepe",
    ],
)
def test_replies_that_list_nothing(reply):
    assert parse_words(reply, "waffle") == []


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ("pancake, crepe, hot", ["pancake", "crepe"]),
        ("pancake, crepe,", ["pancake", "crepe"]),
        ("1. pancake\n2. crepe\n", ["pancake", "crepe"]),
        ("1. pancake\n2. crepe\n3.", ["pancake", "crepe"]),
        ('```json\n{"synonyms": [\n"pancake",\n"crepe",\n"hot', ["pancake", "crepe"]),
        ("<think>\nLet me see.\npancake, crepe, hot", []),
    ],
)
def test_a_truncated_reply_loses_only_its_unfinished_word(reply, words):
    assert parse_words(reply, "waffle", truncated=True) == words


@given(st.text() | st.text('[]{}",:：\n -*1.()<>/think`PICK TREE词'), st.booleans())
def test_any_text_gives_clean_words_and_a_review(reply, truncated):
    words = parse_words(reply, "waffle", truncated=truncated)
    assert len(set(words)) == len(words)
    assert all(word and word == word.strip() and "\n" not in word for word in words)
    pick, kdml = parse_review(reply)
    assert pick is None or pick >= 0
    assert kdml is None or kdml.startswith("{")


@pytest.mark.parametrize(
    ("reply", "pick", "kdml"),
    [
        ("PICK: 2", 2, None),
        ("3", 3, None),
        ("**Pick:** candidate 4\nTREE: none", 4, None),
        ("PICK：1\nTREE：{tool|用具}", 1, "{tool|用具}"),
        ("PICK: 1\nTREE: `{a|甲:b={c|丙}};{d|丁}` fits best", 1, "{a|甲:b={c|丙}};{d|丁}"),
        ("<think>PICK: 5</think>PICK: 1\nTREE:\n```\n{tool|用具}\n```", 1, "{tool|用具}"),
        ('{"pick": 2, "tree": "{place|地方:belong=\\"US|美国\\"}"}', 2, '{place|地方:belong="US|美国"}'),
        ("{tool|用具}", None, "{tool|用具}"),
        ("I cannot tell.", None, None),
    ],
)
def test_reviews(reply, pick, kdml):
    assert parse_review(reply) == (pick, kdml)
