"""Spelling one normalised word in another of Uyghur's scripts: Arabic, Latin (ULY) or Cyrillic (UKY).

A word that cannot be Uyghur comes back as it is.
"""

import re

from lowres_ner.text import cased_like
from lowres_ner_ug.arabic import CONSONANTS, HAMZA, LETTERS, VOWELS

_SPELT_OUT = "a e é i o u ö ü b p t j ch x d r z zh s sh gh f q k g ng l m n h w y"
_LATIN = _SPELT_OUT.split()
_CYRILLIC = "аәеиоуөүбптҗчхдрзжсшғфқкгңлмнһвй"
_ARABIC = VOWELS + CONSONANTS
_PUNCTUATION = {"،": ",", "؛": ";", "؟": "?"}

LATIN_LETTERS = "abcdefghijklmnopqrstuvwxyzéöü"
CYRILLIC_LETTERS = f"{_CYRILLIC}ёцщъыьэюя"

_TO_LATIN = str.maketrans({**dict(zip(_ARABIC, _LATIN, strict=True)), HAMZA: "'"})
_TO_CYRILLIC = str.maketrans({**dict(zip(_ARABIC, _CYRILLIC, strict=True)), HAMZA: "ъ"})
_DIGRAPHS = [(latin, arabic) for latin, arabic in zip(_LATIN, _ARABIC, strict=True) if len(latin) == 2]
_FROM_LATIN = str.maketrans(
    {latin: arabic for latin, arabic in zip(_LATIN, _ARABIC, strict=True) if len(latin) == 1} | {"v": "ۋ"}
)
_FROM_CYRILLIC = str.maketrans(
    dict(zip(_CYRILLIC, _ARABIC, strict=True))
    | {"я": "يا", "ю": "يۇ", "ъ": "'"}
    # Russian loans keep their own letters.
    | {"э": "ې", "ё": "يو", "ц": "تس", "щ": "شچ", "ы": "ى", "ь": ""}
)
_FROM_PUNCTUATION = {other: arabic for arabic, other in _PUNCTUATION.items()}

_ARABIC_WORD = re.compile(f"-?[{LETTERS}]+")
_CYRILLIC_WORD = re.compile(f"-?[{CYRILLIC_LETTERS}']+")
# A Uyghur word has c only in ch. It has a vowel, unless it is one letter of an abbreviation.
_LATIN_WORD = re.compile("-?(?=.*?[aeéiouöü]|(?:.|[cszg]h|ng)$)(?:[abd-zéöü']|ch)++")
# The ua and üe of Chinese names and loans are one syllable. In mu'ellim and du'a they are two.
_DIPHTHONG = f"(?<=[{CONSONANTS}][ۇۈ])(?<!مۇ)(?!(?<=دۇ)ا)[اە]"
# A vowel that opens a syllable stands on a hamza, which other scripts omit or write as an apostrophe.
_OPENING_VOWEL = re.compile(f"(?<![{CONSONANTS}])(?=[{VOWELS}])(?!{_DIPHTHONG})")
_SILENT_HAMZA = re.compile(f"(?<![{LETTERS}]){HAMZA}(?=[{VOWELS}])")
_HAMZA_AFTER_VOWEL = re.compile(f"(?<=[{VOWELS}])(?<![ۇۈ]){HAMZA}(?=[{VOWELS}])|(?<=مۇ){HAMZA}")
# Pairs of letters that would be read as one.
_FALSE_DIGRAPH = re.compile("(?<=ن)(?=[گغ])|(?<=[سزگڭ])(?=ھ)")


def _with_hamzas(letters: str) -> str:
    return _OPENING_VOWEL.sub(HAMZA, letters).replace("'", "")


def latin_to_arabic(word: str) -> str:
    small = word.lower()
    # A capital inside a word marks a brand, as in iPhone. One alone is a label, unless it is the word U.
    branded = word[1:] != small[1:] and word[0] != "-" and not word.isupper()
    label = len(word) == 1 and word != small and small != "u"
    if branded or label or not _LATIN_WORD.fullmatch(small):
        return _FROM_PUNCTUATION.get(word, word)
    # By the rules ngh is ng and h, but it is nearly always n'gh without its apostrophe.
    small = small.replace("ngh", "n'gh")
    for digraph, letter in _DIGRAPHS:
        small = small.replace(digraph, letter)
    return _with_hamzas(small.translate(_FROM_LATIN))


def cyrillic_to_arabic(word: str) -> str:
    small = word.lower()
    if not _CYRILLIC_WORD.fullmatch(small):
        return _FROM_PUNCTUATION.get(word, word)
    return _with_hamzas(small.translate(_FROM_CYRILLIC))


def arabic_to_latin(word: str) -> str:
    if not _ARABIC_WORD.fullmatch(word):
        return _PUNCTUATION.get(word, word)
    return _FALSE_DIGRAPH.sub("'", _SILENT_HAMZA.sub("", word)).translate(_TO_LATIN)


def arabic_to_cyrillic(word: str) -> str:
    if not _ARABIC_WORD.fullmatch(word):
        return _PUNCTUATION.get(word, word)
    spelt = _HAMZA_AFTER_VOWEL.sub("", _SILENT_HAMZA.sub("", word)).translate(_TO_CYRILLIC)
    return spelt.replace("йа", "я").replace("йу", "ю")


def latin_to_cyrillic(word: str) -> str:
    arabic = latin_to_arabic(word)
    return word if arabic == word else cased_like(word, arabic_to_cyrillic(arabic))


def cyrillic_to_latin(word: str) -> str:
    arabic = cyrillic_to_arabic(word)
    return word if arabic == word else cased_like(word, arabic_to_latin(arabic))
