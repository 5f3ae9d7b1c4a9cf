"""Texts with their entities marked, each paragraph in the direction of its script."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

import regex

from lowres_ner.plugin import EntityType, Language, Schema
from lowres_ner.report.colours import entity_types
from lowres_ner.report.pages import render
from lowres_ner.text import Document, Span

__all__ = ["Passage", "caption", "entity_types", "passage", "render_documents"]

_LETTERS = {
    "ltr": regex.compile(r"[\p{Bidi_Class=L}--\p{Mongolian}]", regex.V1),
    "rtl": regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"),
    "ttb": regex.compile(r"\p{Mongolian}"),
}
_LINE = regex.compile(r"[^\n\r\N{PARAGRAPH SEPARATOR}]+")


class Segment(NamedTuple):
    """Text between two span edges, with the innermost entity over it and the labels that end here.

    `direction` is set for an entity whose letters run against its paragraph.
    """

    text: str
    entity: EntityType | None = None
    labels: str = ""
    wrong: bool = False
    direction: str = ""


class Block(NamedTuple):
    """Paragraphs in a row that have one direction: "ltr", "rtl" or "ttb"."""

    direction: str
    segments: list[Segment]


class Passage(NamedTuple):
    """A marked text, as the templates draw it."""

    language: str
    blocks: list[Block]


def render_documents(
    documents: Iterable[Document],
    language: Language | None = None,
    schema: Schema | None = None,
    title: str = "Entities",
) -> str:
    """A self-contained HTML page of the documents, with their entities marked.

    Args:
        documents: The texts to show, in order.
        language: Their language, whose scripts give each paragraph's direction. Without it, the letters do.
        schema: The types' titles and colours.
        title: The page's heading.
    """
    documents = list(documents)
    types = entity_types((span.label for document in documents for span in document.entities), schema)
    records = [
        (caption(document), passage(document.text, document.entities, language, types)) for document in documents
    ]
    return render("documents.html", title=title, types=types, records=records)


def caption(document: Document) -> str:
    """A record's id and source. A page gets passed on, so it names the file without the path to it."""
    source = document.source and replace(document.source, file=PurePath(document.source.file).name)
    return " · ".join(str(part) for part in (document.id, source) if part is not None)


def passage(
    text: str,
    spans: Sequence[Span],
    language: Language | None,
    types: Mapping[str, EntityType],
    wrong: Iterable[Span] = (),
) -> Passage:
    """The text cut at every span edge, so that spans may overlap and each character shows once."""
    errors = set(wrong)
    waiting = sorted(spans, reverse=True)
    turns = _turns(text, language)
    over: list[Span] = []
    blocks: list[Block] = []
    edges = sorted({len(text), *turns, *(edge for span in spans for edge in (span.start, span.end))})
    for start, end in pairwise(edges):
        if start in turns:
            blocks.append(Block(turns[start], []))
        over = [span for span in over if span.end > start]
        while waiting and waiting[-1].start == start:
            over.append(waiting.pop())
        segment = Segment(text[start:end])
        if over:
            inner = min(over, key=lambda span: span.end - span.start)
            labels = " ".join(span.label for span in reversed(over) if span.end == end)
            direction = _against(segment.text, blocks[-1].direction)
            segment = Segment(segment.text, types[inner.label], labels, not errors.isdisjoint(over), direction)
        blocks[-1].segments.append(segment)
    return Passage(language.code if language else "", blocks)


def _turns(text: str, language: Language | None) -> dict[int, str]:
    """The direction from each offset at which it changes, and from 0. A line without a letter changes nothing."""
    turns, last = {0: "ltr"}, None
    for line in _LINE.finditer(text):
        if (direction := _direction(line[0], language)) and direction != last:
            turns[line.start() if last else 0] = last = direction
    return turns


def _direction(line: str, language: Language | None) -> str | None:
    """That of most of the line's letters, or that of both its ends if a quarter of its letters agree.

    The first letter alone is no guide: a Uyghur sentence may open with "iPhone".
    """
    found = {direction: letter.findall(line) for direction, letter in _LETTERS.items()}
    if not (total := sum(map(len, found.values()))):
        return None
    vertical = {script.code for script in language.scripts if script.direction == "ttb"} if language else ()
    if language and vertical and language.detect_script(line) in vertical:
        return "ttb"
    present = [letters for letters in found.values() if letters]
    first = min((letters[0] for letters in present), key=line.index)
    last = max((letters[-1] for letters in present), key=line.rindex)
    for direction, letters in found.items():
        if 4 * len(letters) >= total and (letters[0], letters[-1]) == (first, last):
            return direction
    return max(found, key=lambda direction: len(found[direction]))


def _against(mention: str, direction: str) -> str:
    """The other direction, if all of a mention's letters run that way."""
    own, other = ("rtl", "ltr") if direction == "rtl" else ("ltr", "rtl")
    return other if _LETTERS[other].search(mention) and not _LETTERS[own].search(mention) else ""
