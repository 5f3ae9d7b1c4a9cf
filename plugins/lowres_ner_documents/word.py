"""A DOCX file as one document, a paragraph a line.

The XML is read directly, since python-docx shows neither notes, text boxes nor tracked insertions.
No tree is built of it, which would take tens of times its size.
"""

import logging
import posixpath
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import InputFile, Language
from lowres_ner.text import Document, Source
from lowres_ner_documents import quality

log = logging.getLogger("lowres_ner")
MOST_BYTES, MOST_NESTING = 200_000_000, 1000
_SAMPLE = 500_000  # Characters enough to tell a legacy font by. The check takes 100 bytes for each.
# Related parts, in the order in which they follow the body.
_PARTS = ("footnotes", "endnotes", "header", "footer", "comments", "diagramData", "chart")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tab stops, text that a tracked change removed, and the pronunciation set above a word.
_NOT_TEXT = {"pPr", "del", "moveFrom", "rt"}
_NOT_READ = {"image": "picture", "oleObject": "embedded file", "package": "embedded file", "aFChunk": "embedded file"}


def extract(path: Path, language: Language) -> Iterator[Document]:
    name = printable(path)
    with path.open("rb") as file:
        try:
            package = _Package(zipfile.ZipFile(file), name)
            body = next(target for kind, target in package.related("") if kind == "officeDocument")
            related = package.related(body)
            found = _Paragraphs(name)
            for part in dict.fromkeys([body, *(to for wanted in _PARTS for kind, to in related if kind == wanted)]):
                package.parse(part, found.start, found.end, found.text)
        except DataError:
            raise
        except Exception as error:  # zipfile, expat and the codecs raise a dozen kinds on a damaged file.
            message = "this is not a whole DOCX file, or it has a password. Save it again as a Word document (.docx)."
            raise DataError(message, name) from error
    paragraphs = map("".join, found.paragraphs)
    text = "\n".join(paragraph for paragraph in paragraphs if paragraph.strip())
    if not text:
        raise DataError("there is no text in it. If it holds scans, save it as a PDF to have them read.", name)
    if left_out := [_NOT_READ[kind] for kind, _ in related if kind in _NOT_READ]:
        counts = " and ".join(f"{left_out.count(kind)} {kind}(s)" for kind in sorted(set(left_out)))
        log.warning("%s: %s left out. If they hold text, save the file as a PDF.", name, counts)
    if fault := quality.fault(text[:_SAMPLE].replace("\t", " "), language):
        log.warning("%s: check this text, for %s. If so, save it as a PDF to have it read by OCR.", name, fault)
    yield Document(text, source=Source(name))


class _Package:
    """The zip file's parts, of which only so many bytes are unpacked."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name, self._unpacked = archive, name, 0

    def parse(
        self,
        part: str,
        start: Callable[[str, dict[str, str]], None],
        end: Callable[[str], None] | None = None,
        text: Callable[[str], None] | None = None,
    ) -> None:
        info = self._archive.getinfo(part)
        self._unpacked += info.file_size
        if self._unpacked > MOST_BYTES:
            raise DataError(f"its text unpacks to over {MOST_BYTES:,} bytes. Split it.", self._name)
        # The standard allows no other packing and no DOCTYPE. Either could swell past the stated size.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            _forbidden()
        parser = expat.ParserCreate(namespace_separator="}")
        parser.buffer_text, parser.StartDoctypeDeclHandler = True, _forbidden
        parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
        with self._archive.open(info) as stream:
            # Not ParseFile, whose small blocks make a long tag slow.
            while block := stream.read(2**20):
                parser.Parse(block)
        parser.Parse(b"", True)

    def related(self, part: str) -> list[tuple[str, str]]:
        """The kind and the name of each part that this one refers to."""
        folder, name = posixpath.split(part)
        links = []

        def add(_: str, link: dict[str, str]) -> None:
            if "Target" in link and link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, link["Target"])).lstrip("/")
                links.append((link["Type"].rpartition("/")[2], target))

        if (index := posixpath.join(folder, "_rels", f"{name}.rels")) in self._archive.namelist():
            self.parse(index, add)
        return links


def _forbidden(*_: object) -> None:
    raise ValueError("no DOCX file has this")


@dataclass(slots=True)
class _Element:
    tag: str
    paragraph: list[str]
    hides_children: bool


class _Paragraphs:
    """Gathers text as the XML goes by. A text box's paragraphs follow the one that it is anchored in."""

    def __init__(self, name: str) -> None:
        self.paragraphs: list[list[str]] = []
        self._source, self._size = Source(name), 0
        self._open = [_Element("", [], False)]

    def start(self, name: str, _: object) -> None:
        if len(self._open) > MOST_NESTING:
            message = f"its XML is nested over {MOST_NESTING:,} levels deep. Save it again, or as plain text."
            raise DataError(message, self._source)
        parent = self._open[-1]
        tag = "" if parent.hides_children else name.rpartition("}")[2]
        self._open.append(_Element(tag, [] if tag == "p" else parent.paragraph, not tag or tag in _NOT_TEXT))
        # Alternatives hold the same content, for newer and older programs.
        parent.hides_children |= parent.tag == "AlternateContent"
        if tag == "p":
            self.paragraphs.append(self._open[-1].paragraph)
        elif tag in _CHARACTERS:
            self._add(_CHARACTERS[tag])

    def end(self, _: str) -> None:
        closed = self._open.pop()
        if closed.tag == "p" and not closed.paragraph and self.paragraphs[-1] is closed.paragraph:
            self.paragraphs.pop()

    def text(self, text: str) -> None:
        if self._open[-1].tag == "t":
            self._add(text)

    def _add(self, text: str) -> None:
        self._size += len(text)
        InputFile.check_size(self._source, self._size)
        self._open[-1].paragraph.append(text)
