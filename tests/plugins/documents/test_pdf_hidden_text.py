import pytest
from PIL import Image

import lowres_ner
from lowres_ner.errors import DataError
from lowres_ner_documents.pdf.rendering import Renderer


def text(words, x=20, y=200, size=12):
    return f"BT /F {size} Tf {x} {y} Td ({words}) Tj ET "


def picture(image, box):
    """An inline image in this box: left, bottom, width, height."""
    place = f"{box[2]} 0 0 {box[3]} {box[0]} {box[1]} cm"
    return f"q {place} BI /W {image.width} /H {image.height} /BPC 8 /CS /G /F /AHx ID {image.tobytes().hex()}> EI Q "


SHOWN, SECRET, BOX = text("Dolma left.", y=250), text("Tashi, 12 yaks."), "18 196 100 16 re"
RECT = "/Rect[18 196 118 212]"
PHOTO = Image.effect_mandelbrot((60, 60), (-2, -1.5, 1, 1.5), 40)
LAYER = {
    "catalog": "/OCProperties<</OCGs[5 0 R]/D<</OFF[5 0 R]>>>>",
    "resources": "/Properties<</L 5 0 R>>",
    "objects": ["<</Type/OCG/Name(off)>>"],
}
HIDDEN = {
    "black box": (f"{SECRET} {BOX} f", {}),
    "white box": (f"{SECRET} 1 g {BOX} f", {}),
    "box that misses the tips": (f"{SECRET} 18 199 100 8.5 re f", {}),
    "thick line": (f"{SECRET} 14 w 18 204 m 118 204 l S", {}),
    "black on black": (f"{BOX} f {SECRET}", {}),
    "red on red": (f"0.9 0.2 0.2 rg {BOX} f {SECRET}", {}),
    "picture": (SECRET + picture(PHOTO, (18, 196, 100, 16)), {}),
    "white": (f"1 g {SECRET}", {}),
    "nearly white": (f"0 0 0 0.02 k {SECRET}", {}),
    "invisible mode": (f"3 Tr {SECRET}", {}),
    "transparent": (f"/G gs {SECRET}", {"resources": "/ExtGState<</G<</ca 0>>>>"}),
    "off the page": (text("Tashi, 12 yaks.", x=500), {}),
    "outside the crop box": (SECRET, {"page": "/CropBox[10 230 390 290]"}),
    "clipped": (f"0 0 10 10 re W n {SECRET}", {}),
    "tiny": (text("Tashi, 12 yaks.", size=1), {}),
    "squeezed": (f"1 Tz {SECRET}", {}),
    "hidden layer": (f"/OC /L BDC {SECRET} EMC", LAYER),
    "square annotation": (SECRET, {"page": f"/Annots[<</Subtype/Square{RECT}/IC[0 0 0]/F 4>>]"}),
    "black highlight": (
        SECRET,
        {"page": f"/Annots[<</Subtype/Highlight{RECT}/C[0 0 0]/QuadPoints[18 212 118 212 18 196 118 196]>>]"},
    ),
    "redaction that was never applied": (SECRET, {"page": f"/Annots[<</Subtype/Redact{RECT}>>]"}),
    "hidden form field": ("", {"page": f"/Annots[<</Subtype/Widget{RECT}/F 2/V(Tashi)>>]"}),
    "white under the visible text": ("1 g " + text("Tashi, 12", y=250), {}),
    "invisible over the visible text": ("3 Tr " + text("Tashi, 12", y=250), {}),
}


@pytest.mark.parametrize("how", HIDDEN)
def test_text_that_a_reader_cannot_see_is_left_out_with_a_note(draw_pdf, read, how):
    commands, keys = HIDDEN[how]
    page = read(draw_pdf(f"q {commands} Q {SHOWN}", **keys))
    assert page.text == "Dolma left."
    assert "hidden text left out" in page.meta["notes"][0]


def test_a_box_over_a_part_of_a_line_leaves_the_rest(files, read):
    assert read(files / "black-box.pdf").text.split() == ["Guwahchi", "U", "oghriliqni", "körgen."]


def test_an_actual_text_that_the_page_does_not_show_is_not_read(draw_pdf, read):
    assert read(draw_pdf(f"/Span<</ActualText(Tashi)>> BDC {text('XXXX')} EMC")).text == "XXXX"


def test_text_that_was_patched_over_gives_only_the_patch(draw_pdf, read):
    assert read(draw_pdf(f"{SECRET} {BOX} f 1 g {text('WITHHELD')}")).text == "WITHHELD"


