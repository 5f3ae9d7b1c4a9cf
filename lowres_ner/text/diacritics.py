"""Words as they are typed on a keyboard that lacks their diacritics."""

import unicodedata

import regex

from lowres_ner.text.rewrite import Rule
from lowres_ner.text.shared_rules import drop_marks

# Letters whose hook or stroke Unicode does not count as a mark, and Cyrillic's one optional diacritic.
_PLAIN = dict(zip("ɓɗɖƙƴđłøħŧɛɔŋǝəɨʉё", "bddkydlohteoneeiuе", strict=True))
_PLAIN |= {letter.upper(): plain.upper() for letter, plain in _PLAIN.items()} | {"ı": "i"}


def _without_marks(match: "regex.Match[str]") -> str:
    return unicodedata.normalize("NFD", match[0])[0]


DROPPED_DIACRITICS = (
    # In the scripts of South and Southeast Asia the marks are vowels, which no one leaves out.
    Rule(r"[\p{Latin}\p{Greek}]\p{M}+|[[\p{Latin}\p{Greek}]&&\p{NFD_QC=N}]", _without_marks),
    Rule.table(_PLAIN),
    # Arabic and Hebrew vowel points, and the stress marks of Cyrillic.
    drop_marks(r"\u064B-\u0652\u0670\u05B0-\u05BC\u05C1\u05C2\u0300\u0301"),
)
