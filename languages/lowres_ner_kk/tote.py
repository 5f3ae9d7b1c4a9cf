"""Kazakh in Arabic script. It shares letters with Uyghur, but not their values or Uyghur's rules."""

import regex

from lowres_ner.text import Rule, rules
from lowres_ner_kk.spelling import HAMZA

# NFKC would put the hamza after the vowel, and make the last of these a y.
_WITHOUT_HAMZA = str.maketrans(
    {
        HAMZA: "",
        "\N{ARABIC LETTER HIGH HAMZA ALEF}": "\N{ARABIC LETTER ALEF}",
        "\N{ARABIC LETTER HIGH HAMZA WAW}": "\N{ARABIC LETTER WAW}",
        "\N{ARABIC LETTER U WITH HAMZA ABOVE}": "\N{ARABIC LETTER U}",
        "\N{ARABIC LETTER HIGH HAMZA YEH}": "\N{ARABIC LETTER ALEF MAKSURA}",
    }
)
_HAMZAS = "".join(map(chr, _WITHOUT_HAMZA))
_LETTER = r"[\p{Arabic}&&\p{L}]"


def _hamza_first(match: "regex.Match[str]") -> str:
    return HAMZA + match[0].translate(_WITHOUT_HAMZA)


RULES = (
    rules.presentation_forms(rules.AE_AND_HEH),
    rules.INVISIBLES,
    Rule.table(
        {
            "\N{ARABIC LETTER HEH}\N{ZERO WIDTH NON-JOINER}": "\N{ARABIC LETTER AE}",
            "\N{ARABIC LETTER KEHEH}": "\N{ARABIC LETTER KAF}",
        }
    ),
    rules.JOINERS,
    rules.TATWEEL,
    Rule(rf"\N{{ARABIC LETTER HAMZA}}(?<!\p{{L}}.)(?={_LETTER})", HAMZA),
    # One hamza makes all of a word's vowels front, and it belongs at the start.
    Rule(rf"(?<!{_LETTER})[{_LETTER}--[{_HAMZAS}]]*+[{_HAMZAS}]{_LETTER}*+", _hamza_first, needs=_HAMZAS),
)