@pytest.mark.parametrize(
    "commands",
    [
        f"{BOX} f 1 g {SECRET}",
        f"1 1 0 rg {BOX} f 0 g {SECRET}",
        f"0.7 g {SECRET}",
        f"1 Tr {SECRET}",
        f"{SECRET} 18 203 m 118 203 l S",
        f"{SECRET} /G gs {BOX} f",
        text("Tashi, 12 yaks.", size=4),
    ],
)
def test_faint_small_struck_or_shaded_text_is_read(draw_pdf, read, commands):
    page = read(draw_pdf(commands, resources="/ExtGState<</G<</ca 0.4>>>>"))
    assert (page.text, page.meta) == ("Tashi, 12 yaks.", {})


def test_form_fields_are_read_and_comments_are_not(draw_pdf, read):
    annotations = f"/Annots[<</Subtype/Widget{RECT}/V(Pema)>><</Subtype/Text/Rect[0 0 9 9]/Contents(Ask Tashi)>>]"
    page = read(draw_pdf(SHOWN, page=annotations))
    assert (page.text, page.meta["notes"]) == ("Dolma left.\nPema", ["1 comment(s) left out."])


@pytest.fixture
def scanned(draw_pdf):
    def scan(commands):
        with Renderer(draw_pdf(commands)) as renderer:
            return picture(renderer.image(1, 100), (0, 0, 400, 300))

    return scan


@pytest.mark.parametrize("layout", ["{scan} 3 Tr {layer}", "{layer} {scan}"])
def test_a_scanners_text_layer_is_read_over_or_under_its_scan(draw_pdf, read, scanned, no_tesseract, layout):
    page = read(draw_pdf(layout.format(scan=scanned(SHOWN + SECRET), layer=SHOWN + SECRET)))
    assert (page.text, page.meta["ocr"]) == ("Dolma left.\nTashi, 12 yaks.", True)


@pytest.mark.parametrize("shade", [0, 1])
def test_a_word_that_is_painted_out_on_the_scan_is_left_out_of_its_text_layer(draw_pdf, read, scanned, shade):
    scan = scanned(f"{SHOWN} {SECRET} {shade} g 18 196 40 16 re f")
    assert read(draw_pdf(f"{scan} 3 Tr {SHOWN} {SECRET}")).text == "Dolma left.\n12 yaks."


def test_a_page_with_only_hidden_text_is_blank(draw_pdf, caplog):
    errors = []
    assert not list(lowres_ner.extract(draw_pdf(f"1 g {SECRET}"), "und", on_error=errors.append))
    assert "nothing on its pages" in str(errors[0])
    assert "hidden text left out" in caplog.text


def test_text_in_a_reused_drawing_is_tested_too(draw_pdf, read):
    inner = f"{SHOWN} 1 g {SECRET}"
    form = f"<</Subtype/Form/BBox[0 0 400 300]/Matrix[1 0 0 1 30 -40]/Length {len(inner)}>>stream\n{inner}\nendstream"
    assert read(draw_pdf("/X Do", resources="/XObject<</X 5 0 R>>", objects=[form])).text == "Dolma left."


@pytest.mark.parametrize("flip", [1, -1])
def test_a_bitmap_font_with_units_of_its_own_is_neither_tiny_nor_mirrored(draw_pdf, read, flip):
    glyph = f"50 0 0 -60 40 60 d1 0 0 40 {60 * flip} re f"
    font = (
        f"<</Type/Font/Subtype/Type3/FontBBox[0 -60 40 60]/FontMatrix[1 0 0 {flip} 0 0]/FirstChar 97/LastChar 98"
        "/Widths[50 50]/Encoding<</Differences[97/a/b]>>/CharProcs<</a 6 0 R/b 6 0 R>>>>"
    )
    objects = [font, f"<</Length {len(glyph)}>>stream\n{glyph}\nendstream"]
    page = read(draw_pdf("BT /T 0.12 Tf 20 200 Td (abb) Tj ET", fonts="/T 5 0 R", objects=objects))
    assert (page.text, page.meta) == ("abb", {})


def test_text_that_is_not_where_its_layer_says_is_damaged_and_not_hidden(draw_pdf, read, no_tesseract):
    glyph = "50 0 0 200 40 260 d1 0 200 40 60 re f"
    font = (
        "<</Type/Font/Subtype/Type3/FontBBox[0 0 40 260]/FontMatrix[1 0 0 1 0 0]/FirstChar 97/LastChar 97"
        "/Widths[50]/Encoding<</Differences[97/a]>>/CharProcs<</a 6 0 R>>>>"
    )
    objects = [font, f"<</Length {len(glyph)}>>stream\n{glyph}\nendstream"]
    with pytest.raises(DataError, match="its text layer is damaged"):
        read(draw_pdf("BT /T 0.12 Tf 20 200 Td (aaaaaaaa) Tj ET", fonts="/T 5 0 R", objects=objects))
