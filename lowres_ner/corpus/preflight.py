"""Counting a corpus and running its checks, for `check` and before training."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from lowres_ner.corpus.checks import CHECKS, Parts
from lowres_ner.corpus.same_text import count_words
from lowres_ner.errors import DataError
from lowres_ner.plugin import Finding, Language, Splits
from lowres_ner.plugin.findings import logged
from lowres_ner.text import Document


def statistics(documents: Sequence[Document], language: Language | None = None) -> dict[str, Any]:
    """How many `records`, `words` and `entities`, and the entities of each of the `types`."""
    types = Counter(span.label for document in documents for span in document.entities)
    return {
        "records": len(documents),
        "words": count_words(documents, language),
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
    if splits.script:
        _refuse_untransliterated(splits, language)
    with logged(each=1) as report:
        for finding in found:
            # Where the script was chosen, `load_splits` has said which corpora are transliterated.
            if finding.level == "warning" and not (splits.script and finding.kind == "other-script"):
                report(finding)


def _refuse_untransliterated(splits: Splits, language: Language) -> None:
    """Where whole corpora are transliterated, a record that fails shows that the rest are misread too."""
    for document in (*splits.train, *splits.valid, *splits.test):
        source = language.detect_script(document.text, prefer=splits.script)
        try:
            if splits.script and source != splits.script and language.can_read(source, splits.script):
                language.words(document.text, to=splits.script, source=source)
        except DataError as error:
            raise DataError(str(error), document.source) from error
