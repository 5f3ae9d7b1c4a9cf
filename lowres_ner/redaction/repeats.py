"""Hiding every other occurrence of a name that was found once, and of each of its parts."""

from collections import Counter
from collections.abc import Iterator, Sequence

from lowres_ner.redaction.broken_names import BrokenNames
from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.page_breaks import PageBreak
from lowres_ner.redaction.proposals import DOUBT, GUESSES, Reason
from lowres_ner.redaction.types import PERSON, PLACE

# Any word that starts with a stem this long is taken for a form of it, whatever suffixes follow.
_SAFE_PREFIX = 4
_LONGEST_SUFFIXES = _LONGEST_PHRASE = 12
# A word that is left visible this often, and this many times as often as it is marked, may be a common one.
_OFTEN = 4


def mark_repeats(texts: Sequence[MarkedText], breaks: Sequence[PageBreak]) -> None:
    """Spread what is marked in any of these texts to all of them. A common word becomes a doubt instead."""
    if not texts:
        return
    names = _Names(texts)
    for marked in texts:
        for mention in marked.mentions():
            names.add(marked, mention)
    broken = BrokenNames(names.people)
    for marked in texts:
        names.mark(marked)
        for words in broken.find(marked.page):
            marked.mark_people(words, Reason.REPEAT)
    for own in breaks:
        names.mark(joined := MarkedText(own.joined))
        for words in (*broken.find(own.joined), *(w for w in joined.mentions() if joined.is_person(w.start))):
            for position, start, end in own.halves(*own.joined.span(words)):
                texts[position].mark_people(texts[position].page.covering(start, end), Reason.REPEAT)


class _Names:
    """The marked phrases, and the stems of their words, each with the label that it spreads."""

    def __init__(self, texts: Sequence[MarkedText]) -> None:
        self._lists = texts[0].page.lists
        self._phrases: dict[tuple[str, ...], str] = {}
        self._sizes: dict[str, set[int]] = {}
        self._stems: dict[str, str] = {}
        self._seen_small: set[str] = set()
        self._counts: Counter[tuple[str, bool]] = Counter()
        self._small: Counter[str] = Counter()
        for marked in texts:
            self._counts.update(zip((e.key for e in marked.page.entries), map(bool, marked.labels), strict=True))
            self._small.update(marked.page.in_small_letters)

    @property
    def people(self) -> list[str]:
        return [stem for stem, label in self._stems.items() if label == PERSON]

    def add(self, marked: MarkedText, mention: range) -> None:
        page, label = marked.page, marked.labels[mention.start]
        guessed = marked.reason(mention) in GUESSES
        common = [index for index in mention if self._is_common(page, index, mention, guessed)]
        if 1 < len(mention) <= _LONGEST_PHRASE and (len(common) < len(mention) or (label == PERSON and not guessed)):
            self._add_phrase(page, mention, label)
        for index in mention:
            key = page.key(index)
            if not page.spaced:
                if label == PERSON and index + 1 in mention and not guessed and not {index, index + 1} <= {*common}:
                    self._add_phrase(page, range(index, index + 2), label)
            elif len(key) > 1 and key[0].isalpha() and (len(mention) == 1 or _is_a_name(page, index, label)):
                if index not in common:
                    self._add_word(page, index, label)
                elif label == PERSON and not guessed and not page.is_small(index) and len(key) > _SAFE_PREFIX:
                    self._add_word(page, index, DOUBT)

    def _is_common(self, page: Page, index: int, mention: range, guessed: bool) -> bool:
        key, kind = page.key(index), page.entry(index).kind
        if kind == "name":
            return False
        # Someone whose first name is an everyday word is known by that word.
        if index == mention.start and page.follows_role(index) and len(key) > _SAFE_PREFIX and not page.in_role(index):
            return False
        if kind == "word" or (page.is_small(index) and any(map(page.has_capital, mention))):
            return True
        often = self._counts[key, False] >= _OFTEN * max(1, self._counts[key, True])
        plain = page.is_small(index) or (len(key) < _SAFE_PREFIX and not page.cased and kind == "unknown")
        return (often and (guessed or plain)) or (page.is_small(index) and not page.lists.knows_words and guessed)

    def _add_word(self, page: Page, index: int, label: str) -> None:
        for stem in self._lists.likely_stems(page.key(index)):
            if label == PERSON or self._stems.get(stem, DOUBT) == DOUBT:
                self._stems[stem] = label
            if not page.has_capital(index):
                self._seen_small.add(stem)

    def _add_phrase(self, page: Page, words: range, label: str) -> None:
        self._sizes.setdefault(page.key(words.start), set()).add(len(words))
        for reading in self._readings(page, words):
            self._phrases.setdefault(reading, label)

    def _readings(self, page: Page, words: range) -> Iterator[tuple[str, ...]]:
        *head, last = map(page.key, words)
        return ((*head, stem) for stem in self._lists.stems(last))

    def mark(self, marked: MarkedText) -> None:
        page = marked.page
        for index, entry in enumerate(page.entries):
            for size in sorted(self._sizes.get(entry.key, ()), reverse=True):
                if index + size <= len(page):
                    self._mark_phrase(marked, range(index, index + size))
            if marked.labels[index] or not entry.key[:1].isalpha() or not (stem := self._stem(page, index)):
                continue
            everyday = self._small[entry.key] and page.opens_sentence(index) and self._small[entry.key] >= _OFTEN
            if page.is_small(index) and stem not in self._seen_small and entry.kind != "name":
                if self._small[entry.key] < _OFTEN and stem in self._lists.stems(entry.key):
                    marked.doubt(index, Reason.REPEAT)
            elif self._stems[stem] == DOUBT or everyday:
                marked.doubt(index, Reason.REPEAT)
            else:
                marked.mark(index, self._stems[stem], Reason.REPEAT)

    def _stem(self, page: Page, index: int) -> str | None:
        key = page.key(index)
        stems = list(self._lists.stems(key))
        if page.entry(index).kind == "unknown":
            shortest = max(_SAFE_PREFIX, len(key) - _LONGEST_SUFFIXES)
            stems += (key[:end] for end in range(len(key) - 1, shortest - 1, -1))
        found = [stem for stem in stems if stem in self._stems]
        return min(found, key=lambda stem: self._stems[stem] == DOUBT, default=None)

    def _mark_phrase(self, marked: MarkedText, words: range) -> None:
        *head, last = map(marked.page.key, words)
        # A suffix that the language does not list can be fused to the last word.
        fused = [(*head, last[:-cut]) for cut in (1, 2, 3) if len(last) - cut > 1]
        readings = (*self._readings(marked.page, words), *fused)
        if label := next((self._phrases[reading] for reading in readings if reading in self._phrases), None):
            for index in words:
                if not marked.labels[index]:
                    marked.mark(index, label, Reason.REPEAT)


def _is_a_name(page: Page, index: int, label: str) -> bool:
    """Whether this word of a longer mention names the person or place by itself."""
    if label != PLACE:
        return label == PERSON
    return page.lists.is_listed(page.key(index)) or "PLACE" in page.cues(index + 1)
