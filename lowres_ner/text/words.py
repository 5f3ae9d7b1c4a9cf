"""What a language's splitter makes of a text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Words:
    """Normalised word forms, with each one's offsets into the original text.

    Three parallel lists cost far less than an object a word.
    """

    forms: list[str]
    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.forms)
