"""Two tabs, failing requests, unsaved trees and an input method, in a real Chromium."""

import csv
import re

import pytest
from playwright.sync_api import expect

from sfcw import UserLexicon

TOOL, FISH, BIRD, FRUIT = "{tool|用具}", "{fish|鱼}", "{bird|禽}", "{fruit|水果}"
ROWS = [{"word": "qzxv", "synonyms": "apple"}, {"word": "xkcq", "synonyms": "sparrow"}, {"word": "blorp"}]


@pytest.fixture
def mine(tmp_path):
    return UserLexicon(tmp_path / "mine.jsonl")


@pytest.fixture
def client(serve, mine, knowledge):
    kb = knowledge([{"word": "apple", "kdml": FRUIT, "definition": "a round fruit"}, {"word": "sparrow", "kdml": BIRD}])
    client = serve({"kb": kb, "lexicon": mine.file})
    for name, rows in (("words.csv", ROWS[:2]), ("later.csv", ROWS[2:])):
        lines = [client.post("/v1/predict", json=row).text for row in rows]
        client.post("/v1/lists", json={"name": name, "lines": lines})
    return client


@pytest.fixture
def tab(visit, client):
    def open_on(word):
        page = visit(client, "about:blank")
        # Chromium takes a moment to begin intercepting requests, so it begins before the page loads.
        page.context.route("**/nothing", lambda route: route.abort())
        page.goto("/?view=list&list=1")
        shows(page, word)
        return page

    return open_on


def shows(page, word):
    expect(page.locator(".checker[aria-busy=false] h2")).to_have_text(word)


def edit(page, kdml):
    page.keyboard.press("e")
    expect(page.get_by_role("combobox", name="Sememe")).to_be_focused()
    page.get_by_label("KDML").fill(kdml)


def kept(mine):
    return [(sense.word, sense.kdml) for sense in mine.senses()]


@pytest.mark.parametrize("key", ["a", "s"])
def test_two_tabs_get_different_rows_and_neither_loses_the_others_work(tab, mine, key):
    first, second = tab("qzxv"), tab("xkcq")
    second.keyboard.press("k")
    shows(second, "qzxv")
    edit(first, TOOL)
    first.keyboard.press("Control+Enter")
    shows(first, "xkcq")
    expect(second.locator("td.decision")).to_have_text(["edited", "Check"])
    second.keyboard.press(key)
    expect(second.get_by_role("alert")).to_contain_text("edited elsewhere")
    expect(second.locator(".checker .stage .root")).to_contain_text("tool")
    assert kept(mine) == [("qzxv", TOOL)]

    edit(second, FISH)
    second.keyboard.press("Control+Enter")
    expect(second.locator(".editor")).to_have_count(0)
    first.keyboard.press("u")
    expect(first.get_by_role("alert")).to_contain_text(FISH)
    with first.expect_download() as saving:
        first.get_by_role("button", name="CSV", exact=True).click()
    rows = csv.DictReader(saving.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["kdml"], row["decision"]) for row in rows] == [(FISH, "edited"), (BIRD, "")]


def test_the_address_names_the_list(visit, client):
    page = visit(client, "/?view=list")
    shows(page, "blorp")
    expect(page).to_have_url(re.compile("list=2$"))
    page.locator(".kept-lists select").select_option("1")
    expect(page).to_have_url(re.compile("list=1$"))
    page.goto("/?view=list&list=9")
    expect(page.get_by_role("alert")).to_contain_text("no list 9")


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("failing", ["rows/1", "the answer to rows/1", "place", "drawings"])
def test_whichever_request_of_a_save_fails_the_tree_stays_with_its_word(tab, mine, failing, is_edited):
    def fail(route):
        if "answer" in failing:
            route.fetch()
        route.abort()

    page, key = tab("qzxv"), "Control+Enter" if is_edited else "a"
    if is_edited:
        edit(page, TOOL)
    page.route(f"**/{failing.split()[-1]}?*", fail)
    page.keyboard.press(key)
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.unroute_all(behavior="wait")
    shows(page, "qzxv")
    page.keyboard.press(key)
    if "answer" in failing:
        expect(page.get_by_role("alert")).to_contain_text("has since been")
        shows(page, "qzxv")
        page.keyboard.press(key)
    shows(page, "xkcq")
    assert kept(mine) == [("qzxv", TOOL if is_edited else FRUIT)]


def test_an_unsaved_tree_is_dropped_only_after_asking(tab):
    page, asked, answers = tab("qzxv"), [], ["dismiss"] * 4 + ["accept"]
    page.on("dialog", lambda dialog: (asked.append(dialog.type), getattr(dialog, answers.pop(0))()))
    edit(page, TOOL)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Next").click()
    page.locator(".kept-lists select").select_option("2")
    with page.expect_event("dialog"):
        page.evaluate("setTimeout(() => location.reload())")
    expect(page.get_by_label("KDML")).to_have_value(TOOL)
    page.get_by_role("button", name="Next").click()
    shows(page, "xkcq")
    assert asked == ["confirm"] * 3 + ["beforeunload", "confirm"]


