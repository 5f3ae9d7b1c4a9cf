"""What a model is trained towards: the gold tags of augmented examples."""

import random
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lowres_ner.encoding.augmentation import Augmenter
from lowres_ner.encoding.examples import Example
from lowres_ner.text import TagSet


class TrainingExample(NamedTuple):
    """A passage's words, and for each a target of one of three kinds.

    An integer is the number of its tag. A row of booleans marks the tags that it may have. A row of floats holds
    a teacher's probabilities.
    """

    forms: Sequence[str]
    targets: NDArray[Any]


Targets = Callable[[random.Random], Sequence[TrainingExample]]
"""Draws the examples of one epoch."""


def allowed_tags(example: Example, tags: TagSet) -> NDArray[np.bool_]:
    """A word tagged O may have any tag of a type that its corpus did not label."""
    numbers = np.array(tags.numbers(example.tags))
    allowed: NDArray[np.bool_] = np.eye(len(tags), dtype=np.bool_)[numbers]
    if example.types is not None:
        allowed[np.ix_(numbers == tags.OUTSIDE, tags.of_types(set(tags.types) - example.types))] = True
    return allowed


def gold_targets(examples: Sequence[Example], tags: TagSet, augment: Augmenter, as_rows: bool = False) -> Targets:
    """Tag numbers, unless `as_rows` is set or some example lacks a type."""
    as_rows = as_rows or any(own.types is not None and not own.types.issuperset(tags.types) for own in examples)

    def draw(rng: random.Random) -> list[TrainingExample]:
        return [
            TrainingExample(
                own.forms, allowed_tags(own, tags) if as_rows else np.array(tags.numbers(own.tags), np.int64)
            )
            for own in augment(examples, rng)
        ]

    return draw
