"""Finding the headings of a table, and which of its columns hold the tokens, the tags and the sentence numbers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from lowres_ner_formats.jsonl import SPAN_KEYS
from lowres_ner_formats.tags import looks_like_tag

# Headings, without case, spaces and signs. The first that a table has is taken.
_TOKENS = ("word", "token", "words", "tokens", "form")
_TEXTS = ("text", "sentence")
_TAGS = ("nertags", "nertag", "ner", "netag", "biotag", "iobtag", "tag", "tags", "label", "labels", "entity")
_SENTENCES = ("sentenceid", "sentid", "sentenceidx", "sentenceno", "sentno", "sentencenumber", "sentence", "sent")
_TITLE_ROWS = 20
# A list of spans, as JSON or Python writes it.
_SPANS = re.compile(r"""\[\s*+(?:\{[^\]]{0,300}?["']start|[\[(]\s*+[0-9]+\s*,)""")
OPTIONS = ("token", "tag", "sentence")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Layout:
    """A table has a row for each token, each sentence of `tokens` and tags, each text with `spans`, or each entity.

    `first_row` is the index of the row after the headings, and `sample` has the first cells of the tag column.
    """

    row_holds: Literal["token", "tokens", "spans", "entity"]
    first_row: int
    headings: list[str]
    token: int = 0
    tag: int = 1
    sentence: int | None = None
    sample: Sequence[str] = ()

    @property
    def is_labelled(self) -> bool:
        """Whether there are labels under the headings. A line of prose could read like headings."""
        return self.row_holds == "spans" or _holds_tags(self.sample)


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower().replace("#", "no"))


def _holds_tags(cells: Sequence[str]) -> bool:
    return any(map(looks_like_tag, re.findall(r"[\w-]+", " ".join(cells))))


def _column(headings: list[str], names: Sequence[str], chosen: str | None = None) -> int | None:
    wanted = [plain_heading(chosen)] if chosen else names
    return next((headings.index(name) for name in wanted if name in headings), None)


def with_headings(rows: Rows, options: Mapping[str, str]) -> Layout | None:
    """The layout of a table whose first rows these are, if one of them has headings. `options` name columns."""
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        headings, cells, below = list(map(plain_heading, row)), [cell.strip() for cell in row], rows[index + 1 :]
        tag = _column(headings, _TAGS, options.get("tag"))
        token = _column(headings, _TOKENS + _TEXTS, options.get("token"))
        of_texts = token is not None and headings[token] in _TEXTS and "token" not in options
        if of_texts and {"start", "end"} <= set(headings) and tag is not None:
            return Layout("entity", index + 1, cells, sample=[r[tag] for r in below if len(r) > tag])
        if {"annotationid", "annotator"} <= set(headings) or (
            of_texts and set(headings) & {*SPAN_KEYS, *_TAGS} and any(_SPANS.match(c) for r in below for c in r)
        ):
            return Layout("spans", index + 1, cells)
        if tag is None or token is None or any(map(looks_like_tag, (row[-1], row[tag]))):
            continue
        sample = [cell for r in below if len(r) > tag and (cell := r[tag].strip())]
        # Texts with a class each are no tagged corpus.
        if of_texts and not _holds_tags(sample):
            continue
        sentence = _column(headings, [n for n in _SENTENCES if n != headings[token]], options.get("sentence"))
        if sentence is None and "sentence" in options:
            continue
        listed = sum(cell[0] == "[" or (" " in cell and all(map(looks_like_tag, cell.split()))) for cell in sample)
        return Layout(
            "tokens" if 2 * listed >= len(sample) else "token", index + 1, cells, token, tag, sentence, sample
        )
    return None


def without_headings(rows: Rows) -> Layout | None:
    """The layout of a table of just two columns, a token and its tag."""
    filled = [row for row in rows[:200] if any(row)]
    sample = [row[1].strip() for row in filled if len(row) == 2]
    if len(filled) > 1 and 2 * sum(map(looks_like_tag, sample)) > len(filled):
        return Layout("token", 0, ["word", "tag"], sample=list(filter(None, sample)))
    return None


def no_headings_message(options: Mapping[str, str]) -> str:
    if named := [f'"{options[key]}"' for key in OPTIONS if key in options]:
        return f"no row has the headings of a tagged table, with {' and '.join(named)} among them. Check the names."
    return (
        'no row has the headings of a tagged table. Name its columns "word" and "tag", or say which they are, as in '
        "--format csv:token=HEADING,tag=HEADING (xlsx:... for a workbook)."
    )
