"""Proposals: spans to hide or to look at, each with its reason."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

DOUBT = "?"
"""The label of a span that may be a name, and that stays visible until someone decides."""
KEPT = "="
"""The label of a span that was proposed, and that a list or a reviewer keeps visible."""
_FREE = re.compile(b"\0+")


class Reason(StrEnum):
    """Why a span is proposed, as a reviewer is told."""

    MODEL = "found by a model"
    EVERYDAY = "found by a model, but also an everyday word"
    POSSIBLE = "possible, by a model's score"
    LABELLED = "labelled in the input"
    KNOWN_NAME = "a known name"
    SHAPE = "looks like a name"
    AMBIGUOUS = "both a name and a word"
    CUE = "beside a role or title"
    CAPITAL = "has a capital letter"
    NEIGHBOUR = "beside a name"
    SPELLING = "another spelling of a name"
    PLACE_WORD = "before a word for a place"
    REPEAT = "hidden elsewhere"
    PATTERN = "has this form"
    BIRTH = "may be a birth date"
    COLUMN = "under a private heading"
    OCR = "digits read by OCR"
    UNREAD = "no model can read it"
    COVERED = "may lie under a picture"
    LISTED = "in the list to hide"
    REVIEWER = "decided in review"


GUESSES = frozenset({Reason.POSSIBLE, Reason.NEIGHBOUR, Reason.CAPITAL, Reason.SHAPE, Reason.AMBIGUOUS})
UNSURE = GUESSES | {Reason.EVERYDAY, Reason.UNREAD, Reason.COVERED}
"""The reasons for which a span is hidden to be safe."""


class Proposal(NamedTuple):
    """A span of a text. Those with the same `identity` are one person or thing, and share a placeholder."""

    start: int
    end: int
    label: str
    reason: str
    identity: str = ""

    @property
    def hides(self) -> bool:
        return self.label not in (DOUBT, KEPT)


def without_overlaps(text: str, proposals: Iterable[Proposal]) -> list[Proposal]:
    """The proposals in the text's order.

    Where two overlap, the one given first keeps the shared characters and the other keeps the rest.
    """
    taken, chosen = bytearray(len(text)), []
    for proposal in proposals:
        for free in list(_FREE.finditer(taken, proposal.start, proposal.end)):
            start, end = free.span()
            if (start, end) != proposal[:2]:
                if not any(map(str.isalnum, part := text[start:end])):
                    continue
                start, end = end - len(part.lstrip()), start + len(part.rstrip())
            chosen.append(proposal._replace(start=start, end=end))
            taken[start:end] = b"\1" * (end - start)
    return sorted(chosen)
