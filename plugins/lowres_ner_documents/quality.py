"""Telling clean text from what a broken text layer gives."""

import unicodedata

import regex

from lowres_ner.plugin import Language

_PRINTING_SHAPE = regex.compile(r"[\N{ARABIC TATWEEL}\uFB00-\uFDFF\uFE70-\uFEFC]")
_SHAPED_WORD = regex.compile(r"(?<!\w)\w*?[\uFB50-\uFDFF\uFE70-\uFEFC]\w*")
_LATIN_LIGATURE = regex.compile(r"[\uFB00-\uFB06]")
_STRETCH = regex.compile(r"(?<=[\p{Arabic}&&\p{L}]\p{Mn}*)\N{ARABIC TATWEEL}+(?=[\p{Arabic}&&\p{L}])", regex.V1)
_UNREADABLE = regex.compile(r"[\N{REPLACEMENT CHARACTER}\p{Co}\p{Cc}\p{Cs}--\n]", regex.V1)
_BULLET = regex.compile(r"^[\N{REPLACEMENT CHARACTER}\p{Co}](?= |$)", regex.M)
_NOT_TEXT = regex.compile(r"[\p{Cc}\p{Cs}--\n]", regex.V1)
_UNIT = regex.compile(r"[^\s\N{TIBETAN MARK INTERSYLLABIC TSHEG}]+")
_HAMZAS = "\N{ARABIC LETTER YEH WITH HAMZA ABOVE}\N{ARABIC LETTER HIGH HAMZA}"
_ENDINGS = "\N{ARABIC LETTER TEH MARBUTA}\N{HEBREW LETTER FINAL MEM}\N{HEBREW LETTER FINAL NUN}"
_FORWARDS = regex.compile(rf"\b[{_HAMZAS}]\w|\w[{_ENDINGS}]\b")
_BACKWARDS = regex.compile(rf"\w[{_HAMZAS}]\b|\b[{_ENDINGS}]\w")
_ARABIC_LETTER = regex.compile(r"[\p{Arabic}&&\p{L}]", regex.V1)
# Where a font gives its stacks and ligatures no text, readers fall back on the glyphs' names or codes, which are Latin.
# A Latin name may take a suffix, so only a letter under a vowel sign, or a few small ones within a word, count.
_JOINING = r"\p{Tibetan}\p{Myanmar}\p{Devanagari}\p{Bengali}\p{Tamil}\p{Sinhala}\p{Mongolian}\p{Arabic}"
_LATIN_IN_SYLLABLE = regex.compile(
    rf"\p{{Latin}}[[{_JOINING}\p{{Thai}}\p{{Khmer}}\p{{Lao}}]&&\p{{M}}]"
    rf"|[[{_JOINING}]&&[\p{{L}}\p{{M}}]]\p{{Latin}}{{1,3}}[[{_JOINING}]&&\p{{L}}]"
    r"|^[a-z]{1,4}[\p{Tibetan}&&\p{L}]|[\p{Tibetan}&&[\p{L}\p{M}]][a-z]{1,4}$"
    # Those codes are digits and signs too, and an old Cyrillic font has its extra letters in the places of such signs.
    r"|[!#-&*+0-9<-@^~\xa1-\xbf][\p{Tibetan}&&\p{M}]|[\p{Cyrillic}&&\p{L}][\xaa\xaf\xb2\xb3\xb9\xba\xbc-\xbf]+\p{Cyrillic}",
    regex.V1,
)
# A legacy font draws its script's letters in the places of Latin ones, which then spell no Latin word.
_NO_WORD = regex.compile(
    r"[a-z][A-Z]{2}|[a-z][A-Z][a-z]{0,1}[A-Z]|[\xc0-\xff]{3}|[a-zA-Z\xc0-\xff][!#$%*+;<=>?\[\]\\^`{|}~\xa1-\xaa\xac\xae-\xb3\xb5\xb6\xb8-\xba\xbc-\xbf]+[a-zA-Z\xc0-\xff]"
    r"|(?:[a-zA-Z][0-9]+){2}[a-zA-Z]|[b-df-hj-np-tv-xz]{6}|^[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{3,}$"
    r"|(?:[^-]{1,4}-){4}"
)


def plain_letters(word: str, language: Language) -> str:
    """Letters in place of printing shapes. This comes after reordering, or a lam-alef would turn round."""

    def letters(shaped: "regex.Match[str]") -> str:
        # The language goes first: Unicode's own table confuses letters that Uyghur tells apart.
        return unicodedata.normalize("NFKC", language.normalize(shaped[0]).text)

    if not _PRINTING_SHAPE.search(word):
        return word
    word = _SHAPED_WORD.sub(letters, _STRETCH.sub("", word))
    return _LATIN_LIGATURE.sub(lambda ligature: unicodedata.normalize("NFKC", ligature[0]), word)


def mark_unreadable(text: str) -> str:
    """The text, as long as it was, with U+FFFD for each control code, and a bullet for one that opens a line."""
    return _BULLET.sub("•", _NOT_TEXT.sub("\N{REPLACEMENT CHARACTER}", text))


def unreadable(text: str) -> int:
    """How many characters the file has no real letter for."""
    return len(_UNREADABLE.findall(text))


def fault(text: str, language: Language) -> str | None:
    """Why a page's text cannot be trusted, if so."""
    words = _UNIT.findall(text)
    if not words:
        return "it has no text layer"
    if sum(map(bool, map(_UNREADABLE.search, words))) > 0.02 * len(words):
        return "its font does not say which letters it draws"
    if sum(map(bool, map(_LATIN_IN_SYLLABLE.search, words))) > max(0.03 * len(words), 1):
        return "its text layer is damaged, with Latin letters inside words of another script"
    backwards = len(_BACKWARDS.findall(text))
    if backwards > 0.15 * len(_FORWARDS.findall(text)) and backwards > 0.02 * len(words):
        return "its words come out reversed"
    if _foreign_letters(text, language) or _gibberish(words):
        return "it is set in a legacy font, whose codes are not the letters that it shows"
    return None


def _foreign_letters(text: str, language: Language) -> bool:
    """Old Arabic-script fonts draw a language's own letters in the places of Arabic ones that it lacks."""
    own = set("".join(script.letters for script in language.scripts if script.code == "Arab"))
    letters = _ARABIC_LETTER.findall(language.normalize(text).text) if own else []
    # Those that the normaliser mends, such as teh marbuta, are no evidence.
    return len(letters) >= 20 and sum(letter not in own for letter in letters) > 0.08 * len(letters)


def _gibberish(words: list[str]) -> bool:
    odd = sum(len(word) for word in words if "://" not in word and _NO_WORD.search(word))
    return odd > max(0.4 * sum(map(len, words)), 12)
