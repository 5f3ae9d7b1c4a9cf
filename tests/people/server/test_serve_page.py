"""The page of `serve`, in a real browser."""

import pytest

from lowres_ner.plugin import EntityType, Schema
from lowres_ner.redaction.scores import CASELESS
from lowres_ner_server.app import create_app

WORDS = ["مەمەت", "قەشقەرگە"]


@pytest.fixture
def open_page(visit):
    def opened(tagger, **options):
        page = visit(create_app(tagger), **options)
        page.get_by_text("model v1").wait_for()
        return page

    return opened


def tag(page, text):
    page.focus("#text")
    page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")
    page.get_by_text("found.").wait_for()


def choose(page, files):
    payloads = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    page.set_input_files("#files", payloads)
    page.get_by_text("found.").wait_for()


def downloaded(page, tabs):
    for _ in range(tabs):
        page.keyboard.press("Tab")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    return download.value


def redacted_text(page):
    page.focus("#redact")
    return downloaded(page, 0).path().read_text("utf-8")


def test_the_keyboard_alone_tags_and_downloads_and_text_runs_right_to_left(open_page, tagger):
    page = open_page(tagger)
    text = "iPhone 😀 مەمەت قەشقەرگە باردى"
    tag(page, text)
    assert page.text_content(".entities .text") == text
    assert page.locator(".entities mark").all_text_contents() == WORDS
    first, second = (mark.bounding_box() for mark in page.locator(".entities mark").all())
    assert first["x"] > second["x"]
    assert page.locator(".found tbody tr").first.locator("td").all_text_contents() == ["مەمەت", "Suspect", "100%"]
    download = downloaded(page, 4)
    assert download.suggested_filename == "redacted.txt" and "مەمەت" not in download.path().read_text("utf-8")


def test_traditional_mongolian_runs_down_the_page(open_page, fake):
    page = open_page(fake({"ᠪᠠᠲᠤ": "B-PER", "ᠬᠣᠲᠠ": "B-LOC"}, lang="mn", script="Mong"))
    tag(page, "ᠪᠠᠲᠤ ᠬᠣᠲᠠ")
    first, second = (mark.bounding_box() for mark in page.locator(".entities mark").all())
    assert first["y"] < second["y"] and first["x"] == second["x"]


def test_markup_and_overrides_stay_text(open_page, fake):
    label = "=<img src=x>"
    schema = Schema("s", [EntityType(label, f"\u202e{label}", person=True)])
    page = open_page(fake({"=": f"B-{label}", "مەمەت": f"I-{label}"}, schema=schema))
    text = "ئۇ <script>alert(1)</script> \u202e كىشى = مەمەت ئىكەن"
    tag(page, text)
    assert page.text_content(".text") == text
    assert page.locator("main img, main script").count() == 0


