"""One walk over a part of a Word file gives both its visible text and the template of its redacted copy.

So the copy can hold no text that was not read.
"""

from dataclasses import replace
from typing import Protocol
from xml.etree.ElementTree import Element, SubElement

from lowres_ner_documents import notes
from lowres_ner_documents.appearance import Appearance, hex_lightness
from lowres_ner_documents.flow import Flow, Row, whole_number
from lowres_ner_documents.package import Package
from lowres_ner_documents.word import drawings, runs, tables
from lowres_ner_documents.word.covering import Block
from lowres_ner_documents.word.formatting import Formatting
from lowres_ner_documents.word.pictures import cover_of
from lowres_ner_documents.word.styles import Styles, value
from lowres_ner_documents.word.template import PictureSlot, Template, TextSlot

# Properties, the pronunciation set above a word, and the data of a form field.
_NOT_CONTENT = {"pPr", "rPr", "tcPr", "sdtPr", "sdtEndPr", "rt", "rubyPr", "ffData", "background"}


class WordFile(Protocol):
    """What the parts of one file share."""

    flow: Flow
    package: Package
    styles: Styles
    formatting: Formatting
    notes: dict[tuple[str, int], None]
    list_levels: set[tuple[str | None, str]]
    shape_count: int

    def section_xml(self, section: Element | None) -> str: ...
    def read_chunk(self, part: str) -> None: ...


