"""Every step of a run, laid out before it starts. The order follows from the seed, so a run can resume."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lowres_ner.encoding.batches import group
from lowres_ner.encoding.examples import Example
from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.encoding.windows import Window, Windower
from lowres_ner.errors import UsageError
from lowres_ner.recipe import Recipe
from lowres_ner.transformer.training.noise import Noise
from lowres_ner.transformer.vocab.vocabulary import Widened

SHALLOW = 6
Lesson = tuple[Sequence[str], NDArray[Any]]
"""A passage's words and their targets: a tag number a word, or a row of probabilities a word."""


@dataclass(frozen=True, slots=True)
class Item:
    window: Window
    targets: NDArray[Any]


@dataclass(frozen=True)
class Schedule:
    """The recipe's settings, with each "auto" settled for this corpus and encoder."""

    window: int
    epochs: int
    rate: float
    batch_pieces: int
    batch_size: int | None
    word_dropout: float
    resplit: float
    mention_swap: float


def settle(
    recipe: Recipe, examples: Sequence[Example], pieces: PieceEncoder, layers: int, longest: int, version: int
) -> Schedule:
    frame = len(pieces.opening) + len(pieces.closing)
    lengths = [frame + sum(len(pieces.word(form)) for form in example.forms) for example in examples]
    window, train = recipe.model.window, recipe.train
    if window == "auto":
        window = min(int(np.clip(np.percentile(lengths, 99), 64, 256)), longest)
    if window > longest:
        raise UsageError(f"model.window is {window}, but this encoder reads at most {longest} pieces at once.")
    # Counted in words, so that runs with and without expansion make the same number of passes.
    words = sum(len(example.forms) for example in examples)
    passes = (8e5 / words) ** 0.6
    # A deep encoder still gains at six passes. A shallow one was chosen for its speed.
    if layers > SHALLOW and version > 1:
        passes = max(passes, min(6, 7e5 / words))
    epochs = int(np.clip(round(passes), 2, 20))
    rate = 2e-4 if layers <= SHALLOW else 1e-4 if layers <= 12 else 3e-5
    # The share of words seen once is about the share of a new text's words that will be unseen.
    counts = Counter(form for example in examples for form in example.forms)
    unseen = min(sum(count == 1 for count in counts.values()) / words, 0.25)
    mention_swap = 0.4 if unseen >= 0.15 and (version > 1 or not recipe.distill.teacher) else 0.0
    return Schedule(
        mention_swap=mention_swap if train.mention_swap == "auto" else train.mention_swap,
        word_dropout=0.4 * unseen if train.word_dropout == "auto" else train.word_dropout,
        resplit=1.2 * unseen if train.resplit == "auto" else train.resplit,
        window=window,
        epochs=epochs if train.epochs == "auto" else train.epochs,
        rate=rate if train.rate == "auto" else train.rate,
        batch_pieces=int(np.clip(sum(lengths) // 100, 256, 768)),
        batch_size=None if train.batch_size == "auto" else train.batch_size,
    )


Step = list[list[Item]]
"""One batch for each process."""
Epochs = list[list[Step]]


def items_of(epochs: Epochs) -> Iterator[Item]:
    return (item for steps in epochs for step in steps for batch in step for item in batch)


def plan_epochs(
    lessons: Callable[[random.Random], Sequence[Lesson]],
    windower: Windower,
    widened: Widened,
    schedule: Schedule,
    seed: int,
    processes: int,
) -> Epochs:
    epochs, noise = [], Noise(widened, schedule.word_dropout, schedule.resplit)
    for epoch in range(schedule.epochs):
        rng = random.Random(f"{seed}/{epoch}")
        items = [
            Item(window, targets[window.word : window.word + len(window.firsts)])
            for forms, targets in lessons(rng)
            for window in windower.cut(noise(forms, rng))
        ]
        epochs.append(steps_of(items, schedule.batch_pieces, schedule.batch_size, rng, processes))
    return epochs


def steps_of(items: Sequence[Item], pieces: int, size: int | None, rng: random.Random, processes: int) -> list[Step]:
    """One pass over the items, in batches of like length."""
    order = rng.sample(range(len(items)), len(items))
    groups = group(order, [len(item.window.ids) for item in items], pieces, size)
    rng.shuffle(groups)
    # Every process must take part in every step, so the last one is filled up with repeats.
    groups += rng.choices(groups, k=-len(groups) % processes)
    batches = [[items[index] for index in members] for members in groups]
    return [batches[first : first + processes] for first in range(0, len(batches), processes)]
