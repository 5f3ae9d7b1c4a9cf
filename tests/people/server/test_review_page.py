"""Correcting a redaction, from `redact` to the published files, in a real browser."""

import io
import json
import re
from contextlib import ExitStack

import httpx
import numpy as np
import pytest

import lowres_ner
from lowres_ner.redaction.scores import CASELESS
from lowres_ner_server.review import Publisher, review_app

# The tagger knows the first name, doubts the second and misses the third. No list or rule knows any of them.
FOUND, DOUBTED, MISSED = "زوپتۇك", "گۇژلون", "ۋېمبۇز"
SENTENCE = f"{FOUND} بازارغا باردى، ئاندىن {MISSED} كەلدى."


@pytest.fixture
def tagger(fake):
    return fake({FOUND: "B-NHCS", "تىپچەك": "B-NHCS", DOUBTED: ("B-NHCS", (CASELESS.doubt + CASELESS.hide) / 2)})


class Job:
    """A folder of originals, its redaction, and the review page."""

    def __init__(self, folder, tagger, visit, stack):
        self.inputs, self.out = folder / "in", folder / "safe"
        self.tagger, self._visit, self._stack = tagger, visit, stack
        self.inputs.mkdir()

    def redact(self, texts=None, **options):
        for name, text in (texts or {}).items():
            (self.inputs / name).write_text(text, "utf-8")
        lowres_ner.redact(self.tagger, self.inputs, out=self.out, **options)

    def review(self, **options):
        review = self._stack.enter_context(lowres_ner.Review(self.out))
        self.page = self._visit(review_app(review, self._stack.enter_context(Publisher(review))), **options)
        self.page.wait_for_selector("#rows a")
        return self.settled()

    def stop(self):
        self.page.close()
        self._stack.close()

    def settled(self):
        self.page.wait_for_selector("body[aria-busy=false]")
        return self.page

    def press(self, keys):
        """Without waiting in between, as a quick typist would."""
        for key in keys.split():
            self.page.keyboard.press(key)
        assert not self.settled().text_content("#errors")

    def tap_word(self, word):
        self.page.touchscreen.tap(*centre(self.page.evaluate(_WORD_BOX, word)))

    def tap(self, button):
        self.page.tap(button)
        assert not self.settled().text_content("#errors")

    def published(self, suffix=".txt"):
        self.page.get_by_text("all files are up to date").wait_for()
        return sorted(self.out.rglob(f"[0-9]*{suffix}"))

    def texts(self):
        return [path.read_text("utf-8").strip() for path in self.published()]


_WORD_BOX = """(word) => {
    const walker = document.createTreeWalker(document.querySelector("#pages") ?? document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(word));
    const [range, node] = [new Range(), walker.currentNode];
    range.setStart(node, node.data.indexOf(word));
    range.setEnd(node, node.data.indexOf(word) + word.length);
    return range.getBoundingClientRect().toJSON();
}"""