def test_a_tree_is_still_unsaved_if_the_next_row_fails_to_come(tab):
    page, asked = tab("qzxv"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    edit(page, TOOL)
    page.route("**/place?*", lambda route: route.abort())
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    page.unroute_all(behavior="wait")
    page.get_by_role("button", name="Next").click()
    shows(page, "xkcq")
    assert asked == ["confirm"] * 2


def test_an_input_methods_keys_trigger_nothing(tab, mine):
    page = tab("qzxv")
    session, sent = page.context.new_cdp_session(page), []
    page.on("request", lambda request: "/rows/" in request.url and sent.append(request.url))
    for key in "ase":
        page.locator(".checker").dispatch_event("keydown", {"key": key, "isComposing": True})
    edit(page, TOOL)
    for label, text in (("What it means", "工具"), ("Sememe", "用具")):
        page.locator(".editor").get_by_label(label, exact=True).fill("")
        session.send("Input.imeSetComposition", {"text": "asu", "selectionStart": 3, "selectionEnd": 3})
        for key, modifiers in (("a", 0), ("s", 0), ("Enter", 0), ("Enter", 2), ("Escape", 0)):
            down = {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229, "modifiers": modifiers}
            session.send("Input.dispatchKeyEvent", down)
        session.send("Input.insertText", {"text": text})
        expect(page.locator(".editor").get_by_label(label, exact=True)).to_have_value(text)
    assert (sent, kept(mine)) == ([], [])
    page.keyboard.press("Control+Enter")
    shows(page, "xkcq")
    assert [(sense.kdml, sense.definition) for sense in mine.senses()] == [(TOOL, "工具")]


def test_keys_work_after_a_suggested_repair_and_an_empty_role_lists_the_roles(tab, mine):
    page = tab("qzxv")
    edit(page, "{toool:{fish}}")
    page.get_by_role("button", name="Edit fish|鱼").click()
    page.get_by_role("combobox", name="Role").fill("x")
    page.keyboard.press("Backspace")
    page.get_by_role("option", name=re.compile(r"^domain")).first.click()
    expect(page.get_by_label("KDML")).to_have_value(re.compile("domain="))
    page.get_by_role("button", name="tool|用具", exact=True).click()
    expect(page.get_by_role("button", name="Edit tool|用具")).to_be_visible()
    page.keyboard.press("Control+Enter")
    shows(page, "xkcq")
    assert kept(mine) == [("qzxv", "{tool|用具:domain={fish|鱼}}")]


def test_a_sense_is_added_replaced_removed_and_brought_back_from_predict(visit, client, mine):
    def save(kdml, definition=None, scope=None):
        page.get_by_role("button", name="Edit the tree").click()
        expect(page.get_by_role("combobox", name="Sememe")).to_be_focused()
        page.get_by_label("KDML").fill(kdml)
        if scope:
            page.get_by_label(scope).check()
        if definition:
            page.get_by_label("What it means").fill(definition)
            page.get_by_label("Its part of speech").select_option("verb")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Saved in mine.jsonl")).to_be_visible()
        page.reload()

    page = visit(client, "/?word=apple")
    save(TOOL, scope="alone")
    save(FISH, "to fish")
    facts = [(sense.kdml, sense.definition, sense.pos, bool(sense.replaces)) for sense in mine.senses()]
    assert facts == [(TOOL, "a round fruit", None, True), (FISH, "to fish", "v", False)]
    page.get_by_role("button", name="Remove this sense").click()
    expect(page.locator("#predict .stage .root")).to_contain_text("fish")
    assert kept(mine) == [("apple", FISH)]
    page.get_by_role("button", name="Undo the last change").click()
    expect(page.locator("#predict .stage .root")).to_contain_text("tool")


def test_the_editor_says_which_decision_it_would_replace(tab):
    first, second = tab("qzxv"), tab("xkcq")
    second.keyboard.press("k")
    shows(second, "qzxv")
    edit(second, FISH)
    expect(second.locator(".editor")).not_to_contain_text("replaces")
    edit(first, TOOL)
    first.keyboard.press("Control+Enter")
    shows(first, "xkcq")
    second.keyboard.press("Control+Enter")
    first.keyboard.press("k")
    shows(first, "qzxv")
    edit(first, BIRD)
    for page in (first, second):
        expect(page.locator(".editor")).to_contain_text(f"Saving replaces this row’s decision, {TOOL}")


def test_a_saved_sense_shows_its_own_meaning_and_can_be_edited_again(visit, client, mine):
    page = visit(client, "/?word=apple")
    for kdml in (TOOL, FISH):
        page.get_by_role("button", name="Edit the tree").click()
        expect(page.get_by_role("combobox", name="Sememe")).to_be_focused()
        page.get_by_label("KDML").fill(kdml)
        if kdml == TOOL:
            page.get_by_label("What it means").fill("a gadget")
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_text("Saved in mine.jsonl")).to_be_visible()
        expect(page.locator("#predict .answer > header .gloss")).to_have_text("a gadget")
        assert [(sense.kdml, sense.definition, sense.replaces) for sense in mine.senses()] == [(kdml, "a gadget", None)]


def test_a_word_in_a_sememes_place_is_repaired_by_its_meaning(client):
    (problem,) = client.post("/v1/trees", json={"kdml": "{apple}"}).json()["problems"]
    assert problem["suggestions"][0] == "fruit|水果"


def test_undo_goes_back_through_the_tabs_decisions(tab, mine):
    page = tab("qzxv")
    for key, word, decided in [("a", "xkcq", 1), ("a", "xkcq", 2), ("u", "xkcq", 1), ("u", "qzxv", 0)]:
        page.keyboard.press(key)
        expect(page.locator(".checker progress")).to_have_attribute("value", str(decided))
        shows(page, word)
    assert kept(mine) == []


def test_a_box_does_not_write_the_old_tree_over_unfinished_kdml(tab):
    page, unfinished = tab("qzxv"), "{human|人:domain={finance|金融}"
    edit(page, unfinished)
    expect(page.locator(".editor .stage.stale")).to_be_visible()
    page.get_by_role("button", name="Add below").click()
    expect(page.get_by_label("KDML")).to_have_value(unfinished)
