"""Putting gold and predicted spans on the same footing, so that a correct prediction equals its gold span."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lowres_ner.errors import DataError
from lowres_ner.plugin import Language
from lowres_ner.text import Document, Offsets, Span
from lowres_ner.text.splitting import GAPS

_BLANK = frozenset({"Zs", "Zl", "Zp", "Cc", "Cf"})
_BRACKETS_AND_QUOTES = frozenset({"Ps", "Pe", "Pi", "Pf"})


class Pair(NamedTuple):
    """One record's text with both sides' spans as they are scored, in order."""

    text: str
    gold: list[Span]
    predicted: list[Span]


def align(
    gold: Sequence[Document], predicted: Sequence[Document], language: Language | None, *, on_tokens: bool = False
) -> list[Pair]:
    """Pair the records in order, for the exact score or, with `on_tokens`, for the token score.

    Offsets mean nothing in another text, so the texts must be equal. A record that names the types which were
    labelled in it says nothing about any other, so predictions of other types are left out.
    """
    if len(gold) != len(predicted):
        raise DataError(f"there are {len(gold)} gold records but {len(predicted)} predicted ones.")
    pairs = []
    for number, (truth, guess) in enumerate(zip(gold, predicted, strict=True), 1):
        if truth.text != guess.text:
            raise DataError(f"the text of prediction {number} is not its gold record's.", truth.source)
        spans = [span for span in guess.entities if truth.types is None or span.label in truth.types]
        if on_tokens and truth.tokens:
            pairs.append(Pair(truth.text, _widened(truth.entities, truth.tokens), _widened(spans, truth.tokens)))
        else:
            pairs.append(_exact(truth, spans, language))
    return pairs


def trim(text: str, start: int, end: int, language: Language | None) -> Offsets:
    """A span without edge punctuation (with no language, blanks). One that is all edge stays whole."""
    left, right = language.trim(text, start, end) if language else _without(text, start, end, _BLANK, GAPS)
    return (left, right) if left < right else (start, end)


def _exact(record: Document, predicted: Iterable[Span], language: Language | None) -> Pair:
    """Both sides without edge blanks. A prediction that lacks only glued punctuation gets its gold span's edges."""
    gold, guesses = (_stripped(record.text, side) for side in (record.entities, predicted))
    known = set(gold)
    if unmatched := [index for index, span in enumerate(guesses) if span not in known]:
        by_core = {_core(record, span, language): span for span in gold}
        for index in unmatched:
            guess = guesses[index]
            truth = by_core.get(_core(record, guess, language))
            if truth and truth.start <= guess.start and guess.end <= truth.end:
                guesses[index] = Span(truth.start, truth.end, guess.label, guess.score)
        guesses.sort()
    return Pair(record.text, gold, guesses)


def _stripped(text: str, spans: Iterable[Span]) -> list[Span]:
    """The spans without whitespace, invisible characters and marks that only part words, such as the tsheg."""
    found = []
    for span in spans:
        edges = trim(text, span.start, span.end, None)
        found.append(span if edges == (span.start, span.end) else Span(*edges, span.label, span.score))
    return sorted(found)


def _core(record: Document, span: Span, language: Language | None) -> tuple[int, int, str]:
    """A span without the punctuation that is glued to its first and last token.

    A token takes one tag, so its labeller could not leave a comma or a bracket out. A mark that is a token of its
    own was a choice, as is any bracket in a record that has no tokens.
    """
    text, tokens = record.text, record.tokens
    start, end = trim(text, span.start, span.end, language)
    if not tokens:
        return start, end, span.label
    while (inner := _without(text, start, end, _BRACKETS_AND_QUOTES, "\"'")) != (start, end) and inner[0] < inner[1]:
        start, end = trim(text, *inner, language)
    first, last = _touched(span, tokens)
    if first > last:
        return span.start, span.end, span.label
    return start if start < tokens[first][1] else span.start, end if end > tokens[last][0] else span.end, span.label


def _without(text: str, start: int, end: int, categories: frozenset[str], characters: str) -> Offsets:
    while start < end and (text[start] in characters or unicodedata.category(text[start]) in categories):
        start += 1
    while start < end and (text[end - 1] in characters or unicodedata.category(text[end - 1]) in categories):
        end -= 1
    return start, end


def _touched(span: Span, tokens: Sequence[Offsets]) -> tuple[int, int]:
    """The indexes of the first and the last token that a span touches. Between tokens, the first is the greater."""
    first = bisect_right(tokens, span.start, key=lambda token: token[1])
    return first, bisect_left(tokens, span.end, key=lambda token: token[0]) - 1


def _widened(spans: Iterable[Span], tokens: Sequence[Offsets]) -> list[Span]:
    """The spans widened to whole tokens. Two that widen to the same tokens stay two, so one is an error."""
    widened = []
    for span in spans:
        first, last = _touched(span, tokens)
        widened.append(Span(tokens[first][0], tokens[last][1], span.label, span.score) if first <= last else span)
    return sorted(widened)
