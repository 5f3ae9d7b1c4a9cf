"""Where a browser draws marks and labels in text of mixed directions."""

import shutil
from pathlib import Path

import pytest

import lowres_ner
from lowres_ner.plugin import registry
from lowres_ner.report.run import render_run
from lowres_ner.scoring.analysis import analyse

playwright = pytest.importorskip("playwright.sync_api")
# A label is a pseudo-element, so its place is the part of the mark's box that the text leaves.
MARKS = """() => [...document.querySelectorAll('mark')].map(mark => {
    const range = document.createRange();
    range.selectNodeContents(mark);
    const box = mark.getBoundingClientRect(), text = range.getBoundingClientRect();
    const paragraph = mark.closest('p');
    return {name: mark.textContent, left: box.left, right: box.right, top: box.top,
        pieces: mark.getClientRects().length, before: text.left - box.left, after: box.right - text.right,
        direction: getComputedStyle(paragraph).direction};
})"""


@pytest.fixture(scope="module")
def page():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium).new_page()


@pytest.fixture(scope="module")
def documents():
    return list(lowres_ner.read(Path(__file__).with_name("mixed-directions.jsonl")))


@pytest.mark.parametrize("code", ["ug", None])
def test_each_label_follows_its_own_entity_and_each_paragraph_has_its_direction(page, documents, code):
    page.set_viewport_size({"width": 1200, "height": 800})
    page.set_content(lowres_ner.render_documents(documents, registry.languages.get(code)))
    marks = page.evaluate(MARKS)
    assert [mark["direction"] for mark in marks] == ["rtl"] * 4 + ["ltr"] * 2 + ["rtl"] * 2
    for mark in marks:
        label, nothing = (mark["after"], mark["before"])[:: 1 if mark["name"].isascii() else -1]
        assert (mark["pieces"], 15 < label < 60, nothing < 1) == (1, True, True), mark
    for first, second in zip(marks[::2], marks[1::2], strict=True):
        left, right = (second, first) if first["direction"] == "rtl" else (first, second)
        assert left["right"] <= right["left"]


def test_a_report_fits_a_phone(page, documents):
    page.set_viewport_size({"width": 360, "height": 700})
    predicted = [document.with_entities(document.entities[:1]) for document in documents]
    metrics = {"test": analyse(documents, predicted, None), "data": {"name": "long_name_" * 20}}
    page.set_content(render_run(metrics, documents, predicted, None, None))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
