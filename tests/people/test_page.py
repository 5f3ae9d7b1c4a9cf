import csv
import shutil

import pytest

from lowres_ner.plugin import EntityType, Schema

playwright = pytest.importorskip("playwright.sync_api")
WORDS = {"مەمەت": "B-NHCS", "قەشقەرگە": "B-NS"}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, serving):
    """Open the page for a tagger. Any script error, or request to elsewhere, fails the test."""
    page, faults = browser.new_page(), []

    def open_page(tagger):
        address = serving(tagger)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: address in request.url or faults.append(request.url))
        page.goto(address)
        page.get_by_text("model v1").wait_for()
        return page

    yield open_page
    page.close()
    assert faults == []


def tag(page, text):
    page.focus("#text")
    page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")
    page.get_by_text("found.").wait_for()


def downloaded(page, tabs):
    for _ in range(tabs):
        page.keyboard.press("Tab")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    return download.value.suggested_filename, download.value.path().read_text("utf-8-sig")


def test_the_keyboard_alone_tags_and_downloads_and_text_runs_right_to_left(visit, fake):
    page = visit(fake(WORDS))
    text = "iPhone 😀 مەمەت قەشقەرگە باردى"
    tag(page, text)
    assert page.text_content(".text") == text
    assert page.locator("mark").all_text_contents() == list(WORDS)
    first, second = (mark.bounding_box() for mark in page.locator("mark").all())
    assert first["x"] > second["x"]
    assert page.locator("tbody tr").first.locator("td").all_text_contents() == ["مەمەت", "Suspect", "100%"]
    assert ',9,14,"NHCS","Suspect","مەمەت",' in downloaded(page, 3)[1]
    assert downloaded(page, 1) == ("redacted.txt", "iPhone 😀 [NHCS-1] [NS-1] باردى\n")


def test_traditional_mongolian_runs_down_the_page(visit, fake):
    page = visit(fake({"ᠪᠠᠲᠤ": "B-PER", "ᠬᠣᠲᠠ": "B-LOC"}, lang="mn", script="Mong"))
    tag(page, "ᠪᠠᠲᠤ ᠬᠣᠲᠠ")
    first, second = (mark.bounding_box() for mark in page.locator("mark").all())
    assert first["y"] < second["y"] and first["x"] == second["x"]


def test_markup_overrides_and_formulas_stay_text(visit, fake):
    label = "=<img src=x>"
    schema = Schema("s", [EntityType(label, f"\u202e{label}", person=True)])
    page = visit(fake({"=": f"B-{label}", "مەمەت": f"I-{label}"}, schema=schema))
    text = "<script>alert(1)</script> \u202e ئۇ كىشى = مەمەت ئىكەن"
    tag(page, text)
    assert page.text_content(".text") == text
    assert page.locator("#results img, #results script").count() == 0
    (row,) = csv.DictReader(downloaded(page, 3)[1].splitlines())
    assert (row["label"], row["type"], row["text"]) == (f"'{label}", f"'\u202e{label}", "'= مەمەت")


def test_dropped_files_are_tagged_and_a_bad_one_is_named(visit, fake):
    page = visit(fake(WORDS))
    files = page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array([255, 0])], "bad.txt"));
        transfer.items.add(new File(["مەمەت كەلدى"], "<i>Memet.txt"));
        return transfer;
    }""")
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    page.get_by_text("1 entity found.").wait_for()
    assert page.text_content("h2") == "<i>Memet.txt"
    assert "bad.txt" in page.text_content("#errors") and "UTF-8" in page.text_content("#errors")
    page.focus("#redact")
    assert downloaded(page, 0) == ("redacted.txt", "[NHCS-1] كەلدى\n")
