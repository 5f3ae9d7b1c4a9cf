"""Numbers, dates and addresses as values: which are the same, and where one recurs without its cue."""

from collections.abc import Iterable, Sequence

from lowres_ner.plugin import Lexicon, PhraseMatcher
from lowres_ner.redaction.numbers import digit_groups
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal, Reason

_BY_DIGITS = ("PHONE", "ID", "NUMBER", "DATE", "BIRTHDATE")
# A year alone, or a shorter number, recurs by chance.
_SHORTEST_REPEATED = 5


def by_value(page: Page, proposal: Proposal) -> Proposal:
    """A number or an address with its identity, which is the same however it is spaced and in whichever digits."""
    written = page.text[proposal.start : proposal.end].casefold()
    if digits := "".join(digit_groups(written)) if proposal.label in _BY_DIGITS else "":
        written = digits + "".join(filter(str.isalpha, written))
    return proposal._replace(identity=f"{page.group}{proposal.label} {''.join(written.split())}")


def repeated_values(pages: Sequence[Page], values: Sequence[Iterable[Proposal]]) -> list[list[Proposal]]:
    """For each page, every occurrence of a value that was found on any of them."""
    found = {
        page.text[value.start : value.end]: value
        for page, own in zip(pages, values, strict=True)
        for value in own
        if value.reason not in (Reason.UNREAD, Reason.COVERED, Reason.OCR)
        and _is_telling(page.text[value.start : value.end])
    }
    if not found:
        return [[] for _ in pages]
    firsts = list(found.values())
    matcher = PhraseMatcher(Lexicon({str(number): [text] for number, text in enumerate(found)}), pages[0].language)
    return [
        [
            Proposal(*page.span(range(start, stop)), first.label, Reason.REPEAT, first.identity)
            for start, stop, numbers in matcher.find(page.words.forms)
            for first in [firsts[min(map(int, numbers))]]
        ]
        for page in pages
    ]


def _is_telling(text: str) -> bool:
    digits = sum(map(str.isdigit, text))
    return digits >= _SHORTEST_REPEATED or (not digits and len(text) > _SHORTEST_REPEATED)
