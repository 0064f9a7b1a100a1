"""`sfcw tag` on text that is already tagged."""

import csv
import json

import pytest
from msgspec.structs import replace

from sfcw import Predictor, Tagger
from sfcw.tables import read_table
from sfcw.text.job import tag_file

TEXT = "Children ate ice creams.\nDon't give plans up; go to school"


def words(outcome):
    assert outcome.status == 0, outcome.err
    return [json.loads(line) for line in outcome.out.splitlines()]


def sentence(*tokens):
    lines = (f"{n}\t{word}\t_\t{tag}" + "\t_" * 6 + "\n" for n, (word, tag) in enumerate(tokens, 1))
    return "".join(lines) + "\n"


def test_content_words_and_entries_of_several_words_get_their_sememes(sfcw):
    found = words(sfcw("tag", "in.conllu"))
    assert [(word["text"], word["lemma"], word["sentence"], word["tokens"], word["sememes"]) for word in found] == [
        ("Children", "child", 1, [1], ["human|人", "child|少儿"]),
        ("ate", "eat", 1, [2], ["eat|吃"]),
        ("ice creams", "ice cream", 1, [3, 4], ["food|食品", "cold|冷"]),
        ("give plans up", "give up", 2, [3, 5], ["abandon|放弃"]),
        ("plans", "plan", 2, [4], ["plans|规划"]),
        ("go", "go", 2, [7], ["go|去"]),
        ("school", "school", 2, [9], ["InstitutePlace|场所"]),
    ]
    assert all(TEXT[word["start"] : word["end"]] == word["text"] for word in found)
    assert TEXT[found[-1]["sentence_start"] : found[-1]["sentence_end"]] == TEXT.splitlines()[1]
    pieces = [[TEXT[start:end] for start, end in word["pieces"]] for word in found[2:4]]
    assert pieces == [["ice creams"], ["give", "up"]]


def test_a_word_has_the_answer_that_predict_gives_it_in_its_sentence(sfcw):
    word = words(sfcw("tag", "in.conllu"))[0]
    alone = Predictor().predict("child", pos="n", context=TEXT.splitlines()[0]).to_dict()
    keys = ("status", "origin", "definition", "kdml", "sememes", "confidence")
    assert {key: word[key] for key in keys} == {key: alone[key] for key in keys}


def test_conllu_comes_back_with_only_misc_changed_and_can_be_tagged_again(sfcw, folder):
    assert sfcw("tag", "in.conllu", "-o", "once.conllu").status == 0
    assert sfcw("tag", "once.conllu", "-o", "twice.conllu").status == 0
    before, once, twice = ((folder / f"{name}.conllu").read_text("utf-8") for name in ("in", "once", "twice"))
    assert once == twice
    assert [line.split("\t")[:9] for line in once.split("\n")] == [line.split("\t")[:9] for line in before.split("\n")]
    _, ate, ice, creams, _ = (token["misc"] for token in pytest.importorskip("conllu").parse(once)[0])
    assert (ate["Note"], ate["Sememes"]) == ("x", r"eat\p吃")
    assert (ice["SememeEntry"], creams) == ("ice cream", {"SpaceAfter": "No", "SememeOf": "3"})


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".tsv", ".xlsx", ".parquet"])
def test_every_format_holds_the_same_words(sfcw, suffix):
    assert sfcw("tag", "in.conllu", "-o", f"out{suffix}").status == 0
    written = [row.values for row in read_table(f"out{suffix}", {"word": "lemma"})]
    expected = [(word["text"], word["sememes"], word["end"]) for word in words(sfcw("tag", "in.conllu"))]
    assert [(row["text"], row["sememes"], int(row["end"])) for row in written] == expected


def test_a_word_stays_text_in_a_spreadsheet(sfcw, folder):
    (folder / "in.txt").write_text(sentence(("=cmd()", "NOUN")))
    sfcw("tag", "in.txt", "-o", "out.csv")
    (row,) = csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines())
    assert row["text"] == "'=cmd()"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("gb18030", "\n")])
def test_it_is_known_by_its_content_however_it_was_saved(sfcw, folder, encoding, newline):
    text = "# text = 医生来了\n" + sentence(("医生", "NOUN"), ("来", "AUX"), ("了", "PART"))
    (folder / "in.txt").write_text(text.rstrip(), encoding, newline=newline)
    (word,) = words(sfcw("tag", "in.txt"))
    assert (word["lang"], word["end"], word["sememes"]) == ("zh", 2, ["human|人", "medical|医"])


def test_a_new_verb_is_not_left_to_a_guessed_lemma(sfcw, folder):
    (folder / "new.conllu").write_text("1\tDoomscrolling\tdoomscrolle\tVERB" + "\t_" * 6)
    assert words(sfcw("tag", "new.conllu"))[0]["lemma"] == "doomscrolling"


