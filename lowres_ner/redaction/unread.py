"""Passages and words that no model can read. They are hidden, since any of them may be a name."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from lowres_ner.plugin import Language
from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal, Reason

UNREAD = "UNREAD"
_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_ENCODED = regex.compile(
    # Escaped letters, Base64, and what a wrong encoding or a private font leaves.
    r"(?:[A-Za-z0-9]{0,40}(?:[%=][0-9A-F]{2}=?\r?\n?|&#x?[0-9a-fA-F]{2,6};|\\u[0-9a-fA-F]{4}|\\'[0-9a-f]{2})){2,}+\w*+"
    r"|(?<![A-Za-z0-9+/])(?=[A-Za-z+/]{0,40}\d)[A-Za-z0-9+/]{24,}+(?:\r?\n[A-Za-z0-9+/]{4,}+(?=[=\r\n]|$))*+=*"
    r"|(?<!\w)\w*?(?:[\xc2-\xe1][\x80-\xbf\u0152-\u02dc\u2013-\u2122]{1,2}){2,}+\S*+"
)
_BROKEN_LETTER = regex.compile(r"[\p{Co}\N{REPLACEMENT CHARACTER}]")
_LONGEST_ACRONYM = 4
# A passage in another of the language's scripts is in the language if this share of its words is known.
_KNOWN_SHARE = 0.2


class Passage(NamedTuple):
    """Lines that follow each other and are in one script."""

    start: int
    end: int
    script: str | None


def passages(page: Page) -> list[Passage]:
    """The page cut wherever a line is in another script than the one before."""
    starts: list[tuple[int, str | None]] = []
    for line in _LINE.finditer(page.text):
        script = page.language.detect_script(line[0], prefer=page.script)
        if script and (not starts or starts[-1][1] != script):
            starts.append((line.start() if starts else 0, script))
    starts = starts or [(0, None)]
    ends = [start for start, _ in starts[1:]] + [len(page.text)]
    return [Passage(start, end, script) for (start, script), end in zip(starts, ends, strict=True)]


def can_read(page: Page, passage: Passage, language: Language, script: str) -> bool:
    """Whether a model of this language and script understands the passage."""
    if passage.script in (None, script):
        return True
    if not any(own.code == passage.script and script in own.transliterations for own in language.scripts):
        return False
    if passage.script == page.script:
        return True
    entries = (page.entries[index] for index in page.covering(passage.start, passage.end))
    known = [entry.kind == "word" for entry in entries if len(entry.key) > 2 and entry.key.isalpha()]
    return page.lists.knows_words and len(known) > 2 and sum(known) >= _KNOWN_SHARE * len(known)


def find_unread(marked: MarkedText, read: Sequence[Passage], unread: Sequence[Passage]) -> Iterator[Proposal]:
    """Each line of the `unread` passages, and the foreign or damaged words of those that were `read`."""
    page = marked.page
    for passage in unread:
        for line in _LINE.finditer(page.text, passage.start, passage.end):
            if words := page.covering(*line.span()):
                yield Proposal(*page.span(words), UNREAD, Reason.UNREAD)
    for match in _ENCODED.finditer(page.text):
        yield Proposal(*match.span(), UNREAD, Reason.UNREAD)
    for passage in read:
        for words in _foreign_runs(marked, passage):
            yield Proposal(*page.span(words), UNREAD, Reason.UNREAD)


def _foreign_runs(marked: MarkedText, passage: Passage) -> Iterator[range]:
    page = marked.page
    converted = [own.transliterations for own in page.language.scripts if own.code == passage.script]
    own = {None, passage.script, *(page.language.scripts[0].code for _ in filter(None, converted))}
    damaged = _BROKEN_LETTER.search(page.text, passage.start, passage.end)

    def is_foreign(index: int) -> bool:
        if page.entries[index].script not in own:
            placeholder = page.key(index - 1) == "[" and page.written(index).isupper() and page.key(index + 1) == "-"
            return not (placeholder or any(map(str.isdigit, page.key(index))) or marked.labels[index])
        # A broken letter cuts its word in pieces, and a piece may still give the name away.
        start, end = page.words.starts[index], page.words.ends[index]
        near = damaged and _BROKEN_LETTER.search(page.text, max(0, start - 1), end + 1)
        return bool(near and _BROKEN_LETTER.search("".join(page.words.forms[max(0, index - 1) : index + 2])))

    for foreign, run in groupby(page.covering(passage.start, passage.end), is_foreign):
        if foreign and (words := list(run)) and not (len(words) == 1 and _is_abbreviation(page.written(words[0]))):
            yield range(words[0], words[-1] + 1)


def _is_abbreviation(word: str) -> bool:
    """Whether this is a unit, a Roman numeral, an acronym or a bullet."""
    acronym = word.isupper() and len(word) <= _LONGEST_ACRONYM
    return acronym or (word.islower() and len(word) <= 2) or not any(map(str.isalnum, word))
