"""A redacted DOCX: a new file, filled in from the template that reading the original gave."""

import io
import re
import zipfile
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language, Picture, RedactedText
from lowres_ner_documents.flow import Flow
from lowres_ner_documents.redacting import check_unchanged, preview
from lowres_ner_documents.word import drawings
from lowres_ner_documents.word.pictures import shown_pixels
from lowres_ner_documents.word.reading import DocxFile, read_docx
from lowres_ner_documents.word.template import PictureSlot, TextSlot

_SCHEMAS = "http://schemas.openxmlformats.org"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_NAMESPACES = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{_LINKS}" {drawings.NAMESPACES}'
_ROOTS = {"header": "hdr", "footer": "ftr"}
_BREAKS = {"\t": "<w:tab/>", "\n": "<w:br/>"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CURRENT_WORD = (
    '<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" '
    'w:val="15"/></w:compat>'
)


def write(path: Path, language: Language, texts: Sequence[RedactedText], keep: Collection[str]) -> bytes:
    with path.open("rb") as file:
        original = read_docx(file, Flow(printable(path)), keep_templates=True)
        check_unchanged(path, [original.flow.text()], texts)
        content = _zipped(_parts(original, texts[0], keep))
    if _squeezed(read_back(content, language)) != _squeezed(texts[0].text):
        message = "its redacted copy does not read back as the redacted text. Save it as a PDF, and redact that."
        raise DataError(message, printable(path))
    return content


def read_back(content: bytes, _: Language) -> str:
    return read_docx(io.BytesIO(content), Flow("the redacted copy"), keep_templates=False).flow.text()


def pictures(path: Path, _: Language) -> Iterator[Picture]:
    with path.open("rb") as file:
        original = read_docx(file, Flow(printable(path)), keep_templates=True)
        for template in original.templates.values():
            for slot in template:
                if isinstance(slot, PictureSlot) and (image := shown_pixels(original.package, slot)):
                    yield Picture(slot.id, None, preview(image))


def _squeezed(text: str) -> str:
    return "".join(_NOT_XML.sub("", text).split())


def _pieces(slot: TextSlot, text: RedactedText, ends: list[int]) -> Iterator[tuple[str, bool]]:
    """What is left of a slot's text, and each placeholder that begins in it, marked True."""
    if slot.paragraph.start is None:
        yield slot.text, False
        return
    done = start = slot.paragraph.start + slot.offset
    end = start + len(slot.text)
    for number in range(bisect_right(ends, start), len(ends)):
        replacement = text.replacements[number]
        if replacement.start >= end:
            break
        yield text.original[done : max(replacement.start, done)], False
        # A replacement may begin with white space that is in no slot, such as the end of a paragraph.
        hidden = text.original[replacement.start : replacement.end]
        if start <= replacement.start + (len(hidden) - len(hidden.lstrip()) if hidden.strip() else 0) < end:
            yield replacement.text, True
        done = min(replacement.end, end)
    yield text.original[done:end], False


def _text_xml(slot: TextSlot, text: RedactedText, ends: list[int]) -> str:
    pieces = [piece for piece in _pieces(slot, text, ends) if piece[0]]
    if slot.is_label:
        return f"<w:lvlText w:val={quoteattr(''.join(piece for piece, _ in pieces))}/>"
    if slot.xml and pieces == [(slot.text, False)]:
        return f"<w:r>{slot.properties}{slot.xml}</w:r>"
    runs = ""
    for piece, is_placeholder in pieces:
        # In a right-to-left run, Word would put a placeholder's number before its name.
        properties = re.sub(r"<w:(?:rtl|cs)\b[^>]*>", "", slot.properties) if is_placeholder else slot.properties
        parts = filter(None, re.split("([\t\n])", _NOT_XML.sub("", piece)))
        content = "".join(_BREAKS.get(part) or f'<w:t xml:space="preserve">{escape(part)}</w:t>' for part in parts)
        runs += f"<w:r>{properties}{content}</w:r>"
    return runs


def _parts(original: DocxFile, text: RedactedText, keep: Collection[str]) -> Iterator[tuple[str, str | bytes]]:
    ends = [replacement.end for replacement in text.replacements]
    settings = "<w:displayBackgroundShape/>" if original.background else ""
    settings += "<w:evenAndOddHeaders/>" if original.even_headers else ""
    templates = original.templates | {"settings": [settings + _CURRENT_WORD]}
    kinds = {name: name.rstrip("0123456789") for name in templates}
    yield "[Content_Types].xml", _content_types(kinds)
    yield "_rels/.rels", _links_xml([("document", "officeDocument", "word/document.xml")])
    for name, template in templates.items():
        links = [(part, kinds[part], f"{part}.xml") for part in kinds if name == "document" and part != name]
        pieces = []
        for slot in template:
            if isinstance(slot, str):
                pieces.append(slot)
            elif isinstance(slot, TextSlot):
                pieces.append(_text_xml(slot, text, ends))
            elif slot.id in keep and (image := shown_pixels(original.package, slot)):
                image.save(data := io.BytesIO(), "PNG")
                yield f"word/media/{slot.id}.png", data.getvalue()
                links.append((slot.id, "image", f"media/{slot.id}.png"))
                pieces.append(drawings.picture_xml(slot.shape, slot.number, slot.id))
        content, root = "".join(pieces), _ROOTS.get(kinds[name], name)
        if name == "document":
            background = f'<w:background w:color="{original.background}"/>' if original.background else ""
            content = f"{background}<w:body>{content}</w:body>"
        yield f"word/{name}.xml", f"<w:{root} {_NAMESPACES}>{content}</w:{root}>"
        if links:
            yield f"word/_rels/{name}.xml.rels", _links_xml(links)


def _content_types(kinds: dict[str, str]) -> str:
    word = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    overrides = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{word}.{kind.replace("document", "document.main")}+xml"/>'
        for name, kind in kinds.items()
    )
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="png" ContentType="image/png"/>'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{overrides}</Types>"
    )


def _links_xml(links: list[tuple[str, str, str]]) -> str:
    rows = (f'<Relationship Id="{name}" Type="{_LINKS}/{kind}" Target="{target}"/>' for name, kind, target in links)
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{"".join(rows)}</Relationships>'


def _zipped(parts: Iterator[tuple[str, str | bytes]]) -> bytes:
    """The parts carry no dates, so the same redaction always gives the same bytes."""
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in parts:
            if isinstance(content, str):
                content = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{content}'
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return data.getvalue()
