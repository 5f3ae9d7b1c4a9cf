"""The marks that models and rules leave on a page's words."""

from collections.abc import Iterable, Iterator

from lowres_ner.redaction.page import NAME_JOINERS, Page
from lowres_ner.redaction.proposals import DOUBT, GUESSES, Proposal
from lowres_ner.redaction.types import PERSON


class MarkedText:
    """`labels` has, for each word of `page`, the label to hide it under, or "" to leave it."""

    def __init__(self, page: Page, proposals: Iterable[Proposal] = ()) -> None:
        self.page = page
        self.labels = [""] * len(page)
        self.reasons: dict[int, str] = {}
        self.doubts: dict[int, str] = {}
        self.begins: set[int] = set()
        """The first words of the entities that are to be hidden."""
        self.things: set[int] = set()
        """Words that a model is sure to be something other than a person."""
        self.spared: set[int] = set()
        """Words of a kind of person that the user chose to leave."""
        self.person_scores = [0.0] * len(page)
        for proposal in proposals:
            words = page.covering(proposal.start, proposal.end)
            if proposal.label == DOUBT:
                self.doubts |= dict.fromkeys(words, proposal.reason)
            else:
                self.mark_entity(words, proposal.label, proposal.reason)

    def is_person(self, index: int) -> bool:
        return 0 <= index < len(self.labels) and self.labels[index] == PERSON

    def mark(self, index: int, label: str, reason: str) -> None:
        """Mark a word that is still free. A person also takes a word from any other label."""
        if index not in self.spared and (not self.labels[index] or label == PERSON != self.labels[index]):
            self.labels[index], self.reasons[index] = label, reason

    def mark_people(self, words: Iterable[int], reason: str) -> None:
        for index in words:
            self.mark(index, PERSON, reason)

    def mark_entity(self, words: range, label: str, reason: str) -> None:
        if words and not (self.labels[words.start] == label and self.is_person(words.start - 1)):
            self.begins.add(words.start)
        for index in words:
            self.mark(index, label, reason)

    def doubt(self, index: int, reason: str) -> None:
        if index not in self.spared and self.page.key(index)[:1].isalpha():
            self.doubts.setdefault(index, reason)

    def reason(self, words: range) -> str:
        """The first reason among these words that is more than a guess, if there is one."""
        reasons = [self.reasons[index] for index in words]
        return next((reason for reason in reasons if reason not in GUESSES), reasons[0])

    def mentions(self) -> Iterator[range]:
        """The marked words, one range for each person or thing, without punctuation at either end."""
        start, size = 0, len(self.labels)
        for index in range(1, size + 1):
            if index < size and self.labels[start] and self._continues(start, index):
                continue
            if self.labels[start] and (inside := [i for i in range(start, index) if not self._is_punctuation(i)]):
                yield range(inside[0], inside[-1] + 1)
            start = index

    def doubtful(self) -> Iterator[Proposal]:
        """The doubts about words that stay visible, with neighbours joined."""
        visible = sorted(index for index in self.doubts if not self.labels[index])
        first = 0
        for position, index in enumerate(visible):
            if visible[position + 1 : position + 2] != [index + 1] or self.page.opens_line(index + 1):
                yield Proposal(*self.page.span(range(visible[first], index + 1)), DOUBT, self.doubts[visible[first]])
                first = position + 1

    def proposals(self) -> list[Proposal]:
        hidden = (Proposal(*self.page.span(w), self.labels[w.start], self.reason(w)) for w in self.mentions())
        return [*hidden, *self.doubtful()]

    def _is_punctuation(self, index: int) -> bool:
        return not any(character.isalnum() or character in "*×%" for character in self.page.key(index))

    def _continues(self, start: int, index: int) -> bool:
        page = self.page
        if self.labels[index] != self.labels[start] or (page.opens_line(index) and not page.follows_hyphen(index)):
            return False
        if not self.is_person(start):
            return index not in self.begins
        if self._is_punctuation(index - 1):
            return page.key(index - 1) in NAME_JOINERS or page.is_initial(index - 2)
        if "FIRST_ONLY" in page.cues(index):
            return False
        if page.entry(index - 1).inflected and page.spaced and (index in self.begins or not page.cased):
            return False
        # A model often starts afresh at a second name, so one word alone is not yet a whole person.
        return not (index in self.begins and index - start > 1)
