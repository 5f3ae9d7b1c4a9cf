"""Mongolian: its scripts, words and suffixes. The two scripts spell differently, so each needs its own model."""

from collections.abc import Mapping

from lowres_ner.plugin import Language, Piece, Script, endings, whole_words
from lowres_ner.text import WORD, Rule, rules

_SMALL = "абвгдеёжзийклмноөпрстуүфхцчшщъыьэюя"
_CYRILLIC = _SMALL + _SMALL.upper()
_CYRILLIC_RULES = (
    # Fonts for Windows-1251 drew the two Mongolian letters at the places of Ukrainian ones.
    Rule.table(
        {
            "\N{CYRILLIC CAPITAL LETTER UKRAINIAN IE}": "Ө",
            "\N{CYRILLIC SMALL LETTER UKRAINIAN IE}": "ө",
            "\N{CYRILLIC CAPITAL LETTER YI}": "Ү",
            "\N{CYRILLIC SMALL LETTER YI}": "ү",
        }
    ),
    rules.cyrillic_lookalikes(
        {
            "\N{LATIN CAPITAL LETTER V}": "Ү",
            "\N{LATIN SMALL LETTER V}": "ү",
            "\N{LATIN CAPITAL LETTER Y}": "Ү",
            **rules.BARRED_O,
        }
    ),
)

SUFFIXES = (
    "ын", "ийн", "ны", "ний", "ы", "ий", "н", "ыг", "ийг", "г", "д", "т", "ад", "эд", "од", "өд",
    "аас", "ээс", "оос", "өөс", "аар", "ээр", "оор", "өөр", "тай", "тэй", "той",
    "гийн", "гийг", "гаас", "гээс", "гоос", "гөөс", "ынх", "ийнх", "ынхан", "ийнхэн", "ууд", "үүд",
)  # fmt: skip

# An abbreviation, a number or a closing quote takes its suffix after a hyphen, and entities end before it.
_HYPHENATED_SUFFIX = rf"(?<=\S)-[{_SMALL}]++"


def extract(counts: Mapping[str, int], min_count: int) -> list[Piece]:
    """The text's words, commonest first, then the suffixes that it uses."""
    return whole_words(counts, min_count) + endings(counts, min_count, SUFFIXES)


MONGOLIAN = Language(
    code="mn",
    name="Mongolian",
    scripts=(Script("Cyrl", _CYRILLIC + "«»“”№₮", plain=_CYRILLIC + "“”"),),
    rules=(
        rules.INVISIBLES,
        rules.JOINERS,
        rules.SPACES,
        rules.COMPOSE,
        rules.DIGITS,
        rules.FULLWIDTH,
        rules.HYPHENS,
        *_CYRILLIC_RULES,
    ),
    word=f"{_HYPHENATED_SUFFIX}|{WORD}",
    extractor="mongolian",
    schemas=("mongolian-ner", "mn-general"),
    samples=("Д.Сарангэрэл 2019 онд Улаанбаатар хотоос Ховд руу нүүжээ.", "Батболд МУИС-ийн оюутан."),
    ocr={"Cyrl": "mon"},
    suffixes=SUFFIXES,
)
