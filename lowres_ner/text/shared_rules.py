"""Normalisation rules that many languages share. None is NFKC over a whole text, which loses letters."""

import unicodedata
from collections.abc import Mapping

from lowres_ner.text.rewrite import Rule

# Listed one by one, since other format characters are spelling in some scripts.
INVISIBLE = (
    "\N{SOFT HYPHEN}\N{ARABIC LETTER MARK}\N{LEFT-TO-RIGHT MARK}\N{RIGHT-TO-LEFT MARK}"
    "\N{LEFT-TO-RIGHT EMBEDDING}\N{RIGHT-TO-LEFT EMBEDDING}\N{POP DIRECTIONAL FORMATTING}"
    "\N{LEFT-TO-RIGHT OVERRIDE}\N{RIGHT-TO-LEFT OVERRIDE}\N{WORD JOINER}\N{ZERO WIDTH NO-BREAK SPACE}"
    "\N{LEFT-TO-RIGHT ISOLATE}\N{RIGHT-TO-LEFT ISOLATE}\N{FIRST STRONG ISOLATE}\N{POP DIRECTIONAL ISOLATE}"
)
JOINER = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"

INVISIBLES = Rule(f"[{INVISIBLE}]+", "")
# A joiner before a pictograph is part of an emoji.
JOINERS = Rule(rf"(?<![{JOINER}])[{JOINER}]++(?!\p{{Extended_Pictographic}})", "", needs=JOINER)
SPACES = Rule(r"[\p{Zs}--[ ]]", " ")
DIGITS = Rule(r"[\d--[0-9]]", lambda match: str(unicodedata.digit(match[0], match[0])))
FULLWIDTH = Rule.table({chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)})
HYPHENS = Rule("[\N{HYPHEN}\N{NON-BREAKING HYPHEN}]|(?<=\\d)[\N{EN DASH}\N{MINUS SIGN}](?=\\p{L})", "-")

# NFC, a cluster at a time. Sorting marks takes quadratic time, so a cluster is cut after 30 of them.
COMPOSE = Rule(
    r"\P{M}?[\p{M}\p{NFC_QC=M}]{1,30}|\p{NFC_QC=N}",
    lambda match: unicodedata.normalize("NFC", match[0]),
    needs=r"\p{M}\P{NFC_QC=Y}",
)

# Between letters a tatweel only stretches the word. Anywhere else it was typed as a dash.
TATWEEL = Rule(
    r"(?<=[\p{Arabic}&&\p{L}]|\p{M})(\N{ARABIC TATWEEL}++)(?=[\p{Arabic}&&\p{L}]|\p{M})|\N{ARABIC TATWEEL}+",
    lambda match: "" if match[1] else "-",
    needs="\N{ARABIC TATWEEL}",
)

# For `presentation_forms`, in the alphabets whose vowel e is AE. That letter has no forms of its own, so
# fonts borrow heh's, and NFKC would make all four the same letter.
AE_AND_HEH = {
    "\N{ARABIC LETTER HEH ISOLATED FORM}": "\N{ARABIC LETTER AE}",
    "\N{ARABIC LETTER HEH FINAL FORM}": "\N{ARABIC LETTER AE}",
    "\N{ARABIC LETTER HEH INITIAL FORM}": "\N{ARABIC LETTER HEH DOACHASHMEE}",
    "\N{ARABIC LETTER HEH MEDIAL FORM}": "\N{ARABIC LETTER HEH DOACHASHMEE}",
}
# Tables for `cyrillic_lookalikes`, for the alphabets that have these letters.
BARRED_O = {
    "\N{LATIN CAPITAL LETTER O WITH MIDDLE TILDE}": "Ө",
    "\N{LATIN SMALL LETTER BARRED O}": "ө",
    "\N{GREEK CAPITAL LETTER THETA}": "Ө",
    "\N{GREEK SMALL LETTER THETA}": "ө",
    "\N{CYRILLIC CAPITAL LETTER FITA}": "Ө",
    "\N{CYRILLIC SMALL LETTER FITA}": "ө",
}
SCHWA_AND_SHHA = {
    "\N{LATIN CAPITAL LETTER SCHWA}": "Ә",
    "\N{LATIN SMALL LETTER SCHWA}": "ә",
    "\N{LATIN SMALL LETTER TURNED E}": "ә",
    "\N{LATIN SMALL LETTER H}": "\N{CYRILLIC SMALL LETTER SHHA}",
}


def drop_marks(marks: str) -> Rule:
    """Delete the marks in this character set, so that each stays within its letter's offsets."""
    return Rule(f"([^\\s{marks}]?)[{marks}]+", lambda match: match[1], needs=marks)


def presentation_forms(overrides: Mapping[str, str]) -> Rule:
    """Turn Arabic presentation forms into letters: as NFKC does, except for the forms in `overrides`."""
    forms = map(chr, (*range(0xFB50, 0xFDFA), *range(0xFE70, 0xFEFD)))
    # The lone vowel marks decompose onto a space or a tatweel, which is not part of the text.
    table = {form: unicodedata.normalize("NFKC", form).lstrip(" \N{ARABIC TATWEEL}") for form in forms}
    table.update(overrides)
    return Rule(r"[\uFB50-\uFDF9\uFE70-\uFEFC]", lambda match: table[match[0]])


def cyrillic_lookalikes(extra: Mapping[str, str]) -> Rule:
    """Fold look-alike letters, but only in a word that has Cyrillic and no other foreign letter."""
    table = dict(zip("aceopxyABCEHKMOPTXëË", "асеорхуАВСЕНКМОРТХёЁ", strict=True)) | dict(extra)
    intruders, translation = "".join(table), str.maketrans(table)
    own = rf"[\p{{Cyrillic}}--[{intruders}]]"
    roman_numeral = rf"[IVX]{{2,}}+[{own}&&\p{{Ll}}]"
    mixed = rf"(?:{own}++[{intruders}]|[{intruders}]++{own})[{own}{intruders}]*+"
    return Rule(
        rf"(?<!\p{{L}})(?!{roman_numeral}){mixed}(?!\p{{L}})",
        lambda match: match[0].translate(translation),
        needs=intruders,
    )
