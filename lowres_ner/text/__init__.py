"""Documents, spans, tags and rewrites that keep offsets."""

from lowres_ner.text import shared_rules as rules
from lowres_ner.text.diacritics import DROPPED_DIACRITICS
from lowres_ner.text.document import Document, Offsets, Source, Span
from lowres_ner.text.rewrite import Rewritten, Rule
from lowres_ner.text.scripts import RIGHT_TO_LEFT, SCRIPT_CODES, UNSPACED, alphabet, cased_like
from lowres_ner.text.splitting import GAPS, SENTENCE_END, WORD
from lowres_ner.text.syllables import SYLLABLE
from lowres_ner.text.tags import TagSet, spans_to_tags, tag_names, tags_to_spans
from lowres_ner.text.words import Words

__all__ = [
    "DROPPED_DIACRITICS",
    "GAPS",
    "RIGHT_TO_LEFT",
    "SCRIPT_CODES",
    "SENTENCE_END",
    "SYLLABLE",
    "UNSPACED",
    "WORD",
    "Document",
    "Offsets",
    "Rewritten",
    "Rule",
    "Source",
    "Span",
    "TagSet",
    "Words",
    "alphabet",
    "cased_like",
    "rules",
    "spans_to_tags",
    "tag_names",
    "tags_to_spans",
]
