"""Corrections through the API: which sense they land on, two clients, and what release 0.2.0 stored."""

import csv
import errno
import json
import shutil
import sqlite3
from functools import partial
from pathlib import Path

import pytest
from support.sheets import edit_rows
from support.wordnet import IDS, write_wordnet

from sfcw import Predictor, UserLexicon

DOG, TOOL, FISH, HUMAN = "{livestock|牲畜}", "{tool|用具}", "{fish|鱼}", "{human|人}"
RELEASED = Path(__file__).parents[1] / "data" / "8d3f7ec"


@pytest.fixture
def mine(tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl")


@pytest.fixture
def client(serve, mine, tmp_path):
    (kb := tmp_path / "synsets.txt").write_text(f"{IDS['dog.n']}\t\t{DOG}\n{IDS['clamp.n']}\t\t{TOOL}\n", "utf-8")
    return serve({"lexicon": mine.file, "kb": kb, "thesaurus": write_wordnet(tmp_path / "tiny.zip")})


def answer(client, word, **row):
    return client.post("/v1/predict", json={"word": word, **row}).json()


def save(client, result, kdml, **edit):
    return client.post("/v1/lexicon/senses", json={"result": result, "kdml": kdml, **edit})


def trees(client, word, **row):
    return [sense["kdml"] for sense in answer(client, word, **row)["senses"]]


class Tab:
    """Sends the state that it last saw."""

    def __init__(self, client, list_id=1):
        self.client, self.path = client, f"/v1/lists/{list_id}"
        self.reload()

    @classmethod
    def of_new_list(cls, client, *results):
        return cls(
            client, client.post("/v1/lists", json={"name": "l", "lines": [*map(json.dumps, results)]}).json()["id"]
        )

    def reload(self):
        self.decisions = self.client.get(self.path).json()["decisions"]
        return {int(n): json.loads(each["line"] or "{}").get("kdml") for n, each in self.decisions.items()}

    def rule(self, action, kdml="", row=1, **edit):
        seen = (self.decisions.get(str(row)) or {}).get("state", "")
        reply = self.client.post(f"{self.path}/rows/{row}", json={"action": action, "kdml": kdml, "seen": seen, **edit})
        if reply.is_success:
            self.decisions[str(row)] = reply.json()
        return reply


@pytest.mark.parametrize(
    ("scope", "dogs", "hounds"),
    [(None, [FISH, DOG, TOOL], [DOG]), ("word", [FISH, TOOL], [DOG]), ("synset", [FISH, TOOL], [FISH])],
)
def test_an_edit_reaches_only_as_far_as_the_user_chose(client, scope, dogs, hounds):
    save(client, answer(client, "dog"), FISH, scope=scope).raise_for_status()
    assert (trees(client, "dog"), trees(client, "hound")) == (dogs, hounds)


@pytest.mark.parametrize("edit", [{"scope": "word"}, {"replace": True}])
def test_a_synset_of_ones_own_can_be_corrected_again_for_one_word(client, edit):
    save(client, answer(client, "dog"), FISH, scope="synset")
    save(client, answer(client, "hound"), HUMAN, **edit).raise_for_status()
    assert (trees(client, "dog"), trees(client, "hound")) == ([FISH, TOOL], [HUMAN])


def test_a_correction_to_an_inflected_word_is_filed_under_its_lemma(client):
    save(client, answer(client, "dogs", pos="n"), FISH, scope="word").raise_for_status()
    assert trees(client, "dog") == [FISH, TOOL]


def test_a_second_new_sense_leaves_the_first(client, mine):
    save(client, answer(client, "mouse"), HUMAN, definition="a timid person", pos="n")
    save(client, answer(client, "mouse"), TOOL, definition="a device for pointing")
    save(client, answer(client, "mouse", context="A timid mouse of a person."), FISH)
    assert [(sense.kdml, sense.pos) for sense in mine.senses()] == [(HUMAN, "n"), (TOOL, None), (FISH, None)]


def test_a_page_that_shows_a_sense_since_changed_can_neither_replace_nor_remove_it(client, mine):
    mine.add("qzxv", TOOL)
    stale = answer(client, "qzxv")
    save(client, stale, FISH)
    for refused in (save(client, stale, HUMAN), client.post("/v1/lexicon/remove", json={"result": stale})):
        assert (refused.status_code, FISH in refused.json()["error"]) == (409, True)
    client.post("/v1/lexicon/remove", json={"result": answer(client, "qzxv")}).raise_for_status()
    assert mine.senses() == []


def test_a_french_row_is_saved_for_its_own_word(real_data, serve, mine):
    client = serve({"lexicon": mine.file})
    before = answer(client, "chien", lang="fr")
    save(client, before, FISH, scope="word").raise_for_status()
    save(client, before, HUMAN, definition="un avare").raise_for_status()
    save(client, answer(client, "qzxv", lang="fr"), TOOL).raise_for_status()
    assert trees(client, "chien", lang="fr")[:2] == [FISH, HUMAN]
    assert answer(client, "chien", lang="fr", definition="un avare")["kdml"] == HUMAN
    assert (answer(client, "qzxv", lang="fr")["kdml"], answer(client, "qzxv")["kdml"]) == (TOOL, None)
    assert answer(client, before["synset"])["origin"] != "checked"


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


def test_an_edit_keeps_the_sentence_of_ones_own_sense(client, mine):
    save(client, answer(client, "qzxv", context="One qzxv swims."), FISH)
    save(client, answer(client, "qzxv", context="Eat the qzxv."), TOOL, scope="word").raise_for_status()
    assert [(sense.kdml, sense.context) for sense in mine.senses()] == [(TOOL, "One qzxv swims.")]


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


@pytest.fixture
def released(tmp_path):
    """A lexicon, its lists and an imported table, as that commit wrote them."""
    return UserLexicon(shutil.copytree(RELEASED, tmp_path / "released") / "mine.jsonl")


def test_a_released_lexicon_opens_with_the_same_ids_and_has_its_table_already(released):
    ids = (
        "44374ba892 900afde7e4 3d10c3e664 6acc230553 26efeca85e 60f8541524 684ca09099 03b56f7e76 c1bb4d5d82 5a9131d2d3"
    )
    assert [sense.id for sense in released.senses()] == ids.split()
    assert list(released.import_table(released.file.with_name("corrected.csv")).left) == ["already there"]
    released.remove("44374ba892")
    assert [sense.id for sense in released.senses()] == ids.split()[1:]
    assert released.file.read_bytes().startswith((RELEASED / "mine.jsonl").read_bytes())


def test_a_released_list_opens_whole_and_can_be_worked_on(serve, released):
    tab = Tab(serve({"lexicon": released.file}))
    outcomes = {int(number): decision["outcome"] for number, decision in tab.decisions.items()}
    assert outcomes == {1: "edited", 3: "edited", 4: "accepted", 5: "accepted", 6: "skipped"}
    assert tab.client.get(tab.path).json()["place"] == 2
    tab.rule("accept", TOOL).raise_for_status()
    tab.rule("undo", row=3).raise_for_status()
    tab.rule("accept", FISH, row=2, scope="word").raise_for_status()
    assert [(s.kdml, s.replaces) for s in released.senses("sofa")] == [(TOOL, "wn:04256520n")]
    assert (released.senses("qzxv"), released.senses("whale")[0].replaces) == ([], "wn:10129133n")


@pytest.mark.parametrize(
    ("word", "replaced"),
    [
        ("包袱", [{"tool|用具", "wrap|包扎"}]),
        ("打", [{"recreation|娱乐", "sport|体育"}]),
        ("水分", [{"Dampness|湿度", "physical|物质"}]),
        ("苹果", []),
    ],
)
def test_a_tree_of_the_old_splitter_replaces_only_the_sense_that_it_plainly_meant(real_data, released, word, replaced):
    before, after = (Predictor(scorer="sfcw", lexicon=file).predict(word).senses for file in (None, released.file))
    ids = {sense.sense for sense in after}
    assert [set(sense.sememes) for sense in before if sense.sense not in ids] == replaced
    assert [sense.kdml for sense in after if sense.origin == "checked"] == [released.senses(word)[0].kdml]


def test_an_accepted_annotation_is_kept_for_its_word_and_its_download_gives_it_too(client, mine, tmp_path):
    tab = Tab.of_new_list(client, answer(client, "dog"))
    assert tab.rule("accept", DOG).json()["outcome"] == "accepted"
    assert [answer(client, word)["origin"] for word in ("dog", "hound")] == ["checked", "annotated"]
    (file := tmp_path / "list.csv").write_bytes(client.get(f"{tab.path}/export?format=csv").content)
    (copy := UserLexicon(tmp_path / "copy.jsonl")).import_table(file)
    assert (copy.senses(), mine.import_table(file).added) == (mine.senses(), [])
    tab.rule("undo")
    assert mine.senses() == []


def test_an_empty_cell_names_no_sense(client):
    save(client, answer(client, "dog", sense="", synset=""), FISH).raise_for_status()
    assert trees(client, "dog") == [FISH, DOG, TOOL]


def test_a_second_edit_lands_on_the_sense_of_its_own_sentence(client, mine):
    results = [answer(client, "dog", context=context) for context in ("One dog.", "Another dog.", "A third dog.")]
    for result in results:
        save(client, result, FISH, scope="new").raise_for_status()
    saved = {"kdml": FISH, "origin": "checked", "senses": []} | dict.fromkeys(["sense", "synset", "definition", "pos"])
    save(client, results[1] | saved, HUMAN, scope="word").raise_for_status()
    assert {s.context: s.kdml for s in mine.senses()} == {"One dog.": FISH, "Another dog.": HUMAN, "A third dog.": FISH}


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


def test_a_change_to_a_synset_can_be_undone_from_any_of_its_words(client):
    change = save(client, answer(client, "dog"), FISH, scope="synset").json()
    assert client.get("/v1/lexicon/latest", params={"word": "hound", "synset": IDS["dog.n"]}).json() == change
