"""Tibetan spelling: variant signs, and the order within a stack of letters."""

import unicodedata

import regex

from lowres_ner.text import Rule, rules

TSHEG, SHAD = "\N{TIBETAN MARK INTERSYLLABIC TSHEG}", "\N{TIBETAN MARK SHAD}"
_LONG_REVERSED_I = "\N{TIBETAN VOWEL SIGN AA}\N{TIBETAN VOWEL SIGN REVERSED I}"
_SUBJOINED = r"\u0F8D-\u0FBC"
_SIGNS = r"\u0F39\u0F71-\u0F84\u0F86\u0F87"
_BASE = r"\u0F40-\u0F6C\u0F88-\u0F8C"
STACK = f"[{_BASE}][{_SUBJOINED}{_SIGNS}]*"
IN_SYLLABLE = f"[{_BASE}{_SUBJOINED}{_SIGNS}]"


def _place(mark: str) -> int:
    """Subjoined letters first, then vowels in Unicode's order, then the signs that have no class there."""
    return 0 if mark >= "\u0f8d" else unicodedata.combining(mark) or ord(mark)


def _in_order(match: "regex.Match[str]") -> str:
    return "".join(sorted(match[0], key=_place))


RULES = (
    rules.INVISIBLES,
    rules.JOINERS,
    Rule.table(
        {
            # The tsheg parts syllables, so this is only ever a hint for line breaking.
            "\N{ZERO WIDTH SPACE}": "",
            "\N{TIBETAN MARK DELIMITER TSHEG BSTAR}": TSHEG,
            "\N{TIBETAN MARK NYIS SHAD}": SHAD * 2,
            "\N{TIBETAN MARK TSHEG SHAD}": SHAD,
            "\N{TIBETAN MARK NYIS TSHEG SHAD}": SHAD * 2,
            "\N{TIBETAN MARK RIN CHEN SPUNGS SHAD}": SHAD,
            "\N{TIBETAN MARK GTER TSHEG}": SHAD,
            # NFC leaves these three composed.
            "\N{TIBETAN SYLLABLE OM}": "ཨོཾ",
            "\N{TIBETAN VOWEL SIGN VOCALIC RR}": "\N{TIBETAN SUBJOINED LETTER RA}" + _LONG_REVERSED_I,
            "\N{TIBETAN VOWEL SIGN VOCALIC LL}": "\N{TIBETAN SUBJOINED LETTER LA}" + _LONG_REVERSED_I,
        }
    ),
    # Marks of emphasis.
    rules.drop_marks("\N{TIBETAN MARK NGAS BZUNG NYI ZLA}\N{TIBETAN MARK NGAS BZUNG SGOR RTAGS}"),
    rules.COMPOSE,
    # NFC cannot mend a vowel typed before a subjoined letter.
    Rule(f"[{_SIGNS}][{_SUBJOINED}{_SIGNS}]+", _in_order),
    # Fixed-form ra looks like ra, except above the letters that would shorten a plain one.
    Rule(r"\N{TIBETAN LETTER FIXED-FORM RA}(?![\u0F90-\u0F97\u0F9A-\u0FAC\u0FAE\u0FAF\u0FB4-\u0FBC])", "ར"),
    # A run of tsheg pads a line.
    Rule(f"{TSHEG}{{2,}}", TSHEG),
    rules.SPACES,
    rules.DIGITS,
    rules.FULLWIDTH,
)
