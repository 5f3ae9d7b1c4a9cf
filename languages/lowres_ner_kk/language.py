"""Kazakh: its scripts, words and suffixes."""

from collections.abc import Mapping

from lowres_ner.plugin import Language, Piece, Script, endings, whole_words
from lowres_ner.text import WORD, Rule, rules
from lowres_ner_kk import spelling, tote
from lowres_ner_kk.people import LEXICON

_CYRILLIC = spelling.CYRILLIC_LETTERS + spelling.CYRILLIC_LETTERS.upper()
_LATIN = spelling.LATIN_LETTERS + spelling.LATIN_LETTERS.upper() + "İ"
_CYRILLIC_RULES = (
    # What KZ-1048 looks like when read as Windows-1251. In Mongolian the first pair stands for ө instead.
    Rule.table(
        {
            "\N{CYRILLIC CAPITAL LETTER UKRAINIAN IE}": "Ғ",
            "\N{CYRILLIC SMALL LETTER UKRAINIAN IE}": "ғ",
            "\N{CYRILLIC CAPITAL LETTER YI}": "Ү",
            "\N{CYRILLIC SMALL LETTER YI}": "ү",
        }
    ),
    rules.cyrillic_lookalikes(
        {
            "\N{LATIN CAPITAL LETTER I}": "\N{CYRILLIC CAPITAL LETTER BYELORUSSIAN-UKRAINIAN I}",
            "\N{LATIN SMALL LETTER I}": "\N{CYRILLIC SMALL LETTER BYELORUSSIAN-UKRAINIAN I}",
            "\N{LATIN CAPITAL LETTER Y}": "Ү",
            **rules.BARRED_O,
            **rules.SCHWA_AND_SHHA,
        }
    ),
)

SUFFIXES = (
    "ның", "нің", "дың", "дің", "тың", "тің", "ға", "ге", "қа", "ке", "на", "не",
    "ны", "ні", "ды", "ді", "ты", "ті", "да", "де", "та", "те", "нда", "нде",
    "дан", "ден", "тан", "тен", "нан", "нен", "мен", "бен", "пен", "дағы", "дегі", "тағы", "тегі",
    "лар", "лер", "дар", "дер", "тар", "тер", "лық", "лік", "дық", "дік", "тық", "тік",
)  # fmt: skip

# Numbers and abbreviations take their suffix after a hyphen.
_HYPHENATED_SUFFIX = r"(?<=\S)-[\p{Ll}[\p{Arabic}&&\p{L}]][\p{L}\p{M}]*+"

_SCRIPTS = (
    Script(
        "Cyrl",
        _CYRILLIC + "«»“”№₸–—",
        plain=_CYRILLIC + "“”—",
        transliterations={"Arab": spelling.cyrillic_to_tote, "Latn": spelling.cyrillic_to_latin},
    ),
    Script(
        "Arab",
        spelling.TOTE_LETTERS + "،؛؟«»",
        "rtl",
        encoder="cino",
        plain=spelling.TOTE_LETTERS.replace(spelling.HAMZA, "") + "،؛؟",
    ),
    Script(
        "Latn",
        _LATIN,
        # The alphabet's first draft had eng, and Romanian keyboards put a comma under the s.
        rules=(Rule.table({"ŋ": "ñ", "Ŋ": "Ñ", "ș": "ş", "Ș": "Ş"}),),
        plain=_LATIN,
        transliterations={"Cyrl": spelling.latin_to_cyrillic, "Arab": spelling.latin_to_tote},
    ),
)


def extract(counts: Mapping[str, int], min_count: int) -> list[Piece]:
    """The text's words, commonest first, then the suffixes that it uses."""
    return whole_words(counts, min_count) + endings(counts, min_count, SUFFIXES)


KAZAKH = Language(
    code="kk",
    name="Kazakh",
    scripts=_SCRIPTS,
    rules=(
        *tote.RULES,
        rules.SPACES,
        rules.COMPOSE,
        rules.DIGITS,
        rules.FULLWIDTH,
        rules.HYPHENS,
        *_CYRILLIC_RULES,
    ),
    word=f"{_HYPHENATED_SUFFIX}|{WORD}",
    extractor="kazakh",
    schemas=("kaznerd", "kk-general"),
    samples=(
        "Айгүл Серікқызы 2020 жылы Алматыдан Шымкентке көшті.",
        "Нұрлан ҚазҰУ-да оқиды.",
        "ايگۇل قۇلجادا تۇرادى.",
        "Nūrlan Şymkentke bardy.",
    ),
    ocr={"Cyrl": "kaz"},
    sections={"facts": (("АНЫҚТАДЫ",), ("ҮКІМ ЕТТІ", "ҚАУЛЫ ЕТТІ", "ШЕШТІ", "ШЕШІМ ЕТТІ"))},
    suffixes=SUFFIXES,
    lexicon=LEXICON,
)
