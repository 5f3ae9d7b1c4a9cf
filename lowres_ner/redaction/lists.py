"""A user's lists of phrases to hide and to keep."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from lowres_ner.files import StrPath
from lowres_ner.plugin import EntityType, Language, Lexicon, PhraseMatcher
from lowres_ner.plugin.lexicon import UNTYPED
from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import KEPT, Proposal, Reason, without_overlaps
from lowres_ner.redaction.types import PERSON, PLACE
from lowres_ner.text import Offsets

HIDDEN = "HIDDEN"
Lists = Lexicon | StrPath | Iterable[StrPath]
"""A lexicon, or the files to read one from."""
_LONGEST_NAME = 4


def read_lists(lists: Lists | None) -> Lexicon:
    if lists is None or isinstance(lists, Lexicon):
        return lists or Lexicon()
    return Lexicon.read(*list_files(lists))


def list_files(lists: Lists | None) -> list[StrPath]:
    if lists is None or isinstance(lists, Lexicon):
        return []
    return list(lists) if isinstance(lists, Iterable) and not isinstance(lists, str) else [lists]


class UserLists:
    """Phrases to hide and to keep, each with its inflected forms. One that is in both lists is hidden."""

    def __init__(self, hide: Lexicon, keep: Lexicon, language: Language) -> None:
        self._hide, self._keep = PhraseMatcher(hide, language), PhraseMatcher(keep, language)

    def mark(self, marked: MarkedText) -> None:
        page = marked.page
        for start, stop, types in self._hide.find(page.words.forms):
            words = range(start, stop)
            if is_everyday_use(page, words):
                marked.doubt(start, Reason.LISTED)
                continue
            label = marked.labels[start] or _label(page, words, min(types))
            marked.spared.difference_update(words)
            marked.mark_entity(words, label, Reason.LISTED)

    def unhide(self, page: Page, proposals: list[Proposal]) -> list[Proposal]:
        """The proposals, which are in order and do not overlap, without what the list to keep unhides."""
        phrases = [range(start, stop) for start, stop, _ in self._keep.find(page.words.forms)]
        if not phrases:
            return proposals
        hidden = {index for start, stop, _ in self._hide.find(page.words.forms) for index in range(start, stop)}
        spans = safe_to_keep(page, proposals, (words for words in phrases if hidden.isdisjoint(words)))
        return without_overlaps(page.text, [*(Proposal(*span, KEPT, Reason.LISTED) for span in spans), *proposals])


def is_everyday_use(page: Page, words: range) -> bool:
    """Whether a name that is also a word, such as "Rose", is written here as that word."""
    return len(words) == 1 and page.is_small(words.start) and page.entry(words.start).kind == "both"


def _label(page: Page, words: range, kind: str) -> str:
    if kind != UNTYPED:
        named = EntityType.named(kind)
        return PERSON if named.person else PLACE if named.place else HIDDEN
    plain = any(page.entry(i).kind == "word" and page.key(i)[:1].isalnum() for i in words)
    return HIDDEN if plain or len(words) > _LONGEST_NAME or any(map(page.is_small, words)) else PERSON


def safe_to_keep(page: Page, proposals: Sequence[Proposal], phrases: Iterable[range]) -> Iterator[Offsets]:
    """The spans of the phrases, but not where one is only a part of an address, a number or someone else's name."""
    starts, ends = [proposal.start for proposal in proposals], [proposal.end for proposal in proposals]
    for words in phrases:
        start, end = page.span(words)
        touched = proposals[bisect_right(ends, start) : bisect_left(starts, end)]
        if touched and all(_can_lose(page, proposal, words) for proposal in touched):
            yield start, end


def _can_lose(page: Page, proposal: Proposal, words: range) -> bool:
    rest = [i for i in page.covering(proposal.start, proposal.end) if i not in words and page.key(i)[:1].isalnum()]
    if not rest or not proposal.hides:
        return True
    if proposal.label not in (PERSON, PLACE) and proposal.reason in (Reason.PATTERN, Reason.REPEAT):
        return False
    return len(words) > 1 or all(page.entry(index).kind == "word" or page.is_small(index) for index in rest)
