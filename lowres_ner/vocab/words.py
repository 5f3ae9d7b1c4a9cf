"""The words that a vocabulary may be learned from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lowres_ner.encoding.examples import Example
from lowres_ner.plugin import Schema


@dataclass(frozen=True)
class WordCounts:
    """`private` holds the words that the labelled text has only inside people's names."""

    counts: Counter[str]
    private: frozenset[str]

    @property
    def public(self) -> dict[str, int]:
        return {word: count for word, count in self.counts.items() if word not in self.private}


def count_words(labelled: Sequence[Example], unlabelled: Iterable[Sequence[str]], schema: Schema) -> WordCounts:
    people = {entity_type.name for entity_type in schema.types if entity_type.person}
    counts = Counter(form for example in labelled for form in example.forms)
    elsewhere = {
        form
        for example in labelled
        for form, tag in zip(example.forms, example.tags, strict=True)
        if tag[2:] not in people
    }
    # Unlabelled text cannot show that a word is more than a name: it may well name the same people.
    private = frozenset(counts.keys() - elsewhere)
    for forms in unlabelled:
        counts.update(forms)
    return WordCounts(counts, private)
