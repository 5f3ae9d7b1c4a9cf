"""An RTF file as one document.

striprtf's own function reads hidden and deleted text, and drops notes and headers, so only its tables are used.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from striprtf.striprtf import charset_map, destinations, specialchars

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document
from lowres_ner_documents import notes
from lowres_ner_documents.appearance import MIN_BAND_POINTS, WHITE, Appearance, lightness
from lowres_ner_documents.flow import Flow, Paragraph, read_bytes
from lowres_ner_documents.markup import rtf_tables

_TOKEN = re.compile(rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.S)
_FONT = re.compile(rb"\\f(\d{1,9})[^;]{0,200}?\\fcharset(\d{1,3})")
_COLOUR = re.compile(rb"\\red(\d{1,3})\s*\\green(\d{1,3})\s*\\blue(\d{1,3})")
_RECTANGLE = re.compile(rb"shapeType\}\s*\{\\sv [12]\}")
_SEE_THROUGH = re.compile(rb"\\shptxt|\\shpfblwtxt1|fillOpacity|fFilled\}\s*\{\\sv 0|fBehindDocument\}\s*\{\\sv 1")
_CHARACTERS = specialchars | {"zwj": "\u200d", "zwnj": "\u200c", "-": "", "_": "-"}
_PARAGRAPH_ENDS = {"par", "sect", "page", "nestcell", "\n", "\r"}
# Groups whose text is shown, but not as a part of the paragraph that they are in.
_MARGINS = {side + pages for side in ("header", "footer") for pages in ("", "l", "r", "f")}
_ASIDES = {"footnote", "shptxt", "dptxbxtext", *_MARGINS}
_TRANSPARENT = {"shp", "shpgrp", "shpinst", "do", "object", "result", "upr", "ud", "shppict"}
_SKIPPED = (destinations | {"listtext", "nonshppict"}) - _ASIDES - _TRANSPARENT
_COUNTED = {"annotation": notes.COMMENT, "pict": notes.PICTURE, "objdata": notes.EMBEDDED}
_COLOUR_WORDS = ("cf", "highlight", "chcbpat", "cb")
_CODE_PAGES = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_DAMAGED = "this is not a whole RTF file. Get another copy of it, or save it again."


def extract(path: Path, language: Language) -> Iterator[Document]:
    flow = Flow(printable(path))
    read_rtf(read_bytes(path), flow)
    yield flow.document(language)


def read_rtf(content: bytes, flow: Flow) -> None:
    if not content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{\\rtf"):
        raise DataError(_DAMAGED, flow.source)
    # Word shows such a file garbled, and a name in it could be recovered but not found.
    if not content[3:].isascii() and b"\\ansicpg65001" not in content and _is_utf8(content):
        raise DataError("its text is in UTF-8, which it does not declare. Save it as .docx or plain text.", flow.source)
    try:
        _Reader(content, flow).read()
    except (UnicodeError, LookupError) as error:
        message = "its text is not in the character set that it declares. Save it again, as .docx."
        raise DataError(message, flow.source) from error


def _blacks_out(shape: bytes, in_margin: bool) -> bool:
    """Whether a shape is a filled, empty rectangle in front of the text, and neither a ruled line nor a letterhead."""
    edges = (re.search(rb"\\shp%s(-?\d{1,9})" % side, shape) for side in (b"top", b"bottom", b"left", b"right"))
    top, bottom, left, right = (int(edge[1]) / 20 if edge else 0 for edge in edges)
    thick = bottom - top >= 5 and not (in_margin and right - left >= MIN_BAND_POINTS)
    return bool(thick and b"\\shpwr3" in shape and _RECTANGLE.search(shape) and not _SEE_THROUGH.search(shape))


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content


@dataclass(slots=True)
class _Group:
    """The state within a pair of braces. `resume` is the paragraph to go on with after an aside."""

    look: Appearance
    start: int = 0
    name: str = ""
    skipped: bool = False
    deleted: bool = False
    font: int | None = None
    fallbacks: int = 1
    resume: Paragraph | None = None


class _Reader:
    def __init__(self, content: bytes, flow: Flow) -> None:
        self._content, self._flow, self._place = content, flow, content.index(b"{")
        self._groups = [_Group(Appearance())]
        self._encoding, self._fonts, self._colours = "cp1252", dict[int | None, str](), dict[int, float]()
        self._default_font: int | None = None
        # Bytes wait to be decoded together, and so do the halves of a surrogate pair.
        self._bytes, self._units, self._to_skip, self._optional = bytearray(), bytearray(), 0, False
        self._tables = rtf_tables.RtfTables(flow)

    def read(self) -> None:
        while token := _TOKEN.search(self._content, self._place):
            self._place = token.end()
            word, number, byte, symbol, brace, text = token.groups()
            if byte or text:
                self._add_bytes(text or bytes.fromhex(byte.decode()))
            elif word == b"u" and number:
                self._flush_bytes()
                self._units += (int(number) % 65_536).to_bytes(2, "little")
                self._to_skip = self._groups[-1].fallbacks
            elif word == b"uc":
                self._groups[-1].fallbacks = max(int(number or 1), 0)
            else:
                self._flush_bytes()
                self._flush_units()
                self._to_skip = 0
                if not brace:
                    self._control((word or symbol).decode("latin-1"), int(number) if number else None)
                elif self._brace(brace):
                    return
        raise DataError(_DAMAGED, self._flow.source)

    def _add_bytes(self, data: bytes) -> None:
        """The bytes after a Unicode character stand in for it, for old programs."""
        data, self._to_skip = data[self._to_skip :], max(self._to_skip - len(data), 0)
        if data and not self._groups[-1].skipped:
            self._flush_units()
            self._bytes += data

    def _flush_bytes(self) -> None:
        if self._bytes:
            font = self._default_font if self._groups[-1].font is None else self._groups[-1].font
            self._add(self._bytes.decode("ascii" if self._bytes.isascii() else self._fonts.get(font, self._encoding)))
            self._bytes.clear()

    def _flush_units(self) -> None:
        if self._units:
            self._add(self._units.decode("utf-16-le", "replace"))
            self._units.clear()

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        if not (group.skipped or group.deleted):
            look, shade = group.look, self._tables.shade
            self._flow.add(
                text, (look if shade is None or look.background != WHITE else replace(look, background=shade)).visible
            )

    def _brace(self, brace: bytes) -> bool:
        """Open or close a group, and say whether that ends the file."""
        if brace == b"{":
            outer = self._groups[-1]
            # \upr holds its text twice: first for old programs, and then in Unicode.
            skipped, outer.name = outer.skipped or outer.name == "upr", "" if outer.name == "upr" else outer.name
            self._groups.append(replace(outer, start=self._place, name="", skipped=skipped, resume=None))
            self._flow.check_nesting(len(self._groups))
            return False
        group = self._groups.pop()
        if group.name == "fonttbl":
            fonts = _FONT.findall(self._content, group.start, self._place)
            self._fonts = {
                int(f): charset_map[int(code)] for f, code in fonts if int(code) in charset_map and int(code)
            }
        elif group.name == "colortbl":
            entries = map(_COLOUR.search, self._content[group.start : self._place].split(b";", 10_000))
            self._colours = {n: lightness(*map(int, entry.groups())) for n, entry in enumerate(entries) if entry}
        elif group.name == "shp":
            if _blacks_out(self._content[group.start : self._place], any(g.name in _MARGINS for g in self._groups)):
                raise DataError(notes.COVERED, self._flow.source)
        elif group.name in _ASIDES:
            self._flow.current = group.resume
            self._flow.add_gap()
        return len(self._groups) == 1

    def _control(self, word: str, number: int | None) -> None:
        group, optional, self._optional = self._groups[-1], self._optional, word == "*"
        if word == "bin":
            self._place += max(number or 0, 0)
        elif group.skipped or word == "*":
            return
        elif word in _ASIDES:
            group.name, group.resume = word, self._flow.current
            self._flow.end_paragraph()
        elif word in _TRANSPARENT:
            group.name = word
        elif word in _SKIPPED or optional:
            group.name, group.skipped = word, True
            if word in _COUNTED:
                self._flow.left_out[_COUNTED[word]] += 1
            if word == "pict":
                self._flow.add_gap()
        elif word in rtf_tables.CONTROL_WORDS:
            self._tables.control(word, self._colours.get(number or 0))
        elif word in _PARAGRAPH_ENDS:
            self._flow.end_paragraph()
            self._tables.end_paragraph()
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        else:
            self._format(group, word, number)

    def _format(self, group: _Group, word: str, number: int | None) -> None:
        look = group.look
        if word == "plain":
            group.look, group.deleted, group.font = Appearance(background=look.background), False, None
        elif word in ("pard", "cbpat"):
            group.look = replace(look, background=self._colours.get(number or 0, WHITE))
        elif word == "v":
            group.look = replace(look, hidden=number != 0)
        elif word in ("fs", "afs") and number is not None and (word == "fs" or number):
            group.look = replace(look, size=number / 2)
        elif word in _COLOUR_WORDS:
            colour = self._colours.get(number or 0)
            group.look = replace(look, colour=colour) if word == "cf" else replace(look, highlight=colour)
        elif word == "deleted":
            group.deleted = number != 0
            self._flow.left_out[notes.DELETED] += group.deleted
        elif word == "f":
            group.font = number
        elif word == "deff":
            self._default_font = number
        elif word == "ansicpg" or word in _CODE_PAGES:
            self._encoding = _CODE_PAGES.get(word) or f"cp{number or 1252}"
