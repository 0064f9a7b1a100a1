"""Lists, and checking them into a lexicon, in a real Chromium."""

import csv
import json
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect
from support.processes import start

from sfcw.corrections.user import UserLexicon

OPTIONS = ("--kb=starter", "--scorer=sfcw", "--fallback=none")
WORDS = "word,definition\ndog,\nmedic,a doctor in an army\nqzxv,\n"


def upload(page, content, name="words.csv"):
    expect(page.locator("#list .limits")).to_contain_text("up to")
    buffer = content if isinstance(content, bytes) else content.encode()
    page.set_input_files("[type=file]", {"name": name, "mimeType": "", "buffer": buffer})


def press(page, key, *, on):
    """Presses a key once the checker shows this word."""
    expect(page.locator(".checker[aria-busy=false] h2")).to_have_text(on)
    page.keyboard.press(key)


@pytest.fixture
def mine(tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl")


@contextmanager
def killed_afterwards(*arguments):
    process = start("-m", "sfcw", "serve", "--port=0", *arguments)
    try:
        messages = ""
        while "Serving on" not in messages:
            messages += process.stderr.readline() or pytest.fail(messages)
        with httpx.Client(base_url=messages.split()[-1]) as client:
            yield client
    finally:
        process.kill()
        process.communicate()


def test_a_dropped_list_comes_back_least_certain_first_and_is_downloaded_in_its_own_order(visit, serve):
    page = visit(serve({"scorer": "fusion"}))
    table = (
        "Term,Gloss,POS\ndog,,\nmedic,a doctor in an army,n\nqzxv,,\nblorp,a vague thing,n\ncat," + "a" * 4001 + ",\n"
    )
    make = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'mine.csv')); return data; }"
    expect(page.get_by_role("link", name="bank")).to_be_visible()
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(make, table)})
    expect(page.locator(".results")).to_contain_text("5 rows: 1 known, 2 predicted, 1 abstained, 1 failed")
    with page.expect_download() as saving:
        page.get_by_role("button", name="CSV", exact=True).click()
    rows = list(csv.DictReader(saving.value.path().read_text("utf-8-sig").splitlines()))
    assert saving.value.suggested_filename == "mine-sememes.csv"
    assert [row["status"] for row in rows] == ["known", "predicted", "abstained", "predicted", "error"]
    predicted = sorted(rows[1::2], key=lambda row: float(row["confidence"]))
    expect(page.locator("tbody th a")).to_have_text(["cat", "qzxv", *(row["word"] for row in predicted), "dog"])


def test_an_upload_shows_progress_and_keeps_what_was_done_when_stopped(visit, serve, provider):
    page = visit(serve(provider.options), "/?view=list")
    upload(page, "dog\n" * 64 + "sluggish\n")
    expect(page.locator(".running")).to_contain_text("64 of 65 rows")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator(".results")).to_contain_text("Only 64 of 65 rows: 64 known")
    provider.release.set()


def test_a_stream_that_a_proxy_cut_short_says_so(visit, client):
    page = visit(client, "/?view=list")
    whole = client.post("/v1/annotate", content=WORDS, headers={"Content-Type": "application/octet-stream"})
    page.route("**/v1/annotate*", lambda route: route.fulfill(headers={"X-Rows": "3"}, body=whole.text[:-20]))
    upload(page, WORDS)
    expect(page.get_by_role("alert")).to_contain_text("cut short")
    expect(page.locator(".results")).to_contain_text("Only 2 of 3 rows")


def test_a_row_opens_on_its_own_answer_and_no_confidence_is_claimed_without_one(visit, client):
    page = visit(client, "/?view=list")
    upload(page, 'word,pos,synonyms\nqzxv,Noun,"apple, pear"\n')
    expect(page.get_by_role("button", name="Unanswered first")).to_be_visible()
    expect(page.locator("tbody .sememes")).to_contain_text("fruit")
    page.get_by_role("link", name="qzxv").click()
    expect(page.locator(".stage .root")).to_contain_text("fruit")
    expect(page.get_by_label("Part of speech")).to_have_value("n")


def test_the_user_picks_among_the_files_columns(visit, client):
    page = visit(client, "/?view=list")
    upload(page, 'Nr;"Wort, englisch";Sinn\n1;medic;a doctor in an army\n')
    expect(page.get_by_role("alert")).not_to_contain_text("--")
    page.get_by_label("What “Wort, englisch” holds").select_option("the word")
    page.get_by_role("button", name="Read the file again").click()
    page.get_by_text("not read: Nr, Sinn").click()
    page.get_by_label("What “Sinn” holds").select_option("its definition")
    page.get_by_role("button", name="Read the file again").click()
    expect(page.locator("tbody th")).to_have_text("medica doctor in an army")


