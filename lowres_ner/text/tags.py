"""IOB2 tags over words or tokens, to and from spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from lowres_ner.text.document import Span


def tag_names(types: Iterable[str]) -> list[str]:
    """A model's tags: O is 0, and type number k has B at 2k + 1 and I at 2k + 2."""
    return ["O", *(f"{prefix}-{name}" for name in types for prefix in "BI")]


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
