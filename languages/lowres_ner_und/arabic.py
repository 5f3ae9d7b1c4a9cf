"""The Arabic script's keyboard variants: letters that look alike, typed as another language's keyboard has them."""

from lowres_ner.plugin import IsoLanguage, LetterRules
from lowres_ner.text import Rule, rules

KAF, KEHEH = "\N{ARABIC LETTER KAF}", "\N{ARABIC LETTER KEHEH}"
YEH, FARSI_YEH, ALEF_MAKSURA = "\N{ARABIC LETTER YEH}", "\N{ARABIC LETTER FARSI YEH}", "\N{ARABIC LETTER ALEF MAKSURA}"
HEH, HEH_GOAL, AE = "\N{ARABIC LETTER HEH}", "\N{ARABIC LETTER HEH GOAL}", "\N{ARABIC LETTER AE}"
DOACHASHMEE, NON_JOINER = "\N{ARABIC LETTER HEH DOACHASHMEE}", "\N{ZERO WIDTH NON-JOINER}"

# Training also sees each word as an Arabic keyboard would give it.
ARABIC_KEYBOARD = Rule.table({KEHEH: KAF, FARSI_YEH: YEH, HEH_GOAL: HEH, DOACHASHMEE: HEH, AE: HEH})

_NO_VOWEL_POINTS = dict.fromkeys(map(chr, range(0x064B, 0x0653)), "")
_PERSIAN = {KAF: KEHEH, YEH: FARSI_YEH, ALEF_MAKSURA: FARSI_YEH}
_URDU = LetterRules(
    replace=_PERSIAN
    | _NO_VOWEL_POINTS
    | {HEH: HEH_GOAL, "\N{ARABIC LETTER TEH MARBUTA}": "\N{ARABIC LETTER TEH MARBUTA GOAL}"}
)
# The vowel e is typed as a heh that does not join, and h as either heh.
_KURDISH = LetterRules(
    replace=_PERSIAN
    | {HEH + NON_JOINER: AE, NON_JOINER: "", DOACHASHMEE: HEH}
    | {form: letter for form, letter in rules.AE_AND_HEH.items() if letter == AE},
    replace_final={HEH: AE},
)
_ARABIC = LetterRules(replace={KEHEH: KAF, FARSI_YEH: YEH} | _NO_VOWEL_POINTS)

# Each language folds towards its own standard letters, since those are what an encoder has learned.
_BY_LANGUAGE = {
    "ar": _ARABIC,
    "fa": LetterRules(replace=_PERSIAN | _NO_VOWEL_POINTS),
    "ku": _KURDISH,
    **dict.fromkeys(("ur", "pa", "lah"), _URDU),
    # Pashto tells its yehs apart.
    "ps": LetterRules(replace={KAF: KEHEH, ALEF_MAKSURA: FARSI_YEH}),
    # Sindhi has the Arabic yeh, and two kafs of its own.
    "sd": LetterRules(replace={FARSI_YEH: YEH}),
    # Kyrgyz has the Arabic letters, and its dotless yeh is a vowel.
    "ky": LetterRules(replace={KEHEH: KAF}),
}
_OTHERS = LetterRules(replace={KAF: KEHEH, YEH: FARSI_YEH})


def letter_rules(language: IsoLanguage) -> LetterRules:
    """The rules of the language or its macrolanguage. They change nothing in text of another script."""
    known = _BY_LANGUAGE.get(language.code) or _BY_LANGUAGE.get(language.macrolanguage)
    return known or (_OTHERS if language.script == "Arab" else LetterRules())
