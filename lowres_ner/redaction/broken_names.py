"""Finding a known name again where it is cut in pieces, spaced out, or run together with something else."""

import re
from collections.abc import Collection, Iterator

from lowres_ner.redaction.page import Page

_SHORTEST, _LONGEST_WORD = 4, 60
_DIGITS = re.compile(r"\d+")


class BrokenNames:
    """Looks for these stems of people's names."""

    def __init__(self, stems: Collection[str]) -> None:
        self._stems = {stem for stem in stems if len(stem) >= _SHORTEST}
        self._openings = {stem[:_SHORTEST] for stem in self._stems}

    def find(self, page: Page) -> Iterator[range]:
        if not (self._stems and page.spaced):
            return
        glued = {entry.key for entry in set(page.entries) if self._is_glued(page, entry.key, entry.kind)}
        letters = 0
        for index in range(len(page) + 1):
            key = page.key(index)
            if key in glued:
                yield range(index, index + 1)
            if len(key) == 1 and key.isalpha():
                letters += 1
                continue
            if letters >= _SHORTEST and self._holds_name("".join(map(page.key, range(index - letters, index)))):
                yield range(index - letters, index)
            letters = 0
            if 0 < index < len(page) and self._is_cut(page, index):
                yield range(index - 1, index + 1)

    def _is_name(self, page: Page, key: str) -> bool:
        return not self._stems.isdisjoint(page.lists.stems(key))

    def _is_cut(self, page: Page, second: int) -> bool:
        """Whether a line's end or an invisible character stands inside a name."""
        head, gap = page.key(second - 1), page.gap_before(second)
        whole = head + page.key(second)
        if whole[:_SHORTEST] not in self._openings or gap == " " or not whole.isalpha():
            return False
        longer = any(stem in self._stems and len(stem) > len(head) for stem in page.lists.stems(whole))
        return longer and (page.opens_line(second) or not any(map(str.isspace, gap)))

    def _is_glued(self, page: Page, key: str, kind: str) -> bool:
        """Whether a name has digits on it, or follows a word or another name with no space."""
        if len(key) > _LONGEST_WORD:
            return False
        if (bare := _DIGITS.sub("", key)) != key:
            return self._is_name(page, bare)
        cuts = range(2, len(key) - _SHORTEST + 1) if kind != "word" else ()
        return any(
            self._is_name(page, key[cut:])
            and (key[:cut] in self._stems or page.lists.look_up(key[:cut]).kind == "word")
            for cut in cuts
            if key[cut : cut + _SHORTEST] in self._openings
        )

    def _holds_name(self, letters: str) -> bool:
        starts = (at for at in range(len(letters)) if letters[at : at + _SHORTEST] in self._openings)
        return any(letters[at : at + size] in self._stems for at in starts for size in range(_LONGEST_WORD))
