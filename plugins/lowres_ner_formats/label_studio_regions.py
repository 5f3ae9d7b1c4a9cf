"""The kinds of region that Label Studio marks: in plain text, in HTML, in paragraphs, and in an uploaded file."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from html.parser import HTMLParser
from itertools import accumulate
from urllib.parse import unquote

from lowres_ner.plugin import InputFile, quote
from lowres_ner.text import Span
from lowres_ner_formats import spans as rules
from lowres_ner_formats import units
from lowres_ner_formats.records import BadRecord, Record

LABEL_KEYS = ("labels", "hypertextlabels", "paragraphlabels", "taxonomy")
_STORED_FILE = re.compile(
    r"(?:/data/(?:upload|local-files)/|(?:s3|gs|azure-blob)://).*|https?://\S+\.(?:txt|html?)(?:\?\S*)?"
)
_ADDRESS = re.compile(r"(?:https?://|/)\S+")
_BLOCKS = {"p", "div", "li", "tr", "td", "th", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre"}


class _HtmlText(HTMLParser):
    """The text that Label Studio's global offsets count, and the places in it where a block starts or ends."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.breaks: list[int] = []
        self._size = 0
        self.feed(html.replace("\r\n", "\n"))
        self.close()

    def handle_data(self, data: str) -> None:
        self.parts.append(data)
        self._size += len(data)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "br":
            self.handle_data("\n")
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS and self._size > (self.breaks[-1] if self.breaks else 0):
            self.breaks.append(self._size)


def _labels(region: Record) -> list[object]:
    labels: object = next((region[key] for key in LABEL_KEYS if region.get(key)), [])
    # A taxonomy gives the path to each choice.
    paths = labels if isinstance(labels, list) else [labels]
    return ["/".join(map(str, path)) if isinstance(path, list) else path for path in paths]


def _spans(file: InputFile, line: int, placed: Iterable[tuple[object, object, Record]]) -> list[Span]:
    spans = []
    for start, end, region in placed:
        if not (labels := _labels(region)):
            file.say("span-left-out", f"the region {quote(start)}-{quote(end)} is left out: it has no label.", line)
        spans += [rules.make_span(start, end, label, text=region.get("text")) for label in labels]
    return spans


def is_in_html(region: Record) -> bool:
    return "startOffset" in region and not str(region.get("start")).isdigit()


def text_and_spans(file: InputFile, line: int, field: object, regions: list[Record]) -> tuple[str, list[Span]]:
    """The text of a task's labelled field, and its regions as spans of that text."""
    if isinstance(field, list):
        return _paragraphs(file, line, field, regions)
    text = _stored_text(file, str(field), regions)
    if any(map(is_in_html, regions)):
        return _html(file, line, text, regions)
    spans: list[Span] = []
    with rules.if_wanted(file):
        given = _spans(file, line, ((region.get("start"), region.get("end"), region) for region in regions))
        spans = units.by_quoted_text(file, line, text, given)
    return text, spans


def _stored_text(file: InputFile, field: str, regions: list[Record]) -> str:
    """The field itself, or if it only names a file, the text of that file where it lies beside the export."""
    quoted = any(isinstance(text := region.get("text"), str) and text and text in field for region in regions)
    # A text may be nothing but a link, which is then labelled whole or not at all.
    partly = any((region.get("start"), region.get("end")) != (0, len(field)) for region in regions)
    if quoted or not (_STORED_FILE.fullmatch(field) or (partly and _ADDRESS.fullmatch(field))):
        return field
    name = re.split(r"[/\\=]", unquote(re.sub(r"\?(?!d=).*", "", field)))[-1]
    # Label Studio puts eight digits before the name of an upload.
    plain_name = re.sub("^[0-9a-f]{8}-", "", name)
    if not re.fullmatch(r"[^:\x00]{1,200}\.(?:txt|html?)", name):
        raise BadRecord(f"this task has the address {quote(field)} in place of a text. Export tasks with their text.")
    for path in (file.path.parent / name, file.path.parent / plain_name):
        if path.is_file():
            return replace(file, path=path).document_text()
    raise BadRecord(
        f"this task has the address {quote(field)} in place of its text (valueType=url), and the export does not "
        f"hold the file. Put {quote(plain_name)} in the export's folder."
    )


def _html(file: InputFile, line: int, html: str, regions: list[Record]) -> tuple[str, list[Span]]:
    try:
        parsed = _HtmlText(html)
    except AssertionError as error:
        raise BadRecord(f"this task's HTML cannot be read ({error}). Correct it.") from error
    text, spans = "".join(parsed.parts), []
    with rules.if_wanted(file):
        places = [region.get("globalOffsets") for region in regions]
        placed = [
            (at.get("start"), at.get("end"), r)
            for at, r in zip(places, regions, strict=True)
            if isinstance(at, dict) and r.get("text")
        ]
        if len(placed) < len(regions):
            raise BadRecord(
                'a region in HTML lacks its "globalOffsets" or its "text", so its place is not known. Open the '
                'task in a current Label Studio with saveTextResult="yes", save it, and export it again.'
            )
        spans = units.by_quoted_text(file, line, text, _spans(file, line, placed))
    # The words of two blocks must not run together.
    breaks = [at for at in parsed.breaks if at < len(text) and not any(map(str.isspace, text[at - 1 : at + 1]))]
    moved = [
        replace(s, start=s.start + bisect_right(breaks, s.start), end=s.end + bisect_left(breaks, s.end)) for s in spans
    ]
    return "\n".join(text[start:end] for start, end in zip([0, *breaks], [*breaks, None], strict=True)), moved


def is_paragraphs(field: object) -> bool:
    return (
        isinstance(field, list)
        and all(isinstance(p, dict) and isinstance(p.get("text"), str) for p in field)
        and bool(field)
    )


def _paragraphs(file: InputFile, line: int, paragraphs: list[Record], regions: list[Record]) -> tuple[str, list[Span]]:
    texts = [paragraph["text"] for paragraph in paragraphs]
    starts = {str(index): at for index, at in enumerate(accumulate((len(text) + 1 for text in texts[:-1]), initial=0))}

    def offset(region: Record, edge: str) -> int:
        paragraph, inside = str(region.get(edge)), region.get(f"{edge}Offset")
        if paragraph not in starts or type(inside) is not int:
            raise BadRecord(
                f"a region's {edge}, paragraph {quote(paragraph)} at {quote(inside)}, is not in the text. Correct it."
            )
        return starts[paragraph] + inside

    text, spans = "\n".join(texts), []
    with rules.if_wanted(file):
        spans = rules.checked(text, _spans(file, line, [(offset(r, "start"), offset(r, "end"), r) for r in regions]))
    return text, spans
