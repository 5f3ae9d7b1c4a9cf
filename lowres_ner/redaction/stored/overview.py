"""The private page that shows what was hidden and what is doubtful, for reading without a server."""

from dataclasses import dataclass, replace

from lowres_ner.plugin import EntityType, Schema
from lowres_ner.redaction.placeholders import Redaction
from lowres_ner.redaction.proposals import DOUBT
from lowres_ner.redaction.stored.database import Row
from lowres_ner.redaction.stored.review import Review
from lowres_ner.redaction.stored.store import Store
from lowres_ner.report.documents import Passage, entity_types, passage
from lowres_ner.report.pages import render

OVERVIEW = "review.html"
_DOUBT = EntityType(DOUBT, "Doubtful, and not hidden", colour="#ffffff")
# Each label keeps its colour, whichever of the others a file has.
_COLOURS = Schema("", [EntityType(label) for label in Review.labels])


@dataclass(frozen=True)
class _File:
    row: Row
    passages: list[Passage]


def render_overview(store: Store) -> str:
    rows = store.database.rows()
    files = [_File(row, [_passage(page, store) for page in store.redactions(row)]) for row in rows if row.linked]
    problems = [row.problem for row in rows if row.problem]
    title = "Private: review of the redaction"
    return render(OVERVIEW, title=title, files=files, errors=problems, shared=store.out.name, doubt=_DOUBT.colour)


def _passage(page: Redaction, store: Store) -> Passage:
    kinds = entity_types((span.label for span in page.hidden), _COLOURS)
    pairs = list(zip(page.hidden, page.placeholders, strict=True))
    types = {placeholder: kinds[span.label] for span, placeholder in pairs} | {DOUBT: _DOUBT}
    spans = [*(replace(span, label=placeholder) for span, placeholder in pairs), *page.doubtful]
    return passage(page.original.text, spans, store.language, types, page.doubtful)
