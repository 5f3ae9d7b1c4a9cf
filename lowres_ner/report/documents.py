"""Texts with their entities marked, in the direction of their script."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

import regex

from lowres_ner.plugin import EntityType, Language, Schema
from lowres_ner.report.pages import render
from lowres_ner.text import Document, Span

_LETTERS = {
    "ltr": regex.compile(r"[\p{Bidi_Class=L}--\p{Mongolian}]", regex.V1),
    "rtl": regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"),
    "ttb": regex.compile(r"\p{Mongolian}"),
}
_COLOUR = regex.compile(r"#[0-9a-fA-F]{6}")


class Stretch(NamedTuple):
    """Text between two span edges, with the innermost entity over it and the labels that end here."""

    text: str
    entity: EntityType | None = None
    labels: str = ""
    wrong: bool = False


class Passage(NamedTuple):
    direction: str
    language: str
    stretches: list[Stretch]


def render_documents(
    documents: Iterable[Document],
    language: Language | None = None,
    schema: Schema | None = None,
    title: str = "Entities",
) -> str:
    """A self-contained HTML page of the documents."""
    documents = list(documents)
    types = entity_types((span.label for document in documents for span in document.entities), schema)
    records = [
        (caption(document), passage(document.text, document.entities, language, types)) for document in documents
    ]
    return render("documents.html", title=title, types=types, records=records)


def caption(document: Document) -> str:
    """A page gets passed on, so it names the file without the path to it."""
    source = document.source and replace(document.source, file=PurePath(document.source.file).name)
    return " · ".join(str(part) for part in (document.id, source) if part is not None)


def entity_types(labels: Iterable[str], schema: Schema | None) -> dict[str, EntityType]:
    """How to show each label. Those that the schema lacks get the next colours."""
    known = list(schema.types) if schema else []
    used = set(labels)
    whole = Schema("", [*known, *map(EntityType, sorted(used - {kind.name for kind in known}))])
    types = {label: whole[label] for label in whole.labels if label in used}
    # A colour goes into a style attribute, where escaping alone would let other CSS through.
    return {
        label: kind if _COLOUR.fullmatch(kind.colour) else EntityType(label, kind.title, kind.description, "#dddddd")
        for label, kind in types.items()
    }


def passage(
    text: str,
    spans: Sequence[Span],
    language: Language | None,
    types: dict[str, EntityType],
    wrong: Iterable[Span] = (),
) -> Passage:
    """Cut the text at every span edge, so that spans may overlap and each character shows once."""
    errors = set(wrong)
    waiting = sorted(spans, reverse=True)
    over: list[Span] = []
    stretches = []
    edges = sorted({0, len(text), *(edge for span in spans for edge in (span.start, span.end))})
    for start, end in pairwise(edges):
        over = [span for span in over if span.end > start]
        while waiting and waiting[-1].start == start:
            over.append(waiting.pop())
        if over:
            inner = min(over, key=lambda span: span.end - span.start)
            labels = " ".join(span.label for span in reversed(over) if span.end == end)
            stretches.append(Stretch(text[start:end], types[inner.label], labels, not errors.isdisjoint(over)))
        else:
            stretches.append(Stretch(text[start:end]))
    return Passage(_direction(text, language), language.code if language else "", stretches)


def _direction(text: str, language: Language | None) -> str:
    """That of the text's script. The first letter is no guide: a Uyghur sentence may open with "iPhone"."""
    if language is not None:
        code = language.detect_script(text)
        for script in language.scripts:
            if script.code == code and script.direction != "ltr":
                return script.direction
    return max(_LETTERS, key=lambda direction: len(_LETTERS[direction].findall(text)))
