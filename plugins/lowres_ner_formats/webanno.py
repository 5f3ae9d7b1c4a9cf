"""WebAnno TSV 3, which INCEpTION writes too. Its offsets count UTF-16 units through the whole file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from lowres_ner.errors import DataError
from lowres_ner.plugin import Format, InputFile, Match, quote
from lowres_ner.text import Document, Span
from lowres_ner_formats import spans as rules
from lowres_ner_formats.records import BadRecord, build_each
from lowres_ner_formats.resaved import unquote
from lowres_ner_formats.units import from_utf16

_PLACE = re.compile(r"([0-9]+-[0-9]+)(\.[0-9]+)?\t([0-9]{1,12})-([0-9]{1,12})")
_VALUE = re.compile(r"((?:\\.|[^|\[\\])+)(?:\[([0-9]+)\])?")
_GRAMMAR = re.compile(r"\.(lexmorph|segmentation|syntax|transform)\.")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_MAX_GAP = 10_000
_NO_ROW = (
    "is not a whole row of WebAnno TSV 3. A spreadsheet program may have saved this file, which turns "
    '"1-2" into a date and may change the tabs. Export it again, and use it as it comes.'
)


@dataclass
class _Sentence:
    line: int
    texts: list[str] = field(default_factory=list)
    tokens: list[Span] = field(default_factory=list)
    damaged: bool = False
    # For each annotation, its type and its stretch in each token.
    marks: dict[str, tuple[str, dict[str, tuple[int, int]]]] = field(default_factory=dict)


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), text)


def _comment(line: str) -> str | None:
    """A line that starts with #, as it was before a spreadsheet program saved it."""
    line = line.rstrip("\t\r\n")
    if line.startswith('"#'):
        return unquote(line.partition("\t")[0])
    return line if line.startswith("#") else None


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _token(cell: str, start: int, end: int) -> Span:
    """Its length shows whether its quotation marks are its own."""
    text = _unescape(cell)
    return Span(start, end, "token", text=text if _units(text) == end - start else _unescape(unquote(cell)))


def _columns(file: InputFile) -> list[tuple[int, str]]:
    """The column that holds the type in each span layer that is not grammar. Named entities come first."""
    columns, position = [], 0
    for line in filter(None, map(_comment, file.head_lines)):
        if line.startswith("#T_SP="):
            layer, *features = line.strip().removeprefix("#T_SP=").split("|")
            features = features or [""]
            if not _GRAMMAR.search(layer):
                index = features.index("value") if "value" in features else len(features) - 1
                columns.append((position + index, layer.rpartition(".")[2]))
            position += len(features)
    if not columns and file.labelled:
        raise DataError("this has no layer of entities. Export it with its named entity layer.", file.name)
    return sorted(columns, key=lambda column: "NamedEntity" not in column[1])


def _sentences(file: InputFile) -> Iterator[_Sentence]:
    columns = _columns(file)
    sentence = _Sentence(0)
    reported: set[tuple[int, str]] = set()
    for number, line in file.lines(check=False):
        comment = _comment(line)
        if comment and comment.startswith("#Text="):
            if sentence.tokens:
                yield sentence
            if sentence.tokens or not sentence.texts:
                sentence = _Sentence(number)
            sentence.texts.append(_unescape(comment.removeprefix("#Text=")))
        if not file.intact(line, number):
            sentence.damaged = True
        elif not comment and line.replace('""', "").strip():
            given = [cell.strip(" \r\n") for cell in line.split("\t")]
            row, cells = _PLACE.fullmatch("\t".join(map(unquote, given[:2]))), list(map(unquote, given[3:]))
            if not (row and sentence.texts and given[2:]) or any(len(cells) <= column for column, _ in columns):
                raise DataError(f"{quote(line.rstrip())} {_NO_ROW}", file.at(number))
            stretch = int(row[3]), int(row[4])
            if stretch[0] == stretch[1]:
                if any(cells[column].strip("_") for column, _ in columns):
                    file.say("span-left-out", f"the span at {row[3]} is left out: it has no width.", number)
                continue
            if not row[2]:
                sentence.tokens.append(_token(given[2], *stretch))
            for column, layer in columns:
                for value in _VALUE.finditer(cells[column].strip()):
                    key, label = value[2] or f"{number}:{value.start()}", _unescape(value[1])
                    if value[1] == "_":
                        continue
                    if column == columns[0][0] and value[1] != "*":
                        # A part of a token comes after the token, and narrows what was said of it.
                        sentence.marks.setdefault(key, (label, {}))[1][row[1]] = stretch
                    elif (column, key) not in reported:
                        reported.add((column, key))
                        why = "it has no type" if value[1] == "*" else f"only {columns[0][1]} is read"
                        file.say("span-left-out", f"a span of the layer {layer} is left out: {why}.", number)
    if sentence.tokens:
        yield sentence


def _document(file: InputFile, group: list[_Sentence]) -> Document:
    origin, line = group[0].tokens[0].start, group[0].line
    texts, position, size = [], origin, 0
    marks: dict[str, Span] = {}
    for sentence in group:
        gap, own = sentence.tokens[0].start - position, "\n".join(sentence.texts).lstrip().rstrip(" \t")
        if not 0 <= gap <= _MAX_GAP:
            raise BadRecord("a sentence does not start where the last one ended. Export the file again.")
        texts.append(" " * gap + own)
        position += gap + _units(own)
        size += len(texts[-1])
        file.check_size(file.at(line), size)
        for key, (label, stretches) in sentence.marks.items():
            start = marks[key].start if key in marks else min(stretches.values())[0] - origin
            marks[key] = rules.make_span(start, max(stretches.values())[1] - origin, label)
    text = "".join(texts)
    tokens = [Span(t.start - origin, t.end - origin, t.label, text=t.text) for s in group for t in s.tokens]
    offsets = sorted((token.start, token.end) for token in rules.checked(text, from_utf16(text, tokens)))
    if any(left[1] > right[0] for left, right in pairwise(offsets)):
        raise BadRecord("two tokens of this sentence overlap. Export the file again.")
    spans = rules.checked(text, from_utf16(text, marks.values()))
    return Document(text, spans, source=file.at(line), tokens=offsets)


def _groups(file: InputFile) -> Iterator[list[_Sentence]]:
    """Each sentence alone, but together where a span runs from one into the next."""
    group: list[_Sentence] = []
    for sentence in _sentences(file):
        if group and not sentence.marks.keys() & group[-1].marks.keys():
            yield group
            group = []
        group.append(sentence)
    if group:
        yield group


def read(file: InputFile) -> Iterator[Document]:
    groups = ((group[0].line, group) for group in _groups(file) if not any(part.damaged for part in group))
    return build_each(file, groups, lambda group, _: _document(file, group))


def match(file: InputFile) -> Match:
    return Match.EXACT if file.head.removeprefix('"').startswith("#FORMAT=WebAnno TSV 3") else Match.NO


FORMAT = Format("webanno", "WebAnno and INCEpTION's TSV 3", match=match, read=read)
