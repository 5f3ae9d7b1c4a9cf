"""What each epoch teaches: the gold tags, or a teacher's scores."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from lowres_ner.encoding.decoding import softmax
from lowres_ner.encoding.examples import Example, word_forms
from lowres_ner.plugin import Corpus, Scorer
from lowres_ner.text import tags_to_spans
from lowres_ner.training.mentions import swap_names
from lowres_ner.training.plan import Lesson
from lowres_ner.training.recipe import Recipe

Objective = Callable[[random.Random], Sequence[Lesson]]
# The gold tags' share of a target, where there are any; the teacher has the rest.
GOLD_WEIGHT = 0.5
MENTION_SWAP = 0.5


def gold_tags(labelled: Sequence[Example], corpus: Corpus, recipe: Recipe) -> Objective:
    numbers = {tag: number for number, tag in enumerate(corpus.tags)}

    def lessons(rng: random.Random) -> list[Lesson]:
        swapped = swap_names(labelled, corpus.language, corpus.schema, rng, recipe.train.name_swap)
        return [(example.forms, np.array([numbers[tag] for tag in example.tags], np.int64)) for example in swapped]

    return lessons


def teacher_scores(labelled: Sequence[Example], corpus: Corpus, recipe: Recipe, teacher: Scorer) -> Objective:
    """Each epoch: the training text, freshly augmented copies, and as many passages again of unlabelled text."""
    gold = gold_tags(labelled, corpus, recipe)
    unlabelled = list(word_forms(corpus.text, corpus.language, corpus.script))
    one_hot = np.eye(len(corpus.tags), dtype=np.float32)
    mentions: defaultdict[str, list[list[str]]] = defaultdict(list)
    for example in labelled:
        for label, start, end in _mentions(example):
            mentions[label].append(example.forms[start:end])
    known: dict[tuple[str, ...], np.ndarray] = {}

    def augmented(example: Example, rng: random.Random) -> list[str]:
        forms = list(example.forms)
        for label, start, end in reversed(_mentions(example)):
            if rng.random() < MENTION_SWAP:
                forms[start:end] = rng.choice(mentions[label])
        return forms

    def lessons(rng: random.Random) -> list[Lesson]:
        tagged = gold(rng)
        copies = rng.choices(labelled, k=round(recipe.distill.augment * len(labelled)))
        extra = [augmented(example, rng) for example in copies]
        extra += rng.sample(unlabelled, min(len(unlabelled), len(labelled)))
        wanted = dict.fromkeys(map(tuple, [*(forms for forms, _ in tagged), *extra]))
        new = [forms for forms in wanted if forms not in known]
        known.update(zip(new, map(softmax, teacher(new)), strict=True))
        return [
            *((forms, GOLD_WEIGHT * one_hot[tags] + (1 - GOLD_WEIGHT) * known[tuple(forms)]) for forms, tags in tagged),
            *((forms, known[tuple(forms)]) for forms in extra),
        ]

    return lessons


def _mentions(example: Example) -> list[tuple[str, int, int]]:
    count = len(example.forms)
    return [
        (span.label, span.start, span.end) for span in tags_to_spans(example.tags, range(count), range(1, count + 1))
    ]
