"""Decisions on a list's rows: editing, undoing and downloading them, from one tab or two."""

import csv
import errno
import json
import sqlite3
from functools import partial

import pytest
from support.decisions import DOG, FISH, HUMAN, TOOL, Tab, answer, save, trees
from support.sheets import edit_rows

from sfcw import UserLexicon


@pytest.mark.parametrize("sense", [0, 1])
def test_an_accepted_row_keeps_the_users_definition(client, sense):
    result = answer(client, "dog", definition="a tame animal that barks a lot")
    decision = Tab.of_new_list(client, result).rule("accept", result["senses"][sense]["kdml"], sense=sense).json()
    assert json.loads(decision["line"])["definition"] == "a tame animal that barks a lot"


def test_a_replacement_outlasts_accepting_or_editing_its_row_again(client):
    tab = Tab.of_new_list(client, answer(client, "dog"))
    tab.rule("accept", FISH, scope="word")
    for kdml in (FISH, HUMAN):
        tab.rule("accept", kdml).raise_for_status()
        assert trees(client, "dog") == [kdml, TOOL]
    for kdml in (FISH, DOG):
        tab.rule("undo")
        assert trees(client, "dog") == [kdml, TOOL]


def test_undoing_a_row_brings_back_the_sense_that_it_replaced(client, mine):
    own = mine.add("qzxv", TOOL, "a thing").sense
    tab = Tab.of_new_list(client, answer(client, "qzxv"))
    for kdml in (FISH, HUMAN):
        tab.rule("accept", kdml)
        assert [(sense.kdml, sense.definition) for sense in mine.senses()] == [(kdml, "a thing")]
    for _ in range(2):
        tab.rule("undo")
    assert mine.senses() == [own]


@pytest.mark.parametrize("action", ["accept", "skip", "undo"])
def test_a_stale_decision_is_refused_with_the_others_work(client, mine, action):
    first = Tab.of_new_list(client, answer(client, "dog"))
    second = Tab(client)
    first.rule("accept", FISH)
    refused = second.rule(action, DOG)
    assert (refused.status_code, FISH in refused.json()["error"]) == (409, True)
    assert (second.reload(), len(mine.senses())) == ({1: FISH}, 1)


@pytest.mark.parametrize("edit", [{"kdml": "{toool}"}, {"definition": "x" * 10_001}, {"scope": "synset"}])
def test_a_refused_edit_costs_nothing(client, mine, edit):
    tab = Tab.of_new_list(client, answer(client, "qzxv"))
    tab.rule("accept", FISH)
    before = mine.file.read_bytes()
    assert tab.rule("accept", **{"kdml": TOOL} | edit).status_code == 422
    assert (tab.reload(), mine.file.read_bytes()) == ({1: FISH}, before)


