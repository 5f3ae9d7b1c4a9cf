"""Numbers, addresses and names that run from one page of a file to the next."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from lowres_ner.redaction.addresses import find_addresses
from lowres_ner.redaction.numbers import find_numbers
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal
from lowres_ner.redaction.values import by_value
from lowres_ner.text import Document

_CONTEXT = 120
_PAGE_NUMBER = r"[^\w\n]{0,3}\d{1,3}[^\w\n]{0,3}"
_FOOT, _HEAD = re.compile(rf"(?:\n{_PAGE_NUMBER})?\s*\Z"), re.compile(rf"\s*(?:{_PAGE_NUMBER}\n)?")


class PageBreak(NamedTuple):
    """The end of the page at position `first` and the start of the next, as one text without their page numbers.

    The break is at offset `at` of `joined`. It stands for offset `end` of the first page, and `start` of the second.
    """

    joined: Page
    at: int
    first: int
    end: int
    start: int

    def halves(self, start: int, end: int) -> list[tuple[int, int, int]]:
        """The position of each page with its part of a span, if the span crosses the break."""
        if not start < self.at < end - 1:
            return []
        second = (self.first + 1, self.start, self.start + end - self.at - 1)
        return [(self.first, self.end - (self.at - start), self.end), second]


def page_breaks(pages: Sequence[Page]) -> Iterator[PageBreak]:
    for position, (first, second) in enumerate(pairwise(pages)):
        one, other = first.document.source, second.document.source
        if one and other and one.page and (one.file, one.page + 1) == (other.file, other.page):
            foot, head = _FOOT.search(first.text, max(len(first.text) - _CONTEXT, 0)), _HEAD.match(second.text)
            end, start = foot.start() if foot else len(first.text), head.end() if head else 0
            tail = first.text[max(end - _CONTEXT, 0) : end]
            joined = Document(f"{tail}\n{second.text[start : start + _CONTEXT]}")
            yield PageBreak(Page(joined, first.language, first.group), len(tail), position, end, start)


def values_across(breaks: Sequence[PageBreak], count: int) -> list[list[Proposal]]:
    """For each of `count` pages, its parts of the numbers and addresses that cross a break."""
    found: list[list[Proposal]] = [[] for _ in range(count)]
    for own in breaks:
        for value in (*find_addresses(own.joined), *find_numbers(own.joined)):
            for position, start, end in own.halves(value.start, value.end):
                found[position].append(by_value(own.joined, value)._replace(start=start, end=end))
    return found
