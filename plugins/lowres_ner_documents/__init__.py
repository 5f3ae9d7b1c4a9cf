"""Text extractors for PDFs, scans, word processors' files, web pages and mail."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any

from lowres_ner.errors import needs_extra
from lowres_ner.plugin import RedactedCopy, TextExtractor, hookimpl
from lowres_ner_documents import signatures

_IMAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp")


def _lazy(module: str, function: str = "extract") -> Callable[..., Any]:
    """A function whose module, and so its libraries, are imported on first use."""

    def call(*arguments: object) -> Any:
        with needs_extra("documents"):
            found = getattr(import_module(f"{__name__}.{module}"), function)
        return found(*arguments)

    return call


def _copy(suffix: str, module: str) -> RedactedCopy:
    return RedactedCopy(suffix, *(_lazy(module, function) for function in ("write", "read_back", "pictures")))


@hookimpl
def lowres_ner_text_extractors() -> Iterable[TextExtractor]:
    pdf, docx = _copy(".pdf", "pdf.redacted"), _copy(".docx", "word.redacted")
    return [
        TextExtractor("pdf", (".pdf",), _lazy("pdf.reading"), signatures.is_pdf, pdf),
        TextExtractor("docx", (".docx", ".docm", ".dotx"), _lazy("word.reading"), signatures.is_docx, docx),
        TextExtractor("ocr", _IMAGES, _lazy("ocr.scans"), signatures.is_image, pdf),
        TextExtractor("odt", (".odt", ".ott", ".fodt"), _lazy("markup.odt"), signatures.is_odt),
        TextExtractor("rtf", (".rtf",), _lazy("markup.rtf"), signatures.is_rtf),
        TextExtractor("html", (".html", ".htm", ".xhtml"), _lazy("markup.html"), signatures.is_html),
        TextExtractor("mail", (".eml", ".mht", ".mhtml"), _lazy("markup.mail"), signatures.is_mail),
        TextExtractor("unsupported", (".doc", ".msg"), signatures.refuse, signatures.is_unsupported),
    ]
