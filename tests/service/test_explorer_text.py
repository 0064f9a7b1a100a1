"""The Text view, in a real Chromium."""

import csv
import io
import json

import pytest
from llm.loopback import failure
from playwright.sync_api import expect

pytest.importorskip("en_core_web_sm", reason="needs spaCy's English model")

BIRD, MACHINE = "{bird|禽}", "{machine|机器}"
SENSES = [
    {"word": "crane", "pos": "n", "definition": "a wading bird of the marsh", "kdml": BIRD},
    {"word": "crane", "pos": "n", "definition": "a machine that lifts", "kdml": MACHINE},
    {"word": "take off", "pos": "v", "definition": "remove clothes", "kdml": "{StripOff|脱下}"},
    {"word": "saw", "pos": "n", "definition": "a tool that cuts", "kdml": "{tool|用具}"},
]
CRANES = "The wading bird of the marsh is a crane."


@pytest.fixture
def paste(visit, shared_client):
    def tagged(text, client=shared_client, **options):
        page = visit(client, "/?view=text", **options)
        expect(page.locator("#text .limits")).to_contain_text("20,000 characters")
        tag(page, text)
        return page

    return tagged


def tag(page, text):
    page.get_by_label("Your text").fill(text)
    with page.expect_response("**/v1/tag?*"):
        page.keyboard.press("Control+Enter")
    expect(page.locator(".prose")).to_have_js_property("textContent", text)


def word(page, spelling):
    return page.locator(".prose").get_by_role("button", name=spelling, exact=True)


def downloaded(page, label):
    with page.expect_download() as saving:
        page.locator("#text").get_by_role("button", name=label).click()
    return saving.value.path().read_text("utf-8-sig")


def test_the_text_is_shown_as_pasted_and_each_piece_opens_its_own_word(paste):
    text = "  😀 He took his wet shoes off.\n\n\tThe <b>old</b>  doctor ate apples. Это хорошая книга.\n"
    page = paste(text, viewport={"width": 360, "height": 740})
    for spelling, lemma in {"shoes": "shoe", "off": "take off", "apples": "apple", "took": "take off"}.items():
        word(page, spelling).click()
        expect(page.locator("#text h2")).to_have_text(lemma)
    expect(page.locator(".prose [aria-pressed=true]")).to_have_text(["took", "off"])
    page.keyboard.press("ArrowRight")
    expect(word(page, "wet")).to_be_focused()
    expect(page.locator("#text .notice")).to_contain_text("Это хорошая книга. It seems to be in Russian")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_picked_sense_is_shown_kept_and_downloaded_for_that_word_alone(paste):
    page = paste(f"{CRANES} {CRANES}")
    word(page, "crane").first.click()
    expect(page.locator("#text .stage .root")).to_contain_text("bird")
    expect(page.get_by_role("radio", name="a wading bird")).to_be_checked()
    page.get_by_role("button", name="Pick another sense").click()
    page.keyboard.press("ArrowDown")
    expect(page.locator("#text .stage .root")).to_contain_text("machine")
    tag(page, f"Dogs bark. {CRANES} {CRANES}")
    page.reload()
    expect(page.locator(".prose .picked")).to_have_text(["crane"])
    rows = [row for row in csv.DictReader(io.StringIO(downloaded(page, "CSV"))) if row["text"] == "crane"]
    assert [(row["kdml"], row["pieces"]) for row in rows] == [(MACHINE, "45-50"), (BIRD, "86-91")]
    word(page, "crane").first.click()
    expect(page.get_by_role("radio", name="a machine that lifts")).to_be_checked()
    page.get_by_role("radio", name="a wading bird").check()
    expect(page.locator(".prose .picked")).to_have_count(0)


def test_a_download_has_what_the_route_gave(paste, shared_client):
    lines = downloaded(paste(CRANES), "JSON Lines").splitlines()
    assert list(map(json.loads, lines)) == shared_client.post("/v1/tag", json={"text": CRANES}).json()["words"]


def test_the_senses_of_the_form_are_offered_beside_those_of_its_lemma(paste):
    page = paste("She saw it.")
    expect(page.locator("#text h2")).to_have_text("see")
    page.get_by_role("radio", name="a tool that cuts").check()
    expect(page.locator("#text h2")).to_have_text("saw")
    expect(page.locator("#text .gloss")).to_have_text("noun a tool that cuts")


def test_a_word_opens_on_the_sense_and_tree_of_its_card(paste):
    page = paste(f"{CRANES} He took his shoes off for the doctor's army qzxv.")
    word(page, "crane").click()
    page.get_by_role("radio", name="a machine that lifts").check()
    for spelling, lemma in {"crane": "crane", "off": "take off", "qzxv": "qzxv"}.items():
        word(page, spelling).click()
        expect(page.locator("#text h2")).to_have_text(lemma)
        shown = {part: page.locator(f"#text {part}").all_text_contents() for part in (".gloss", ".stage .name")}
        page.get_by_role("link", name="Open in Predict").click()
        expect(page.locator("#predict h2")).to_have_text(lemma)
        for part, texts in shown.items():
            assert page.locator(f"#predict .answer {part}:not(.context)").all_text_contents() == texts
        page.go_back()


def test_the_language_can_be_chosen_and_arrow_keys_ask_nothing(paste):
    page, sent = paste(CRANES), []
    page.on("request", lambda request: "/v1/tag?" in request.url and sent.append(request.post_data_json["lang"]))
    page.locator("#text").get_by_label("Language").focus()
    with page.expect_response("**/v1/tag?*"):
        for key in ("ArrowDown", "ArrowDown", "ArrowUp", "Enter"):
            page.keyboard.press(key)
    assert sent == ["en"]
    page.reload()
    expect(page.locator("#text").get_by_label("Language")).to_have_value("en")


def test_without_send_text_no_llm_is_offered_or_sent_the_sentence(paste, serve, provider):
    page = paste("The qzxv sleeps secretly.", serve(provider.options))
    expect(page.get_by_text("No other sense of “qzxv”")).to_be_visible()
    expect(page.get_by_role("checkbox")).to_have_count(0)
    assert provider.requests == []
    page.get_by_role("link", name="Predict it with openai").click()
    expect(page.locator("#predict h2")).to_have_text("qzxv")
    assert provider.requests
    assert "secretly" not in repr(provider.requests)


def test_with_send_text_the_llm_chooses_only_when_the_box_is_ticked(paste, serve, provider):
    provider.answer = lambda request: failure(400, "this passage is refused")
    page = paste("The qzxv works.", serve(provider.options, send_text=True))
    assert provider.requests == []
    page.get_by_label("Send the text to openai").check()
    tag(page, "The qzxv works.")
    expect(page.locator("#text .notice")).to_contain_text("The LLM gave no answer")
    provider.answer = lambda request: "1|0|one who heals|doctor"
    tag(page, "The qzxv works.")
    expect(page.locator("#text .gloss")).to_contain_text("one who heals")
    calls = len(provider.requests)
    page.evaluate("sessionStorage.setItem('sfcw-text', 'The zzyx rests.')")
    page.reload()
    expect(page.locator("#text h2")).to_have_text("zzyx")
    assert len(provider.requests) == calls
