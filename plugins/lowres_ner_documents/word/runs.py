"""The content of a Word file's runs: text, symbols, fields and the marks of notes."""

import re
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from lowres_ner_documents.flow import Flow, whole_number
from lowres_ner_documents.word.formatting import attributes
from lowres_ner_documents.word.template import Template, TextSlot

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MARKS = ("footnoteRef", "endnoteRef", "separator", "continuationSeparator")
_PAGE_FIELD = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b", re.I)
_DINGBATS = re.compile(r"W(?:ing|eb)dings(?: [23])?")
TAGS = {"t", "sym", "symEx", "fldChar", "instrText", "footnoteReference", "endnoteReference", *_CHARACTERS, *_MARKS}


@dataclass(slots=True)
class _Field:
    """A field that is open. Its code comes first, and is never shown; its result follows."""

    code: str = ""
    in_code: bool = True
    kept: bool = False


class Runs:
    """Adds the content of runs to the text and to the template, where each piece gets a run of its own."""

    def __init__(self, flow: Flow, template: Template, notes: dict[tuple[str, int], None]) -> None:
        self._flow, self._template, self._notes = flow, template, notes
        self._fields: list[_Field] = []

    @property
    def in_field_code(self) -> bool:
        return any(field.in_code for field in self._fields)

    def add(self, element: Element, properties: str, visible: bool) -> None:
        tag = element.tag
        if tag == "fldChar":
            self.field_mark(element.get("fldCharType"), visible)
        elif tag == "instrText" and self._fields:
            self.field_code(element.text or "")
        elif self.in_field_code:
            return
        elif not visible:
            self._flow.add(element.text or "", visible=False)
        elif tag == "t":
            self.text(element.text or "", properties)
        elif tag in _CHARACTERS:
            self.text(_CHARACTERS[tag], properties, f"<w:br{attributes(element)}/>" if tag == "br" else None)
        elif tag in ("sym", "symEx"):
            self._symbol(element, properties)
        elif tag.endswith("Reference"):
            self._notes[tag.removesuffix("Reference"), (number := whole_number(element.get("id")))] = None
            self._template.append(f'<w:r>{properties}<w:{tag} w:id="{number}"/></w:r>')
            self._flow.add_gap()
        elif tag in _MARKS:
            self._template.append(f"<w:r>{properties}<w:{tag}/></w:r>")

    def text(self, text: str, properties: str = "", xml: str | None = None, is_label: bool = False) -> None:
        if text:
            self._flow.add(text)
            paragraph = self._flow.paragraph()
            self._template.append(TextSlot(paragraph, paragraph.length - len(text), text, properties, xml, is_label))

    def _symbol(self, element: Element, properties: str) -> None:
        """A symbol font's character has no meaning in Unicode, so it is read as a space."""
        digits, font = element.get("char", ""), element.get("font", "")
        code = int(digits, 16) if re.fullmatch("[0-9A-Fa-f]{1,5}", digits) else 0
        if _DINGBATS.fullmatch(font):
            self.text(" ", properties, f'<w:sym w:font="{font}" w:char="{code:04X}"/>')
        else:
            self.text(chr(code) if code > 0xFF and chr(code).isprintable() else " ", properties)

    def field_code(self, text: str) -> None:
        self._fields[-1].code = (self._fields[-1].code + text)[:100]

    def field_mark(self, kind: str | None, visible: bool) -> None:
        """Only page numbers stay fields. Any other field becomes the text that it shows."""
        if kind == "begin":
            self._fields.append(_Field())
            self._flow.check_nesting(len(self._fields))
        elif self._fields:
            field, was_in_code = self._fields[-1], self._fields[-1].in_code
            field.in_code = False
            if was_in_code and visible and not self.in_field_code and (found := _PAGE_FIELD.match(field.code)):
                field.kept = True
                code = f"<w:r><w:instrText>{found[1].upper()}</w:instrText></w:r>"
                self._template.append(_mark("begin") + code + _mark("separate"))
            if kind == "end" and self._fields.pop().kept:
                self._template.append(_mark("end"))


def _mark(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'
