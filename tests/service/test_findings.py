"""A lexicon's doubtful senses, as a list on the page and as notes in the editor."""

import pytest
from playwright.sync_api import expect

from sfcw import UserLexicon


@pytest.fixture
def mine(tmp_path):
    lexicon = UserLexicon(tmp_path / "mine.jsonl")
    lexicon.add("blorp", "{fruit}", "a sweet fruit that grows on a tree", pos="n")
    return lexicon


@pytest.fixture
def client(serve, mine):
    return serve({"lexicon": mine.file})


def test_a_sound_lexicon_makes_no_list(client, serve):
    assert client.post("/v1/lexicon/check", json={}).json() is None
    assert client.get("/v1/lists").json() == {"lists": []}
    assert serve().post("/v1/lexicon/check", json={}).status_code == 409


def test_a_finding_is_mended_on_the_page(client, mine, visit):
    mine.add("scribble", "{fruit}", "to write words quickly", pos="v")
    page = visit(client, "/?view=list")
    page.get_by_role("button", name="Find doubtful senses").click()
    checker = page.locator(".checker[aria-busy=false]")
    expect(checker).to_contain_text("fruit|水果 is hardly ever the root of a verb")

    checker.get_by_role("button", name="Edit").click()
    editor = page.locator(".editor")
    expect(editor).to_contain_text("hardly ever the root of a verb")
    editor.get_by_label("Its part of speech").select_option("n")
    expect(editor).not_to_contain_text("hardly ever")
    editor.get_by_label("KDML").fill("{bird}")
    editor.get_by_label("What it means").fill("A sweet fruit that grows on a tree.")
    expect(editor).to_contain_text("a sense of 'blorp' has the same definition")
    page.once("dialog", lambda dialog: dialog.accept())
    editor.get_by_role("button", name="Cancel").click()

    checker.get_by_role("button", name="Show").nth(1).click()
    expect(checker.get_by_role("button", name="Show").nth(1)).to_have_attribute("aria-pressed", "true")
    checker.get_by_role("button", name="Accept").click()
    expect(checker).to_contain_text("Every row is decided")
    (mended,) = mine.senses("scribble")
    assert (mended.kdml != "{fruit|水果}", mended.definition) == (True, "to write words quickly")
