"""Cutting a text into normalised words and into sentences."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from lowres_ner.text.rewrite import Rewritten, Rule, compile_pattern, rewrite
from lowres_ner.text.scripts import UNSPACED, addresses, letter_class
from lowres_ner.text.words import Words

# Tibetan has no spaces either, but its tsheg marks each syllable.
_UNSPACED = "[" + "".join(letter_class(code) for code in sorted(UNSPACED - {"Tibt"})) + "]"
_CASED = r"\p{Latin}\p{Cyrillic}\p{Greek}"
_JOINING = r"\p{M}\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}\N{MONGOLIAN VOWEL SEPARATOR}"
_OTHER = rf"[\p{{L}}--[{_CASED}{_UNSPACED}]]"
GAPS = "\N{TIBETAN MARK INTERSYLLABIC TSHEG}\N{TIBETAN MARK DELIMITER TSHEG BSTAR}\N{ETHIOPIC WORDSPACE}"
"""Visible characters that only separate words, as a space does."""

WORD = "|".join(
    (
        # A number or a code: 3.5, 12:30, A12345, 6s.
        r"\p{Latin}*+\d(?:[\p{Latin}\d]|(?<=\d)(?:[.,:](?=\d)|[،٫٬](?=\d{3}\b)))*+",
        rf"[\p{{L}}&&[{_CASED}]][[\p{{L}}&&[{_CASED}\p{{Lm}}]]{_JOINING}]*+",
        rf"{_OTHER}[{_OTHER}{_JOINING}]*+",
        # Characters that mask a name, and an ellipsis.
        r"[*×]++|\.++",
        # Anything else stands alone: punctuation, or a letter of an unspaced script.
        rf"[^\s\p{{Cc}}\p{{Cf}}{GAPS}]",
    )
)
"""The pattern of a word in any script. A language puts its own choices in front."""

SENTENCE_END = "|".join(
    (
        # A full stop ends nothing after an initial or an item's number, or before a small letter.
        r"(?<![.!?؟…])(?:[!?؟…]|(?<!(?:^|[\s.(])\p{Lu}|(?:^|[\n:.؛;] ?)\d{1,2})\.)"
        r"[.!?؟…]*+[\"'»”’)\]\p{Cf}]*+(?=\s)(?!\s++\p{Ll})",
        r"(?:[。！？።፧।॥။។᠃᠉۔։]|፡፡)++[»”’」』）)]*+",
        r"[།༎༑༔](?:[ \N{NO-BREAK SPACE}]?[།༎༑༔])*+",
    )
)
"""What ends a sentence, besides a line break."""

_ALWAYS_PLAIN = ' \r\n0123456789.,:;!?()[]«»"%*×/-'
_CACHED_CHUNKS, _CACHED_LENGTH = 100_000, 48
_Found = tuple[tuple[str, int, int], ...]


def _cached(convert: Callable[[str], str]) -> Callable[[str], str]:
    """The conversion with a bounded cache. A word that would come out empty stays as it is."""
    cached = lru_cache(_CACHED_CHUNKS)(convert)
    return lambda word: (cached(word) if len(word) <= _CACHED_LENGTH else convert(word)) or word


class Splitter:
    """Normalises and splits the texts of one script, and may transliterate their words.

    Most of a text is chunks that have been seen before, so each chunk's words are kept. Threads may share a
    splitter: the worst that a race can do is to work a chunk out twice.
    """

    def __init__(
        self,
        rules: Sequence[Rule],
        word: str,
        plain: Iterable[str],
        separator: str,
        keep_separator: bool,
        convert: Callable[[str], str] | None,
    ) -> None:
        self._rules, self._separator, self._keep_separator = rules, separator, keep_separator
        self._convert = convert and _cached(convert)
        # Whatever the pattern says, a mark stays with its base.
        self._word = compile_pattern(rf"(?:{word})\p{{M}}*+")
        choices = [f"[{re.escape(letters + _ALWAYS_PLAIN)}]*+" for letters in plain if letters]
        self._is_plain = re.compile("|".join(choices)).fullmatch
        self._seen: dict[str, _Found] = {}

    def normalize(self, text: str) -> Rewritten:
        normal = Rewritten(text) if self._is_plain(text) else rewrite(text, self._rules)
        if self._convert is None:
            return normal
        words = self.words(normal.text)
        forms = (form.removesuffix(self._separator) for form in words.forms)
        return normal.edited(list(zip(words.starts, words.ends, forms, strict=True)))

    def words(self, text: str) -> Words:
        forms: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        seen, position = self._seen, 0
        chunks, gap = text.split(self._separator), 1
        if self._keep_separator:
            chunks, gap = [*(chunk + self._separator for chunk in chunks[:-1]), chunks[-1]], 0
        for chunk in chunks:
            found = seen.get(chunk)
            if found is None:
                found = self._split(chunk)
                if len(chunk) <= _CACHED_LENGTH:
                    if len(seen) >= _CACHED_CHUNKS:
                        seen.clear()
                    seen[chunk] = found
            for form, start, end in found:
                forms.append(form)
                starts.append(position + start)
                ends.append(position + end)
            position += len(chunk) + gap
        return Words(forms, starts, ends)

    def _match_words(self, normal: str) -> list[tuple[str, int, int]]:
        """The words of a normalised text, transliterated unless they are part of an address."""
        found = [(match[0], *match.span()) for match in self._word.finditer(normal)]
        if self._convert:
            kept = {index for span in addresses(normal) for index in range(*span)}
            found = [(form if start in kept else self._convert(form), start, end) for form, start, end in found]
        if self._keep_separator:
            found = [(form + self._following(normal, end), start, end) for form, start, end in found]
        return found

    def _following(self, normal: str, end: int) -> str:
        """The separator, if it follows a word of letters here. Numbers and punctuation stay bare."""
        follows = normal.startswith(self._separator, end) and unicodedata.category(normal[end - 1])[0] in "LM"
        return self._separator if follows else ""

    def _split(self, chunk: str) -> _Found:
        if self._is_plain(chunk):
            if chunk.isalpha():
                return ((self._convert(chunk) if self._convert else chunk, 0, len(chunk)),)
            return tuple(self._match_words(chunk))
        normal = rewrite(chunk, self._rules)
        found: list[tuple[str, int, int]] = []
        for form, first, last in self._match_words(normal.text):
            start, end = normal.original(first, last)
            if found and start < found[-1][2]:
                # One character became two words, which could not have offsets of their own.
                earlier, start, _ = found.pop()
                form = earlier + form
            found.append((form, start, end))
        return tuple(found)
