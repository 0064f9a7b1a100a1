"""The page, in a real Chromium."""

import json
from itertools import combinations

from playwright.sync_api import expect

from sfcw.scorers.sfcw import Sfcw
from sfcw.service import Access

MEDIC = "/?word=medic&definition=a+doctor+in+an+army"


def predict(page, word, definition=""):
    page.get_by_label("Word or synset").fill(word)
    page.get_by_role("textbox", name="Definition").fill(definition)
    page.keyboard.press("Enter")


def test_a_prediction_is_drawn_copied_and_kept_in_the_address(visit, client):
    page = visit(client, permissions=["clipboard-read", "clipboard-write"])
    predict(page, "medic", "a doctor in an army")
    expect(page.locator(".stage .root")).to_contain_text("human")
    expect(page.locator(".stage .role", has_text="domain")).to_be_visible()
    served = client.post("/v1/predict?explain=true", json={"word": "medic", "definition": "a doctor in an army"})
    for button, expected in {"Copy KDML": served.json()["kdml"], "Copy JSON": served.text}.items():
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("button", name=button)).to_be_hidden()
        assert page.evaluate("navigator.clipboard.readText()") == expected
    page.get_by_role("link", name="bank").click()
    expect(page.locator(".answer .badge")).to_have_text("annotated")
    page.go_back()
    page.reload()
    expect(page.locator(".answer h2")).to_have_text("medic")
    expect(page.get_by_role("textbox", name="Definition")).to_have_value("a doctor in an army")


def test_without_downloads_the_page_says_so_and_its_examples_work(visit, serve):
    page = visit(serve({"kb": None, "scorer": None, "fallback": None}))
    expect(page.get_by_text("Running on the starter lexicon")).to_be_visible()
    for example in page.locator("#predict .examples a").all_inner_texts():
        page.get_by_role("link", name=example).click()
        expect(page.locator(".answer h2")).to_have_text(example)
        expect(page.locator(".stage svg")).to_be_visible()


def test_an_abstention_says_what_to_try(visit, client):
    page = visit(client, "/?word=qzxv")
    expect(page.locator(".answer .badge")).to_have_text("abstained")
    expect(page.locator(".stage")).to_contain_text("Add a definition")


def test_a_server_error_shows_its_cause_and_the_page_goes_on(visit, serve, provider):
    provider.status = 401
    page = visit(serve(provider.options))
    predict(page, "medic", "a doctor")
    expect(page.get_by_role("alert")).to_contain_text("did not accept the key")
    predict(page, "dog")
    expect(page.locator(".answer .badge")).to_have_text("annotated")


def test_html_stays_text(visit, serve, provider, tmp_path):
    markup = '<img src=x onerror="document.title=1">'
    knowledge = tmp_path / "mine.jsonl"
    senses = [{"word": "doctor", "definition": markup, "kdml": "{<img>|人:<img>={<img src>|医}}"}]
    knowledge.write_text("\n".join(map(json.dumps, senses)))
    page = visit(serve({"kb": knowledge}))
    predict(page, markup, f"a doctor {markup}")
    expect(page.locator(".answer h2")).to_have_text(markup)
    expect(page.locator(".stage .root")).to_contain_text("<img>")
    expect(page.locator(".senses")).to_contain_text(markup)
    page.get_by_role("link", name="Word list").click()
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    page.set_input_files(
        "[type=file]", {"name": "<img>.jsonl", "mimeType": "", "buffer": json.dumps([markup]).encode()}
    )
    expect(page.locator("tbody th a")).to_have_text(markup)
    assert page.locator("main img").count() == 0


