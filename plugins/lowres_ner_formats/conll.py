"""A token a line, in columns: CoNLL and its relatives, such as Universal NER."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from lowres_ner.plugin import Finding, Format, InputFile, Match, Output, quote
from lowres_ner.text import Document
from lowres_ner_formats.conll_layout import OPENS_ENTITY, SETTING, Layout, find_layout, split_cells
from lowres_ner_formats.records import BadRecord
from lowres_ner_formats.resaved import unquote_cells
from lowres_ner_formats.sentences import Sentence, tagged_documents
from lowres_ner_formats.tags import OUTSIDE, PREFIXED, TagReader, looks_like_tag
from lowres_ner_formats.tokens import to_tokens

_SUFFIXES = (".conll", ".bio", ".iob", ".iob2", ".bioes", ".bmes", ".bilou")
_BARE_TYPE = re.compile(r"[A-Z][A-Za-z_-]+")


def match(file: InputFile) -> Match:
    if file.suffix in _SUFFIXES or file.head.startswith("-DOCSTART-"):
        return Match.YES
    layout = find_layout(file)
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
    layout = find_layout(file)
    return tagged_documents(file, TagReader(file, layout.tags), _sentences(file, layout))


def _sentences(file: InputFile, layout: Layout) -> Iterator[Sentence]:
    sampled, spaced_types = set(layout.tags), set[str]()
    sentence, last_number = Sentence(), ""
    # Label Studio puts one -DOCSTART- above all the texts of a project.
    starts = (line for _, line in file.lines(check=False) if line.startswith("-DOCSTART-"))
    marks_documents = "-DOCSTART-" in file.head and len(list(islice(starts, 2))) == 2
    for number, line in chain(file.lines(check=False), [(0, "")]):
        if layout.resaved:
            line = unquote_cells(line)
        cells = split_cells(line)
        blank = not cells or cells[0] == "-DOCSTART-" or (len(cells) == 1 and cells[0].isspace())
        setting = SETTING.match(line.rstrip("\r\n")) if len(cells) > 2 and line[0] == "#" else None
        # Where the blank line is missing, a new id or a new count still shows that a sentence starts.
        restarts = not blank and layout.numbered and cells[0] == "1" and last_number.isdigit() and last_number > "1"
        if sentence.tokens and (blank or restarts or (setting and setting[1] == "sent_id")):
            sentence.id = sentence.meta.pop("sent_id", None) or sentence.meta.pop("id", None)
            sentence.text = sentence.meta.pop("text", None)
            yield sentence
            sentence = Sentence()
        if blank:
            sentence.bad_lines.clear()
            sentence.starts_document |= marks_documents and line.startswith("-DOCSTART-")
            continue
        if not file.intact(line, number):
            sentence.bad_lines.append(number)
        elif setting:
            sentence.meta[setting[1]] = setting[2]
            sentence.starts_document |= setting[1] == "newdoc id"
        elif cells == ["#", "newdoc"]:
            sentence.starts_document = True
        elif line[0] != "#" or _is_token(layout, cells, sampled, bool(sentence.tokens)):
            if len(cells) != layout.width:
                try:
                    cells = layout.mend(cells, "\t" in line)
                except BadRecord as error:
                    file.refuse("bad-record", str(error), number)
                    sentence.bad_lines.append(number)
                    continue
                if "\t" not in line and " " in (tag := cells[layout.tag]) and tag[2:] not in spaced_types:
                    spaced_types.add(tag[2:])
                    file.say("spaced-type", f"{quote(tag)} is read as one tag, with a space in its type.", number)
            elif layout.other_tags:
                _report_other_tags(file, layout, cells, number)
            sentence.add(file, cells[layout.token], cells[layout.tag], number)
            last_number = cells[0]


def _is_token(layout: Layout, cells: list[str], sampled: set[str], in_sentence: bool) -> bool:
    """Whether a line that starts with # is a token, such as a hashtag, and no comment."""
    tag = cells[layout.tag] if len(cells) == layout.width else ""
    return looks_like_tag(tag) or tag in sampled or bool(tag and in_sentence and cells[0] != "#")


def _report_other_tags(file: InputFile, layout: Layout, cells: list[str], line: int) -> None:
    for column in layout.other_tags:
        if OPENS_ENTITY.match(tag := cells[column]) and tag != cells[layout.tag]:
            message = (
                f"{quote(tag)} on {quote(cells[layout.token])} is left out: only column "
                f"{layout.tag % layout.width + 1} is read. For the other, pass --format conll:tag={column + 1}."
            )
            file.say("span-left-out", message, line)


def lines(document: Document, output: Output) -> str:
    tokens, tags = to_tokens(document, output)
    if not tokens:
        message = "a record with no words is left out: CoNLL cannot hold it."
        output.report(Finding("warning", "record-left-out", message, document.source))
        return ""
    # A type may have a space in its name, and then only a tab tells the columns apart.
    gap = "\t" if any(" " in span.label for span in document.entities) else " "
    return "".join([f"{token}{gap}{tag}\n" for token, tag in zip(tokens, tags, strict=True)]) + "\n"


FORMAT = Format("conll", "A token a line, in columns", ".conll", match, read, lines, options=("token", "tag"))
