"""Noticing letters that a model never saw in training, which usually mean another keyboard or spelling."""

import logging
import unicodedata
from collections.abc import Iterable

from lowres_ner.text.rewrite import compile_pattern
from lowres_ner.text.scripts import script_of

log = logging.getLogger("lowres_ner")

MAX_WARNINGS = 5
# Scripts with hundreds of signs: every corpus lacks some, and those that it has could spell a name.
_LARGE_SCRIPTS = r"\p{Han}\p{Hangul}\p{Yi}\p{Ethiopic}\p{Canadian_Aboriginal}\p{Vai}\p{Cherokee}"
_LETTER = compile_pattern(rf"[[\p{{L}}\p{{M}}]--[{_LARGE_SCRIPTS}a-z]]")


def seen_letters(forms: Iterable[str]) -> str:
    """The alphabet of a model's training words, in lower case, for `UnseenLetters`."""
    found = set("".join(set(forms)).lower())
    return "".join(sorted(letter for letter in found if _LETTER.match(letter) or "a" <= letter <= "z"))


class UnseenLetters:
    """Warns once for each letter that training never saw, within the scripts that it did see.

    With no `seen` letters, as for a model that did not record them, it never warns.
    """

    def __init__(self, seen: str) -> None:
        self._passed = set(seen)
        self._scripts = {script_of(letter) for letter in seen if letter.isalpha()}
        self._warnings_left = MAX_WARNINGS if seen else 0

    def check(self, forms: Iterable[str]) -> None:
        """Look through the normalised words of one passage. The warning quotes none of them."""
        if self._warnings_left <= 0:
            return
        new = set("".join(forms)) - self._passed
        if not new:
            return
        unseen = sorted({letter.lower()[0] for letter in new} - self._passed)
        self._passed.update(new, unseen)
        if unseen := [letter for letter in unseen if self._matters(letter)]:
            self._warnings_left -= 1
            log.warning(
                "the text has letters that the model never saw in training: %s. It may miss names that hold them. "
                "If they are another way to type known letters, train with a file of letter rules as --lang.",
                ", ".join(f"{letter} (U+{ord(letter):04X} {unicodedata.name(letter, '')})" for letter in unseen[:10]),
            )

    def _matters(self, letter: str) -> bool:
        return bool(_LETTER.match(letter)) and (not letter.isalpha() or script_of(letter) in self._scripts)
