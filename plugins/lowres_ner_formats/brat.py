"""brat's standoff files: NAME.txt holds a text, and NAME.ann its spans."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.files import is_hidden
from lowres_ner.plugin import Finding, Format, InputFile, Match, Output, quote
from lowres_ner.text import Document, Offsets, Source, Span
from lowres_ner_formats import spans as rules
from lowres_ner_formats.records import BadRecord

_TEXT_BOUND = re.compile(r"T\S*\s+(\S+) +([0-9]{1,12} [0-9]{1,12}(?:;[0-9]{1,12} [0-9]{1,12})*)(?:\s(.*))?")
# Relations, events, attributes, normalisations, notes and equivalences.
_OTHER_LINE = re.compile(r"[REAMN#][0-9]*\s|\*\s")
_ONE_LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}]+")
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")

Fragments = list[Offsets]


def _partner(file: InputFile, suffix: str) -> Path | None:
    stem = file.path.name.removesuffix(".gz").rpartition(".")[0]
    paths = (file.path.with_name(stem + end) for end in (suffix, suffix.upper(), f"{suffix}.gz"))
    return next((path for path in paths if path.is_file()), None)


def match(file: InputFile) -> Match:
    paired = file.labelled and file.suffix == ".txt" and _partner(file, ".ann")
    return Match.EXACT if file.suffix == ".ann" or paired else Match.NO


def in_folder(folder: Path, report: Callable[[Finding], None]) -> list[Path]:
    found = sorted(path for path in folder.rglob("*.[aA][nN][nN]") if not is_hidden(path))
    paired = {path.with_suffix("") for path in found}
    for text in sorted(folder.rglob("*.txt")) if found else ():
        if text.with_suffix("") not in paired and not is_hidden(text):
            report(Finding("warning", "record-skipped", "skipped: it has no .ann file.", Source(str(text))))
    return found


def _entries(file: InputFile) -> Iterator[tuple[int, str, Fragments, str]]:
    for number, line in file.lines():
        if found := _TEXT_BOUND.fullmatch(line.strip()):
            pairs = (pair.split() for pair in found[2].split(";"))
            yield number, found[1], [(int(start), int(end)) for start, end in pairs], found[3] or ""
        elif line.strip() and not _OTHER_LINE.match(line):
            message = f'{quote(line.strip())} is no brat line. Write it like "T1<tab>PER 0 5<tab>Dolma".'
            file.refuse("bad-record", message, number)


def _hull(fragments: Fragments) -> Offsets:
    return min(fragments)[0], max(end for _, end in fragments)


def _covers(text: str, fragments: Fragments, copy: str) -> bool:
    return not copy or "".join("".join(text[a:b] for a, b in fragments).split()) == "".join(copy.split())


def read(file: InputFile) -> Iterator[Document]:
    paths = _partner(file, ".txt"), _partner(file, ".ann")
    if paths[0] is None or paths[1] is None:
        raise DataError("brat needs a .txt and an .ann file of one name, side by side. Add the other.", file.name)
    texts, labels = replace(file, path=paths[0]), replace(file, path=paths[1])
    text, entries = texts.document_text(), list(_entries(labels))
    if not entries:
        labels.say("no-spans", "this has no span, and is read as a text without entities. Is it finished?")
    stretches = [pair for _, _, fragments, _ in entries for pair in (*fragments[1:], _hull(fragments))]
    try:
        rules.check_cover(text, stretches)
    except BadRecord as error:
        raise DataError(str(error), labels.name) from error
    # Git and Notepad change line ends, and brat counts a byte order mark. The spans' own texts show which.
    texts_by_line_end = (text, text.replace("\r\n", "\n"), re.sub("\r?\n", "\r\n", text))
    readings = (mark + reading for mark in ("", "\N{BYTE ORDER MARK}") for reading in texts_by_line_end)
    fitting = next((r for r in readings if all(_covers(r, entry[2], entry[3]) for entry in entries)), text)
    if fitting != text:
        texts.say("offsets", "the spans fit this text with other line ends or a BOM, so it is read so.", None, "note")
    spans = []
    for line, label, fragments, copy in entries:
        try:
            spans.append(_span(labels, line, fitting, label, fragments, copy))
        except BadRecord as error:
            labels.refuse("bad-record", str(error), line)
    name = paths[0].name.removesuffix(".gz")[:-4].encode(errors="replace").decode()
    yield Document(fitting, spans, name, source=texts.at(None))


def _span(file: InputFile, line: int, text: str, label: str, fragments: Fragments, copy: str) -> Span:
    rules.checked(text, [rules.make_span(start, end, label) for start, end in fragments])
    start, end = _hull(fragments)
    if not _covers(text, fragments, copy):
        rules.checked(text, [Span(start, end, label, text=copy)])
    if len(fragments) > 1 and not _covers(text, [(start, end)], "".join(text[a:b] for a, b in fragments)):
        message = f"the {label} span has gaps, and is read as all of {quote(text[start:end])}."
        file.say("discontinuous-span", message, line)
    return Span(start, end, label)


def _annotations(document: Document, output: Output) -> Iterator[tuple[str, str]]:
    for span in document.entities:
        # A line of the .ann file cannot hold a line break, so brat parts such a span there.
        parts = list(_ONE_LINE.finditer(document.text, span.start, span.end))
        if not parts:
            output.lose(document, span, "it holds only line breaks")
            continue
        label = re.sub(r"\s", "_", span.label)
        if label != span.label:
            message = f"the type {quote(span.label)} is written {quote(label)}: brat allows no space in one."
            output.report(Finding("warning", "type-renamed", message, document.source))
        offsets = ";".join(f"{part.start()} {part.end()}" for part in parts)
        yield label, f"{label} {offsets}\t{' '.join(part[0] for part in parts)}"


def files(documents: Iterable[Document], output: Output) -> Iterator[tuple[str, str]]:
    taken: set[str] = set()
    types: set[str] = set()
    for number, document in enumerate(documents, 1):
        name = str(document.id)
        # An id comes from the user's file, and must not lead out of the folder or onto another's file.
        usable = re.fullmatch(r"\w[\w.-]{0,59}", name) and not _DEVICES.match(name)
        if document.id is None or not usable or name.casefold() in taken:
            name = f"{number:06}"
            while name in taken:
                name += "_"
            if document.id is not None:
                message = f"the id {quote(document.id)} cannot name a file of its own, so this one is {name}."
                output.report(Finding("warning", "id-changed", message, document.source))
        taken.add(name.casefold())
        entries = list(_annotations(document, output))
        types.update(label for label, _ in entries)
        yield f"{name}.txt", document.text
        yield f"{name}.ann", "".join(f"T{index}\t{line}\n" for index, (_, line) in enumerate(entries, 1))
    listed = "".join(f"{label}\n" for label in sorted(types))
    yield "annotation.conf", f"[entities]\n{listed}\n[relations]\n\n[events]\n\n[attributes]\n"


FORMAT = Format("brat", "A folder of .txt and .ann files", "", match, read, files=files, in_folder=in_folder)