def test_the_options_of_a_prediction_apply(sfcw, folder):
    assert words(sfcw("tag", "in.conllu", "--depth", 1))[0]["kdml"] == "{human|人}"
    assert {word["status"] for word in words(sfcw("tag", "in.conllu", "--min-confidence", 1))} == {"abstained"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (sentence(("eat", "VERB")) + "1 eat eat VERB\n", "bad.txt, line 3: not CoNLL-U"),
        (sentence(("eat", "VERB")).strip() + "\n" + sentence(("go", "VERB")), "line 2: word 1 stands where 2 is due"),
        (sentence(("eat", "_")), "line 1: the sentence has no UPOS"),
        (sentence(("eat", "VB")), "line 1: a word needs a FORM, and a UPOS such as NOUN, not 'VB'"),
        ("My corpus\n" + sentence(("eat", "VERB")), "line 1: not CoNLL-U"),
        (sentence(*[("eat", "VERB")] * 10_001), "over 10,000 lines"),
    ],
    ids=["spaces", "no empty line", "untagged", "other tags", "title", "endless"],
)
def test_a_fault_is_named_by_its_line_before_any_work(sfcw, folder, text, message):
    (folder / "bad.txt").write_text(text)
    outcome = sfcw("tag", "bad.txt")
    assert (outcome.status, outcome.out) == (1, "")
    assert message in outcome.err


def test_no_file_is_lost(sfcw, folder):
    (folder / "mine.csv").write_text("mine")
    assert "--force" in sfcw("tag", "in.conllu", "-o", "mine.csv").err
    assert "is the input" in sfcw("tag", "in.conllu", "-o", "in.conllu", "--force").err
    assert "no format for 'out.doc'" in sfcw("tag", "in.conllu", "-o", "out.doc").err
    assert (folder / "mine.csv").read_text() == "mine"


class Watched(Tagger):
    """Counts its work, and can be interrupted."""

    def __init__(self, stop_at=None):
        super().__init__()
        self.sentences, self.scored, self._stop_at = 0, 0, stop_at
        predict_many = self.predictor.predict_many

        def counting(rows, **keywords):
            self.scored += len(rows)
            return predict_many(rows, **keywords)

        self.predictor.predict_many = counting

    def answer(self, readings):
        if self._stop_at and self.sentences >= self._stop_at:
            raise KeyboardInterrupt
        self.sentences += len(readings)
        return super().answer(readings)


def test_each_sense_is_scored_once_and_a_run_goes_on_from_where_it_stopped(folder):
    tokens = [("ice doctor", "NOUN"), ("eat", "VERB"), ("." * 200, "PUNCT")]
    (folder / "long.conllu").write_text(sentence(*tokens) * 300)
    whole, stopped, resumed = Watched(), Watched(stop_at=1), Watched()
    tag_file(whole, "long.conllu", "whole.jsonl")
    assert (whole.sentences, whole.scored) == (300, 2)
    with pytest.raises(KeyboardInterrupt):
        tag_file(stopped, "long.conllu", "parts.jsonl")
    assert not (folder / "parts.jsonl").exists()
    tag_file(resumed, "long.conllu", "parts.jsonl")
    assert 0 < resumed.sentences == 300 - stopped.sentences
    assert (folder / "parts.jsonl").read_bytes() == (folder / "whole.jsonl").read_bytes()


def test_a_rerun_tags_again_only_the_passages_on_which_a_provider_failed(folder):
    (folder / "in.conllu").write_text(sentence(("eat", "VERB")) + sentence(("ice doctor", "NOUN")))
    failing, rerun = Watched(), Watched()
    predict_many = failing.predictor.predict_many
    failing.predictor.predict_many = lambda rows, **keywords: [
        replace(found, retry=found.word == "ice doctor") for found in predict_many(rows, **keywords)
    ]
    assert tag_file(failing, "in.conllu", "out.jsonl").to_retry == 1
    assert (tag_file(rerun, "in.conllu", "out.jsonl").to_retry, rerun.sentences) == (0, 1)
    written = map(json.loads, (folder / "out.jsonl").read_text("utf-8").splitlines())
    assert [(word["lemma"], word["retry"]) for word in written] == [("eat", False), ("ice doctor", False)]


def test_an_llm_is_asked_only_about_new_words_and_never_sees_the_text(sfcw, folder):
    (folder / "in.conllu").write_text(sentence(("secret", "X"), ("eat", "VERB"), ("qzxv", "NOUN")) * 3)
    outcome = sfcw("tag", "in.conllu", "-o", "out.csv", "--backend", "openai", "--dry-run", "--prompts-out", "asked")
    asked = (folder / "asked").read_text("utf-8")
    assert (outcome.status, {json.loads(line)["word"] for line in asked.splitlines()}) == (0, {"qzxv"})
    assert "secret" not in asked
    assert not (folder / "out.csv").exists()


def test_standard_output_numbers_sentences_as_a_file_does(sfcw, folder):
    (folder / "long.conllu").write_text(sentence(("eat", "VERB"), ("." * 5000, "PUNCT")) * 9)
    assert [word["sentence"] for word in words(sfcw("tag", "long.conllu"))] == list(range(1, 10))


def test_a_sense_added_to_the_users_lexicon_is_used_at_once(sfcw, folder):
    def add(word):
        assert sfcw("lexicon", "add", word, "{tool|用具}", "--pos", "n", "--lexicon", "mine.jsonl").status == 0

    def tagged():
        tag_file(tagger, "new.conllu", "out.jsonl", force=True)
        return json.loads((folder / "out.jsonl").read_text("utf-8"))["kdml"]

    (folder / "new.conllu").write_text(sentence(("qzxv", "NOUN")))
    add("other")
    tagger = Tagger(lexicon="mine.jsonl")
    assert tagged() is None
    add("qzxv")
    assert tagged() == "{tool|用具}"
