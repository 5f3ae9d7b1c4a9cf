"""The texts to tag: plain text, any corpus format with or without labels, and what extractors handle."""

import io
import logging
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.listing import list_files
from lowres_ner.corpus.reading import as_language, guess_reader, named_reader, within_limit
from lowres_ner.errors import DataError, LowresNerError, UsageError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Finding, InputFile, Language, Match, registry
from lowres_ner.plugin.decoding import check_text, decode, numbered_lines
from lowres_ner.plugin.findings import logged
from lowres_ner.plugin.input_file import MAX_DOCUMENT
from lowres_ner.plugin.text_extractors import HEAD_BYTES, extractor_for_content, extractor_for_file
from lowres_ner.text import Document, Source

__all__ = ["PLAIN_TEXT", "STDIN", "Inputs", "OnError", "list_files", "read_inputs"]

log = logging.getLogger("lowres_ner")
Inputs = StrPath | Document | Iterable[StrPath | Document]
"""Files, folders and documents."""
OnError = Callable[[LowresNerError], None]
STDIN = "<stdin>"
PLAIN_TEXT = "text"
_LOST_WORDS = re.compile(r"(?<![\w?])\?{2,}[ .,]+\?{2,}|^\?{4,}")


def read_inputs(
    paths: Inputs | None,
    language: Language | str | None = None,
    *,
    format: str | None = None,
    whole: bool = False,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """The documents of files and folders, one at a time.

    Args:
        paths: Files and folders, or None for stdin. A document among them is passed on as it is.
        language: Their language, for OCR and for joining tokens.
        format: Their format, if it is not to be told from the content. "text" is plain text.
        whole: Plain text gives a document a file, and not a document a line.
        on_error: Takes the error of a file, page or record that cannot be read, and the rest goes on.
    """
    language = as_language(language)
    if paths is None:
        if format and format != PLAIN_TEXT:
            raise UsageError(f"stdin is read as plain text. To read {format}, name its file, or /dev/stdin.")
        yield from _checked(_stdin(whole, format, on_error), on_error)
        return
    given: list[StrPath | Document] = listed(paths)
    for item in given:
        if isinstance(item, Document):
            yield item
            continue
        for path in list_files([item], on_error):
            yield from _checked(_documents(path, language, format, whole, on_error), on_error)


def _checked(documents: Iterator[Document], on_error: OnError | None) -> Iterator[Document]:
    """One file's documents, within the size limit. An error that its reader cannot get past ends only this file."""
    warned = False
    try:
        for document in documents:
            if not warned and "??" in document.text and (warned := bool(_LOST_WORDS.search(document.text))):
                log.warning(
                    "%s: this text has question marks in place of words. It was saved or piped in an encoding that "
                    "lacks its letters, as Windows PowerShell 5.1 does. Name a UTF-8 file of the original, or first "
                    "set $OutputEncoding = [Text.UTF8Encoding]::new().",
                    document.source,
                )
            try:
                within_limit(document)
            except DataError as error:
                _hand_over(error, on_error)
            else:
                yield document
    except LowresNerError as error:
        _hand_over(error, on_error)


def _hand_over(error: LowresNerError, on_error: OnError | None) -> None:
    if on_error is None or isinstance(error, UsageError):
        raise error
    on_error(error)


def _refuse_markup(head: bytes, name: str) -> None:
    """Markup and encoded text may be valid UTF-8, but the names in them would not be found."""
    if found := extractor_for_content(head, registry.text_extractors.values()):
        raise DataError(f"this is not plain text ({found.name}). Name it as a file, with no --format.", name)


def _peek(stream: IO[bytes]) -> bytes:
    """What has arrived so far. Waiting for more would hold up whoever waits for the first answer."""
    if isinstance(stream, io.BufferedReader):
        return stream.peek(HEAD_BYTES)
    if not stream.seekable():
        return b""
    head = stream.read(HEAD_BYTES)
    stream.seek(-len(head), io.SEEK_CUR)
    return head


def _stdin(whole: bool, format: str | None, on_error: OnError | None) -> Iterator[Document]:
    if whole:
        content = sys.stdin.buffer.read(4 * MAX_DOCUMENT + 1)
        _refuse_markup(content, STDIN)
        text = decode(io.BytesIO(content)).read()
        InputFile.check_size(Source(STDIN), len(text))
        check_text(text, STDIN, 1)
        yield Document(text, source=Source(STDIN))
        return
    if not format:
        _refuse_markup(_peek(sys.stdin.buffer), STDIN)
    stream = decode(sys.stdin.buffer)
    try:
        for number, line in numbered_lines(stream, STDIN, on_error):
            yield Document(line.rstrip("\r\n"), source=Source(STDIN, number))
    finally:
        if not stream.closed:
            stream.detach()  # Otherwise stdin would be closed with it.


def _documents(
    path: Path, language: Language | None, format: str | None, whole: bool, on_error: OnError | None
) -> Iterator[Document]:
    if not format and (extractor := extractor_for_file(path, registry.text_extractors.values())):
        yield from extractor.extract(path, language or registry.languages.default)
        return
    with logged() as tell:

        def report(finding: Finding) -> None:
            if finding.level == "error":
                _hand_over(DataError(finding.message, finding.source), on_error)
            else:
                tell(finding)

        file = InputFile(path, report, language, labelled=False, keep_going=True)
        if format and format != PLAIN_TEXT:
            yield from named_reader(format)(file)
        elif not format and (reader := guess_reader(file, Match.YES)):
            yield from reader(file)
        else:
            if whole or not format:
                with file.open() as stream:
                    _refuse_markup(stream.read(HEAD_BYTES), file.name)
            yield from _plain_text(file, whole)


def _plain_text(file: InputFile, whole: bool) -> Iterator[Document]:
    if whole:
        yield Document(file.document_text(), source=file.at(None))
    elif not file.head:
        log.warning("%s: this file is empty.", file.name)
    else:
        for number, line in file.lines():
            if not line.isspace():
                yield Document(line.rstrip("\r\n"), source=file.at(number))
