"""From tokens to a text with offsets, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

import regex

from lowres_ner.plugin import InputFile, Output
from lowres_ner.text import Document, Offsets, Span, spans_to_tags
from lowres_ner_formats.joining import join_tokens
from lowres_ner_formats.spans import check_cover
from lowres_ner_formats.tags import TokenSpan

# Without a language: a syllable with its tsheg, an ideograph, a run of word characters, or one other sign.
_WORD = regex.compile(
    r"(?V1)[\p{Tibt}&&[\p{L}\p{M}\p{N}]]+\N{TIBETAN MARK INTERSYLLABIC TSHEG}?|\p{Han}\p{M}*"
    r"|[[\w\p{Cf}\N{NARROW NO-BREAK SPACE}]--[\p{Han}\p{Tibt}]]+(?:['’-][\w--[\p{Han}\p{Tibt}]]+)*|\S\p{M}*"
)
_UNBROKEN = regex.compile(r"(?V1)[\S\N{NARROW NO-BREAK SPACE}]+")


def _align(tokens: Sequence[str], text: str) -> list[Offsets] | None:
    """The tokens' places in a text that consists of them and of whitespace."""
    offsets, position = [], 0
    for token in tokens:
        start = text.find(token, position)
        if start < 0 or text[position:start].strip():
            return None
        position = start + len(token)
        offsets.append((start, position))
    return None if text[position:].strip() else offsets


def from_tokens(
    file: InputFile,
    line: int,
    tokens: Sequence[str],
    spans: Sequence[TokenSpan],
    *,
    text: str | None = None,
    id: str | int | None = None,
    meta: Mapping[str, Any] | None = None,
) -> Document:
    """A document from tokens. The record's own `text` is used if the tokens spell it."""
    meta = dict(meta or {})
    offsets = None if text is None else _align(tokens, text)
    if text is None or offsets is None:
        meta |= {} if text is None else {"text": text}
        text, offsets = join_tokens(tokens, file.language)
    check_cover(text, ((offsets[first][0], offsets[last][1]) for first, last, _ in spans))
    entities = []
    for first, last, label in spans:
        if offsets[first][0] < offsets[last][1]:
            entities.append(Span(offsets[first][0], offsets[last][1], label))
        else:
            file.say("span-left-out", f"the {label} tag is on an empty token, so it is left out.", line)
    return Document(text, entities, id, meta, file.at(line), [pair for pair in offsets if pair[0] < pair[1]])


def to_tokens(document: Document, output: Output) -> tuple[list[str], list[str]]:
    """Tokens and IOB2 tags. A token is cut where a span starts or ends inside it."""
    text = document.text
    offsets = document.tokens
    if offsets is None:
        offsets = [found.span() for found in _WORD.finditer(text)]
    # A prediction is widened to a corpus's own tokens instead, as in scoring, so that its lines match gold.
    exact = [span for span in document.entities if span.score is None or document.tokens is None]
    edges = sorted({edge for span in exact for edge in (span.start, span.end)}, reverse=True)
    starts, ends = [], []
    for start, end in offsets:
        token = text[start:end]
        parts = [(start, end)]
        if " " in token or not token.isprintable():
            parts = [found.span() for found in _UNBROKEN.finditer(text, start, end)]
        for left, right in parts:
            starts.append(left)
            while edges and edges[-1] < right:
                if (edge := edges.pop()) > left:
                    ends.append(edge)
                    starts.append(edge)
            ends.append(right)
    tags, lost = spans_to_tags(document.entities, starts, ends)
    for span in lost:
        why = "it overlaps another, and a token has one tag" if span.text.strip() else "it holds no token"
        output.lose(document, span, why)
    return [text[start:end] for start, end in zip(starts, ends, strict=True)], tags
