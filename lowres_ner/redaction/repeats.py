"""Hiding every other occurrence of a name that was found once, and of each of its parts."""

from collections.abc import Iterator, Sequence

from lowres_ner.redaction.sheet import Lexicon, Sheet

# Any word that starts with a stem this long is taken for a form of it, whatever suffixes follow.
_SAFE_PREFIX = 4
_LONGEST_SUFFIXES = 12
_LONGEST_PHRASE = 12


class Stems:
    """Some words, and which of them another word is a form of."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._naming = lexicon.naming
        self._owners: dict[str, str] = {}

    def add(self, key: str) -> None:
        owner = self.find(key) or key
        for stem in self._naming.stems(key):
            self._owners.setdefault(stem, owner)

    def find(self, key: str) -> str | None:
        stems = list(self._naming.stems(key))
        if self._naming.kind(key) == "unknown":
            shortest = max(_SAFE_PREFIX, len(key) - _LONGEST_SUFFIXES)
            stems += (key[:end] for end in range(len(key) - 1, shortest - 1, -1))
        return next((self._owners[stem] for stem in stems if stem in self._owners), None)


def mark_repeats(sheets: Sequence[Sheet], lexicon: Lexicon, spaced: bool) -> None:
    """In a script without spaces a word is a syllable, so there the parts of a name are pairs of words."""
    parts = Stems(lexicon)
    labels: dict[str | None, str] = {}
    phrases: dict[tuple[str, ...], str] = {}
    for sheet in sheets:
        for mention in sheet.mentions():
            label, person = sheet.labels[mention.start], sheet.is_person(mention.start)
            named = [index for index in mention if sheet.entries[index].kind != "word"]
            if (named or (person and len(mention) > 1)) and len(mention) <= _LONGEST_PHRASE:
                phrases |= dict.fromkeys(_readings(sheet, mention, lexicon), label)
            # Someone whose whole name is an everyday word is known by that word.
            whole = len(mention) == 1 and sheet.follows_role(mention.start)
            known_by = person and (whole or mention.start in sheet.given)
            if known_by and len(sheet.key(mention.start)) > _SAFE_PREFIX and not sheet.ends_role(mention.start):
                named = sorted({mention.start, *named})
            for index in named:
                if not spaced:
                    if person and index + 1 in mention:
                        phrases |= dict.fromkeys(_readings(sheet, range(index, index + 2), lexicon), label)
                elif len(sheet.key(index)) > 1 and (person or _names_a_place(sheet, index)):
                    parts.add(sheet.key(index))
                    owner = parts.find(sheet.key(index))
                    labels[owner] = label if person else labels.get(owner, label)

    openers = {phrase[0] for phrase in phrases if len(phrase) > 1}
    sizes = sorted({len(phrase) for phrase in phrases} - {1}, reverse=True)
    for sheet in sheets:
        for index, entry in enumerate(sheet.entries):
            if entry.key in openers:
                for words in (range(index, index + size) for size in sizes if index + size <= len(sheet)):
                    _mark_phrase(sheet, words, phrases, lexicon)
            if not sheet.labels[index] and entry.key[:1].isalpha():
                sheet.labels[index] = labels.get(parts.find(entry.key), "")
                _mark_phrase(sheet, range(index, index + 1), phrases, lexicon)


def _names_a_place(sheet: Sheet, index: int) -> bool:
    """Whether this word of a place is a name. One right after a person may be that person's second name."""
    named = sheet.entries[index].kind == "name" or sheet.written(index).istitle()
    return named or sheet.has_cue(index + 1, "place") or sheet.is_person(index - 1)


def _readings(sheet: Sheet, words: range, lexicon: Lexicon) -> Iterator[tuple[str, ...]]:
    """The phrase, with each stem that its last word may have."""
    *head, last = map(sheet.key, words)
    return ((*head, stem) for stem in lexicon.naming.stems(last))


def _mark_phrase(sheet: Sheet, words: range, phrases: dict[tuple[str, ...], str], lexicon: Lexicon) -> None:
    *head, last = map(sheet.key, words)
    # A suffix that the language does not list can be fused to the last word.
    fused = [(*head, last[:-cut]) for cut in (1, 2, 3) if head and len(last) - cut > 1]
    for reading in (*_readings(sheet, words, lexicon), *fused):
        if reading in phrases:
            for index in words:
                sheet.labels[index] = sheet.labels[index] or phrases[reading]
            return
