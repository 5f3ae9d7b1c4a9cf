"""Uyghur: its scripts, words and suffixes."""

from collections.abc import Mapping

from lowres_ner.plugin import Language, Piece, Script, endings, whole_words
from lowres_ner.text import WORD, Rule, rules
from lowres_ner_ug import arabic, spelling
from lowres_ner_ug.people import GIVEN_NAMES, LEXICON, MORPHOLOGY, ROLE_WORDS

# Case endings, then the other suffixes that follow names and things. They join with no separator.
SUFFIXES = (
    "نىڭ", "نى", "غا", "قا", "گە", "كە", "دا", "دە", "تا", "تە", "دىن", "تىن",
    "دىكى", "تىكى", "نىڭكى", "غىچە", "قىچە", "گىچە", "كىچە", "دەك", "تەك", "مۇ",
    "لار", "لەر", "لىرى", "لىق", "لىك", "لۇق", "لۈك",
)  # fmt: skip

_CASED = r"[\p{L}&&[\p{Latin}\p{Cyrillic}]]"
_WORDS = (
    # An ordinal is a number, a hyphen and a word. The hyphen goes with the word, which saves a third piece.
    rf"(?<=[\d*×])-(?:[{arabic.LETTERS}]++|\p{{Lu}}?\p{{Ll}}++(?:'\p{{Ll}}++)*+(?![\p{{L}}\d]))",
    # A date typed without that hyphen is not a code.
    r"\d++(?=yil|kün|ayn)",
    # Inside a word the apostrophe is a letter.
    rf"{_CASED}++(?:'{_CASED}++)++",
)
_APOSTROPHES = Rule(
    rf"[‘’`´\N{{MODIFIER LETTER APOSTROPHE}}\N{{MODIFIER LETTER TURNED COMMA}}](?<={_CASED}.)(?={_CASED})",
    "'",
)
_LATIN = spelling.LATIN_LETTERS + spelling.LATIN_LETTERS.upper() + "'"
_CYRILLIC = spelling.CYRILLIC_LETTERS + spelling.CYRILLIC_LETTERS.upper() + "'"
_SCRIPTS = (
    Script(
        "Arab",
        arabic.LETTERS + "،؛؟«»",
        "rtl",
        plain=arabic.LETTERS + "،؛؟",
        transliterations={"Latn": spelling.arabic_to_latin, "Cyrl": spelling.arabic_to_cyrillic},
    ),
    Script(
        "Latn",
        _LATIN,
        # Two spellings of one letter. In a text of another script, Citroën stays as it is.
        rules=(Rule.table({"ë": "é", "Ë": "É"}), _APOSTROPHES),
        plain=_LATIN,
        transliterations={"Arab": spelling.latin_to_arabic, "Cyrl": spelling.latin_to_cyrillic},
    ),
    Script(
        "Cyrl",
        _CYRILLIC,
        rules=(rules.cyrillic_lookalikes(rules.BARRED_O | rules.SCHWA_AND_SHHA | {"Y": "Ү"}), _APOSTROPHES),
        plain=_CYRILLIC,
        transliterations={"Arab": spelling.cyrillic_to_arabic, "Latn": spelling.cyrillic_to_latin},
    ),
)

# How a judgment opens its account of what happened, and how it turns to the evidence or the court's view.
_FACTS = (
    (
        "ئېنىقلىنىشىچە",
        "تۆۋەندىكىلەر ئېنىقلاندى",
        "شۇ ئېنىقلاندىكى",
        "ئەيىبلىشىچە",
        "مۇنداق دەپ ئەيىبلىدى",
    ),
    (
        "يۇقىرىقى پاكىت",
        "يۇقىرىدىكى پاكىت",
        "يۇقىرىقى جىنايى پاكىت",
        "سوت مەھكىمىمىز مۇنداق",
        "سوت مەھكىمىمىزنىڭ قارىشىچە",
        "مەھكىمىمىز مۇنداق",
        "مەھكىمىمىزنىڭ قارىشىچە",
        "تۆۋەندىكىدەك ھۆكۈم",
    ),
)


def extract(counts: Mapping[str, int], min_count: int) -> list[Piece]:
    """The domain's word list, commonest first, then the suffixes that the text uses."""
    return whole_words(counts, min_count) + endings(counts, min_count, SUFFIXES)


UYGHUR = Language(
    code="ug",
    name="Uyghur",
    scripts=_SCRIPTS,
    rules=(
        *arabic.RULES,
        rules.SPACES,
        rules.DIGITS,
        rules.FULLWIDTH,
        # The hyphen of an ordinal is typed as any dash.
        Rule("[\N{HYPHEN}-\N{HORIZONTAL BAR}\N{MINUS SIGN}]", "-"),
    ),
    word="|".join((*_WORDS, WORD)),
    cautions=arabic.CAUTIONS,
    extractor="uyghur",
    schemas=("uglaw", "bilegalnerd", "ug-general"),
    starter="starter",
    samples=(
        "ئەركىن 2018-يىلى 4-ئايدا ئۈرۈمچىدىن قەشقەرگە باردى.",
        "گۈلنار دۇكاندىن 1400 يۈەنگە بىر دانە OPPO يانفون سېتىۋالدى.",
        "Adil sa'et 3 te Turpan'gha yétip keldi.",
        "Мәрйәм Ғулҗида оқуған.",
    ),
    ocr={"Arab": "uig"},
    sections={"facts": _FACTS},
    given_names=GIVEN_NAMES,
    role_words=ROLE_WORDS,
    suffixes=SUFFIXES,
    lexicon=LEXICON,
    morphology=MORPHOLOGY,
)
