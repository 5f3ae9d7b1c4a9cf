"""The second step: a reviewer's decisions, which outrank every proposal."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from lowres_ner.plugin import Language, Lexicon, PhraseMatcher
from lowres_ner.redaction.identities import by_name
from lowres_ner.redaction.lists import is_everyday_use, safe_to_keep
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import DOUBT, KEPT, Proposal, Reason, without_overlaps
from lowres_ner.redaction.values import by_value
from lowres_ner.text import Offsets

_CONTEXT = 24


class Anchor(BaseModel, frozen=True):
    """A span with the text in and around it, by which it is found again in a corrected original."""

    page: int
    start: int
    quote: str
    before: str
    after: str

    @classmethod
    def at(cls, pages: Sequence[Page], page: int, start: int, end: int) -> "Anchor":
        text = pages[page].text
        before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
        return cls(page=page, start=start, quote=text[start:end], before=before, after=after)

    def find(self, pages: Sequence[Page], anywhere: bool) -> list[tuple[int, Offsets]]:
        """Where the span now is. If its surroundings are gone, that is nowhere, or with `anywhere` every such text."""
        whole, size = self.before + self.quote + self.after, len(self.quote)
        if self.page < len(pages) and pages[self.page].text.startswith(whole, self.start - len(self.before)):
            return [(self.page, (self.start, self.start + size))]
        moved = [(number, at + len(self.before)) for number, at in _occurrences(pages, whole)]
        if anywhere:
            moved = moved or list(_occurrences(pages, self.quote))
        return [(number, (at, at + size)) for number, at in moved if anywhere or len(moved) == 1]


def _occurrences(pages: Sequence[Page], text: str) -> Iterator[tuple[int, int]]:
    for number, page in enumerate(pages):
        at = -1
        while (at := page.text.find(text, at + 1)) >= 0:
            yield number, at


class Decision(BaseModel, frozen=True):
    """One thing that a reviewer did in the document with this `number`.

    Attributes:
        action: "dismiss" settles doubts and unhides nothing. "part" gives its spans a placeholder of their own.
        anchors: The spans that it is about.
        phrases: What else it is about, in every document and with inflected forms.
        label: The label to hide under.
        subjects: The two identities to join, or the id of a picture.
        value: Whether a picture is kept, or whether the document had been read before.
    """

    action: Literal["hide", "keep", "dismiss", "part", "join", "picture", "read"]
    number: int
    anchors: Sequence[Anchor] = ()
    phrases: Sequence[str] = ()
    label: str = ""
    subjects: Sequence[str] = ()
    value: bool = True


class Decisions:
    """All the decisions of one redaction, by their ids, which are in the order of their making."""

    def __init__(self, decisions: dict[int, Decision], language: Language) -> None:
        self.by_id = decisions
        phrases = Lexicon({str(id_): decision.phrases for id_, decision in decisions.items()})
        self._matcher = PhraseMatcher(phrases, language) if phrases else None
        self._by_document: defaultdict[int, list[int]] = defaultdict(list)
        for id_, decision in decisions.items():
            self._by_document[decision.number].append(id_)

    def kept_pictures(self, number: int) -> list[str]:
        own = (self.by_id[id_] for id_ in self._by_document[number])
        choices = {decision.subjects[0]: decision.value for decision in own if decision.action == "picture"}
        return sorted(picture for picture, kept in choices.items() if kept)

    def apply(self, number: int, pages: Sequence[Page], proposed: Sequence[list[Proposal]]) -> list[list[Proposal]]:
        """A document's proposals as the decisions leave them. A later decision outranks an earlier one."""
        spans: defaultdict[tuple[int, int], list[Offsets]] = defaultdict(list)
        phrases: defaultdict[tuple[int, int], list[range]] = defaultdict(list)
        for id_ in self._by_document[number]:
            for anchor in self.by_id[id_].anchors:
                for page_number, span in anchor.find(pages, anywhere=self.by_id[id_].action == "hide"):
                    spans[id_, page_number].append(span)
        for page_number, page in enumerate(pages):
            for start, stop, ids in self._matcher.find(page.words.forms) if self._matcher else ():
                for name in ids:
                    phrases[int(name), page_number].append(range(start, stop))
        decided = list(proposed)
        for key in sorted({*spans, *phrases}):
            id_, page_number = key
            page, proposals = pages[page_number], decided[page_number]
            ranked = _ranked(self.by_id[id_], id_, page, proposals, spans[key], phrases[key])
            decided[page_number] = without_overlaps(page.text, ranked)
        return decided


def _ranked(
    decision: Decision, id_: int, page: Page, proposals: list[Proposal], here: list[Offsets], elsewhere: list[range]
) -> Iterable[Proposal]:
    """The proposals with those that a decision adds, each before any that it outranks."""
    hidden, rest = [p for p in proposals if p.hides], [p for p in proposals if not p.hides]
    if decision.action == "part":
        parted = f"{page.group}{decision.label}#{id_}"
        chosen = [p for p in hidden if any(start < p.end and p.start < end for start, end in here)]
        return [*(proposal._replace(identity=parted) for proposal in chosen), *proposals]
    if decision.action == "hide":
        same = {proposal[:3]: proposal for proposal in hidden}
        stems = {page.lists.whole(phrase.rpartition(" ")[2]) for phrase in decision.phrases[:1]}
        chosen = [same.get((*span, decision.label)) or _hidden(page, *span, decision.label, stems) for span in here]
        as_word = any(anchor.quote[:1].islower() for anchor in decision.anchors)
        named = (words for words in elsewhere if as_word or not is_everyday_use(page, words))
        others = [_hidden_words(page, words, decision.label, stems) for words in named]
        # A name's suffix stays visible, but not as a doubt.
        settled = {index for words in elsewhere for index in words}
        rest = [p for p in rest if not settled.issuperset(page.covering(p.start, p.end))]
        return [*(proposal._replace(reason=Reason.REVIEWER) for proposal in chosen), *hidden, *others, *rest]
    if decision.action == "keep":
        spans = [*here, *safe_to_keep(page, proposals, elsewhere)]
        return [*(Proposal(*span, KEPT, Reason.REVIEWER) for span in spans), *proposals]
    doubted = {index for p in rest if p.label == DOUBT for index in page.covering(p.start, p.end)}
    spans = [*here, *(page.span(words) for words in elsewhere if doubted.issuperset(words))]
    return [*hidden, *(Proposal(*span, KEPT, Reason.REVIEWER) for span in spans), *rest]


def _hidden(page: Page, start: int, end: int, label: str, stems: Collection[str]) -> Proposal:
    """Exactly this span, with the identity that its words have."""
    if words := page.covering(start, end):
        return _hidden_words(page, words, label, stems)._replace(start=start, end=end)
    return by_value(page, Proposal(start, end, label, Reason.REVIEWER))


def _hidden_words(page: Page, words: range, label: str, stems: Collection[str] = ()) -> Proposal:
    if any(page.key(index)[:1].isdigit() for index in words):
        return by_value(page, Proposal(*page.span(words), label, Reason.REVIEWER))
    return by_name(page, words, label, Reason.REVIEWER, stems)
