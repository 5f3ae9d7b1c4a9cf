"""Hashes of files and of values."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path


def digest_files(paths: Iterable[Path]) -> str:
    """A hash of the files' contents, whatever their names."""
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def digest(items: Iterable[object]) -> str:
    """A hash of JSON values, by which a later try knows that its input is the same."""
    total = hashlib.sha256()
    for item in items:
        total.update(json.dumps(item).encode())
    return total.hexdigest()
