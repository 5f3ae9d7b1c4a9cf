"""Parts to build a language's vocabulary extractor from."""

from collections import Counter
from collections.abc import Iterable, Mapping

from lowres_ner.plugin.vocabulary import Piece


def _commonest(counts: Mapping[str, int], min_count: int) -> list[str]:
    return sorted((text for text in counts if counts[text] >= min_count), key=lambda text: (-counts[text], text))


def whole_words(counts: Mapping[str, int], min_count: int) -> list[Piece]:
    """The text's word list without numbers, codes and punctuation, commonest first."""
    words: Counter[str] = Counter()
    for form, count in counts.items():
        word = form.lstrip("-")
        if word[:1].isalpha() and not any(map(str.isdigit, word)):
            words[word] += count
    return [Piece(word) for word in _commonest(words, min_count)]


def endings(counts: Mapping[str, int], min_count: int, suffixes: Iterable[str]) -> list[Piece]:
    """The suffixes that end at least `min_count` words of the text, as pieces that continue a word."""
    known = set(suffixes)
    longest = max(map(len, known), default=0)
    found: Counter[str] = Counter()
    for form, count in counts.items():
        for length in range(1, min(longest, len(form) - 1) + 1):
            if form[-length:] in known:
                found[form[-length:]] += count
    return [Piece(suffix, initial=False) for suffix in _commonest(found, min_count)]
