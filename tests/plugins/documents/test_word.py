import io
import zipfile
from contextlib import nullcontext

import docx
import pytest
from PIL import Image

from lowres_ner.errors import DataError


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def table(content, row="", cell="", properties=""):
    cells = f"<w:tc><w:tcPr>{cell}</w:tcPr>{content}</w:tc>"
    return f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tr><w:trPr>{row}</w:trPr>{cells}</w:tr></w:tbl>"


def style(kind, name, content):
    return f'<w:style w:type="{kind}" w:styleId="{name}">{content}</w:style>'


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def shape(attributes, content=""):
    return paragraph(f"<w:r><w:pict><x:rect {attributes}>{content}</x:rect></w:pict></w:r>")


SHOWN, SECRET = paragraph(run("Dolma", '<w:vanish w:val="0"/>')), paragraph(run("Tashi"))
VANISH, WHITE, BLACK = "<w:rPr><w:vanish/></w:rPr>", '<w:color w:val="FFFFFF"/>', '<w:shd w:fill="000000"/>'
HIDDEN = {
    "vanish": (paragraph(run("Tashi", "<w:vanish/>")), {}),
    "character style": (
        paragraph(run("Tashi", '<w:rStyle w:val="B"/>')),
        {"styles": style("character", "A", VANISH) + style("character", "B", '<w:basedOn w:val="A"/>')},
    ),
    "paragraph style": (paragraph(run("Tashi"), '<w:pStyle w:val="A"/>'), {"styles": style("paragraph", "A", VANISH)}),
    "table style": (table(SECRET, properties='<w:tblStyle w:val="A"/>'), {"styles": style("table", "A", VANISH)}),
    "defaults": (SECRET, {"styles": f"<w:docDefaults><w:rPrDefault>{VANISH}</w:rPrDefault></w:docDefaults>"}),
    "white": (paragraph(run("Tashi", WHITE)), {}),
    "the theme's white": (paragraph(run("Tashi", '<w:color w:val="auto" w:themeColor="background1"/>')), {}),
    "black highlight": (paragraph(run("Tashi", '<w:highlight w:val="black"/>')), {}),
    "black shading": (paragraph(run("Tashi", BLACK)), {}),
    "black in a black cell": (table(paragraph(run("Tashi", '<w:color w:val="000000"/>')), cell=BLACK), {}),
    "no fill": (paragraph(run("Tashi", "<w14:textFill><w14:noFill/></w14:textFill>")), {}),
    "tiny": (paragraph(run("Tashi", '<w:sz w:val="2"/>')), {}),
    "off the page": (paragraph(run("Tashi"), '<w:ind w:left="-20000"/>'), {}),
    "clipped by its line": (paragraph(run("Tashi"), '<w:spacing w:line="14" w:lineRule="exact"/>'), {}),
    "hidden row": (table(SECRET, row="<w:hidden/>"), {}),
    "merged cell": (table(SECRET, cell="<w:vMerge/>"), {}),
    "deleted": (paragraph(f"<w:del>{run('Tashi')}</w:del>"), {}),
    "moved away": (paragraph(f"<w:moveFrom>{run('Tashi')}</w:moveFrom>"), {}),
    "deleted row": (table(SECRET, row="<w:del/>"), {}),
    "comment": ("", {"comments": f"<w:comment>{SECRET}</w:comment>"}),
    "note with a hidden mark": (
        paragraph(f'<w:r>{VANISH}<w:footnoteReference w:id="2"/></w:r>'),
        {"footnotes": f'<w:footnote w:id="2">{SECRET}</w:footnote>'},
    ),
    "hidden text box": (
        shape('style="visibility:hidden"', f"<x:textbox><w:txbxContent>{SECRET}</w:txbxContent></x:textbox>"),
        {},
    ),
}


@pytest.mark.parametrize("how", HIDDEN)
def test_text_that_a_reader_cannot_see_is_left_out_with_a_note_and_is_not_in_the_copy(
    write_docx, read, copy_of, tmp_path, how
):
    body, parts = HIDDEN[how]
    path = write_docx(SHOWN + body, **parts)
    document = read(path)
    assert document.text == "Dolma"
    assert "left out" in document.meta["notes"][0]
    (tmp_path / "copy.docx").write_bytes(copy_of(path).write())
    with zipfile.ZipFile(tmp_path / "copy.docx") as archive:
        assert not any(b"Tashi" in archive.read(name) for name in archive.namelist())


