import pytest
from support.processes import run_sfcw

from sfcw.corrections.user import UserLexicon
from sfcw.service import Access

TOOL = "{tool|用具}"


@pytest.fixture
def mine(tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl")


@pytest.fixture
def client(serve, mine):
    return serve({"lexicon": mine.file})


def answer(client, word, **row):
    return client.post("/v1/predict", json={"word": word, **row}).json()


def keep_list(client, *words):
    lines = [client.post("/v1/predict", json={"word": word}).text for word in words]
    return f"/v1/lists/{client.post('/v1/lists', json={'name': 'words.txt', 'lines': lines}).json()['id']}"


def test_a_sense_that_another_process_added_answers_the_next_request(client, mine):
    assert answer(client, "qzxv")["status"] == "abstained"
    assert "qzxv" not in client.get("/v1/sememes?name=tool&top=1000").text
    assert run_sfcw("lexicon", "add", "qzxv", TOOL, "--lexicon", mine.file).returncode == 0
    assert (answer(client, "qzxv")["kdml"], answer(client, "qzxv")["origin"]) == (TOOL, "checked")
    assert answer(client, "blorp", synonyms="qzxv")["kdml"] == TOOL
    assert "qzxv" in client.get("/v1/sememes?name=tool&top=1000").text


@pytest.mark.parametrize("replace", [False, True])
def test_an_annotation_is_replaced_only_when_told(client, replace):
    before = answer(client, "apple")
    client.post("/v1/lexicon/senses", json={"result": before, "kdml": TOOL, "replace": replace}).raise_for_status()
    trees = [sense["kdml"] for sense in answer(client, "apple")["senses"]]
    assert (trees[0], before["kdml"] in trees) == (TOOL, not replace)


def test_editing_ones_own_sense_leaves_one_sense(client, mine):
    mine.add("qzxv", TOOL, "a thing")
    client.post("/v1/lexicon/senses", json={"result": answer(client, "qzxv"), "kdml": "{fruit}"})
    assert [(sense.kdml, sense.definition) for sense in mine.senses()] == [("{fruit|水果}", "a thing")]


def test_a_redefined_sense_is_no_longer_the_synset(client, mine):
    result = answer(client, "apple") | {"synset": "wn:07739125n"}
    client.post("/v1/lexicon/senses", json={"result": result, "kdml": TOOL, "definition": "a phone"})
    assert [(sense.definition, sense.synset) for sense in mine.senses()] == [("a phone", None)]


def test_a_row_has_one_sense_however_often_it_is_decided(client, mine):
    row, seen = f"{keep_list(client, 'qzxv')}/rows/1", ""
    for kdml in (TOOL, TOOL, "{fruit}"):
        decision = client.post(row, json={"action": "accept", "kdml": kdml, "seen": seen}).json()
        assert decision["outcome"] == "edited"
        seen = decision["state"]
    assert [sense.kdml for sense in mine.senses()] == ["{fruit|水果}"]
    client.post(row, json={"action": "undo", "seen": seen})
    assert [sense.kdml for sense in mine.senses()] == [TOOL]


def test_accepting_an_annotation_keeps_it_and_a_sense_removed_elsewhere_reopens_its_row(client, mine):
    path = keep_list(client, "dog", "qzxv")
    client.post(f"{path}/rows/1", json={"action": "accept", "kdml": answer(client, "dog")["kdml"]})
    client.post(f"{path}/rows/2", json={"action": "accept", "kdml": TOOL})
    assert [sense.word for sense in mine.senses()] == ["dog", "qzxv"]
    mine.remove("qzxv")
    assert list(client.get(path).json()["decisions"]) == ["1"]


def test_discarding_a_list_keeps_its_senses(client, mine):
    path = keep_list(client, "qzxv")
    client.post(f"{path}/rows/1", json={"action": "accept", "kdml": TOOL})
    client.delete(path)
    assert (client.get("/v1/lists").json(), client.get(path).status_code) == ({"lists": []}, 422)
    assert len(mine.senses()) == 1


def test_a_damaged_file_of_lists_is_named_and_left_alone(client, mine):
    lists = mine.file.with_name("mine.jsonl.lists")
    lists.write_text("something else " * 20)
    assert "mine.jsonl.lists" in client.get("/v1/lists").json()["error"]
    assert lists.read_text() == "something else " * 20


def test_writing_has_the_guards_of_spending(serve, mine):
    token = {"Authorization": "Bearer a-token-of-enough-length"}
    client = serve({"lexicon": mine.file}, access=Access(token="a-token-of-enough-length"))
    body = {"result": {"word": "qzxv", "status": "abstained"}, "kdml": TOOL}
    for route in ("lexicon/senses", "lexicon/remove", "lexicon/undo", "lists", "lists/1/rows/1", "lists/1/place"):
        path = f"/v1/{route}"
        refused = [{}, token | {"Sec-Fetch-Site": "cross-site"}, token | {"Content-Type": "text/plain"}]
        assert [client.post(path, json=body, headers=headers).status_code for headers in refused] == [401, 403, 415]
    assert not mine.file.exists()
    assert client.post("/v1/lexicon/senses", json=body, headers=token).status_code == 200


def test_a_service_with_no_lexicon_writes_nothing(serve):
    refused = serve().post("/v1/lexicon/undo", json={"change": "1"})
    assert (refused.status_code, "--lexicon" in refused.json()["error"]) == (409, True)


@pytest.mark.parametrize(
    ("kind", "text", "first"),
    [
        ("sememe", "hum", "human|人"),
        ("sememe", "用具", "tool|用具"),
        ("sememe", "apple", "fruit|水果"),
        ("role", "dom", "domain"),
    ],
)
def test_a_name_is_completed_from_either_half_or_from_a_word(client, kind, text, first):
    best, *_ = client.get("/v1/completions", params={"kind": kind, "text": text}).json()["completions"]
    assert best["name"] == first
    assert first in str(answer(client, best["examples"][0])["senses"])
