"""The text of the files that people have, as documents that keep their file and page."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from lowres_ner.corpus.inputs import list_files, read_inputs
from lowres_ner.corpus.sections import Section
from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, registry
from lowres_ner.progress import progress
from lowres_ner.text import Document

OnError = Callable[[LowresNerError], None]


def extract(
    paths: StrPath | Iterable[StrPath],
    lang: str,
    *,
    section: str | None = None,
    start: Sequence[str] = (),
    end: Sequence[str] = (),
    ocr: bool = False,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """A document for each page of a PDF or scan, and for each other file.

    `section` keeps only that part; `start` and `end` replace its marker phrases. `ocr` ignores text layers.
    With `on_error`, a file or page that gives no text is handed to it and the others go on.
    """
    language = registry.languages.find(lang)
    start, end = ([markers] if isinstance(markers, str) else markers for markers in (start, end))
    wanted = Section.named(section or "facts", start, end, language) if section or start or end else None
    files = list_files([paths] if isinstance(paths, str | os.PathLike) else paths)
    return _documents(files, language, wanted, ocr, on_error or _raise)


def _raise(error: LowresNerError) -> None:
    raise error


def _documents(
    files: list[Path], language: Language, section: Section | None, ocr: bool, on_error: OnError
) -> Iterator[Document]:
    with progress("Reading") as step:
        for path in files:
            # By file, since a JSONL file that this command wrote holds the pages of many.
            pages: dict[str, list[Document]] = {}
            for document in _read(path, language, ocr, on_error):
                step()
                if not section:
                    yield document
                elif document.source and document.source.page:
                    pages.setdefault(document.source.file, []).append(document)
                else:
                    yield from _cut(section, [document], on_error)
            for group in pages.values():
                yield from _cut(section, group, on_error) if section else ()


def _read(path: Path, language: Language, ocr: bool, on_error: OnError) -> Iterator[Document]:
    try:
        if ocr and path.suffix.lower() in registry.text_extractors.find("pdf").suffixes:
            yield from registry.text_extractors.find("ocr").extract(path, language)
            return
        for document in read_inputs([path], language, whole=True):
            if document.source and not (document.source.line or document.text.strip()):
                raise DataError("there is no text in it. Check that this is the right file.", document.source)
            yield document
    except DataError as error:
        on_error(error)
    except OSError as error:
        on_error(DataError(f"{error.strerror}. Check the file.", path))


def _cut(section: Section, pages: list[Document], on_error: OnError) -> list[Document]:
    try:
        return section.of(pages)
    except DataError as error:
        on_error(error)
        return []
