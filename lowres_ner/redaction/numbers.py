"""Phone, identity and case numbers, in any digits, and the language's own patterns."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby

import regex

from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal, Reason

# An international phone number has at most 15 digits.
_SHORTEST_PHONE, _SHORTEST_NAMED_NUMBER, _SHORTEST_ID, _LONGEST_AMOUNT = 7, 4, 15, 10

_BETWEEN = r"[\p{Zs}\t\p{Pd}\N{MINUS SIGN}\N{ARABIC TATWEEL}\N{TIBETAN MARK INTERSYLLABIC TSHEG}._/·．()（）]"
_NEXT_DATE = r"\d{4}\p{Pd}\p{L}"
# The next line goes on with the number, unless it opens with an item's own.
_BREAK = r"(?:\r\n|[\n\r\f\u2028])"
_WRAP = (
    rf"[\p{{Zs}}\t\p{{Pd}})]{{0,3}}{_BREAK}(?:{_BREAK}(?=\d{{3}})(?!(?:19|20)\d\d\b))?"
    r"[\p{Zs}\t\p{Pd}(>]{0,40}(?!\d{1,2}(?:[.)、]\s|\p{Pd}\p{L}))\d"
)
_NUMBER = regex.compile(
    # Passports and some identity cards open with a letter or two.
    r"(?P<series>(?<!\p{L})\p{Lu}{1,2})?(?:[(（]?[+＋]\p{Zs}?|[(（](?=\d{2,5}[)）]))?\d"
    r"(?:\p{Cf}*+(?:[\d*×]|[xX]++(?=\d)"
    rf"|(?!\s++{_NEXT_DATE})(?:(?:{_BETWEEN}\p{{Cf}}*+){{1,3}}[\d*×]|{_WRAP})))*+"
    r"(?:\p{Zs}?[XxХхＸ](?![\p{Latin}\p{Cyrillic}]))?"
)
_YEAR, _MONTH, _DAY = r"(?:1[89]|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
_DATE = rf"(?:{_YEAR} {_MONTH} {_DAY}|{_DAY} {_MONTH} {_YEAR}|{_MONTH} {_DAY} {_YEAR})(?: \d\d?)?"
_CALENDAR = re.compile(rf"(?:\d\d? )?{_DATE}(?: {_DATE})?|{_YEAR} {_YEAR}")
_DIGITS = re.compile(r"\d+")
_LINK = r"\s{0,3}[/／]\s{0,3}"
_CASE_NUMBER = regex.compile(
    # A running number with its year, or a number of several parts after a sign for "number".
    rf"(?<![\d/.-])(?!{_MONTH}/{_YEAR}|{_YEAR}/{_YEAR})(?:\d{{3,7}}{_LINK}\d\d|\d{{1,7}}{_LINK}{_YEAR}|{_YEAR}/\d{{2,7}})"
    r"(?![\d/])|(?<=(?i:№|\bnos?\.|\bnr\.?)\s{0,3})(?=[\w/.-]{0,40}\d)\w{1,12}(?:[/-]\w{1,12})++"
    # A court's or a register's letters before or among the numbers.
    r"|(?<![\w/-])(?:(?:\d{1,2}:)?\d{2,4}[/-]\p{L}{1,4}[/-]\d{3,7}|\p{Lu}{1,3}-\d{1,6}/\d{2,4})(?![\d/])"
)
# Capitals and at least three digits run together, as on a number plate or a bank account.
_CAPITAL = r"[\p{Lu}&&[\p{Latin}\p{Cyrillic}]]"
_CODE = regex.compile(
    rf"(?V1)(?<![\w·•-])(?:{_CAPITAL}{{1,3}}[·•-])?(?=\w{{0,40}}{_CAPITAL})(?=(?:{_CAPITAL}{{0,40}}\d){{3}})"
    rf"[{_CAPITAL}\d]{{5,}}+(?![\p{{Ll}}])|(?<![\w·•-]){_CAPITAL}{{1,3}}[·•]\d{{4,6}}"
    r"|\b[A-Z]{1,3}-?\d{2,4}[ -][A-Z]{2,3}\b|\b[A-Z]{1,3}-(?:[A-Z]{1,2} \d{2,4}|\d{4,5})\b(?![/-]\d)"
    r"|\b[A-Z]{2}(?: \d\d){3} [A-Z]\b"
)


def digit_groups(text: str) -> list[str]:
    """The runs of digits, in ASCII."""
    return ["".join(str(unicodedata.digit(digit, 0)) for digit in run) for run in _DIGITS.findall(text)]


def find_numbers(page: Page) -> Iterator[Proposal]:
    """Case numbers, codes, and any long number that is not plainly a date or an amount of money."""
    text = _with_cell_walls(page)
    for match in _CASE_NUMBER.finditer(text):
        yield Proposal(*match.span(), "CASE", Reason.PATTERN)
    for match in _CODE.finditer(text):
        yield Proposal(*match.span(), "ID", Reason.PATTERN)
    for match in _NUMBER.finditer(text):
        if len(match[0]) < _SHORTEST_NAMED_NUMBER:
            continue
        groups = digit_groups(match[0])
        digits = sum(map(len, groups))
        length = digits + (sum(map(match[0].count, "*×xX")) if digits >= _SHORTEST_NAMED_NUMBER else 0)
        first, following = (bisect_left(page.words.starts, edge) for edge in match.span())
        named = "NUMBER" in page.cues(first - 1 - (page.key(first - 1) in (":", "：", "№")))
        if length < (_SHORTEST_NAMED_NUMBER if named else _SHORTEST_PHONE):
            continue
        amount = "MONEY" in page.cues(following) and digits <= _LONGEST_AMOUNT and "\n" not in match[0]
        dates = all(_CALENDAR.fullmatch(" ".join(digit_groups(line))) for line in match[0].splitlines())
        if not amount and (named or not (dates or _CALENDAR.fullmatch(" ".join(groups)))):
            label = "ID" if match["series"] or length >= _SHORTEST_ID else "PHONE"
            yield Proposal(*match.span(), label, Reason.PATTERN)
    yield from _numbers_in_words(page)


def _with_cell_walls(page: Page) -> str:
    """The text with a bar after each cell of a table, so that no number runs on into the next cell."""
    ends = [end for table in page.document.meta.get("tables", ()) for row in table for _, end in row]
    if not ends:
        return page.text
    characters = list(page.text)
    for end in ends:
        if page.text[end : end + 1].isspace():
            characters[end] = "|"
    return "".join(characters)


def _numbers_in_words(page: Page) -> Iterator[Proposal]:
    for spelt, run in groupby(range(len(page)), lambda index: "NUMERAL" in page.cues(index)):
        if spelt and len(words := list(run)) >= _SHORTEST_PHONE and "MONEY" not in page.cues(words[-1] + 1):
            yield Proposal(*page.span(range(words[0], words[-1] + 1)), "PHONE", Reason.PATTERN)


def find_language_patterns(page: Page) -> Iterator[Proposal]:
    """The lexicon's patterns are matched on normalised words, with one space wherever the text has any gap."""
    if not page.lists.patterns:
        return
    words = page.words
    forms = [f" {form}" if words.starts[i] > words.ends[i - 1] else form for i, form in enumerate(words.forms)]
    ends, text = list(accumulate(map(len, forms))), "".join(forms)
    for label, pattern in page.lists.patterns:
        for match in pattern.finditer(text):
            end = match.start() + len(match[0].rstrip())
            if found := range(bisect_right(ends, match.start()), bisect_left(ends, end) + 1):
                yield Proposal(*page.span(found), label, Reason.PATTERN)


def find_scanned_digits(page: Page) -> Iterator[Proposal]:
    """OCR drops and changes digits, so on its pages no number can be told from a phone number."""
    if page.document.meta.get("ocr"):
        yield from (Proposal(*match.span(), "NUMBER", Reason.OCR) for match in _DIGITS.finditer(page.text))
