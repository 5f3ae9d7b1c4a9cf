"""Carrying labelled records into their translations."""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from lowres_ner.plugin import Language
from lowres_ner.projection.matching import LeftOut, locate
from lowres_ner.text import Document, Span

log = logging.getLogger("lowres_ner")
_LISTED = 20
Translations = Mapping[str, Sequence[str] | LeftOut]
"""Each text's translations, or the reason why it has none."""


@dataclass
class Projection:
    """The translated records, and the originals that were left out, each with a reason in its metadata."""

    documents: list[Document] = field(default_factory=list)
    left_out: list[Document] = field(default_factory=list)
    reasons: Counter[str] = field(default_factory=Counter)


def texts_to_translate(records: Iterable[Document]) -> list[str]:
    """Each record's text and then its entities', once each."""
    texts = (text for record in records for text in (record.text, *(span.text for span in record.entities)))
    return list(dict.fromkeys(texts))


def split_sentences(record: Document, language: Language) -> list[Document]:
    """The record in sentences, with no cut inside an entity."""
    inside = {at for span in record.entities for at in range(span.start + 1, span.end)}
    starts = [0, *(start for start, _ in language.sentences(record.text)[1:] if start not in inside)]
    entities: list[list[Span]] = [[] for _ in starts]
    for span in record.entities:
        home = bisect_right(starts, span.start) - 1
        entities[home].append(Span(span.start - starts[home], span.end - starts[home], span.label))
    edges = pairwise([*starts, len(record.text)])
    return [Document(record.text[start:end], own) for (start, end), own in zip(edges, entities, strict=True)]


def project_records(
    records: Sequence[Document], parts: Sequence[Sequence[Document]], translations: Translations, language: Language
) -> Projection:
    """Translate each record from its `parts`, and say what was left out."""
    result = Projection()
    for record, own in zip(records, parts, strict=True):
        try:
            result.documents.append(_translated(record, own, translations, language))
        except LeftOut as why:
            result.reasons[why.reason] += 1
            result.left_out.append(replace(record, meta={**record.meta, "left_out": str(why)}))
    _report(result)
    return result


def _translated(
    record: Document, parts: Sequence[Document], translations: Translations, language: Language
) -> Document:
    pieces, spans, offset = [], [], 0
    for part in parts:
        found = translations[part.text] or LeftOut("a sentence has no translation", part.text)
        if isinstance(found, LeftOut):
            raise found
        known = ((span.text, translations[span.text]) for span in part.entities)
        spellings = {text: () if isinstance(own, LeftOut) else own for text, own in known}
        for span in locate(part.entities, spellings, found[0], language):
            spans.append(Span(span.start + offset, span.end + offset, span.label))
        pieces.append(found[0] + ("\n" if "\n" in part.text[len(part.text.rstrip()) :] else " "))
        offset += len(pieces[-1])
    meta = {**record.meta, "translated": True}
    return Document("".join(pieces)[:-1], spans, record.id, meta, record.source, types=record.types)


def _report(result: Projection) -> None:
    for record in result.left_out[:_LISTED]:
        log.warning("%s: left out, since %s.", record.source or "a record", record.meta["left_out"])
    if len(result.left_out) > _LISTED:
        log.warning("%d more were left out. --left-out FILE saves them all.", len(result.left_out) - _LISTED)
    kept, lost = len(result.documents), len(result.left_out)
    entities = sum(len(document.entities) for document in result.documents)
    reasons = "; ".join(f"{reason}: {count}" for reason, count in result.reasons.most_common())
    log.info(
        "Kept %d of %d records, with %d entities. Left out %d%s.",
        *(kept, kept + lost, entities, lost, f" ({reasons})" if lost else ""),
    )
