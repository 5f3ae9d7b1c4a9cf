"""Passages and words that no model can read. They are hidden, since any of them may be a name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from lowres_ner.plugin import Language
from lowres_ner.redaction.encoded import ENCODED
from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal, Reason

UNREAD = "UNREAD"
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_BROKEN_LETTER = regex.compile(r"[\p{Co}\N{REPLACEMENT CHARACTER}]")
_LONGEST_ACRONYM = 4
_VOWELS = "AEIOUYАЕЁИОУЫЭЮЯӘӨҮҰІ"
# Capitals that can be spoken as a word, as ALI can and DNA cannot, may be a name.
_SPEAKABLE = re.compile(rf"(?![IVX]+$)[^{_VOWELS}]?[HLR]?[{_VOWELS}]+(?:[^{_VOWELS}]{{1,2}}[{_VOWELS}]*[^{_VOWELS}]?)?")
_MEASURE = re.compile(r"[\d.,]+\D{1,3}")
# Where a language lists its everyday words, text of which less than this share is known is in another language.
_KNOWN_SHARE, _ENOUGH_WORDS, _ENOUGH_IN_ANOTHER_SCRIPT = 0.2, 8, 3
# Of a few words in an unexpected script, one may look known by chance, and names say nothing about the language.
_KNOWN_SHARE_OF_FEW = 0.5


class Passage(NamedTuple):
    """Lines that follow each other and are in one script. `foreign` ones are not in the page's language."""

    start: int
    end: int
    script: str | None
    foreign: bool = False


def passages(page: Page) -> list[Passage]:
    """The page cut wherever a line is in another script or language than the one before."""
    found: list[Passage] = []
    lines = [(line, page.language.detect_script(line[0], prefer=page.script)) for line in _LINE.finditer(page.text)]
    # A text in the script of the lists may be a table of names, and so is judged only line by line.
    listed = [script.code for script in page.language.scripts[:1]]
    main = (index for line, script in lines if script == page.script for index in page.covering(*line.span()))
    beside_listed = any(script in listed for _, script in lines)
    all_foreign = page.script not in listed and _is_foreign(page, main, usual=not beside_listed)
    for line, script in lines:
        if script:
            usual = script in (page.script, *listed)
            foreign = (all_foreign and script == page.script) or _is_foreign(page, page.covering(*line.span()), usual)
            if not found or found[-1][2:] != (script, foreign):
                found.append(Passage(line.start() if found else 0, 0, script, foreign))
    found = found or [Passage(0, 0, None)]
    ends = [passage.start for passage in found[1:]] + [len(page.text)]
    return [passage._replace(end=end) for passage, end in zip(found, ends, strict=True)]


def _is_foreign(page: Page, indices: Iterable[int], usual: bool) -> bool:
    """Whether these words are in another language. `usual` says that their script gives no reason to think so."""
    if not page.lists.knows_words:
        return False
    entries = map(page.entry, indices)
    words = [entry for entry in entries if len(entry.key) > 2 and entry.key.isalpha()]
    if len(words) < (_ENOUGH_WORDS if usual else _ENOUGH_IN_ANOTHER_SCRIPT):
        return not usual
    if not usual and len(words) < _ENOUGH_WORDS:
        return sum(entry.kind == "word" for entry in words) < _KNOWN_SHARE_OF_FEW * len(words)
    return sum(entry.kind == "word" or page.lists.is_listed(entry.key) for entry in words) < _KNOWN_SHARE * len(words)


def can_read(page: Page, passage: Passage, language: Language, script: str) -> bool:
    """Whether a model of this language and script understands the passage."""
    if passage.foreign and language.code == page.language.code:
        return False
    converts = any(own.code == passage.script and script in own.transliterations for own in language.scripts)
    if converts and passage.script != page.script and not page.lists.knows_words:
        return False  # Nothing shows that it is the same language.
    return converts or passage.script in (None, script)


def find_unread(marked: MarkedText, read: Sequence[Passage], unread: Sequence[Passage]) -> Iterator[Proposal]:
    """Each line of the `unread` passages, and the foreign or damaged words of those that were `read`.

    Text that a picture may cover in the original counts as unread too.
    """
    page = marked.page
    for passage in unread:
        for line in _LINE.finditer(page.text, passage.start, passage.end):
            if words := page.covering(*line.span()):
                yield Proposal(*page.span(words), UNREAD, Reason.UNREAD)
    for start, end in page.document.meta.get("covered", ()):
        if words := page.covering(start, end):
            yield Proposal(*page.span(words), UNREAD, Reason.COVERED)
    for match in ENCODED.finditer(page.text):
        yield Proposal(*match.span(), UNREAD, Reason.UNREAD)
    for passage in read:
        for words in _foreign_runs(marked, passage):
            yield Proposal(*page.span(words), UNREAD, Reason.UNREAD)


def _foreign_runs(marked: MarkedText, passage: Passage) -> Iterator[range]:
    page = marked.page
    own = page.own_scripts(passage.script)
    damaged = _BROKEN_LETTER.search(page.text, passage.start, passage.end)

    def is_foreign(index: int) -> bool:
        if page.entries[index].script not in own:
            placeholder = page.key(index - 1) == "[" and page.written(index).isupper() and page.key(index + 1) == "-"
            return not (placeholder or _is_code(page.written(index)) or marked.labels[index])
        # A broken letter cuts its word in pieces, and a piece may still give the name away.
        start, end = page.words.starts[index], page.words.ends[index]
        near = damaged and _BROKEN_LETTER.search(page.text, max(0, start - 1), end + 1)
        return bool(near and _BROKEN_LETTER.search("".join(page.words.forms[max(0, index - 1) : index + 2])))

    for foreign, run in groupby(page.covering(passage.start, passage.end), is_foreign):
        if foreign and (words := list(run)) and not (len(words) == 1 and _is_abbreviation(page.written(words[0]))):
            yield range(words[0], words[-1] + 1)


def _is_code(word: str) -> bool:
    """Whether this is a measure or a model's number, and no user name or word that has digits on it."""
    wordy = sum(letter.isalpha() and not letter.isupper() for letter in word) > 2 and not _MEASURE.fullmatch(word)
    return any(map(str.isdigit, word)) and not wordy


def _is_abbreviation(word: str) -> bool:
    """Whether this is a unit, a Roman numeral, an acronym or a bullet."""
    acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM and not (word[1:] and _SPEAKABLE.fullmatch(word))
    return acronym or (word.islower() and len(word) <= 2) or not any(map(str.isalnum, word))
