"""A page's annotations. Filled-in form fields are read; comments are only counted."""

from typing import Any

from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, int_value, list_value, num_value, resolve1
from pdfminer.utils import apply_matrix_rect

from lowres_ner_documents import quality
from lowres_ner_documents.layout.glyphs import Place
from lowres_ner_documents.layout.text import PageText
from lowres_ner_documents.pdf.drawing import Drawing, pdf_string

_HIDDEN, _NO_VIEW, _PASSWORD = 2, 32, 1 << 13


def _kind(annotation: dict[str, Any]) -> str | None:
    return getattr(resolve1(annotation.get("Subtype")), "name", None)


def count_comments(page: PDFPage) -> int:
    annotations = map(dict_value, list_value(page.annots or []))
    return sum(_kind(a) not in ("Link", "Popup", "Widget") and bool(pdf_string(a.get("Contents"))) for a in annotations)


def form_fields(page: PDFPage, drawing: Drawing) -> tuple[PageText, int]:
    """The values that the page's fields show, a line each, and how many characters the hidden fields hold."""
    shown, hidden = PageText(), 0
    for widget in map(dict_value, list_value(page.annots or [])):
        field = dict_value(widget.get("Parent", {})) | widget
        if _kind(widget) != "Widget" or not (value := " ".join((pdf_string(field.get("V")) or "").split())):
            continue
        x0, y0, x1, y1 = map(num_value, list_value(widget.get("Rect", [0, 0, 0, 0])))
        left, top, right, bottom = box = drawing.fraction(apply_matrix_rect(drawing.matrix, (x0, y0, x1, y1)))
        on_page = max(left, 0) < min(right, 1) and max(top, 0) < min(bottom, 1)
        switched_off = int_value(widget.get("F", 0)) & (_HIDDEN | _NO_VIEW) or int_value(field.get("Ff", 0)) & _PASSWORD
        if on_page and not switched_off:
            shown += PageText(quality.mark_unreadable(value), [Place(box, scanned=True)] * len(value))
        else:
            hidden += len(value)
    return shown, hidden
