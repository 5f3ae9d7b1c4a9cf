"""The one document type. Offsets are code points into the text as the user gave it, end exclusive."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from lowres_ner.errors import DataError

Offsets = tuple[int, int]


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """An entity. The document that holds it fills in `text`; only predictions have a `score`."""

    start: int
    end: int
    label: str
    score: float | None = field(default=None, compare=False)
    text: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Source:
    """Where a document came from. Lines and pages count from 1."""

    file: str
    line: int | None = None
    page: int | None = None

    def __str__(self) -> str:
        line = "" if self.line is None else f":{self.line}"
        page = "" if self.page is None else f", page {self.page}"
        return f"{self.file}{line}{page}"


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its entities in order. `tokens` holds the offsets of the tokens that it came in, if any.

    `types` is set where corpora with different types are joined. It names the types that were labelled in this
    text, which then teaches nothing about any other type.
    """

    text: str
    entities: Sequence[Span] = ()
    id: str | int | None = None
    meta: Mapping[str, Any] = field(default_factory=dict)
    source: Source | None = field(default=None, compare=False)
    tokens: Sequence[Offsets] | None = None
    types: frozenset[str] | None = field(default=None, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "entities", sorted(map(self._bind, self.entities)))

    def _bind(self, span: Span) -> Span:
        if not 0 <= span.start < span.end <= len(self.text):
            raise DataError(
                f'the span {span.start}-{span.end} ("{span.label}") is empty or lies outside its text, '
                f"which has {len(self.text)} characters. Correct its offsets or remove it.",
                self.source,
            )
        return Span(span.start, span.end, span.label, span.score, self.text[span.start : span.end])

    def with_entities(self, entities: Iterable[Span]) -> "Document":
        return replace(self, entities=list(entities))
