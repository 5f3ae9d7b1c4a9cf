"""A web page as one document: the text that a browser shows before any script runs. Nothing is fetched."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cssselect2
import webencodings
from lxml import etree

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document
from lowres_ner_documents import notes
from lowres_ner_documents.appearance import BLACK, Appearance
from lowres_ner_documents.flow import Flow, Row, read_bytes, whole_number
from lowres_ner_documents.markup import css
from lowres_ner_documents.package import MAX_ELEMENTS

_CHARSET = re.compile(rb"<(?:meta\s[^>]{0,500}?charset|\?xml[^>]{0,100}?encoding)\s*=\s*[\"']?([\w-]+)", re.I)
_BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "br", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "legend",
    "li", "main", "nav", "ol", "option", "p", "pre", "section", "summary", "table", "td", "textarea", "th", "tr", "ul",
}  # fmt: skip
_NOT_CONTENT = {"head", "title", "script", "style", "template", "noscript", "noframes", "datalist", "rt", "rp", "xml"}
_COUNTED = dict.fromkeys(("img", "svg", "canvas", "video"), notes.PICTURE)
_COUNTED |= dict.fromkeys(("iframe", "frame", "object", "embed", "audio"), notes.EMBEDDED)
_COUNTED["del"] = notes.DELETED
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")


def extract(path: Path, language: Language) -> Iterator[Document]:
    flow = Flow(printable(path))
    read_html(read_bytes(path), flow)
    yield flow.document(language)


def decode(content: bytes, charset: str | None, flow: Flow) -> str:
    """The text, by its byte order mark, or else its declared character set, or else as UTF-8."""
    try:
        text: str = webencodings.decode(content, charset or "utf-8", errors="strict")[0]
    except (UnicodeError, LookupError) as error:
        raise DataError(f"its text is not in {charset or 'UTF-8'}. Save it as UTF-8.", flow.source) from error
    if "\0" in text:
        raise DataError("this is not text, for it has zero bytes. Save it again as UTF-8.", flow.source)
    return text


def read_html(content: bytes, flow: Flow, charset: str | None = None) -> None:
    """`charset` is what a mail declares for the page, and outranks the page's own."""
    if not charset and (declared := _CHARSET.search(content, 0, 4096)):
        # As in a browser: a declaration that could be read as ASCII is not in UTF-16.
        charset = None if declared[1].lower().startswith(b"utf-16") else declared[1].decode()
    text = decode(content, charset, flow)
    if text.count("<") > MAX_ELEMENTS:
        raise DataError(f"it has over {MAX_ELEMENTS:,} tags. Split it.", flow.source)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # A browser shows what follows these end tags, and libxml2 may drop it.
    root = etree.fromstring(re.sub(r"(?i)</(?:html|body)\s*>", "", text).encode() or b" ", parser)
    if root is None:
        return
    try:
        sheets = css.StyleSheets(s.text or "" for s in root.iter("style") if s.get("media", "").lower() != "print")
        _Reader(flow, sheets).add(cssselect2.ElementWrapper.from_html_root(root), Appearance(colour=BLACK), False, 0)
    except RecursionError as error:
        raise DataError("its styles are nested too deeply. Save it as a PDF.", flow.source) from error
    flow.end_paragraph()
    if any("stylesheet" in link.get("rel", "").lower() for link in root.iter("link")):
        flow.notes.append("Its linked style sheets were not fetched. Any text that they hide was read too.")


class _Reader:
    def __init__(self, flow: Flow, sheets: css.StyleSheets) -> None:
        self._flow, self._sheets = flow, sheets
        self._tables: list[list[Row]] = []
        self._space = False

    def add(self, wrapper: Any, look: Appearance, preformatted: bool, depth: int) -> None:
        element, flow = wrapper.etree_element, self._flow
        flow.check_nesting(depth)
        if element.tag in _NOT_CONTENT:
            return
        style = self._sheets.style(wrapper)
        if css.is_removed(style) or _is_unchosen(element):
            flow.add("".join(element.itertext()), visible=False)
            return
        if element.tag in _COUNTED:
            flow.left_out[_COUNTED[element.tag]] += 1
            if element.tag != "del":
                flow.add_gap()
            return
        look = css.with_style(look, style)
        preformatted = style["white-space"].startswith("pre") if "white-space" in style else preformatted
        is_block = element.tag in _BLOCKS or style.get("display", "inline").split("-")[0] not in ("inline", "contents")
        first = flow.end_paragraph() if is_block else 0
        if element.tag == "table":
            self._tables.append(flow.add_table())
        elif element.tag == "tr" and self._tables:
            self._tables[-1].append([])
        elif element.tag == "input" and element.get("type") not in ("checkbox", "radio"):
            self._add_text(f" {element.get('value', '')} ", look, False)
        is_note_mark = element.tag in ("sup", "a") and "".join(element.itertext()).strip().isdigit()
        if is_note_mark:
            flow.add_gap()
        closed = element.tag == "details" and "open" not in element.attrib
        own_look = Appearance(hidden=True) if closed else look
        self._add_text(element.text, own_look, preformatted)
        for child in wrapper.iter_children():
            self.add(child, look, preformatted, depth + 1)
            self._add_text(child.etree_element.tail, own_look, preformatted)
        if element.tag == "table":
            self._tables.pop()
        elif element.tag in ("td", "th") and self._tables and self._tables[-1]:
            flow.add_cell(self._tables[-1][-1], first, whole_number(element.get("colspan"), 1))
        if is_note_mark:
            flow.add_gap()
        if is_block:
            flow.end_paragraph()

    def _add_text(self, text: str | None, look: Appearance, preformatted: bool) -> None:
        """White space becomes one space, and only once a word follows it in the same paragraph."""
        if not text:
            return
        if preformatted:
            for number, line in enumerate(text.split("\n")):
                if number:
                    self._flow.end_paragraph()
                self._flow.add(line, look.visible)
            return
        text = _WHITE_SPACE.sub(" ", text)
        self._space |= text.startswith(" ")
        if words := text.strip(" "):
            self._flow.add(" " + words if self._space and self._flow.current else words, look.visible)
            self._space = text.endswith(" ") or (self._space and not look.visible)


def _is_unchosen(element: Any) -> bool:
    """A drop-down list shows one of its options."""
    if element.tag != "option" or "selected" in element.attrib:
        return False
    return element.getprevious() is not None or element.getparent().find("option[@selected]") is not None
