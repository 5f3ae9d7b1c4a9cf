"""Units for scripts that have no spaces. Each is a run of letters inside which no word can end."""

# A syllable goes on through a consonant that is stacked under another, or whose vowel is killed or stacked on.
_MYANMAR_LETTER = r"[\p{Myanmar}&&\p{L}]"
_CLOSES = r"\N{MYANMAR SIGN DOT BELOW}?[\N{MYANMAR SIGN ASAT}\N{MYANMAR SIGN VIRAMA}]"
_BURMESE = (
    rf"{_MYANMAR_LETTER}(?:\p{{M}}|(?<=\N{{MYANMAR SIGN VIRAMA}}){_MYANMAR_LETTER}|{_MYANMAR_LETTER}(?={_CLOSES}))*+"
)
# Khmer, Thai and Lao do not mark where a syllable ends, so these are only a consonant cluster with its vowel.
_KHMER = r"[\p{Khmer}&&\p{L}](?:\p{M}|(?<=\N{KHMER SIGN COENG})[\p{Khmer}&&\p{L}])*+"
_VOWEL_BEFORE, _VOWEL_AFTER = "[เ-ไເ-ໄ]", "[ะาำๅະາຳ]"
_THAI_AND_LAO = rf"{_VOWEL_BEFORE}?[ก-ฮກ-ຮໜໝ](?:\p{{M}}|{_VOWEL_AFTER})*+"

SYLLABLE = f"{_BURMESE}|{_KHMER}|{_THAI_AND_LAO}"
"""The pattern of such a unit in the Myanmar, Khmer, Thai and Lao scripts. It goes in front of `WORD`."""
