"""Mongolian. Its two scripts spell differently, so each needs its own model."""

import re
from collections.abc import Mapping

from lowres_ner.plugin import Language, Piece, Script, endings, whole_words
from lowres_ner.text import WORD, Rule, rules
from lowres_ner_mn import traditional
from lowres_ner_mn.people import LEXICON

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
    "ᠶᠢᠨ", "ᠤᠨ", "ᠦᠨ", "ᠤ", "ᠦ", "ᠢ", "ᠶᠢ", "ᠳᠤ", "ᠳᠦ", "ᠲᠤ", "ᠲᠦ", "ᠳᠤᠷ", "ᠳᠦᠷ", "ᠠᠴᠠ", "ᠡᠴᠡ",
    "ᠪᠠᠷ", "ᠪᠡᠷ", "ᠢᠶᠠᠷ", "ᠢᠶᠡᠷ", "ᠲᠠᠢ", "ᠲᠡᠢ",
)  # fmt: skip

# An abbreviation, a number or a closing quote takes its suffix after a hyphen, and entities end before it.
_HYPHENATED_SUFFIX = rf"(?<=\S)-[{_SMALL}]++"


def extract(counts: Mapping[str, int], min_count: int) -> list[Piece]:
    """The text's words, commonest first, then the suffixes that it uses."""
    return whole_words(counts, min_count) + endings(counts, min_count, SUFFIXES)


_MENKSOFT = re.compile(traditional.MENKSOFT_CODE)


class _Mongolian(Language):
    def detect_script(self, text: str, prefer: str | None = None) -> str | None:
        # Private-use characters belong to no script until they are converted.
        readable = text.translate(traditional.MENKSOFT) if _MENKSOFT.search(text) else text
        return super().detect_script(readable, prefer)


MONGOLIAN = _Mongolian(
    code="mn",
    name="Mongolian",
    scripts=(
        Script("Cyrl", _CYRILLIC + "«»“”№₮", plain=_CYRILLIC + "“”"),
        Script(
            "Mong",
            traditional.LETTERS + traditional.PUNCTUATION + "《》",
            "ttb",
            encoder="cino",
            plain=traditional.LETTERS + traditional.PUNCTUATION,
        ),
    ),
    rules=(
        rules.INVISIBLES,
        rules.JOINERS,
        *traditional.RULES,
        rules.SPACES,
        rules.COMPOSE,
        rules.DIGITS,
        rules.FULLWIDTH,
        rules.HYPHENS,
        *_CYRILLIC_RULES,
    ),
    word=f"{_HYPHENATED_SUFFIX}|{traditional.WORD}|{WORD}",
    cautions=traditional.CAUTIONS,
    extractor="mongolian",
    schemas=("mongolian-ner", "mn-general"),
    samples=(
        "Д.Сарангэрэл 2019 онд Улаанбаатар хотоос Ховд руу нүүжээ.",
        "Батболд МУИС-ийн оюутан.",
        "ᠪᠠᠲᠤ ᠬᠥᠬᠡᠬᠣᠲᠠ\N{NARROW NO-BREAK SPACE}ᠳᠤ ᠰᠠᠭᠤᠨ\N{MONGOLIAN VOWEL SEPARATOR}ᠠ᠃",
    ),
    ocr={"Cyrl": "mon"},
    sections={"facts": (("ТОДОРХОЙЛОХ нь", "ТОДОРХОЙЛОХ НЬ"), ("ТОГТООХ нь", "ТОГТООХ НЬ", "ХЯНАВАЛ"))},
    suffixes=SUFFIXES,
    lexicon=LEXICON,
)
