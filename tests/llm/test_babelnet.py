"""BabelNet's API, as a loopback server. The synsets are made up."""

import logging
from urllib.parse import parse_qs, urlsplit

import pytest
from llm.loopback import CUT, Response, failure

from sfcw import Predictor
from sfcw.errors import BackendError, RowError

KEY, ID = "babel-secret+1", "bn:99000001n"
PLAIN = {"kb": "starter", "backend": "none", "scorer": "sfcw", "fallback": "none", "retries": 0}


def synset(gloss, *lemmas):
    senses = [{"type": "BabelSense", "properties": {"fullLemma": lemma, "language": "EN"}} for lemma in lemmas]
    return {"senses": senses, "glosses": [{"gloss": gloss, "language": "EN"}]}


def with_aliases(answer, *aliases):
    graded = [(alias, "POTENTIAL_NEAR_SYNONYM_OR_WORSE") for alias in aliases]
    graded += [(sense["properties"]["fullLemma"], "HIGH_QUALITY") for sense in answer["senses"]]
    lemmas = ({"fullLemma": word, "language": "EN", "lemma": {"lemma": word, "type": kind}} for word, kind in graded)
    return answer | {"senses": [{"properties": lemma} for lemma in lemmas]}


def edge(group, target):
    return {"language": "EN", "pointer": {"relationGroup": group, "isAutomatic": False}, "target": target}


ANSWERS = {
    ("getSynset", ID): with_aliases(synset("A heavy tool.", "Sledge_maul_(tool)", "whacker"), "Big_one"),
    ("getSynsetIds", "masse"): [{"id": "bn:99000004v", "pos": "VERB"}, {"id": ID, "pos": "NOUN"}],
    ("getSynsetIds", "xqz"): [],
    ("getOutgoingEdges", ID): [edge("HYPONYM", "bn:99000003n"), edge("HYPERNYM", "bn:99000002n")],
    ("getSynset", "bn:99000002n"): synset("A tool for nails.", "hammer"),
}


def babelnet(request):
    url = urlsplit(request.path)
    query = parse_qs(url.query)
    if query["key"] != [KEY]:
        return Response(403, {"message": "Your key is not valid or the daily requests limit has been reached."})
    found = ANSWERS.get((url.path.removeprefix("/v1/"), (query.get("id") or query["lemma"])[0]))
    encoding = (("Content-Encoding", request.headers["accept-encoding"]),)
    return Response(*((400, {"message": "BabelSynset not found."}) if found is None else (200, found)), encoding)


@pytest.fixture(autouse=True)
def _babelnet(server, monkeypatch):
    server.answer = babelnet
    monkeypatch.setenv("SFCW_BABELNET_URL", server.url)
    monkeypatch.setenv("BABELNET_API_KEY", KEY)


def test_an_id_is_resolved_then_cached_and_replayed(server, sfcw, tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    result = Predictor(**PLAIN).predict(ID, explain=True)
    assert (result.word, result.definition, result.pos, result.babelnet) == ("Sledge maul", "A heavy tool.", "n", ID)
    fields = {field.kind: [word.word for word in field.words] for field in result.explanation.fields}
    assert (fields["synonym"], fields["taxonomic"], result.central.word) == (["whacker"], ["hammer"], "hammer")

    monkeypatch.delenv("BABELNET_API_KEY")
    assert Predictor(**PLAIN).predict(ID, explain=True) == result
    sfcw("cache", "export", file := tmp_path / "replies.jsonl")
    monkeypatch.setenv("SFCW_HOME", str(tmp_path / "empty"))
    monkeypatch.setenv("SFCW_BABELNET_URL", f"{server.url}/elsewhere")
    assert Predictor(**PLAIN, replay=file, offline=True).predict(ID, explain=True) == result
    assert len(server.requests) == 3
    assert "secret" not in file.read_text() + caplog.text


def test_a_word_that_its_wordnet_lacks(server):
    made = Predictor(**PLAIN | {"backend": "babelnet"})
    rows = [{"word": "masse", "lang": "fr", "pos": "n"}, {"word": "xqz", "lang": "fr"}, "water meter"]
    found, unknown, english = made.predict_many(rows)
    assert (found.word, found.lang, found.definition, found.tree.root) == ("masse", "fr", "A heavy tool.", "tool|用具")
    assert (unknown.status, english.status, len(server.requests)) == ("abstained", "predicted", 3)
    assert "searchLang=FR" in server.requests[0].path


def test_without_a_key_the_error_says_what_to_do(server, monkeypatch):
    monkeypatch.delenv("BABELNET_API_KEY")
    made = Predictor(**PLAIN)
    with pytest.raises(RowError, match=r"babelnet.org/register and set BABELNET_API_KEY, or pass a word and a def"):
        made.predict(ID)
    assert made.predict("water meter", "a meter", babelnet=ID).status == "predicted"
    assert (server.requests, made.uses_llm) == ([], False)


def test_a_wrong_key_stops_the_run(monkeypatch):
    monkeypatch.setenv("BABELNET_API_KEY", "another-key")
    with pytest.raises(BackendError, match="Check BABELNET_API_KEY"):
        Predictor(**PLAIN).predict_many([ID])


def test_an_unknown_id_is_that_rows_error():
    unknown, known = Predictor(**PLAIN).predict_many(["bn:99000009n", ID])
    assert "BabelSynset not found" in unknown.error
    assert known.status == "predicted"


@pytest.mark.parametrize(
    "response", [failure(500), CUT, Response(200, "<html>"), Response(400, {"error": "x"}), "echo"]
)
def test_a_failure_is_tried_again_by_a_later_run(server, response):
    server.answer = lambda request: Response(200, {"message": request.path[-16:]}) if response == "echo" else response
    (failed,) = Predictor(**PLAIN).predict_many([ID])
    assert failed.warnings[0].startswith("provider failed")
    assert "secret" not in failed.to_json()
    server.answer = babelnet
    assert Predictor(**PLAIN).predict(ID).status == "predicted"
