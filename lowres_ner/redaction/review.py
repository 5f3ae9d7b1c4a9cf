"""The private page on which a person checks what was hidden and what was not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lowres_ner.plugin import EntityType
from lowres_ner.redaction.redactor import Redaction
from lowres_ner.redaction.sheet import PERSON
from lowres_ner.report.documents import Passage, entity_types, passage
from lowres_ner.report.pages import render
from lowres_ner.tagging.tagger import Tagger

_DOUBT = EntityType("?", "Doubtful, and not hidden", colour="#ffffff")
# Each keeps its colour, whichever of the others a file has.
_RULE_LABELS = (PERSON, "PHONE", "ID", "EMAIL", "NUMBER", "DATE", "BIRTHDATE")


@dataclass(frozen=True)
class Reviewed:
    """One output file, and the input that it came from."""

    name: str
    source: str
    hidden: int
    doubtful: int
    passages: list[Passage]


def reviewed(name: str, source: str, redactions: Sequence[Redaction], tagger: Tagger) -> Reviewed:
    kinds = entity_types([*_RULE_LABELS, *(span.label for done in redactions for span in done.hidden)], tagger.schema)
    passages = []
    for done in redactions:
        pairs = list(zip(done.hidden, done.placeholders, strict=True))
        types = {placeholder: kinds[span.label] for span, placeholder in pairs} | {_DOUBT.name: _DOUBT}
        spans = [*(replace(span, label=placeholder) for span, placeholder in pairs), *done.doubtful]
        passages.append(passage(done.original.text, spans, tagger.language, types, done.doubtful))
    hidden = sum(len(done.hidden) for done in redactions)
    return Reviewed(name, source, hidden, sum(len(done.doubtful) for done in redactions), passages)


def render_review(files: Sequence[Reviewed], errors: Sequence[str], shared: str) -> str:
    title = "Private: review of the redaction"
    return render("review.html", title=title, files=files, errors=errors, shared=shared, doubt=_DOUBT.colour)
