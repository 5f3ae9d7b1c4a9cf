import zipfile

import docx
import pytest

import lowres_ner
from lowres_ner.errors import DataError

NAMES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def links(**targets):
    rows = (f'<Relationship Type="x/{kind}" Target="{target}"/>' for kind, target in targets.items())
    return f"<Relationships>{''.join(rows)}</Relationships>"


def test_tables_headers_and_footers_are_read_and_a_merged_cell_only_once(tmp_path):
    made = docx.Document()
    made.add_paragraph("ئەر").add_run("كىن\tكەلدى")
    table = made.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "merged"
    table.cell(1, 0).add_table(1, 1).cell(0, 0).text = "nested"
    made.add_paragraph("after")
    made.sections[0].header.paragraphs[0].text = "header"
    made.sections[0].footer.paragraphs[0].text = "footer"
    made.save(tmp_path / "a.docx")
    (document,) = lowres_ner.extract(tmp_path / "a.docx", "ug")
    assert document.text == "ئەركىن\tكەلدى\nmerged\nnested\nafter\nheader\nfooter"


def test_boxes_notes_and_insertions_are_read_and_pictures_are_reported(tmp_path, caplog):
    box = f"<w:txbxContent><w:p>{run('box')}</w:p></w:txbxContent>"
    body = (
        f"<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>{run('Dol')}"
        f"<mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent>"
        f"<w:ins>{run('ma')}</w:ins><w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p>"
    )
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("_rels/.rels", links(officeDocument="/word/main.xml"))
        archive.writestr("word/_rels/main.xml.rels", links(comments="c.xml", footnotes="f.xml", image="i.png"))
        for name, xml in {
            "main": body,
            "f": f"<w:p>{run('note')}</w:p>",
            "c": f"<w:p>{run('ask')}</w:p>",
        }.items():
            archive.writestr(f"word/{name}.xml", f"<w:part {NAMES}>{xml}</w:part>")
    (document,) = lowres_ner.extract(tmp_path / "a.docx", "und")
    assert document.text == "Dolma\nbox\nnote\nask"
    assert "1 picture(s) left out" in caplog.text


@pytest.mark.parametrize("encoding", ["UTF-9", "Shift_JIS"])
def test_xml_in_an_encoding_that_cannot_be_read_gets_one_error(tmp_path, encoding):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
        archive.writestr("_rels/.rels", f'<?xml version="1.0" encoding="{encoding}"?>{links()}')
    with pytest.raises(DataError, match=r"a\.docx: this is not a whole DOCX file"):
        list(lowres_ner.extract(tmp_path / "a.docx", "und"))
