"""Finding the names that a model misses, from the language's lexicon and from capitals."""

from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Reason
from lowres_ner.redaction.types import PERSON, PLACE

COMMAS = frozenset(",،、，")
# A family name that is also an everyday word is short.
_SHORT = 4
# The most words that a role has on a signature line, and the most syllables that a name has.
_LONGEST_ROLE = _LONGEST_NAME = 4


def mark_names(marked: MarkedText) -> None:
    """Mark the words that their own spelling or a cue beside them shows to be names."""
    page = marked.page
    _mark_listed_phrases(marked)
    for index, entry in enumerate(page.entries):
        if not entry.key[:1].isalpha():
            continue
        if reason := _evidence(marked, index):
            marked.mark(index, PERSON, reason)
        elif entry.kind == "both" and not page.is_small(index):
            marked.doubt(index, Reason.AMBIGUOUS)
        if page.follows_role(index):
            (_mark_two_words if page.spaced else _mark_syllables)(marked, index)


def mark_places(marked: MarkedText) -> None:
    """Mark the word before "city", "village" or "road", which a corpus of masked places never teaches."""
    page = marked.page
    for index in range(len(page) - 1):
        if "PLACE" not in page.cues(index + 1) or page.entry(index).kind == "word" or page.opens_line(index + 1):
            continue
        if page.has_capital(index) or (page.lists.knows_words and not page.is_small(index)):
            marked.mark(index, PLACE, Reason.PLACE_WORD)
            marked.mark(index + 1, PLACE, Reason.PLACE_WORD)


def fits(marked: MarkedText, index: int) -> bool:
    """Whether the word could be part of a name."""
    page = marked.page
    kind = page.entry(index).kind
    if kind == "word" or (kind == "unknown" and "PLACE" in page.cues(index + 1)) or _is_another_thing(marked, index):
        return False
    if page.is_small(index):
        # A writer who left one name without its capital leaves the next one so too.
        return page.lists.knows_words and marked.is_person(index - 1) and page.is_small(index - 1)
    return page.cased or page.lists.knows_words


def _is_another_thing(marked: MarkedText, index: int) -> bool:
    return not marked.is_person(index) and (index in marked.begins or (marked.page.cased and index in marked.things))


def _evidence(marked: MarkedText, index: int) -> Reason | None:
    page, entry = marked.page, marked.page.entries[index]
    titled = "TITLE" in page.cues(index + 1) and not entry.inflected and page.spaced
    if entry.kind == "word":
        short = len(entry.key) <= _SHORT and not page.in_role(index) and not page.is_small(index)
        return Reason.CUE if titled and short else None
    if page.is_small(index) and not page.lists.knows_words:
        return None
    named = entry.kind == "name" and not (index in marked.begins and not marked.is_person(index))
    if named and page.lists.is_listed(entry.key):
        return Reason.KNOWN_NAME
    other = "PLACE" in page.cues(index + 1) or (page.cased and _is_another_thing(marked, index))
    if page.follows_role(index) and page.spaced and not other:
        return Reason.CUE
    if named:
        return Reason.SHAPE
    if page.is_small(index):
        return None
    described = page.key(index + 1) in COMMAS and "SEX" in page.cues(index + 2)
    if titled or described or (entry.inflected and "KIN" in page.cues(index + 1)):
        return Reason.CUE
    if entry.kind == "both":
        leads = not entry.inflected and fits(marked, page.beside(index, 1))
        if leads or (fits(marked, index - 1) and not page.entry(index - 1).inflected):
            return Reason.AMBIGUOUS
    return None


def _mark_listed_phrases(marked: MarkedText) -> None:
    """Mark the lexicon's names of several words or syllables. Two that are also everyday words make a name."""
    page = marked.page
    found = [match for match in page.lists.names.find(page.words.forms) if match.stop - match.start > 1]
    starts, stops = {match.start for match in found}, {match.stop for match in found}
    for start, stop, types in found:
        if page.is_small(start):
            continue
        if "AMBIGUOUS" not in types or start in stops or stop in starts:
            marked.mark_people(range(start, stop), Reason.KNOWN_NAME)
        for index in range(start, stop):
            marked.doubt(index, Reason.AMBIGUOUS)


def _mark_two_words(marked: MarkedText, first: int) -> None:
    """Two words between a role and the end of a phrase are a name, though one is an everyday word."""
    page, second, after = marked.page, first + 1, first + 2
    if not page.lists.knows_words or page.opens_line(second) or not (fits(marked, first) or fits(marked, second)):
        return
    if not (is_bare(page, first) and is_bare(page, second)):
        return
    signed = page.opens_line(after) and any(map(page.opens_line, range(max(0, first - _LONGEST_ROLE - 1), second)))
    comma = page.key(after) in COMMAS
    described = page.key(after) == "(" or (comma and "SEX" in page.cues(after + 1))
    listed = comma or "AND" in page.cues(after)
    if signed or described or (listed and fits(marked, second)):
        marked.mark_people((first, second), Reason.CUE)
    elif listed:  # The second word may be a verb.
        marked.doubt(second, Reason.CUE)


def is_bare(page: Page, index: int) -> bool:
    """Whether this is a word with no case ending, no meaning to the rules, and any capital that a name needs."""
    other = page.entry(index).inflected or page.cues(index) - {"FIRST_ONLY", "NAME_LIKE"} or page.in_role(index)
    return page.key(index).isalpha() and not other and not page.is_small(index)


def _mark_syllables(marked: MarkedText, first: int) -> None:
    """Where words have no spaces, a name runs from its role to the next particle or everyday word."""
    page, stop = marked.page, first
    while stop - first < _LONGEST_NAME and page.entry(stop).kind != "word" and not page.in_role(stop):
        stop += 1
    if stop - first > 1:
        marked.mark_people(range(first, stop), Reason.CUE)
