"""Reading a labelled corpus, in whichever format its shape shows."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from lowres_ner.corpus.folders import ALL, corpus_files
from lowres_ner.corpus.locating import CorpusLike, FilePart, Records, as_named, locate, locate_part
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import refuse_half_written
from lowres_ner.plugin import Finding, InputFile, Language, Match, Splits, quote, registry
from lowres_ner.plugin.findings import Report, logged
from lowres_ner.plugin.formats import best_format
from lowres_ner.text import Document

Reader = Callable[[InputFile], Iterator[Document]]
IN_MEMORY = "<data>"


def as_language(language: Language | str | None) -> Language | None:
    return registry.languages.find(language) if isinstance(language, str) else language


def named_reader(name: str) -> Reader:
    """The reader of a format that is named with its options, if any, as in "conll:tag=4"."""
    name, _, options = name.partition(":")
    return registry.formats.find(name).reader(options)


def guess_reader(file: InputFile, at_least: Match) -> Reader | None:
    """The reader that fits the file best, if one fits well enough."""
    found = best_format(registry.formats.values(), file, at_least)
    return found.read if found else None


def within_limit(document: Document) -> Document:
    InputFile.check_size(document.source, len(document.text), len(document.tokens or ()))
    return document


def read(
    path: CorpusLike,
    format: str | None = None,
    *,
    language: Language | str | None = None,
    report: Report | None = None,
    keep_going: bool = False,
    keep_source: bool = True,
) -> Iterator[Document]:
    """The documents of a labelled corpus, one at a time.

    Args:
        path: A file, a brat folder, documents, or rows such as a `datasets.Dataset`. Of a data set's name or a
            `DatasetDict`, every part is read.
        format: The format's name, if it is not to be told from the content.
        language: The language, for joining tokens in a script without spaces.
        report: Takes what is skipped or left out, which is otherwise logged.
        keep_going: Report a bad record and go on.
        keep_source: Keep the earlier source that a record names, in place of its line in this file.
    """
    language = as_language(language)
    reader = named_reader(format) if format else None
    pieces: Iterable[Records]
    if isinstance(path, str):
        path = Path(path) if Path(path).exists() else as_named(path)
    if isinstance(path, Mapping | Splits | str):
        pieces = chain.from_iterable(locate(path, language).parts.values())
    else:
        pieces = [path]
    count = 0
    with nullcontext(report) if report else logged() as tell:

        def opened(file: Path) -> InputFile:
            return InputFile(file, tell, language, keep_going=keep_going, keep_source=keep_source)

        for records in pieces:
            if isinstance(records, str | os.PathLike):
                documents = _from_path(Path(records), opened, reader, tell)
            else:
                documents = _from_object(records, opened(Path(IN_MEMORY)))
            if isinstance(records, FilePart):
                documents = _of_part(documents, records.part)
            for document in documents:
                count += 1
                yield within_limit(document)
    if not count:
        where = path if isinstance(path, str | os.PathLike) else IN_MEMORY
        raise DataError("there is no labelled record in it. Label some, or name another file.", where)


def _of_part(documents: Iterable[Document], part: str) -> Iterator[Document]:
    return (document for document in documents if document.meta.get("part") == part)


def _from_path(
    path: Path, opened: Callable[[Path], InputFile], reader: Reader | None, report: Report
) -> Iterator[Document]:
    refuse_half_written(path if path.is_dir() else path.parent)
    for file in map(opened, corpus_files(path, report) or [path]):
        yield from (reader or _reader_of(file))(file)


def _from_object(records: object, file: InputFile) -> Iterator[Document]:
    if isinstance(records, Iterator):
        records = list(records)
    if isinstance(records, list | tuple) and all(isinstance(record, Document) for record in records):
        return iter(records)
    for format in registry.formats.values():
        if format.from_object and (documents := format.from_object(records, file)) is not None:
            return documents
    raise UsageError(f"a corpus is a path, documents or the rows of a data set, not this {type(records).__name__}.")


def _reader_of(file: InputFile) -> Reader:
    if reader := guess_reader(file, Match.MAYBE):
        return reader
    if not file.head:
        raise DataError("this file is empty. Name a file with labelled records.", file.name)
    names = ", ".join(sorted(name for name, known in registry.formats.items() if known.read))
    raise DataError(
        f"this starts with {quote(file.head_lines[0])}, which does not look like a labelled corpus. "
        f"If it is one, name its format with --format: {names}.",
        file.name,
    )


def read_strictly(pieces: Iterable[Records], format: str | None, language: Language | None) -> list[Document]:
    """Records to learn from or to score against, each with its own line. Any error in their labels stops this."""
    with logged() as tell:

        def report(finding: Finding) -> None:
            if finding.level == "error":
                raise DataError(finding.message, finding.source)
            tell(finding)

        given = (Path(records) if isinstance(records, str) else records for records in pieces)
        return [
            document
            for records in given
            if not (isinstance(records, list | tuple) and not records)
            for document in read(records, format, language=language, report=report, keep_source=False)
        ]


def read_gold(data: CorpusLike, format: str | None, language: Language | None, part: str = "test") -> list[Document]:
    """Like `read_strictly`, for any corpus. Of one that comes in parts, only `part` is read."""
    found = locate_part(data, part, language)
    if not (documents := read_strictly(found.parts[ALL], format, language)):
        raise DataError("there is no labelled record in it. Label some, or name another file.", found.name)
    return documents
