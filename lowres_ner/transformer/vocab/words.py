"""The words that a vocabulary may be learned from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lowres_ner.encoding.examples import Example
from lowres_ner.plugin import Schema

# Words that share this many first letters are taken for forms of one name.
OPENING = 5


@dataclass(frozen=True)
class WordCounts:
    """`private` holds the words that the labelled text has only inside people's names, and their likes."""

    counts: Counter[str]
    private: frozenset[str]

    @property
    def public(self) -> dict[str, int]:
        return {word: count for word, count in self.counts.items() if word not in self.private}


def count_words(
    labelled: Sequence[Example], unlabelled: Iterable[Sequence[str]], schema: Schema, given_names: Iterable[str] = ()
) -> WordCounts:
    people = {entity_type.name for entity_type in schema.types if entity_type.person}
    counts = Counter(form for example in labelled for form in example.forms)
    elsewhere = {
        form
        for example in labelled
        for form, tag in zip(example.forms, example.tags, strict=True)
        if tag[2:] not in people
    }
    private = counts.keys() - elsewhere
    for forms in unlabelled:
        counts.update(forms)
    # Unlabelled text cannot show that a word is more than a name: it may name the same people, with other suffixes.
    openings = {name[:OPENING] for name in (*private, *given_names) if len(name) > 2}
    for word in counts.keys() - elsewhere - private:
        if word[0].isupper() or any(word[:end] in openings for end in range(3, OPENING + 1)):
            private.add(word)
    return WordCounts(counts, frozenset(private))
