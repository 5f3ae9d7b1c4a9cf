"""Telling which mentions are one person or thing, and where a mention's grammatical suffix begins."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal, Reason
from lowres_ner.redaction.types import PERSON, PLACE

_LONGEST_NAME = 8
_LONGEST_SUFFIX = 20


def by_name(page: Page, words: range, label: str, reason: str, attested: Collection[str] = ()) -> Proposal:
    """A mention with its identity: its label and the stems of its words. A suffix stays outside its span."""
    start, end = page.span(words)
    if label in (PERSON, PLACE):
        while len(words) > 1 and page.written(words[-1])[0] == "-" and page.key(words[-1]) in page.lists.suffixes:
            words = words[:-1]
        end = _end_of_stem(page, words[-1], attested)
    named = [index for index in words if page.key(index)[:1].isalnum()]
    # Everyday words that a model took in with a name must not make a new person of it.
    telling = [index for index in named if label != PERSON or not _is_everyday(page, index)] or named
    parts = (page.lists.base(page.key(index), attested) for index in telling)
    return Proposal(start, end, label, reason, " ".join([page.group + label, *parts]))


def _is_everyday(page: Page, index: int) -> bool:
    key = page.key(index)
    known_by = page.follows_role(index) or "TITLE" in page.cues(index + 1) or page.has_capital(index)
    return page.entry(index).kind == "word" and key.isalpha() and not known_by


def _end_of_stem(page: Page, index: int, attested: Collection[str]) -> int:
    key, written = page.key(index), page.written(index)
    length = len(page.lists.base(key, attested))
    if length < len(key):
        # Normalising and transliterating change lengths, so the same cut is looked for in the word as written.
        for cut in range(len(written) - 1, max(0, len(written) - _LONGEST_SUFFIX), -1):
            if page.lists.key("".join(page.language.words(written[:cut]).forms)) == key[:length]:
                return page.words.starts[index] + cut
    return page.words.ends[index]


class FullNames:
    """People's identities, among which a short form such as a first name or "A. Smith" finds its one bearer."""

    def __init__(self, identities: Iterable[str] = ()) -> None:
        self._bearers: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for identity in identities:
            self.add(identity)

    def add(self, identity: str) -> None:
        label, *parts = identity.split(" ")
        if label.endswith(PERSON) and 1 < len(parts) <= _LONGEST_NAME:
            for part in parts:
                self._bearers[label, part].add(identity)

    def bearer(self, identity: str) -> str | None:
        """The only fuller name that this one is a part of."""
        label, *parts = identity.split(" ")
        if not parts or len(parts) > _LONGEST_NAME:
            return None
        sharing = min((self._bearers.get((label, part), set()) for part in parts if len(part) > 1), key=len, default=())
        fuller = [other for other in sharing if _abbreviates(identity, other)]
        if len(parts) == 1:  # A second name is often a father's or a family's, so a first name counts for more.
            fuller = [other for other in fuller if other.split(" ")[1] == parts[0]] or fuller
        fullest = max(fuller, key=lambda other: (len(other), other), default="")
        return fullest if fuller and all(_abbreviates(o, fullest) for o in fuller if o != fullest) else None


def _abbreviates(short: str, full: str) -> bool:
    """Whether each word of `short` is a word or the initial of a word of `full`, in the same order."""
    parts, others = short.split(" ")[1:], full.split(" ")[1:]
    rest = iter(others)
    initials = [part for part in parts if len(part) == 1]
    unused = [other for other in others if other not in parts or len(other) == 1]
    spelt = all(part in rest for part in parts if len(part) > 1)
    return len(short) < len(full) and spelt and Counter(initials) <= Counter(other[0] for other in unused)


def identify(texts: Sequence[MarkedText]) -> tuple[list[list[Proposal]], dict[str, str]]:
    """Each text's mentions with their identities, and the short identities that were joined to full ones."""
    mentions = [list(marked.mentions()) for marked in texts]
    attested = _attested_stems(texts, mentions)
    found = [
        [by_name(marked.page, words, marked.labels[words.start], marked.reason(words), attested) for words in own]
        for marked, own in zip(texts, mentions, strict=True)
    ]
    identities = Counter(proposal.identity for proposals in found for proposal in proposals)
    names = FullNames(identities)
    joined = {identity: bearer for identity in identities if (bearer := names.bearer(identity))}
    for proposals in found:
        for position, proposal in enumerate(proposals):
            before = proposals[position - 1]
            respelt = position and proposal.reason == Reason.SPELLING and before.label == PERSON
            identity = before.identity if respelt else joined.get(proposal.identity, proposal.identity)
            proposals[position] = proposal._replace(identity=identity)
    return found, joined


def _attested_stems(texts: Sequence[MarkedText], mentions: Sequence[Sequence[range]]) -> set[str]:
    """The stems that two different words of the mentions share."""
    forms: defaultdict[str, set[str]] = defaultdict(set)
    for marked, own in zip(texts, mentions, strict=True):
        lists = marked.page.lists
        for key in {marked.page.key(index) for words in own for index in words}:
            for stem in lists.stems(key):
                forms[stem].add(key)
    # One last letter is too often a name's own, unless the name also occurs without it.
    return {
        stem
        for stem, keys in forms.items()
        if len(keys) > 1 and (any(len(key) == len(stem) for key in keys) or all(key[len(stem) + 1 :] for key in keys))
    }
