"""Documents, spans, tags and rewrites that keep offsets."""

from lowres_ner.text.document import Document, Offsets, Source, Span
from lowres_ner.text.rewrite import Rewritten
from lowres_ner.text.tags import spans_to_tags, tag_names, tags_to_spans
from lowres_ner.text.words import Words

__all__ = [
    "Document",
    "Offsets",
    "Rewritten",
    "Source",
    "Span",
    "Words",
    "spans_to_tags",
    "tag_names",
    "tags_to_spans",
]
