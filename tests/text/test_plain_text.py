"""Plain text: its passages, and tagging it with spaCy from the command line, from Python and as a component."""

import io
import json
import pickle
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sfcw import SfcwError, Tagger
from sfcw.text.detection import language_of_text
from sfcw.text.passages import LONGEST, passages

TEXT = "The children ate ice\ncream.  They gave the plan up!\n\n\n医生来了。\n"


@given(st.lists(st.sampled_from(["word", " ", "\n", "\r\n", ". ", "。", "词", "x" * 1100, '."\n'])).map("".join))
def test_passages_are_short_and_lose_only_white_space(text):
    found = list(passages(io.StringIO(text)))
    assert all(text.startswith(passage, start) and len(passage) <= LONGEST for passage, start, *_ in found)
    assert "".join("".join(passage.text for passage in found).split()) == "".join(text.split())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_wrapped_sentence_stays_whole_and_a_long_line_is_cut_between_sentences(newline):
    def cut(text):
        return [passage.text.split() for passage in passages(io.StringIO(text.replace("\n", newline)))]

    assert cut("Title\n\nIt is\nwrapped.\nNext") == [["Title"], ["It", "is", "wrapped."], ["Next"]]
    assert {words[-1] for words in cut("It goes on and on. " * 500)} == {"on."}


@pytest.mark.parametrize(
    ("text", "lang"),
    [("He wrote 医生 on the café's door", "en"), ("我用iPhone看NBA比赛", "zh"), ("手紙を書く", "ja"), ("… 12", "en")],
)
def test_a_passage_is_in_the_language_of_most_of_its_words(text, lang):
    assert language_of_text(text) == lang


def test_both_languages_are_tagged_with_offsets_into_the_text(spacy, sfcw, folder):
    found = Tagger().tag(TEXT)
    assert [(word.lemma, word.sentence, word.sememes[0]) for word in found if word.sememes] == [
        *(("child", 1, "human|人"), ("eat", 1, "eat|吃"), ("ice cream", 1, "food|食品")),
        *(("give up", 2, "abandon|放弃"), ("plan", 2, "plans|规划"), ("医生", 3, "human|人")),
    ]
    assert all(TEXT[word.start : word.end] == word.text for word in found)
    (folder / "in.txt").write_text(TEXT, "utf-8", newline="\r\n")
    written = map(json.loads, sfcw("tag", "in.txt").out.splitlines())
    assert [(word["start"], word["kdml"]) for word in written] == [(word.start, word.kdml) for word in found]


def test_its_conllu_is_tagged_again_to_the_same(spacy, sfcw, folder):
    (folder / "in.txt").write_text(TEXT, "utf-8")
    assert sfcw("tag", "in.txt", "-o", "once.conllu").status == 0
    assert sfcw("tag", "once.conllu", "-o", "twice.conllu").status == 0
    once = (folder / "once.conllu").read_text("utf-8")
    assert once == (folder / "twice.conllu").read_text("utf-8")
    first, *_ = pytest.importorskip("conllu").parse(once)
    assert first.metadata == {"sent_id": "1", "text": "The children ate ice cream."}
    assert first.to_tree().token["form"] == "ate"


@pytest.mark.parametrize("text", ["", " \n", "?!", "x" * 5000, "\0"])
def test_a_text_without_words_gives_none(spacy, text):
    assert Tagger().tag(text) == []


def test_the_component_gives_tokens_their_sememes(spacy):
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    component = nlp.add_pipe("sfcw", config={"options": {"depth": 1}})
    doc, empty = nlp.pipe(["The  children ate ice cream.", ""])
    assert [list(token._.sememes) for token in doc] == [[], [], ["human|人"], ["eat|吃"], *[["food|食品"]] * 2, []]
    assert (doc[5]._.sememe_entry, doc[5]._.kdml, len(empty)) == ("ice cream", "{food|食品}", 0)
    assert spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())[2]._.kdml == "{human|人}"
    assert pickle.loads(pickle.dumps(component))(nlp("A child ate.", disable=["sfcw"]))[1]._.kdml == "{human|人}"


def test_the_component_says_that_it_needs_a_tagger(spacy):
    nlp = spacy.blank("en")
    nlp.add_pipe("sfcw")
    with pytest.raises(SfcwError, match="needs parts of speech"):
        nlp("A child")


def test_a_missing_model_or_extra_is_named(spacy, monkeypatch):
    with pytest.raises(SfcwError, match="python -m spacy download en_none"):
        Tagger(spacy_model="en_none").tag("A child")
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(SfcwError, match=r"install sfcw\[spacy\]"):
        Tagger(spacy_model="en_none").tag("A child")


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(SfcwError, match="over 1,000,000 characters"):
        Tagger().tag("a " * 500_001)