def test_an_address_alone_spends_nothing_and_the_field_works_by_keyboard(visit, serve, provider):
    page = visit(serve(provider.options), MEDIC)
    expect(page.get_by_text("waits for you to press Predict")).to_be_visible()
    assert provider.requests == []
    page.keyboard.press("/")
    page.keyboard.press("Enter")
    expect(page.locator(".pill.central text")).to_have_text("doctor")
    expect(page.locator(".pill.dropped text")).to_have_text("apple")
    expect(page.locator(".fields")).to_contain_text("Not annotated: quack")
    page.get_by_role("button", name="apple").press("Enter")
    expect(page.locator(".senses")).to_contain_text("filtered out as an outlier")
    page.locator(".senses .root").first.press("Enter")
    expect(page.locator(".ladder")).to_contain_text("entity")
    expect(page.locator(".users").get_by_role("link", name="apple", exact=True)).to_be_visible()


def test_two_backends_stand_side_by_side(visit, serve, provider):
    provider.reply = "apple, pear"
    page = visit(serve(provider.options, backends=["none"]))
    page.get_by_label("Compare with").select_option("sfcw with none")
    predict(page, "medic", "a doctor in an army")
    expect(page.locator(".pair h2")).to_have_text(["sfcw with openai", "sfcw with none"])
    expect(page.locator(".stage .root.own .name")).to_have_text(["fruit", "human"])


def test_a_crowded_field_fits_a_phone_in_the_dark(visit, serve, provider):
    provider.reply = "man, woman, boy, girl, father, mother, son, daughter, brother, sister, husband, wife, teacher"
    client = serve(provider.options | {"parameters": {"sfcw.words": 30}})
    page = visit(client, viewport={"width": 360, "height": 740}, color_scheme="dark")
    predict(page, "kinsman", "a person of the same family")
    expect(page.locator(".pill")).to_have_count(13)
    boxes = [pill.bounding_box() for pill in page.locator(".pill rect").all()]
    for one, other in combinations(sorted(boxes, key=lambda box: box["x"]), 2):
        assert one["x"] + one["width"] <= other["x"] or abs(one["y"] - other["y"]) >= one["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 22, 21)")


def test_the_page_asks_for_the_token_and_again_when_it_changes(visit, serve):
    page = visit(serve(access=(access := Access(token="a-token-of-enough-length"))), MEDIC)
    page.get_by_label("needs its token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not this service's token")
    page.get_by_label("needs its token").fill(access.token)
    page.keyboard.press("Enter")
    expect(page.locator(".answer h2")).to_have_text("medic")
    access.token = "the-token-after-a-restart"
    predict(page, "dog")
    expect(page.get_by_role("alert")).to_contain_text("may have changed")
    page.keyboard.type(f"{access.token}\n")
    expect(page.locator(".answer h2")).to_have_text("dog")


def test_the_api_docs_load_nothing_from_other_sites(visit, client):
    page = visit(client, "/docs")
    page.get_by_text("/v1/predict").click()
    expect(page.get_by_text("The queue is full")).to_be_visible()


def test_the_key_opens_by_touch_and_by_keyboard_and_the_tree_is_put_in_words(visit, client):
    page = visit(client, "/?word=doctor", has_touch=True, viewport={"width": 360, "height": 740})
    expect(page.locator(".reading p")).to_contain_text("which is the doer in doctor")
    expect(page.locator(".reading ul")).to_contain_text("~: the thing being defined")
    page.get_by_role("button", name="How to read this").tap()
    expect(page.get_by_role("dialog")).to_contain_text("says what a box is to the one above it")
    page.get_by_role("button", name="Close").tap()
    page.get_by_role("button", name="Key: Methods").press("Enter")
    expect(page.get_by_text("copies the tree of the most central")).to_be_in_viewport()


def test_any_sense_can_be_opened_and_a_sememes_word_opens_on_a_sense_that_has_it(visit, serve, knowledge):
    senses = [{"word": "crane", "kdml": "{bird|禽}"}, {"word": "crane", "kdml": "{machine|机器}"}]
    page = visit(serve({"kb": knowledge(senses)}), "/?word=crane")
    page.locator(".glosses").get_by_role("link", name="machine").click()
    expect(page.locator(".answer code")).to_have_text("{machine|机器}")
    page.locator(".stage .root").click()
    page.locator(".users").get_by_role("link", name="crane").click()
    expect(page.locator(".answer")).to_contain_text("Sense 2 of 2")


