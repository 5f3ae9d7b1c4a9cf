"""A token a line, in columns: CoNLL and its relatives, such as Universal NER."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from lowres_ner.plugin import Finding, Format, InputFile, Match, Output, quote
from lowres_ner.text import Document
from lowres_ner_formats.resaved import unquote_cells, was_resaved
from lowres_ner_formats.tags import OUTSIDE, PREFIXED, TagReader, looks_like_tag
from lowres_ner_formats.tokens import from_tokens, to_tokens

_SUFFIXES = (".conll", ".bio", ".iob", ".iob2", ".bioes", ".bmes", ".bilou")
_SETTING = re.compile(r"#\s*(\w[\w .-]{0,40}?) ?= (.*)")
_BARE_TYPE = re.compile(r"[A-Z][A-Za-z_-]+")
# The start of an entity, and not of one of CoNLL-2003's phrases.
_OPENS = re.compile(r"[BSU]-(?!(NP|VP|PP|ADVP|ADJP|SBAR|PRT|CONJP|INTJ|LST|UCP)$)[A-Za-z]{2}")


def _cells(line: str) -> list[str]:
    # Not split(), which also cuts at the narrow space inside Mongolian words.
    if "\t" in line:
        cells = [cell.strip(" ") for cell in line.rstrip("\t \r\n").split("\t")]
    else:
        cells = line.rstrip(" \r\n").split(" ")
    if "" in cells:
        filled = [cell for cell in cells if cell]
        # A token that was itself a space leaves only its tag.
        return ["", *filled] if len(filled) == 1 and looks_like_tag(filled[0]) else filled
    return cells


@dataclass(frozen=True)
class _Layout:
    """Which columns hold the token and the tag, judged from the head of the file."""

    rows: list[list[str]]
    width: int
    ragged: bool
    token: int
    tag: int
    other_tags: list[int]
    resaved: bool

    @property
    def tags(self) -> list[str]:
        return [row[self.tag] for row in self.rows if len(row) > max(self.tag, 1)]


def _layout(file: InputFile) -> _Layout:
    resaved = was_resaved(file.head_lines)
    rows = [
        cells
        for line in (map(unquote_cells, file.head_lines) if resaved else file.head_lines)
        if (cells := _cells(line)) and cells[0] != "-DOCSTART-"
        if not line.startswith("#") or (looks_like_tag(cells[-1]) and not _SETTING.match(line))
    ]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    width, usual = widths.most_common(1)[0] if widths else (2, 0)
    full = [row for row in rows if len(row) == width]
    columns = [i for i in range(1, width) if 2 * sum(looks_like_tag(row[i]) for row in full) > len(full)]
    numbers = [row[0] for row in full]
    numbered = (
        width > 2 and (len(full) > 2 or numbers[0] == "1") and 10 * sum(map(str.isdigit, numbers)) > 9 * len(full)
    )
    if numbered and columns:
        tag = columns[0]
    elif columns and not any(row[-1] in OUTSIDE for row in full):
        tag = columns[-1]
    else:
        tag = -1
    ragged = len(widths) > 2 and usual < 0.9 * len(rows)
    token = int(numbered)
    others = [i for i in range(token + 1, width) if i != tag % width and any(_OPENS.match(r[i]) for r in full)]
    return _Layout(rows, width, ragged, token, -1 if tag == width - 1 else tag, [] if ragged else others, resaved)


def match(file: InputFile) -> Match:
    if file.suffix in _SUFFIXES or file.head.startswith("-DOCSTART-"):
        return Match.YES
    layout = _layout(file)
    rows, tags = len(layout.rows), layout.tags
    sure = sum(map(looks_like_tag, tags))
    bare = sum(bool(_BARE_TYPE.fullmatch(tag)) and not looks_like_tag(tag) for tag in tags)
    even = 3 * sum(len(row) == layout.width for row in layout.rows) >= 2 * rows
    prefixed = any(PREFIXED.fullmatch(tag) and tag[2].isupper() for tag in tags)
    # A line or two of prose may end in "O" or "B-side", and a list of names in "B.Bold".
    if rows > 1 and (prefixed or set(OUTSIDE) & set(tags)):
        mostly = 3 * sure >= 2 * rows or (4 * sure >= rows and sure + bare == rows)
        if even and mostly and (layout.width == 2 or rows >= 5 or (prefixed and sure == rows)):
            return Match.YES
        if rows >= 5 and sure >= 0.9 * rows:
            return Match.YES
    hinted = 3 * sure >= rows or (layout.width == 2 and {"O", "o", "0"} & set(tags))
    return Match.MAYBE if rows and hinted and (even or prefixed) else Match.NO


def read(file: InputFile) -> Iterator[Document]:
    layout = _layout(file)
    reader = TagReader(file, layout.tags)
    sampled = set(layout.tags)
    width, token_column, tag_column = layout.width, layout.token, layout.tag
    tokens: list[str] = []
    tags: list[str] = []
    lines: list[int] = []
    meta: dict[str, str] = {}
    for number, line in chain(file.lines(), [(0, "")]):
        if layout.resaved:
            line = unquote_cells(line)
        cells = _cells(line)
        if not cells or cells[0] == "-DOCSTART-" or (len(cells) == 1 and cells[0].isspace()):
            if tokens:
                spans = reader.spans(tokens, tags, lines)
                name, text = meta.pop("sent_id", None) or meta.pop("id", None), meta.pop("text", None)
                yield from_tokens(file, lines[0], tokens, spans, text=text, id=name, meta=meta)
                tokens, tags, lines, meta = [], [], [], {}
            continue
        if line[0] == "#":
            if len(cells) > 2 and (setting := _SETTING.match(line.rstrip("\r\n"))):
                meta[setting[1]] = setting[2]
                continue
            tag = cells[tag_column] if len(cells) == width else ""
            if not (looks_like_tag(tag) or tag in sampled or (tag and tokens and cells[0] != "#")):
                continue
        if len(cells) != width:
            cells = _odd_row(file, layout, cells, number)
        elif layout.other_tags:
            _other_tags(file, layout, cells, number)
        tokens.append(cells[token_column])
        tags.append(cells[tag_column])
        lines.append(number)
        if len(tokens) == 1:
            start, size = file.at(number), 0
        size += len(tokens[-1])
        file.check_size(start, size, len(tokens))
    reader.finish()


def _odd_row(file: InputFile, layout: _Layout, cells: list[str], line: int) -> list[str]:
    """The cells of a row that is narrower or wider than the rest."""
    if len(cells) <= max(layout.tag, layout.token + 1):
        return [*cells, *[""] * (layout.width - len(cells))]
    if layout.width == 2 and not layout.ragged:
        message = (
            f"{quote(' '.join(cells))} has {len(cells)} columns, but other lines have 2. "
            "Put each token on a line of its own, or a tab before the tag."
        )
        file.refuse("bad-record", message, line)
    return cells


def _other_tags(file: InputFile, layout: _Layout, cells: list[str], line: int) -> None:
    for tag in (cells[column] for column in layout.other_tags):
        if _OPENS.match(tag) and tag != cells[layout.tag]:
            what = f"{quote(tag)} on {quote(cells[layout.token])}"
            file.say(
                "span-left-out",
                f"{what} is left out: only column {layout.tag % layout.width + 1} is read.",
                line,
            )


def lines(document: Document, output: Output) -> str:
    tokens, tags = to_tokens(document, output)
    if not tokens:
        message = "a record with no words is left out: CoNLL cannot hold it."
        output.report(Finding("warning", "record-left-out", message, document.source))
        return ""
    # A type may have a space in its name, and then only a tab tells the columns apart.
    gap = "\t" if any(" " in span.label for span in document.entities) else " "
    return "".join([f"{token}{gap}{tag}\n" for token, tag in zip(tokens, tags, strict=True)]) + "\n"


FORMAT = Format("conll", "A token a line, in columns", ".conll", match, read, lines)
