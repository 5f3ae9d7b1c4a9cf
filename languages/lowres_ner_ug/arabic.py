"""Uyghur in Arabic script. Rules made for Arabic or Persian would merge letters that Uyghur keeps apart."""

import regex

from lowres_ner.text import Rule, rules

HAMZA = "\N{ARABIC LETTER YEH WITH HAMZA ABOVE}"
E, H = "\N{ARABIC LETTER AE}", "\N{ARABIC LETTER HEH DOACHASHMEE}"
DOTLESS_I, Y = "\N{ARABIC LETTER ALEF MAKSURA}", "\N{ARABIC LETTER YEH}"
VOWELS = f"ا{E}ې{DOTLESS_I}وۇۆۈ"
CONSONANTS = f"بپتجچخدرزژسشغفقكگڭلمن{H}ۋ{Y}"
LETTERS = HAMZA + VOWELS + CONSONANTS

_HEH, _FARSI_YEH = "\N{ARABIC LETTER HEH}", "\N{ARABIC LETTER FARSI YEH}"
# Arabic and Persian keyboards have one key where Uyghur has a vowel and a consonant.
_READINGS = {_HEH: (E, H), _FARSI_YEH: (DOTLESS_I, Y)}


def _vowel_or_consonant(match: "regex.Match[str]") -> str:
    """Read each letter as the vowel where its syllable would otherwise have none."""
    text, spelt = match.string, []
    before = text[match.start() - 1] if match.start() else " "
    for index in range(*match.span()):
        vowel, consonant = _READINGS[text[index]]
        after = text[index + 1 : index + 2] or " "
        before = vowel if before == HAMZA or (before in CONSONANTS and after not in VOWELS) else consonant
        spelt.append(before)
    return "".join(spelt)


RULES = (
    rules.presentation_forms(rules.AE_AND_HEH),
    rules.INVISIBLES,
    Rule.table(
        {
            # A heh that is kept from joining is the vowel. This must come before the joiners go.
            _HEH + "\N{ZERO WIDTH NON-JOINER}": E,
            "\N{ARABIC LETTER KEHEH}": "\N{ARABIC LETTER KAF}",
            "\N{ARABIC LETTER QAF WITH DOT ABOVE}": "\N{ARABIC LETTER FEH}",
            "\N{ARABIC LETTER HEH GOAL}": _HEH,
            # Letters put together from a base and a mark. NFC knows none of these.
            DOTLESS_I + "\N{ARABIC HAMZA ABOVE}": HAMZA,
            _FARSI_YEH + "\N{ARABIC HAMZA ABOVE}": HAMZA,
            "\N{ARABIC LETTER WAW}\N{ARABIC DAMMA}": "\N{ARABIC LETTER U}",
            "\N{ARABIC LETTER WAW}\N{ARABIC VOWEL SIGN SMALL V ABOVE}": "\N{ARABIC LETTER OE}",
            "\N{ARABIC LETTER WAW}\N{ARABIC LETTER SUPERSCRIPT ALEF}": "\N{ARABIC LETTER YU}",
        }
    ),
    rules.JOINERS,
    rules.TATWEEL,
    rules.COMPOSE,
    # Uyghur writes every vowel as a letter, so the Arabic vowel marks add nothing.
    rules.drop_marks("\N{ARABIC FATHATAN}-\N{ARABIC SUKUN}"),
    # Old fonts put e at teh marbuta. A word that starts with a bare alef or has other letters is Arabic.
    Rule(
        rf"(?<!\p{{L}})(?!ا)[{LETTERS}]++ة[{LETTERS}ة]*+(?!\p{{L}})",
        lambda match: match[0].replace("ة", E),
        needs="ة",
    ),
    Rule(f"[{_HEH}{_FARSI_YEH}]+", _vowel_or_consonant),
)

_BORROWED = "ثذصضظأؤحع"
CAUTIONS = {
    _FARSI_YEH: "the text has the Persian letter U+06CC, which can stand for i or y. "
    "It is read as y beside a vowel and as i elsewhere.",
    "\N{ARABIC LETTER HEH WITH YEH ABOVE}": "the text has U+06C0, which is not a Uyghur letter. It is kept.",
    f"[{_BORROWED}](?:[^{_BORROWED}]{{0,10}}+[{_BORROWED}]){{7}}": "the text is full of Arabic letters that "
    "Uyghur does not use. If it was typed in an old font encoding, convert it to Unicode first.",
}
