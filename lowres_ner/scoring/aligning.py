"""Putting gold and predicted spans on the same footing, so that a correct prediction equals its gold span."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lowres_ner.errors import DataError
from lowres_ner.plugin import Language
from lowres_ner.text import Document, Offsets, Span, edges

_BRACKETS = "\"'«»‹›“”„‘’‚()[]{}（）「」『』《》〈〉【】༺༻༼༽"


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
        elif on_tokens:
            pairs.append(Pair(truth.text, *(_trimmed(truth.text, side, language) for side in (truth.entities, spans))))
        else:
            pairs.append(_exact(truth, spans, language))
    return pairs


def trim(text: str, start: int, end: int, language: Language | None) -> Offsets:
    """A span without edge punctuation (with no language, blanks). One that is all edge stays whole."""
    left, right = edges.trim(text, start, end, language.punctuation if language else "")
    return (left, right) if left < right else (start, end)


def _exact(record: Document, predicted: Iterable[Span], language: Language | None) -> Pair:
    """Both sides without edge blanks. A prediction that lacks only glued punctuation gets its gold span's edges."""
    text = record.text
    gold, guesses = (_trimmed(text, side, None) for side in (record.entities, predicted))
    known = set(gold)
    if record.tokens and (unmatched := [index for index, span in enumerate(guesses) if span not in known]):
        by_words = {(_words(text, span, language), span.label): span for span in gold}
        for index in unmatched:
            guess = guesses[index]
            if truth := by_words.get((_words(text, guess, language), guess.label)):
                start, end = _required(record, truth, language)
                if truth.start <= guess.start <= start and end <= guess.end <= truth.end:
                    guesses[index] = Span(truth.start, truth.end, guess.label, guess.score)
        guesses.sort()
    return Pair(text, gold, guesses)


def _trimmed(text: str, spans: Iterable[Span], language: Language | None) -> list[Span]:
    return sorted(Span(*trim(text, span.start, span.end, language), span.label, span.score) for span in spans)


def _words(text: str, span: Span, language: Language | None) -> Offsets:
    """A span without any punctuation, bracket or quotation mark at its edges."""
    return edges.trim(text, span.start, span.end, _BRACKETS + (language.punctuation if language else ""))


def _required(record: Document, span: Span, language: Language | None) -> Offsets:
    """The part of a gold span that a prediction must cover: all but the punctuation glued to its outer tokens.

    A token takes one tag, so its labeller could not leave a comma or a bracket out. A mark that is a token of its
    own was a choice.
    """
    text, tokens = record.text, record.tokens or ()
    start, end = language.entity_edges(record, span) if language else (span.start, span.end)
    first, last = _touched(span, tokens)
    left, right = _words(text, span, language)
    if first > last or left >= right:
        return span.start, span.end
    if text[start] in _BRACKETS and left < tokens[first][1]:
        start = left
    if text[end - 1] in _BRACKETS and right > tokens[last][0]:
        end = right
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
