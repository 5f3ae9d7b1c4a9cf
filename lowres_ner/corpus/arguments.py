"""What the public functions accept."""

import os
from collections.abc import Iterable
from typing import TypeVar, cast

from lowres_ner.text import Document

T = TypeVar("T")


def listed(given: T | Iterable[T]) -> list[T]:
    """One path, name or document, or many. A string is never taken for its characters."""
    return cast(list[T], [given] if isinstance(given, str | os.PathLike | Document) else list(cast(Iterable[T], given)))
