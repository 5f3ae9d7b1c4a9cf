"""The words that a vocabulary may be learned from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lowres_ner.encoding.examples import Example
from lowres_ner.encoding.privacy import OPENING, address_words, private_words
from lowres_ner.plugin import Schema


@dataclass(frozen=True)
class WordCounts:
    """`private` holds the words that no new piece may spell."""

    counts: Counter[str]
    private: frozenset[str]

    @property
    def public(self) -> dict[str, int]:
        return {word: count for word, count in self.counts.items() if word not in self.private}


def count_words(
    labelled: Sequence[Example],
    unlabelled: Iterable[Sequence[str]],
    schema: Schema,
    given_names: Iterable[str] = (),
    strict: bool = True,
) -> WordCounts:
    """Words that occur only in names are private. If `strict`, so are numbers, addresses and words mostly in names."""
    people = {entity_type.name for entity_type in schema.types if entity_type.person}
    counts = Counter(form for example in labelled for form in example.forms)
    elsewhere = {
        form
        for example in labelled
        for form, tag in zip(example.forms, example.tags, strict=True)
        if tag[2:] not in people
    }
    private = counts.keys() - elsewhere
    addresses: set[str] = set()
    for forms in unlabelled:
        counts.update(forms)
        addresses |= address_words(forms)
    # Unlabelled text cannot show that a word is more than a name: it may name the same people, with other suffixes.
    openings = {name[:OPENING] for name in (*private, *given_names) if len(name) > 2}
    for word in counts.keys() - elsewhere - private:
        if word[0].isupper() or any(word[:end] in openings for end in range(3, OPENING + 1)):
            private.add(word)
    if strict:
        # A number of any length may be part of a phone number, and encoders have pieces for digits already.
        numbers = (word for word in counts if any(map(str.isdigit, word)))
        private.update(private_words(labelled, schema), addresses - elsewhere, numbers)
    return WordCounts(counts, frozenset(private))
