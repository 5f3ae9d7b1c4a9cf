"""What each epoch teaches: the gold tags, or a teacher's scores."""

import random
from collections.abc import Callable, Sequence

import numpy as np

from lowres_ner.encoding.augmentation import MentionSwapper, swap_names
from lowres_ner.encoding.examples import Example, word_forms
from lowres_ner.plugin import Corpus, Scorer
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.ensemble import Ensemble, remembering
from lowres_ner.transformer.training.plan import Lesson

Objective = Callable[[random.Random], Sequence[Lesson]]
# The gold tags' share of a target, where there are any. The teachers have the rest, and several earn more.
GOLD_BESIDE_ONE, GOLD_BESIDE_SEVERAL = 0.5, 0.2
MENTION_SWAP = 0.5


def gold_tags(labelled: Sequence[Example], corpus: Corpus, recipe: Recipe, mention_swap: float) -> Objective:
    numbers = {tag: number for number, tag in enumerate(corpus.tags)}
    swap = MentionSwapper(labelled)

    def lessons(rng: random.Random) -> list[Lesson]:
        swapped = [swap(example, rng, mention_swap) for example in labelled]
        swapped = swap_names(swapped, corpus.language, corpus.schema, rng, recipe.train.name_swap)
        return [(example.forms, np.array([numbers[tag] for tag in example.tags], np.int64)) for example in swapped]

    return lessons


def teacher_scores(
    gold: Objective, labelled: Sequence[Example], corpus: Corpus, recipe: Recipe, teachers: Sequence[Scorer]
) -> Objective:
    """Each epoch: the training text, freshly augmented copies, and as many passages again of unlabelled text."""
    share = GOLD_BESIDE_ONE if len(teachers) == 1 else GOLD_BESIDE_SEVERAL
    teacher = remembering(Ensemble(teachers).probabilities)
    unlabelled = list(word_forms(corpus.text, corpus.language, corpus.script))
    one_hot = np.eye(len(corpus.tags), dtype=np.float32)
    swap = MentionSwapper(labelled)

    def lessons(rng: random.Random) -> list[Lesson]:
        tagged = gold(rng)
        copies = rng.choices(labelled, k=round(recipe.distill.augment * len(labelled)))
        extra = [swap(example, rng, MENTION_SWAP).forms for example in copies]
        extra += rng.sample(unlabelled, min(len(unlabelled), len(labelled)))
        scores = iter(teacher([*(forms for forms, _ in tagged), *extra]))
        return [
            *((forms, share * one_hot[tags] + (1 - share) * next(scores)) for forms, tags in tagged),
            *zip(extra, scores, strict=True),
        ]

    return lessons
