"""`compare`: comparing two annotations of the same texts."""

import logging
from typing import Any

from lowres_ner.corpus.comparing import compare_documents
from lowres_ner.corpus.locating import CorpusLike
from lowres_ner.corpus.reading import as_language, read
from lowres_ner.plugin import Language

log = logging.getLogger("lowres_ner")


def compare(
    a: CorpusLike, b: CorpusLike, *, lang: str | Language | None = None, format: str | None = None
) -> dict[str, Any]:
    """Compare two annotations. Records are paired by their text, so either may be a sample of the other.

    Args:
        a: One annotation: a file, a brat folder or documents.
        b: The other.
        lang: The language. With it, sentence punctuation at a span's edge makes no difference.
        format: The files' format, if it is not to be told from their content.

    Returns:
        The share of A's entities that B confirms (`matching_rate`) and `f1`, both also `per_type`, the
        `differences`, and the records that are `unpaired`.
    """
    language = as_language(lang)
    first, second = (list(read(path, format, language=language, keep_source=False)) for path in (a, b))
    result = compare_documents(first, second, language)
    for places in result["unpaired"].values():
        if places:
            log.warning("%s: this text is not in the other file. %d such are left out.", places[0], len(places))
    return result
