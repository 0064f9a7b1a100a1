"""The reverse dictionary, over HTTP and on the page."""

from playwright.sync_api import expect

ROWS = [{"word": "carp", "definition": "a <b>fish</b> of ponds", "kdml": "{fish|鱼}"}]


def test_only_a_request_for_the_llm_reaches_it(serve, provider):
    provider.answer = lambda request: "nurse"
    client = serve(provider.options | {"backend": None}, backends=["openai"])
    assert client.post("/v1/find", json={"text": "a fish"}).json()["words"]
    assert (client.post("/v1/find", json={}).status_code, provider.requests) == (422, [])
    assert client.post("/v1/find?backend=openai", json={"text": "a fish"}).json()["words"][0]["word"] == "nurse"
    assert len(provider.requests) == 1


def test_the_page_finds_a_word_and_leads_to_its_sense(visit, serve, knowledge):
    page = visit(serve({"kb": knowledge(ROWS)}))
    page.get_by_role("link", name="Find", exact=True).click()
    page.get_by_label("Description").fill("lives in a pond")
    page.keyboard.press("Enter")
    expect(page.locator(".found p")).to_have_text("a <b>fish</b> of ponds")
    expect(page.locator(".found svg")).to_contain_text("fish")
    page.get_by_label("Pattern").fill("{fissh}")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("did you mean fish")
    page.go_back()
    page.get_by_role("link", name="carp").click()
    expect(page.locator(".answer h2")).to_have_text("carp")


def test_an_address_from_elsewhere_calls_no_provider(visit, serve, provider):
    provider.answer = lambda request: "nurse"
    page = visit(serve(provider.options), "/?view=find&about=heals+the+sick")
    expect(page.get_by_text("waits for you to press Find")).to_be_visible()
    assert provider.requests == []
    page.get_by_role("button", name="Find").click()
    expect(page.locator(".found h3").first).to_have_text("nurse")