def test_field_codes_and_headers_that_no_page_shows_are_not_read(write_docx, read):
    inner = field("begin") + field("separate") + run("Tashi") + field("end")
    code = field("begin") + "<w:r><w:instrText>IF Pema</w:instrText></w:r>" + inner + field("separate")
    section = '<w:sectPr><w:headerReference w:type="first" r:id="header"/></w:sectPr>'
    assert read(write_docx(paragraph(code + run("Dolma") + field("end")) + section, header=SECRET)).text == "Dolma"


def test_white_text_on_dark_shading_is_read(write_docx, read):
    white = paragraph(run("white", WHITE))
    heading = style("table", "A", f'<w:tblStylePr w:type="firstRow"><w:tcPr>{BLACK}</w:tcPr></w:tblStylePr>')
    body = table(white, cell=BLACK) + table(white, properties='<w:tblStyle w:val="A"/>') + paragraph(run("auto"), BLACK)
    assert read(write_docx(body, styles=heading)).text == "white\nwhite\nauto"


def test_a_patch_drawn_over_the_text_is_refused_since_what_it_hides_is_unknown(write_docx, read):
    with pytest.raises(DataError, match=r"lies over its text.*Save it as a PDF"):
        read(write_docx(SECRET + shape('fillcolor="black" style="position:absolute;width:60pt;height:14pt"')))


@pytest.mark.parametrize("opacity", [0, 255])
def test_a_strip_of_picture_over_a_line_is_refused_only_if_it_is_opaque(write_docx, read, opacity):
    image = png(Image.new("RGBA", (9, 3), (0, 0, 0, opacity)))
    strip = '<x:shape style="position:absolute;width:60pt;height:14pt"><x:imagedata r:id="image"/></x:shape>'
    path = write_docx(paragraph(f"{run('Dolma')}<w:r><w:pict>{strip}</w:pict></w:r>"), image=image)
    with pytest.raises(DataError, match="lies over its text") if opacity else nullcontext():
        assert read(path).text == "Dolma"


def floating(x, y, width, height, origin="paragraph", picture=True):
    """A picture or a blue box in front of the text, with its place and size in points."""
    x, y, width, height = (12_700 * side for side in (x, y, width, height))
    content = '<x:pic><x:blipFill><x:blip r:embed="image"/></x:blipFill></x:pic>'
    if not picture:
        content = '<x:wsp><x:spPr><x:solidFill><x:srgbClr val="1F3864"/></x:solidFill></x:spPr></x:wsp>'
    return (
        f'<w:r><w:drawing><x:anchor><x:positionH relativeFrom="column"><x:posOffset>{x}</x:posOffset></x:positionH>'
        f'<x:positionV relativeFrom="{origin}"><x:posOffset>{y}</x:posOffset></x:positionV>'
        f'<x:extent cx="{width}" cy="{height}"/><x:wrapNone/>{content}</x:anchor></w:drawing></w:r>'
    )


def png(image):
    image.save(data := io.BytesIO(), "PNG")
    return data.getvalue()


LOGO, LINES = png(Image.linear_gradient("L")), "".join(paragraph(run(f"line {number}")) for number in range(20))


@pytest.mark.parametrize(
    "body",
    [
        paragraph(run("Judge Dolma") + floating(300, 0, 100, 30)) + LINES,
        paragraph(run("Judge Dolma") + floating(0, 0, 100, 30), "<w:bidi/>"),
        paragraph(floating(-72, 0, 595, 50, "page", picture=False)) + LINES,
        paragraph(floating(-72, 0, 30, 842, "page", picture=False)) + LINES,
        LINES + paragraph(floating(0, 100, 80, 80, picture=False)),
    ],
    ids=["signature", "signature right to left", "letterhead", "border", "box below"],
)
def test_a_logo_a_signature_or_a_band_beside_the_text_covers_nothing(write_docx, read, body):
    assert "covered" not in read(write_docx(body, image=LOGO)).meta


def test_the_lines_under_a_picture_are_marked_as_covered(write_docx, read):
    document = read(write_docx(paragraph(run("top") + floating(0, 80, 200, 60)) + LINES, image=LOGO))
    assert [document.text[start:end] for start, end in document.meta["covered"]] == [f"line {n}" for n in range(4, 8)]
    assert "may cover some text" in document.meta["notes"][-1]


