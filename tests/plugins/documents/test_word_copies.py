import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from PIL import Image, PngImagePlugin

from lowres_ner.errors import DataError


def parts(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def judgment(tmp_path):
    made = docx.Document()
    made.core_properties.author = "Dolma"
    made.add_heading("Judgment", 1)
    own = made.styles.add_style("Dolma style", WD_STYLE_TYPE.PARAGRAPH)
    own.font.italic = True
    line = made.add_paragraph("Then Dol", own)
    line.add_run("ma left\tfor good.").bold = True
    made.add_comment(line.runs, "Do not name Dolma", author="Dolma")
    grid = made.add_table(2, 2, "Table Grid")
    for cell, text in zip(grid._cells, ["Name", "Town", "Dolma", "Lhasa"], strict=True):
        cell.text = text
    (info := PngImagePlugin.PngInfo()).add_text("Title", "Dolma")
    photo = Image.new("RGB", (40, 20), "red")
    photo.paste("blue", (20, 0, 40, 20))
    photo.save(tmp_path / "Dolma.png", pnginfo=info)
    fill = made.add_picture(str(tmp_path / "Dolma.png"))._inline.xpath(".//pic:blipFill")[0]
    fill.insert(1, docx.oxml.OxmlElement("a:srcRect", {"r": "50000"}))
    made.sections[0].header.paragraphs[0].text = "Case of Dolma"
    made.save(tmp_path / "a.docx")
    return tmp_path / "a.docx"


def test_a_copy_keeps_tables_styles_and_headers_and_has_the_name_nowhere(judgment, copy_of):
    content = copy_of(judgment, "Dolma").write()
    copy = docx.Document(io.BytesIO(content))
    heading, line, _ = copy.paragraphs
    assert (heading.style.name, line.style.font.italic) == ("Heading 1", True)
    assert [(run.text, run.bold) for run in line.runs if run.text] == [
        ("Then ", None), ("[PERSON-1]", None), (" left", True), ("\t", True), ("for good.", True),
    ]  # fmt: skip
    assert [cell.text for cell in copy.tables[0]._cells] == ["Name", "Town", "[PERSON-1]", "Lhasa"]
    assert copy.tables[0].style.name == "Table Grid"
    assert copy.sections[0].header.paragraphs[0].text == "Case of [PERSON-1]"
    assert not any(b"Dol" in part or name.endswith("png") for name, part in parts(content).items())


def test_a_kept_picture_has_neither_its_metadata_nor_what_was_cropped_away(judgment, copy_of):
    copy = copy_of(judgment, "Dolma")
    (picture,) = copy.pictures()
    content = copy.write([picture.id])
    assert len(docx.Document(io.BytesIO(content)).inline_shapes) == 1
    (image,) = (part for name, part in parts(content).items() if name.endswith("png"))
    assert Image.open(io.BytesIO(image)).getcolors() == [(400, (255, 0, 0))]
    assert not any(b"Dol" in part for part in parts(content).values())


def test_no_attribute_link_or_code_carries_a_name_into_the_copy(write_docx, copy_of):
    def field(code):
        marks = [f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")]
        return f"{marks[0]}<w:r><w:instrText>{code}</w:instrText></w:r>{marks[1]}<w:r><w:t>1</w:t></w:r>{marks[2]}"

    body = (
        '<w:p w:rsidR="Tashi"><w:pPr><w:jc w:val="Tashi"/><w:pPrChange w:author="Tashi"/><x:new x:a="Tashi"/>'
        '<w:numPr><w:numId w:val="1"/></w:numPr></w:pPr><w:bookmarkStart w:name="Tashi"/>'
        '<w:hyperlink w:anchor="Tashi" w:tooltip="Tashi"><w:r><w:t>Dolma</w:t></w:r></w:hyperlink>'
        '<w:sdt><w:sdtPr><w:alias w:val="Tashi"/></w:sdtPr><w:sdtContent><w:ins w:author="Tashi"><w:r><w:t> left</w:t>'
        f"</w:r></w:ins></w:sdtContent></w:sdt><x:new>Tashi</x:new>{field('AUTHOR Tashi')}{field('PAGE Tashi')}"
        '<w:r><w:pict><x:shape alt="Tashi"><x:textbox><w:txbxContent><w:p><w:r><w:t>Box of Dolma</w:t></w:r></w:p>'
        '</w:txbxContent></x:textbox></x:shape></w:pict><w:footnoteReference w:id="2"/></w:r></w:p>'
    )
    levels = (
        '<w:lvl w:ilvl="0"><w:lvlText w:val="Dolma %1"/></w:lvl><w:lvl w:ilvl="1"><w:lvlText w:val="Tashi"/></w:lvl>'
    )
    path = write_docx(
        body,
        footnotes='<w:footnote w:id="2"><w:p><w:r><w:t>See Dolma</w:t></w:r></w:p></w:footnote>',
        numbering=f'<w:abstractNum w:abstractNumId="0">{levels}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
        settings='<w:docVars><w:docVar w:val="Tashi"/></w:docVars>',
        oleObject=b"Tashi",
    )
    copy = copy_of(path, "Dolma")
    content = copy.write()
    assert copy.read_back(content) == "[PERSON-1] left11\nBox of [PERSON-1]\nSee [PERSON-1]\n[PERSON-1] %1"
    assert not any(b"Tashi" in part or b"Dolma" in part for part in parts(content).values())
    assert b"<w:instrText>PAGE</w:instrText>" in parts(content)["word/document.xml"]


def test_a_replacement_may_run_over_the_end_of_a_paragraph(write_docx, copy_of):
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in ("Then Dolma", " ", "Tsering &amp; I left"))
    copy = copy_of(write_docx(body), "Dolma\nTsering")
    assert copy.read_back(copy.write()) == "Then [PERSON-1]\n & I left"


def test_a_file_that_changed_since_it_was_read_is_refused(write_docx, copy_of):
    copy = copy_of(write_docx("<w:p><w:r><w:t>Dolma left</w:t></w:r></w:p>"), "Dolma")
    write_docx("<w:p><w:r><w:t>Then Dolma left</w:t></w:r></w:p>")
    with pytest.raises(DataError, match="no longer the one that was redacted"):
        copy.write()
