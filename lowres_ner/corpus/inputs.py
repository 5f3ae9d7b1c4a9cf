"""The texts to tag: plain text, any corpus format with or without labels, and what extractors handle."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from lowres_ner.corpus.reading import as_language, guess_reader, named_reader, within_limit
from lowres_ner.errors import DataError, LowresNerError, UsageError
from lowres_ner.files import StrPath, is_private, refuse_half_written, walk
from lowres_ner.plugin import InputFile, Language, Match, registry
from lowres_ner.plugin.findings import logged
from lowres_ner.plugin.input_file import MAX_DOCUMENT, check_text, decode, numbered_lines
from lowres_ner.text import Document, Source

log = logging.getLogger("lowres_ner")
T = TypeVar("T")
STDIN = "<stdin>"
PLAIN_TEXT = "text"


def list_files(paths: Iterable[StrPath]) -> list[Path]:
    """The files named, and those in the folders named, in sorted order.

    In a folder, hidden files and the product's own outputs are passed over, and so is a brat .ann file, for its
    text is beside it. A private output is passed over even if it is named, as a shell's * would name it.
    """
    files: list[Path] = []
    outputs: list[Path] = []
    for path in map(Path, paths):
        if not path.exists():
            raise DataError("there is no such file or folder. Check the path.", path)
        if is_private(path):
            outputs.append(path)
        elif not path.is_dir():
            files.append(path)
        elif found := list(_walk(path, outputs)):
            files += found
        else:
            raise DataError("there is no file in this folder to read. Check the path.", path)
    if outputs and not files:
        raise DataError("this is a private output of lowres-ner, which is never read as an input.", outputs[0])
    if outputs:
        log.info("Passed over %d output(s) of lowres-ner, such as %s.", len(outputs), outputs[0])
    return files


def _walk(folder: Path, outputs: list[Path]) -> Iterator[Path]:
    refuse_half_written(folder)
    for path in walk(folder, outputs):
        if not path.is_file():
            log.warning("%s: skipped: it is a link to a folder, or no ordinary file. Name it to read it.", path)
        elif not (path.suffix == ".ann" and path.with_suffix(".txt").is_file()):
            yield path


def read_inputs(
    paths: Iterable[StrPath],
    language: Language | str | None = None,
    *,
    format: str | None = None,
    whole: bool = False,
    on_error: Callable[[LowresNerError], None] | None = None,
) -> Iterator[Document]:
    """The documents of these files and folders, or of stdin if there are none.

    Plain text gives a document a line, or with `whole` a document a file. `format` may also be "text".
    With `on_error`, a file that cannot be read is handed to it and the others go on.
    """
    paths, language = list(paths), as_language(language)
    if not paths:
        if format and format != PLAIN_TEXT:
            raise UsageError(f"stdin is read as plain text. To read {format}, name its file, or /dev/stdin.")
        yield from map(within_limit, _stdin(whole))
    for named in paths:
        for path in _guarded(_listed(named), on_error):
            yield from _guarded(map(within_limit, _documents(path, language, format, whole)), on_error)


def _listed(path: StrPath) -> Iterator[Path]:
    yield from list_files([path])


def _guarded(items: Iterator[T], on_error: Callable[[LowresNerError], None] | None) -> Iterator[T]:
    try:
        yield from items
    except LowresNerError as error:
        if on_error is None or isinstance(error, UsageError):
            raise
        on_error(error)


def _stdin(whole: bool) -> Iterator[Document]:
    stream = decode(sys.stdin.buffer)
    try:
        if whole:
            text = stream.read(MAX_DOCUMENT + 1)
            check_text(text, STDIN, 1)
            yield Document(text, source=Source(STDIN))
        else:
            for number, line in numbered_lines(stream, STDIN):
                yield Document(line.rstrip("\r\n"), source=Source(STDIN, number))
    finally:
        if not stream.closed:
            stream.detach()  # Otherwise stdin would be closed with it.


def _documents(path: Path, language: Language | None, format: str | None, whole: bool) -> Iterator[Document]:
    with logged() as report:
        file = InputFile(path, report, language, labelled=False)
        extractor = next((e for e in registry.text_extractors.values() if path.suffix.lower() in e.suffixes), None)
        if format and format != PLAIN_TEXT:
            yield from named_reader(format)(file)
        elif extractor and not format and file.suffix != ".txt":
            yield from extractor.extract(path, language or registry.languages.find("und"))
        elif not format and (reader := guess_reader(file, Match.YES)):
            yield from reader(file)
        elif whole:
            yield Document(file.document_text(), source=file.at(None))
        elif not file.head:
            log.warning("%s: this file is empty.", file.name)
        else:
            for number, line in file.lines():
                if not line.isspace():
                    yield Document(line.rstrip("\r\n"), source=file.at(number))
