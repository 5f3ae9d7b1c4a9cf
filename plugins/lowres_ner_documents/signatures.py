"""Telling a file's kind from its first bytes, and naming the kinds that are not read.

Markup must not pass for plain text: a name in it may be spelt in escapes, which no tagger would find.
"""

import codecs
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document

OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""Opens the Office files of before 2007, and newer ones that have a password."""
_ZIP, _HEAD = b"PK\x03\x04", 65_536
_IMAGE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|II\*\0|MM\0\*|RIFF.{4}WEBP|BM.{4}\0{4}", re.S)
_WORD_PART = re.compile(rb"PK\x03\x04.{26}word/", re.S)
_PROLOGUE = re.compile(rb"(?:<\?xml[^>]*>|<!--.*?-->|\s)*+", re.S)
_PAGE = re.compile(rb"<(?:!doctype\s+html|html|head|body|meta)[\s>]", re.I)
# A corpus may open with a tag as its first token, which is then followed by a label.
_FRAGMENT = re.compile(
    rb"<(p|div|table|h[1-6]|span|ul|ol|article|section|style)\b[^>]*>(?![ \t]+O\s).*</\1>", re.I | re.S
)
_HEADERS = re.compile(rb"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*+){2,}+")
# A typed memo has From and Subject too, so only the headers that a program adds count.
_MAIL_HEADER = re.compile(rb"^(?:MIME-Version|Message-ID|Received|Return-Path|Content-T[a-z-]+):", re.I | re.M)
_OLD_WORD = "this is an old Word file (.doc). Open it in Word or LibreOffice, and save it as .docx."
_OUTLOOK = "this is an Outlook message (.msg). Save it as .eml, or print it to a PDF."
_BASE64 = "this is base64-encoded. Decode it first."
_UNSUPPORTED_TEXT = {
    rb"<\?xml\s|<(?:TEI|svg|w:document)[\s>]": "this is XML. Save it as .docx, as a PDF or as plain text.",
    rb"(?:%.*\n\s*)*+\\documentclass": "this is LaTeX source. Typeset it, and give the PDF.",
    rb"%!PS": "this is PostScript. Convert it to a PDF.",
    rb"From \S+ .*\d\d:\d\d.*\n[!-9;-~]+:": "this is a mailbox (mbox). Save its messages as .eml files.",
    # A list of hashes has letters of one case only.
    rb"(?=.{,59}[A-Z])(?=.{,59}[a-z])(?=.{,59}\d)(?:(?:[A-Za-z0-9+/]{60,}\r?\n){2}|[A-Za-z0-9+/]{200})": _BASE64,
}


def _markup(head: bytes) -> bytes:
    """The start of a text, with its ASCII letters as single bytes."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        head = head.decode("utf-16", "replace").encode()
    return head.removeprefix(codecs.BOM_UTF8).lstrip()


def is_pdf(head: bytes) -> bool:
    return _markup(head).startswith(b"%PDF-")


def is_image(head: bytes) -> bool:
    return bool(_IMAGE.match(head))


def is_docx(head: bytes) -> bool:
    return head.startswith(_ZIP) and bool(_WORD_PART.search(head))


def is_odt(head: bytes) -> bool:
    flat = _markup(head).startswith(b"<?xml") and b"<office:document " in head
    return (flat or head.startswith(_ZIP)) and b"application/vnd.oasis.opendocument.text" in head[:8192]


def is_rtf(head: bytes) -> bool:
    return _markup(head).startswith(b"{\\rtf")


def is_html(head: bytes) -> bool:
    start = _PROLOGUE.sub(b"", _markup(head), count=1)
    return bool(_PAGE.match(start) or _FRAGMENT.match(start))


def is_mail(head: bytes) -> bool:
    headers = _HEADERS.match(_markup(head))
    return bool(headers and _MAIL_HEADER.search(headers[0]) and re.search(rb"(?im)^(?:From|MIME-V)", headers[0]))


def is_unsupported(head: bytes) -> bool:
    return _why_unsupported(head) is not None


def _why_unsupported(head: bytes) -> str | None:
    if head.startswith(OLE):
        if head[512:514] == b"\xec\xa5" or "WordDocument".encode("utf-16-le") in head:
            return _OLD_WORD
        return _OUTLOOK if "__substg1.0_".encode("utf-16-le") in head else None
    if head.startswith(b"\x1f\x8b"):
        try:
            inner = zlib.decompressobj(wbits=31).decompress(head, _HEAD)
        except zlib.error:
            return None
        kinds = (is_pdf, is_image, is_docx, is_odt, is_rtf, is_html, is_mail)
        if any(kind(inner) for kind in kinds) or _markup(inner).startswith(b"<?xml"):
            return "this is a gzipped document, not plain text. Unpack it first."
        return None
    text = _markup(head)
    return next((why for pattern, why in _UNSUPPORTED_TEXT.items() if re.match(pattern, text)), None)


def refuse(path: Path, _: Language) -> Iterator[Document]:
    """Raise the error that names a file's kind and its remedy."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
    by_suffix = _OUTLOOK if path.suffix.lower() == ".msg" else _OLD_WORD
    if not head.startswith(OLE):
        by_suffix = f"this is not a whole {path.suffix} file. If it is plain text, rename it to end in .txt."
    raise DataError(_why_unsupported(head) or by_suffix, printable(path))
