"""Finding the names that a model misses, from the language's given names, role words and capitals."""

from lowres_ner.redaction.sheet import OPENERS, SENTENCE_ENDS, Lexicon, Sheet

_COMMAS = frozenset(",،、，")
# A family name that is also an everyday word is short.
_SHORT = 4
_INITIAL = 2
# The most words that a role has on a signature line.
_LONGEST_ROLE = 4


def mark_names(sheet: Sheet, lexicon: Lexicon) -> None:
    finder = _Finder(sheet, lexicon)
    for index in range(len(sheet)):
        if finder.is_evident(index):
            sheet.mark_person(index)
        elif sheet.entries[index].kind == "both":
            sheet.doubts.add(index)
        if index + 1 < len(sheet):
            finder.fill_slot(index)
    for index in range(len(sheet)):
        if sheet.is_person(index):
            finder.complete(index)


def mark_places(sheet: Sheet, label: str) -> None:
    """Mark the word before "city", "village" or "road", which a corpus of masked places never teaches."""
    for index in range(len(sheet) - 1):
        if sheet.has_cue(index + 1, "place") and sheet.entries[index].kind != "word":
            for word in (index, index + 1):
                sheet.labels[word] = sheet.labels[word] or label


class _Finder:
    def __init__(self, sheet: Sheet, lexicon: Lexicon) -> None:
        self._sheet = sheet
        # Without a list of everyday words, "unknown" says nothing about a word.
        self._informed = bool(lexicon.naming.cues)
        initials = [sheet.written(index)[0] for index in range(len(sheet))]
        self._capital = [initial.isupper() for initial in initials]
        self._small = [initial.islower() for initial in initials]
        self._cased = any(self._capital) and 3 * sum(self._small) > sum(map(str.isalpha, initials))

    def is_evident(self, index: int) -> bool:
        """Whether the word or its context is enough to call it a name."""
        sheet, entry = self._sheet, self._sheet.entries[index]
        if entry.kind == "name" and not self._opens_a_thing(index):
            return True
        titled = sheet.has_cue(index + 1, "title") and entry.key.isalpha() and not entry.inflected
        if entry.kind == "word":
            return titled and len(entry.key) <= _SHORT and not sheet.ends_role(index)
        if self._cased and self._small[index]:
            return self._informed and self._follows_role(index)
        return (
            titled
            or self._follows_role(index)
            or self._respells_a_name(index)
            or (entry.kind == "both" and self._can_precede(index) and self._fits(sheet.beside(index, 1)))
            or (entry.kind == "both" and self._fits(index - 1) and self._can_precede(index - 1))
            or (entry.inflected and sheet.has_cue(index + 1, "kin"))
            or (sheet.key(index + 1) in _COMMAS and sheet.has_cue(index + 2, "sex"))
            or (self._informed and self._is_proper(index))
        )

    def fill_slot(self, first: int) -> None:
        """Two words that stand between a role and the end of a phrase are a name, though one is an everyday word."""
        sheet, second, after = self._sheet, first + 1, first + 2
        pair = (first, second)
        if not (self._informed and any(map(self._fits, pair)) and sheet.follows_role(first)):
            return
        if sheet.opens_line(second) or not all(map(self._is_bare, pair)):
            return
        line_ends = after == len(sheet) or sheet.opens_line(after)
        signed = line_ends and any(map(sheet.opens_line, range(max(0, first - _LONGEST_ROLE - 1), first + 1)))
        comma = sheet.key(after) in _COMMAS
        particulars = sheet.key(after) == "(" or (comma and sheet.has_cue(after + 1, "sex"))
        listed = comma or sheet.has_cue(after, "and")
        if signed or particulars or (listed and self._fits(second)):
            self._join(first, second)
            sheet.given.add(first)
        elif listed:  # The second word may be a verb.
            sheet.doubts.add(second)

    def _is_bare(self, index: int) -> bool:
        """Whether this is a word with no case ending, no meaning to the rules, and any capital that a name needs."""
        sheet, entry = self._sheet, self._sheet.entries[index]
        other = entry.inflected or entry.cues or sheet.ends_role(index) or (self._cased and self._small[index])
        return entry.key.isalpha() and not other

    def complete(self, index: int) -> None:
        """Take in the rest of the name that has this word, and its neighbours if it stands in a list."""
        sheet = self._sheet
        before, after = sheet.beside(index, -1), sheet.beside(index, 1)
        if sheet.entries[index].kind == "word":
            return
        first = not sheet.is_person(before)
        glued = index + 1 < len(sheet) and not sheet.gap_before(index + 1)
        follows = self._can_precede(index) and self._fits(after)
        # A third word is seldom part of a name, unless it is a name itself.
        if follows and (first or sheet.entries[after].kind != "unknown" or glued or self._is_proper(after)):
            self._join(index, after)
        elif follows:
            sheet.doubts.add(after)
        if len(sheet.key(index)) <= _INITIAL and sheet.key(index + 1) == "." and self._fits(index + 2):
            self._join(index, index + 2)
        if first and self._fits(before) and self._can_precede(before) and not sheet.opens_line(index):
            alone = not sheet.is_person(after)
            if (alone and self._informed) or sheet.entries[before].kind == "both" or self._is_proper(before):
                self._join(before, index)
        for step in (-1, 1):
            link, other = index + step, index + 2 * step
            listed = sheet.key(link) in _COMMAS or sheet.has_cue(link, "and")
            if not listed or not self._fits(other) or sheet.labels[other]:
                continue
            pair = self._fits(other + step) and self._can_precede(min(other, other + step))
            if pair:
                self._join(*sorted((other, other + step)))
            elif sheet.entries[other].kind == "both" or self._is_proper(other):
                sheet.mark_person(other)
            else:
                sheet.doubts.add(other)

    def _join(self, first: int, last: int) -> None:
        for index in range(first, last + 1):
            self._sheet.mark_person(index)

    def _fits(self, index: int) -> bool:
        """Whether the word could be part of a name."""
        if not 0 <= index < len(self._sheet) or self._sheet.entries[index].kind == "word":
            return False
        if self._sheet.has_cue(index + 1, "place") and self._sheet.entries[index].kind == "unknown":
            return False
        if self._cased and not self._capital[index]:
            # A writer who left one name without its capital leaves the next one so too.
            return self._informed and self._sheet.is_person(index - 1) and self._small[index - 1]
        return not self._opens_a_thing(index) and (self._cased or self._informed)

    def _respells_a_name(self, index: int) -> bool:
        """Whether the word opens the brackets after a name, where its other spelling or a nickname goes."""
        return self._sheet.key(index - 1) == "(" and self._sheet.is_person(index - 2) and self._fits(index)

    def _opens_a_thing(self, index: int) -> bool:
        """Whether the model starts a place or the like here, which is hidden under its own label."""
        return index in self._sheet.begins and not self._sheet.is_person(index)

    def _can_precede(self, index: int) -> bool:
        return not self._sheet.entries[index].inflected

    def _is_proper(self, index: int) -> bool:
        """Whether the word has a capital that its place in the sentence does not explain."""
        sheet = self._sheet
        if not (self._cased and self._fits(index)) or sheet.labels[index] or sheet.written(index).isupper():
            return False
        opens = sheet.opens_line(index) or sheet.key(index - 1) in SENTENCE_ENDS | OPENERS
        return not opens or (self._informed and self._fits(index + 1))

    def _follows_role(self, index: int) -> bool:
        return self._sheet.follows_role(index) and not self._sheet.has_cue(index + 1, "place")