def test_dropped_files_are_tagged_and_each_bad_one_is_named_with_its_cause(open_page, tagger):
    page = open_page(tagger)
    files = page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array([255, 0])], "bad.txt"));
        transfer.items.add(new File([], "nothing.pdf"));
        transfer.items.add(new File(["مەمەت كەلدى"], "<i>Memet.txt"));
        return transfer;
    }""")
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    page.get_by_text("1 entity found.").wait_for()
    assert page.text_content("h2") == "<i>Memet.txt"
    bad, empty = page.locator("#errors li").all_text_contents()
    assert bad.startswith("bad.txt") and "UTF-8" in bad and empty.startswith("nothing.pdf: this file is empty")
    assert redacted_text(page).endswith("-1] كەلدى\n")


def test_a_dropped_folder_gives_its_visible_files(open_page, tagger, tmp_path):
    for name in ("case/b.txt", "case/more/a.txt", "case/.hidden"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("مەمەت كەلدى", "utf-8")
    page = open_page(tagger)
    session, data = page.context.new_cdp_session(page), {"items": [], "files": [str(tmp_path / "case")]}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send(
            "Input.dispatchDragEvent", {"type": kind, "x": 9, "y": 9, "data": data | {"dragOperationsMask": 1}}
        )
    page.get_by_text("2 entities found.").wait_for()
    assert page.locator("h2").all_text_contents() == ["case/b.txt", "case/more/a.txt"]


def test_after_an_edit_nothing_of_the_old_text_can_be_downloaded(open_page, tagger):
    page = open_page(tagger)
    tag(page, "مەمەت كەلدى")
    page.keyboard.insert_text(" ۋە كەتتى")
    assert page.is_disabled("#table") and page.is_disabled("#redact") and not page.text_content("#results")
    tag(page, ".")
    assert "ۋە كەتتى." in redacted_text(page)


def test_a_proxy_s_error_page_is_named_as_such(open_page, tagger):
    page = open_page(tagger)
    page.route("**/tag", lambda route: route.fulfill(status=502, content_type="text/html", body="<h1>Bad</h1>"))
    page.fill("#text", "ئۇ")
    page.click("#tag")
    assert "a proxy answered" in page.text_content("#errors li") and "502" in page.text_content("#errors li")


def test_a_phone_shows_long_file_names_and_what_the_types_mean(open_page, tagger):
    page = open_page(tagger, phone=True)
    choose(page, {f"{'x' * 150}.txt": "مەمەت".encode(), f"{'y' * 150}.txt": b""})
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    page.tap("summary")
    assert page.get_by_text(tagger.schema["NHCS"].description).is_visible()


def test_the_table_has_text_cells_with_the_file_and_the_sentence(open_page, fake):
    openpyxl = pytest.importorskip("openpyxl")
    page = open_page(fake({"050101300123": "B-NHCS", "=": "B-NS"}))
    choose(page, {"=a.txt": "ئۇ كەلدى. نومۇرى 050101300123 ئىكەن. ئۇ = دېدى.".encode()})
    page.focus("#table")
    download = downloaded(page, 0)
    with download.path().open("rb") as file:
        heading, *rows = openpyxl.load_workbook(file).active.rows
    number, formula = ({name.value: cell for name, cell in zip(heading, row, strict=True)} for row in rows)
    assert download.suggested_filename == "entities.xlsx"
    expected = {"file": "=a.txt", "text": "050101300123", "sentence": "نومۇرى 050101300123 ئىكەن."}
    assert {name: number[name].value for name in expected} == expected
    assert formula["file"].data_type == formula["text"].data_type == "s"


def test_a_pdf_shows_its_good_pages_with_their_true_numbers_and_is_never_redacted_in_part(open_page, fake, browser):
    pytest.importorskip("pdfminer")
    photo = '<canvas width="600" height="800"></canvas><script>c = document.querySelector("canvas").getContext("2d");'
    photo += 'c.fillStyle = "gray"; c.fillRect(0, 0, 600, 800)</script>'
    sheets = ["Sot Almatyda boldy, al Dolma keldi.", "&nbsp;", photo, "Keshke Dolma qaitty, sot bitti."]
    printer = browser.new_page()
    printer.set_content("".join(f'<div style="break-before: page">{sheet}</div>' for sheet in sheets))
    page = open_page(fake({"Dolma": "B-PER"}, lang="kk", script="Latn"))
    choose(page, {"a.pdf": printer.pdf()})
    printer.close()
    assert page.locator("h3").all_text_contents() == ["Page 1: entities", "Page 4: entities"]
    assert "page 3" in page.text_content("#errors") and page.is_disabled("#redact")


def test_markup_is_read_as_its_text_from_a_file_and_is_refused_when_pasted(open_page, tagger):
    markup = "{\\rtf1\\ansi " + "".join(f"\\u{ord(letter)}?" for letter in "ئۇ مەمەت ئىكەن") + "}"
    page = open_page(tagger)
    choose(page, {"a.txt": markup.encode()})
    assert redacted_text(page).strip() == "ئۇ [PERSON-1] ئىكەن"
    page.fill("#text", markup)
    page.click("#tag")
    assert "rtf" in page.text_content("#errors li").lower() and page.is_disabled("#redact")


def test_the_page_shows_what_its_download_hides_and_its_doubts(open_page, fake):
    page = open_page(fake({"زوپتۇك": "B-NHCS", "گۇژلون": ("B-NHCS", (CASELESS.doubt + CASELESS.hide) / 2)}))
    tag(page, "زوپتۇك كەلدى، ئاندىن گۇژلون 13812345678 دېدى")
    hidden = page.locator(".redaction mark.hidden")
    assert hidden.all_text_contents() == ["زوپتۇك", "13812345678"]
    person, phone = (mark.get_attribute("data-caption") for mark in hidden.all())
    assert redacted_text(page) == f"{person} كەلدى، ئاندىن گۇژلون {phone} دېدى\n"
    assert page.locator(".redaction mark.doubt").all_text_contents() == ["گۇژلون"]
    assert page.text_content(".doubts td") == "گۇژلون" and "leaves 1 doubt." in page.text_content("#status")
