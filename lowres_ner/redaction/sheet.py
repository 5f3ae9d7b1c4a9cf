"""A document's words, with what the language knows about each and the marks that the steps leave."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lowres_ner.plugin import Language
from lowres_ner.plugin.naming import Kind, naming_of
from lowres_ner.text import Document, Words

PERSON = "PERSON"
"""The label of a name that a rule found, when the model gives it none of the schema's types."""
SENTENCE_ENDS = frozenset(".!?؟。…")
OPENERS = frozenset(':：-–—«»"“”‹›()（）')
_NAME_DOTS = frozenset("·•‧∙・-")


class Entry(NamedTuple):
    """A word as the language's lists spell it."""

    key: str
    kind: Kind
    cues: frozenset[str]
    inflected: bool


class Lexicon:
    """Looks words up in a language's lists, in whichever of its scripts they are written."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.naming = naming_of(language)
        self._script = language.detect_script(" ".join([*language.given_names, *language.role_words][:50]))
        self._cues: dict[str, set[str]] = {}
        for cue, words in self.naming.cues.items():
            for word in words:
                self._cues.setdefault(max(self.naming.stems(word), key=len), set()).add(cue)
        self.roles = {tuple(map(self._key, language.words(role).forms)) for role in language.role_words}
        self.longest_role = max(map(len, self.roles), default=0)
        self.look_up = lru_cache(maxsize=50_000)(self._look_up)

    def _key(self, form: str) -> str:
        if self._script:
            form = "".join(self.language.words(form, to=self._script).forms)
        return (form.lstrip("-") or form).casefold()

    def _look_up(self, form: str) -> Entry:
        key = self._key(form)
        if not key[:1].isalpha() or any(map(str.isdigit, key)) or key in self.language.suffixes:
            return Entry(key, "word", frozenset(self._cues.get(key, ())), key in self.language.suffixes)
        cues = frozenset(cue for stem in self.naming.stems(key) for cue in self._cues.get(stem, ()))
        return Entry(key, self.naming.kind(key), cues, self.naming.is_inflected(key))


class Sheet:
    """`labels` has, for each word, the label to hide it under, or "" to leave it."""

    def __init__(self, document: Document, words: Words, lexicon: Lexicon, people: frozenset[str]) -> None:
        self.document, self.text, self.words = document, document.text, words
        self.entries = [lexicon.look_up(form) for form in words.forms]
        self.labels = [""] * len(words)
        self.begins: set[int] = set()
        self.doubts: set[int] = set()
        self.spared: set[int] = set()
        """Words that the model gives to a kind of person that the user chose to leave."""
        self.given: set[int] = set()
        """Words whose place shows them to be a given name, whatever else they mean."""
        self._people, self._lexicon = people | {PERSON}, lexicon

    def __len__(self) -> int:
        return len(self.labels)

    def key(self, index: int) -> str:
        return self.entries[index].key if 0 <= index < len(self) else ""

    def has_cue(self, index: int, cue: str) -> bool:
        return 0 <= index < len(self) and cue in self.entries[index].cues

    def is_person(self, index: int) -> bool:
        return 0 <= index < len(self) and self.labels[index] in self._people

    def written(self, index: int) -> str:
        return self.text[self.words.starts[index] : self.words.ends[index]]

    def gap_before(self, index: int) -> str:
        return self.text[self.words.ends[index - 1] if index else 0 : self.words.starts[index]]

    def opens_line(self, index: int) -> bool:
        return index == 0 or len(f"a{self.gap_before(index)}a".splitlines()) > 1

    def beside(self, index: int, step: int) -> int:
        """The next word in this direction, past a dot or hyphen such as joins the parts of a name."""
        return index + step * (1 + (self.key(index + step) in _NAME_DOTS))

    def ends_role(self, last: int) -> bool:
        return any(
            tuple(map(self.key, range(last - size, last + 1))) in self._lexicon.roles
            for size in range(self._lexicon.longest_role)
        )

    def follows_role(self, index: int) -> bool:
        """Punctuation may come between, and a witness's number."""
        last = index - 1
        while index - last < 5 and (self.key(last) in OPENERS or (self.key(last).isdigit() and last < index - 1)):
            last -= 1
        return self.ends_role(last)

    def mark_person(self, index: int) -> None:
        if not self.is_person(index) and index not in self.spared:
            self.labels[index] = PERSON

    def mentions(self) -> Iterator[range]:
        """The marked words, one range for each person or thing, without punctuation at either end."""
        start = 0
        for index in range(1, len(self) + 1):
            if index == len(self) or not self._continues(start, index):
                inside = [i for i in range(start, index) if self.labels[i] and not self._parts(i)]
                if inside:
                    yield range(inside[0], inside[-1] + 1)
                start = index

    def _parts(self, index: int) -> bool:
        """Whether this is punctuation, or the "and" or "his neighbour" between two people."""
        key = self.key(index)
        if self.is_person(index) and (self.has_cue(index, "and") or self.ends_role(index)):
            return True
        return not any(character.isalnum() or character in "*×%" for character in key)

    def _continues(self, start: int, index: int) -> bool:
        if not self.is_person(start):
            same = self.labels[index] == self.labels[start]
            return same and not (self.labels[index] and (index in self.begins or self.opens_line(index)))
        if not self.is_person(index) or self.opens_line(index):
            return False
        if self._parts(index - 1) and self.key(index - 1) not in _NAME_DOTS | {"."}:
            return False
        # A model often starts afresh at a father's name, so one word alone is not yet a whole person.
        return not self.entries[index - 1].inflected and not (index in self.begins and index - start > 1)
