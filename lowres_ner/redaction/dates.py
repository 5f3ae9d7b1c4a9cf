"""Birth dates. Where a language has no word for "born", every date with a year may be one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.numbers import digit_groups
from lowres_ner.redaction.page import SENTENCE_ENDS, Page
from lowres_ner.redaction.proposals import Proposal, Reason

_JOINERS = frozenset("-–—/.,،")
_STOPS = SENTENCE_ENDS | frozenset(",،;؛")
_YEARS = range(1900, 2100)
# A place of birth can stand between the date and "born".
_WORDS_BEFORE_BORN, _WORDS_AFTER_BORN, _WORDS_AFTER_SEX = 25, 8, 6
_SPELT_OUT, _LONGEST_ROW = 4, 24
# A date this many years before the document's recent ones is a birth date more often than not.
_LONG_AGO = 12


@dataclass
class _Date:
    first: int
    last: int
    year: int | None = None
    numbers: int = 0
    parts: int = 0


def find_birth_dates(marked: MarkedText, others: Iterable[Proposal]) -> Iterator[Proposal]:
    """The dates that may be someone's birth. The numbers that lie in `others` are no part of one."""
    page = marked.page
    taken = {index for other in others for index in page.covering(other.start, other.end)}
    if page.lists.knows_births:
        dates = [date for date in _dates(page, taken, gap=1) if date.numbers or date.parts >= _SPELT_OUT]
        # Not the latest year, which may be the end of a long sentence.
        years = sorted(date.year for date in dates if date.year and date.parts > 1)
        recent = years[3 * len(years) // 4] if years else 0
        listed = _under_a_heading(page)
        for date in dates:
            if _is_birth(marked, date, recent) or (date.first in listed and (date.year or date.parts > 2)):
                yield Proposal(*page.span(range(date.first, date.last + 1)), "BIRTHDATE", Reason.BIRTH)
        return
    for date in _dates(page, taken, gap=2):
        if date.year or (date.numbers == 3 and date.first == date.last):
            # With a year and a day, the month is a word beside them.
            if date.numbers == 2 and _year(page.key(date.first)):
                date.last += page.key(date.last + 1).isalpha()
            elif date.numbers == 2 and page.key(date.first + 1) in _JOINERS:
                date.first -= page.key(date.first - 1).isalpha()
            yield Proposal(*page.span(range(date.first, date.last + 1)), "DATE", Reason.BIRTH)


def _year(key: str) -> int | None:
    return next((int(run) for run in digit_groups(key) if len(run) == 4 and int(run) in _YEARS), None)


def _dates(page: Page, taken: set[int], gap: int) -> Iterator[_Date]:
    """Runs of small numbers and date words with at most one year, and up to `gap` other words in a row."""
    date, others = None, 0
    for index, entry in enumerate(page.entries):
        groups = [] if entry.key.isalpha() or index in taken else digit_groups(entry.key)
        year = _year(entry.key) if groups else None
        numeric = bool(groups) and (year or max(map(len, groups)) <= 2) and "MONEY" not in page.cues(index + 1)
        if not (numeric or "DATE" in page.cues(index) or (date and _is_hyphenated(page, index, date))):
            ends = "BORN" in page.cues(index) or (entry.key in SENTENCE_ENDS and not page.key(index + 1)[:1].isdigit())
            others += gap + 1 if ends else entry.key not in _JOINERS
            continue
        if date and (others > gap or (year and date.year) or (date.parts > 2 and page.opens_line(index))):
            yield date
            date = None
        date, others = date or _Date(index, index), 0
        date.last, date.year = index, date.year or year
        date.numbers += len(groups)
        date.parts += len(groups) or 1
    if date:
        yield date


def _is_hyphenated(page: Page, index: int, date: _Date) -> bool:
    """Whether the word hangs on the date's last number, as a month does in any spelling."""
    link = page.text[page.words.ends[date.last] : page.words.starts[index] + 1] if index - date.last < 3 else ""
    word = page.key(index).isalpha() and "BORN" not in page.cues(index)
    return word and page.key(date.last)[-1].isdigit() and link.lstrip().startswith("-")


def _ends_sentence(page: Page, index: int) -> bool:
    """A full stop after a number or a single letter may not, as in "17. 4. 1988 y. born"."""
    before = page.key(index - 1)
    return page.key(index) in SENTENCE_ENDS and len(before) > 1 and not before[-1].isdigit()


def _under_a_heading(page: Page) -> set[int]:
    """The words of the short lines that follow a heading with "born", as the rows of a list do."""
    starts = [index for index in range(len(page)) if page.opens_line(index)]
    found, listing = set[int](), False
    for line in map(range, starts, [*starts[1:], len(page)]):
        keys = list(map(page.key, line))
        if len(line) > _LONGEST_ROW or (len(line) > _SPELT_OUT and keys[-1] in SENTENCE_ENDS and not listing):
            listing = False
        elif listing:
            found.update(line)
        else:
            listing = not digit_groups("".join(keys)) and any("BORN" in page.cues(index) for index in line)
    return found


def _is_birth(marked: MarkedText, date: _Date, recent: int) -> bool:
    page = marked.page
    if date.parts == 1 and not date.year:
        return False
    if date.year and date.parts > 1 and date.year <= recent - _LONG_AGO:
        return True
    for index in range(date.last + 1, date.last + 1 + _WORDS_BEFORE_BORN):
        if "BORN" in page.cues(index):
            return True
        if _year(page.key(index)) or _ends_sentence(page, index):
            break
    labelled = page.key(date.first - 1) == ":"
    for index in range(date.first - 1, date.first - 1 - _WORDS_AFTER_BORN, -1):
        if "BORN" in page.cues(index):
            return True
        if page.key(index) in _STOPS and not labelled:
            break
    particulars = any(
        "SEX" in page.cues(index) and page.key(index + 1) in _STOPS - SENTENCE_ENDS
        for index in range(date.first - _WORDS_AFTER_SEX, date.first)
    )
    bracketed = page.key(date.first - 1) == "(" and marked.is_person(date.first - 2)
    return date.parts > 1 and (particulars or bracketed)
