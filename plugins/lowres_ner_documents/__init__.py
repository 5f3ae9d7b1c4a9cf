"""Text from PDF, DOCX and scanned files."""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path

from lowres_ner.errors import needs_extra
from lowres_ner.plugin import Language, TextExtractor, hookimpl
from lowres_ner.text import Document

_IMAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp")


def _on_first_use(module: str) -> Callable[[Path, Language], Iterator[Document]]:
    def extract(path: Path, language: Language) -> Iterator[Document]:
        with needs_extra("documents"):
            reader = import_module(f"{__name__}.{module}")
        yield from reader.extract(path, language)

    return extract


@hookimpl
def lowres_ner_text_extractors() -> Iterable[TextExtractor]:
    return [
        TextExtractor("pdf", (".pdf",), _on_first_use("pdf")),
        # .doc and .odt are claimed only to say how to save them.
        TextExtractor("docx", (".docx", ".docm", ".dotx", ".doc", ".odt"), _on_first_use("word")),
        TextExtractor("ocr", _IMAGES, _on_first_use("scans")),
    ]
