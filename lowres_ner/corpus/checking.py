"""Counting a corpus and running its checks, for `check` and before training."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import regex

from lowres_ner.corpus.checks import CHECKS, Parts
from lowres_ner.errors import DataError
from lowres_ner.plugin import Finding, Language, Splits
from lowres_ner.plugin.findings import logged
from lowres_ner.text import Document

# What spaces part, a Tibetan syllable, or an ideograph.
_WORD = regex.compile(r"\p{Han}|[^\s\p{Han}\N{TIBETAN MARK INTERSYLLABIC TSHEG}]+")


def statistics(documents: Sequence[Document]) -> dict[str, Any]:
    """How many `records`, `words` and `entities`, and the entities of each of the `types`."""
    types = Counter(span.label for document in documents for span in document.entities)
    words = (_WORD.findall(d.text) if d.tokens is None else d.tokens for d in documents)
    return {
        "records": len(documents),
        "words": sum(map(len, words)),
        "entities": types.total(),
        "types": dict(types.most_common()),
    }


def findings(parts: Parts, language: Language) -> list[Finding]:
    return [finding for check in CHECKS for finding in check(parts, language)]


def preflight(splits: Splits, language: Language) -> None:
    """Stop at the first error, or else log the first warning of each kind and how many there are."""
    if not splits.train:
        raise DataError("there is no training record. Label some.", splits.name)
    found = findings({"train": splits.train, "valid": splits.valid, "test": splits.test}, language)
    if error := next((finding for finding in found if finding.level == "error"), None):
        raise DataError(error.message, error.source)
    with logged(each=1) as report:
        for finding in found:
            if finding.level == "warning":
                report(finding)
