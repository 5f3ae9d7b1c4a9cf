import random

from lowres_ner.encoding.augmentation import Augmenter
from lowres_ner.encoding.examples import Example
from lowres_ner.plugin import Corpus, EntityType, Lexicon, Schema, registry

FIRST = Example(["Abel", "Tesfu", "Dawit", "left", "Gondar"], ["B-PER", "I-PER", "B-PER", "O", "B-LOC"])
SECOND = Example(["in", "Bahir", "Dar"], ["O", "B-LOC", "I-LOC"])


def augmenter(names=()):
    schema = Schema("s", [EntityType.named("PER"), EntityType.named("LOC")])
    corpus = Corpus(registry.languages["und"], "Latn", schema, [], [], [], None, names=Lexicon.parse(names))
    return Augmenter(corpus, [FIRST, SECOND], 0, 1)


def test_listed_names_take_the_place_of_mentions_of_their_kind():
    (swapped,) = augmenter(["Hanna\tGIVEN", "Debre Tabor\tCITY"])([FIRST], random.Random(0))
    assert swapped.forms == ["Hanna", "Hanna", "Hanna", "left", "Debre", "Tabor"]
    assert swapped.tags == ["B-PER", "I-PER", "B-PER", "O", "B-LOC", "I-LOC"]


def test_mentions_are_swapped_whole_and_within_their_type():
    swap, rng = augmenter().swap_mentions, random.Random(0)
    swapped = [swap(SECOND, rng, 1.0) for _ in range(30)]
    assert {(" ".join(own.forms), " ".join(own.tags)) for own in swapped} == {
        ("in Bahir Dar", "O B-LOC I-LOC"),
        ("in Gondar", "O B-LOC"),
    }


def test_neighbouring_mentions_stay_two():
    swap, rng = augmenter().swap_mentions, random.Random(0)
    assert {swap(FIRST, rng, 1.0).tags.count("B-PER") for _ in range(30)} == {2}
