"""How the page reads a file and holds its list, in a real Chromium."""

import gzip
import json
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect
from service.test_explorer_lists import WORDS, upload


@pytest.fixture
def page(visit, client):
    return visit(client, "/?view=list")


def read_again(page, **meanings):
    for label, meaning in meanings.items():
        page.get_by_label(f"What “{label}” holds").select_option(meaning)
    page.get_by_role("button", name="Read the file again").click()


def words(page):
    page.get_by_role("button", name="File order").click()
    return page.locator("tbody th a")


def downloaded(page):
    with page.expect_download() as saving:
        page.get_by_role("button", name="JSON Lines", exact=True).click()
    return saving.value.suggested_filename, list(map(json.loads, saving.value.path().read_text("utf-8").splitlines()))


def test_answering_the_question_about_columns_loses_no_row(page):
    for name, text in [
        ("a", ",Name,Sinn\n0,dog,a pet\n1,man,a male\n"),
        ("b", "Name,Sinn\ndog,a pet,check\nman,a male\n"),
    ]:
        upload(page, text, name)
        read_again(page, Name="the word", Sinn="its definition")
        expect(page.locator(".results h2")).to_have_text(name)
        expect(words(page)).to_have_text(["dog", "man"])


def test_equal_headings_are_told_apart_and_a_file_may_have_none(page):
    upload(page, "Word,Word\nHund,dog\n")
    read_again(page, **{"Word (column 2)": "the word"})
    expect(words(page)).to_have_text(["dog"])
    upload(page, "Katze,cat,a pet\nMann,man,a male\n")
    page.get_by_label("not headings").check()
    read_again(page, cat="the word")
    page.get_by_text("Read “column 2” as the word").click()
    read_again(page, **{"column 3": "its definition"})
    expect(page.locator("tbody th")).to_contain_text(["a pet"])
    expect(words(page)).to_have_text(["cat", "man"])


def test_the_page_says_how_it_read_each_column_and_any_can_be_switched_off(page):
    upload(page, "词语,Language,Sinn\ndog,French,an animal that people keep\n")
    expect(page.get_by_text("'Sinn' is not read, but looks like definitions")).to_be_visible()
    page.get_by_text("Read “词语” as the word and “Language” as language. Carried along, but not read: Sinn.").click()
    read_again(page, Language="—")
    page.get_by_text("not read: Language, Sinn").click()
    read_again(page, Sinn="its definition")
    expect(page.locator("tbody th")).to_contain_text("an animal that people keep")
    [result] = downloaded(page)[1]
    assert (result["lang"], result["extra"]) == ("en", {"Language": "French"})


def test_a_list_outlasts_a_reload_and_its_place_a_visit_to_another_tab(page):
    upload(page, "word\n" + "dog\nman\n" * 40)
    expect(page.locator("tbody tr")).to_have_count(80)
    before = downloaded(page)
    page.reload()
    expect(page.locator("tbody tr")).to_have_count(80)
    assert downloaded(page) == before
    page.evaluate("scrollTo(0, 900)")
    for view in ("sememe", "list"):
        page.locator(f"[data-view={view}]").dispatch_event("click")
        expect(page.locator(f"#{view}")).to_be_visible()
    expect(page.locator("tbody tr").first).not_to_be_in_viewport()
    assert page.evaluate("scrollY") == 900


def test_a_tab_keeps_its_list_however_many_another_reads(page):
    upload(page, "word\ndog\n")
    expect(words(page)).to_have_text(["dog"])
    other = page.context.new_page()
    other.goto(page.url)
    for number in range(6):
        upload(other, "word\nman\n", f"{number}.csv")
        expect(other.locator(".results h2")).to_have_text(f"{number}.csv")
    page.reload()
    expect(words(page)).to_have_text(["dog"])


def test_a_first_row_with_a_definition_is_not_offered_as_the_header(page):
    upload(page, "dog\tan animal that barks\nman\ta grown male person\n", "cards.txt")
    page.get_by_label("What “dog” holds").select_option("word")
    page.get_by_role("button", name="Read the file again").click()
    expect(words(page)).to_have_count(2)


def test_an_encoding_holds_for_one_file(page):
    page.get_by_text("Sheet and encoding").click()
    page.get_by_label("Encoding").fill("big5")
    page.get_by_text("Sheet and encoding").click()
    upload(page, "聯通\n".encode("big5"), "first.txt")
    expect(words(page)).to_have_text(["聯通"])
    expect(page.get_by_label("Encoding")).to_be_visible()
    page.get_by_label("Sheet").fill("Nouns")
    page.get_by_role("button", name="Read the last file again").click()
    upload(page, "医生\n护士\n", "second.txt")
    expect(page.locator(".results h2")).to_have_text("second.txt")
    expect(words(page)).to_have_text(["医生", "护士"])
    expect(page.get_by_label("Sheet")).to_have_value("")


def test_a_file_that_changed_on_disk_is_asked_for_again(page, tmp_path):
    (file := tmp_path / "mine.csv").write_text("Name,Sinn\ndog,a pet\n")
    expect(page.locator("#list .limits")).to_contain_text("up to")
    page.set_input_files("#list [type=file]", file)
    expect(page.get_by_role("heading", name="Which column")).to_be_visible()
    file.unlink()
    file.write_text("Name,Sinn\ndog,a pet\nman,a male\n")
    read_again(page, Name="the word")
    expect(page.get_by_role("alert")).to_contain_text("mine.csv has changed or moved")


def test_the_download_of_part_of_a_list_is_named_so(page, client):
    whole = client.post("/v1/annotate", content=WORDS, headers={"Content-Type": "application/octet-stream"})
    page.route("**/v1/annotate*", lambda route: route.fulfill(headers={"X-Rows": "3"}, body=whole.text[:-20]))
    upload(page, WORDS)
    assert downloaded(page)[0] == "words-sememes-first-2-of-3.jsonl"


def test_a_pdf_is_named_and_a_packed_file_is_read(page):
    upload(page, b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "words.pdf")
    expect(page.get_by_role("alert")).to_contain_text("is a PDF, not text; copy its words")
    upload(page, gzip.compress(WORDS.encode()), "words.csv.gz")
    name, results = downloaded(page)
    assert (name, len(results)) == ("words-sememes.jsonl", 3)


def test_the_header_of_a_wide_table_stays_short_enough_for_a_proxy(client):
    table = ",".join(["word", "lang", *(f"标题{n}" for n in range(500))]) + "\ndog,fr\n"
    sent = {"params": {"columns": "lang="}, "headers": {"Content-Type": "application/octet-stream"}}
    header = client.post("/v1/annotate", content=table, **sent).headers["X-Columns"]
    assert json.loads(unquote(header))[:3] == [["word", "word"], ["lang", None], ["标题0", None]]
    assert len(header) < 3600
