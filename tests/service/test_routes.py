import io
import json
from urllib.parse import unquote

import msgspec
import openpyxl
import pytest

from sfcw import Predictor
from sfcw.lookup import Lookup
from sfcw.text.tagger import Tagger

SAME_OPTIONS = ("--kb", "starter", "--scorer", "sfcw", "--fallback", "none")
MEDIC = {"word": "medic", "definition": "a doctor in an army", "synonyms": "doctor, physician, nurse"}
ROWS = [
    MEDIC | {"id": 2**70, "7": "a column", "1": [1.5, None]},
    {"word": "dog"},
    {"word": "qzxv"},
    {"word": "<b>医生</b>"},
    {"word": "kettle", "synset": "no id"},
]
FILE = {"Content-Type": "application/octet-stream"}


@pytest.fixture
def words(tmp_path):
    file = tmp_path / "words.jsonl"
    file.write_text("".join(f"{json.dumps(row)}\n" for row in ROWS))
    return file


@pytest.mark.parametrize("explain", [False, True])
def test_results_are_the_bytes_that_batch_writes(client, sfcw, words, explain):
    lines = sfcw("batch", words, *SAME_OPTIONS, *["--explain"] * explain).out.splitlines()
    query = {"explain": explain}
    assert [json.loads(line)["status"] for line in lines] == ["predicted", "known", "abstained", "abstained", "error"]
    assert [client.post("/v1/predict", json=row, params=query).text for row in ROWS[:4]] == lines[:4]
    assert client.post("/v1/batch", json={"rows": ROWS}, params=query).text == f'{{"results":[{",".join(lines)}]}}'


