"""Checking where a slow command will write before it starts."""

from collections.abc import Iterable
from pathlib import Path

from lowres_ner.corpus import writing


def check_output(out: Path | None, to: str, inputs: Iterable[Path], force: bool) -> None:
    writing.check_output(out, to, inputs, force=force)
