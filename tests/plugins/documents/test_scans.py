import shutil

import pytest
from PIL import ExifTags, Image
from rapidfuzz.fuzz import ratio

import lowres_ner
from lowres_ner.errors import DataError
from lowres_ner_documents import rendering, scans, tesseract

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


def test_a_scanned_pdf_is_read_by_ocr_with_its_numbers_and_latin_words(typed, tmp_path):
    rendering.render(typed, 1).save(tmp_path / "scan.pdf", resolution=300)
    (page,) = lowres_ner.extract(tmp_path / "scan.pdf", "ug")
    assert page.meta["ocr"] is True
    assert page.text.startswith("2018-يىلى 5-ئاينىڭ 12-")
    assert "Samsung" in page.text
    assert ratio(page.text, TEXT) > 95


def test_a_tiff_gives_a_document_a_page(typed, tmp_path):
    image = rendering.render(typed, 1)
    Image.new("L", image.size, 255).save(tmp_path / "scan.TIF", save_all=True, append_images=[image])
    (page,) = lowres_ner.extract(tmp_path / "scan.TIF", "ug")
    assert page.source.page == 2
    assert ratio(page.text, TEXT) > 95


def test_the_ocr_option_ignores_the_text_layer(typed):
    (page,) = lowres_ner.extract(typed, "ug", ocr=True)
    assert page.meta["ocr"] is True


def test_a_mirrored_scan_fails_by_name(typed, tmp_path):
    rendering.render(typed, 1).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(tmp_path / "scan.png")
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
    monkeypatch.setattr(scans, "read_image", lambda page, _: (f"{page.size} {list(page.tobytes()[:2])}", {}))
    (page,) = lowres_ner.extract(tmp_path / "a.png", "und")
    assert page.text == "(1, 1200) [9, 255]"