def test_a_batch_keeps_its_order_and_goes_on_after_a_bad_row(client):
    rows = ["dog", None, *({"word": "cat", "id": number} for number in range(200))]
    results = client.post("/v1/batch", json={"rows": rows}).json()["results"]
    assert [result["status"] for result in results[:3]] == ["known", "error", "known"]
    assert [result["id"] for result in results[2:]] == list(range(200))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{}", "neither a word nor a synset"),
        (b'{"word": ["dog"]}', "must be text"),
        (b'{"word": "%s"}' % (b"a" * 201), "the limit is 200"),
        (b'{"word": "a", "definition": "%s"}' % (b"a" * 4001), "the limit is 4,000"),
        (b'{"synset": "bn:99999999n"}', "bn:99999999n"),
        (b'["dog"]', "Expected `object`"),
        (b'{"word": ', "truncated"),
        (b'{"word": "caf\xe9"}', "UTF-8"),
        (b'{"word": "\\ud800"}', "bad request body"),
        (b'{"word": "a", "x": %s}' % (b"[" * 100 + b"]" * 100), "nested deeper"),
        (b"[" * 100_000, "nested deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_invalid_row_gets_422_with_the_cause(client, body, cause):
    response = client.post("/v1/predict", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 422
    assert cause in response.json()["error"]


def test_fields_are_given_even_for_a_known_word(client):
    answer = client.post("/v1/fields", json={"word": "doctor", "synonyms": "physician, nurse, dentist, apple, zzz"})
    (field,) = [field for field in answer.json()["fields"] if field["kind"] == "synonym"]
    assert [word["word"] for word in field["words"] if word["dropped"]] == ["apple"]
    assert [word["word"] for word in field["words"] if not word["senses"]] == ["zzz"]


def test_look_ups_are_those_of_the_python_api(client):
    lookup = Lookup(Predictor(kb="starter"))
    for path, expected in {
        "/v1/similarity?first=doctor&second=nurse": lookup.similarity("doctor", "nurse"),
        "/v1/neighbours?word=doctor&top=3": {"neighbours": lookup.neighbours("doctor", 3)},
        "/v1/sememes?name=tool&top=5": {"sememes": lookup.sememe("tool", 5)},
    }.items():
        assert client.get(path).content == msgspec.json.encode(expected)
    assert "did you mean tool" in client.get("/v1/sememes?name=toool").json()["error"]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet", "hownet"])
def test_an_upload_and_its_export_give_the_file_that_batch_writes(client, sfcw, words, tmp_path, suffix):
    words.write_text(words.read_text() * 20 + "{not json\n")
    sfcw("batch", words, "-o", tmp_path / f"out.{suffix}", *SAME_OPTIONS)
    annotated = client.post("/v1/annotate", content=words.read_bytes(), headers=FILE)
    results = list(map(json.loads, annotated.text.splitlines()))
    exported = client.post(f"/v1/export?format={suffix}", json={"results": results})
    assert annotated.headers["X-Rows"] == "101"
    assert exported.content == (tmp_path / f"out.{suffix}").read_bytes()


def test_an_upload_can_name_its_columns(client):
    def upload(columns):
        return client.post("/v1/annotate", content="A,B\ncat,dog\n", params={"columns": columns}, headers=FILE).json()

    assert upload("word=B")["word"] == "dog"
    assert "NAME=HEADING" in upload("B")["error"]


def test_unknown_headings_are_given_back_to_be_chosen_from(client):
    refused = client.post("/v1/annotate", content="Nr,Wort\n1,dog\n", headers=FILE).json()
    assert refused["headings"] == ["Nr", "Wort"]
    assert "--" not in refused["error"]


def test_an_upload_tells_of_what_was_not_read_and_can_name_its_sheet(client):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for sheet, word in ((book.active, "dog"), (book.create_sheet("其他"), "cat")):
        for cells in (["My words"], [], ["Term", "Gloss"], [word]):
            sheet.append(cells)
    book.save(file)
    first, other = (
        client.post(f"/v1/annotate?sheet={name}", content=file.getvalue(), headers=FILE) for name in ("", "其他")
    )
    assert (first.json()["word"], other.json()["word"]) == ("dog", "cat")
    assert all(part in unquote(first.headers["X-Notes"]) for part in ("'其他'", "title"))


def test_an_upload_can_name_its_encoding(client):
    response = client.post("/v1/annotate?encoding=koi8-r", content="кот".encode("koi8-r"), headers=FILE)
    assert response.json()["word"] == "кот"


def test_cells_come_back_as_typed_on_failed_rows_too(client):
    cells = {"word": " dog", "pos": "prep.", "synonyms": "hound; cur", "lang": "English", "note": "007"}
    rows = [cells, cells | {"word": "a" * 201}]
    table = "\n".join("\t".join(line) for line in (cells, *(row.values() for row in rows)))
    results = list(map(json.loads, client.post("/v1/annotate", content=table, headers=FILE).text.splitlines()))
    for served in (results, client.post("/v1/batch", json={"rows": rows}).json()["results"]):
        assert [result["typed"] | result["extra"] for result in served] == rows
        assert served[1]["status"] == "error"


def test_a_text_is_tagged_as_in_python_up_to_a_limit(client):
    pytest.importorskip("en_core_web_sm")
    text = "The doctor ate apples."
    words = Tagger(kb="starter", scorer="sfcw", fallback="none").tag(text)
    assert [word.lemma for word in words] == ["doctor", "eat", "apple"]
    assert client.post("/v1/tag", json={"text": text}).content == msgspec.json.encode({"words": words, "untagged": []})
    assert "over 20,000 characters" in client.post("/v1/tag", json={"text": text * 1000}).json()["error"]


@pytest.mark.parametrize(("content", "cause"), [(b"", "no rows"), (b"PK\x03\x04 broken", "workbook")])
def test_an_unreadable_upload_gets_422(client, content, cause):
    response = client.post("/v1/annotate", content=content, headers=FILE)
    assert response.status_code == 422
    assert cause in response.json()["error"]


def test_an_unknown_route_or_method_is_answered_in_json(client):
    assert client.get("/v1/nothing").json() == {"error": "Not Found"}
    assert client.get("/v1/predict").json() == {"error": "Method Not Allowed"}


def test_metrics_count_requests_and_rows_by_route_and_not_by_path(client):
    client.post("/v1/batch", json={"rows": ["dog", "cat", "qzxv"]})
    client.get("/made-up")
    metrics = client.get("/metrics").text
    assert 'sfcw_requests_total{route="/v1/batch",status="200"} 1.0' in metrics
    assert 'sfcw_rows_total{status="known"} 2.0' in metrics
    assert "made-up" not in metrics