def test_an_accepted_and_an_edited_row_outlast_the_service(visit, sfcw, mine):
    with killed_afterwards(*OPTIONS, "--lexicon", mine.file) as client:
        page = visit(client, "/?view=list")
        upload(page, WORDS)
        press(page, "e", on="qzxv")
        page.get_by_label("KDML").fill("{tool:domain={medical}}")
        page.keyboard.press("Control+Enter")
        press(page, "a", on="medic")
        expect(page.locator(".checker h2")).to_have_text("dog")

    with killed_afterwards(*OPTIONS, "--lexicon", mine.file) as client:
        page = visit(client, "/?view=list")
        expect(page.locator(".checker h2")).to_have_text("dog")
        expect(page.locator("td.decision")).to_have_text(["edited", "accepted", "Check"])
        exports = []
        for name in ("Your lexicon as CSV", "CSV"):
            with page.expect_download() as saving:
                page.get_by_role("button", name=name, exact=True).click()
            rows = csv.DictReader(saving.value.path().read_text("utf-8-sig").splitlines())
            exports.append({row["word"]: row["kdml"] for row in rows if row["origin"] == "checked"})
        page.get_by_role("link", name="qzxv").click()
        expect(page.locator("#predict .answer .badge")).to_have_text("checked")

    predicted = json.loads(sfcw("predict", "medic", "-d", "a doctor in an army", *OPTIONS, "--json").out)["kdml"]
    expected = {"medic": predicted, "qzxv": "{tool|用具:domain={medical|医}}"}
    assert exports == [expected, expected]
    for word, kdml in expected.items():
        result = json.loads(sfcw("predict", word, *OPTIONS, "--lexicon", mine.file, "--json").out)
        assert (result["kdml"], result["origin"]) == (kdml, "checked")


def test_the_place_survives_a_reload_and_a_bad_drop_and_a_choice_can_be_undone(visit, serve, mine, knowledge):
    senses = [{"word": "crane", "kdml": "{bird|禽}"}, {"word": "crane", "kdml": "{machine|机器}"}]
    page = visit(serve({"kb": knowledge(senses), "lexicon": mine.file}), "/?view=list")
    upload(page, "word\ncrane\nqzxv\n")
    press(page, "s", on="qzxv")
    expect(page.locator(".checker h2")).to_have_text("crane")
    upload(page, b"PK\x03\x04 broken")
    expect(page.get_by_role("alert")).to_contain_text("workbook")
    expect(page.locator(".checker h2")).to_have_text("crane")
    upload(page, "wrong\nfile\n", "other.txt")
    expect(page.locator(".results h2")).to_have_text("other.txt")
    page.locator(".kept-lists select").select_option(index=1)
    expect(page.locator(".results h2")).to_have_text("words.csv")
    page.reload()
    press(page, "2", on="crane")
    expect(page.locator(".checker .stage .root")).to_contain_text("machine")
    press(page, "a", on="crane")
    expect(page.locator(".checker")).to_contain_text("Every row is decided")
    expect(page.locator("tbody .sememes").last).to_contain_text("machine")
    press(page, "u", on="crane")
    expect(page.locator("td.decision")).to_have_text(["skipped", "Check"])


def test_a_tree_is_edited_on_its_drawing_and_as_kdml_with_completion(visit, serve, mine):
    page = visit(serve({"lexicon": mine.file}), "/?word=qzxv")
    page.get_by_role("button", name="Write its tree").click()
    sememe, kdml = page.get_by_role("combobox", name="Sememe"), page.get_by_label("KDML")
    expect(sememe).to_be_focused()
    page.keyboard.type("huma")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("person")
    page.keyboard.press("Enter")
    expect(kdml).to_have_value("{human|人}")
    page.get_by_role("button", name="Add below").click()
    page.keyboard.type("medica\n")
    expect(kdml).to_have_value("{human|人:{medical|医}}")
    page.get_by_role("combobox", name="Role").fill("domian")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".editor")).to_contain_text("domain")
    assert mine.senses() == []
    kdml.fill("{human|人:domian={medical|医}}")
    page.get_by_role("button", name="domain", exact=True).click()
    expect(kdml).to_have_value("{human|人:domain={medical|医}}")
    kdml.press("End")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type(",modif\n")
    expect(kdml).to_have_value("{human|人:domain={medical|医},modifier=}")
    page.keyboard.type("{femal\n")
    expect(kdml).to_have_value("{human|人:domain={medical|医},modifier={female|女}")
    page.keyboard.type("}")
    expect(page.get_by_role("button", name="Edit female|女")).to_be_visible()
    page.get_by_role("button", name="Edit medical|医").click()
    page.get_by_role("button", name="Remove").click()
    page.get_by_label("What it means").fill("a woman")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved in mine.jsonl")).to_be_visible()
    assert [(s.kdml, s.definition) for s in mine.senses()] == [("{human|人:modifier={female|女}}", "a woman")]
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Write its tree")).to_be_visible()
    assert mine.senses() == []
