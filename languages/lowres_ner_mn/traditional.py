"""Mongolian in the traditional script, in Unicode or in Menksoft's private-use code."""

from itertools import pairwise

from lowres_ner.text import Rule, rules

CONNECTOR = "\N{MONGOLIAN VOWEL SEPARATOR}"
_A, _E = "\N{MONGOLIAN LETTER A}", "\N{MONGOLIAN LETTER E}"
_SUFFIX_SPACE = "\N{NARROW NO-BREAK SPACE}"
_NIRUGU = "\N{MONGOLIAN NIRUGU}"
_SELECTORS = (
    "\N{MONGOLIAN FREE VARIATION SELECTOR ONE}-\N{MONGOLIAN FREE VARIATION SELECTOR THREE}"
    "\N{MONGOLIAN FREE VARIATION SELECTOR FOUR}"
)
_LETTER = r"[\p{Mongolian}&&\p{L}]"

LETTERS = "".join(map(chr, range(0x1820, 0x1843)))
PUNCTUATION = "".join(map(chr, range(0x1800, 0x180A)))

# Menksoft gives each shape of a letter its own code, and keeps the letters in Unicode's order.
# These are the first codes of each letter, and the end of the last.
_FIRST_SHAPES = (
    0xE264, 0xE270, 0xE279, 0xE283, 0xE28B, 0xE293, 0xE2A0, 0xE2AD, 0xE2B1, 0xE2BB, 0xE2C1, 0xE2C8,
    0xE2CE, 0xE2E1, 0xE2F1, 0xE2F7, 0xE2FD, 0xE303, 0xE308, 0xE30E, 0xE315, 0xE318, 0xE31E, 0xE322,
    0xE329, 0xE32D, 0xE333, 0xE339, 0xE33F, 0xE342, 0xE345, 0xE348, 0xE34B, 0xE34E, 0xE34F, 0xE350,
)  # fmt: skip
_SIGNS = f"{PUNCTUATION}{_NIRUGU}\U00011660\U00011661\U00011662\U00011663·0123456789⁈⁉!?;()〈〉〔〕《》『』,×※–—"
MENKSOFT = str.maketrans(
    {
        chr(code): letter
        for letter, shapes in zip(LETTERS, pairwise(_FIRST_SHAPES), strict=True)
        for code in range(*shapes)
    }
    | dict(zip(map(chr, range(0xE234, 0xE262)), _SIGNS, strict=True))
    | {"\ue262": _SUFFIX_SPACE, "\ue263": _SUFFIX_SPACE}
    # The detached final vowels, and two shapes of n that stand out of order.
    | {"\ue26a": CONNECTOR + _A, "\ue274": CONNECTOR + _E}
    | dict.fromkeys("\ue2bf\ue2c0", "\N{MONGOLIAN LETTER NA}")
)
MENKSOFT_CODE = "[\ue234-\ue34f]"

RULES = (
    Rule(MENKSOFT_CODE, lambda match: match[0].translate(MENKSOFT)),
    # Selectors choose a glyph, and fonts disagree on which.
    rules.drop_marks(_SELECTORS),
    # Next to a letter a nirugu only stretches the stem.
    Rule(
        f"({_LETTER}){_NIRUGU}++|(?<!{_NIRUGU}){_NIRUGU}++({_LETTER})",
        lambda match: match[1] or match[2],
        needs=_NIRUGU,
    ),
    # Two characters bind a suffix to its stem. The one that is not whitespace stands for both.
    Rule(
        rf"(?<=[^\s{CONNECTOR}])[{_SUFFIX_SPACE}{CONNECTOR}]++(?={_LETTER})",
        CONNECTOR,
        needs=_SUFFIX_SPACE + CONNECTOR,
    ),
)

# A bare a or e after the connector is the word's own vowel. Anything else is a suffix, where a span may end.
WORD = (
    rf"{CONNECTOR}?{_LETTER}[{_LETTER}\p{{M}}\N{{MONGOLIAN SIBE SYLLABLE BOUNDARY MARKER}}]*+"
    rf"(?:{CONNECTOR}[{_A}{_E}](?!{_LETTER}))?"
)

CAUTIONS = {
    MENKSOFT_CODE: "the text is in Menksoft's private-use code. It is converted to Unicode shape by shape, "
    "so letters that look alike stay as the typist chose them."
}