def test_all_of_a_sememes_words_can_be_seen_and_back_returns_to_the_same_place(visit, serve, knowledge):
    client = serve({"kb": knowledge([{"word": f"word{number}", "kdml": "{bird|禽}"} for number in range(300)])})
    page = visit(client, "/?view=sememe&sememe=bird", viewport={"width": 800, "height": 500})
    page.get_by_role("button", name="220 left").click()
    expect(page.locator(".users a")).to_have_count(300)
    last = page.locator(".users a").last
    last.scroll_into_view_if_needed()
    scroll = page.evaluate("scrollY")
    last.press("Enter")
    expect(page.locator(".answer h2")).to_have_text("word299")
    page.go_back()
    expect(last).to_be_focused()
    assert page.evaluate("scrollY") == scroll > 0


def test_a_chinese_words_sememes_lead_to_chinese_words(visit, serve, knowledge):
    senses = [{"word": word, "kdml": "{bird|禽}"} for word in ("crane", "仙鹤")] + [
        {"word": "狗", "kdml": "{animal|兽}"}
    ]
    page = visit(serve({"kb": knowledge(senses)}), "/?word=仙鹤")
    page.locator(".stage .root").click()
    expect(page.locator(".users a")).to_have_text(["仙鹤"])
    page.locator(".ladder").get_by_role("link", name="animal 兽").click()
    expect(page.locator(".users a")).to_have_text(["狗"])


def test_a_large_tree_stays_legible_on_a_phone_and_can_be_enlarged(visit, serve, knowledge):
    kdml = "{human|人:" + ",".join(["modifier={InstitutePlace|场所}"] * 9) + "}"
    page = visit(
        serve({"kb": knowledge([{"word": "a", "kdml": kdml}])}), "/?word=a", viewport={"width": 360, "height": 740}
    )
    box = page.locator(".stage .root rect")
    expect(box).to_be_in_viewport()
    assert box.bounding_box()["height"] > 38
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("button", name="Enlarge the tree").click()
    page.get_by_role("button", name="Larger", exact=True).click()
    assert page.locator("#enlarged .root rect").bounding_box()["height"] > 59


def test_annotated_words_far_down_a_field_are_not_called_unannotated(visit, serve, knowledge):
    words = [f"bird{number}" for number in range(35)]
    client = serve({"kb": knowledge([{"word": word, "kdml": "{bird|禽}"} for word in words])})
    page = visit(client, f"/?word=roc&synonyms={','.join(words)},qzxv")
    expect(page.locator(".fields")).to_contain_text("bird33, bird34. Not annotated: qzxv.")


def test_a_comparison_names_the_scorer_that_answered(visit, serve, monkeypatch):
    monkeypatch.setattr(Sfcw, "score", lambda self, cases, **_: [None] * len(cases))
    page = visit(serve({"fallback": "fusion"}), f"{MEDIC}&versus=fusion/thesaurus")
    expect(page.locator(".pair h2")).to_have_text(["fusion", "fusion"])
    expect(page.locator(".pair .answer").first).to_contain_text("sfcw had no answer")


def test_an_llms_definition_and_translations_are_shown_as_its_own(visit, serve, provider, knowledge):
    provider.reply = json.dumps({"known": True, "definition": "a huge bird", "pos": "n", "translations": ["仙鹤"]})
    senses = [{"word": word, "kdml": "{bird|禽}", "definition": "a bird"} for word in ("bird", "仙鹤")]
    page = visit(serve(provider.options | {"kb": knowledge(senses), "scorer": "fusion"}))
    predict(page, "roc")
    expect(page.locator(".answer .gloss")).to_contain_text("a huge birddefined by openai")
    page.get_by_role("button", name="Translations").click()
    expect(page.locator(".pill.central text")).to_have_text("仙鹤")
