"""Distillation: training towards a teacher's probabilities."""

import random
from collections.abc import Sequence

from lowres_ner.encoding.augmentation import Augmenter
from lowres_ner.encoding.examples import Example, word_forms
from lowres_ner.encoding.targets import Targets, TrainingExample, gold_targets
from lowres_ner.plugin import Corpus
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.ensemble import Ensemble, cached_scorer

# The gold tags' share of a target, where there are any. The teacher has the rest.
GOLD_SHARE = 0.5
MENTION_SWAP = 0.5


def training_targets(corpus: Corpus, recipe: Recipe, examples: Sequence[Example]) -> Targets:
    """A function that draws one epoch's words and targets from a `random.Random`.

    The targets are the gold tags of `examples`, augmented as the recipe says. With a teacher they are mixed with its
    probabilities, and joined by fresh copies with mentions swapped and by as many passages of unlabelled text.
    """
    mention_swap = 0.0 if recipe.train.mention_swap == "auto" else recipe.train.mention_swap
    augment = Augmenter(corpus, examples, mention_swap, recipe.train.name_swap)
    gold = gold_targets(examples, corpus.tag_set, augment, as_rows=bool(corpus.teachers))
    if not corpus.teachers:
        return gold
    teacher = cached_scorer(Ensemble([open_teacher() for open_teacher in corpus.teachers]).probabilities)
    unlabelled = list(word_forms(corpus.text, corpus.language, corpus.script))

    def draw(rng: random.Random) -> list[TrainingExample]:
        tagged = gold(rng)
        copies = rng.choices(examples, k=round(recipe.distill.augment * len(examples)))
        extra = [augment.swap_mentions(example, rng, MENTION_SWAP).forms for example in copies]
        extra += rng.sample(unlabelled, min(len(unlabelled), len(examples)))
        scores = iter(teacher([*(forms for forms, _ in tagged), *extra]))
        mixed = []
        for (forms, allowed), taught in zip(tagged, scores, strict=False):
            right = (taught + 1e-9) * allowed
            right /= right.sum(axis=1, keepdims=True)
            mixed.append(TrainingExample(forms, GOLD_SHARE * right + (1 - GOLD_SHARE) * taught))
        return [*mixed, *map(TrainingExample, extra, scores)]

    return draw
