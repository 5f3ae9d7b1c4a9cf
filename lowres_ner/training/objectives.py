"""What each epoch teaches: the gold tags, or a teacher's scores."""

import random
from collections.abc import Callable, Sequence

import numpy as np

from lowres_ner.encoding.decoding import softmax
from lowres_ner.encoding.examples import Example, word_forms
from lowres_ner.plugin import Corpus
from lowres_ner.training.mentions import MentionSwapper, swap_names
from lowres_ner.training.plan import Lesson
from lowres_ner.training.recipe import Recipe

Objective = Callable[[random.Random], Sequence[Lesson]]
# The gold tags' share of a target, where there are any; the teacher has the rest.
GOLD_WEIGHT = 0.5
MENTION_SWAP = 0.5


def gold_tags(labelled: Sequence[Example], corpus: Corpus, recipe: Recipe, mention_swap: float) -> Objective:
    numbers = {tag: number for number, tag in enumerate(corpus.tags)}
    swap = MentionSwapper(labelled)

    def lessons(rng: random.Random) -> list[Lesson]:
        swapped = [swap(example, rng, mention_swap) for example in labelled]
        swapped = swap_names(swapped, corpus.language, corpus.schema, rng, recipe.train.name_swap)
        return [(example.forms, np.array([numbers[tag] for tag in example.tags], np.int64)) for example in swapped]

    return lessons


def teacher_scores(labelled: Sequence[Example], corpus: Corpus, recipe: Recipe, mention_swap: float) -> Objective:
    """Each epoch: the training text, freshly augmented copies, and as many passages again of unlabelled text."""
    gold = gold_tags(labelled, corpus, recipe, mention_swap)
    teachers = [open_teacher() for open_teacher in corpus.teachers]
    unlabelled = list(word_forms(corpus.text, corpus.language, corpus.script))
    one_hot = np.eye(len(corpus.tags), dtype=np.float32)
    swap = MentionSwapper(labelled)
    known: dict[tuple[str, ...], np.ndarray] = {}

    def lessons(rng: random.Random) -> list[Lesson]:
        tagged = gold(rng)
        copies = rng.choices(labelled, k=round(recipe.distill.augment * len(labelled)))
        extra = [swap(example, rng, MENTION_SWAP).forms for example in copies]
        extra += rng.sample(unlabelled, min(len(unlabelled), len(labelled)))
        wanted = dict.fromkeys(map(tuple, [*(forms for forms, _ in tagged), *extra]))
        new = [forms for forms in wanted if forms not in known]
        for forms, *opinions in zip(new, *(teacher(new) for teacher in teachers), strict=True):
            known[forms] = np.mean([softmax(scores) for scores in opinions], axis=0)
        return [
            *((forms, GOLD_WEIGHT * one_hot[tags] + (1 - GOLD_WEIGHT) * known[tuple(forms)]) for forms, tags in tagged),
            *((forms, known[tuple(forms)]) for forms in extra),
        ]

    return lessons