def centre(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture
def job(tmp_path, tagger, visit):
    with ExitStack() as stack:
        yield Job(tmp_path, tagger, visit, stack)


def test_a_correction_reaches_the_docx_and_the_pdf_and_outlasts_a_new_file(job, browser):
    docx, pdfium = pytest.importorskip("docx"), pytest.importorskip("pypdfium2")
    original = docx.Document()
    original.add_table(1, 2).cell(0, 1).text = SENTENCE
    original.save(job.inputs / "b.docx")
    printer = browser.new_page(viewport={"width": 800, "height": 200})
    printer.set_content(f'<p dir="rtl" style="font: 28px Noto Naskh Arabic; margin: 50px">{SENTENCE}</p>')
    boxes = {word: printer.evaluate(_WORD_BOX, word) for word in (MISSED, "بازارغا")}
    printer.pdf(path=job.inputs / "c.pdf", width="800px", height="200px")
    printer.close()

    def cell():
        (path,) = job.published(".docx")
        return docx.Document(io.BytesIO(path.read_bytes())).tables[0].cell(0, 1).text

    def is_covered(word):
        (path,) = job.published(".pdf")
        page = pdfium.PdfDocument(path.read_bytes())[0]
        assert not page.get_textpage().get_text_range()
        pixels = np.asarray(page.render(800 / page.get_width()).to_pil().convert("L"))
        box = {side: round(value) for side, value in boxes[word].items()}
        middle = (box["top"] + box["bottom"]) // 2
        return (pixels[middle - 8 : middle + 8, box["left"] : box["right"]] < 128).mean() > 0.6

    job.redact()
    job.review()
    assert MISSED in cell() and not is_covered(MISSED)
    job.press("Enter End ArrowRight Shift+H")
    assert "Saved, in 2 documents" in job.page.text_content("#status")
    names = [path.name for path in job.published("")]
    job.stop()

    job.redact({"a.txt": f"{MISSED}نىڭ ئۆيى يىراق."})
    job.review()
    assert [path.name for path in job.published("")][:2] == names
    assert cell() == "[PERSON-1] بازارغا باردى، ئاندىن [PERSON-2] كەلدى."
    assert is_covered(MISSED) and not is_covered("بازارغا")
    (added,) = job.texts()
    assert MISSED not in added and "ئۆيى يىراق" in added


def test_the_keyboard_walks_the_doubts_of_every_document(job):
    job.redact({"a.txt": f"ئۇ {DOUBTED} دېدى.", "b.txt": "ئۇ كەلدى.", "c.txt": f"😀 بۇ {DOUBTED} ئىكەن."})
    page = job.review()
    assert "2 doubts" in page.text_content("#progress")
    job.press("n h n k n")
    assert "No doubts are left" in page.text_content("#status") and "0 doubts" in page.text_content("#progress")
    assert job.texts() == ["ئۇ [PERSON-1] دېدى.", "ئۇ كەلدى.", f"😀 بۇ {DOUBTED} ئىكەن."]
    job.press("u Control+z")
    assert page.text_content("#source") == "a.txt" and "2 doubts" in page.text_content("#progress")
    job.press("r r l")
    page.select_option("#filter", "unread")
    assert page.locator("#rows tr:visible").count() == 1 and "2 of 3 documents read" in page.text_content("#progress")


def test_people_are_joined_parted_unhidden_and_retyped(job):
    job.redact({"a.txt": f"{FOUND} كەلدى، تىپچەك كەتتى، {FOUND} قالدى"})
    job.review()

    def placeholders():
        return re.findall(r"\[(.*?)\]", job.texts()[0])

    job.press("Enter ArrowLeft ArrowLeft ArrowLeft j 1")
    assert placeholders() == ["PERSON-1"] * 3
    job.press("p End ArrowRight p")
    assert placeholders() == ["PERSON-1", "PERSON-2", "PERSON-3"]
    job.press("Home k End t 2")
    assert job.texts()[0].startswith(FOUND) and not placeholders()[-1].startswith("PERSON")
    assert job.page.locator("#pages mark.kept").all_text_contents() == [FOUND]


def test_touch_alone_corrects_on_a_phone(job):
    job.redact({f"{'x' * 150}.txt": SENTENCE})
    page = job.review(phone=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    job.tap("#rows a")
    job.tap_word(MISSED)
    job.tap_word("كەلدى")
    job.tap("#hide")
    assert job.texts() == ["[PERSON-1] بازارغا باردى، ئاندىن [PERSON-2]."]
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    job.tap("#undo")
    assert MISSED in job.texts()[0]


def test_a_picture_is_shown_and_is_published_only_if_it_is_kept(job):
    docx, image = pytest.importorskip("docx"), pytest.importorskip("PIL.Image")
    image.new("RGB", (60, 40), "red").save(picture := io.BytesIO(), "PNG")
    original = docx.Document()
    original.add_paragraph(SENTENCE)
    original.add_picture(picture)
    original.save(job.inputs / "a.docx")
    job.redact()
    page = job.review()
    job.press("Enter")
    page.wait_for_selector("#pictures img[src]")
    assert not len(docx.Document(job.published(".docx")[0]).inline_shapes)
    job.press("Tab Enter")
    assert len(docx.Document(job.published(".docx")[0]).inline_shapes) == 1


def test_a_decision_on_a_document_that_another_tab_changed_is_refused(job):
    job.redact({"a.txt": SENTENCE})
    first = job.review()
    job.press("Enter")
    job.page = first.context.new_page()
    job.page.goto(first.url)
    job.page.wait_for_selector("#pages mark")
    job.press("End ArrowRight h")
    job.page = first
    for key in ("Home", "k"):
        first.keyboard.press(key)
    assert "another tab" in job.settled().text_content("#errors") and first.locator("#pages mark.hidden").count() == 2


def test_a_kill_loses_no_decision_that_was_shown_and_the_page_needs_its_address(job, process, visit):
    job.redact({"a.txt": SENTENCE})
    with process("review", job.out) as server:
        try:
            address = server.stderr.readline().split()[2]
            bare = address.partition("#")[0]
            assert httpx.get(f"{bare}documents/1", trust_env=False).status_code == 401
            assert "open the whole address" in visit(bare).text_content("#errors li")
            job.page = visit(address)
            job.page.wait_for_selector("#rows a")
            assert "token" not in job.page.url
            job.press("Enter End ArrowRight h")
            assert job.page.text_content("#status").startswith("Saved.")
        finally:
            server.kill()
    assert not any(MISSED in path.read_text("utf-8") for path in job.out.rglob("*.txt"))
    for key in ("Home", "k"):
        job.page.keyboard.press(key)
    assert "Not saved" in job.settled().text_content("#errors") and not job.page.locator("#pages mark.kept").count()
    job.review()
    assert job.texts() == ["[PERSON-1] بازارغا باردى، ئاندىن [PERSON-2] كەلدى."]


def test_the_selection_crosses_records_and_finds_the_guesses(job, fake):
    job.tagger = fake({DOUBTED: ("B-NHCS", 2 * CASELESS.hide)})
    records = [{"text": f"ئۇ {MISSED}"}, {"text": f"بۇ {DOUBTED} ئىكەن"}]
    job.redact({"a.jsonl": "\n".join(map(json.dumps, records))})
    job.review()
    job.press("Enter g k ArrowRight ArrowRight h")
    assert job.texts() == [f"ئۇ [PERSON-2]\nبۇ {DOUBTED} ئىكەن"]


def test_a_file_that_was_edited_by_hand_is_named_as_lacking_the_decision(job):
    job.redact({"a.txt": SENTENCE})
    page = job.review()
    job.published()[0].write_text("edited", "utf-8")
    job.press("Enter l Enter End ArrowRight h")
    page.get_by_text("1 file not written").wait_for()
    assert "changed by hand" in page.text_content("#summary")
    next(job.out.rglob("0001.txt")).unlink()
    job.redact()
    job.press("l")
    assert MISSED not in job.texts()[0]
