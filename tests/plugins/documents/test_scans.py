import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import ExifTags, Image
from rapidfuzz.fuzz import ratio

import lowres_ner
from lowres_ner.errors import DataError
from lowres_ner_documents.layout.text import PageText
from lowres_ner_documents.ocr import scans, tesseract
from lowres_ner_documents.pages import Reading, Unreadable
from lowres_ner_documents.pdf import reading
from lowres_ner_documents.pdf.rendering import Renderer

TEXT = "2018-يىلى 5-ئاينىڭ 12-كۈنى ئەركىن بالىلار بىلەن بىللە Samsung تېلېفون سېتىۋالغان."


@pytest.fixture(scope="module")
def typed(producers, needs_font, tmp_path_factory):
    if not shutil.which("tesseract") or not {"uig", "eng"} <= tesseract.installed_packs():
        pytest.skip("Tesseract with its uig and eng packs is not installed")
    if reason := producers.missing("cairo"):
        pytest.skip(reason)
    needs_font("UKIJ Tuz")
    sample = producers.Sample("typed", [TEXT], "UKIJ Tuz")
    return producers.produce("cairo", [sample], tmp_path_factory.mktemp("scans"))[0]


@pytest.fixture(scope="module")
def scan(typed):
    with Renderer(typed) as renderer:
        return renderer.image(1)


def test_a_scanned_pdf_is_read_by_ocr_with_its_numbers_and_latin_words(scan, tmp_path):
    scan.save(tmp_path / "scan.pdf", resolution=300)
    (page,) = lowres_ner.extract(tmp_path / "scan.pdf", "ug")
    assert page.meta["ocr"] is True
    assert page.text.startswith("2018-يىلى 5-ئاينىڭ 12-")
    assert "Samsung" in page.text
    assert "read by OCR, since it has no text layer" in page.meta["notes"][0]
    assert ratio(page.text, TEXT) > 95


def test_a_tiff_gives_a_document_a_page(scan, tmp_path):
    image = scan.copy()
    Image.new("L", image.size, 255).save(tmp_path / "scan.TIF", save_all=True, append_images=[image])
    (page,) = lowres_ner.extract(tmp_path / "scan.TIF", "ug")
    assert page.source.page == 2
    assert ratio(page.text, TEXT) > 95


def test_the_ocr_option_ignores_the_text_layer(typed):
    (page,) = lowres_ner.extract(typed, "ug", ocr=True)
    assert page.meta["ocr"] is True


def test_a_mirrored_scan_fails_by_name(scan, tmp_path):
    scan.transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(tmp_path / "scan.png")
    with pytest.raises(DataError, match=r"scan\.png: no text from page 1: OCR could not read it"):
        list(lowres_ner.extract(tmp_path / "scan.png", "ug"))


def test_a_language_without_a_pack_says_so(tmp_path):
    Image.linear_gradient("L").save(tmp_path / "scan.png")
    with pytest.raises(DataError, match="names no OCR pack"):
        list(lowres_ner.extract(tmp_path / "scan.png", "und"))


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_a_photo_is_set_upright_and_its_clear_parts_are_paper(tmp_path, monkeypatch, mode):
    image = Image.new("RGBA", (1200, 1))
    image.putpixel((0, 0), (9, 9, 9, 255))
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    image.convert(mode).save(tmp_path / "a.png", exif=exif)
    monkeypatch.setattr(
        scans, "read_image", lambda page, _: Reading(PageText(f"{page.size} {list(page.tobytes()[:2])}"))
    )
    (page,) = lowres_ner.extract(tmp_path / "a.png", "und")
    assert page.text == "(1, 1200) [9, 255]"


def test_a_folder_of_packs_needs_no_configuration_files(scan, tmp_path, monkeypatch):
    listing = subprocess.check_output(["tesseract", "--list-langs"], text=True)
    shutil.copy(Path(re.search('"(.*)"', listing)[1], "eng.traineddata"), tmp_path)
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert "Samsung" in [word.text for word in tesseract.read_words(scan, "eng")]


@pytest.mark.parametrize(
    ("system", "hint"), [("linux", "apt install"), ("darwin", "brew install"), ("win32", "winget")]
)
def test_the_hint_for_installing_tesseract_fits_the_system(no_tesseract, monkeypatch, system, hint):
    monkeypatch.setattr(tesseract, "sys", SimpleNamespace(platform=system))
    with pytest.raises(Unreadable, match=hint):
        tesseract.check_installed("uig")


@pytest.mark.parametrize("turn", [0, 90])
def test_a_redacted_scan_loses_the_name_and_the_photo_and_keeps_the_rest(scan, tmp_path, copy_of, turn):
    page = Image.new("L", (scan.width, 1400), 255)
    for top in range(0, 600, 150):
        page.paste(scan.crop((0, 220, scan.width, 370)), (0, 100 + top))
    page.paste(Image.radial_gradient("L").point(lambda shade: shade // 3), (300, 1000))
    page.rotate(turn, expand=True).save(tmp_path / "scan.png")
    copy = copy_of(tmp_path / "scan.png", "ئەركىن", lang="ug")
    assert len(copy.texts[0].replacements) == 4
    (tmp_path / "copy.pdf").write_bytes(copy.write())
    with Renderer(tmp_path / "copy.pdf") as renderer:
        shown = renderer.image(1).rotate(-turn, expand=True)
    assert shown.resize(page.size).crop((330, 1030, 520, 1220)).getextrema() == (255, 255)
    words = [word.text for word in tesseract.read_words(shown, "uig", one_block=True)]
    assert "ئەركىن" not in words
    assert "تېلېفون" in words


def test_the_text_layer_that_tesseract_lays_over_a_right_to_left_scan_is_read_in_order(scan, tmp_path, read):
    scan.save(tmp_path / "scan.png", dpi=(300, 300))
    command = ["tesseract", "scan.png", "scan", "-l", "uig", "-c", "tessedit_create_pdf=1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"})
    page = read(tmp_path / "scan.pdf", "ug")
    assert page.meta["notes"] == ["Its text is a scanner's OCR. Check its names and numbers."]
    assert "12-كۈنى ئەركىن" in page.text


def test_typed_text_that_had_to_be_read_by_ocr_is_in_the_copy(typed, copy_of, monkeypatch):
    monkeypatch.setattr(reading, "parse_pages", lambda _: [])
    copy = copy_of(typed, "ئەركىن", lang="ug")
    found = copy.read_back(copy.write())
    assert "تېلېفون" in found
    assert "ئەركىن" not in found
