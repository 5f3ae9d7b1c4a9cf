"""Giving each hidden person or thing one placeholder throughout a document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import regex

from lowres_ner.redaction.numbers import digit_groups
from lowres_ner.redaction.repeats import Stems
from lowres_ner.redaction.sheet import PERSON, Lexicon, Sheet
from lowres_ner.text import Span

Identity = tuple[str, ...]
_LONGEST_NAME = 6
_PLACEHOLDER = regex.compile(r"\[[^\[\]\n]{1,60}-\d{1,9}\]")


class Hidden(NamedTuple):
    """A span to hide. Those with the same identity get the same placeholder."""

    span: Span
    identity: Identity


def by_value(text: str, spans: Iterable[Span]) -> list[Hidden]:
    """Numbers and addresses, which are the same however they are spaced and in whichever digits."""
    hidden = []
    for span in spans:
        written = text[span.start : span.end].casefold()
        digits = "" if span.label == "EMAIL" else "".join(digit_groups(written))
        hidden.append(Hidden(span, (span.label, digits or written)))
    return hidden


def by_name(sheets: Sequence[Sheet], lexicon: Lexicon, people: Sequence[str]) -> list[list[Hidden]]:
    """Each sheet's mentions. A person keeps one label, the one that the model gave them most often."""
    mentions = [(number, sheet, words) for number, sheet in enumerate(sheets) for words in sheet.mentions()]
    stems = Stems(lexicon)
    keys = dict.fromkeys(sheet.key(index) for _, sheet, words in mentions for index in words)
    for key in sorted(keys, key=len):
        stems.add(key)
    identities = [_identity(sheet, words, stems) for _, sheet, words in mentions]

    # One word of a name means the only person who has it as a first name, or else as any name.
    bearers: dict[tuple[str, bool], set[Identity]] = defaultdict(set)
    for identity in identities:
        if identity[0] == PERSON and 1 < len(identity[1:]) <= _LONGEST_NAME:
            for position, part in enumerate(identity[1:]):
                bearers[part, position == 0].add(identity)
    votes: dict[Identity, Counter[str]] = defaultdict(Counter)
    for position, (_, sheet, words) in enumerate(mentions):
        if identities[position][0] == PERSON and len(identities[position][1:]) == 1:
            part = identities[position][1]
            if len(candidates := bearers[part, True] or bearers[part, False]) == 1:
                (identities[position],) = candidates
        votes[identities[position]].update(sheet.labels[i] for i in words if sheet.labels[i] != PERSON)

    unlabelled = people[0] if len(people) == 1 else PERSON
    hidden: list[list[Hidden]] = [[] for _ in sheets]
    for (number, sheet, words), identity in zip(mentions, identities, strict=True):
        label = max(votes[identity], key=votes[identity].__getitem__, default=unlabelled)
        span = Span(sheet.words.starts[words.start], sheet.words.ends[words[-1]], label)
        hidden[number].append(Hidden(span, identity))
    return hidden


def _identity(sheet: Sheet, words: range, stems: Stems) -> Identity:
    person = sheet.is_person(words.start)
    # Everyday words that a model took in with a name must not make a new person of it.
    named = [
        index
        for index in words
        if sheet.entries[index].kind != "word"
        or index in sheet.given
        or sheet.key(index).isdigit()
        or sheet.has_cue(index + 1, "title")
    ]
    telling = named if person and named else words
    parts = (stems.find(sheet.key(index)) or "" for index in telling)
    return (PERSON if person else sheet.labels[words.start], *parts)


class Placeholders:
    """Numbers them by label in order of appearance, passing over any that the texts already hold."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._taken = {found for text in texts for found in _PLACEHOLDER.findall(text)}
        self._given: dict[Identity, str] = {}
        self._counts: Counter[str] = Counter()

    def __call__(self, hidden: Hidden) -> str:
        label = hidden.span.label
        while hidden.identity not in self._given:
            self._counts[label] += 1
            if (placeholder := f"[{label}-{self._counts[label]}]") not in self._taken:
                self._given[hidden.identity] = placeholder
        return self._given[hidden.identity]
