"""The Predict view's senses, comparison and form, in a real Chromium."""

import json
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

BIRD, MACHINE = "{bird|禽}", "{machine|机器}"
SENSES = [
    {"word": "crane", "definition": "a wading bird of the marsh", "kdml": BIRD},
    {"word": "crane", "definition": "a <b>machine</b> that lifts", "kdml": MACHINE},
    {"word": "unhappy", "kdml": "{joyful|喜悦:adjunct={neg|否}}"},
    {"word": "prewar", "kdml": "{time|时间:{fight|争斗:TimeBefore={~}}}"},
    *(
        {"word": "lumen", "definition": f"meaning number {number}", "kdml": f"{{lights|光:modifier={{s{number}|光}}}}"}
        for number in range(25)
    ),
]
MEDIC = {"word": "medik", "definition": "a doctor in an army", "pos": "n"}


@pytest.fixture
def ask(visit, shared_client):
    def open_answer(**state):
        page = visit(shared_client, f"/?{urlencode(state)}")
        expect(page.locator(".answer h2").first).to_be_visible()
        return page

    return open_answer


def asked(page):
    return {name: value for name, value in parse_qsl(urlsplit(page.url).query) if name != "method"}


def test_the_reading_does_not_say_the_opposite_of_the_tree(ask):
    expect(ask(word="unhappy").locator(".reading p")).to_have_text("It means not joyful.")
    expect(ask(word="prewar").locator(".reading p")).to_have_text("A kind of time, which is before fight.")


def test_an_opened_sense_keeps_nothing_of_the_first_and_outlasts_a_comparison(ask):
    page = ask(word="crane", context="A wading bird stood in the marsh.")
    answer = page.locator(".answer")
    expect(answer.locator("code")).to_have_text(BIRD)
    expect(answer.locator(".context")).to_be_visible()
    expect(answer.locator(".confidence")).to_be_visible()
    page.get_by_role("link", name="a <b>machine</b> that lifts").click()
    expect(answer.locator("code")).to_have_text(MACHINE)
    expect(answer.locator(".context, .confidence")).to_have_count(0)
    expect(answer).not_to_contain_text("Note:")
    page.get_by_label("Compare with").select_option("fusion")
    expect(page.locator(".pair code")).to_have_text([MACHINE, MACHINE])
    page.get_by_label("In a sentence").fill("A wading bird flew over the marsh.")
    page.keyboard.press("Enter")
    expect(page.locator(".pair code")).to_have_text([BIRD, BIRD])


def test_a_sense_opened_from_a_prediction_does_not_name_its_scorer(ask):
    page = ask(word="crane", definition="a doctor in an army")
    expect(page.locator(".answer")).to_contain_text("Scored by")
    page.get_by_role("link", name="wading bird").click()
    expect(page.locator(".answer code")).to_have_text(BIRD)
    expect(page.locator(".answer")).not_to_contain_text(re.compile("Scored by|Note:|army"))


@pytest.mark.parametrize("sense", ["en:crane:gone", "en:dog:1", "2"])
def test_an_address_with_a_sense_that_is_gone_says_so(ask, sense):
    expect(ask(word="crane", sense=sense).locator("#predict .notice")).to_contain_text("is not listed here")


def test_a_comparison_shows_a_difference_of_role(visit, shared_client):
    def with_role(route):
        role = "agent" if "scorer=sfcw" in route.request.url else "patient"
        tree = {"kdml": f"{{human|人:{{teach|教:{role}={{~}}}}}}", "sememes": ["human|人", "teach|教"]}
        route.fulfill(body=json.dumps(route.fetch().json() | tree))

    page = visit(shared_client)
    page.route("**/v1/predict*", with_role)
    page.goto("/?word=doctor&versus=fusion/thesaurus")
    expect(page.locator(".differences")).to_have_text(
        ["Only here, ~ is the agent of teach.", "Only here, ~ is the patient of teach."]
    )
    expect(page.locator(".tree .moved")).to_have_count(2)


def test_many_senses_are_a_compact_list_that_the_keyboard_walks(ask):
    page = ask(word="lumen")
    rows = page.locator(".glosses a")
    expect(rows).to_have_count(25)
    assert rows.first.bounding_box()["height"] < 56
    rows.first.focus()
    for key in ("End", "ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".answer")).to_contain_text("Sense 24 of 25")
    expect(rows.nth(23)).to_be_focused()
    expect(rows.nth(23)).to_be_in_viewport()


def test_a_mended_word_keeps_its_details_and_a_new_word_leaves_them_out(ask):
    page = ask(**MEDIC)
    word, answered = page.get_by_label("Word or synset"), page.locator(".answer h2")
    for mended in ("mdeik", "Mdeiks", "Mdeics"):
        word.clear()
        word.press_sequentially(f"{mended}\n")
        expect(answered).to_have_text(mended)
        assert asked(page) == MEDIC | {"word": mended}
    word.fill("corpsman")
    page.get_by_role("button", name="Keep them").click()
    page.keyboard.press("Enter")
    expect(answered).to_have_text("corpsman")
    assert asked(page) == MEDIC | {"word": "corpsman"}
    word.fill("dog")
    expect(page.get_by_text("were for “corpsman”, and will be left out")).to_be_visible()
    page.keyboard.press("Enter")
    expect(answered).to_have_text("dog")
    assert asked(page) == {"word": "dog"}


def test_a_real_word_is_no_slip_of_one_that_is_spelt_alike(ask):
    page = ask(word="cat", definition="a small animal that purrs")
    page.get_by_label("Word or synset").fill("car")
    expect(page.get_by_text("were for “cat”, and will be left out")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".answer h2")).to_have_text("car")
    assert asked(page) == {"word": "car"}


def test_an_opened_sense_leaves_the_address_when_the_word_changes(ask):
    page = ask(word="crane")
    page.get_by_role("link", name="that lifts").click()
    expect(page.locator(".answer code")).to_have_text(MACHINE)
    assert "sense" in asked(page)
    page.get_by_label("Word or synset").fill("lumen")
    page.keyboard.press("Enter")
    expect(page.locator(".answer h2")).to_have_text("lumen")
    assert asked(page) == {"word": "lumen"}


def test_arrow_keys_in_a_menu_ask_nothing_until_enter(ask):
    page = ask(word="dog")
    page.locator("#predict").get_by_label("Language").focus()
    for key in ["ArrowDown"] * 4 + ["f", "Home", "ArrowDown"]:
        page.keyboard.press(key)
        assert asked(page) == {"word": "dog"}
    page.keyboard.press("Enter")
    assert asked(page) == {"word": "dog", "lang": "en"}


def test_a_language_without_chinese_characters_is_dropped_for_a_chinese_word(visit, shared_client):
    page = visit(shared_client, "/?lang=fr")
    language = page.locator("#predict").get_by_label("Language")
    expect(language).to_have_value("fr")
    page.get_by_label("Word or synset").fill("医生")
    expect(language).to_have_value("")
    page.keyboard.press("Enter")
    expect(page.locator(".answer h2")).to_have_attribute("lang", "zh")
