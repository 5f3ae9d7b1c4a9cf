"""Cutting a document into passages: the stretches of text that a model reads on their own."""

from collections.abc import Iterator

import regex

from lowres_ner.plugin import Language
from lowres_ner.text import Offsets, Words

_LINE_BREAKS = regex.compile(r"(?:\r\n|[\n\r\f\v\x85\u2028\u2029])\s*")
_ONE_BREAK = regex.compile(r"(?:\r\n|[\n\r])[ \t]*")
_FINISHED = regex.compile(r"(?r)[\p{Terminal_Punctuation}--[,\N{ARABIC COMMA}]][\s\p{P}\p{Cf}]{0,4}$", regex.V1)
_LAST_GAP = regex.compile(r"(?r)[\p{Zs}\p{P}]")
# A shorter line that stops in mid-sentence is a heading or a list item, not wrapped prose.
WRAPPED_LINE = 50
# Bounds the work in hand, however long a line is.
LONGEST_PASSAGE = 20_000


def passages(text: str, language: Language, to: str, source: str | None) -> Iterator[Words]:
    """The words of each passage that has any, with offsets into the whole text."""
    for paragraph in _paragraphs(text):
        for start, end in _bounded(text, *paragraph, language):
            words = language.words(text[start:end], to=to, source=source)
            if start:
                words = Words(words.forms, [at + start for at in words.starts], [at + start for at in words.ends])
            if words.forms:
                yield words


def _paragraphs(text: str) -> Iterator[Offsets]:
    """A line break ends a passage, unless it only wraps a sentence."""
    start = line = 0
    for gap in _LINE_BREAKS.finditer(text):
        wraps = (
            gap.start() - line >= WRAPPED_LINE
            and _ONE_BREAK.fullmatch(gap.group())
            and not _FINISHED.search(text[gap.start() - 5 : gap.start()])
        )
        line = gap.end()
        if not wraps:
            yield start, gap.start()
            start = line
    yield start, len(text)


def _bounded(text: str, start: int, end: int, language: Language) -> Iterator[Offsets]:
    while end - start > LONGEST_PASSAGE:
        head = text[start : start + LONGEST_PASSAGE]
        sentences = language.sentences(head)
        gap = _LAST_GAP.search(head)
        cut = sentences[-1][0] if len(sentences) > 1 else gap.end() if gap else len(head)
        yield start, start + cut
        start += cut
    yield start, end
