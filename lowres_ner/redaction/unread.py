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
    r"|(?<![\w%])\w++(?:%20\w++)++"
    r"|(?<![A-Za-z0-9+/])(?=[A-Za-z+/]{0,40}\d)[A-Za-z0-9+/]{24,}+(?:\r?\n[A-Za-z0-9+/]{4,}+(?=[=\r\n]|$))*+=*"
    r"|(?<!\w)\w*?(?:[\xc2-\xe1][\x80-\xbf\u0152-\u02dc\u2013-\u2122]{1,2}){2,}+\S*+"
)
_BROKEN_LETTER = regex.compile(r"[\p{Co}\N{REPLACEMENT CHARACTER}]")
_LONGEST_ACRONYM = 4
# Where a language lists its everyday words, text of which less than this share is known is in another language.
_KNOWN_SHARE, _ENOUGH_WORDS, _ENOUGH_IN_ANOTHER_SCRIPT = 0.2, 8, 3


class Passage(NamedTuple):
    """Lines that follow each other and are in one script. `foreign` ones are not in the page's language."""

    start: int
    end: int
    script: str | None
    foreign: bool = False


def passages(page: Page) -> list[Passage]:
    """The page cut wherever a line is in another script or language than the one before."""
    found: list[Passage] = []
    # A text in the script of the lists may be a table of names, and so is judged only line by line.
    listed = [script.code for script in page.language.scripts[:1]]
    all_foreign = page.script not in listed and _is_foreign(page, 0, len(page.text), page.script)
    for line in _LINE.finditer(page.text):
        if script := page.language.detect_script(line[0], prefer=page.script):
            foreign = (all_foreign and script == page.script) or _is_foreign(page, *line.span(), script)
            if not found or found[-1][2:] != (script, foreign):
                found.append(Passage(line.start() if found else 0, 0, script, foreign))
    found = found or [Passage(0, 0, None)]
    ends = [passage.start for passage in found[1:]] + [len(page.text)]
    return [passage._replace(end=end) for passage, end in zip(found, ends, strict=True)]


def _is_foreign(page: Page, start: int, end: int, script: str | None) -> bool:
    if not page.lists.knows_words:
        return False
    entries = (page.entries[index] for index in page.covering(start, end))
    words = [entry for entry in entries if len(entry.key) > 2 and entry.key.isalpha()]
    if len(words) < (_ENOUGH_WORDS if script == page.script else _ENOUGH_IN_ANOTHER_SCRIPT):
        return script != page.script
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
    own = page.own_scripts(passage.script)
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