def test_a_full_disk_costs_nothing(client, mine, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    tab = Tab.of_new_list(client, answer(client, "qzxv"))
    tab.rule("accept", FISH)
    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in tab.rule("accept", TOOL).json()["error"]
    assert (tab.reload(), [sense.kdml for sense in mine.senses()]) == ({1: FISH}, [FISH])


def test_a_row_follows_its_sense_when_that_is_refined(client, mine):
    tab = Tab.of_new_list(client, answer(client, "dog"))
    tab.rule("accept", FISH)
    save(client, answer(client, "dog"), HUMAN)
    assert (tab.rule("undo").status_code, tab.reload()) == (409, {1: HUMAN})
    for kept in ([FISH], []):
        tab.rule("undo").raise_for_status()
        assert (list(tab.reload().values()), [sense.kdml for sense in mine.senses()]) == (kept, kept)


@pytest.mark.parametrize("edits", [[FISH], [FISH, HUMAN]])
@pytest.mark.parametrize("scope", ["new", "word"])
def test_an_undo_on_the_page_can_be_undone_in_the_lexicon(client, mine, scope, edits):
    tab = Tab.of_new_list(client, answer(client, "dog"))
    for kdml in edits:
        tab.rule("accept", kdml, scope=scope)
    tab.rule("undo")
    mine.undo()
    assert (tab.reload(), [sense.kdml for sense in mine.senses()]) == ({1: edits[-1]}, edits[-1:])


@pytest.mark.parametrize("word", ["dog", "hound"])
@pytest.mark.parametrize("is_row", [False, True])
def test_a_synset_of_ones_own_is_edited_for_each_of_its_words_again_and_again(client, word, is_row):
    save(client, answer(client, "dog"), FISH, scope="synset")
    tab, other = Tab.of_new_list(client, answer(client, word)), {"dog": "hound", "hound": "dog"}[word]
    for kdml in (HUMAN, "{bird|禽}"):
        saved = (
            tab.rule("accept", kdml, scope="word") if is_row else save(client, answer(client, word), kdml, scope="word")
        )
        saved.raise_for_status()
        assert [trees(client, each)[0] for each in (word, other)] == [kdml, FISH]


def test_a_download_has_each_decision_and_imports_as_the_same_senses(client, mine, tmp_path):
    rows = [answer(client, "dog", context="The tame dog barks."), *(answer(client, w) for w in ("clamp", "qzxv", "a"))]
    tab = Tab.of_new_list(client, *rows)
    tab.rule("accept", FISH)
    tab.rule("accept", HUMAN, row=2, scope="word")
    tab.rule("skip", row=3)
    (file := tmp_path / "list.csv").write_bytes(client.get(f"{tab.path}/export?format=csv").content)
    decisions = [row["decision"] for row in csv.DictReader(file.read_text("utf-8-sig").splitlines())]
    assert decisions == ["edited", "edited", "skipped", ""]
    (copy := UserLexicon(tmp_path / "copy.jsonl")).import_table(file)
    assert (copy.senses(), mine.import_table(file).added) == (mine.senses(), [])


@pytest.mark.parametrize("scope", ["new", "word"])
def test_a_download_can_be_corrected_and_an_older_one_brings_nothing_back(client, mine, tmp_path, scope):
    tab, old, new = Tab.of_new_list(client, answer(client, "dog")), tmp_path / "old.csv", tmp_path / "new.csv"
    for file, kdml in ((old, FISH), (new, HUMAN)):
        tab.rule("accept", kdml, scope=scope)
        file.write_bytes(client.get(f"{tab.path}/export?format=csv").content)
    assert list(mine.import_table(old).left) == ["since replaced or removed in the lexicon"]
    assert mine.import_table(edit_rows(new, {"kdml": TOOL})).problems == []
    assert ([sense.kdml for sense in mine.senses()], tab.reload()) == ([TOOL], {1: TOOL})


@pytest.mark.parametrize("scope", ["new", "word"])
def test_a_sense_stays_while_any_row_keeps_it(client, mine, scope):
    result = answer(client, "dog")
    first, second = (Tab.of_new_list(client, result) for _ in range(2))
    for tab in (first, second):
        tab.rule("accept", FISH, scope=scope).raise_for_status()
    first.rule("accept", HUMAN).raise_for_status()
    assert (first.reload(), second.reload()) == ({1: HUMAN}, {1: FISH})
    second.rule("undo").raise_for_status()
    assert [sense.kdml for sense in mine.senses()] == [HUMAN]


def test_a_replacement_that_two_rows_keep_can_be_edited_by_name(client, mine):
    tab = Tab.of_new_list(client, *[answer(client, "dog")] * 2)
    for row, kdml in ((1, FISH), (2, FISH), (1, HUMAN)):
        tab.rule("accept", kdml, row=row, scope="word").raise_for_status()
    assert tab.reload() == {1: HUMAN, 2: HUMAN}
    tab.rule("undo").raise_for_status()
    assert (tab.reload(), len(mine.senses())) == ({1: FISH, 2: FISH}, 1)


def test_undoing_a_rows_second_edit_in_the_lexicon_gives_it_the_first(client, mine):
    tab = Tab.of_new_list(client, answer(client, "dog"))
    for kdml in (FISH, HUMAN):
        tab.rule("accept", kdml)
    mine.undo()
    assert tab.reload() == {1: FISH}
    tab.rule("accept", TOOL).raise_for_status()
    assert [sense.kdml for sense in mine.senses()] == [TOOL]


@pytest.mark.parametrize("scope", [None, "word"])
def test_a_row_that_accepted_ones_own_sense_edits_its_refinement(client, mine, scope):
    mine.add("qzxv", TOOL, "a thing")
    tab = Tab.of_new_list(client, answer(client, "qzxv"))
    tab.rule("accept", TOOL)
    save(client, answer(client, "qzxv"), FISH, scope="word")
    tab.reload()
    for kdml in (HUMAN, DOG):
        tab.rule("accept", kdml, scope=scope).raise_for_status()
        assert [sense.kdml for sense in mine.senses()] == [kdml]
    for kdml in (HUMAN, FISH):
        tab.rule("undo")
        assert [sense.kdml for sense in mine.senses()] == [kdml]


def test_an_accepted_annotation_is_kept_for_its_word_and_its_download_gives_it_too(client, mine, tmp_path):
    tab = Tab.of_new_list(client, answer(client, "dog"))
    assert tab.rule("accept", DOG).json()["outcome"] == "accepted"
    assert [answer(client, word)["origin"] for word in ("dog", "hound")] == ["checked", "annotated"]
    (file := tmp_path / "list.csv").write_bytes(client.get(f"{tab.path}/export?format=csv").content)
    (copy := UserLexicon(tmp_path / "copy.jsonl")).import_table(file)
    assert (copy.senses(), mine.import_table(file).added) == (mine.senses(), [])
    tab.rule("undo")
    assert mine.senses() == []


def test_going_back_to_the_listed_tree_accepts_the_listed_sense(client, mine):
    tab = Tab.of_new_list(client, answer(client, "dog"))
    tab.rule("accept", FISH, scope="new").raise_for_status()
    assert tab.rule("skip").status_code == 409
    tab.rule("accept", DOG).raise_for_status()
    assert [(sense.kdml, bool(sense.replaces)) for sense in mine.senses()] == [(DOG, True)]


@pytest.mark.parametrize("is_decided", [False, True])
@pytest.mark.parametrize("full", ["lexicon", "lists"])
def test_a_full_disk_changes_neither_the_list_nor_the_lexicon(client, mine, monkeypatch, full, is_decided):
    class Full(sqlite3.Connection):
        def __exit__(self, *details):
            if self.in_transaction:
                raise sqlite3.OperationalError("database or disk is full")

    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    tab = Tab.of_new_list(client, answer(client, "dog"))
    if is_decided:
        tab.rule("accept", FISH).raise_for_status()
    before = tab.reload(), tab.decisions, mine.senses()
    with monkeypatch.context() as patch:
        if full == "lists":
            patch.setattr("sqlite3.connect", partial(sqlite3.connect, factory=Full))
        else:
            patch.setattr("sfcw.corrections.user.append", fail)
        assert tab.rule("accept", HUMAN).status_code == 503
    assert (tab.reload(), tab.decisions, mine.senses()) == before
