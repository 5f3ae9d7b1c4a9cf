"""Taking in the rest of a name: its other words, initials and second spelling, and words with a capital."""

from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.names import COMMAS, fits, is_bare
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Reason
from lowres_ner.redaction.types import PERSON

_BRACKETS = {"(": ")", "（": "）", "[": "]"}
_LONGEST_SPELLING, _LONGEST_PARTICLE = 8, 3
# A word that is hidden for these reasons does not make a name of the word beside it.
_WEAK = (Reason.POSSIBLE, Reason.NEIGHBOUR, Reason.SHAPE)
# Beside a name, this small a score is enough to hide a word, and to doubt one that does not look like a name.
_BESIDE_A_NAME, _DOUBT_BESIDE_A_NAME = 0.001, 0.0005
# Where more of the words than this have a capital, as in German, it does not mark a name.
_MOST_CAPITALS, _FEWEST_WORDS = 0.25, 100


def mark_capitals(marked: MarkedText) -> None:
    """Mark the words with a capital that neither their place in the sentence nor a model explains."""
    page = marked.page
    capitals = [index for index in range(len(page)) if page.has_capital(index) and not page.opens_sentence(index)]
    if len(page) >= _FEWEST_WORDS and len(capitals) > _MOST_CAPITALS * len(page):
        return
    for index in capitals:
        if not _is_proper(marked, index) or page.in_small_letters[page.key(index)]:
            continue
        if page.lists.knows_words or page.entry(index).kind == "both":
            marked.mark(index, PERSON, Reason.CAPITAL)
        else:
            marked.doubt(index, Reason.CAPITAL)


def mark_neighbours(marked: MarkedText) -> None:
    """Extend each name over the words beside it, and over its neighbours in a list."""
    page = marked.page
    for index in range(len(page)):
        if marked.is_person(index) and page.key(index)[:1].isalpha():
            _mark_second_spelling(marked, index)
            _mark_initials(marked, index)
            if page.spaced and page.entry(index).kind != "word":
                _mark_next_word(marked, index)
                _mark_word_before(marked, index)
                _mark_list(marked, index)
    for index in list(marked.reasons):
        _doubt_particle(marked, index + 1)


def mark_initials_of_repeats(marked: MarkedText) -> None:
    """Take in the initials before the names that were found only as repeats."""
    for index, reason in list(marked.reasons.items()):
        if reason == Reason.REPEAT and marked.is_person(index):
            _mark_initials(marked, index)


def _is_proper(marked: MarkedText, index: int) -> bool:
    page = marked.page
    if not page.has_capital(index) or marked.labels[index] or page.written(index).isupper():
        return False
    return fits(marked, index) and not page.opens_sentence(index)


def _is_possible(marked: MarkedText, index: int) -> bool:
    page = marked.page
    scored = 0 <= index < len(page) and marked.person_scores[index] >= _BESIDE_A_NAME
    return scored and not marked.labels[index] and page.entry(index).kind != "word" and not page.is_small(index)


def _join(marked: MarkedText, first: int, last: int) -> None:
    marked.mark_people(range(first, last + 1), Reason.NEIGHBOUR)


def _mark_next_word(marked: MarkedText, index: int) -> None:
    page = marked.page
    after = page.beside(index, 1)
    if after >= len(page):
        return
    glued = after > index + 1 and not page.gap_before(index + 1)
    glued = glued and (not page.gap_before(after) or (page.follows_hyphen(after) and page.opens_line(after)))
    if page.cased and page.opens_line(after) and not (glued or _is_possible(marked, after)):
        _mark_wrapped(marked, index, after)
        return
    proper = page.has_capital(after) and (glued or fits(marked, after) or _is_possible(marked, after))
    if proper or (glued and marked.is_person(after)):
        _join(marked, index, after)
    elif page.entry(index).inflected:
        return
    elif fits(marked, after):
        # A third word is seldom part of a name, unless it is a name itself.
        second = not marked.is_person(page.beside(index, -1)) and marked.reasons[index] not in _WEAK
        if second or glued or page.entry(after).kind != "unknown" or _is_possible(marked, after):
            _join(marked, index, after)
        else:
            marked.doubt(after, Reason.NEIGHBOUR)
    elif _is_second_name(marked, index, after):
        _join(marked, index, after)
    elif marked.person_scores[after] >= _DOUBT_BESIDE_A_NAME and page.entry(after).kind != "word":
        marked.doubt(after, Reason.NEIGHBOUR)


