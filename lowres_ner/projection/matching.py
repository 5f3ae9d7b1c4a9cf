"""Finding a sentence's entities in its translation."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate

import regex
from rapidfuzz.distance import LCSseq
from rapidfuzz.fuzz import ratio

from lowres_ner.plugin import Language
from lowres_ner.text import Span, Words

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


def locate(
    entities: Sequence[Span], spellings: Mapping[str, Sequence[str]], translation: str, language: Language
) -> list[Span]:
    """The entities as spans of `translation`. `spellings` has the translations of each entity's text.

    An entity must occur as often as it does in the original, or it is not known which words it is.
    """
    words = language.words(translation)
    labels: dict[str, list[str]] = {}
    for entity in entities:
        labels.setdefault(entity.text, []).append(entity.label)
    # A name is often left as it is in the sentence, even if it is translated when it stands alone.
    matches = {text: sorted(_matches(words, (*spellings[text], text), language), reverse=True) for text in labels}
    taken: set[int] = set()
    spans = []
    # Sure and long matches go first, so that "York" is not found inside "New York".
    for text in sorted(labels, key=lambda text: matches[text][:1], reverse=True):
        places: list[tuple[int, int]] = []
        least = 0.0
        for _, score, _, first, after in matches[text]:
            if taken.isdisjoint(range(first, after)) and (score >= least or len(places) < len(labels[text])):
                least = score
                places.append((first, after))
                taken.update(range(first, after))
        if len(places) < len(labels[text]):
            raise LeftOut("an entity was not found", text)
        if len(places) > len(labels[text]) or len(set(labels[text])) > 1:
            raise LeftOut("an entity fits more than one place", text)
        spans += [Span(words.starts[a], words.ends[b - 1], labels[text][0]) for a, b in places]
    return spans


def _matches(words: Words, spellings: Sequence[str], language: Language) -> Iterator[tuple[bool, float, int, int, int]]:
    """Whether each match is sure, its score, its length, and its first word and the one after its last."""
    for spelling in dict.fromkeys(spellings):
        start, end = language.trim(spelling, 0, len(spelling))
        # Words are run together, since a translation may space a name or a number in its own way.
        wanted = "".join(language.words(spelling[start:end]).forms)
        for first in _likely_starts(wanted, words) if wanted else ():
            found = ""
            for last in range(first, len(words)):
                stem, found = len(found), found + words.forms[last]
                if stem >= len(wanted) + 2 or len(found) > len(wanted) + _LONGEST_SUFFIXES:
                    break
                edges = words.forms[first] + words.forms[last]
                if score := _score(wanted, found, stem, edges, language):
                    yield score >= _SUFFIXED, score, last - first, first, last + 1


def _likely_starts(wanted: str, words: Words) -> Iterator[int]:
    """The words at which a match could start. One comparison rules out nearly every other."""
    text, reach, folded = "".join(words.forms), len(wanted) + _LONGEST_SUFFIXES, wanted.casefold()
    least = int(_LEAST_SHARED * len(folded))
    for first, at in enumerate(accumulate(map(len, words.forms[:-1]), initial=0)):
        if LCSseq.similarity(folded, text[at : at + reach].casefold()) >= least:
            yield first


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
