"""The checks that run before training."""

from lowres_ner.errors import DataError
from lowres_ner.plugin import Language, Splits


def preflight(splits: Splits, language: Language) -> None:
    """Log the warnings, and stop at the first error."""
    if not any(document.entities for document in splits.train):
        raise DataError("the training records have no entity. Label some.", splits.name)