def _mark_wrapped(marked: MarkedText, last: int, other: int) -> None:
    """A lone name at a line's end or start may have its other half across the line break."""
    page, step = marked.page, 1 if other > last else -1
    plain = page.in_small_letters[page.key(other)] or page.key(other + 1) == ":" or marked.labels[other]
    if plain or not (page.has_capital(other) and fits(marked, other)) or marked.is_person(last - step):
        return
    first = min(last, other)
    if marked.reasons[last] in _WEAK or page.opens_sentence(first):
        marked.doubt(other, Reason.NEIGHBOUR)
    else:
        _join(marked, first, max(last, other))


def _is_second_name(marked: MarkedText, first: int, second: int) -> bool:
    """Whether an everyday word completes a name: it sounds like one after a role's bearer, or fills a list's item."""
    page = marked.page
    if marked.is_person(first - 1) or page.opens_line(second) or not page.lists.knows_words or page.is_small(second):
        return False
    listed = _is_link(page, first - 1) and marked.is_person(first - 2) and _is_link(page, second + 1)
    return (listed and is_bare(page, second)) or (page.follows_role(first) and "NAME_LIKE" in page.cues(second))


def _is_link(page: Page, index: int) -> bool:
    return page.key(index) in COMMAS or "AND" in page.cues(index)


def _mark_word_before(marked: MarkedText, index: int) -> None:
    page = marked.page
    before = page.beside(index, -1)
    if before < 0 or marked.is_person(before):
        return
    if page.opens_line(index) and not page.follows_hyphen(index):
        if not page.opens_sentence(before):
            _mark_wrapped(marked, index, before)
        return
    if page.has_capital(before) and (before < index - 1 or _is_proper(marked, before) or _is_possible(marked, before)):
        _join(marked, before, index)
    elif fits(marked, before) and not page.entry(before).inflected:
        alone = not marked.is_person(page.beside(index, 1)) and marked.reasons[index] not in _WEAK
        if (alone and page.lists.knows_words) or page.entry(before).kind == "both":
            _join(marked, before, index)
        else:
            marked.doubt(before, Reason.NEIGHBOUR)


def _mark_initials(marked: MarkedText, index: int) -> None:
    page = marked.page
    initial = page.is_initial(index) and (len(page.key(index)) == 1 or not page.cased)
    if initial and not page.opens_line(index + 2) and (fits(marked, index + 2) or page.has_capital(index + 2)):
        _join(marked, index, index + 2)
    while page.is_initial(index - 2) and not page.opens_line(index):
        if not page.has_capital(index - 2) and page.entry(index - 2).kind == "word":
            break
        _join(marked, index - 2, index)
        index -= 2


def _doubt_particle(marked: MarkedText, index: int) -> None:
    """A short word between two names may belong to them, as "van" and "bin" do."""
    page = marked.page
    short = page.is_small(index) and len(page.key(index)) <= _LONGEST_PARTICLE
    if short and marked.is_person(index - 1) and marked.is_person(index + 1) and "AND" not in page.cues(index):
        marked.doubt(index, Reason.NEIGHBOUR)


def _mark_list(marked: MarkedText, index: int) -> None:
    page = marked.page
    for step in (-1, 1):
        link, other = index + step, index + 2 * step
        if not _is_link(page, link) or not fits(marked, other):
            continue
        if marked.labels[other]:
            continue
        first, last = sorted((other, other + step))
        sure = marked.reasons[index] not in _WEAK
        if sure and fits(marked, other + step) and not page.entry(first).inflected:
            _join(marked, first, last)
        elif page.entry(other).kind == "both" or _is_proper(marked, other):
            _join(marked, other, other)
        else:
            marked.doubt(other, Reason.NEIGHBOUR)


def _mark_second_spelling(marked: MarkedText, index: int) -> None:
    """Brackets after a name hold its other spelling or a nickname."""
    page = marked.page
    if not (closing := _BRACKETS.get(page.key(index + 1))):
        return
    own = page.own_scripts(page.script)
    for word in range(index + 2, min(index + 2 + _LONGEST_SPELLING, len(page))):
        if page.key(word) == closing or page.key(word) in COMMAS:
            break
        foreign = page.key(word).isalpha() and page.entry(word).script not in own
        if foreign or (fits(marked, word) and (word == index + 2 or marked.is_person(word - 1))):
            marked.mark(word, PERSON, Reason.SPELLING)
        if foreign and marked.is_person(word):
            marked.reasons[word] = Reason.SPELLING
            marked.begins.discard(word)
