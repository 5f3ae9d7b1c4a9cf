"""A text to redact, with its words and what the language knows about each."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cached_property

from lowres_ner.errors import DataError
from lowres_ner.plugin import Language
from lowres_ner.redaction.word_lists import Entry, word_lists
from lowres_ner.text import UNSPACED, Document, Words

SENTENCE_ENDS = frozenset(".!?؟。…།።᠃।") | {"..."}
OPENERS = frozenset(':：-–—«»"“”„‹›()（）')
NAME_JOINERS = frozenset("·•‧∙・-'’")
_EMPHASIS = frozenset({"*", "**", "***", "_", "__"})
_LINE_BREAK = re.compile("[\n\r\v\f\x85\u2028\u2029]")
_HYPHENATED = re.compile(r"[-\xad\u2010\u2011][ \t]*(?:\r\n|[\n\r\f])\s{0,40}(?=\w)|\u200b+(?=[a-zа-я])")
_LONGEST_WORD = 120
_NO_WORD = Entry("", "word", False, None)


class Page:
    """One document: a whole text, a page of a file, or a record of a corpus.

    Pages with the same `group` are parts of one text, and share their names. The words are worked out on first use.
    """

    def __init__(self, document: Document, language: Language, group: str = "") -> None:
        self.document, self.text, self.group = document, document.text, group
        self.language, self.lists = language, word_lists(language)

    @cached_property
    def words(self) -> Words:
        """The words in the script of the language's lists. One that a hyphen at a line's end has cut is whole."""
        words = self._split(self.text)
        for hyphen in reversed(list(_HYPHENATED.finditer(self.text))):
            first, last = bisect_left(words.starts, hyphen.start()) - 1, bisect_right(words.ends, hyphen.end())
            if first < 0 or last >= len(words) or words.ends[first] < hyphen.start():
                continue
            if words.ends[last] - words.starts[first] > _LONGEST_WORD:
                continue
            head, tail = self.text[words.starts[first] : hyphen.start()], self.text[hyphen.end() : words.ends[last]]
            if head[-1].isalpha() and tail[0].isalpha() and (head.isupper() or not tail[0].isupper()):
                words.forms[first : last + 1] = ["".join(self._split(head + tail).forms)]
                del words.starts[first + 1 : last + 1], words.ends[first:last]
        return words

    def _split(self, text: str) -> Words:
        try:
            words = self.language.words(text, to=next((script.code for script in self.language.scripts), None))
        except DataError:
            words = self.language.words(text)
        return Words(list(words.forms), list(words.starts), list(words.ends))

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def entries(self) -> list[Entry]:
        return list(map(self.lists.look_up, self.words.forms))

    @cached_property
    def _cues(self) -> dict[int, frozenset[str]]:
        cues: dict[int, frozenset[str]] = {}
        for start, stop, types in self.lists.cues.find(self.words.forms):
            for index in range(start, stop):
                cues[index] = cues.get(index, frozenset()) | types
        return cues

    @cached_property
    def _roles(self) -> dict[int, bool]:
        """The words of roles, each with whether a role ends there."""
        found = list(self.lists.roles.find(self.words.forms))
        inside = {index: False for start, stop, _ in found for index in range(start, stop)}
        return inside | {stop - 1: True for _, stop, _ in found}

    @cached_property
    def _initials(self) -> list[str]:
        return [self.text[start] for start in self.words.starts]

    @cached_property
    def cased(self) -> bool:
        """Whether capitals mean something here: the text has some, and is mostly in a script that has them."""
        letters = [initial for initial in self._initials if initial.isalpha()]
        written = (self.written(index) for index in range(len(self)))
        return any(map(str.isupper, letters)) and 3 * sum(word != word.upper() for word in written) > len(letters)

    @cached_property
    def script(self) -> str | None:
        return self.language.detect_script(self.text)

    @cached_property
    def spaced(self) -> bool:
        """Whether words are parted by spaces. If not, a word here is a syllable."""
        known = {script.code: script.spaced for script in self.language.scripts}
        return known.get(self.script or "", self.script not in UNSPACED)

    @cached_property
    def in_small_letters(self) -> Counter[str]:
        """How often each word is written without a capital, which shows it to be an everyday one."""
        return Counter(entry.key for index, entry in enumerate(self.entries) if self.is_small(index))

    def own_scripts(self, script: str | None) -> set[str | None]:
        """The scripts that the words of a passage in this script have, once they are transliterated."""
        converted = any(own.code == script and own.transliterations for own in self.language.scripts)
        return {None, script, self.language.scripts[0].code if converted else None}

    def entry(self, index: int) -> Entry:
        return self.entries[index] if 0 <= index < len(self.entries) else _NO_WORD

    def key(self, index: int) -> str:
        return self.entry(index).key

    def cues(self, index: int) -> frozenset[str]:
        return self._cues.get(index, frozenset())

    def written(self, index: int) -> str:
        return self.text[self.words.starts[index] : self.words.ends[index]]

    def has_capital(self, index: int) -> bool:
        return self.cased and 0 <= index < len(self.entries) and self._initials[index].isupper()

    def is_small(self, index: int) -> bool:
        """Whether the word lacks the capital that a name would have in this text."""
        return self.cased and 0 <= index < len(self.entries) and self._initials[index].islower()

    def gap_before(self, index: int) -> str:
        return self.text[self.words.ends[index - 1] if index else 0 : self.words.starts[index]]

    def opens_line(self, index: int) -> bool:
        return index == 0 or index >= len(self) or _LINE_BREAK.search(self.gap_before(index)) is not None

    def opens_sentence(self, index: int) -> bool:
        """Whether any word would have a capital here. The full stop of an initial ends no sentence."""
        before = self.key(index - 1)
        if before == "." and self.is_initial(index - 2):
            return False
        return self.opens_line(index) or before in SENTENCE_ENDS or before in OPENERS

    def is_initial(self, index: int) -> bool:
        letters = self.key(index)
        return letters.isalpha() and len(letters) <= 2 and self.key(index + 1) == "." and not self.is_small(index)

    def beside(self, index: int, step: int) -> int:
        """The next word in this direction, past a dot or hyphen such as joins the parts of a name."""
        link = index + step
        spaced_dash = self.key(link) == "-" and self.gap_before(link)
        emphasis = self.key(link) in _EMPHASIS and self.key(link - 2) == self.key(link)
        return link + step * (emphasis or (self.key(link) in NAME_JOINERS and not spaced_dash))

    def follows_hyphen(self, index: int) -> bool:
        """Whether the word before ends in a hyphen, as the first half of a double name does at a line's end."""
        return index > 1 and self.key(index - 1) == "-" and not self.gap_before(index - 1)

    def in_role(self, index: int) -> bool:
        return index in self._roles

    def follows_role(self, index: int) -> bool:
        """Whether a role such as "witness" comes before. Punctuation may come between, and a witness's number."""
        last = index - 1 - (self.key(index - 1) in _EMPHASIS)
        while index - last < 5 and (self.key(last) in OPENERS or (self.key(last).isdigit() and last < index - 1)):
            last -= 1
        return self._roles.get(last, False)

    def covering(self, start: int, end: int) -> range:
        """The words that a span touches."""
        return range(bisect_right(self.words.ends, start), bisect_left(self.words.starts, end))

    def span(self, words: range) -> tuple[int, int]:
        return self.words.starts[words[0]], self.words.ends[words[-1]]
