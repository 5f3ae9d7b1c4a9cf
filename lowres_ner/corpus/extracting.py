"""Getting the text of files, or of one section of each."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lowres_ner.corpus.inputs import OnError, read_inputs
from lowres_ner.corpus.sections import Section
from lowres_ner.errors import DataError
from lowres_ner.plugin import Language, registry
from lowres_ner.plugin.text_extractors import extractor_for_file
from lowres_ner.progress import progress
from lowres_ner.text import Document


def extracted(
    files: Iterable[Path], language: Language, section: Section | None, ocr: bool, on_error: OnError
) -> Iterator[Document]:
    """A document for each page or file, cut to the section if one is given."""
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
    extractors = registry.text_extractors
    try:
        if ocr and extractor_for_file(path, extractors.values()) is extractors.find("pdf"):
            yield from extractors.find("ocr").extract(path, language)
            return
    except DataError as error:
        on_error(error)
        return
    for document in read_inputs(path, language, whole=True, on_error=on_error):
        if document.source and not (document.source.line or document.text.strip()):
            on_error(DataError("there is no text in it. Check that this is the right file.", document.source))
        else:
            yield document


def _cut(section: Section, pages: list[Document], on_error: OnError) -> list[Document]:
    try:
        return section.of(pages)
    except DataError as error:
        on_error(error)
        return []
