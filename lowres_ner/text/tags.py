"""IOB2 tags over words or tokens, to and from spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from typing import Any, ClassVar

from lowres_ner.text.document import Span


class TagSet:
    """A model's tags and their numbers: O is 0, and type number k has B at 2k + 1 and I at 2k + 2.

    `OUTSIDE`, `BEGIN` and `INSIDE` index the tag axis of scores, the last two with one column a type. The static
    methods take a tag's number, or an array of them.
    """

    OUTSIDE: ClassVar = 0
    BEGIN: ClassVar = slice(1, None, 2)
    INSIDE: ClassVar = slice(2, None, 2)

    def __init__(self, types: Iterable[str]) -> None:
        self.types = list(types)
        self.names = ["O", *(f"{prefix}-{name}" for name in self.types for prefix in "BI")]
        self._numbers = {name: number for number, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self.names)

    def numbers(self, tags: Iterable[str]) -> list[int]:
        return [self._numbers[tag] for tag in tags]

    def of_types(self, types: Collection[str]) -> list[int]:
        """The numbers of the B and I tags of these types."""
        return [number for number, name in enumerate(self.names) if number and name[2:] in types]

    @staticmethod
    def begins(tags: Any) -> Any:
        return tags & 1 == 1

    @staticmethod
    def inside(tags: Any) -> Any:
        """The I of each tag's type."""
        return tags + (tags & 1)

    @staticmethod
    def type_of(tags: Any) -> Any:
        """The number of each tag's type. O has -1."""
        return (tags - 1) // 2


def tag_names(types: Iterable[str]) -> list[str]:
    """The names of a model's tags, in the order of their numbers."""
    return TagSet(types).names


def spans_to_tags(spans: Iterable[Span], starts: Sequence[int], ends: Sequence[int]) -> tuple[list[str], list[Span]]:
    """Tag every word that a span touches. Also return the spans that were left without a word.

    Where spans overlap, the longer one wins. Two that only share a word leave it to the longer.
    """
    tags = ["O"] * len(starts)
    owners: list[Span | None] = [None] * len(starts)
    lost = []
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        touched = range(bisect_right(ends, span.start), bisect_left(starts, span.end))
        free = [index for index in touched if owners[index] is None]
        rivals = (owners[index] for index in touched)
        if not free or any(rival and rival.start < span.end and span.start < rival.end for rival in rivals):
            lost.append(span)
            continue
        for index in free:
            owners[index], tags[index] = span, f"I-{span.label}"
        tags[free[0]] = f"B-{span.label}"
    return tags, lost


def tags_to_spans(tags: Iterable[str], starts: Sequence[int], ends: Sequence[int]) -> list[Span]:
    """The spans of a legal IOB2 sequence."""
    spans: list[Span] = []
    for tag, start, end in zip(tags, starts, ends, strict=True):
        if tag.startswith("B-"):
            spans.append(Span(start, end, tag[2:]))
        elif tag != "O":
            spans[-1] = Span(spans[-1].start, end, spans[-1].label)
    return spans
