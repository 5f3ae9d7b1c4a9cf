"""The one document type. Offsets are code points into the text as the user gave it, end exclusive."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from itertools import accumulate
from typing import Any

from lowres_ner.errors import DataError

Offsets = tuple[int, int]
# The class keeps a notebook from reading text between dollar signs as mathematics.
_BLOCK = (
    '<div class="tex2jax_ignore mathjax_ignore" dir="auto" '
    'style="white-space:pre-wrap;unicode-bidi:plaintext;line-height:2">{body}</div>'
)
_MARK = (
    '<mark dir="auto" style="background:#ffd699;color:#000;padding:.15em .3em;border-radius:.3em">{text} '
    '<small dir="ltr"><b>{label}</b></small></mark>'
)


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
        """A copy of this document with other entities."""
        return replace(self, entities=list(entities))

    @classmethod
    def from_tokens(cls, tokens: Sequence[str]) -> "Document":
        """A document of these tokens, with a space between each two."""
        starts = accumulate((len(token) + 1 for token in tokens), initial=0)
        return cls(" ".join(tokens), tokens=[(at, at + len(token)) for at, token in zip(starts, tokens, strict=False)])

    @property
    def tags(self) -> list[str]:
        """An IOB2 tag for each of `tokens`. An entity tags every token that it touches."""
        from lowres_ner.text.tags import spans_to_tags

        if self.tokens is None:
            raise DataError("this document has no tokens to tag. Read its entities instead.", self.source)
        return spans_to_tags(self.entities, [start for start, _ in self.tokens], [end for _, end in self.tokens])[0]

    def _repr_html_(self) -> str:
        """The text with its entities marked, as a notebook shows it. Overlapping ones are listed below it."""
        parts, overlapping, at = [], [], 0
        for span in self.entities:
            mark = _MARK.format(text=escape(span.text), label=escape(span.label))
            if span.start < at:
                overlapping.append(f"<br>{mark}")
            else:
                parts += [escape(self.text[at : span.start]), mark]
                at = span.end
        return _BLOCK.format(body="".join([*parts, escape(self.text[at:]), *overlapping]))
