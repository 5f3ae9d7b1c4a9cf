"""Transliterating texts and labelled documents into another of their language's scripts."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise

from lowres_ner.errors import DataError
from lowres_ner.plugin import Language
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


def transliterated(documents: Iterable[Document], language: Language, to: str) -> Iterator[Document]:
    """The documents, normalised and in the script `to`, with their entities and tokens on the same words.

    A document in a script that is not the language's is only normalised, with one warning for each such script.
    """
    own = {script.code for script in language.scripts}
    foreign: set[str | None] = set()
    for document in documents:
        source = language.detect_script(document.text, to)
        if source in own - {to} and to not in language.script(source or to).transliterations:
            raise DataError(
                f"this text is in the script {source}, and {language.name} has no sound transliteration from "
                f"that into {to}. Keep it in its own script.",
                document.source,
            )
        if source not in (*own, to, None, *foreign):
            foreign.add(source)
            log.warning("%s: texts in the script %s are not transliterated.", document.source, source)
        try:
            yield _transliterated(document, language, to, source)
        except DataError as error:
            raise DataError(str(error), document.source) from error


def _transliterated(document: Document, language: Language, to: str, source: str | None) -> Document:
    """The text is rewritten piece by piece between the edges of its spans and tokens, so that those stay edges."""
    text, tokens = document.text, document.tokens
    marked = [*((span.start, span.end) for span in document.entities), *(tokens or ())]
    edges = sorted({0, len(text), *(edge for pair in marked for edge in pair)})
    pieces = [language.normalize(text[start:end], to, source).text for start, end in pairwise(edges)]
    new = dict(zip(edges, accumulate(map(len, pieces), initial=0), strict=True))
    return replace(
        document,
        text="".join(pieces),
        entities=[replace(span, start=new[span.start], end=new[span.end]) for span in document.entities],
        tokens=tokens and [(new[start], new[end]) for start, end in tokens if new[start] < new[end]],
    )
