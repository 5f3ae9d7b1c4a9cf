"""Comparing two annotations of the same texts."""

import logging
from typing import Any

from lowres_ner.corpus.comparing import compare_documents
from lowres_ner.corpus.reading import as_language, read
from lowres_ner.files import StrPath

log = logging.getLogger("lowres_ner")


def compare(a: StrPath, b: StrPath, *, lang: str | None = None, format: str | None = None) -> dict[str, Any]:
    """The share of A's entities that B confirms (`matching_rate`) and `f1`, also `per_type`.

    Records are paired by their text, so either may be a sample of the other; the rest are `unpaired`.
    With `lang`, sentence punctuation at a span's edge is none of the `differences`.
    """
    language = as_language(lang)
    first, second = (list(read(path, format, language=language, keep_source=False)) for path in (a, b))
    result = compare_documents(first, second, language)
    for places in result["unpaired"].values():
        if places:
            log.warning("%s: this text is not in the other file. %d such are left out.", places[0], len(places))
    return result
