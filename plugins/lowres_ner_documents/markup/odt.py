"""An OpenDocument text file (ODT) as one document: its body, then its headers and footers."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document
from lowres_ner_documents import notes
from lowres_ner_documents.appearance import MIN_BAND_POINTS, Appearance, points
from lowres_ner_documents.flow import Flow, Row, whole_number
from lowres_ner_documents.markup.odt_styles import OdtStyles
from lowres_ner_documents.package import Package, parse_xml, refusing_damage

_DAMAGED = "this is not a whole ODT file. Save it again as an OpenDocument text (.odt)."
_CHARACTERS = {"tab": "\t", "line-break": "\n", "s": " "}
_FAMILIES = {"p": "paragraph", "h": "paragraph", "span": "text", "a": "text", "frame": "graphic"}
_FAMILIES |= {name: name for name in ("table", "table-row", "table-cell", "section")}
_COUNTED = {"annotation": notes.COMMENT, "object": notes.EMBEDDED, "object-ole": notes.EMBEDDED}
_SHAPES = ("rect", "custom-shape", "ellipse", "polygon")
# Alternative texts, pronunciation, list numbers, data, and the templates of indexes.
_NOT_CONTENT = re.compile(r"title|desc|ruby-text|number|forms|script|binary-data|.*-(?:decls|source)")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def extract(path: Path, language: Language) -> Iterator[Document]:
    flow = Flow(printable(path))
    reader = _Reader(flow)
    with path.open("rb") as file, refusing_damage(flow, _DAMAGED):
        if file.peek(2)[:2] == b"PK":
            package = Package(file, flow)
            manifest = package.parse("META-INF/manifest.xml" if "META-INF/manifest.xml" in package else None)
            if manifest.find(".//encryption-data") is not None:
                raise DataError("it has a password. Save a copy without one.", flow.source)
            shared = package.parse("styles.xml" if "styles.xml" in package else None)
            reader.styles.add(shared)
            content = package.parse("content.xml", reader.add_block)
        else:
            shared = content = parse_xml(file, flow, reader.add_block)
        if content.find("body/text") is None:
            raise DataError("this OpenDocument file is no text document. Save it as a PDF.", flow.source)
        reader.add_margins(shared)
    yield flow.document(language)


class _Reader:
    def __init__(self, flow: Flow) -> None:
        self._flow, self.styles = flow, OdtStyles()
        self._has_styles = False
        self._tables: list[list[Row]] = []
        self._page_styles: set[str | None] = {"Standard"}
        self._in_margin = False

    def add_block(self, root: Element, block: Element) -> None:
        if not self._has_styles:
            self.styles.add(root)
            self._has_styles = True
            self._page_styles |= {style.get("master-page-name") for style in root.iterfind("automatic-styles/style")}
        self._add(block, self.styles.page)

    def add_margins(self, root: Element) -> None:
        """The headers and footers of the page styles that are in use."""
        self.styles.add(root)
        self._in_margin = True
        pages = root.findall("master-styles/master-page")
        used = self._page_styles | {page.get("next-style-name") for page in pages}
        for page in pages:
            for margin in page if page.get("name") in used else ():
                self._add(margin, self.styles.page)

    def _add(self, element: Element, look: Appearance) -> None:
        tag, flow = element.tag, self._flow
        if tag in _FAMILIES and "style-name" in element.attrib:
            look = self.styles.apply(look, _FAMILIES[tag], element.get("style-name"))
        if _is_hidden(element) or (look.hidden and tag not in ("p", "h", "span", "a")):
            flow.add("".join(element.itertext()), visible=False)
        elif tag in _COUNTED:
            flow.left_out[_COUNTED[tag]] += 1
        elif tag == "tracked-changes":
            flow.left_out[notes.DELETED] += len(element.findall("*/deletion"))
        elif tag == "image":
            flow.left_out[notes.PICTURE] += 1
            flow.add_gap()
        elif tag in _CHARACTERS:
            flow.add(_CHARACTERS[tag], look.visible)
        elif tag in ("p", "h"):
            outer = flow.current
            flow.end_paragraph()
            flow.paragraph()
            self._add_content(element, look)
            flow.current = outer
        elif tag == "note":
            self._add_children(element.iterfind("note-body/*"), self.styles.page)
            flow.add_gap()
        elif tag in ("table", "table-row", "table-cell", "covered-table-cell"):
            self._add_table_part(element, look)
        elif tag in _SHAPES and self._blacks_out(element):
            raise DataError(notes.COVERED, flow.source)
        elif not _NOT_CONTENT.fullmatch(tag) or (tag == "title" and element.get("fixed")):
            self._add_content(element, look)

    def _add_children(self, children: Iterator[Element], look: Appearance) -> None:
        for child in children:
            self._add(child, look)

    def _add_content(self, element: Element, look: Appearance) -> None:
        self._add_text(element.text, look)
        for child in element:
            self._add(child, look)
            self._add_text(child.tail, look)

    def _add_text(self, text: str | None, look: Appearance) -> None:
        if text and self._flow.current:
            self._flow.add(_WHITE_SPACE.sub(" ", text), look.visible)

    def _add_table_part(self, element: Element, look: Appearance) -> None:
        outer, first = self._flow.current, self._flow.end_paragraph()
        if element.tag == "table":
            self._tables.append(self._flow.add_table())
        elif element.tag == "table-row":
            self._tables[-1].append([])
        if element.tag == "covered-table-cell":  # It is merged into another cell, which hides its content.
            self._flow.add("".join(element.itertext()), visible=False)
        else:
            self._add_children(iter(element), look)
        if element.tag == "table":
            self._tables.pop()
        elif element.tag != "table-row":
            row, repeats = self._tables[-1][-1], whole_number(element.get("number-columns-repeated"), 1)
            self._flow.add_cell(row, first, repeats)
        self._flow.current = outer

    def _blacks_out(self, shape: Element) -> bool:
        """Whether it is an opaque, empty shape in front of the text."""
        style = self.styles.graphic(shape.get("style-name"))
        in_front = style.get("wrap") == "run-through" and style.get("run-through") != "background"
        opaque = style.get("fill", "solid") == "solid" and style.get("opacity", "100%") == "100%"
        large = min(points(shape.get(side)) or 0 for side in ("width", "height")) >= 5
        floats = shape.get("anchor-type") != "as-char"
        if self._in_margin and (points(shape.get("width")) or 0) >= MIN_BAND_POINTS:
            return False
        return in_front and floats and opaque and large and not "".join(shape.itertext()).strip()


def _is_hidden(element: Element) -> bool:
    """Whether a section, a row, a header or a field is switched off, or a paragraph holds a field that hides it."""
    if element.tag in ("p", "h"):
        return any(field.get("is-hidden") == "true" for field in element.iter("hidden-paragraph"))
    off = element.get("display") in ("none", "condition", "false") or element.get("is-hidden") == "true"
    return off or element.get("visibility") in ("collapse", "filter")
