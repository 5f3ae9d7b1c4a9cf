"""Finding a sentence's entities in its translation."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import regex
from rapidfuzz.fuzz import ratio

from lowres_ner.plugin import Language
from lowres_ner.projection.word_index import WordIndex
from lowres_ner.text import GAPS, Span, Words

# How closely words match a wanted phrase. Only the closest kind that occurs is used.
_EXACT, _OTHER_CASE, _SUFFIXED, _ALIKE = 400, 300, 200, 88
# No match holds a smaller share of the phrase's letters in order.
_LEAST_SHARED = _ALIKE / (200 - _ALIKE)
_SHORTEST_ALIKE = 6
_LONGEST_SUFFIXES = 14
_DIGITS = regex.compile(r"\D")


class LeftOut(Exception):
    """Why a record cannot be carried over: a kind to count by, and what it was about."""

    def __init__(self, reason: str, text: str) -> None:
        super().__init__(f'{reason}: "{text if len(text) <= 60 else text[:60] + "…"}"')
        self.reason = reason


class _Match(NamedTuple):
    """A run of words from `first` to `last`. The greater of two matches is the better."""

    score: float
    length: int
    first: int
    last: int


def locate(
    entities: Sequence[Span], spellings: Mapping[str, Sequence[str]], translation: str, language: Language
) -> list[Span]:
    """The entities as spans of `translation`. `spellings` has the translations of each entity's text.

    An entity must occur as often as it does in the original, or it is not known which words it is.
    """
    words = language.words(translation)
    index = WordIndex(_forms(words))
    labels: dict[str, list[str]] = {}
    for entity in entities:
        labels.setdefault(entity.text, []).append(entity.label)

    @cache
    def matches(text: str, sure: bool) -> list[_Match]:
        # A name is often left as it is in the sentence, even if it is translated when it stands alone.
        found = (_matches(index, spelling, sure, language) for spelling in {*spellings[text], text})
        return sorted(chain.from_iterable(found), reverse=True)

    def best(text: str) -> _Match:
        if not (found := matches(text, True) or matches(text, False)):
            raise LeftOut("an entity was not found", text)
        return found[0]

    taken: set[int] = set()
    spans = []
    # Sure and long matches go first, so that "York" is not found inside "New York".
    for text in sorted(labels, key=best, reverse=True):
        needed = len(labels[text])
        places = _take(matches(text, True), needed, taken)
        if len(places) < needed:  # The search for like spellings costs far more, so it comes only now.
            places += _take(matches(text, False), needed - len(places), taken)
        if len(places) < needed:
            raise LeftOut("an entity was not found", text)
        if len(places) > needed or len(set(labels[text])) > 1:
            raise LeftOut("an entity fits more than one place", text)
        spans += [Span(words.starts[own.first], words.ends[own.last], labels[text][0]) for own in places]
    return spans


def _forms(words: Words) -> list[str]:
    """The words without the marks that part them, which a phrase's last word has only inside a text."""
    return [form.rstrip(GAPS) or form for form in words.forms]


def _take(matches: Sequence[_Match], needed: int, taken: set[int]) -> list[_Match]:
    """The best matches on free words, and any further ones that are as good. Their words become taken."""
    places: list[_Match] = []
    for match in matches:
        covered = range(match.first, match.last + 1)
        if taken.isdisjoint(covered) and (len(places) < needed or match.score >= places[-1].score):
            places.append(match)
            taken.update(covered)
    return places


def _matches(index: WordIndex, spelling: str, sure: bool, language: Language) -> Iterator[_Match]:
    """The runs of words that are this spelling, with any case or suffix, or if not `sure` those that are like it."""
    start, end = language.trim(spelling, 0, len(spelling))
    # Words are run together, since a translation may space a name or a number in its own way.
    if not (wanted := "".join(_forms(language.words(spelling[start:end])))):
        return
    forms, reach = index.forms, len(wanted) + _LONGEST_SUFFIXES
    for first in index.starting_with(wanted) if sure else index.sharing(wanted, _LEAST_SHARED, reach):
        found = ""
        for last in range(first, len(forms)):
            stem, found = len(found), found + forms[last]
            if stem >= len(wanted) + 2 or len(found) > reach:
                break
            score = _score(wanted, found, stem, forms[first] + forms[last], language)
            if score and (score >= _SUFFIXED) == sure:
                yield _Match(score, last - first, first, last)


def _score(wanted: str, found: str, last_word: int, edges: str, language: Language) -> float:
    if found == wanted:
        return _EXACT
    wanted, found = wanted.casefold(), found.casefold()
    if found == wanted:
        return _OTHER_CASE
    if found.startswith(wanted) and last_word < len(wanted):
        ending = found[len(wanted) :]
        if _suffixes(language).fullmatch(ending) and (language.suffixes or len(wanted) > 3):
            return _SUFFIXED
    # Another number is another entity, however alike the rest.
    if len(wanted) < _SHORTEST_ALIKE or _DIGITS.sub("", wanted) != _DIGITS.sub("", found):
        return 0
    stems = [found[:end] for end in range(last_word + 1, len(found)) if _is_suffix(found[end:], language)]
    if not all(char.isalnum() or char in wanted or regex.match(r"\p{M}", char) for char in edges.casefold()):
        return 0
    return max(ratio(wanted, stem, score_cutoff=_ALIKE) for stem in (found, *stems))


def _is_suffix(ending: str, language: Language) -> bool:
    return bool(language.suffixes and _suffixes(language).fullmatch(ending))


@cache
def _suffixes(language: Language) -> "regex.Pattern[str]":
    """Up to three of the language's suffixes; where it lists none, a letter or two."""
    if not language.suffixes:
        return regex.compile(r"['’]?\p{L}{1,2}")
    return regex.compile(f"-?(?:{'|'.join(regex.escape(s.casefold()) for s in language.suffixes)}){{1,3}}")
