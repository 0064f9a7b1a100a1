"""Completing names: the route, and a field's keys in a real Chromium."""

import pytest
from playwright.sync_api import expect

from sfcw import Lookup

FIELD = """async (kind) => {
  const { completing } = await import(new URL("completion.js", document.querySelector("script[type=module]").src));
  const [field, next] = [document.createElement("input"), document.createElement("input")];
  [field.id, next.id, window.heard] = ["field", "next", []];
  const typed = () => ({ kind, text: field.value });
  const take = (name) => heard.push((field.value = name));
  const holder = completing(field, { lang: "en", typed, take, enter: () => heard.push("enter") });
  document.body.replaceChildren(holder, next);
}"""


def offered(client, **query):
    return [each["name"] for each in client.get("/v1/completions", params=query).json()["completions"]]


def test_the_route_offers_what_a_lookup_does(client):
    lookup = Lookup(kb="starter", scorer="sfcw", fallback="none")
    for text in ("person", "apples", "hum", "用", ""):
        assert offered(client, text=text) == [offer.name for offer in lookup.offer(text)] != []
    assert offered(client, text="~") == ["~"]


def test_roles_are_listed_the_commonest_first_and_found_by_what_they_mean(client):
    roles = offered(client, kind="role")
    assert (roles[:2], "TimeFin" in roles) == (["domain", "modifier"], True)
    firsts = {"time": "time", "loc": "location", "owner": "possessor", "domian": "domain"}
    assert {text: offered(client, kind="role", text=text)[0] for text in firsts} == firsts


def test_no_llm_is_asked(serve, provider):
    assert offered(serve(provider.options), text="horse doctor")
    assert Lookup(kb="starter", scorer="sfcw", fallback="none", review=True, **provider.options).offer("horse doctor")
    assert provider.requests == []


@pytest.fixture
def field(visit, client):
    """Gives a page with one focused field that completes this kind of name, and another field after it."""

    def open_page(kind):
        page = visit(client)
        page.wait_for_load_state("networkidle")
        page.evaluate(FIELD, kind)
        page.click("#field")
        return page

    return open_page


def test_tab_takes_the_highlighted_name_even_before_it_is_shown(field):
    page, held = field("sememe"), []
    page.route("**/v1/completions?*text=huma*", lambda route: held.append(route))
    with page.expect_request("**/v1/completions?*text=huma*"):
        page.keyboard.type("huma")
    page.keyboard.press("Tab")
    held[0].continue_()
    expect(page.locator("#field")).to_have_value("human|人")
    expect(page.locator("#field")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#next")).to_be_focused()


def test_an_empty_field_lists_its_names_and_takes_none_unasked(field):
    page = field("role")
    expect(page.get_by_role("option").first).to_contain_text("domain")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(page.locator("#next")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_role("option").first).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "Tab"):
        page.keyboard.press(key)
    assert page.evaluate("heard") == ["enter", "modifier"]


def test_an_input_methods_keys_trigger_nothing(field):
    page = field("sememe")
    method = page.context.new_cdp_session(page)

    def press(key, code):
        method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": code})

    method.send("Input.imeSetComposition", {"text": "yong", "selectionStart": 4, "selectionEnd": 4})
    press("Enter", 13)
    expect(page.get_by_role("listbox")).to_be_hidden()
    method.send("Input.insertText", {"text": "用具"})
    expect(page.get_by_role("option").first).to_contain_text("tool")
    press("Enter", 229)  # Safari's comes after the composition has ended.
    assert page.evaluate("heard") == []
    page.keyboard.press("Enter")
    assert page.evaluate("heard") == ["tool|用具"]
