"""Rewriting a text while keeping the way back to the original's offsets."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rewritten:
    text: str