class Content:
    """Reads the body, a header, a footer or the notes. Unknown elements give their text, and no markup."""

    def __init__(self, file: WordFile, part: str) -> None:
        self._file, self._flow, self._xml = file, file.flow, file.formatting.xml
        self.links = file.package.links(part)
        self.template: Template = []
        self.runs = runs.Runs(file.flow, self.template, file.notes)
        self.blocks: list[Block] = []
        self._in_paragraph = self._in_cell = self._in_box = False

    def add(self, element: Element, look: Appearance, properties: str = "") -> None:
        """`properties` is the XML of the formatting of the run that the element is in."""
        tag = element.tag
        if tag in runs.TAGS:
            self.runs.add(element, properties, look.visible)
        elif tag == "r":
            look, properties = self._file.styles.run(look, element.find("rPr")), self._xml(element.find("rPr"))
            for child in element:
                self.add(child, look, properties)
        elif tag == "p":
            self._paragraph(element, look)
        elif tag == "tbl":
            self._table(element, look)
        elif tag in ("del", "moveFrom"):
            self._flow.left_out[notes.DELETED] += 1
        elif tag in ("drawing", "pict", "object"):
            if tag == "object" or element.find("inline") is not None:
                self._flow.add_gap()
            self._flow.left_out[notes.EMBEDDED] += element.find("OLEObject") is not None
            for shape in drawings.shapes(element):
                self._shape(shape, look)
        elif tag == "altChunk":
            self._chunk(self.links[element.attrib["id"]][1])
        elif tag == "sectPr":
            self.template.append(self._file.section_xml(element))
        elif tag == "fldSimple":
            self._simple_field(element, look)
        elif tag not in _NOT_CONTENT:
            # Alternatives hold the same content, for newer and older programs.
            for child in element[:1] if tag == "AlternateContent" else element:
                self.add(child, look, properties)

    def add_blocks(self, container: Element, look: Appearance) -> None:
        """The paragraphs and tables of a cell, a note or a box, which Word requires to end in a paragraph."""
        outer, self._in_paragraph = self._in_paragraph, False
        start = len(self.template)
        for child in container:
            self.add(child, look)
        if len(self.template) == start or self.template[-1] != "</w:p>":
            self.template.append("<w:p/>")
        self._in_paragraph = outer

    def _paragraph(self, element: Element, look: Appearance) -> None:
        """A text box's paragraphs follow the one that it is anchored in."""
        properties, outer, nested = element.find("pPr"), self._flow.current, self._in_paragraph
        look = self._file.styles.paragraph(look, properties)
        self._flow.end_paragraph()
        paragraph = self._flow.paragraph()
        if not self._in_box:
            styled = self._file.styles.paragraph_properties(properties)
            self.blocks.append(Block.of(element, styled, paragraph, look.size, self._in_cell))
        self._file.list_levels.add(self._file.styles.list_level(properties))
        if not nested:
            self.template.append("<w:p>" + self._xml(properties, self._file.section_xml(element.find("pPr/sectPr"))))
        self._in_paragraph = True
        for child in element:
            self.add(child, look)
        if not nested:
            self.template.append("</w:p>")
        self._flow.current, self._in_paragraph = outer, nested

    def _simple_field(self, element: Element, look: Appearance) -> None:
        self.runs.field_mark("begin", look.visible)
        self.runs.field_code(element.get("instr", ""))
        self.runs.field_mark("separate", look.visible)
        for child in element:
            self.add(child, look)
        self.runs.field_mark("end", look.visible)

    def _table(self, element: Element, look: Appearance) -> None:
        properties, rows = element.find("tblPr"), tables.shown_rows(element, self._flow)
        if not rows:
            return
        outer, table = self._flow.current, self._flow.add_table()
        in_cell, self._in_cell = self._in_cell, True
        self.template.append(f"<w:tbl>{self._xml(properties) or '<w:tblPr/>'}{self._xml(element.find('tblGrid'))}")
        for row_number, row in enumerate(rows):
            found: Row = []
            table.append(found)
            if skipped := whole_number(value(row, "trPr/gridBefore")):
                self._flow.add_cell(found, self._flow.end_paragraph(), skipped)
            self.template.append(f"<w:tr>{self._xml(row.find('tblPrEx'))}{self._xml(row.find('trPr'))}")
            cells = tables.children(row, "tc")
            for number, cell in enumerate(cells):
                first, own = self._flow.end_paragraph(), cell.find("tcPr")
                regions = tables.regions(properties, row_number, len(rows), number, len(cells))
                self.template.append(f"<w:tc>{self._xml(own)}")
                shown, block = tables.shown_cell(cell, self._flow), len(self.blocks)
                self.add_blocks(shown, self._file.styles.cell(look, properties, own, regions))
                self.template.append("</w:tc>")
                for later in self.blocks[block:] if number else ():
                    later.beside = True
                self._flow.add_cell(found, first, whole_number(value(own, "gridSpan"), 1))
            self.template.append("</w:tr>")
        self.template.append("</w:tbl>")
        self._flow.current, self._in_cell = outer, in_cell

    def _shape(self, shape: drawings.Shape, look: Appearance) -> None:
        if shape.hidden or look.hidden or self.runs.in_field_code:
            self._flow.add("" if shape.text_box is None else "".join(shape.text_box.itertext()), visible=False)
            return
        self._file.shape_count += 1
        linked = self.links.get(shape.image or "")
        picture = PictureSlot(shape, linked[1], self._file.shape_count) if linked else None
        if shape.text_box is not None and self.blocks:
            self.blocks[-1].has_box = True
        if self.blocks and (cover := cover_of(self._file.package, shape, picture)):
            self.blocks[-1].covers.append(cover)
        if shape.image:
            self._flow.left_out[notes.PICTURE] += 1
            self.template += [picture] if picture else []
            if shape.anchor is None:
                self._flow.add_gap()
        if (content := self._shape_text(shape)) is not None:
            start, end = drawings.text_box_xml(shape, self._file.shape_count)
            background = hex_lightness(shape.fill) if shape.fill else look.background
            self.template.append(start)
            in_box, self._in_box = self._in_box, True
            self.add_blocks(content, replace(self._file.styles.defaults, background=background))
            self._in_box = in_box
            self.template.append(end)

    def _shape_text(self, shape: drawings.Shape) -> Element | None:
        """Of WordArt, a chart or a diagram, only the words are kept, as a text box."""
        lines = [shape.word_art] if shape.word_art else []
        if shape.part in self.links:
            self._flow.left_out[notes.PICTURE] += 1
            paragraphs = self._file.package.parse(self.links[shape.part][1]).iter("p")
            lines = ["".join(text.text or "" for text in paragraph.iter("t")) for paragraph in paragraphs]
        if not any(lines):
            return shape.text_box
        box = Element("txbxContent")
        for line in filter(None, lines):
            SubElement(SubElement(box, "p"), "t").text = line
        return box

    def _chunk(self, part: str) -> None:
        """Another file that Word shows in this place. The copy has its paragraphs, without their formatting."""
        first = self._flow.end_paragraph()
        self._file.read_chunk(part)
        for paragraph in self._flow.paragraphs[first : self._flow.end_paragraph()]:
            self.template += ["<w:p>", TextSlot(paragraph, 0, "".join(paragraph.pieces)), "</w:p>"]
