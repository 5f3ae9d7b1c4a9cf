"""Uyghur: its scripts, words and suffixes."""

from collections.abc import Mapping

from lowres_ner.plugin import Language, Piece, Script, endings, whole_words
from lowres_ner.text import WORD, Rule, rules
from lowres_ner_ug import arabic
from lowres_ner_ug.people import GIVEN_NAMES, ROLE_WORDS

# Case endings, then the other suffixes that follow names and things. They join with no separator.
SUFFIXES = (
    "نىڭ", "نى", "غا", "قا", "گە", "كە", "دا", "دە", "تا", "تە", "دىن", "تىن",
    "دىكى", "تىكى", "نىڭكى", "غىچە", "قىچە", "گىچە", "كىچە", "دەك", "تەك", "مۇ",
    "لار", "لەر", "لىرى", "لىق", "لىك", "لۇق", "لۈك",
)  # fmt: skip

_ORDINAL = rf"(?<=[\d*×])-[{arabic.LETTERS}]++"


def extract(counts: Mapping[str, int], min_count: int) -> list[Piece]:
    """The domain's word list, commonest first, then the suffixes that the text uses."""
    return whole_words(counts, min_count) + endings(counts, min_count, SUFFIXES)


UYGHUR = Language(
    code="ug",
    name="Uyghur",
    scripts=(Script("Arab", arabic.LETTERS + "،؛؟«»", "rtl", plain=arabic.LETTERS + "،؛؟"),),
    rules=(
        *arabic.RULES,
        rules.SPACES,
        rules.DIGITS,
        rules.FULLWIDTH,
        # The hyphen of an ordinal is typed as any dash.
        Rule("[\N{HYPHEN}-\N{HORIZONTAL BAR}\N{MINUS SIGN}]", "-"),
    ),
    word=f"{_ORDINAL}|{WORD}",
    cautions=arabic.CAUTIONS,
    extractor="uyghur",
    schemas=("uglaw", "bilegalnerd", "ug-general"),
    starter="starter",
    samples=(
        "ئەركىن 2018-يىلى 4-ئايدا ئۈرۈمچىدىن قەشقەرگە باردى.",
        "گۈلنار دۇكاندىن 1400 يۈەنگە بىر دانە OPPO يانفون سېتىۋالدى.",
    ),
    ocr={"Arab": "uig"},
    given_names=GIVEN_NAMES,
    role_words=ROLE_WORDS,
    suffixes=SUFFIXES,
)
