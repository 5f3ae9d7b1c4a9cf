"""Telling which script a text is in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container
from functools import cache, lru_cache

import regex

from lowres_ner.text.document import Offsets
from lowres_ner.text.rewrite import Rewritten, compile_pattern

SCRIPT_CODES = (
    "Latn", "Arab", "Cyrl", "Tibt", "Mong", "Hani", "Ethi", "Adlm", "Armn", "Bali", "Bamu", "Bass", "Batk",
    "Beng", "Bopo", "Bugi", "Buhd", "Cakm", "Cans", "Cham", "Cher", "Copt", "Deva", "Geor", "Gong", "Gonm",
    "Grek", "Gujr", "Guru", "Hang", "Hano", "Hebr", "Hmng", "Hmnp", "Java", "Kali", "Khmr", "Knda", "Lana",
    "Laoo", "Lepc", "Limb", "Lisu", "Mand", "Mend", "Mlym", "Mroo", "Mtei", "Mymr", "Newa", "Nkoo", "Olck",
    "Orya", "Osge", "Plrd", "Rohg", "Saur", "Sinh", "Sora", "Sund", "Sylo", "Syrc", "Tagb", "Tale", "Talu",
    "Taml", "Tavt", "Telu", "Tfng", "Tglg", "Thaa", "Thai", "Tirh", "Vaii", "Wara", "Wcho", "Yiii",
)  # fmt: skip
"""The ISO 15924 codes that are told apart. Letters of any other script count as Zzzz."""
DETECTED_AS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani", "Kore": "Hang", "Aran": "Arab"}
"""ISO 15924 codes for mixtures and variants, and the script that text in them is detected as."""
RIGHT_TO_LEFT = frozenset({"Adlm", "Arab", "Hebr", "Mand", "Mend", "Nkoo", "Rohg", "Syrc", "Thaa"})
UNSPACED = frozenset(
    {"Bali", "Hani", "Java", "Khmr", "Lana", "Laoo", "Mymr", "Tale", "Talu", "Tavt", "Thai", "Tibt", "Yiii"}
)

_MAYBE_ADDRESS = re.compile(r"[@.:](?:(?<=@)|[a-zA-Z0-9/])")
_ADDRESS = re.compile(
    r"(?ai)(?<![a-z0-9._%+-])(?:(?:https?://|ftp://|www\.)[!-~]++|[a-z0-9._%+-]++@[a-z0-9.-]++"
    r"|(?:[a-z0-9-]++\.){1,4}(?:com|org|net|edu|gov|info|cn|kz|mn|ru)\b(?:/[!-~]*+)?)"
)

# One search of a long text would hold up every other thread, so words are counted a block at a time.
_BLOCK = re.compile(r"(?s).{1,20000}\S{0,2000}")
_ANY = r"[\p{L}--[\p{Common}\p{Inherited}]]"
_LETTER = compile_pattern(_ANY)
_LOWER_CASE_WORD = compile_pattern(r"(?<![\w'’\p{Cf}-])[\p{Latin}&&\p{Ll}]{2}")


@cache
def alphabet(code: str) -> str:
    """A script's letters, marks and signs as Unicode lists them, or nothing if it has thousands."""
    if code in ("Hani", "Hang", "Zzzz"):
        return ""
    # Past Latin Extended come phonetic and historic letters. The higher planes hold only ideographs.
    characters = "".join(map(chr, range(0x250 if code == "Latn" else 0x20000)))
    found = compile_pattern(rf"[\p{{sc={code}}}--[\d\p{{C}}\p{{S}}]]").findall(characters)
    basic = [character for character in found if character <= "\uffff"] or found
    return "".join(character for character in basic if unicodedata.is_normalized("NFKC", character))


def addresses(text: str) -> list[Offsets]:
    """Where the web and mail addresses are. They say nothing about a text's script, and keep their own."""
    return [match.span() for match in _ADDRESS.finditer(text)] if _MAYBE_ADDRESS.search(text) else []


def cased_like(model: str, word: str) -> str:
    """A small-letter word with the capitals of the word that it transliterates: none, the first or all."""
    if model.isupper() and len(model.lstrip("-")) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word


def letter_class(code: str) -> str:
    """A character set of the script's letters. Kana count as Han, so that Japanese is one script."""
    if code == "Zzzz":
        return f"[{_ANY}--[{''.join(map(letter_class, SCRIPT_CODES))}]]"
    scripts = ("Hani", "Hira", "Kana") if code == "Hani" else (code,)
    return r"[\p{L}&&[" + "".join(rf"\p{{sc={script}}}" for script in scripts) + "]]"


@cache
def _runs(code: str) -> "regex.Pattern[str]":
    letters = letter_class(code)
    # A few letters of an unspaced script weigh as much as a word of another.
    length = "{0,2}" if code in UNSPACED else "*"
    return compile_pattern(rf"{letters}(?:[\p{{M}}\p{{Cf}}\N{{ARABIC TATWEEL}}]*+{letters}){length}+")


@cache
def _foreign_letter(code: str) -> re.Pattern[str]:
    """A character that may be a letter of another script. Plain ranges search far faster than properties."""
    common = "".join(map(chr, range(0x2200)))
    runs = compile_pattern(f"[^[{_ANY}--{letter_class(code)}]]+").findall(common)
    return re.compile("[^" + "".join(f"{re.escape(run[0])}-{re.escape(run[-1])}" for run in runs) + "]")


@lru_cache(maxsize=4096)
def script_of(letter: str) -> str:
    """The ISO 15924 code of one letter."""
    return next((code for code in SCRIPT_CODES if _runs(code).match(letter)), "Zzzz")


def detect_script(text: str, own: Container[str] = (), prefer: str | None = None) -> str | None:
    """The script with the most words, or None if there is no letter outside web addresses.

    Latin turns up in everything, so a script in `own` counts double and `prefer` triple against it, and
    Latin words that look like names or codes count for little.
    """
    first = _LETTER.search(text)
    if first is None:
        return None
    code = script_of(first[0])
    alone = _foreign_letter(code).search(text) is None
    # A text that opens with a plain word is more than an address.
    if alone and (code != "Latn" or text.partition(" ")[0].isalpha()):
        return code
    blocks = (_without_addresses(block[0]) for block in _BLOCK.finditer(text))
    if alone:
        return code if any(map(_LETTER.search, blocks)) else None
    words: Counter[str] = Counter()
    lower_case = 0
    for block in blocks:
        while letter := _LETTER.search(block):
            code = script_of(letter[0])
            if code == "Latn":
                lower_case += len(_LOWER_CASE_WORD.findall(block))
            block, count = _runs(code).subn(" ", block)
            words[code] += count
    votes: dict[str, float] = {
        code: count * (3 if code == prefer else 2 if code in own else 1) for code, count in words.items()
    }
    if "Latn" in words:
        # Against foreign scripts alone, the names are the language's own.
        only_own = "Latn" in own and not any(code in own for code in words if code != "Latn")
        votes["Latn"] = 2 * words["Latn"] if only_own else 0.2 * words["Latn"] + 0.8 * lower_case
    return max(votes, key=votes.__getitem__, default=None)


def _without_addresses(text: str) -> str:
    found = addresses(text)
    return Rewritten(text).edited([(start, end, " ") for start, end in found]).text if found else text
