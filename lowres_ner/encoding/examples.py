"""Labelled documents as the word forms and tags that every method learns from."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lowres_ner.encoding.passages import passages
from lowres_ner.plugin import Corpus, Language
from lowres_ner.text import Document, Span, Words, spans_to_tags

log = logging.getLogger("lowres_ner")


@dataclass(frozen=True, slots=True)
class Example:
    """One passage: normalised words and an IOB2 tag for each.

    With `types`, only those types were labelled, so a word tagged O may belong to an entity of any other.
    """

    forms: list[str]
    tags: list[str]
    types: frozenset[str] | None = None


def word_forms(texts: Iterable[str], language: Language, script: str) -> Iterator[list[str]]:
    """The normalised words of each passage of unlabelled texts."""
    for text in texts:
        for words in passages(text, language, script, language.readable_source(text, script)):
            yield words.forms


def examples(documents: Iterable[Document], language: Language, script: str) -> list[Example]:
    """The passages of labelled documents. Spans lose glued punctuation, and widen to whole words."""
    return [example for document in documents for example in _examples(document, language, script)[0]]


def training_examples(corpus: Corpus) -> list[Example]:
    """The passages of the training part, and then of the corpora in other languages."""
    found = examples(corpus.train, corpus.language, corpus.script)
    for source in corpus.sources:
        found += examples(source.documents, source.language, source.script)
    return found


def warn_of_lost_spans(documents: Iterable[Document], language: Language, script: str) -> None:
    lost = [(doc, span) for doc in documents for span in _examples(doc, language, script)[1]]
    if lost:
        places = "; ".join(
            f'{doc.source or doc.id or ""} "{doc.text[span.start : span.end]}"'.lstrip() for doc, span in lost[:3]
        )
        log.warning(
            "%d training entities cannot be learned, as they are only punctuation or their words belong to a "
            "longer entity. The first: %s",
            len(lost),
            places,
        )


def _examples(document: Document, language: Language, script: str) -> tuple[list[Example], list[Span]]:
    text = document.text
    parts: list[Words] = list(passages(text, language, script, language.readable_source(text, script)))
    trimmed = [(span, *language.entity_edges(document, span)) for span in document.entities]
    tags, lost = spans_to_tags(
        (Span(start, end, span.label) for span, start, end in trimmed if start < end),
        [at for words in parts for at in words.starts],
        [at for words in parts for at in words.ends],
    )
    found, first = [], 0
    for words in parts:
        own = tags[first : first + len(words)]
        first += len(words)
        if own[0].startswith("I-"):  # An entity that runs over a passage's end starts anew.
            own[0] = f"B-{own[0][2:]}"
        found.append(Example(words.forms, own, document.types))
    return found, lost + [span for span, start, end in trimmed if start >= end]
