import io
import shutil

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from lowres_ner.errors import DataError
from lowres_ner_documents.pdf.repainting import Repainter

LINE = "BT /F 12 Tf 20 250 Td (Then Dolma Tsering left.) Tj ET "
NAME = (50, 40, 126, 53)  # Left, top, right and bottom, in points from the top left corner.
PHOTO = "q 60 0 0 60 300 100 cm BI /W 2 /H 2 /BPC 8 /CS /G /F /AHx ID 10305070> EI Q "
SIGNATURE = "2 w 50 50 m 70 90 90 10 120 60 c S "
TABLE = "1 w 20 120 200 40 re S 120 120 m 120 160 l S "


def shown(content, box):
    with pypdfium2.PdfDocument(content) as document:
        return np.asarray(document[0].render(2, grayscale=True).to_pil().convert("L").crop([2 * side for side in box]))


def test_a_copy_is_page_images_and_nothing_else(draw_pdf, copy_of):
    comment = "/Annots[<</Subtype/Text/Rect[0 0 9 9]/Contents(Ask Tashi)>>]"
    content = copy_of(draw_pdf(LINE, page=comment, catalog="/Lang(Tashi)"), "Dolma Tsering").write()
    with pypdfium2.PdfDocument(content) as document:
        (page,) = document
        assert page.get_size() == (400, 300)
        assert [found.type for found in page.get_objects()] == [pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]
        assert not any(document.get_metadata_dict().values())
    assert b"Tashi" not in content


def test_no_pixel_of_a_copy_depends_on_the_hidden_letters(draw_pdf, copy_of):
    """The two names are equally wide."""
    first, second = (copy_of(draw_pdf(LINE.replace("Dolma", name)), name).write() for name in ("Pygjd", "Pydjg"))
    assert first == second


def test_a_name_becomes_a_black_box_with_its_placeholder_and_its_neighbours_stay(draw_pdf, copy_of):
    path = draw_pdf(LINE)
    content = copy_of(path, "Dolma Tsering").write()
    assert 0.7 < (shown(content, NAME) < 50).mean() < 0.97
    for neighbour in [(18, 38, 48, 55), (130, 38, 160, 55)]:
        assert abs(shown(content, neighbour).mean() - shown(path.read_bytes(), neighbour).mean()) < 4


@pytest.mark.parametrize(
    ("keys", "box"),
    [
        ("/Rotate 90", (248, 52, 259, 124)),
        ("/Rotate 180", (276, 248, 348, 259)),
        ("/CropBox[10 100 390 290]", (42, 31, 114, 42)),
    ],
)
def test_the_box_follows_a_turned_or_cropped_page(draw_pdf, copy_of, keys, box):
    assert (shown(copy_of(draw_pdf(LINE, page=keys), "Dolma Tsering").write(), box) < 50).mean() > 0.7


def test_photos_and_signatures_are_left_out_unless_kept_and_ruled_lines_stay(draw_pdf, copy_of):
    copy = copy_of(draw_pdf(LINE + PHOTO + SIGNATURE + TABLE))
    photo, signature, rules = (302, 142, 358, 198), (52, 235, 118, 258), [(30, 138, 100, 142), (118, 145, 122, 175)]
    content = copy.write()
    assert shown(content, photo).min() == shown(content, signature).min() == 255
    assert all(shown(content, rule).min() < 100 for rule in rules)
    first, second = copy.pictures()
    assert (first.page, second.page) == (1, 1)
    assert np.asarray(Image.open(io.BytesIO(first.preview))).mean() < 150
    content = copy.write([first.id])
    assert shown(content, photo).max() < 150
    assert shown(content, signature).min() == 255


def test_leaving_out_a_picture_does_not_show_the_text_under_it(draw_pdf, copy_of):
    content = copy_of(draw_pdf(f"{LINE} BT /F 12 Tf 310 120 Td (Tashi) Tj ET {PHOTO}")).write()
    assert shown(content, (302, 142, 358, 198)).min() == 255


def test_a_file_that_changed_since_it_was_read_is_refused(draw_pdf, copy_of):
    copy = copy_of(draw_pdf(LINE), "Dolma")
    draw_pdf(LINE.replace("Then", "And so"))
    with pytest.raises(DataError, match="no longer the one that was redacted"):
        copy.write()


def test_reading_a_right_to_left_copy_back_finds_a_name_only_if_it_was_left(producers, needs_font, tmp_path, copy_of):
    if reason := producers.missing("cairo") or (not shutil.which("tesseract") and "Tesseract is not installed"):
        pytest.skip(reason)
    needs_font("UKIJ Tuz")
    sentence = "شۇ كۈنى كەچتە دۇكانغا ئەركىن كەلدى، گۈلنار تېلېفون سېتىۋالغان."
    (path,) = producers.produce("cairo", [producers.Sample("typed", [sentence] * 3, "UKIJ Tuz")], tmp_path)
    copy = copy_of(path, "ئەركىن", lang="ug")
    found = copy.read_back(copy.write())
    assert "گۈلنار" in found
    assert "ئەركىن" not in found


def test_a_copy_whose_box_is_missing_is_refused_without_ocr(draw_pdf, copy_of, monkeypatch):
    paint = Repainter.paint
    monkeypatch.setattr(Repainter, "paint", lambda self, replacements, keep: paint(self, [], keep))
    with pytest.raises(DataError, match="page 1: its redacted copy does not cover"):
        copy_of(draw_pdf(LINE), "Dolma Tsering").write()
