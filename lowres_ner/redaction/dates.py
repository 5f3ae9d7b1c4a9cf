"""Birth dates. Where a language has no word for "born", every date with a year may be one."""

from collections.abc import Iterator
from dataclasses import dataclass

from lowres_ner.redaction.numbers import digit_groups
from lowres_ner.redaction.sheet import SENTENCE_ENDS, Lexicon, Sheet
from lowres_ner.text import Span

_JOINERS = frozenset("-–—/.,،")
_STOPS = SENTENCE_ENDS | frozenset(",،;؛")
_YEARS = range(1900, 2100)
# A place of birth can stand between the date and "born".
_WORDS_BEFORE_BORN, _WORDS_AFTER_BORN, _WORDS_AFTER_SEX = 25, 8, 6
_SPELT_OUT = 4
# A date this many years before the document's recent ones is a birth date more often than not.
_LONG_AGO = 12


@dataclass
class _Date:
    first: int
    last: int
    year: int | None = None
    numbers: int = 0
    parts: int = 0


def find_birth_dates(sheet: Sheet, lexicon: Lexicon) -> Iterator[Span]:
    if "born" in lexicon.naming.cues:
        dates = [date for date in _dates(sheet, gap=1) if date.numbers or date.parts >= _SPELT_OUT]
        # Not the latest year, which may be the end of a long sentence.
        years = sorted(date.year for date in dates if date.year and date.parts > 1)
        recent = years[3 * len(years) // 4] if years else 0
        for date in dates:
            if _is_birth(sheet, date, recent):
                yield Span(sheet.words.starts[date.first], sheet.words.ends[date.last], "BIRTHDATE")
        return
    for date in _dates(sheet, gap=2):
        if date.year or (date.numbers == 3 and date.first == date.last):
            # With a year and a day, the month is a word beside them.
            if date.numbers == 2 and _year(sheet.key(date.first)):
                date.last += sheet.key(date.last + 1).isalpha()
            elif date.numbers == 2 and sheet.key(date.first + 1) in _JOINERS:
                date.first -= sheet.key(date.first - 1).isalpha()
            yield Span(sheet.words.starts[date.first], sheet.words.ends[date.last], "DATE")


def _year(key: str) -> int | None:
    return next((int(run) for run in digit_groups(key) if len(run) == 4 and int(run) in _YEARS), None)


def _dates(sheet: Sheet, gap: int) -> Iterator[_Date]:
    """Runs of small numbers and date words with at most one year, and up to `gap` other words in a row."""
    date, others = None, 0
    for index, entry in enumerate(sheet.entries):
        groups = [] if entry.key.isalpha() else digit_groups(entry.key)
        year = _year(entry.key) if groups else None
        numeric = bool(groups) and (year or max(map(len, groups)) <= 2) and not sheet.has_cue(index + 1, "money")
        if not (numeric or "date" in entry.cues or (date and _is_hyphenated(sheet, index, date))):
            ends = "born" in entry.cues or (entry.key in SENTENCE_ENDS and not sheet.key(index + 1)[:1].isdigit())
            others += gap + 1 if ends else entry.key not in _JOINERS
            continue
        if date and (others > gap or (year and date.year)):
            yield date
            date = None
        date, others = date or _Date(index, index), 0
        date.last, date.year = index, date.year or year
        date.numbers += len(groups)
        date.parts += len(groups) or 1
    if date:
        yield date


def _is_hyphenated(sheet: Sheet, index: int, date: _Date) -> bool:
    """Whether the word hangs on the date's last number, as a month does in any spelling."""
    link = sheet.text[sheet.words.ends[date.last] : sheet.words.starts[index] + 1] if index - date.last < 3 else ""
    word = sheet.key(index).isalpha() and not sheet.has_cue(index, "born")
    return word and sheet.key(date.last)[-1].isdigit() and link.lstrip().startswith("-")


def _ends_sentence(sheet: Sheet, index: int) -> bool:
    """A full stop after a number or a single letter may not, as in "17. 4. 1988 y. born"."""
    before = sheet.key(index - 1)
    return sheet.key(index) in SENTENCE_ENDS and len(before) > 1 and not before[-1].isdigit()


def _is_birth(sheet: Sheet, date: _Date, recent: int) -> bool:
    if date.parts == 1 and not date.year:
        return False
    if date.year and date.parts > 1 and date.year <= recent - _LONG_AGO:
        return True
    for index in range(date.last + 1, date.last + 1 + _WORDS_BEFORE_BORN):
        if sheet.has_cue(index, "born"):
            return True
        if _year(sheet.key(index)) or _ends_sentence(sheet, index):
            break
    labelled = sheet.key(date.first - 1) == ":"
    for index in range(date.first - 1, date.first - 1 - _WORDS_AFTER_BORN, -1):
        if sheet.has_cue(index, "born"):
            return True
        if sheet.key(index) in _STOPS and not labelled:
            break
    particulars = any(
        sheet.has_cue(index, "sex") and sheet.key(index + 1) in _STOPS - SENTENCE_ENDS
        for index in range(date.first - _WORDS_AFTER_SEX, date.first)
    )
    bracketed = sheet.key(date.first - 1) == "(" and sheet.is_person(date.first - 2)
    return date.parts > 1 and (particulars or bracketed)
