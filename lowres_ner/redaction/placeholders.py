"""Giving each hidden person or thing one placeholder, and putting the placeholders in the text."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import regex

from lowres_ner.plugin import RedactedText, Replacement
from lowres_ner.redaction.identities import FullNames
from lowres_ner.redaction.proposals import DOUBT, KEPT, UNSURE, Proposal, Reason
from lowres_ner.text import Document, Span

_PLACEHOLDER = regex.compile(r"\[[^\[\]\n]{1,60}-\d{1,9}\]")


@dataclass(frozen=True)
class Redaction:
    """One redacted document. Only `text` may be handed on.

    Attributes:
        text: The text with placeholders.
        original: The document as it was, with the hidden spans as its entities.
        hidden: The spans of the original that were replaced.
        placeholders: What stands for each hidden span.
        doubtful: Spans of the original that may be names, and are still in the text.
        reasons: Why each hidden span was hidden.
        doubt_reasons: Why each doubtful span is doubtful.
        kept: Spans of the original that were proposed, and that a list or a reviewer keeps visible.
    """

    text: str
    original: Document
    hidden: Sequence[Span]
    placeholders: Sequence[str]
    doubtful: Sequence[Span]
    reasons: Sequence[str] = ()
    doubt_reasons: Sequence[str] = ()
    kept: Sequence[Span] = ()

    @property
    def unsure(self) -> list[bool]:
        """For each hidden span, whether it was hidden only to be safe."""
        return [reason in UNSURE for reason in self.reasons]

    def record(self) -> dict[str, Any]:
        """The result as JSON. It has no id, file name or hidden text, but its offsets give each name's length."""
        hidden = zip(self.hidden, self.placeholders, self.reasons, strict=True)
        doubts = zip(self.doubtful, self.doubt_reasons, strict=True)
        return {
            "text": self.text,
            "hidden": [
                {"start": span.start, "end": span.end, "label": span.label, "placeholder": name}
                | {"reason": reason, "unsure": reason in UNSURE}
                for span, name, reason in hidden
            ],
            "doubtful": [{"start": span.start, "end": span.end, "reason": reason} for span, reason in doubts],
        }

    @property
    def lines(self) -> str:
        """The text with a line end, so that the next document starts a line of its own."""
        return self.text if self.text.endswith(("\n", "\r")) else self.text + "\n"


def replacements(text: str, hidden: Iterable[Span], placeholders: Iterable[str]) -> RedactedText:
    pairs = zip(hidden, placeholders, strict=True)
    return RedactedText(text, [Replacement(span.start, span.end, placeholder) for span, placeholder in pairs])


class Placeholders:
    """Numbers identities by label in order of appearance. `given` holds those that already have a placeholder."""

    def __init__(self, given: Mapping[str, str] | None = None) -> None:
        self.given = dict(given or {})
        self.joined: dict[str, str] = {}
        """Placeholders that a reviewer joined to others."""
        self._taken = set(self.given.values())
        self._counts: Counter[str] = Counter()
        self._names = FullNames(self.given)

    def reserve(self, text: str) -> None:
        """Pass over the placeholders that a text already holds."""
        self._taken.update(_PLACEHOLDER.findall(text))

    def inherit(self, joined: Mapping[str, str]) -> None:
        """Let a full name take over the placeholder that its short form had before the full one was seen."""
        users = Counter(self.given.values())
        for short, full in joined.items():
            if short in self.given and full not in self.given and users[self.given[short]] == 1:
                self.given[full] = self.given[short]
                self._names.add(full)

    def own(self, proposal: Proposal) -> str:
        """The placeholder of a proposal's identity, before any join."""
        identity, label = proposal.identity, proposal.label
        if identity not in self.given and proposal.reason == Reason.REVIEWER and (full := self._names.bearer(identity)):
            self.given[identity] = self.given[full]
        while identity not in self.given:
            self._counts[label] += 1
            if (placeholder := f"[{label}-{self._counts[label]}]") not in self._taken:
                self.given[identity] = placeholder
                self._names.add(identity)
        return self.given[identity]

    def final(self, placeholder: str) -> str:
        """The placeholder that this one has been joined to, or itself."""
        seen = {placeholder}
        while (other := self.joined.get(placeholder, placeholder)) not in seen:
            seen.add(placeholder := other)
        return placeholder

    def apply(self, document: Document, proposals: Sequence[Proposal]) -> Redaction:
        """Redact a document by proposals that are in order and do not overlap."""
        hidden = [proposal for proposal in proposals if proposal.hides]
        doubts = [proposal for proposal in proposals if proposal.label == DOUBT]
        names = [self.final(self.own(proposal)) for proposal in hidden]
        original = document.with_entities(Span(*proposal[:3]) for proposal in hidden)
        return Redaction(
            replacements(document.text, original.entities, names).text,
            original,
            original.entities,
            names,
            document.with_entities(Span(*proposal[:3]) for proposal in doubts).entities,
            [str(proposal.reason) for proposal in hidden],
            [str(proposal.reason) for proposal in doubts],
            document.with_entities(Span(*proposal[:3]) for proposal in proposals if proposal.label == KEPT).entities,
        )
