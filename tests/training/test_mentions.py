import random

from lowres_ner.encoding.augmentation import MentionSwapper
from lowres_ner.encoding.examples import Example

FIRST = Example(["Abel", "Tesfu", "Dawit", "left", "Gondar"], ["B-PER", "I-PER", "B-PER", "O", "B-LOC"])
SECOND = Example(["in", "Bahir", "Dar"], ["O", "B-LOC", "I-LOC"])


def test_mentions_are_swapped_whole_and_within_their_type():
    swap, rng = MentionSwapper([FIRST, SECOND]), random.Random(0)
    swapped = [swap(SECOND, rng, 1.0) for _ in range(30)]
    assert {(" ".join(own.forms), " ".join(own.tags)) for own in swapped} == {
        ("in Bahir Dar", "O B-LOC I-LOC"),
        ("in Gondar", "O B-LOC"),
    }


def test_neighbouring_mentions_stay_two():
    swap, rng = MentionSwapper([FIRST, SECOND]), random.Random(0)
    assert {swap(FIRST, rng, 1.0).tags.count("B-PER") for _ in range(30)} == {2}
