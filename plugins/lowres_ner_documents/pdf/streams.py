"""Parsing a PDF with a limit on its packed streams, a few kilobytes of which could fill any memory."""

import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO

from pdfminer.lzw import LZWDecoder
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_FLATE_DECODE, LITERALS_LZW_DECODE, PDFStream

from lowres_ner_documents.pages import Unreadable

MAX_BYTES = 50_000_000


def parse_pages(file: BinaryIO) -> Iterator[PDFPage]:
    return PDFPage.create_pages(PDFDocument(_Parser(file)))


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise Unreadable(f"it unpacks to over {MAX_BYTES:,} bytes. Save it as an image, to have it read by OCR")


class _Stream(PDFStream):
    def get_data(self) -> bytes:
        """Not kept, or a long file would end up in memory whole."""
        data = self.rawdata or b""
        if self.decipher:
            data = self.decipher(self.objid or 0, self.genno or 0, data, self.attrs)
        for name, settings in self.get_filters():
            _measure(name, data)
            data = PDFStream({"Filter": name, "DecodeParms": settings}, data).get_data()
            check_bytes(len(data))
        return data


def _measure(filter: object, data: bytes) -> None:
    if filter in LITERALS_FLATE_DECODE:
        with suppress(zlib.error):  # pdfminer mends what it can.
            check_bytes(len(zlib.decompressobj().decompress(data, MAX_BYTES + 1)))
    elif filter in LITERALS_LZW_DECODE:
        size = 0
        for piece in LZWDecoder(io.BytesIO(data)).run():
            check_bytes(size := size + len(piece))


class _Parser(PDFParser):
    def push(self, *entries: Any) -> None:
        for place, value in entries:
            if isinstance(value, PDFStream):
                value = _Stream(value.attrs, value.rawdata or b"", value.decipher)
            super().push((place, value))
