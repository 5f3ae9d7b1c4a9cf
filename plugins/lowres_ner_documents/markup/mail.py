"""A saved mail (.eml) or web archive (.mht) as one document: the headers that a mail program shows, and the body."""

import email
import email.policy
from collections.abc import Iterator
from email import errors
from email.message import Message
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document
from lowres_ner_documents import notes
from lowres_ner_documents.flow import Flow, read_bytes
from lowres_ner_documents.markup import html
from lowres_ner_documents.package import refusing_damage

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
MAX_HEADER = 20_000  # The standard library's parser takes quadratic time over one.
_DAMAGED = "this is not a whole mail. Save it again from the mail program, as .eml."
_LOSES_TEXT = (
    errors.StartBoundaryNotFoundDefect,
    errors.CloseBoundaryNotFoundDefect,
    errors.NoBoundaryInMultipartDefect,
    errors.InvalidBase64LengthDefect,
    errors.InvalidBase64CharactersDefect,
)


def extract(path: Path, language: Language) -> Iterator[Document]:
    flow = Flow(printable(path))
    read_mail(read_bytes(path), flow)
    yield flow.document(language)


def read_mail(content: bytes, flow: Flow) -> None:
    with refusing_damage(flow, _DAMAGED):
        message = email.message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip())
        if not message.keys():
            raise DataError(_DAMAGED, flow.source)
        _add_message(message, flow, 0)


def _add_message(message: Message, flow: Flow, depth: int) -> None:
    raw = {name.lower(): value for name, value in message.raw_items()}
    for name in _HEADERS:
        if len(value := raw.get(name.lower(), "")) > MAX_HEADER:
            raise DataError(f"its {name} header has over {MAX_HEADER:,} characters. Shorten it.", flow.source)
        if value:
            # Read as a subject is, which decodes names and leaves addresses as they are written.
            text = str(email.policy.default.header_fetch_parse("Subject", value))
            flow.add_lines(f"{name}: {' '.join(text.split())}")
    _add_part(message, flow, depth)


def _add_part(part: Message, flow: Flow, depth: int) -> None:
    flow.check_nesting(depth)
    kind, payload = part.get_content_type(), part.get_payload() if part.is_multipart() else None
    children = [child for child in payload if isinstance(child, Message)] if isinstance(payload, list) else []
    if kind in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise DataError("this mail is encrypted or sealed. Open it, and print it to a PDF.", flow.source)
    if part.get_content_disposition() == "attachment":
        flow.left_out[notes.ATTACHMENT] += 1
    elif kind == "message/rfc822":
        _add_message(children[0], flow, depth + 2)
    elif kind == "multipart/alternative" and children:
        # A mail program shows the last form that it can. The plain one may hold what that one hides.
        readable = [c for c in children if c.is_multipart() or c.get_content_type() in ("text/plain", "text/html")]
        _add_part((readable or children)[-1], flow, depth + 1)
    elif kind == "multipart/related" and children:
        _add_part(children[0], flow, depth + 1)
    elif children:
        for child in children:
            _add_part(child, flow, depth + 1)
    elif kind in ("text/plain", "text/html"):
        _add_body(part, flow)
    else:
        flow.left_out[notes.ATTACHMENT] += 1
    if any(isinstance(defect, _LOSES_TEXT) for defect in part.defects):
        raise DataError(_DAMAGED, flow.source)


def _add_body(part: Message, flow: Flow) -> None:
    content, charset = part.get_payload(decode=True), part.get_content_charset()
    assert isinstance(content, bytes)
    if any(isinstance(defect, _LOSES_TEXT) for defect in part.defects):
        raise DataError(_DAMAGED, flow.source)
    charset = {"us-ascii": None, "unicode": "utf-16"}.get(charset or "", charset)
    if part.get_content_type() == "text/html":
        html.read_html(content, flow, charset)
        return
    text = html.decode(content, charset, flow).replace("\r\n", "\n")
    if str(part.get_param("format", "")).lower() == "flowed":  # A space at a line's end marks a wrapped line.
        text = text.replace(" \n", "" if str(part.get_param("delsp", "")).lower() == "yes" else " ")
    flow.add_lines(text)
