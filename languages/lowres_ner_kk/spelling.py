"""Spelling one normalised word in another of Kazakh's scripts: Cyrillic, Arabic (tote) or the 2021 Latin.

Nothing is spelt back from tote. It has no capitals and one letter for each pair of vowels, so names and loans
would come out wrong.
"""

import re

from lowres_ner.errors import DataError
from lowres_ner.text import cased_like

HAMZA = "\N{ARABIC LETTER HIGH HAMZA}"
CYRILLIC_LETTERS = "аәбвгғдеёжзийкқлмнңоөпрстуұүфхһцчшщъыіьэюя"
LATIN_LETTERS = "aäbdefgğhıijklmnñoöpqrsştuūüvyz"
TOTE_LETTERS = f"ابۆگعدەجزيكقلمنڭوپرستۋۇفحھچشى{HAMZA}"

_TO_TOTE = str.maketrans(
    dict(zip("аәбвгғдежзийкқлмнңоөпрстуұүфхһчшыіэ", "اابۆگعدەجزييكقلمنڭووپرستۋۇۇفحھچشىىە", strict=True))
    | {"ё": "يو", "ю": "يۋ", "я": "يا", "ц": "تس", "щ": "شش", "ъ": "", "ь": ""}
)
_ONE_TO_ONE = dict(zip("аәбдефгғхіижклмнңоөпқрсштуұүвыз", LATIN_LETTERS, strict=True))
_TO_LATIN = str.maketrans(
    _ONE_TO_ONE
    | {"й": "i", "һ": "h", "э": "e", "ё": "io", "ю": "iu", "я": "ia"}
    | {"ц": "ts", "ч": "tş", "щ": "ştş", "ъ": "", "ь": ""}
)
_FROM_LATIN = str.maketrans({latin: cyrillic for cyrillic, latin in _ONE_TO_ONE.items()})
_TOTE_PUNCTUATION = {",": "،", ";": "؛", "?": "؟"}

_CYRILLIC_WORD = re.compile(f"-?[{CYRILLIC_LETTERS}]+")
_LATIN_WORD = re.compile(f"-?[{LATIN_LETTERS}]+")
_ROMAN_NUMERAL = re.compile("[IVX]+")
# A letter that only Kazakh has, in one word with a letter that only its earlier Latin alphabets have.
_EARLIER_LATIN = re.compile("(?=.*?[ığñşäöüq])(?=.*?[wïýáóúńǵ])")
_FRONT_VOWEL = re.compile("[әөүі]")
# These letters already tell which vowels a word has, so it takes no hamza.
_TELLING = re.compile("[еэкгқғ]")
_VOWELS = "аәеиоөуұүыі"
# Where the Latin alphabet has one spelling for two Cyrillic ones, these pick the commoner.
_READINGS = tuple(
    (re.compile(pattern), letters)
    for pattern, letters in (
        ("штш", "щ"),
        ("^тш|тш(?![ыі])", "ч"),
        ("^тс|тс(?=и)|(?<=н)тс", "ц"),
        (f"(?:^|(?<=[{_VOWELS}]))иа", "я"),
        (f"(?:^|(?<=[{_VOWELS}]))иу", "ю"),
        ("иа", "ия"),
        (f"(?<=[{_VOWELS}])(?<!у)и|^и(?=о)", "й"),
    )
)


def _collapse(small: str) -> str:
    """Both other scripts write the glide of ия and ию once."""
    return small.replace("ия", "я").replace("ию", "ю")


def cyrillic_to_tote(word: str) -> str:
    small = word.lower()
    if not _CYRILLIC_WORD.fullmatch(small):
        return _TOTE_PUNCTUATION.get(word, word)
    spelt = _collapse(small).translate(_TO_TOTE)
    if _FRONT_VOWEL.search(small) and not _TELLING.search(small):
        return f"-{HAMZA}{spelt[1:]}" if spelt[0] == "-" else HAMZA + spelt
    return spelt


def cyrillic_to_latin(word: str) -> str:
    small = word.lower()
    if not _CYRILLIC_WORD.fullmatch(small):
        return word
    spelt = _collapse(small).translate(_TO_LATIN)
    # The capital of i keeps its dot. The combining one stands in for it while the case changes.
    cased = cased_like(word, spelt.replace("i", "i\N{COMBINING DOT ABOVE}"))
    return cased.replace("I\N{COMBINING DOT ABOVE}", "İ").replace("\N{COMBINING DOT ABOVE}", "")


def latin_to_cyrillic(word: str) -> str:
    if word.islower() and _EARLIER_LATIN.match(word):
        raise DataError(
            f'"{word[:40]}" is in an earlier Kazakh Latin alphabet, whose letters have other values. '
            "Only the 2021 alphabet can be read. Convert the text to Cyrillic first."
        )
    small = word.replace("I", "ı").replace("İ", "i").lower()
    if not _LATIN_WORD.fullmatch(small) or _ROMAN_NUMERAL.fullmatch(word):
        return word
    spelt = small.translate(_FROM_LATIN)
    if "и" in spelt or "тс" in spelt or "тш" in spelt:
        for pattern, letters in _READINGS:
            spelt = pattern.sub(letters, spelt)
    return cased_like(word, spelt)


def latin_to_tote(word: str) -> str:
    return cyrillic_to_tote(latin_to_cyrillic(word))
