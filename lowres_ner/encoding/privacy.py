"""Which words of a corpus a model must not spell out, since a model gets handed on."""

from collections import Counter
from collections.abc import Iterable, Sequence

import regex

from lowres_ner.encoding.examples import Example
from lowres_ner.plugin import EntityType, Schema

# Words that share this many first letters are taken for forms of one name.
OPENING = 5
LOWER_CASE_ODDS = 10
# On a passage's words joined by spaces: an e-mail address or a handle, a link, and a user name.
_PART = r"(?>[\p{L}\p{M}\p{N}]+)"
_PARTS = rf"{_PART}(?: [-._+/=?&#%~] {_PART}){{0,30}}"
_ADDRESS = regex.compile(
    rf"(?<!\S)(?:(?:{_PARTS} )?@ {_PARTS}|(?i:https? : / /|www \.) {_PARTS}|{_PART}(?: _ {_PART})+)(?!\S)"
)


def private_labels(schema: Schema) -> set[str]:
    return {
        kind.name
        for kind in schema.types
        if kind.person or kind.private or (kind.private is None and EntityType.named(kind.name).private)
    }


def address_words(forms: Sequence[str]) -> set[str]:
    """The words of a passage's e-mail addresses, links and user names."""
    if {"@", "_", "/", "www"}.isdisjoint(forms):
        return set()
    return {word for match in _ADDRESS.findall(" ".join(forms)) for word in match.split() if word.isalnum()}


def private_words(examples: Iterable[Example], schema: Schema) -> frozenset[str]:
    """The words that mostly stand in people's names or in addresses, and their rarer forms.

    Going by the majority keeps a name private where a labeller once missed it.
    """
    labels = private_labels(schema)
    inside: Counter[str] = Counter()
    outside: Counter[str] = Counter()
    for example in examples:
        addresses = address_words(example.forms)
        for form, tag in zip(example.forms, example.tags, strict=True):
            (inside if tag[2:] in labels or form in addresses else outside)[form] += 1
    names = {word for word, count in inside.items() if count >= outside[word] and any(map(str.isalnum, word))}
    inflected = {
        word
        for word, count in outside.items()
        if any(word[:end] in names and inside[word[:end]] > count for end in range(OPENING - 1, min(len(word), 30)))
    }
    return frozenset(names | inflected | _in_other_case(inside, outside))


def _in_other_case(inside: Counter[str], outside: Counter[str]) -> set[str]:
    """Names that a labeller missed in capitals or in small letters. In small letters, many are everyday words too."""
    named: Counter[str] = Counter()
    for word, count in inside.items():
        named[word.casefold()] += count
    return {
        word
        for word, count in outside.items()
        if len(word) > 2 and named[word.casefold()] - inside[word] >= count * (LOWER_CASE_ODDS if word.islower() else 1)
    }
