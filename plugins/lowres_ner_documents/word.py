"""A DOCX file as one document, a paragraph a line.

The XML is read directly, since python-docx shows neither notes, text boxes nor tracked insertions.
"""

import logging
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from lowres_ner.errors import DataError
from lowres_ner.plugin import Language
from lowres_ner.text import Document, Source
from lowres_ner_documents import quality
from lowres_ner_documents.pages import file_name

log = logging.getLogger("lowres_ner")
MOST_BYTES = 200_000_000
# Related parts, in the order in which they follow the body.
_PARTS = ("footnotes", "endnotes", "header", "footer", "comments", "diagramData", "chart")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tab stops, text that a tracked change removed, and the pronunciation set above a word.
_NOT_TEXT = {"pPr", "del", "moveFrom", "rt"}
_NOT_READ = {
    "image": "picture",
    "oleObject": "embedded file",
    "package": "embedded file",
    "aFChunk": "embedded file",
}


def extract(path: Path, language: Language) -> Iterator[Document]:
    name = file_name(path)
    try:
        with zipfile.ZipFile(path) as archive:
            if (
                sum(part.file_size for part in archive.infolist() if part.filename.endswith((".xml", ".rels")))
                > MOST_BYTES
            ):
                raise DataError(f"its text unpacks to over {MOST_BYTES:,} bytes. Split it.", name)
            body = next(target for kind, target in _related(archive, "") if kind == "officeDocument")
            related = _related(archive, body)
            parts = [body, *(target for wanted in _PARTS for kind, target in related if kind == wanted)]
            paragraphs = [text for part in parts for text in _paragraphs(_parse(archive, part))]
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        KeyError,
        StopIteration,
        RuntimeError,
    ) as error:
        raise DataError(
            "this is not a whole DOCX file, or it has a password. Save it again as a Word document (.docx).",
            name,
        ) from error
    text = "\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
    if not text:
        raise DataError("there is no text in it. If it holds scans, save it as a PDF to have them read.", name)
    if left_out := [_NOT_READ[kind] for kind, _ in related if kind in _NOT_READ]:
        counts = " and ".join(f"{left_out.count(kind)} {kind}(s)" for kind in sorted(set(left_out)))
        log.warning("%s: %s left out. If they hold text, save the file as a PDF.", name, counts)
    if fault := quality.fault(text.replace("\t", " "), language):
        log.warning("%s: check this text, for %s. If so, save it as a PDF to have it read by OCR.", name, fault)
    yield Document(text, source=Source(name))


def _parse(archive: zipfile.ZipFile, part: str) -> Element:
    return ElementTree.fromstring(archive.read(part))


def _related(archive: zipfile.ZipFile, part: str) -> list[tuple[str, str]]:
    """The kind and the name of each part that this one refers to."""
    folder, name = posixpath.split(part)
    index = posixpath.join(folder, "_rels", f"{name}.rels")
    links = list(_parse(archive, index)) if index in archive.namelist() else []
    return [
        (
            link.attrib["Type"].rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
        )
        for link in links
        if link.get("TargetMode") != "External"
    ]


def _paragraphs(root: Element) -> list[str]:
    """A text box's paragraphs follow the one that it is anchored in."""
    found: list[list[str]] = []

    def walk(element: Element, paragraph: list[str]) -> None:
        tag = element.tag.rpartition("}")[2]
        if tag == "p":
            found.append(paragraph := [])
        elif tag == "t":
            paragraph.append(element.text or "")
        elif tag in _CHARACTERS:
            paragraph.append(_CHARACTERS[tag])
        if tag not in _NOT_TEXT:
            # Alternatives hold the same content, for newer and older programs.
            for child in element[:1] if tag == "AlternateContent" else element:
                walk(child, paragraph)

    walk(root, [])
    return ["".join(parts) for parts in found]
