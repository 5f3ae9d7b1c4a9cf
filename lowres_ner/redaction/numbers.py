"""E-mail addresses, phone numbers and identity numbers, in any digits."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator

import regex

from lowres_ner.redaction.sheet import Sheet
from lowres_ner.text import Span

SHORTEST_PHONE, SHORTEST_NAMED_NUMBER, SHORTEST_ID, LONGEST_AMOUNT = 7, 4, 15, 10

_LOCAL = r"[\w\p{Cf}.%+'’．－-]"
_LABEL = r"[\w\p{Cf}－-]"
_AT = r"(?:\p{Zs}?[@＠﹫]\p{Zs}?|\p{Zs}?[\[(]at[\])]\p{Zs}?)"
_EMAIL = regex.compile(rf"(?<!{_LOCAL}){_LOCAL}++{_AT}{_LABEL}++(?:[.．。]{_LABEL}++)*+")

_BETWEEN = r"[\p{Zs}\t\p{Pd}\N{MINUS SIGN}\N{ARABIC TATWEEL}._/·．()（）]"
_NEXT_DATE = r"\d{4}\p{Pd}\p{L}"
_NUMBER = regex.compile(
    # Passports and some identity cards open with a letter or two.
    r"(?P<series>(?<!\p{L})\p{Lu}{1,2})?(?:[(（]?[+＋]\p{Zs}?|[(（](?=\d{2,5}[)）]))?\d"
    r"(?:\p{Cf}*+(?:[\d*×]|[xX]++(?=\d)"
    rf"|(?!\s++{_NEXT_DATE})(?:(?:{_BETWEEN}\p{{Cf}}*+){{1,3}}[\d*×]|\p{{Pd}}?\r?\n\d{{3}})))*+"
    r"(?:\p{Zs}?[XxХхＸ](?![\p{Latin}\p{Cyrillic}]))?"
)
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
_DATE = rf"(?:{_YEAR} {_MONTH} {_DAY}|{_DAY} {_MONTH} {_YEAR}|{_MONTH} {_DAY} {_YEAR})(?: \d\d?)?"
_CALENDAR = regex.compile(rf"(?:\d\d? )?{_DATE}(?: {_DATE})?|{_YEAR} {_YEAR}")
_DIGITS = regex.compile(r"\d+")


def digit_groups(text: str) -> list[str]:
    """The runs of digits, in ASCII."""
    return ["".join(str(unicodedata.digit(digit, 0)) for digit in run) for run in _DIGITS.findall(text)]


def find_numbers(sheet: Sheet) -> Iterator[Span]:
    """Any long number is hidden, unless it is plainly a date or an amount of money."""
    for match in _EMAIL.finditer(sheet.text):
        yield Span(*match.span(), "EMAIL")
    for match in _NUMBER.finditer(sheet.text):
        groups = digit_groups(match[0])
        digits = sum(map(len, groups))
        length = digits + (sum(map(match[0].count, "*×xX")) if digits >= SHORTEST_NAMED_NUMBER else 0)
        first, following = (bisect_left(sheet.words.starts, edge) for edge in match.span())
        named = sheet.has_cue(first - 1 - (sheet.key(first - 1) in ":："), "number")
        if length < (SHORTEST_NAMED_NUMBER if named else SHORTEST_PHONE):
            continue
        amount = sheet.has_cue(following, "money") and digits <= LONGEST_AMOUNT
        if not amount and (named or not _CALENDAR.fullmatch(" ".join(groups))):
            yield Span(*match.span(), "ID" if match["series"] or length >= SHORTEST_ID else "PHONE")


def find_digits(sheet: Sheet) -> Iterator[Span]:
    """OCR drops and changes digits, so on its pages no number can be told from a phone number."""
    return (Span(*match.span(), "NUMBER") for match in _DIGITS.finditer(sheet.text))