@pytest.mark.parametrize("origin", ["paragraph", "page", "margin"])
@pytest.mark.parametrize("picture", [True, False])
def test_a_large_plain_patch_is_refused_however_it_is_placed(write_docx, read, origin, picture):
    body = paragraph(floating(0, 100, 300, 120, origin, picture)) + table(LINES)
    with pytest.raises(DataError, match="lies over its text"):
        read(write_docx(body, image=png(Image.new("RGB", (9, 9), "white"))))


@pytest.mark.parametrize(
    ("between", "text"),
    [
        ('<w:sym w:font="Wingdings" w:char="F0E0"/>', "Dolma Tashi"),
        ('<mc:AlternateContent><mc:Choice><x:symEx x:char="1F600"/></mc:Choice></mc:AlternateContent>', "Dolma😀Tashi"),
        ('<w:pict><x:shape><x:imagedata r:id="image"/></x:shape></w:pict>', "Dolma Tashi"),
        ('<w:footnoteReference w:id="2"/>', "Dolma Tashi"),
        ("<w:object/>", "Dolma Tashi"),
        ("<w:drawing><x:inline><x:wsp/></x:inline></w:drawing>", "Dolma Tashi"),
        ("<w:softHyphen/>", "DolmaTashi"),
    ],
)
def test_whatever_is_shown_between_two_words_keeps_them_apart(write_docx, read, between, text):
    assert read(write_docx(paragraph(f"{run('Dolma')}<w:r>{between}</w:r>{run('Tashi')}"))).text == text


def test_tables_headers_and_footers_are_read_and_a_merged_cell_only_once(tmp_path, read):
    made = docx.Document()
    made.add_paragraph("ئەر").add_run("كىن\tكەلدى")
    grid = made.add_table(2, 2)
    grid.cell(0, 0).merge(grid.cell(0, 1)).text = "merged"
    grid.cell(1, 0).add_table(1, 1).cell(0, 0).text = "nested"
    made.add_paragraph("after")
    made.sections[0].header.paragraphs[0].text = "header"
    made.sections[0].footer.paragraphs[0].text = "footer"
    made.save(tmp_path / "a.docx")
    document = read(tmp_path / "a.docx", "ug")
    assert document.text == "ئەركىن\tكەلدى\nmerged\nnested\nafter\nheader\nfooter"
    cells = [[[document.text[start:end] for start, end in row] for row in rows] for rows in document.meta["tables"]]
    assert cells == [[["merged", "merged"], ["nested", ""]], [["nested"]]]


def test_boxes_notes_and_insertions_are_read_and_pictures_are_reported(write_docx, read):
    content = f"<w:txbxContent>{paragraph(run('box'))}</w:txbxContent>"
    box = f"<w:pict><x:shape><x:textbox>{content}</x:textbox></x:shape></w:pict>"
    body = paragraph(
        f"{run('Dol')}<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
        f'</mc:AlternateContent><w:ins>{run("ma")}</w:ins><w:r><w:footnoteReference w:id="2"/></w:r>'
        '<w:pict><x:shape><x:imagedata r:id="image"/></x:shape></w:pict>',
        "<w:tabs><w:tab/></w:tabs>",
    )
    document = read(write_docx(body, footnotes=f'<w:footnote w:id="2">{paragraph(run("note"))}</w:footnote>'))
    assert document.text == "Dolma\nbox\nnote"
    assert document.meta["notes"][0].startswith("1 picture(s) left out")


@pytest.mark.parametrize(
    "chunk",
    [
        b"<html><p>Dolma left.<p hidden>Tashi",
        rb"{\rtf1 Dolma left.{\v Tashi}}",
        b"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Dolma left.</p>",
        "docx",
    ],
)
def test_a_file_that_the_body_takes_in_is_read_and_redacted_in_its_place(write_docx, copy_of, chunk):
    if chunk == "docx":
        chunk = write_docx(paragraph(run("Dolma left.") + run("Tashi", "<w:vanish/>"))).read_bytes()
    copy = copy_of(write_docx(f'{SHOWN}<w:altChunk r:id="aFChunk"/>{paragraph(run("End"))}', aFChunk=chunk), "Dolma")
    assert copy.read_back(copy.write()) == "[PERSON-1]\n[PERSON-1] left.\nEnd"


@pytest.mark.parametrize("encoding", ["UTF-9", "Shift_JIS"])
def test_xml_in_an_encoding_that_cannot_be_read_gets_one_error(write_docx, read, encoding):
    with pytest.raises(DataError, match=r"made\.docx: this is not a whole DOCX file"):
        read(write_docx(SHOWN, styles=f'<?xml version="1.0" encoding="{encoding}"?><a/>'.encode()))
