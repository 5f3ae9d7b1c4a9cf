"""`extract`: the text of the files that people have, as documents that keep their file and page."""

from collections.abc import Iterable, Iterator, Sequence

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.extracting import extracted
from lowres_ner.corpus.inputs import OnError, list_files
from lowres_ner.corpus.sections import Section
from lowres_ner.errors import LowresNerError
from lowres_ner.files import StrPath
from lowres_ner.plugin import Language, registry
from lowres_ner.text import Document


def extract(
    paths: StrPath | Iterable[StrPath],
    lang: str | Language,
    *,
    section: str | None = None,
    start: Sequence[str] = (),
    end: Sequence[str] = (),
    ocr: bool = False,
    on_error: OnError | None = None,
) -> Iterator[Document]:
    """A document for each page of a PDF or scan, and for each other file.

    Args:
        paths: Files and folders.
        lang: Their language.
        section: Keep only this part of each, such as "facts".
        start: Phrases that open the section, in place of the language's.
        end: Phrases that follow the section.
        ocr: Read every PDF page by OCR, whatever text it holds.
        on_error: Takes the error of a file or page that gives no text, and the others go on.
    """
    language = registry.languages.find(lang)
    wanted = (
        Section.named(section or "facts", listed(start), listed(end), language) if section or start or end else None
    )
    named: list[StrPath] = listed(paths)
    return extracted(list_files(named, on_error), language, wanted, ocr, on_error or _raise)


def _raise(error: LowresNerError) -> None:
    raise error
