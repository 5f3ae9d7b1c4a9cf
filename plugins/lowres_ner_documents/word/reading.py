"""A DOCX file as one document: its body, then the notes, headers and footers that it shows."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element
from xml.sax.saxutils import quoteattr

from lowres_ner.errors import DataError, needs_extra
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document
from lowres_ner_documents import notes, signatures
from lowres_ner_documents.appearance import Appearance, hex_lightness
from lowres_ner_documents.flow import Flow, whole_number
from lowres_ner_documents.package import Package, refusing_damage
from lowres_ner_documents.word.content import Content
from lowres_ner_documents.word.covering import mark_covered
from lowres_ner_documents.word.formatting import Formatting, attributes
from lowres_ner_documents.word.styles import Styles, is_on, value
from lowres_ner_documents.word.template import Template

DAMAGED = "this is not a whole DOCX file. Save it again as a Word document (.docx)."
MAX_CHUNK_DEPTH = 3
_WORDS = re.compile(r"[^\W\d_]{2}|(?<!%)\d{2}|[^\W\d_a-zA-Z]")


def extract(path: Path, language: Language) -> Iterator[Document]:
    flow = Flow(printable(path))
    with path.open("rb") as file:
        read_docx(file, flow, keep_templates=False)
    yield flow.document(language)


def read_docx(file: IO[bytes], flow: Flow, keep_templates: bool) -> "DocxFile":
    if file.read(len(signatures.OLE)) == signatures.OLE:
        raise DataError("it has a password, or is an old Word file. Save it as .docx, without one.", flow.source)
    with refusing_damage(flow, DAMAGED):
        return DocxFile(Package(file, flow), flow, keep_templates)


class DocxFile:
    """Reads a file into `flow`. `templates` then holds the copy's parts by name, such as "header1"."""

    def __init__(self, package: Package, flow: Flow, keep_templates: bool, depth: int = 0) -> None:
        self.package, self.flow, self._depth = package, flow, depth
        self.notes: dict[tuple[str, int], None] = {}
        self.list_levels: set[tuple[str | None, str]] = set()
        self.shape_count = 0
        self.background = ""
        self._section: Element | None = None
        self._margins: dict[str, str] = {}
        main = next(part for kind, part in package.links("").values() if kind == "officeDocument")
        self._links = package.links(main)
        self._parts = {kind: part for kind, part in self._links.values() if part in package}
        self.styles = Styles(self._part("styles"))
        self.formatting = Formatting(self.styles, self._part("theme") if keep_templates else Element(""))
        self.even_headers = is_on(self._part("settings").find("evenAndOddHeaders"))
        self._look = self.styles.defaults
        self.templates = {"document": self._read_body(main, keep_templates)}
        for kind in ("footnote", "endnote"):
            if f"{kind}s" in self._parts:
                self.templates[f"{kind}s"] = self._read_notes(kind)
        for part, name in sorted(self._margins.items(), key=lambda item: item[1].startswith("footer")):
            content = Content(self, part)
            content.add_blocks(package.parse(part), self._look)
            mark_covered(flow, content.blocks, self._section, name.rstrip("0123456789"))
            self.templates[name] = content.template
        self.templates["numbering"] = self._read_numbering(main)
        self.templates["styles"] = [self.formatting.styles_xml()] if keep_templates else []
        flow.left_out[notes.COMMENT] += len(self._part("comments"))

    def _part(self, kind: str) -> Element:
        return self.package.parse(self._parts.get(kind))

    def _read_body(self, part: str, keep_template: bool) -> Template:
        content = Content(self, part)

        def add(root: Element, block: Element) -> None:
            content.add(block, self._page_look(root))
            if not keep_template:
                content.template.clear()

        root = self.package.parse(part, add)
        if root.tag in ("workbook", "presentation"):
            raise DataError(
                f"this is an Office {root.tag}, not a Word document. Give it its own suffix.", self.flow.source
            )
        add(root, root)  # Whatever stands outside the body.
        mark_covered(self.flow, content.blocks, self._section, "body")
        return content.template

    def _page_look(self, root: Element) -> Appearance:
        colour = value(root, "background", "color") or ""
        if not self.background and re.fullmatch("[0-9A-Fa-f]{6}", colour):
            self.background, self._look = colour, replace(self._look, background=hex_lightness(colour))
        return self._look

    def _read_notes(self, kind: str) -> Template:
        """A note is shown only if the mark that refers to it is."""
        content = Content(self, self._parts[f"{kind}s"])
        for note in self._part(f"{kind}s"):
            number = whole_number(note.get("id"))
            if (kind, number) in self.notes or note.get("type") in ("separator", "continuationSeparator"):
                content.template.append(f'<w:{kind}{attributes(note)} w:id="{number}">')
                content.add_blocks(note, self._look)
                content.template.append(f"</w:{kind}>")
            else:
                self.flow.add("".join(text.text or "" for text in note.iter("t")), visible=False)
        mark_covered(self.flow, content.blocks, self._section, kind)
        return content.template

    def _read_numbering(self, main: str) -> Template:
        """A list's label may have words, as "Article %1" does. Those of the lists in use are read as text."""
        content, root = Content(self, main), self._part("numbering")
        bases = {found.get("numId"): value(found, "abstractNumId") for found in root.findall("num")}
        used = {("num", *level) for level in self.list_levels}
        used |= {("abstractNum", bases.get(number), level) for number, level in self.list_levels}

        def add(element: Element, owner: tuple[str, str | None], level: str | None = None) -> None:
            if element.tag in ("abstractNum", "num", "lvlOverride", "lvl"):
                content.template.append(f"<w:{element.tag}{attributes(element)}>")
                for child in element:
                    add(child, owner, element.get("ilvl"))
                content.template.append(f"</w:{element.tag}>")
            elif element.tag != "lvlText":
                content.template.append(self.formatting.xml(element))
            elif not _WORDS.search(label := element.get("val", "")):
                content.template.append(f"<w:lvlText w:val={quoteattr(label)}/>")
            elif (*owner, level) in used:
                self.flow.end_paragraph()
                content.runs.text(label, is_label=True)

        for found in root:
            add(found, (found.tag, found.get("abstractNumId") or found.get("numId")))
        return content.template

    def section_xml(self, section: Element | None) -> str:
        """A section's properties. A header for first or even pages is shown only if those are set to differ."""
        if section is None:
            return ""
        self._section = section
        shown, links = {"default": True, "first": is_on(section.find("titlePg")), "even": self.even_headers}, ""
        for link in section:
            kind, pages = link.tag.removesuffix("Reference"), link.get("type", "default")
            if kind in ("header", "footer") and shown.get(pages) and link.get("id") in self._links:
                name = self._margins.setdefault(self._links[link.attrib["id"]][1], f"{kind}{len(self._margins) + 1}")
                links += f'<w:{link.tag} w:type="{pages}" r:id="{name}"/>'
        return f"<w:sectPr>{links}{self.formatting.children(section)}</w:sectPr>"

    def read_chunk(self, part: str) -> None:
        """Add the text of a file that the body takes in whole (an altChunk)."""
        with self.package.open(part) as stream:
            content = stream.read()
        if signatures.is_docx(content):
            if self._depth == MAX_CHUNK_DEPTH:
                raise DataError(
                    f"it has files within files over {MAX_CHUNK_DEPTH} deep. Save it again.", self.flow.source
                )
            DocxFile(Package(io.BytesIO(content), self.flow, self.package), self.flow, False, self._depth + 1)
            return
        with needs_extra("documents"):
            from lowres_ner_documents.markup import html, mail, rtf
        if signatures.is_rtf(content):
            rtf.read_rtf(content, self.flow)
        elif signatures.is_mail(content):
            mail.read_mail(content, self.flow)
        elif signatures.is_html(content) or "htm" in part.rpartition(".")[2].lower():
            html.read_html(content, self.flow)
        elif part.lower().endswith(".txt"):
            self.flow.add_lines(html.decode(content, None, self.flow))
        else:
            raise DataError("a part of its text is in another format. Open it in Word and save it.", self.flow.source)
